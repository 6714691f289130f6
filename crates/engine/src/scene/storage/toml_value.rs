//! Reads and writes one parameter's value as TOML.

use toml::Value as Toml;

use crate::{
    base::{error::excerpt, words::same_name},
    values::{
        color::{Palette, Rgba, Stop},
        curve::Curve,
        media::{Image, Outline},
        param::{Ease, Rule, Setting, TrackStop, Value, split_names},
    },
};

const EASE: Rule = Rule::Choice(Ease::CHOICES);

/// Reads a float or an integer. TOML distinguishes 2 from 2.0, but people don't.
pub fn number(toml: &Toml) -> Option<f64> {
    toml.as_float().or(toml.as_integer().map(|integer| integer as f64))
}

/// Reads a value that a rule allows. The error completes a sentence that starts with the key.
pub fn read(toml: &Toml, rule: &Rule) -> Result<Value, String> {
    let unreadable = |error| format!("can't be read: {error}");
    let value = match rule {
        Rule::Real(_) | Rule::Integer(_) | Rule::Count(_) => number(toml).map(Value::Number),
        Rule::Point(_) | Rule::Interval(_) | Rule::Grid => point(toml).map(Value::Pair),
        Rule::Flag => toml.as_bool().or_else(|| toml.as_str()?.to_lowercase().parse().ok()).map(Value::Flag),
        Rule::Choice(choices) => {
            let typed = toml.as_str().unwrap_or_default();
            choices.iter().find(|(name, _)| same_name(typed, name)).map(|&(name, _)| Value::Text(name.into()))
        }
        Rule::Color => color(toml).and_then(Rgba::opaque).map(Value::Color),
        Rule::Paint if toml.as_str().is_some_and(|text| same_name(text, "own")) => Some(Palette::own().into()),
        Rule::Palette { .. } | Rule::Paint => palette(toml).map(Value::Palette),
        Rule::Name => toml.as_str().map(|name| Value::Text(name.trim().into())),
        Rule::JoinedNames => {
            let text = toml.as_str().map(str::to_owned).or_else(|| Some(texts(toml)?.join(",")));
            text.map(|text| Value::Text(split_names(&text).collect::<Vec<_>>().join(", ")))
        }
        Rule::Text => toml.as_str().map(|text| Value::Text(text.replace("\r\n", "\n"))),
        Rule::Variations => texts(toml).map(Value::Texts),
        Rule::Names => names(toml).map(Value::Texts),
        Rule::Stops => stops(toml).map(Value::Stops),
        Rule::Weights | Rule::Picks => {
            toml.as_array().and_then(|list| list.iter().map(number).collect()).map(Value::Numbers)
        }
        Rule::Curve => curve(toml).map(Value::Curve),
        Rule::Outline => toml.as_str().map(Outline::from_data).transpose().map_err(unreadable)?.map(Value::Outline),
        Rule::Image => toml.as_str().map(Image::from_base64).transpose().map_err(unreadable)?.map(Value::Image),
    };
    value.filter(|value| rule.admits(value)).ok_or_else(|| refusal(toml, rule))
}

/// Passes a text from the command line to `accept` as a TOML value and, if that fails, as a bare word. A text such as
/// the color 112233 can be either. If both fail, the first error is returned.
pub fn try_as_typed<T, E>(text: &str, mut accept: impl FnMut(&Toml) -> Result<T, E>) -> Result<T, E> {
    let word = Toml::from(text.trim());
    let Ok(value) = text.trim().parse() else { return accept(&word) };
    accept(&value).or_else(|refusal| accept(&word).map_err(|_| refusal))
}

/// Reads a value as [`read`] does, from a text that the user typed.
pub fn read_typed(text: &str, rule: &Rule) -> Result<Value, String> {
    try_as_typed(text, |toml| read(toml, rule))
}

/// Says what a rule allows in place of a refused value. The text completes a sentence that starts with the key.
pub fn refusal(toml: &Toml, rule: &Rule) -> String {
    if let (Rule::Palette { .. } | Rule::Paint, Toml::String(text)) = (rule, toml)
        && Rgba::parse(text).is_none()
    {
        let names: Vec<_> = Palette::builtin_names().collect();
        return format!("must be a list of colors or one of {}, not \"{}\"", names.join(", "), excerpt(text));
    }
    if let (Rule::Stops, Toml::Array(stops)) = (rule, toml)
        && let Some(reason) = stops.iter().filter_map(|stop| stop.get(2)).find_map(|ease| read(ease, &EASE).err())
    {
        return format!("has an ease that {reason}");
    }
    format!("must be {}, not {}", rule.allowed(), excerpt(&toml.to_string()))
}

fn pair(toml: &Toml) -> Option<&[Toml; 2]> {
    toml.as_array()?.as_slice().try_into().ok()
}

fn point(toml: &Toml) -> Option<[f64; 2]> {
    let [x, y] = pair(toml)?;
    Some([number(x)?, number(y)?])
}

