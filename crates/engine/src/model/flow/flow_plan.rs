//! The inputs of a flow's stages. Lengths are in canvas units.

use super::{
    Brush, FieldKind, Force, Schedule, Widths,
    field::nodes::{Nodes, affordable_cell},
};
use crate::{
    base::geometry::Viewport,
    model::{
        stack::{LayerId, SourcePlan},
        view::Timeline,
    },
    values::color::{Palette, Rgb},
};

/// Everything that a flow's ink depends on, except the source and the size in pixels.
#[derive(Debug, Clone, PartialEq)]
pub struct FlowPlan {
    pub field: FieldPlan,
    pub marks: Marks,
    pub ink: InkPlan,
    /// The step that the picture shows.
    pub step: i64,
}

/// Everything that a velocity field depends on, except the source.
#[derive(Debug, Clone, PartialEq)]
pub struct FieldPlan {
    pub viewport: Viewport,
    pub timeline: Timeline,
    pub kind: FieldKind,
    pub cell: f64,
    pub turns: f64,
    /// The angle that is added to every heading, in degrees.
    pub rotation: f64,
    pub is_equalized: bool,
    pub speed: f64,
    /// Whether the source repeats at the canvas's edges.
    pub tiles: bool,
    /// Whether what leaves by one edge comes back by the other.
    pub wraps: bool,
    /// The distance beyond each edge within which particles live.
    pub margin: f64,
    /// The number of directions that headings snap to, or 0 for no snapping.
    pub directions: u32,
    pub forces: Vec<Force>,
    pub guides: GuidesPlan,
}

/// The layers that steer a flow and its ink.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct GuidesPlan {
    pub obstacles: Option<ObstaclesPlan>,
    pub follow: Option<SourcePlan>,
    pub density: Option<SourcePlan>,
    pub thickness: Option<SourcePlan>,
    pub ink_from: Option<SourcePlan>,
    pub own_colors: Option<OwnColors>,
}

/// The layers that paths avoid, with `flow.clearance`, `flow.rounding` and `flow.berth`.
#[derive(Debug, Clone, PartialEq)]
pub struct ObstaclesPlan {
    /// The layers, of which there is at least one.
    pub layers: Vec<SourcePlan>,
    pub clearance: f64,
    pub rounding: f64,
    pub berth: f64,
}

/// A request to take up to `count` ink colors from an image layer.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct OwnColors {
    pub layer_id: LayerId,
    pub count: usize,
    /// The color to use where the image is transparent.
    pub elsewhere: Rgb,
}

/// The kind of marks that a flow draws.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Marks {
    Trails(TrailsPlan),
    Lines(LinesPlan),
}

/// The inputs of a flow's particles and their trails.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TrailsPlan {
    /// The number of particles, including those in the margin.
    pub population: usize,
    pub schedule: Schedule,
    /// The number of steps until ink is gone, or 0 if it is permanent.
    pub fade: u32,
    pub shading: Shading,
    pub brush: Brush,
    /// The least fraction of its life for which a particle lays ink.
    pub shortest: f64,
}

/// The inputs that lines are traced from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LinesPlan {
    pub seed: u32,
    pub course: Course,
    /// The width of the bare paper around the lines.
    pub margin: f64,
    pub shading: Shading,
    /// The lines' widths, or `None` if they make no difference to where the lines go.
    pub widths: Option<Widths>,
}

/// The rule for where lines run. `range` holds the values of the lowest and the highest contour, or of a ridge's foot
/// and its full rise.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Course {
    Streamlines(StreamlinesPlan),
    Contours { range: [f64; 2], levels: u32, bold: u32, cell: f64 },
    Ridges { range: [f64; 2], spacing: f64, rise: f64 },
}

/// The spacing and the lengths of streamlines.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct StreamlinesPlan {
    /// The distance between neighboring lines. It is only a minimum where they are packed or a layer thins them out.
    pub spacing: f64,
    /// The gap between lines that are packed by their widths, or `None` if they are evenly spaced.
    pub gap: Option<f64>,
    /// The greatest length that a line may grow to.
    pub length: f64,
    /// The lowest limit on a line's length, as a fraction of `length`.
    pub shortest: f64,
    /// Whether the lines are traced in longer strides, which is quicker but makes them end in other places.
    pub is_sketch: bool,
}

impl StreamlinesPlan {
    /// Returns the distance between the points of a line that keeps `spacing` from its neighbors.
    pub fn stride(&self, spacing: f64) -> f64 {
        if self.is_sketch { (spacing / 2.0).min(6.0) } else { (spacing / 4.0).min(2.0) }
    }
}

/// The rule that chooses a mark's shade: its position in the ink's palette, from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shading {
    Random,
    Heading,
    /// The source's value chooses the shade. The two numbers are the values at the palette's ends.
    Value([f64; 2]),
}

/// The brush, the opacity and the colors that marks are drawn with.
#[derive(Debug, Clone, PartialEq)]
pub struct InkPlan {
    pub brush: Brush,
    pub alpha: f64,
    pub palette: Palette,
    pub outline_color: Rgb,
    /// The number of colors to take from the palette, or `None` to use all of it.
    pub pens: Option<usize>,
}

/// The colors of the 256 shades, followed by the color of outlines.
#[derive(Debug, Clone, PartialEq)]
pub struct Inks(pub [Rgb; 257]);

impl FieldPlan {
    /// Returns whether anything but the noise moves the particles.
    pub fn is_steered(&self) -> bool {
        !self.forces.is_empty() || self.guides.obstacles.is_some() || self.guides.follow.is_some()
    }

