//! Where each octave's lattice lies, and how strong it is.

use serde::{Deserialize, Serialize};

use super::{
    Domain, NoiseSettings,
    domain::{ENDLESS_PERIOD, TABLE_PERIOD},
};
use crate::hash::{hash, unit};

/// Maps one axis of noise space onto an octave's lattice.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Scale {
    pub frequency: f64,
    pub offset: f64,
    /// The cells after which the lattice repeats.
    pub period: f64,
    /// The cell at which a period starts.
    pub first: f64,
    /// How fast the offset changes, in cells a second.
    pub velocity: f64,
}

/// A coordinate, split into its cell and its place in that cell.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Located {
    pub cell: f64,
    pub fraction: f64,
}

impl Scale {
    /// To repeat after `length`, the frequency is bent so that a whole number of cells fits.
    pub fn new(frequency: f64, offset: f64, length: Option<f64>) -> Self {
        let unbent = Self { frequency, offset, period: TABLE_PERIOD, first: 0.0, velocity: 0.0 };
        let Some(length) = length else { return unbent };
        let period = (length * frequency).round().max(1.0);
        Self { frequency: period / length, period, ..unbent }
    }

    pub fn later(self, seconds: f64) -> Self {
        self.shifted(self.velocity * seconds)
    }

    pub fn shifted(self, cells: f64) -> Self {
        Self { offset: self.offset + cells, ..self }
    }

    pub fn locate(&self, coordinate: f64) -> Located {
        let on_lattice = coordinate * self.frequency + self.offset;
        let cell = on_lattice.floor();
        Located { cell, fraction: on_lattice - cell }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Octave {
    pub scales: [Scale; 3],
    /// Its weight in the sum, after any normalizing.
    pub amplitude: f64,
    /// The cells by which the lattice is slid along x and y, each time that z comes round.
    pub twist: [f64; 2],
}

impl Octave {
    pub fn locate(&self, point: [f64; 3]) -> [Located; 3] {
        [0, 1, 2].map(|axis| self.scales[axis].locate(point[axis]))
    }

    /// The indices of the corner that lies some cells on from a place.
    pub fn corner(&self, place: &[Located; 3], steps: [i8; 3]) -> [u32; 3] {
        let cell = |axis: usize| (place[axis].cell as i64).saturating_add(steps[axis].into());
        let period = |axis: usize| self.scales[axis].period as i64;
        let first = self.scales[2].first as i64;
        let layer = cell(2).saturating_sub(first);
        let rounds = layer.div_euclid(period(2));
        let [i, j] = [0, 1].map(|axis| {
            cell(axis).saturating_add(rounds.saturating_mul(self.twist[axis] as i64)).rem_euclid(period(axis))
        });
        [i, j, first.wrapping_add(layer.rem_euclid(period(2)))].map(|index| index as u32)
    }

    /// Kernels that keep whole indices add two in one word, so a longer period counts as none.
    pub fn with_whole_indices(mut self) -> Self {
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

pub fn octaves(settings: &NoiseSettings, domain: &Domain) -> Vec<Octave> {
    let mut frequency = 1.0;
    let mut amplitude = 1.0;
    // On a sphere, sideways is along the equator's whole plane.
    let sideways_axes = if matches!(domain, Domain::Sphere { .. }) { 2 } else { 1 };
    let mut octaves = Vec::with_capacity(settings.octave_count());
    for number in 0..settings.octave_count() as u32 {
        let scales = [0, 1, 2].map(|axis| {
            let squeeze = if axis < sideways_axes { settings.elongation } else { 1.0 };
            let shift = unit(hash([settings.seed, number, axis as u32])) * TABLE_PERIOD;
            let scale =
                Scale::new(frequency / squeeze, if settings.stagger { shift } else { 0.0 }, domain.period(axis));
            if settings.is_endless() && domain.period(axis).is_none() {
                Scale { period: ENDLESS_PERIOD, ..scale }
            } else {
                scale
            }
        });
        let faded_in = (settings.octaves - f64::from(number)).min(1.0);
        let octave = Octave { scales, amplitude: amplitude * faded_in, twist: [0.0; 2] };
        octaves.push(if settings.is_endless() { octave.with_whole_indices() } else { octave });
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
