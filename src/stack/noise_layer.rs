//! A noise, placed in the scene's space.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use crate::{
    geometry::Axis,
    noise::{Domain, Motion, Noise, NoiseSettings, NoiseTrace, Octave, PointBlock, octaves},
    simd::vectorized,
    source::{Points, Sites},
};

#[derive(Debug, Clone, PartialEq)]
pub struct NoisePlan {
    pub settings: NoiseSettings,
    /// These two are in the layer's own units.
    pub domain: Domain,
    pub motion: Motion,
    pub frequency: f64,
    pub offset: DVec2,
    /// On a sphere, in turns a second to the east.
    pub spin: f64,
    /// Takes this octave by itself, unshaped and at full strength.
    pub solo: Option<usize>,
}

impl NoisePlan {
    /// Equalizing measures the whole noise, which is too slow for the window's own thread.
    pub fn build(&self) -> Noise {
        let still = match self.solo {
            Some(octave) => Noise::solo(&self.settings, self.domain, octave),
            None => Noise::new(&self.settings, self.domain),
        };
        still.moving(&self.motion)
    }

    /// All its octaves at rest, whichever is solo, as they lie in the scene's space.
    pub fn octaves(&self) -> Vec<Octave> {
        octaves(&self.settings, &self.domain).into_iter().map(|octave| self.placed(octave)).collect()
    }

    pub fn placed(&self, mut octave: Octave) -> Octave {
        for (scale, offset) in octave.scales.iter_mut().zip(self.offset.to_array()) {
            scale.offset += offset * scale.frequency;
            scale.frequency *= self.frequency;
        }
        octave
    }

    pub(super) fn is_in_place(&self) -> bool {
        self.frequency == 1.0 && self.offset == DVec2::ZERO && self.spin == 0.0
    }

    /// Whether the seconds matter to it.
    pub fn moves(&self) -> bool {
        self.motion != Motion::default() || self.spin != 0.0
    }

    pub(super) fn cost(&self, is_on_grid: bool) -> f64 {
        self.settings.octaves * if is_on_grid && self.settings.has_grid_kernel() { 0.15 } else { 2.0 }
    }
}

#[derive(Debug, Clone)]
pub struct NoiseLayer {
    noise: Noise,
    /// On a plane, z is time, which the frequency leaves alone.
    scale: DVec3,
    offset: DVec3,
    spin: f64,
    /// The cosine and the sine of the turn that is undone.
    turn: DVec2,
}

impl NoiseLayer {
    pub fn new(plan: &NoisePlan) -> Self {
        let depth = if matches!(plan.domain, Domain::Sphere { .. }) { plan.frequency } else { 1.0 };
        let scale = DVec2::splat(plan.frequency).extend(depth);
        Self { noise: plan.build(), scale, offset: plan.offset.extend(0.0), spin: plan.spin, turn: DVec2::X }
    }

    pub fn later(&self, seconds: f64) -> Self {
        let turn = DVec2::from_angle(-TAU * (self.spin * seconds).fract()).rotate(self.turn);
        Self { noise: self.noise.later(seconds), turn, ..*self }
    }

    #[inline(always)]
    fn own_from_scene(&self, point: DVec3) -> DVec3 {
        self.turn.rotate(point.truncate()).extend(point.z) * self.scale + self.offset
    }

    pub fn sample(&self, point: DVec3) -> f64 {
        self.noise.sample(self.own_from_scene(point).into())
    }

    pub fn trace(&self, point: DVec3) -> NoiseTrace {
        self.noise.trace(self.own_from_scene(point).into())
    }

    /// Fills the rows of a patch.
    pub fn fill(&self, sites: &Sites, out: &mut [f32]) {
        let load = |row: usize, block: &mut PointBlock| {
            sites.load_row(row, block);
            vectorized!(_simd => block.map(sites.whole().width, |_, point| self.own_from_scene(point)));
        };
        let points = match sites.points {
            _ if self.scale == DVec3::ONE && self.offset == DVec3::ZERO && self.turn == DVec2::X => sites.points,
            Points::Grid { axes, z } if self.turn == DVec2::X => {
                let placed = |axis: usize| Axis {
                    center: axes[axis].center * self.scale[axis] + self.offset[axis],
                    extent: axes[axis].extent * self.scale[axis],
                    ..axes[axis]
                };
                Points::Grid { axes: [0, 1].map(placed), z: z * self.scale.z }
            }
            _ => Points::Rows(&load),
        };
        Sites { points, ..*sites }.fill(&self.noise, out);
    }
}
