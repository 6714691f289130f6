//! Suggests values to try for a key, and keys to try for a scene.

use noisefield_engine::{
    plan::Plan,
    scene::{Scene, Variation, keys},
    values::{
        color::{Palette, Rgb},
        param::{Param, Range, Rule, Value, path},
    },
};

/// Returns the two ends of a sweep that shows what a key does, or `None` if its values can't be interpolated.
pub fn sweep(scene: &Scene, key: &str) -> Option<[Value; 2]> {
    let (param, value) = scene.param(key);
    Some(match (param.rule, value.clone()) {
        (Rule::Integer(range), Value::Number(seed)) if param.name == keys::noise::SEED.name() => {
            let last = range.clamp(seed + 7.0);
            [last - 7.0, last].map(Value::Number)
        }
        (Rule::Integer(range), Value::Number(number)) => sweep_ends(range, number).map(|end| end.round().into()),
        (Rule::Real(range) | Rule::Count(range), Value::Number(number)) => sweep_ends(range, number).map(Value::Number),
        (Rule::Point([range, _]), Value::Pair([x, y])) => {
            let slider_span = range.slider[1] - range.slider[0];
            let half_span = if slider_span > 10_000.0 { 1.0 } else { slider_span / 4.0 };
            [x - half_span, x + half_span].map(|x| [range.clamp(rounded(x)), y].into())
        }
        (Rule::Interval(_), Value::Pair([low, high])) => {
            [value, [low + (high - low) / 3.0, high - (high - low) / 3.0].into()]
        }
        (_, Value::Color(Rgb(levels))) => [value, Rgb(levels.map(|level| u8::MAX - level)).into()],
        (_, Value::Palette(palette)) => match palette.stops() {
            [single_stop] => [value, Palette::even(&[Rgb(single_stop.color.0.0.map(|level| u8::MAX - level))]).into()],
            _ => [value, palette.reversed().into()],
        },
        _ => return None,
    })
}

/// Returns the ends of the slider. If the slider is logarithmic, returns a third of `number` and three times `number`.
fn sweep_ends(range: Range, number: f64) -> [f64; 2] {
    if range.logarithmic { [number / 3.0, number * 3.0].map(|end| range.clamp(rounded(end))) } else { range.slider }
}

/// Rounds to three decimal places.
fn rounded(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0
}

/// Returns about `count` values to try for a key, as text in the syntax that a [`Variation`] parses.
pub fn values(scene: &Scene, key: &str, count: usize) -> String {
    let (param, value) = scene.param(key);
    let text = |value: &Value| Scene::text_of(value, param).trim_matches('"').trim_end_matches(".0").to_owned();
    match (param.rule, &value, sweep(scene, key)) {
        (Rule::Integer(range), Value::Number(seed), _) if param.name == keys::noise::SEED.name() => {
            let last = range.clamp(seed + count as f64);
            format!("{}..{last}", last + 1.0 - count as f64)
        }
        (Rule::Choice(choices), ..) => {
            let is_valid = |name: &&str| {
                let mut trial = scene.clone();
                trial.set_value(key, (*name).to_owned()).and_then(|()| trial.check()).is_ok()
            };
            choices.iter().map(|(name, _)| *name).filter(is_valid).collect::<Vec<_>>().join(", ")
        }
        (Rule::Palette { .. } | Rule::Paint, ..) => Palette::builtin_names().take(count).collect::<Vec<_>>().join(", "),
        (Rule::Integer(_) | Rule::Count(_), _, Some([Value::Number(from), Value::Number(to)]))
            if to - from < count as f64 =>
        {
            format!("{from}..{to}")
        }
        // A count of 5 or 21 divides the range into 4 or 20 parts, so round ends give round values.
        (.., Some([from, to])) => format!("{}..{}:{}", text(&from), text(&to), if count > 10 { 21 } else { 5 }),
        (Rule::Flag, ..) => "false, true".into(),
        _ => text(&value),
    }
}

/// Returns the keys that can be varied and that affect the picture, with the noise's keys first.
pub fn keys(scene: &Scene) -> Vec<String> {
    let scene = &Scene { tracks: Vec::new(), ..scene.at_playhead().into_owned() };
    let plan = Plan::on_screen(scene);
    let affects_picture = |key: &String| {
        let trial_values = match scene.param(key) {
            (_, Value::Flag(is_on)) => vec![(!is_on).into()],
            (Param { rule: Rule::Choice(choices), .. }, _) => {
                choices.iter().take(2).map(|(name, _)| Value::Text((*name).into())).collect()
            }
            _ => sweep(scene, key).map(Vec::from).unwrap_or_default(),
        };
        trial_values.iter().any(|value| {
            let mut trial = scene.clone();
            let was_set = path::set(&mut trial, key, value);
            was_set && (key == keys::view::RATE || Plan::on_screen(&trial) != plan)
        })
    };
    let is_offered =
        |key: &String| Variation::can_vary(scene, key) && key != keys::view::STEP && key != keys::view::LOOP;
    let mut offered: Vec<String> = path::keys(scene).into_iter().filter(is_offered).filter(affects_picture).collect();
    offered.sort_by_key(|key| !key.starts_with("noise."));
    offered
}
