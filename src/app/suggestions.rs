//! Values that are worth trying for a key, and keys that are worth trying for a scene.

use crate::{
    color::{Palette, Rgb},
    param::{Param, Range, Rule, Value, path},
    plan::Plan,
    scene::{Scene, Variation},
};

/// The two ends of a sweep that shows what a key does. `None` if it has nothing between its values.
pub fn sweep(scene: &Scene, key: &str) -> Option<[Value; 2]> {
    let (param, value) = scene.param(key);
    Some(match (param.rule, value.clone()) {
        (Rule::Whole(range), Value::Number(seed)) if param.name == "seed" => {
            let last = range.clamp(seed + 7.0);
            [last - 7.0, last].map(Value::Number)
        }
        (Rule::Whole(range), Value::Number(number)) => ends(range, number).map(|end| end.round().into()),
        (Rule::Real(range) | Rule::Count(range), Value::Number(number)) => ends(range, number).map(Value::Number),
        (Rule::Point([range, _]), Value::Pair([x, y])) => {
            let slid = range.slider[1] - range.slider[0];
            let reach = if slid > 10_000.0 { 1.0 } else { slid / 4.0 };
            [x - reach, x + reach].map(|x| [range.clamp(rounded(x)), y].into())
        }
        (Rule::Interval(_), Value::Pair([low, high])) => {
            [value, [low + (high - low) / 3.0, high - (high - low) / 3.0].into()]
        }
        (_, Value::Color(Rgb(levels))) => [value, Rgb(levels.map(|level| u8::MAX - level)).into()],
        (_, Value::Palette(palette)) => match palette.stops() {
            [only] => [value, Palette::even(&[Rgb(only.color.0.0.map(|level| u8::MAX - level))]).into()],
            _ => [value, palette.reversed().into()],
        },
        _ => return None,
    })
}

/// The slider's, or where that spans powers of ten, a factor of three either way.
fn ends(range: Range, number: f64) -> [f64; 2] {
    if range.logarithmic { [number / 3.0, number * 3.0].map(|end| range.clamp(rounded(end))) } else { range.slider }
}

fn rounded(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0
}

/// About `count` values, as a [`Variation`] takes them.
pub fn values(scene: &Scene, key: &str, count: usize) -> String {
    let (param, value) = scene.param(key);
    let text = |value: &Value| Scene::text_of(value, param).trim_matches('"').trim_end_matches(".0").to_owned();
    match (param.rule, &value, sweep(scene, key)) {
        (Rule::Whole(range), Value::Number(seed), _) if param.name == "seed" => {
            let last = range.clamp(seed + count as f64);
            format!("{}..{last}", last + 1.0 - count as f64)
        }
        (Rule::Choice(choices), ..) => {
            let suits = |name: &&str| {
                let mut trial = scene.clone();
                trial.set_value(key, (*name).to_owned()).and_then(|()| trial.check()).is_ok()
            };
            choices.iter().map(|(name, _)| *name).filter(suits).collect::<Vec<_>>().join(", ")
        }
        (Rule::Palette { .. } | Rule::Paint, ..) => Palette::builtin_names().take(count).collect::<Vec<_>>().join(", "),
        (Rule::Whole(_) | Rule::Count(_), _, Some([Value::Number(from), Value::Number(to)]))
            if to - from < count as f64 =>
        {
            format!("{from}..{to}")
        }
        // An odd count of a round range gives round values.
        (.., Some([from, to])) => format!("{}..{}:{}", text(&from), text(&to), if count > 10 { 21 } else { 5 }),
        (Rule::Flag, ..) => "false, true".into(),
        _ => text(&value),
    }
}

/// Those that can vary and that the picture depends on, the noise's first.
pub fn keys(scene: &Scene) -> Vec<String> {
    let scene = &Scene { tracks: Vec::new(), ..scene.at_playhead().into_owned() };
    let plan = Plan::on_screen(scene);
    let matters = |key: &String| {
        let others = match scene.param(key) {
            (_, Value::Flag(is_on)) => vec![(!is_on).into()],
            (Param { rule: Rule::Choice(choices), .. }, _) => {
                choices.iter().take(2).map(|(name, _)| Value::Text((*name).into())).collect()
            }
            _ => sweep(scene, key).map(Vec::from).unwrap_or_default(),
        };
        others.iter().any(|value| {
            let mut other = scene.clone();
            path::set(&mut other, key, value) && (key == "view.rate" || Plan::on_screen(&other) != plan)
        })
    };
    let is_offered = |key: &String| Variation::takes(scene, key) && !["view.step", "view.loop"].contains(&key.as_str());
    let mut keys: Vec<String> = path::keys(scene).into_iter().filter(is_offered).filter(matters).collect();
    keys.sort_by_key(|key| !key.starts_with("noise."));
    keys
}
