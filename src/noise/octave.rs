//! Where each octave's lattice lies, and how strong it is.

use super::{Domain, NoiseSettings, domain::TABLE_PERIOD};
use crate::hash::{hash, unit};

/// Maps one axis of noise space onto an octave's lattice.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scale {
    pub frequency: f64,
    pub offset: f64,
    /// The cells after which the lattice repeats.
    pub period: f64,
}

/// A coordinate, split into its cell and its place in that cell.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Located {
    pub cell: f64,
    pub fraction: f64,
    period: f64,
}

impl Scale {
    /// To repeat after `length`, the frequency is bent so that a whole number of cells fits.
    pub fn new(frequency: f64, offset: f64, length: Option<f64>) -> Self {
        match length {
            Some(length) => {
                let period = (length * frequency).round().max(1.0);
                Self { frequency: period / length, offset, period }
            }
            None => Self { frequency, offset, period: TABLE_PERIOD },
        }
    }

    pub fn shifted(self, cells: f64) -> Self {
        Self { offset: self.offset + cells, ..self }
    }

    pub fn locate(&self, coordinate: f64) -> Located {
        let on_lattice = coordinate * self.frequency + self.offset;
        let cell = on_lattice.floor();
        Located { cell, fraction: on_lattice - cell, period: self.period }
    }
}

impl Located {
    /// The table index of the corner that lies `step` cells on.
    pub fn index(&self, step: i8) -> u8 {
        (self.cell as i64).saturating_add(step.into()).rem_euclid(self.period as i64) as u8
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Octave {
    pub scales: [Scale; 3],
    /// Its weight in the sum, after any normalizing.
    pub amplitude: f64,
}

impl Octave {
    pub fn locate(&self, point: [f64; 3]) -> [Located; 3] {
        [0, 1, 2].map(|axis| self.scales[axis].locate(point[axis]))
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
    let mut octaves = Vec::with_capacity(settings.octaves);
    for number in 0..settings.octaves as u32 {
        let scales = [0, 1, 2].map(|axis| {
            let squeeze = if axis < sideways_axes { settings.elongation } else { 1.0 };
            let shift = unit(hash([settings.seed, number, axis as u32])) * TABLE_PERIOD;
            Scale::new(frequency / squeeze, if settings.stagger { shift } else { 0.0 }, domain.period(axis))
        });
        octaves.push(Octave { scales, amplitude });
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
