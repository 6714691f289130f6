//! The part of noise space that a picture shows.

use std::f64::consts::PI;

use glam::DVec2;

use crate::{
    geometry::Viewport,
    planet::{Chart, Projection},
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Surface {
    Plane { viewport: Viewport, z: f64 },
    Sphere { chart: Chart, radius: f64 },
}

impl Surface {
    /// `None` beside a planet.
    pub fn point_at(&self, uv: DVec2) -> Option<[f64; 3]> {
        match self {
            Self::Plane { viewport, z } => Some(viewport.plane_from_uv(uv).extend(*z).into()),
            Self::Sphere { chart, radius } => Some(chart.place_from_uv(uv)?.point(*radius).into()),
        }
    }

    /// A sphere has none to change.
    pub fn at_z(self, z: f64) -> Self {
        match self {
            Self::Plane { viewport, .. } => Self::Plane { viewport, z },
            sphere @ Self::Sphere { .. } => sphere,
        }
    }

    pub fn chart(&self) -> Option<&Chart> {
        match self {
            Self::Plane { .. } => None,
            Self::Sphere { chart, .. } => Some(chart),
        }
    }

    /// How many noise units the picture's width would span at the scale of its middle.
    pub fn units_across(&self) -> f64 {
        match self {
            Self::Plane { viewport, .. } => viewport.extent.x,
            Self::Sphere { chart, radius } if chart.projection == Projection::Globe => chart.window.extent.x * radius,
            Self::Sphere { chart, radius } => chart.window.extent.x * radius * PI,
        }
    }
}
