//! What a terrain's height field is made from.

use glam::DVec2;

use super::lakes::LakeColors;
use crate::{
    base::geometry::{Size, Viewport},
    model::stack::SourcePlan,
    plan::{ColorPlan, Plan, Surface, TextureColors, ValuesPlan},
};

/// The greatest number of cells along each side of a height field.
const MAX_CELLS: usize = 4096;

/// Everything that a height field depends on, except its resolution. It does not depend on the camera or the sun.
#[derive(Clone, PartialEq)]
pub struct HeightFieldInputs {
    pub(super) shape: ShapeInputs,
    /// The source, with the layers that paint.
    pub(super) source: SourcePlan,
    pub(super) values: ValuesPlan,
    pub(super) ground: TextureColors,
    /// The colors of the lakes, if there are any.
    pub(super) lakes: Option<LakeColors>,
}

/// The part of a height field's inputs that its heights depend on.
#[derive(Clone, PartialEq)]
pub(super) struct ShapeInputs {
    /// The source, without the layers that paint.
    source: SourcePlan,
    values: ValuesPlan,
    pub steepness: f64,
    pub tiles: bool,
}

impl HeightFieldInputs {
    /// Returns the inputs of a plan's height field, or `None` if the plan is no terrain.
    pub fn of(plan: &Plan) -> Option<Self> {
        let ColorPlan::Terrain(colors) = &plan.color else { return None };
        let values_of = |source: &SourcePlan| {
            let seconds = if source.moves() { plan.values.seconds } else { 0.0 };
            ValuesPlan { on_edges: true, seconds, ..plan.values }
        };
        let unpainted = plan.source.without_paint();
        let steepness = colors.settings.steepness();
        Some(Self {
            shape: ShapeInputs { values: values_of(&unpainted), source: unpainted, steepness, tiles: colors.tiles },
            source: plan.source.clone(),
            values: values_of(&plan.source),
            ground: colors.ground.clone(),
            lakes: LakeColors::of(&plan.source, &colors.settings),
        })
    }

    fn viewport(&self) -> Viewport {
        let Surface::Plane { viewport, .. } = self.values.surface else { unreachable!("a terrain lies on a plane") };
        viewport
    }

    pub(super) fn height_over_width(&self) -> f64 {
        self.viewport().extent.y / self.viewport().extent.x
    }

    /// Chooses the numbers of columns and rows for a picture of this size.
    pub fn cells_for(&self, picture: Size) -> [usize; 2] {
        let columns = picture.width.next_power_of_two().clamp(256, MAX_CELLS);
        [
            columns,
            ((0.75 * columns as f64 * self.height_over_width()) as usize).next_power_of_two().clamp(16, MAX_CELLS),
        ]
    }

    /// Returns the land's velocity in widths of the land per second, if it repeats and drifts as one piece.
    pub(super) fn slide(&self) -> Option<DVec2> {
        if !self.shape.tiles {
            return None;
        }
        Some(self.source.common_drift()? / self.viewport().extent.x)
    }

    /// Removes the time from a land that only slides. Two inputs are then equal if one's land is the other's, moved.
    pub fn without_slide(mut self) -> Self {
        if self.slide().is_some() {
            self.values.seconds = 0.0;
            self.shape.values.seconds = 0.0;
        }
        self
    }
}
