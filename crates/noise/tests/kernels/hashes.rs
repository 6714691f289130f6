//! Tests that the hashes without a table look random: nothing repeats, nothing correlates, and nothing streaks.

use noisefield_noise::{Basis, Grid, Hashing, Noise, NoiseBuilder, WorleyOutput, internals::hash::even_point};
use rustfft::{FftPlanner, num_complex::Complex};

use crate::noise::assert_close;

/// Returns one octave of each basis with each of these hashes. Worley noise shows its cells' values, because its
/// distances correlate at every integer shift, whatever the hash: its points stay near the centers of their cells.
fn builders() -> impl Iterator<Item = NoiseBuilder> {
    let with = |hashing| {
        [Basis::Perlin, Basis::Value, Basis::Simplex, Basis::Worley]
            .map(|basis| Noise::builder().basis(basis).hashing(hashing).worley(WorleyOutput::Cell).octaves(1.0))
    };
    [Hashing::Integer, Hashing::Quick].into_iter().flat_map(with)
}

/// Samples a cube of 200 cells, after scaling it and then shifting it. The values have the mean 0 and the norm 1.
fn standardized(noise: &Noise, scale: f64, shift: [f64; 3]) -> Vec<f32> {
    const COUNT: usize = 12_000;
    let point = |index| [0, 1, 2].map(|axis| 200.0 * scale * even_point(index)[axis] + shift[axis]);
    let mut values = vec![0.0; COUNT];
    noise.fill_points(&(0..COUNT).map(point).collect::<Vec<_>>(), &mut values);
    let mean = values.iter().sum::<f32>() / COUNT as f32;
    let norm = values.iter().map(|value| (value - mean).powi(2)).sum::<f32>().sqrt();
    values.into_iter().map(|value| (value - mean) / norm).collect()
}

#[track_caller]
fn assert_uncorrelated(a: &[f32], b: &[f32]) {
    assert_close(a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>(), 0.0, 0.06);
}

#[test]
fn shifted_copies_are_uncorrelated() {
    for builder in builders() {
        let noise = builder.build().unwrap();
        let here = standardized(&noise, 1.0, [0.0; 3]);
        let powers = (2..=31).map(|power| 2f64.powi(power));
        // The last of these are the worst shifts that the search for the quick hash's steps found.
        for far in powers.chain((3..40).map(f64::from)).chain([45_056.0, 35_392.0, 37_211.0]) {
            for shift in [[far, 0.0, 0.0], [0.0, -far, 0.0], [0.0, 0.0, far], [far, far, 0.0], [far + 0.5, 0.5, 0.5]] {
                println!("{noise:?} {shift:?}");
                // Both copies lie on either side of the origin, so that they share a stretch if they can.
                let [before, after] = [-0.5, 0.5].map(|share| shift.map(|part| share * part - 100.0));
                assert_uncorrelated(&standardized(&noise, 1.0, before), &standardized(&noise, 1.0, after));
                if far > 30_000.0 {
                    assert_uncorrelated(&here, &standardized(&noise, 1.0, shift));
                }
            }
        }
    }
}

#[test]
fn seeds_octaves_and_mirror_images_are_uncorrelated() {
    for builder in builders() {
        for seed in 0..8 {
            let [noise, next] = [seed, seed + 1].map(|seed| builder.clone().seed(seed).build().unwrap());
            let here = standardized(&noise, 1.0, [0.0; 3]);
            assert_uncorrelated(&here, &standardized(&next, 1.0, [0.0; 3]));
            for scale in [2.0, 3.0, 4.0, 256.0, -1.0] {
                assert_uncorrelated(&here, &standardized(&noise, scale, [0.0; 3]));
            }
        }
    }
}

/// A streak or a pattern shows as a peak in the spectrum. Samples that share no corner should be white noise.
#[test]
fn no_plane_has_a_peak_or_a_ridge_in_its_spectrum() {
    const SIDE: usize = 256;
    let fft = FftPlanner::new().plan_fft_forward(SIDE);
    for builder in builders() {
        let noise = builder.build().unwrap();
        for start in [-128.0, 32_700.0, 1e9] {
            for size in [[SIDE, SIDE, 1], [SIDE, 1, SIDE], [1, SIDE, SIDE]] {
                // A sample that is close to a corner shows that corner alone.
                let mut values = vec![0.0; SIDE * SIDE];
                noise.fill_grid(&Grid::new([start + 0.02, start + 0.03, start + 0.05], [1.0; 3], size), &mut values);
                let mean = values.iter().sum::<f32>() / values.len() as f32;
                let mut rows: Vec<_> = values.iter().map(|value| Complex::from(value - mean)).collect();
                fft.process(&mut rows);
                let mut columns: Vec<_> =
                    (0..rows.len()).map(|index| rows[index % SIDE * SIDE + index / SIDE]).collect();
                fft.process(&mut columns);
                let power: Vec<_> = columns.iter().map(Complex::norm_sqr).collect();
                let mean = power.iter().sum::<f32>() / power.len() as f32;
                println!("{noise:?} {start} {size:?}");

                // The power of white noise is exponential, so one plane in 15,000 has a peak of 20 times the mean.
                let peak = power.iter().fold(0.0, |peak: f32, &power| peak.max(power / mean));
                assert!(peak < 20.0, "{peak}");
                // The mean along a line varies by a sixteenth, or by 0.09 for a line that is its own mirror image.
                for line in 0..SIDE {
                    let lines: [&dyn Fn(usize) -> [usize; 2]; 4] =
                        [&|n| [n, line], &|n| [line, n], &|n| [n, (line + n) % SIDE], &|n| {
                            [n, (SIDE + line - n) % SIDE]
                        }];
                    for position in lines {
                        let along =
                            (0..SIDE).map(position).map(|[u, v]| power[u * SIDE + v]).sum::<f32>() / SIDE as f32;
                        assert_close(along / mean, 1.0, 0.45);
                    }
                }
            }
        }
    }
}
