//! The inputs of a flow's stages. Lengths are in canvas units.

use super::{
    Brush, FieldKind, Force, Schedule, Widths,
    nodes::{Nodes, affordable},
};
use crate::{
    color::{Palette, Rgb},
    geometry::Viewport,
    stack::SourcePlan,
    view::Timeline,
};

#[derive(Debug, Clone, PartialEq)]
pub struct FlowPlan {
    pub field: FieldPlan,
    pub marks: Marks,
    pub ink: InkPlan,
    /// The step that the picture shows.
    pub step: i64,
}

#[derive(Debug, Clone, PartialEq)]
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
    /// How many headings there are, or 0 for any.
    pub directions: u32,
    pub forces: Vec<Force>,
    pub guides: GuidesPlan,
}

/// The layers that steer.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct GuidesPlan {
    pub obstacles: Option<ObstaclesPlan>,
    pub follow: Option<SourcePlan>,
    pub density: Option<SourcePlan>,
    pub thickness: Option<SourcePlan>,
    pub ink_from: Option<SourcePlan>,
    pub own_colors: Option<OwnColors>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ObstaclesPlan {
    pub layer: SourcePlan,
    pub clearance: f64,
    pub berth: f64,
}

/// The ink takes `count` colors from the image at a place in the stack.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct OwnColors {
    pub place: usize,
    pub count: usize,
    /// Where the image is clear.
    pub elsewhere: Rgb,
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
    pub brush: Brush,
    /// The least fraction of its life for which a particle lays ink.
    pub shortest: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LinesPlan {
    pub seed: u32,
    pub course: Course,
    /// The bare paper around them.
    pub margin: f64,
    pub shading: Shading,
    /// `None` if they make no difference to where the lines go.
    pub widths: Option<Widths>,
}

/// Where lines run. `range` is that of the values.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Course {
    Streamlines(StreamlinesPlan),
    Contours { range: [f64; 2], levels: u32, bold: u32, cell: f64 },
    Ridges { range: [f64; 2], spacing: f64, rise: f64 },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct StreamlinesPlan {
    /// The least, where they are packed or a layer thins them out.
    pub spacing: f64,
    /// Packs them by their widths, with this gap.
    pub gap: Option<f64>,
    pub length: f64,
    /// As a fraction of that.
    pub shortest: f64,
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
    pub brush: Brush,
    pub alpha: f64,
    pub palette: Palette,
    pub outline_color: Rgb,
    /// Takes only this many colors from the palette.
    pub pens: Option<usize>,
}

/// The colors of 256 shades, and last that of outlines.
#[derive(Debug, Clone, PartialEq)]
pub struct Inks(pub [Rgb; 257]);

impl FieldPlan {
    /// Whether anything but the noise moves its particles.
    pub fn is_steered(&self) -> bool {
        !self.forces.is_empty() || self.guides.obstacles.is_some() || self.guides.follow.is_some()
    }

    /// Layers have finer shapes than forces do.
    pub(super) fn steering_nodes(&self) -> Nodes {
        let has_layers = self.guides.obstacles.is_some() || self.guides.follow.is_some();
        let cell = affordable(if has_layers { 4.0 } else { self.cell.clamp(4.0, 10.0) }, self.viewport);
        Nodes::new(self.viewport, cell, self.margin, false)
    }
}

impl LinesPlan {
    /// About how many points it takes to trace a square canvas unit.
    pub fn points_per_area(&self) -> f64 {
        match self.course {
            Course::Streamlines(StreamlinesPlan { spacing, .. }) => 1.0 / (spacing * (spacing / 4.0).min(2.0)),
            Course::Contours { cell, .. } => 0.2 / cell,
            Course::Ridges { spacing, .. } => 1.0 / spacing,
        }
    }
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
            Marks::Lines(mut lines) => {
                let least_spacing = (self.field.viewport.canvas_extent().element_product() / LINE_CELLS).sqrt();
                match &mut lines.course {
                    Course::Streamlines(StreamlinesPlan { spacing, gap, .. }) if gap.is_some() => {
                        *spacing = spacing.max(least_spacing);
                    }
                    Course::Streamlines(StreamlinesPlan { spacing, .. }) | Course::Ridges { spacing, .. } => {
                        ink.brush.widths.widest *= spacing.max(least_spacing) / *spacing;
                        *spacing = spacing.max(least_spacing);
                    }
                    Course::Contours { cell, .. } => *cell = least_spacing.max(*cell),
                }
                Marks::Lines(lines)
            }
        };
        let timeline = self.field.timeline.stopped_at(self.step as f64);
        let field = FieldPlan { timeline, cell: self.field.cell.max(LEAST_CELL), ..self.field.clone() };
        Self { field, marks, ink, step: STEPS }
    }
}

impl InkPlan {
    /// An image's `own` colors stand in for the palette.
    pub fn inks(&self, own: Option<&[Rgb]>) -> Inks {
        let position = |shade: usize| match self.pens {
            None => shade as f64 / 255.0,
            Some(1) => 0.5,
            Some(pens) => (shade * pens / 256) as f64 / (pens - 1) as f64,
        };
        Inks(std::array::from_fn(|shade| match own {
            _ if shade == Inks::OUTLINE => self.outline_color,
            Some(own) => own[shade % own.len()],
            None => self.palette.color_at(position(shade)),
        }))
    }
}

impl Inks {
    pub const OUTLINE: usize = 256;

    /// For a shade from 0 to 1.
    pub fn of(&self, shade: f32) -> Rgb {
        self.0[usize::from((shade * 255.0 + 0.5) as u8)]
    }
}
