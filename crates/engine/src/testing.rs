//! Functions that the tests and benchmarks of this crate and of `noisefield` share.

use fearless_simd::Level;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{
    base::{geometry::Size, simd},
    model::{flow::Force, stack::Layer},
    sampling,
    scene::{Map, Scene, Track, keys},
    values::{
        color::{Palette, Rgb, Rgba, Stop},
        curve::Curve,
        media::{Image, Outline},
        param::{Ease, NOISE_VALUE, Range, Rule, TrackStop, Value, WEIGHT, path},
    },
};

/// Builds a pool whose threads run every kernel at `level`.
pub fn pool_at(level: Level, threads: usize) -> ThreadPool {
    let builder = ThreadPoolBuilder::new().num_threads(threads);
    builder.start_handler(move |_| simd::set_level(level)).build().expect("threads can be started")
}

/// Makes this thread and rayon's global pool run every kernel at `level`. Panics if that pool has been used already.
pub fn hold_to(level: Level) {
    simd::set_level(level);
    let builder = ThreadPoolBuilder::new().start_handler(move |_| simd::set_level(level));
    builder.build_global().expect("the pool has not been used");
}

/// Runs `test` once at each SIMD level that this machine has.
pub fn at_every_level(test: impl Fn() + Sync) {
    for (name, level) in simd::levels() {
        println!("at {name}");
        pool_at(level, 1).install(&test);
    }
}

/// Returns the step with which the slowest tests go through their cases. They try one in six, or all of them if the
/// environment variable `THOROUGH` is set.
pub fn case_step() -> usize {
    if std::env::var_os("THOROUGH").is_some() { 1 } else { 6 }
}

/// Returns how many random cases a slow test tries, given the number that it tries when it is thorough.
pub fn cases(thorough: usize) -> usize {
    thorough / case_step()
}

pub fn seeded(seed: u64) -> rand_pcg::Pcg64 {
    rand_pcg::Pcg64::seed_from_u64(seed)
}

/// Returns the rows of a table of reference values, without its header.
pub fn rows(table: &str) -> Vec<Vec<&str>> {
    let rows: Vec<_> = table.lines().skip(1).map(|line| line.split(',').collect()).collect();
    assert!(!rows.is_empty());
    rows
}

pub fn number(text: &str) -> f64 {
    text.parse().unwrap()
}

#[track_caller]
pub fn assert_close(ours: impl Into<f64>, right: f64, tolerance: f64) {
    let ours = ours.into();
    assert!((ours - right).abs() <= tolerance, "{ours} is not within {tolerance} of {right}");
}

/// Returns a preset, or the default scene for an empty name, changed by `key=value` words.
pub fn scene(preset: &str, settings: &str) -> Scene {
    let mut scene = if preset.is_empty() { Scene::default() } else { Scene::preset(preset).unwrap() };
    for (key, value) in settings.split_whitespace().map(|setting| setting.split_once('=').unwrap()) {
        scene.set(key, value).unwrap();
    }
    scene
}

pub fn with(mut scene: Scene, key: &str, value: impl std::fmt::Display) -> Scene {
    scene.set(key, &value.to_string()).unwrap();
    scene
}

pub fn pixels(scene: &Scene) -> Vec<[u8; 4]> {
    sampling::pixels_of(scene).unwrap().into_iter().map(u32::to_ne_bytes).collect()
}

/// Returns the mean and the largest difference between two pictures' color channels, in levels.
pub fn difference(a: &[[u8; 4]], b: &[[u8; 4]]) -> (f64, u8) {
    assert_eq!(a.len(), b.len());
    let gaps = || a.iter().zip(b).flat_map(|(a, b)| (0..3).map(|channel| a[channel].abs_diff(b[channel])));
    (gaps().map(f64::from).sum::<f64>() / (3 * a.len()) as f64, gaps().max().unwrap())
}

