//! Traces all the lines of a flow, with any number of pauses.

use glam::DVec2;

use super::{Line, contours::Contours, line::Tracing, ridges::Ridges, streamlines::Streamlines};
use crate::flow::{Course, Field, LinesPlan};

pub struct Tracer {
    field: Field,
    plan: LinesPlan,
    lines: Vec<Line>,
    /// `None` once all are traced.
    tracing: Option<Box<dyn Tracing>>,
    is_cut_short: bool,
}

impl Tracer {
    pub fn new(field: Field, plan: LinesPlan) -> Self {
        let bounds = [DVec2::splat(plan.margin), field.plan().viewport.canvas_extent() - plan.margin];
        let tracing = || -> Box<dyn Tracing> {
            match plan.course {
                Course::Streamlines(course) => Box::new(Streamlines::new(&field, plan, course, bounds)),
                Course::Contours { range, levels, bold, cell } => {
                    Box::new(Contours::new(&field, plan, bounds, cell).with_levels(range, levels, bold))
                }
                Course::Ridges { range, spacing, rise } => Box::new(Ridges::new(plan, bounds, range, spacing, rise)),
            }
        };
        let tracing = bounds[0].cmple(bounds[1]).all().then(tracing);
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

    /// Whether some were left out, for having too many points.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    /// Says whether all are traced. It asks `pause` every moment.
    pub fn advance(&mut self, pause: &mut dyn FnMut() -> bool) -> bool {
        while let Some(tracing) = &mut self.tracing {
            if !tracing.advance(&self.field, &mut self.lines) {
                self.is_cut_short = tracing.is_cut_short();
                self.tracing = None;
            } else if pause() {
                return false;
            }
        }
        true
    }
}
