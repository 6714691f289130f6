//! The costs of gullies and of winding rivers, each beside what it is held to.

use std::hint::black_box;

use noisefield_engine::{
    base::hash::even_point,
    sampling::{Sampler, values_of},
    scene::keys,
    testing::scene,
};

use super::{best_times, run::bump};

pub fn report() {
    let points: Vec<_> = (0..1 << 18).map(|index| even_point(index).map(|part| 8.0 * part)).collect();
    let sampling = |settings: &str| -> Box<dyn FnMut() + '_> {
        let sampler = Sampler::new(&scene("", settings)).unwrap();
        let (points, mut values) = (&points, vec![0.0; points.len()]);
        Box::new(move || sampler.fill(points, black_box(&mut values)))
    };
    // The land is read as often for one octave as for ten, so the difference is the cost of nine octaves alone.
    for mode in ["texture", "planet"] {
        let gullies = |octaves: u32| {
            sampling(&format!("mode={mode} noise.octaves=1 layers.g.kind=gullies layers.g.gullies.octaves={octaves}"))
        };
        let perlin = |octaves: u32| sampling(&format!("mode={mode} noise.octaves={octaves}"));
        let times = best_times(vec![perlin(1), perlin(11), gullies(1), gullies(10), gullies(5)]);
        let octave = (times[1] - times[0]) / 10.0;
        println!(
            "{mode}: five octaves of gullies cost {:.1} octaves of scattered Perlin noise, and {:.1} with one octave of land",
            5.0 * (times[3] - times[2]) / 9.0 / octave,
            times[4] / octave
        );
    }

    for (preset, more) in [("volcanic-island", ""), ("alps", ""), ("earth", "erosion.amount=0.6 erosion.grid=1025")] {
        let eroding = |routing: &str| -> Box<dyn FnMut()> {
            let mut scene =
                scene(preset, &format!("canvas.width=64 canvas.height=64 {more} erosion.routing={routing}"));
            scene.layers.retain(|layer| layer.blend.changes_values());
            Box::new(move || {
                // Each turn needs another land, or it would find the last one in the cache.
                bump(&mut scene, keys::erosion::TALUS);
                black_box(values_of(&scene).unwrap());
            })
        };
        let times = best_times(vec![eroding("steepest"), eroding("winding")]);
        println!("{preset}: winding rivers take {:.2}x the time of the steepest ones", times[1] / times[0]);
    }
}
