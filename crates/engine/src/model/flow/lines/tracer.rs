//! Traces all the lines of a flow, with any number of pauses.

use glam::DVec2;

use super::{Line, contours::Contours, line::Tracing, ridges::Ridges, streamlines::Streamlines};
use crate::model::flow::{Course, Field, LinesPlan};

/// The lines of a flow that have been traced so far, with the state that traces the rest.
pub struct Tracer {
    field: Field,
    plan: LinesPlan,
    lines: Vec<Line>,
    /// The tracing in progress, or `None` once all lines are traced.
    tracing: Option<Box<dyn Tracing>>,
    is_cut_short: bool,
}

impl Tracer {
    pub fn new(field: Field, plan: LinesPlan) -> Self {
        let bounds = [DVec2::splat(plan.margin), field.plan().viewport.canvas_extent() - plan.margin];
        let start_tracing = || -> Box<dyn Tracing> {
            match plan.course {
                Course::Streamlines(course) => Box::new(Streamlines::new(&field, plan, course, bounds)),
                Course::Contours { range, levels, bold, cell } => {
                    Box::new(Contours::new(&field, plan, bounds, cell).with_levels(range, levels, bold))
                }
                Course::Ridges { range, spacing, rise } => Box::new(Ridges::new(plan, bounds, range, spacing, rise)),
            }
        };
        let margin_leaves_room = bounds[0].cmple(bounds[1]).all();
        let tracing = if margin_leaves_room { Some(start_tracing()) } else { None };
        Self { field, plan, lines: Vec::new(), tracing, is_cut_short: false }
    }

    pub fn field(&self) -> &Field {
        &self.field
    }

    pub fn into_field(self) -> Field {
        self.field
    }

    pub fn plan(&self) -> &LinesPlan {
        &self.plan
    }

    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// Returns whether some lines were left out because there were too many points.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    /// Traces until all lines are done or `pause`, which is called often, returns true. Returns whether all are done.
    pub fn advance(&mut self, pause: &mut dyn FnMut() -> bool) -> bool {
        while let Some(tracing) = &mut self.tracing {
            let has_more = tracing.advance(&self.field, &mut self.lines);
            if !has_more {
                self.is_cut_short = tracing.is_cut_short();
                self.tracing = None;
            } else if pause() {
                return false;
            }
        }
        true
    }
}