/// Asks until there is an answer. The limit only keeps a failing test from hanging.
#[track_caller]
pub fn wait_for<T>(mut answer: impl FnMut() -> Option<T>) -> T {
    for _ in 0..12_000 {
        if let Some(answer) = answer() {
            return answer;
        }
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    panic!("it never happened");
}

/// Returns a number that is mostly within the slider's range, and sometimes at the very limits.
fn random_number(range: Range, rng: &mut impl RngExt) -> f64 {
    match rng.random_range(0..8) {
        0 => range.min,
        1 => range.max,
        _ => rng.random_range(range.slider[0]..=range.slider[1]),
    }
}

fn random_value(rule: Rule, rng: &mut impl RngExt) -> Value {
    match rule {
        Rule::Real(range) | Rule::Count(range) => random_number(range, rng).into(),
        Rule::Integer(range) => random_number(range, rng).trunc().into(),
        Rule::Point(ranges) => ranges.map(|range| random_number(range, rng)).into(),
        Rule::Interval(range) => [random_number(range, rng), rng.random_range(-1.0..1.0)].into(),
        Rule::Flag => rng.random::<bool>().into(),
        Rule::Choice(choices) => Value::Text(choices.choose(rng).unwrap().0.into()),
        Rule::Color => Rgb(rng.random()).into(),
        Rule::Name | Rule::JoinedNames => {
            Value::Text(["", "", "", "", "noise", "below"].choose(rng).unwrap().to_string())
        }
        Rule::Text => Value::Text(["", "a", "Two\n\"lines\" \\"].choose(rng).unwrap().to_string()),
        Rule::Weights => Value::Numbers((0..rng.random_range(0..4)).map(|_| random_number(WEIGHT, rng)).collect()),
        Rule::Grid => [[0.0; 2], [3.0, 2.0]].choose(rng).copied().unwrap().into(),
        Rule::Variations => Value::Texts(vec!["noise.seed=1..3".into(); rng.random_range(0..2)]),
        Rule::Names => Value::Texts(Vec::new()),
        Rule::Picks => Value::Numbers(vec![1.0; rng.random_range(0..2)]),
        Rule::Stops => unreachable!("they depend on their key"),
        Rule::Curve => Curve::through(
            (0..rng.random_range(0..5)).map(|_| [(); 2].map(|()| random_number(NOISE_VALUE, rng))).collect(),
        )
        .unwrap_or_default()
        .into(),
        Rule::Outline => {
            Outline::from_data(["", "M1 1", "M0 0H9", "M0 0 L9 0 A4 5 0 1 1 2 7"].choose(rng).unwrap()).unwrap().into()
        }
        Rule::Image => if rng.random() { random_image(rng) } else { Image::default() }.into(),
        Rule::Paint if rng.random() => Palette::own().into(),
        Rule::Paint => random_value(Rule::Palette { has_alpha: true }, rng),
        Rule::Palette { .. } if rng.random() => {
            Palette::builtin(Palette::builtin_names().nth(rng.random_range(0..20)).unwrap()).reversed().into()
        }
        Rule::Palette { has_alpha } => {
            let count = rng.random_range(1..6);
            Palette::from_stops(
                (0..count)
                    .map(|_| Stop {
                        position: rng.random(),
                        color: Rgba(Rgb(rng.random()), if has_alpha && rng.random() { rng.random() } else { 255 }),
                    })
                    .collect(),
            )
            .into()
        }
    }
}

/// Returns the bytes of a small PNG file that holds no scene.
pub fn png_file() -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    image::RgbaImage::new(8, 8).write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

pub fn random_image(rng: &mut impl RngExt) -> Image {
    let picture = image::RgbaImage::from_fn(rng.random_range(1..5), rng.random_range(1..5), |_, _| {
        rng.random::<[u8; 4]>().into()
    });
    Image::take(picture.into()).unwrap().0
}

/// Returns a scene with a random value for every key. It may not pass [`Scene::check`].
pub fn random_scene(rng: &mut impl RngExt) -> Scene {
    let layers = vec![Layer::default(); rng.random_range(0..4)];
    let mut scene = Scene { layers, forces: vec![Force::default(); rng.random_range(0..3)], ..Scene::default() };
    let is_a_name = |key: &str| keys::layers::NAME.index_in(key).is_some() || key == keys::export::MAP;
    for key in path::keys(&scene).into_iter().filter(|key| !is_a_name(key)) {
        scene.set_value(&key, random_value(scene.param(&key).0.rule, rng)).unwrap();
    }
    scene.export.set_map(*Map::ALL[..4].choose(rng).unwrap());
    scene.erosion.grid = scene.erosion.grid % 20 + 17;
    // Few random names would be valid here.
    for name in [&mut scene.erosion.mask, &mut scene.erosion.before].into_iter().filter(|_| rng.random_bool(0.9)) {
        name.clear();
    }
    scene.typeset_changed_texts();
    let all_keys = path::keys(&scene);
    for key in all_keys.sample(rng, 4).filter(|key| scene.why_not_animated(key).is_none()).collect::<Vec<_>>() {
        let rule = scene.param(key).0.rule;
        let stop = |(step, ease)| TrackStop { step, value: random_value(rule, rng), ease };
        let stops = [(0.0, None), (2.5, Some(Ease::Flowing)), (7.0, None)].map(stop).into();
        scene.tracks.push(Track {
            key: key.clone(),
            stops,
            ease: *Ease::ALL.choose(rng).unwrap(),
            repeats: rng.random(),
        });
    }
    scene
}

pub fn with_track(scene: Scene, key: &str, stops: &str) -> Scene {
    let index = scene.tracks.len();
    with(with(scene, &keys::tracks::KEY.at(index), key), &keys::tracks::STOPS.at(index), stops)
}

/// Returns the root mean square of the differences between two pictures' colors, in levels of 255.
pub fn rms_distance(a: &[[u8; 4]], b: &[[u8; 4]]) -> f64 {
    assert_eq!(a.len(), b.len());
    let square = |a: u8, b: u8| f64::from(a.abs_diff(b)).powi(2);
    let squares = a.iter().zip(b).map(|(a, b)| square(a[0], b[0]) + square(a[1], b[1]) + square(a[2], b[2]));
    (squares.sum::<f64>() / (3 * a.len()) as f64).sqrt()
}

/// Scales a picture of size `from` to size `to` bilinearly, as a screen does.
pub fn scaled_as_on_screen(picture: &[[u8; 4]], from: Size, to: Size) -> Vec<[u8; 4]> {
    let around = |index: usize, from: usize, to: usize| {
        let position = ((index as f32 + 0.5) * from as f32 / to as f32 - 0.5).max(0.0);
        let first = position as usize;
        [(first, 1.0 - position.fract()), ((first + 1).min(from - 1), position.fract())]
    };
    let pixel = |index: usize| {
        let mut sum = glam::Vec4::splat(0.5);
        for (row, down) in around(index / to.width, from.height, to.height) {
            for (column, across) in around(index % to.width, from.width, to.width) {
                sum += glam::Vec4::from(picture[row * from.width + column].map(f32::from)) * down * across;
            }
        }
        sum.to_array().map(|level| level as u8)
    };
    (0..to.area()).map(pixel).collect()
}
