//! Noise: numbers only.
//!
//! [`Noise::sample`] is the definition, in plain f64. [`Noise::fill_grid`] and
//! [`Noise::fill_block`] give the same values fast.

mod distribution;
mod domain;
mod draft;
mod grid;
mod lattice;
mod motion;
mod numpy;
mod octave;
pub mod plain;
mod points;
mod settings;
mod shaping;
#[cfg(test)]
mod tests;
mod trace;
mod whole;
mod wide;
mod worn;

pub use distribution::Distribution;
pub use domain::Domain;
pub use draft::{Sheet, Tolerance};
pub use grid::CHUNK_WIDTH;
use lattice::Lattice;
pub use motion::{Cycle, Motion};
pub use octave::{Located, Octave, Scale, octaves};
pub use points::PointBlock;
pub use settings::{Basis, Fractal, Hash, NoiseSettings, Shape, WorleyOutput};
use shaping::Shaping;
pub use trace::{NoiseTrace, OctaveTrace, Parts};

use crate::hash::hash;

/// A noise function, ready to sample.
#[derive(Debug, Clone)]
pub struct Noise {
    settings: NoiseSettings,
    domain: Domain,
    lattice: Lattice,
    octaves: Vec<Octave>,
    /// The noises that push a point along x, y and, on a sphere or with the integer hash, z. Empty without warp.
    warp_noises: Vec<Noise>,
    shaping: Shaping,
    /// Whether the kernels need more of an index than its low byte.
    has_whole_indices: bool,
}

impl Noise {
    pub fn new(settings: &NoiseSettings, domain: Domain) -> Self {
        let warped_axes = match domain {
            _ if settings.warp == 0.0 => 0,
            Domain::Plane { .. } if !settings.is_endless() => 2,
            _ => 3,
        };
        let warp_noise = |axis| NoiseSettings {
            seed: hash([settings.seed, axis]),
            hash: if settings.is_endless() { Hash::Integer } else { Hash::Table },
            octaves: settings.warp_octaves as f64,
            elongation: settings.elongation,
            stagger: true,
            ..NoiseSettings::default()
        };
        let mut noise = Self {
            settings: settings.clone(),
            domain,
            lattice: Lattice::new(settings),
            octaves: octaves(settings, &domain),
            warp_noises: (0..warped_axes).map(|axis| Self::new(&warp_noise(axis), domain)).collect(),
            shaping: Shaping::pattern(settings, &domain),
            has_whole_indices: settings.is_endless(),
        };
        // Equalizing has to measure the noise as it stands before this step.
        noise.shaping.equalizer = settings.equalize.then(|| noise.distribution());
        noise.shaping.power = settings.power;
        noise
    }

    /// One octave by itself, unshaped and at full strength.
    pub fn solo(settings: &NoiseSettings, domain: Domain, number: usize) -> Self {
        let unshaped = NoiseSettings { shape: Shape::None, equalize: false, power: 1.0, ..*settings };
        let whole = Self::new(&unshaped, domain);
        Self { octaves: vec![Octave { amplitude: 1.0, ..whole.octaves[number] }], ..whole }
    }

    fn distribution(&self) -> Distribution {
        let mut values = vec![0.0; Distribution::SAMPLES];
        let points = self.domain.even_points(values.len());
        PointBlock::for_each(&points, &mut values, |block, out| self.fill_block(block, out));
        Distribution::of(&values)
    }

    pub fn settings(&self) -> &NoiseSettings {
        &self.settings
    }

    pub fn table(&self) -> &[u8; 256] {
        &self.lattice.table
    }

    /// The unit gradients', in turns. Other bases have none.
    pub fn angles(&self) -> &[f64] {
        &self.lattice.angles
    }

    pub fn gradients(&self) -> [[f64; 3]; 16] {
        std::array::from_fn(|hash| self.lattice.gradient(hash as u8))
    }

    pub fn warp_noises(&self) -> &[Self] {
        &self.warp_noises
    }

    pub fn veins(&self) -> Option<[Scale; 2]> {
        self.shaping.veins
    }

    pub fn equalizer(&self) -> Option<&Distribution> {
        self.shaping.equalizer.as_ref()
    }

    pub fn domain(&self) -> Domain {
        self.domain
    }

    pub fn octaves(&self) -> &[Octave] {
        &self.octaves
    }

    /// The value at a point: warp it, sum the octaves there, shape the sum.
    pub fn sample(&self, point: [f64; 3]) -> f64 {
        let sum = self.contributions(point).sum();
        self.shaping.apply(sum, point)
    }

    /// What each octave adds to the sum for a point.
    pub fn contributions(&self, point: [f64; 3]) -> impl Iterator<Item = f64> {
        let warped = self.warped(point);
        let fold = |value| self.settings.fractal.fold(value);
        let mut slope = [0.0; 3];
        self.octaves.iter().map(move |octave| {
            let value = self.octave_value(octave, warped);
            octave.amplitude
                * if self.settings.fractal == Fractal::Worn {
                    self.worn(octave, warped, value, &mut slope)
                } else {
                    fold(value)
                }
        })
    }

    /// Where the octaves are sampled for a point.
    fn warped(&self, point: [f64; 3]) -> [f64; 3] {
        let mut warped = point;
        for (coordinate, warp_noise) in warped.iter_mut().zip(&self.warp_noises) {
            *coordinate += self.settings.warp * warp_noise.sample(point);
        }
        warped
    }

    /// The basis alone, at a point that is already warped.
    pub fn octave_value(&self, octave: &Octave, point: [f64; 3]) -> f64 {
        match self.settings.basis {
            Basis::Worley => plain::worley_value(self.settings.worley, self.worley_points(octave, point)),
            Basis::Simplex => self.simplex_corners(octave, point).iter().map(plain::Corner::contribution).sum(),
            _ => self.cell_corners(octave, point, plain::fade).iter().map(plain::Corner::contribution).sum(),
        }
    }

    pub fn cell_corners(&self, octave: &Octave, point: [f64; 3], curve: fn(f64) -> f64) -> [plain::Corner; 8] {
        plain::cell_corners(self.settings.basis, &self.lattice, octave, point, curve)
    }

    fn simplex_corners(&self, octave: &Octave, point: [f64; 3]) -> [plain::Corner; 16] {
        plain::simplex_corners(&self.lattice, octave, point)
    }

    fn worley_points(&self, octave: &Octave, point: [f64; 3]) -> [plain::WorleyPoint; 2] {
        plain::worley_points(&self.lattice, octave, point)
    }

    /// Whether the sum of the octaves is changed any further.
    pub fn is_shaped(&self) -> bool {
        !self.shaping.is_identity()
    }
}
