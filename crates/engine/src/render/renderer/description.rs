//! Describes a prepared picture to a renderer on another worker, which can then paint it without baking anything.

use std::sync::{Arc, Weak};

use serde::{Deserialize, Serialize};

use super::{OnEdit, Precision, Renderer};
use crate::{
    base::{geometry::Size, memo::Memo},
    model::stack::{Land, LandGrids},
    plan::{ColorPlan, Plan},
    render::terrain::{HeightField, HeightFieldGrids, HeightFieldInputs},
};

/// What a renderer knows about its prepared picture, beyond the plan.
#[derive(Serialize, Deserialize)]
pub struct Description {
    size: Size,
    /// Whether the picture is approximate. A draft's plan gives the exact picture if its values were cached.
    is_draft: bool,
    caches_values: bool,
    sea_level: Option<f64>,
    /// Each of the plan's lands, unless the receiver has it.
    lands: Vec<Option<LandGrids>>,
    /// The height field, unless there is none or the receiver has it.
    height_field: Option<HeightFieldGrids>,
}

/// The baked grids that one receiver got with its last description. A ledger would keep old ones alive.
#[derive(Default)]
pub struct SentBefore {
    lands: Vec<Weak<Land>>,
    height_field: Weak<HeightField>,
}

/// Returns `current` if it differs from what was `sent`, and notes it as sent.
fn unsent<'a, T>(current: Option<&'a Arc<T>>, sent: &mut Weak<T>) -> Option<&'a Arc<T>> {
    let before = std::mem::replace(sent, current.map(Arc::downgrade).unwrap_or_default());
    if before.ptr_eq(sent) { None } else { current }
}

impl Renderer {
    /// Describes the prepared picture to one receiver, which must get every description that is made for it.
    pub fn describe(&self, sent: &mut SentBefore) -> Description {
        let prepared = self.prepared.as_ref().expect("it is prepared first");
        sent.lands.resize_with(self.lands.len(), Weak::new);
        let lands = self.lands.iter().zip(&mut sent.lands);
        Description {
            size: prepared.size,
            is_draft: self.has_drafts(),
            caches_values: self.value_caches.is_some(),
            sea_level: prepared.sea_level,
            lands: lands.map(|(land, sent)| unsent(Some(land), sent).map(|land| land.grids())).collect(),
            height_field: unsent(self.terrain.field.as_ref(), &mut sent.height_field).map(|field| field.grids()),
        }
    }

    /// Prepares the picture that another renderer has made from `plan` and described.
    pub fn prepare_as_described(&mut self, plan: Plan, description: &Description) {
        let mut plan = if description.is_draft { plan.draft() } else { plan };
        if description.caches_values {
            self.value_caches.get_or_insert_default();
        }
        for (grids, land_plan) in description.lands.iter().zip(plan.lands()) {
            self.lands.extend(grids.as_ref().map(|grids| Land::from_grids(&land_plan, grids)));
        }
        if let (Some(grids), Some(inputs)) = (&description.height_field, HeightFieldInputs::of(&plan)) {
            self.prepared = None;
            self.terrain.field = Some(Arc::new(HeightField::from_grids(inputs, grids)));
        }
        if let (Some(level), ColorPlan::Planet(colors)) = (description.sea_level, &plan.color) {
            // The level may be an estimate, but the next description replaces it.
            self.sea_level = Memo::default();
            self.sea_level.get(&(plan.source.without_paint(), colors.settings.sea(), Precision::Exact), |_| level);
        }
        self.bake(&plan, description.size, &|| false);
        self.prepare(&plan, description.size, description.size.full_region(), OnEdit::Replay);
    }
}
