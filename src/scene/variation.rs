//! One key and the values that a series gives it, written as `noise.seed=1..20`.

use super::{Scene, differences::brief, toml_table, toml_value};
use crate::{
    error::{Error, Result, excerpt},
    param::{MAX_SERIES, Param, Rule, Value, path},
};

#[derive(Debug, Clone)]
pub struct Variation {
    pub key: String,
    param: &'static Param,
    /// At least one.
    pub values: Vec<Value>,
}

impl Variation {
    /// The values are `1..20`, or `0.2..0.8:7` for seven of them, or `a,b,c`.
    pub fn parse(scene: &Scene, text: &str) -> Result<Self> {
        let malformed = || {
            Error::invalid(format!("a variation is KEY=VALUES, such as noise.seed=1..20, not \"{}\"", excerpt(text)))
        };
        let (key, values) = text.split_once('=').ok_or_else(malformed)?;
        let key = path::named(scene, key.trim()).ok_or_else(|| toml_table::unknown_key(scene, key.trim()))?;
        if !Self::takes(scene, &key) {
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

    /// All the pictures of a series have one size and one kind of file, and the same names for their layers.
    pub fn takes(scene: &Scene, key: &str) -> bool {
        let is_fixed =
            ["export.", "tracks.", "canvas.width", "canvas.height"].iter().any(|start| key.starts_with(start));
        let is_bookkeeping = [".name", ".path_stamp"].iter().any(|end| key.ends_with(end));
        !is_fixed && !is_bookkeeping && !matches!(scene.param(key).0.rule, Rule::Image | Rule::Outline)
    }

    /// It takes the place of the key's track, if that has one.
    pub fn apply(&self, scene: &mut Scene, place: usize) {
        scene.remove_track(&self.key);
        _ = path::set(scene, &self.key, &self.values[place]);
        scene.set_changed_texts();
    }

    /// Such as "seed 7".
    pub fn label(&self, place: usize) -> String {
        let owner = self.key.strip_prefix("layers.").and_then(|rest| rest.split_once('.'));
        let owner = owner.map(|(layer, _)| format!("{layer} ")).unwrap_or_default();
        format!("{owner}{} {}", self.param.name.replace('_', " "), self.brief(place))
    }

    pub fn brief(&self, place: usize) -> String {
        brief(&self.values[place], self.param)
    }

    /// One value, as [`Self::parse`] reads it.
    pub fn text_of(&self, place: usize) -> String {
        Scene::text_of(&self.values[place], self.param)
    }
}

impl Scene {
    /// Those of `export.vary`. The first goes down a sheet's rows, if there are two.
    pub(crate) fn variations(&self) -> Result<Vec<Variation>> {
        let variations: Vec<_> =
            self.export.vary.iter().map(|text| Variation::parse(self, text)).collect::<Result<_>>()?;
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
}

fn check_count(count: f64) -> Result<(), String> {
    if count > MAX_SERIES as f64 {
        return Err(format!("would make {count} pictures, and a series can have {MAX_SERIES}"));
    }
    Ok(())
}

/// Splits at the commas that are not within brackets or quotes.
fn items(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let mut is_quoted = false;
    let is_separator = move |letter: char| {
        match letter {
            '"' => is_quoted ^= true,
            '[' | '(' if !is_quoted => depth += 1,
            ']' | ')' if !is_quoted => depth -= 1,
            _ => {}
        }
        letter == ',' && depth == 0 && !is_quoted
    };
    list.split(is_separator).filter(|item| !item.trim().is_empty())
}

/// The error completes a sentence that starts with the key.
fn values_of(item: &str, rule: &Rule) -> Result<Vec<Value>, String> {
    // TOML has no `.5` and no `007`, but people do.
    let read = |text: &str| match text.trim().parse::<f64>().map(Value::Number) {
        Ok(number) if rule.admits(&number) => Ok(number),
        _ => toml_value::read_typed(text, rule),
    };
    let Some((from, rest)) = item.split_once("..").filter(|_| rule.blends()) else { return Ok(vec![read(item)?]) };
    let (to, count) = rest.split_once(':').map_or((rest, None), |(to, count)| (to, Some(count.trim())));
    if to.starts_with('.') && !from.contains('.') {
        return Err(format!("takes two dots in a range, as in 1..20 or 0..0.5:6, not {}", excerpt(item)));
    }
    let [from, to] = [read(from)?, read(to)?];
    let count = match (count, &from, &to) {
        (Some(count), ..) => {
            let whole = count.parse::<f64>().ok().filter(|count| *count >= 2.0 && count.fract() == 0.0);
            whole.ok_or_else(|| format!("needs a count of 2 or more after the colon, not \"{}\"", excerpt(count)))?
        }
        (None, Value::Number(from), Value::Number(to)) if from.fract() == 0.0 && to.fract() == 0.0 => {
            (to - from).abs() + 1.0
        }
        _ => return Err(format!("needs a count for that range: {}:7 gives seven values", excerpt(item.trim()))),
    };
    check_count(count)?;
    let value = |place: usize| {
        let exact = rule.between(&from, &to, place as f64 / (count - 1.0).max(1.0));
        let value = [tidied(&exact), exact].into_iter().find(|value| rule.admits(value));
        value.ok_or_else(|| format!("must be {} all along {}", rule.allowed(), excerpt(item.trim())))
    };
    (0..count as usize).map(value).collect()
}

/// 0.3, and not 0.30000000000000004.
fn tidied(value: &Value) -> Value {
    let tidy = |number: f64| format!("{number:.12}").parse().map_or(number, |tidy: f64| tidy + 0.0);
    match value {
        Value::Number(number) => tidy(*number).into(),
        Value::Pair(numbers) => numbers.map(tidy).into(),
        other => other.clone(),
    }
}