    /// Returns the grid that steering is baked into. Layers have finer shapes than forces, so they get the finest grid.
    pub(super) fn steering_nodes(&self) -> Nodes {
        let has_layers = self.guides.obstacles.is_some() || self.guides.follow.is_some();
        let cell = affordable_cell(if has_layers { 4.0 } else { self.cell.clamp(4.0, 10.0) }, self.viewport);
        Nodes::new(self.viewport, cell, self.margin, false)
    }
}

impl LinesPlan {
    /// Estimates how many points are traced per square canvas unit.
    pub fn points_per_area(&self) -> f64 {
        match self.course {
            Course::Streamlines(course) => 1.0 / (course.spacing * course.stride(course.spacing)),
            Course::Contours { cell, .. } => 0.2 / cell,
            Course::Ridges { spacing, .. } => 1.0 / spacing,
        }
    }
}

impl TrailsPlan {
    /// Returns whether the trails fade. Fading trails have always been running, and permanent ink is drawn from step 0.
    pub fn is_stream(&self) -> bool {
        self.fade > 0
    }

    /// Returns the first step that affects where the particles are at `step`.
    pub fn earliest_cause(&self, step: i64) -> i64 {
        if self.is_stream() { step - self.schedule.lifetime.unwrap_or(0) } else { 0 }
    }

    /// Returns the first step that affects the ink at `step`.
    pub fn first_step(&self, step: i64) -> i64 {
        self.earliest_cause(step - i64::from(self.fade))
    }
}

impl FlowPlan {
    pub fn has_lines(&self) -> bool {
        matches!(self.marks, Marks::Lines(_))
    }

    /// Returns a cheap stand-in with the same field and about the same tone, which has ink to show at once.
    pub fn sketch(&self) -> Self {
        const MAX_SKETCH_PARTICLES: usize = 4000;
        const STEPS: i64 = 40;
        /// The approximate number of squares, each one spacing wide, that the canvas is cut into.
        const LINE_CELLS: f64 = 11_000.0;
        const MIN_CELL: f64 = 8.0;

        let timeline = self.field.timeline.stopped_at(self.step as f64);
        let field = FieldPlan { timeline, cell: self.field.cell.max(MIN_CELL), ..self.field.clone() };
        let mut ink = self.ink.clone();
        let marks = match self.marks {
            Marks::Trails(trails) if !trails.is_stream() => return self.sketch_of_drawing(field, trails),
            Marks::Trails(trails) => {
                let population = trails.population.min(MAX_SKETCH_PARTICLES);
                ink.alpha = 1.0 - (1.0 - ink.alpha).powf(trails.population as f64 / population as f64);
                Marks::Trails(TrailsPlan { population, fade: 0, ..trails })
            }
            Marks::Lines(mut lines) => {
                let min_spacing = (self.field.viewport.canvas_extent().element_product() / LINE_CELLS).sqrt();
                match &mut lines.course {
                    Course::Streamlines(StreamlinesPlan { spacing, gap, .. }) if gap.is_some() => {
                        *spacing = spacing.max(min_spacing);
                    }
                    Course::Streamlines(StreamlinesPlan { spacing, .. }) | Course::Ridges { spacing, .. } => {
                        ink.brush.widths.widest *= spacing.max(min_spacing) / *spacing;
                        *spacing = spacing.max(min_spacing);
                    }
                    Course::Contours { cell, .. } => *cell = min_spacing.max(*cell),
                }
                if let Course::Streamlines(course) = &mut lines.course {
                    course.is_sketch = true;
                }
                Marks::Lines(lines)
            }
        };
        Self { field, marks, ink, step: STEPS }
    }

    /// Sketches a drawing in permanent ink with fewer particles and longer steps. Wider and darker strokes make up for
    /// the ink that this leaves out.
    fn sketch_of_drawing(&self, field: FieldPlan, trails: TrailsPlan) -> Self {
        const MAX_STROKES: usize = 60_000;
        const MAX_STEPS: i64 = 50;
        /// The longest step, in canvas units, that still follows the field's curves.
        const MAX_STRIDE: f64 = 8.0;

        let step = self.step.clamp(1, MAX_STEPS);
        let stretch = (self.step as f64 / step as f64).min(MAX_STRIDE / field.speed).max(1.0);
        let population = trails.population.min(MAX_STROKES / step as usize);
        let lacking = self.step as f64 * trails.population as f64 / (step as f64 * stretch * population as f64);
        // Strokes are darkened only while they stay translucent, since opaque ones would cover each other.
        let darkening = (0.4 / self.ink.alpha).clamp(1.0, lacking.max(1.0));
        let mut ink = self.ink.clone();
        ink.alpha = 1.0 - (1.0 - ink.alpha).powf(darkening);
        ink.brush.widths.widest *= (lacking / darkening).clamp(1.0, 8.0);
        let trails = TrailsPlan { population, schedule: trails.schedule.quickened(stretch), ..trails };
        let field = FieldPlan { speed: field.speed * stretch, ..field };
        Self { field, marks: Marks::Trails(trails), ink, step: step.min(self.step) }
    }
}

impl InkPlan {
    /// Returns the color of each shade. An image's `own` colors, if given, replace the palette.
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
    /// The index of the outline's color.
    pub const OUTLINE: usize = 256;

    /// Returns the color of a shade from 0 to 1.
    pub fn of(&self, shade: f32) -> Rgb {
        self.0[usize::from((shade * 255.0 + 0.5) as u8)]
    }
}
