//! A noise, placed in the scene's space.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use crate::{
    base::{geometry::Axis, simd::vectorized},
    model::{
        noise::{Domain, Motion, Noise, NoiseSettings, NoiseTrace, Octave, PointBlock, octaves},
        source::{Points, Sites},
    },
};

/// Everything that one layer's noise is built from.
#[derive(Debug, Clone, PartialEq)]
pub struct NoisePlan {
    pub settings: NoiseSettings,
    /// The space that the noise covers, in the layer's own units.
    pub domain: Domain,
    /// The noise's drift and loop, in the layer's own units.
    pub motion: Motion,
    pub frequency: f64,
    pub offset: DVec2,
    /// The speed at which the noise turns on a sphere, in turns a second to the east.
    pub spin: f64,
    /// The one octave to show by itself, unshaped and at full strength.
    pub solo: Option<usize>,
}

impl NoisePlan {
    /// Builds the noise. Equalizing measures the entire noise, which is too slow for the window's own thread.
    pub fn build(&self) -> Noise {
        let still = match self.solo {
            Some(octave) => Noise::solo(&self.settings, self.domain, octave),
            None => Noise::new(&self.settings, self.domain),
        };
        still.moving(&self.motion)
    }

    /// Returns all the octaves at rest, in the scene's space. `solo` is ignored.
    pub fn octaves(&self) -> Vec<Octave> {
        octaves(&self.settings, &self.domain).into_iter().map(|octave| self.placed(octave)).collect()
    }

    /// Converts an octave from the layer's own units to the scene's space.
    pub fn placed(&self, mut octave: Octave) -> Octave {
        for (scale, offset) in octave.scales.iter_mut().zip(self.offset.to_array()) {
            scale.offset += offset * scale.frequency;
            scale.frequency *= self.frequency;
        }
        octave
    }

    /// Returns whether the layer's space is the same as the scene's.
    pub(super) fn is_untransformed(&self) -> bool {
        self.frequency == 1.0 && self.offset == DVec2::ZERO && self.spin == 0.0
    }

    /// Returns whether the noise depends on the seconds that have passed.
    pub fn moves(&self) -> bool {
        self.motion != Motion::default() || self.spin != 0.0
    }

    /// Estimates the nanoseconds that the noise takes at one point.
    pub(super) fn cost(&self, is_on_grid: bool) -> f64 {
        self.settings.octaves * if is_on_grid && self.settings.has_grid_kernel() { 0.15 } else { 2.0 }
    }
}

/// A built noise, with the transform from the scene's space to its own.
#[derive(Debug, Clone)]
pub struct NoiseLayer {
    noise: Noise,
    /// The layer's frequency along each axis. On a plane z is time, which is not scaled.
    scale: DVec3,
    offset: DVec3,
    spin: f64,
    /// The cosine and the sine of the rotation that undoes the spin so far.
    rotation: DVec2,
}

impl NoiseLayer {
    pub fn new(plan: &NoisePlan) -> Self {
        let z_scale = if matches!(plan.domain, Domain::Sphere { .. }) { plan.frequency } else { 1.0 };
        let scale = DVec2::splat(plan.frequency).extend(z_scale);
        Self { noise: plan.build(), scale, offset: plan.offset.extend(0.0), spin: plan.spin, rotation: DVec2::X }
    }

    /// Returns the layer as it is some seconds later.
    pub fn later(&self, seconds: f64) -> Self {
        let rotation = DVec2::from_angle(-TAU * (self.spin * seconds).fract()).rotate(self.rotation);
        Self { noise: self.noise.later(seconds), rotation, ..*self }
    }

    #[inline(always)]
    fn layer_from_scene(&self, point: DVec3) -> DVec3 {
        self.rotation.rotate(point.truncate()).extend(point.z) * self.scale + self.offset
    }

    pub fn sample(&self, point: DVec3) -> f64 {
        self.noise.sample(self.layer_from_scene(point).into())
    }

    pub fn trace(&self, point: DVec3) -> NoiseTrace {
        self.noise.trace(self.layer_from_scene(point).into())
    }

    /// Fills `out`, the rows of a patch, with the noise at some sites.
    pub fn fill(&self, sites: &Sites, out: &mut [f32]) {
        let load = |row: usize, block: &mut PointBlock| {
            sites.load_row(row, block);
            vectorized!(_simd => block.map(sites.full_region().width, |_, point| self.layer_from_scene(point)));
        };
        let points = match sites.points {
            _ if self.scale == DVec3::ONE && self.offset == DVec3::ZERO && self.rotation == DVec2::X => sites.points,
            Points::Grid { axes, z } if self.rotation == DVec2::X => {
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
