//! Turns better settings on when an edit first calls for them. Their defaults stay as they are, for the sake of old scenes.

use noisefield_engine::{
    base::words::same_name,
    model::{
        flow::Style,
        land::{ErosionSettings, Routing},
    },
    scene::Scene,
    values::{media::Outline, param::split_names},
};

/// The `flow.rounding` that keeps lines out of the letters of a title.
const ROUNDING: f64 = 40.0;

/// The settings that may still be turned on in one scene. Once a scene has had its own, the user's choice stands.
#[derive(Clone, Copy)]
pub struct OptIns {
    winding_rivers: bool,
    rounding: bool,
}

impl OptIns {
    pub const ALL: Self = Self { winding_rivers: true, rounding: true };
    pub const NONE: Self = Self { winding_rivers: false, rounding: false };

    /// Turns on what the edit from `before` to `scene` calls for.
    pub fn apply(&mut self, before: &Scene, scene: &mut Scene) {
        self.winding_rivers &= before.erosion == ErosionSettings { grid: before.erosion.grid, ..Default::default() };
        if self.winding_rivers && scene.erosion.amount > 0.0 {
            scene.erosion.routing = Routing::Winding;
        }
        self.rounding &= before.flow.rounding == 0.0;
        let has_new_outline = avoided_outlines(scene).any(|new| avoided_outlines(before).all(|old| old != new));
        if self.rounding && scene.flow.style == Style::Lines && has_new_outline {
            scene.flow.rounding = ROUNDING;
        }
    }
}

/// Returns the outlines of the texts and drawings that a flow avoids.
fn avoided_outlines(scene: &Scene) -> impl Iterator<Item = &Outline> {
    let is_avoided = |name: &str| split_names(&scene.flow.avoid).any(|avoided| same_name(avoided, name));
    let avoided = scene.layers.iter().filter(move |layer| is_avoided(&layer.name));
    avoided.map(|layer| &layer.path).filter(|path| !path.data().is_empty())
}
