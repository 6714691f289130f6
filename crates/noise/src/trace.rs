//! A record of how the value at one point was computed, step by step.

use crate::{Basis, Fractal, Located, Noise, Octave, Parts, Shape, WorleyOutput, plain};

/// Every step from a point to the noise's value there.
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct NoiseTrace {
    pub basis: Basis,
    pub fractal: Fractal,
    pub worley: WorleyOutput,
    /// The point after the warp has displaced it, or None if there is no warp.
    pub warped: Option<[f64; 3]>,
    pub octaves: Vec<OctaveTrace>,
    /// The names of the steps that turn the octaves' sum into the value.
    pub shaping: Vec<String>,
    pub value: f64,
}

/// One octave's share of a [`NoiseTrace`].
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct OctaveTrace {
    pub octave: Octave,
    /// The point's cell and fraction along each axis of the octave's lattice.
    pub place: [Located; 3],
    pub parts: Parts,
    /// The value of the basis, before the fold and the amplitude.
    pub value: f64,
    /// What the octave adds to the sum: its value, folded and multiplied by its amplitude.
    pub contribution: f64,
}

#[doc(hidden)]
impl Noise {
    /// Computes the value at a point, and records every step.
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
        let parts = plain::octave_parts(&self.settings, &self.lattice, octave, point);
        let value = self.octave_value(octave, point);

        OctaveTrace { octave: *octave, place: octave.locate(point), parts, value, contribution }
    }
}

// These texts are here, and not in the window, so that the compiler asks for one when an enum grows.

#[doc(hidden)]
impl Fractal {
    /// Returns what becomes of an octave's value n, or `None` if it stays as it is.
    pub fn formula(self) -> Option<&'static str> {
        match self {
            Self::Fbm => None,
            Self::Billow => Some("2|n| − 1"),
            Self::Ridged => Some("2(1 − |n|)² − 1"),
            Self::Worn => Some("n / (1 + slope²)"),
        }
    }
}

#[doc(hidden)]
impl WorleyOutput {
    /// Returns a sentence on how the nearest points give the value.
    pub fn explanation(self) -> String {
        let distance = match self {
            Self::Nearest => "the nearest distance",
            Self::Second => &format!("the second distance / {}", plain::SECOND_REACH),
            Self::Edges => "the gap between the distances",
            Self::Border => "twice the distance to the line that lies midway between the two",
            Self::Cell => return "The noise is the nearest point's own value.".into(),
        };
        format!("The noise is 2 × {distance} − 1, and at most 1.")
    }
}
