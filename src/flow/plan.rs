//! The inputs of a flow's stages. Lengths are in canvas units.

use super::{FieldKind, Schedule};
use crate::{color::Palette, geometry::Viewport, view::Timeline};

#[derive(Debug, Clone, PartialEq)]
pub struct FlowPlan {
    pub field: FieldPlan,
    pub marks: Marks,
    pub ink: InkPlan,
    /// The step that the picture shows.
    pub step: i64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FieldPlan {
    pub viewport: Viewport,
    pub timeline: Timeline,
    pub kind: FieldKind,
    pub cell: f64,
    pub turns: f64,
    /// In degrees.
    pub rotation: f64,
    pub is_equalized: bool,
    pub speed: f64,
    /// Whether the source repeats at the canvas's edges.
    pub tiles: bool,
    /// Whether what leaves by one edge comes back by the other.
    pub wraps: bool,
    /// How far beyond each edge particles live.
    pub margin: f64,
}

/// What follows the field.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Marks {
    Trails(TrailsPlan),
    Lines(LinesPlan),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TrailsPlan {
    /// With those in the margin.
    pub population: usize,
    pub schedule: Schedule,
    /// The steps until ink is gone, or 0 if it is permanent.
    pub fade: u32,
    pub shading: Shading,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LinesPlan {
    pub seed: u32,
    pub spacing: f64,
    pub length: f64,
    /// The bare paper around them.
    pub margin: f64,
    pub shading: Shading,
}

/// What chooses a mark's shade: its place in the ink's palette, from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shading {
    Random,
    Heading,
    /// With the values at the palette's ends.
    Value([f64; 2]),
}

#[derive(Debug, Clone, PartialEq)]
pub struct InkPlan {
    pub width: f64,
    pub alpha: f64,
    pub palette: Palette,
    /// Takes only this many colors from the palette.
    pub pens: Option<usize>,
}

impl TrailsPlan {
    /// Fading trails have always been running. Permanent ink is drawn from step 0.
    pub fn is_stream(&self) -> bool {
        self.fade > 0
    }

    /// The first step that has a bearing on where the particles are at `step`.
    pub fn earliest_cause(&self, step: i64) -> i64 {
        if self.is_stream() { step - self.schedule.lifetime.unwrap_or(0) } else { 0 }
    }

    /// The first step that has a bearing on the ink at `step`.
    pub fn first_step(&self, step: i64) -> i64 {
        self.earliest_cause(step - i64::from(self.fade))
    }
}

impl FlowPlan {
    /// A stand-in with the same field and about the same tone, which has ink to show at once.
    pub fn sketch(&self) -> Self {
        const PARTICLES: usize = 4000;
        const STEPS: i64 = 40;
        /// About how many squares of one spacing a side the canvas is cut into.
        const LINE_CELLS: f64 = 11_000.0;
        const LEAST_CELL: f64 = 8.0;

        let mut ink = self.ink.clone();
        let marks = match self.marks {
            Marks::Trails(trails) => {
                let population = trails.population.min(PARTICLES);
                ink.alpha = 1.0 - (1.0 - ink.alpha).powf(trails.population as f64 / population as f64);
                Marks::Trails(TrailsPlan { population, fade: 0, ..trails })
            }
            Marks::Lines(lines) => {
                let area = self.field.viewport.canvas_extent().element_product();
                let spacing = lines.spacing.max((area / LINE_CELLS).sqrt());
                ink.width *= spacing / lines.spacing;
                Marks::Lines(LinesPlan { spacing, ..lines })
            }
        };
        let timeline = self.field.timeline.stopped_at(self.step as f64);
        let field = FieldPlan { timeline, cell: self.field.cell.max(LEAST_CELL), ..self.field };
        Self { field, marks, ink, step: STEPS }
    }
}

impl InkPlan {
    /// The place in the palette that a shade is drawn in.
    pub fn position(&self, shade: f64) -> f64 {
        let Some(pens) = self.pens else { return shade };
        // The ink layer knows 256 shades, and a plot must agree with it.
        let pen = ((shade * 255.0 + 0.5) as usize).min(255) * pens / 256;
        if pens == 1 { 0.5 } else { pen as f64 / (pens - 1) as f64 }
    }
}
