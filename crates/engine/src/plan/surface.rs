//! The part of noise space that a picture shows.

use std::f64::consts::PI;

use glam::DVec2;

use crate::{
    base::geometry::Viewport,
    model::planet::{Chart, Projection},
};

/// The plane or the sphere in noise space that a picture shows, with the view of it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Surface {
    Plane { viewport: Viewport, z: f64 },
    Sphere { chart: Chart, radius: f64 },
}

impl Surface {
    /// Returns the point in noise space that shows at `uv`, or `None` outside a planet's outline.
    pub fn point_at(&self, uv: DVec2) -> Option<[f64; 3]> {
        match self {
            Self::Plane { viewport, z } => Some(viewport.plane_from_uv(uv).extend(*z).into()),
            Self::Sphere { chart, radius } => Some(chart.place_from_uv(uv)?.point(*radius).into()),
        }
    }

    /// Moves a plane to `z`. A sphere is returned unchanged.
    pub fn at_z(self, z: f64) -> Self {
        match self {
            Self::Plane { viewport, .. } => Self::Plane { viewport, z },
            sphere @ Self::Sphere { .. } => sphere,
        }
    }

    /// Returns a sphere's chart, or `None` for a plane.
    pub fn chart(&self) -> Option<&Chart> {
        match self {
            Self::Plane { .. } => None,
            Self::Sphere { chart, .. } => Some(chart),
        }
    }

    /// Returns the number of noise units that the picture's width would span, at the scale of its center.
    pub fn units_across(&self) -> f64 {
        match self {
            Self::Plane { viewport, .. } => viewport.extent.x,
            Self::Sphere { chart, radius } if chart.projection == Projection::Globe => chart.window.extent.x * radius,
            Self::Sphere { chart, radius } => chart.window.extent.x * radius * PI,
        }
    }
}
