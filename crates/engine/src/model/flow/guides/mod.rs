//! The layers that steer a flow and its ink. Each is read once on a fine grid, and again only when it changes.

mod cache;
mod colors;
mod detour;
mod distance;
mod obstacles;
mod raster;
mod tangents;

use glam::DVec2;

use super::{FieldPlan, ObstaclesPlan, OwnColors};
use crate::{model::view::Moment, values::color::Rgb};
use cache::{Guide, update};
use colors::Tints;
use obstacles::{Obstacles, Passage};
use tangents::Tangents;

pub use detour::Detour;
pub use raster::{Raster, read_grid, read_grid_into};

/// The data that has been computed from each of the layers that a flow names.
#[derive(Clone, Default)]
pub struct Guides {
    obstacles: Option<Guide<Passage, Obstacles>>,
    tangents: Option<Guide<(), Tangents>>,
    density: Option<Guide<(), Raster>>,
    thickness: Option<Guide<(), Raster>>,
    tints: Option<Guide<Option<OwnColors>, Tints>>,
}

impl Guides {
    /// Brings all guides up to date. Returns whether the obstacles or the tangents, which steer paths, have changed.
    pub(super) fn update(&mut self, field: &FieldPlan, moment: Moment) -> bool {
        let plan = &field.guides;
        let now = (field, moment);
        for (guide, layer) in [(&mut self.density, &plan.density), (&mut self.thickness, &plan.thickness)] {
            update(guide, layer.as_slice(), (), now, |reading, ()| reading.raster().into_fractions());
        }
        update(&mut self.tints, plan.ink_from.as_slice(), plan.own_colors, now, Tints::new);

        let obstacles_changed = match &plan.obstacles {
            Some(ObstaclesPlan { layers, clearance, rounding, berth }) => {
                let passage = Passage {
                    clearance: *clearance,
                    rounding: *rounding,
                    berth: *berth,
                    steering: field.steering_nodes(),
                };
                update(&mut self.obstacles, layers, passage, now, |reading, passage| {
                    Obstacles::new(reading.raster(), passage)
                })
            }
            None => self.obstacles.take().is_some(),
        };
        let tangents_changed =
            update(&mut self.tangents, plan.follow.as_slice(), (), now, |reading, ()| Tangents::new(&reading.raster()));
        obstacles_changed || tangents_changed
    }

    pub(super) fn detour(&self) -> Option<&Detour> {
        self.obstacles.as_ref()?.value.detour.as_ref()
    }

    pub(super) fn tangents(&self) -> Option<&Tangents> {
        Some(&self.tangents.as_ref()?.value)
    }

    /// Returns how far ink may reach from each node without touching an obstacle.
    pub(super) fn room(&self) -> Option<&Raster> {
        Some(&self.obstacles.as_ref()?.value.room)
    }

    /// Returns the density layer, as fractions from 0 to 1.
    pub(super) fn density(&self) -> Option<&Raster> {
        Some(&self.density.as_ref()?.value)
    }

    /// Returns the thickness layer, as fractions from 0 to 1.
    pub(super) fn thickness(&self) -> Option<&Raster> {
        Some(&self.thickness.as_ref()?.value)
    }

    /// Returns the shades that the `flow.ink_from` layer chooses, from 0 to 1.
    pub(super) fn shades(&self) -> Option<&Raster> {
        Some(&self.tints.as_ref()?.value.shades)
    }

    /// Returns an image's own colors, if they replace the palette.
    pub fn own_inks(&self) -> Option<&[Rgb]> {
        self.tints.as_ref()?.value.own_inks.as_deref()
    }

    /// Returns whether ink may reach this far from a position without touching an obstacle.
    pub(super) fn has_room(&self, position: DVec2, reach: f64) -> bool {
        self.room().is_none_or(|room| room.at(position) >= reach)
    }

    pub(super) fn density_at(&self, position: DVec2) -> f64 {
        self.density().map_or(1.0, |density| density.at(position))
    }

    pub(super) fn thickness_at(&self, position: DVec2) -> f64 {
        self.thickness().map_or(1.0, |thickness| thickness.at(position))
    }
}
