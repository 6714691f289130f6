//! The `[flow]` table. Lengths are in canvas units: the canvas is 1000 wide, whatever its pixels.

use crate::{
    color::{Palette, Rgb},
    param::{Rule, choice, range, table},
    view::MAX_STEPS,
};

pub const MAX_PARTICLES: usize = 2_000_000;

choice! {
    /// How the noise steers.
    FieldKind {
        Angle = "angle", "Angle";
        Curl = "curl", "Curl";
    }
}

choice! {
    Style {
        Trails = "trails", "Trails";
        Lines = "lines", "Lines";
    }
}

choice! {
    /// What happens to a particle at the canvas's edge.
    Edges {
        Respawn = "respawn", "Respawn";
        Margin = "margin", "Margin";
        Wrap = "wrap", "Wrap";
    }
}

choice! {
    /// What chooses a stroke's place in the ink's palette.
    InkBy {
        Particle = "particle", "Particle";
        Heading = "heading", "Heading";
        Value = "value", "Value";
    }
}

table! {
    /// The field, the particles and their ink.
    FlowSettings {
        "field" => field: FieldKind = FieldKind::Angle, FieldKind::RULE,
            "Field", "Angle turns the noise into a heading, and gathers particles into rivers. Curl follows its contour lines, and keeps them spread.";
        "style" => style: Style = Style::Trails, Style::RULE,
            "Style", "Trails of moving particles, or evenly spaced lines that never touch, for a pen plotter.";
        "edges" => edges: Edges = Edges::Respawn, Edges::RULE,
            "Edges", "A particle that leaves starts again elsewhere, runs on in a margin so that the edges don't thin out, or comes back on the far side.";
        "particles" => particles: usize = 4000,
            Rule::Whole(range(1.0, MAX_PARTICLES as f64).slider(10.0, 200_000.0).logarithmic()),
            "Particles", "How many particles draw on the canvas at once.";
        "speed" => speed: f64 = 1.0, Rule::Real(range(0.0, 20.0).slider(0.0, 5.0)),
            "Flow speed", "How far a particle moves in one step. Faster draws longer trails.";
        "cell" => cell: f64 = 10.0, Rule::Real(range(2.0, 250.0).slider(2.0, 100.0).logarithmic()),
            "Grid cell", "The gap between the nodes at which the noise is read. Smaller follows finer detail.";
        "turns" => turns: f64 = 1.0, Rule::Real(range(0.0, 16.0).slider(0.0, 4.0)),
            "Turns", "How many times the heading goes round as the noise rises by 1. More curls the paths.";
        "rotation" => rotation: f64 = 0.0, Rule::Real(range(-360.0, 360.0).slider(-180.0, 180.0)),
            "Rotation", "Turns every heading clockwise by this many degrees.";
        "even" => even: bool = false, Rule::Flag,
            "Even headings", "Makes every heading equally common, so that the field leans no way.";
        "alpha" => alpha: f64 = 0.08, Rule::Real(range(0.0, 1.0).slider(0.005, 1.0).logarithmic()),
            "Opacity", "How much one stroke covers what lies beneath it.";
        "width" => width: f64 = 1.0, Rule::Real(range(0.01, 100.0).slider(0.1, 20.0).logarithmic()),
            "Width", "The width of a stroke, in thousandths of the picture's width.";
        "steps" => steps: u32 = 400, Rule::Whole(range(0.0, MAX_STEPS).slider(10.0, 4000.0).logarithmic()),
            "Steps", "The length of a drawing in permanent ink.";
        "fade" => fade: u32 = 0, Rule::Whole(range(0.0, MAX_STEPS).slider(0.0, 600.0)),
            "Fade", "Above 0, ink is gone after this many steps. 0 is permanent ink.";
        "lifetime" => lifetime: u32 = 0, Rule::Whole(range(0.0, MAX_STEPS).slider(0.0, 600.0)),
            "Lifetime", "The steps until a particle starts again elsewhere. 0 is until it leaves or, with a fade, twice the fade.";
        "backdrop" => backdrop: f64 = 0.0, Rule::Real(range(0.0, 1.0)),
            "Backdrop", "How strongly the noise texture shows beneath the ink.";
        "paper" => paper: Rgb = Rgb([0xf5, 0xf0, 0xe4]), Rule::Color,
            "Paper", "The color beneath everything.";
        "ink" => ink: Palette = Palette::even(&[Rgb([0x17, 0x19, 0x2c])]), Rule::Palette { has_alpha: false },
            "Ink", "The colors of the strokes.";
        "ink_by" => ink_by: InkBy = InkBy::Particle, InkBy::RULE,
            "Ink by", "Gives each particle a color of its own, or colors strokes by their heading or by the noise beneath them.";
        "spacing" => spacing: f64 = 8.0, Rule::Real(range(2.0, 200.0).slider(2.0, 60.0).logarithmic()),
            "Spacing", "The gap between neighboring lines. It is never less than 2.5 widths.";
        "length" => length: f64 = 1000.0, Rule::Real(range(10.0, 10_000.0).logarithmic()),
            "Length", "The longest that a line may grow.";
        "margin" => margin: f64 = 40.0, Rule::Real(range(0.0, 400.0).slider(0.0, 200.0)),
            "Margin", "The bare paper around the lines.";
        "pens" => pens: usize = 4, Rule::Whole(range(1.0, 16.0)),
            "Pens", "How many colors the lines take from the ink's palette.";
    }
}

impl FlowSettings {
    /// At 2.5 widths, any two lines still have bare paper between them.
    pub fn used_spacing(&self) -> f64 {
        self.spacing.max(2.5 * self.width)
    }

    /// Permanent ink: a picture that is drawn from step 0, and then finished.
    pub fn is_drawing(&self) -> bool {
        self.style == Style::Trails && self.fade == 0
    }

    /// Fading trails: a stream that has always been running.
    pub fn is_stream(&self) -> bool {
        self.style == Style::Trails && self.fade > 0
    }
}