/// Reads a list of texts. A single text needs no brackets.
pub fn texts(toml: &Toml) -> Option<Vec<String>> {
    let list = toml.as_array().map_or(std::slice::from_ref(toml), Vec::as_slice);
    list.iter().map(|text| text.as_str().map(str::to_owned)).collect()
}

/// Reads names from a list, or from one text with commas.
fn names(toml: &Toml) -> Option<Vec<String>> {
    match toml {
        Toml::Array(list) => Some(
            list.iter().map(|name| name.as_str().map_or_else(|| name.to_string(), |name| name.trim().into())).collect(),
        ),
        other => Some(other.as_str()?.split(',').map(|name| name.trim().into()).collect()),
    }
}

/// Reads a track's stops, and sorts them by step. Each value's type is guessed from its form, because the track's key
/// may come later in the file.
fn stops(toml: &Toml) -> Option<Vec<TrackStop>> {
    let stop = |toml: &Toml| {
        let (step, value, ease) = match toml.as_array()?.as_slice() {
            [step, value] => (step, value, None),
            [step, value, ease] => (step, value, Some(Ease::from_value(&read(ease, &EASE).ok()?)?)),
            _ => return None,
        };
        let is_palette = value.as_str().is_none_or(|name| Palette::named(name).is_some());
        let one_color = || if is_palette { None } else { color(value)?.opaque().map(Value::Color) };
        let numeric = number(value).map(Value::Number).or_else(|| point(value).map(Value::Pair));
        let value = numeric.or_else(one_color).or_else(|| read(value, &Rule::Paint).ok());
        Some(TrackStop { step: number(step)?, value: value?, ease })
    };
    let mut stops: Vec<_> = toml.as_array()?.iter().map(stop).collect::<Option<_>>()?;
    stops.sort_by(|a, b| a.step.total_cmp(&b.step));
    Some(stops)
}

fn curve(toml: &Toml) -> Option<Curve> {
    Curve::through(toml.as_array()?.iter().map(point).collect::<Option<_>>()?)
}

fn color(toml: &Toml) -> Option<Rgba> {
    Rgba::parse(toml.as_str()?)
}

/// Reads a palette's stop, which is a pair of a position and a color.
fn stop(toml: &Toml) -> Option<Stop> {
    let [position, hex] = pair(toml)?;
    let position = number(position).filter(|position| (0.0..=1.0).contains(position))?;
    Some(Stop { position, color: color(hex)? })
}

/// Reads a palette: a built-in name, one color, a list of colors, or a list of stops.
fn palette(toml: &Toml) -> Option<Palette> {
    if let Some(text) = toml.as_str() {
        return Palette::named(text).or_else(|| Some(Palette::even(&[color(toml)?])));
    }
    let list = toml.as_array()?;
    Some(match list.first()? {
        Toml::String(_) => Palette::even(&list.iter().map(color).collect::<Option<Vec<_>>>()?),
        _ => Palette::from_stops(list.iter().map(stop).collect::<Option<_>>()?),
    })
}

/// Converts a value to TOML. The rule decides whether a number without a fraction is written as an integer.
pub fn write(value: &Value, rule: &Rule) -> Toml {
    let prefers_integers = matches!(rule, Rule::Integer(_) | Rule::Count(_) | Rule::Grid | Rule::Picks | Rule::Stops);
    let number = |number: f64| {
        if prefers_integers && number.fract() == 0.0 && number.abs() < 1e16 {
            Toml::from(number as i64)
        } else {
            number.into()
        }
    };
    match value {
        Value::Number(value) => number(*value),
        Value::Pair(numbers) => Toml::Array(numbers.map(number).into()),
        Value::Numbers(numbers) => Toml::Array(numbers.iter().copied().map(number).collect()),
        Value::Texts(texts) => texts.clone().into(),
        Value::Stops(stops) => {
            let stop = |TrackStop { step, value, ease }: &TrackStop| {
                let ease = ease.map(|ease| ease.name().into());
                Toml::Array([number(*step), write(value, rule)].into_iter().chain(ease).collect())
            };
            Toml::Array(stops.iter().map(stop).collect())
        }
        Value::Flag(flag) => (*flag).into(),
        Value::Text(text) => text.as_str().into(),
        Value::Color(color) => color.to_string().into(),
        Value::Palette(palette) => write_palette(palette),
        Value::Curve(curve) => Toml::Array(curve.points().iter().map(|point| point.to_vec().into()).collect()),
        Value::Outline(outline) => outline.data().into(),
        Value::Image(image) => image.to_base64().into(),
    }
}

/// Converts a palette to the shortest form that holds it: a name, a list of colors, or a list of stops.
fn write_palette(palette: &Palette) -> Toml {
    let hex = |stop: &Stop| Toml::from(stop.color.to_string());
    let stops = palette.stops().iter();
    match palette.name() {
        Some(name) => name.into(),
        None if palette.is_even() => Toml::Array(stops.map(hex).collect()),
        None => Toml::Array(stops.map(|stop| vec![stop.position.into(), hex(stop)].into()).collect()),
    }
}
