//! The layers that steer a flow and its ink. Each is read once on a fine grid, and again only when it changes.

mod colors;
mod detour;
mod distance;
mod guide;
mod obstacles;
mod raster;
mod tangents;

use glam::DVec2;

pub use detour::Detour;
pub use raster::{Raster, read_grid};

use super::{FieldPlan, ObstaclesPlan, OwnColors};
use crate::{color::Rgb, view::Moment};
use colors::Tints;
use guide::{Guide, update};
use obstacles::{Obstacles, Passage};
use tangents::Tangents;

#[derive(Clone, Default)]
pub struct Guides {
    obstacles: Option<Guide<Passage, Obstacles>>,
    tangents: Option<Guide<(), Tangents>>,
    density: Option<Guide<(), Raster>>,
    thickness: Option<Guide<(), Raster>>,
    tints: Option<Guide<Option<OwnColors>, Tints>>,
}

impl Guides {
    /// Says whether those that steer have changed.
    pub(super) fn update(&mut self, field: &FieldPlan, moment: Moment) -> bool {
        let plan = &field.guides;
        let now = (field, moment);
        for (guide, layer) in [(&mut self.density, &plan.density), (&mut self.thickness, &plan.thickness)] {
            update(guide, layer.as_ref().map(|layer| (layer, ())), now, |reading, ()| {
                reading.raster().into_fractions()
            });
        }
        update(&mut self.tints, plan.ink_from.as_ref().map(|layer| (layer, plan.own_colors)), now, Tints::new);

        let obstacles = plan.obstacles.as_ref().map(|ObstaclesPlan { layer, clearance, berth }| {
            (layer, Passage { clearance: *clearance, berth: *berth, steering: field.steering_nodes() })
        });
        let follow = plan.follow.as_ref().map(|layer| (layer, ()));
        update(&mut self.obstacles, obstacles, now, |reading, settings| Obstacles::new(reading.raster(), settings))
            | update(&mut self.tangents, follow, now, |reading, ()| Tangents::new(&reading.raster()))
    }

    pub(super) fn detour(&self) -> Option<&Detour> {
        self.obstacles.as_ref()?.made.detour.as_ref()
    }

    pub(super) fn tangents(&self) -> Option<&Tangents> {
        Some(&self.tangents.as_ref()?.made)
    }

    /// How far ink may reach from a place, by its nearest node.
    pub(super) fn room(&self) -> Option<&Raster> {
        Some(&self.obstacles.as_ref()?.made.room)
    }

    /// These three are fractions from 0 to 1.
    pub(super) fn density(&self) -> Option<&Raster> {
        Some(&self.density.as_ref()?.made)
    }

    pub(super) fn thickness(&self) -> Option<&Raster> {
        Some(&self.thickness.as_ref()?.made)
    }

    pub(super) fn shades(&self) -> Option<&Raster> {
        Some(&self.tints.as_ref()?.made.shades)
    }

    /// An image's own colors, which stand in for the palette.
    pub fn own_inks(&self) -> Option<&[Rgb]> {
        self.tints.as_ref()?.made.own_inks.as_deref()
    }

    /// Whether ink may reach this far from a place.
    pub(super) fn has_room(&self, place: DVec2, reach: f64) -> bool {
        self.room().is_none_or(|room| room.at(place) >= reach)
    }

    pub(super) fn density_at(&self, place: DVec2) -> f64 {
        self.density().map_or(1.0, |density| density.at(place))
    }

    pub(super) fn thickness_at(&self, place: DVec2) -> f64 {
        self.thickness().map_or(1.0, |thickness| thickness.at(place))
    }
}
