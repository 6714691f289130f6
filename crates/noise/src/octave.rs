//! The octaves of a noise: where each one's lattice lies, and how strong it is.

use alloc::vec::Vec;

#[cfg(not(feature = "std"))]
use crate::float::Float;
use crate::{
    Domain, NoiseSettings,
    domain::{ENDLESS_PERIOD, TABLE_PERIOD},
    hash::{hash, unit},
};

/// The map from one axis of noise space to an octave's lattice: `coordinate * frequency + offset`, in cells.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Scale {
    pub frequency: f64,
    pub offset: f64,
    /// The number of cells after which the lattice repeats.
    pub period: f64,
    /// The cell at which a period starts.
    pub first: f64,
    /// How fast the offset changes, in cells per second.
    pub velocity: f64,
}

/// A coordinate on a lattice, split into its cell (an integer) and its fraction of that cell (from 0 to 1).
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Located {
    pub cell: f64,
    pub fraction: f64,
}

impl Scale {
    /// Builds a scale. If the noise must repeat after `length`, the frequency is adjusted so that an integer number
    /// of cells fits in that length.
    pub fn new(frequency: f64, offset: f64, length: Option<f64>) -> Self {
        let unadjusted = Self { frequency, offset, period: TABLE_PERIOD, first: 0.0, velocity: 0.0 };
        let Some(length) = length else { return unadjusted };
        let period = (length * frequency).round().max(1.0);
        Self { frequency: period / length, period, ..unadjusted }
    }

    /// Returns this scale as it is after `seconds` at its velocity.
    pub fn later(self, seconds: f64) -> Self {
        self.shifted(self.velocity * seconds)
    }

    pub fn shifted(self, cells: f64) -> Self {
        Self { offset: self.offset + cells, ..self }
    }

    /// Finds the cell that a coordinate lies in, and how far into that cell it lies.
    pub fn locate(&self, coordinate: f64) -> Located {
        let on_lattice = coordinate * self.frequency + self.offset;
        let cell = on_lattice.floor();
        Located { cell, fraction: on_lattice - cell }
    }
}

/// One term of a noise's sum: the basis at one frequency and amplitude.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Octave {
    pub scales: [Scale; 3],
    /// The octave's weight in the sum, after any normalizing.
    pub amplitude: f64,
    /// The number of cells by which the lattice is shifted along x and y, each time that z wraps around in a loop.
    pub twist: [f64; 2],
}

impl Octave {
    pub fn locate(&self, point: [f64; 3]) -> [Located; 3] {
        [0, 1, 2].map(|axis| self.scales[axis].locate(point[axis]))
    }

    /// Returns the lattice indices of the corner that is `steps` away from the lowest corner of a position's cell.
    /// The indices wrap around at the periods, which is what makes a noise tile and loop.
    pub fn corner(&self, position: &[Located; 3], steps: [i8; 3]) -> [u32; 3] {
        let cell = |axis: usize| (position[axis].cell as i64).saturating_add(steps[axis].into());
        let period = |axis: usize| self.scales[axis].period as i64;
        let first = self.scales[2].first as i64;
        let layer = cell(2).saturating_sub(first);
        let (wraps, layer) = floor_divide(layer, period(2));
        let [i, j] = [0, 1].map(|axis| {
            let shift = wraps.saturating_mul(self.twist[axis] as i64);
            floor_divide(cell(axis).saturating_add(shift), period(axis)).1
        });
        [i, j, first.wrapping_add(layer)].map(|index| index as u32)
    }

    /// Prepares the octave for the kernels that keep full 32-bit indices. They add two indices in one word, so a
    /// period above 2^31 is treated as endless.
    pub fn with_full_indices(mut self) -> Self {
        for scale in &mut self.scales {
            if scale.period > ENDLESS_PERIOD / 2.0 {
                scale.period = ENDLESS_PERIOD;
            }
        }
        self
    }

    pub fn later(&self, seconds: f64) -> Self {
        Self { scales: self.scales.map(|scale| scale.later(seconds)), ..*self }
    }

    pub fn shifted(&self, cells: [f64; 3]) -> Self {
        Self { scales: [0, 1, 2].map(|axis| self.scales[axis].shifted(cells[axis])), ..*self }
    }
}

/// Returns the quotient, rounded down, and the remainder. Most periods are powers of two, which need no division.
fn floor_divide(index: i64, period: i64) -> (i64, i64) {
    if period & (period - 1) == 0 {
        (index >> period.trailing_zeros(), index & (period - 1))
    } else {
        (index.div_euclid(period), index.rem_euclid(period))
    }
}

/// Lists a noise's octaves, from the coarsest. Each has `lacunarity` times the frequency and `persistence` times the
/// amplitude of the one before.
pub fn octaves(settings: &NoiseSettings, domain: &Domain) -> Vec<Octave> {
    let mut frequency = 1.0;
    let mut amplitude = 1.0;
    // Elongation stretches x on a plane. On a sphere it stretches both axes of the equator's plane.
    let stretched_axes = if matches!(domain, Domain::Sphere { .. }) { 2 } else { 1 };
    let mut octaves = Vec::with_capacity(settings.octave_count());
    for number in 0..settings.octave_count() as u32 {
        let scales = [0, 1, 2].map(|axis| {
            let stretch = if axis < stretched_axes { settings.elongation } else { 1.0 };
            let shift = unit(hash([settings.seed, number, axis as u32])) * TABLE_PERIOD;
            let scale =
                Scale::new(frequency / stretch, if settings.stagger { shift } else { 0.0 }, domain.period(axis));
            if settings.is_endless() && domain.period(axis).is_none() {
                Scale { period: ENDLESS_PERIOD, ..scale }
            } else {
                scale
            }
        });
        // A fractional number of octaves fades the last one in.
        let faded_in = (settings.octaves - f64::from(number)).min(1.0);
        let octave = Octave { scales, amplitude: amplitude * faded_in, twist: [0.0; 2] };
        octaves.push(if settings.is_endless() { octave.with_full_indices() } else { octave });
        frequency *= settings.lacunarity;
        amplitude *= settings.persistence;
    }
    if settings.normalize {
        let total: f64 = octaves.iter().map(|octave| octave.amplitude).sum();
        for octave in &mut octaves {
            octave.amplitude /= total;
        }
    }
    octaves
}
