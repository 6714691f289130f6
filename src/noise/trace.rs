//! How a value came about, step by step.

use serde::{Deserialize, Serialize};

use super::{
    Basis, Fractal, Located, Noise, Octave, Shape, WorleyOutput,
    plain::{Corner, WorleyPoint, fade},
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct NoiseTrace {
    pub basis: Basis,
    pub fractal: Fractal,
    pub worley: WorleyOutput,
    /// Where the warp has moved the point, if there is one.
    pub warped: Option<[f64; 3]>,
    pub octaves: Vec<OctaveTrace>,
    /// The names of the steps that turn the octaves' sum into the value.
    pub shaping: Vec<String>,
    pub value: f64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct OctaveTrace {
    pub octave: Octave,
    pub place: [Located; 3],
    pub parts: Parts,
    /// The basis alone.
    pub value: f64,
    /// What it adds to the sum: folded, and times its amplitude.
    pub contribution: f64,
}

/// What one octave's value is made of.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Parts {
    /// Their contributions add up to the value.
    Corners(Vec<Corner>),
    Points([WorleyPoint; 2]),
}

impl Noise {
    pub fn trace(&self, point: [f64; 3]) -> NoiseTrace {
        let settings = &self.settings;
        let warped = self.warped(point);
        let steps = [
            (settings.shape != Shape::None, settings.shape.name()),
            (settings.equalize, "equalize"),
            (settings.power != 1.0, "power"),
        ];
        NoiseTrace {
            basis: settings.basis,
            fractal: settings.fractal,
            worley: settings.worley,
            warped: (settings.warp > 0.0).then_some(warped),
            octaves: self
                .octaves
                .iter()
                .zip(self.contributions(point))
                .map(|(octave, contribution)| self.trace_octave(octave, warped, contribution))
                .collect(),
            shaping: steps.into_iter().filter(|(is_used, _)| *is_used).map(|(_, name)| name.into()).collect(),
            value: self.sample(point),
        }
    }

    fn trace_octave(&self, octave: &Octave, point: [f64; 3], contribution: f64) -> OctaveTrace {
        let parts = match self.settings.basis {
            Basis::Worley => Parts::Points(self.worley_points(octave, point)),
            Basis::Simplex => Parts::Corners(self.simplex_corners(octave, point).into()),
            _ => Parts::Corners(self.cell_corners(octave, point, fade).into()),
        };
        let value = self.octave_value(octave, point);

        OctaveTrace { octave: *octave, place: octave.locate(point), parts, value, contribution }
    }
}
