//! Parses the variations of a series, which are written as in `noise.seed=1..20`.

use super::{
    Scene,
    differences::brief,
    keys,
    storage::{toml_table, toml_value},
};
use crate::{
    base::error::{Error, Result, excerpt},
    values::{
        color::ColorSpace,
        param::{MAX_SERIES, Param, Rule, Value, path},
    },
};

/// One key, and the values that a series gives it.
#[derive(Debug, Clone)]
pub struct Variation {
    pub key: String,
    param: &'static Param,
    /// The values, of which there is at least one.
    pub values: Vec<Value>,
}

impl Variation {
    /// Parses `KEY=VALUES`. The values are a range as in `1..20`, a range with a count as in `0.2..0.8:7`, or a list as
    /// in `a,b,c`.
    pub fn parse(scene: &Scene, text: &str) -> Result<Self> {
        let malformed = || {
            Error::invalid(format!("a variation is KEY=VALUES, such as noise.seed=1..20, not \"{}\"", excerpt(text)))
        };
        let (key, values) = text.split_once('=').ok_or_else(malformed)?;
        let key = path::named(scene, key.trim()).ok_or_else(|| toml_table::unknown_key(scene, key.trim()))?;
        if !Self::can_vary(scene, &key) {
            return Err(Error::invalid(format!("{key} can't vary in a series")));
        }
        let param = scene.param(&key).0;
        let mut all = Vec::new();
        for item in items(values) {
            all.extend(values_of(item, &param.rule).map_err(|refusal| Error::invalid(format!("{key} {refusal}")))?);
            check_count(all.len() as f64).map_err(|refusal| Error::invalid(format!("{key} {refusal}")))?;
        }
        if all.is_empty() { Err(malformed()) } else { Ok(Self { key, param, values: all }) }
    }

    /// Parses the variations of `export.vary`. If there are two, the first one goes down a sheet's rows.
    pub fn all_of(scene: &Scene) -> Result<Vec<Self>> {
        let variations: Vec<_> =
            scene.export.vary.iter().map(|text| Self::parse(scene, text)).collect::<Result<_>>()?;
        if let [rows, columns] = &variations[..] {
            if rows.key == columns.key {
                return Err(Error::invalid(format!("{} varies twice", rows.key)));
            }
            let count = (rows.values.len() * columns.values.len()) as f64;
            check_count(count)
                .map_err(|refusal| Error::invalid(format!("{} by {} {refusal}", rows.key, columns.key)))?;
        }
        Ok(variations)
    }

    /// Returns whether a key can vary. All the pictures of a series must have one size, one kind of file, and the same
    /// names for their layers.
    pub fn can_vary(scene: &Scene, key: &str) -> bool {
        let is_size = key == keys::canvas::WIDTH || key == keys::canvas::HEIGHT;
        let is_fixed = is_size || key.starts_with("export.") || key.starts_with("tracks.");
        let is_bookkeeping =
            [keys::layers::NAME, keys::layers::PATH_STAMP].iter().any(|setting| path::last_part(key) == setting.name());
        !is_fixed && !is_bookkeeping && !matches!(scene.param(key).0.rule, Rule::Image | Rule::Outline)
    }

    /// Sets the key to the value at `index`, and removes the key's track if it has one.
    pub fn apply(&self, scene: &mut Scene, index: usize) {
        scene.remove_track(&self.key);
        _ = path::set(scene, &self.key, &self.values[index]);
        scene.typeset_changed_texts();
    }

    /// Returns a label for the value at `index`, such as "seed 7".
    pub fn label(&self, index: usize) -> String {
        let owner = self.key.strip_prefix("layers.").and_then(|rest| rest.split_once('.'));
        let owner = owner.map(|(layer, _)| format!("{layer} ")).unwrap_or_default();
        format!("{owner}{} {}", self.param.name.replace('_', " "), self.brief(index))
    }

    /// Describes the value at `index` in a few words, without its key.
    pub fn brief(&self, index: usize) -> String {
        brief(&self.values[index], self.param)
    }

    /// Writes the value at `index` in a form that [`Self::parse`] reads.
    pub fn text_of(&self, index: usize) -> String {
        Scene::text_of(&self.values[index], self.param)
    }
}

fn check_count(count: f64) -> Result<(), String> {
    if count > MAX_SERIES as f64 {
        return Err(format!("would make {count} pictures, and a series can have {MAX_SERIES}"));
    }
    Ok(())
}

/// Splits a list at the commas that are not within brackets or quotes.
fn items(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let mut is_quoted = false;
    let is_separator = move |character: char| {
        match character {
            '"' => is_quoted ^= true,
            '[' | '(' if !is_quoted => depth += 1,
            ']' | ')' if !is_quoted => depth -= 1,
            _ => {}
        }
        character == ',' && depth == 0 && !is_quoted
    };
    list.split(is_separator).filter(|item| !item.trim().is_empty())
}

/// Returns the values of one item, which is a value or a range. An error completes a sentence that starts with the key.
fn values_of(item: &str, rule: &Rule) -> Result<Vec<Value>, String> {
    // People write `.5` and `007`, which TOML does not allow.
    let read = |text: &str| match text.trim().parse::<f64>().map(Value::Number) {
        Ok(number) if rule.admits(&number) => Ok(number),
        _ => toml_value::read_typed(text, rule),
    };
    let range = if rule.blends() { item.split_once("..") } else { None };
    let Some((from, rest)) = range else { return Ok(vec![read(item)?]) };
    let (to, count) = rest.split_once(':').map_or((rest, None), |(to, count)| (to, Some(count.trim())));
    if to.starts_with('.') && !from.contains('.') {
        return Err(format!("takes two dots in a range, as in 1..20 or 0..0.5:6, not {}", excerpt(item)));
    }
    let [from, to] = [read(from)?, read(to)?];
    let count = match (count, &from, &to) {
        (Some(count), ..) => {
            let integer = count.parse::<f64>().ok().filter(|count| *count >= 2.0 && count.fract() == 0.0);
            integer.ok_or_else(|| format!("needs a count of 2 or more after the colon, not \"{}\"", excerpt(count)))?
        }
        (None, Value::Number(from), Value::Number(to)) if from.fract() == 0.0 && to.fract() == 0.0 => {
            (to - from).abs() + 1.0
        }
        _ => return Err(format!("needs a count for that range: {}:7 gives seven values", excerpt(item.trim()))),
    };
    check_count(count)?;
    let value = |index: usize| {
        let exact = rule.between(&from, &to, index as f64 / (count - 1.0).max(1.0), ColorSpace::Srgb);
        let value = [tidied(&exact), exact].into_iter().find(|value| rule.admits(value));
        value.ok_or_else(|| format!("must be {} all along {}", rule.allowed(), excerpt(item.trim())))
    };
    (0..count as usize).map(value).collect()
}

/// Rounds a value's numbers to 12 decimal places, so that 0.30000000000000004 becomes 0.3.
fn tidied(value: &Value) -> Value {
    let tidy = |number: f64| format!("{number:.12}").parse().map_or(number, |tidy: f64| tidy + 0.0);
    match value {
        Value::Number(number) => tidy(*number).into(),
        Value::Pair(numbers) => numbers.map(tidy).into(),
        other => other.clone(),
    }
}
