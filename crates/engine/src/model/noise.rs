//! The noise, which has a crate of its own, and the keys of the `[noise]` table.

pub use noisefield_noise::{
    Basis, Fractal, Grid, Hashing, Noise, Shape, WorleyOutput,
    internals::{
        Algorithm, CHUNK_WIDTH, CornerRule, Cycle, Distribution, Domain, Located, MAX_OCTAVES, Motion, NoiseSettings,
        NoiseTrace, Octave, OctaveTrace, Parts, PointBlock, Scale, Seeding, Sheet, Tolerance, Traits, Volume, octaves,
        plain,
    },
};

use noisefield_noise::internals::limits;

use crate::values::param::{Range, Rule, choice_settings, range, table};

const fn within([min, max]: [f64; 2]) -> Range {
    range(min, max)
}

choice_settings!(Basis, Fractal, Hashing, Shape, WorleyOutput);

table! {
    impl NoiseSettings {
        "basis" => basis, Rule::Choice(Basis::CHOICES),
            "Basis", "The kind of noise that each octave is made of.";
        "seed" => seed, Rule::Integer(range(0.0, u32::MAX as f64).slider(0.0, 999.0)),
            "Seed", "Another seed draws another picture of the same character.";
        "hash" => hash, Rule::Choice(Hashing::CHOICES),
            "Hash", "Perlin's table repeats after 256 units. The other two hashes never do, and let the warp push through time. Quick is the fastest.";
        "octaves" => octaves, Rule::Count(within(limits::OCTAVES).slider(1.0, 12.0)),
            "Octaves", "How many octaves are summed. Each adds finer detail, and a fraction fades the last one in.";
        "persistence" => persistence, Rule::Real(within(limits::PERSISTENCE).slider(0.0, 1.0)),
            "Persistence", "How strong each octave is beside the one before. Higher is rougher.";
        "lacunarity" => lacunarity, Rule::Real(within(limits::LACUNARITY)),
            "Lacunarity", "How much finer each octave is than the one before.";
        "normalize" => normalize, Rule::Flag,
            "Normalize", "Divides by the sum of the amplitudes, so that more octaves don't widen the range.";
        "fractal" => fractal, Rule::Choice(Fractal::CHOICES),
            "Fractal", "Billow folds each octave into puffs, and ridged into sharp crests. Worn damps it on slopes, which looks eroded.";
        "worley" => worley, Rule::Choice(WorleyOutput::CHOICES),
            "Cells show", "What Worley noise reports: a distance to the nearest points, or one value for each cell.";
        "warp" => warp, Rule::Real(within(limits::WARP).slider(0.0, 4.0)),
            "Warp", "Pushes every point aside by more noise, which folds the picture like stirred paint.";
        "warp_octaves" => warp_octaves, Rule::Integer(within(limits::WARP_OCTAVES)),
            "Warp detail", "How many octaves the warp's own noise has. Fewer give broad swirls.";
        "elongation" => elongation, Rule::Real(within(limits::ELONGATION).logarithmic()),
            "Elongation", "Above 1 draws features out sideways, and below 1 squeezes them upright.";
        "tile" => tile, Rule::Flag,
            "Tile", "Makes the picture repeat exactly at its edges.";
        "stagger" => stagger, Rule::Flag,
            "Stagger", "Shifts each octave, so that their lattices don't line up.";
        "shape" => shape, Rule::Choice(Shape::CHOICES),
            "Pattern", "Turns the noise into veins, rings or steps.";
        "repeats" => repeats, Rule::Real(within(limits::REPEATS).slider(0.5, 32.0).logarithmic()),
            "Repeats", "How many veins, rings or terraces one unit of the noise's value crosses.";
        "veins" => veins, Rule::Real(within(limits::VEINS).slider(0.0, 4.0)),
            "Veins", "How many straight veins lie in one noise unit, before the noise bends them.";
        "equalize" => equalize, Rule::Flag,
            "Equalize", "Spreads the values evenly from -1 to 1, so that every color gets the same area.";
        "power" => power, Rule::Real(within(limits::POWER).logarithmic()),
            "Power", "Above 1 widens the lowlands, and below 1 the highlands.";
    }
    keys noise_keys: Key in "noise.";
}

#[cfg(test)]
mod tests {
    use crate::{
        model::stack::LayerId,
        plan,
        testing::{assert_close, at_every_level, number, rows, scene},
    };

    /// The table was computed in Python from `docs/maths.md` alone.
    #[test]
    fn scenes_match_a_port_of_the_maths_page() {
        let rows = rows(include_str!("../../tests/data/scenes.csv"));
        at_every_level(|| {
            for row in &rows {
                let scene = scene(row[0], row[1]);
                let noise = plan::source::noise(&scene, LayerId::NOISE).build();
                let point = [2, 3, 4].map(|column| number(row[column]));
                let mut fast = [0.0];
                noise.fill_points(&[point], &mut fast);
                println!("{row:?}");
                // Ranks are counted in f32. A warp and a pattern multiply the kernels' rounding error.
                assert_close(noise.sample(point), number(row[5]), if scene.noise.equalize { 5e-4 } else { 1e-9 });
                assert_close(fast[0], number(row[5]), 1e-3);
            }
        });
    }
}
