//! A noise function, and the plain definition of its value.

use alloc::{sync::Arc, vec};
use core::fmt;

use crate::{
    Distribution, Domain, Fractal, Hashing, NoiseSettings, Octave, PointBlock, Scale, Shape,
    domain::ENDLESS_PERIOD,
    hash::{QUICK_REACH, hash},
    lattice::Lattice,
    octaves, plain,
    shaping::Shaping,
};

/// A noise function, ready to sample. [`Noise::builder`] makes one.
///
/// It can be shared between threads, and a clone allocates nothing. Every call runs on the caller's thread.
#[derive(Clone)]
pub struct Noise {
    pub(crate) settings: NoiseSettings,
    pub(crate) domain: Domain,
    pub(crate) lattice: Arc<Lattice>,
    pub(crate) octaves: Arc<[Octave]>,
    /// The noises that displace a point along x, y and, on a sphere or without a table, z. Empty without warp.
    pub(crate) warp_noises: Arc<[Noise]>,
    pub(crate) shaping: Shaping,
    /// Whether the kernels need all 32 bits of a lattice index. Otherwise they keep only its low byte.
    pub(crate) has_full_indices: bool,
    /// The magnitude below which coordinates lie in the quick hash's central stretch, in every octave. It is 0 for
    /// another hash, and for a noise that repeats or moves.
    pub(crate) central_reach: f64,
}

impl fmt::Debug for Noise {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Noise").field("settings", &self.settings).field("domain", &self.domain).finish_non_exhaustive()
    }
}

// These methods serve this crate and the studio. The promised ones are in `api`.
#[doc(hidden)]
impl Noise {
    pub fn new(settings: &NoiseSettings, domain: Domain) -> Self {
        let warped_axes = match domain {
            _ if settings.warp == 0.0 => 0,
            Domain::Plane { .. } if !settings.is_endless() => 2,
            _ => 3,
        };
        let warp_settings = |axis| NoiseSettings {
            seed: hash([settings.seed, axis]),
            hash: settings.hashing(),
            octaves: settings.warp_octaves as f64,
            elongation: settings.elongation,
            stagger: true,
            ..NoiseSettings::default()
        };
        let octaves = octaves(settings, &domain);
        let mut noise = Self {
            settings: settings.clone(),
            central_reach: if settings.is_border() { 0.0 } else { central_reach(settings, &octaves) },
            domain,
            lattice: Arc::new(Lattice {
                is_sliced: !matches!(domain, Domain::Sphere { .. }),
                ..Lattice::new(settings)
            }),
            octaves: octaves.into(),
            warp_noises: (0..warped_axes).map(|axis| Self::new(&warp_settings(axis), domain)).collect(),
            shaping: Shaping::pattern(settings, &domain),
            has_full_indices: settings.is_endless(),
        };
        // Equalizing must measure the values as they are at this point: after the pattern, before the power curve.
        if settings.equalize {
            noise.shaping.equalizer = Some(Arc::new(noise.distribution()));
        }
        noise.shaping.power = settings.power;
        noise
    }

    /// Builds a noise of octave `number` alone, with no shaping and an amplitude of 1.
    pub fn solo(settings: &NoiseSettings, domain: Domain, number: usize) -> Self {
        let unshaped = NoiseSettings { shape: Shape::None, equalize: false, power: 1.0, ..*settings };
        let full = Self::new(&unshaped, domain);
        Self { octaves: [Octave { amplitude: 1.0, ..full.octaves[number] }].into(), ..full }
    }

    /// Measures how the values are distributed over the entire domain.
    fn distribution(&self) -> Distribution {
        let mut values = vec![0.0; Distribution::SAMPLES];
        let points = self.domain.even_points(values.len());
        PointBlock::for_each(&points, &mut values, |block, out| self.fill_block(block, out));
        Distribution::of(&values)
    }

    pub fn settings(&self) -> &NoiseSettings {
        &self.settings
    }

    /// Returns the permutation table that hashes the lattice's corners.
    pub fn table(&self) -> &[u8; 256] {
        &self.lattice.table
    }

    /// Returns the angles of the unit gradients, in turns. The list is empty for every other basis.
    pub fn angles(&self) -> &[f64] {
        &self.lattice.angles
    }

    /// Returns the sixteen gradients that a corner's hash chooses from.
    pub fn gradients(&self) -> [[f64; 3]; 16] {
        self.lattice.gradients
    }

    pub fn warp_noises(&self) -> &[Self] {
        &self.warp_noises
    }

    /// Returns the scales that count marble's straight veins along x and y, if there are any veins.
    pub fn veins(&self) -> Option<[Scale; 2]> {
        self.shaping.veins
    }

    pub fn equalizer(&self) -> Option<&Distribution> {
        self.shaping.equalizer.as_deref()
    }

    pub fn domain(&self) -> Domain {
        self.domain
    }

    pub fn octaves(&self) -> &[Octave] {
        &self.octaves
    }

    /// Returns the value at a point: warps the point, sums the octaves there, and shapes the sum.
    pub fn sample(&self, point: [f64; 3]) -> f64 {
        let sum = self.contributions(point).sum();
        self.shaping.apply(sum, point)
    }

    /// Returns what each octave adds to the sum at a point, from the coarsest octave to the finest.
    pub fn contributions(&self, point: [f64; 3]) -> impl Iterator<Item = f64> {
        let warped = self.warped(point);
        let mut slope = [0.0; 3];
        self.octaves.iter().map(move |octave| {
            let value = self.octave_value(octave, warped);
            let adjusted = match self.settings.fractal {
                Fractal::Worn => self.worn(octave, warped, value, &mut slope),
                fractal => fractal.fold(value),
            };
            octave.amplitude * adjusted
        })
    }

    /// Displaces a point by the warp. The octaves are sampled at the result.
    pub(crate) fn warped(&self, point: [f64; 3]) -> [f64; 3] {
        let mut warped = point;
        for (coordinate, warp_noise) in warped.iter_mut().zip(&*self.warp_noises) {
            *coordinate += self.settings.warp * warp_noise.sample(point);
        }
        warped
    }

    /// Returns one octave's value, before its fold and its amplitude, at a point that is already warped.
    pub fn octave_value(&self, octave: &Octave, point: [f64; 3]) -> f64 {
        plain::octave_value(&self.settings, &self.lattice, octave, point)
    }

    /// Returns the eight corners of the cell around a point, weighted by `curve`, which is usually [`plain::fade`].
    /// Panics if the basis does not blend a cell's corners.
    pub fn cell_corners(&self, octave: &Octave, point: [f64; 3], curve: fn(f64) -> f64) -> [plain::Corner; 8] {
        let rule = self.settings.basis.corner_rule().expect("the basis blends a cell's corners");
        plain::cell_corners(rule, &self.lattice, octave, point, curve)
    }

    /// Returns whether a pattern, equalizing or a power curve changes the sum of the octaves.
    pub fn is_shaped(&self) -> bool {
        !self.shaping.is_identity()
    }
}

/// Computes [`Noise::central_reach`]. It leaves room for the cells around a sample.
fn central_reach(settings: &NoiseSettings, octaves: &[Octave]) -> f64 {
    let reach = |scale: &Scale| {
        let has_stretches = settings.hashing() == Hashing::Quick && scale.period == ENDLESS_PERIOD;
        if has_stretches { (f64::from(QUICK_REACH) - 4.0 - scale.offset.abs()) / scale.frequency } else { 0.0 }
    };
    octaves.iter().flat_map(|octave| &octave.scales).map(reach).fold(f64::MAX, f64::min)
}
