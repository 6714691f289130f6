//! The `[flow]` table. Lengths are in canvas units: the canvas is 1000 wide, whatever its pixels.

use crate::{
    model::view::MAX_STEPS,
    values::{
        color::{Palette, Rgb, Rgba},
        param::{ANGLE, Key, Rule, choice, range, split_names, table},
    },
};

pub const MAX_PARTICLES: usize = 2_000_000;

choice! {
    /// The way in which the noise is turned into velocities.
    FieldKind {
        Angle = "angle", "Angle";
        Curl = "curl", "Curl";
    }
}

choice! {
    /// The kind of marks that a flow draws.
    Style {
        Trails = "trails", "Trails";
        Lines = "lines", "Lines";
        Contours = "contours", "Contours";
        Ridges = "ridges", "Ridges";
    }
}

choice! {
    /// The shape of a stroke's ends.
    Ends {
        Square = "square", "Square";
        Round = "round", "Round";
    }
}

choice! {
    /// The rule for a particle that reaches the canvas's edge.
    Edges {
        Respawn = "respawn", "Respawn";
        Margin = "margin", "Margin";
        Wrap = "wrap", "Wrap";
    }
}

choice! {
    /// The property that chooses a stroke's position in the ink's palette.
    InkBy {
        Particle = "particle", "Particle";
        Heading = "heading", "Heading";
        Value = "value", "Value";
    }
}

table! {
    /// The settings of the field, the particles and their ink.
    FlowSettings {
        "field" => field: FieldKind = FieldKind::Angle, Rule::Choice(FieldKind::CHOICES),
            "Field", "Angle turns the noise into a heading, and gathers particles into rivers. Curl follows its \
             contour lines, and keeps them spread.";
        "style" => style: Style = Style::Trails, Rule::Choice(Style::CHOICES),
            "Style", "Trails of moving particles, lines that keep apart, level lines as on a map, or stacked profiles. \
             All but trails can be plotted.";
        "edges" => edges: Edges = Edges::Respawn, Rule::Choice(Edges::CHOICES),
            "Edges", "A particle that leaves starts again elsewhere, runs on in a margin so that the edges don't thin \
             out, or comes back on the far side.";
        "particles" => particles: usize = 4000,
            Rule::Integer(range(1.0, MAX_PARTICLES as f64).slider(10.0, 200_000.0).logarithmic()),
            "Particles", "How many particles draw on the canvas at once.";
        "speed" => speed: f64 = 1.0, Rule::Real(range(0.0, 20.0).slider(0.0, 5.0)),
            "Flow speed", "How far a particle moves in one step. Faster draws longer trails.";
        "cell" => cell: f64 = 10.0, Rule::Real(range(2.0, 250.0).slider(2.0, 100.0).logarithmic()),
            "Grid cell", "How far apart the flow reads the noise. With a smaller cell, paths follow finer detail.";
        "turns" => turns: f64 = 1.0, Rule::Real(range(0.0, 16.0).slider(0.0, 4.0)),
            "Turns", "How many times the heading goes round as the noise rises by 1. More curls the paths.";
        "rotation" => rotation: f64 = 0.0, Rule::Real(ANGLE),
            "Rotation", "Turns every heading clockwise by this many degrees.";
        "even" => even: bool = false, Rule::Flag,
            "Even headings", "Makes every heading equally common, so that the field leans no way.";
        "alpha" => alpha: f64 = 0.08, Rule::Real(range(0.0, 1.0).slider(0.005, 1.0).logarithmic()),
            "Opacity", "How much one stroke covers what lies beneath it.";
        "width" => width: f64 = 1.0, Rule::Real(range(0.01, 100.0).slider(0.1, 20.0).logarithmic()),
            "Width", "The width of a stroke, in thousandths of the picture's width.";
        "steps" => steps: u32 = 400, Rule::Integer(range(0.0, MAX_STEPS).slider(10.0, 4000.0).logarithmic()),
            "Steps", "For how many steps the particles draw in permanent ink. More steps fill more of the paper.";
        "fade" => fade: u32 = 0, Rule::Integer(range(0.0, MAX_STEPS).slider(0.0, 600.0)),
            "Fade", "Above 0, ink is gone after this many steps. 0 is permanent ink.";
        "lifetime" => lifetime: u32 = 0, Rule::Integer(range(0.0, MAX_STEPS).slider(0.0, 600.0)),
            "Lifetime", "The steps until a particle starts again elsewhere. 0 is until it leaves or, with a fade, \
             twice the fade; a density or a thickness layer makes it short.";
        "backdrop" => backdrop: f64 = 0.0, Rule::Real(range(0.0, 1.0)),
            "Backdrop", "How strongly the noise texture shows beneath the ink.";
        "paper" => paper: Rgb = Rgb([0xf5, 0xf0, 0xe4]), Rule::Color,
            "Paper", "The color of the paper beneath the ink and the backdrop.";
        "ink" => ink: Palette = Palette::even(&[Rgb([0x17, 0x19, 0x2c])]), Rule::Palette { has_alpha: false },
            "Ink", "The colors of the strokes.";
        "ink_by" => ink_by: InkBy = InkBy::Particle, Rule::Choice(InkBy::CHOICES),
            "Ink by", "Gives each particle a color of its own, or colors strokes by their heading or by the noise \
             beneath them.";
        "spacing" => spacing: f64 = 8.0, Rule::Real(range(2.0, 200.0).slider(2.0, 60.0).logarithmic()),
            "Spacing", "The gap between neighboring lines. It is never less than 2.5 widths, or than one with a \
             thickness layer.";
        "length" => length: f64 = 1000.0, Rule::Real(range(10.0, 10_000.0).logarithmic()),
            "Length", "The longest that a line may grow, or a steered or shaped trail that has no lifetime.";
        "margin" => margin: f64 = 40.0, Rule::Real(range(0.0, 400.0).slider(0.0, 200.0)),
            "Margin", "The bare paper around the lines.";
        "pens" => pens: usize = 4, Rule::Integer(range(1.0, 256.0).slider(1.0, 16.0)),
            "Pens", "How many colors the lines take from the ink's palette, or from a photo.";
        "weights" => weights: Vec<f64> = Vec::new(), Rule::Weights,
            "Weights", "How common each of the ink's colors is. They are then not blended, and one without a weight \
             has 1.";
        "directions" => directions: u32 = 0, Rule::Integer(range(0.0, 64.0).slider(0.0, 12.0)),
            "Directions", "Snaps every heading to this many directions. 0 allows any.";
        "levels" => levels: u32 = 30, Rule::Integer(range(1.0, 256.0).slider(1.0, 80.0)),
            "Levels", "Into how many steps the contour lines cut the range of values.";
        "bold" => bold: u32 = 5, Rule::Integer(range(0.0, 256.0).slider(0.0, 10.0)),
            "Bold every", "One in this many contours is twice as wide. 0 is none.";
        "rise" => rise: f64 = 80.0, Rule::Real(range(0.0, 1000.0).slider(0.0, 300.0)),
            "Rise", "How high a ridge stands where the noise reaches the top of its range.";
        "avoid" => avoid: String = String::new(), Rule::JoinedNames,
            "Avoid",
            "Paths bend round the chosen layers, wherever one is above 0. An inverted layer holds the paths inside it.";
        "clearance" => clearance: f64 = 0.0, Rule::Real(range(0.0, 400.0).slider(0.0, 40.0)),
            "Clearance", "The bare paper around the layers that the flow avoids.";
        "rounding" => rounding: f64 = 0.0, Rule::Real(range(0.0, 400.0).slider(0.0, 80.0)),
            "Rounding", "Paths skip every nook of an avoided layer that a circle of this radius can't enter, such as \
             the inside of a letter. They then run smoothly past a word.";
        "berth" => berth: f64 = 120.0, Rule::Real(range(10.0, 1000.0).slider(10.0, 400.0).logarithmic()),
            "Berth", "How far ahead of an avoided layer the paths begin to part.";
        "follow" => follow: String = String::new(), Rule::Name,
            "Follow", "Strokes run along the edges in the chosen layer.";
        "density" => density: String = String::new(), Rule::Name,
            "Density", "Strokes lie closest where the chosen layer is 1, and there are none where it is -1.";
        "thickness" => thickness: String = String::new(), Rule::Name,
            "Thickness", "Strokes are widest where the chosen layer is 1, and thinnest where it is -1.";
        "ink_from" => ink_from: String = String::new(), Rule::Name,
            "Ink from", "The chosen layer picks each stroke's color from the ink. An image lends its own colors if it is set \
             to, or if the ink has only one.";
        "variety" => variety: f64 = 0.0, Rule::Real(range(0.0, 16.0).slider(0.0, 8.0)),
            "Variety", "Gives each stroke a width of its own. At 1 all widths are equally common, and above that few \
             are fat.";
        "thinnest" => thinnest: f64 = 0.1, Rule::Real(range(0.0, 1.0)),
            "Thinnest", "The least width that variety or a thickness layer leads to, as a fraction of the width.";
        "packed" => packed: bool = false, Rule::Flag,
            "Packed", "Lays each line as near to its neighbors as their widths allow, in place of the spacing.";
        "gap" => gap: f64 = 1.5, Rule::Real(range(0.0, 200.0).slider(0.0, 20.0)),
            "Gap", "The least bare paper between packed lines.";
        "shortest" => shortest: f64 = 1.0, Rule::Real(range(0.0, 1.0)),
            "Shortest", "Each stroke may grow to between this fraction of the length, or of the lifetime, and all of \
             it.";
        "taper" => taper: f64 = 0.0, Rule::Real(range(0.0, 1.0)),
            "Taper", "How much of a stroke narrows toward its ends.";
        "ends" => ends: Ends = Ends::Square, Rule::Choice(Ends::CHOICES),
            "Ends", "How a stroke begins and ends.";
        "outline" => outline: f64 = 0.0, Rule::Real(range(0.0, 50.0).slider(0.0, 4.0)),
            "Outline", "The width of a border just inside each stroke's edge.";
        "outline_color" => outline_color: Rgb = Rgb([0x17, 0x19, 0x2c]), Rule::Color,
            "Outline color", "The color of the outline that runs just inside each stroke's edge.";
        "blocks" => blocks: u32 = 0, Rule::Integer(range(0.0, 64.0).slider(0.0, 12.0)),
            "End blocks", "Splits each end of a stroke into up to this many blocks of other colors.";
    }
    keys flow_keys: Key in "flow.";
}

impl FlowSettings {
    /// Returns each name of a layer that the flow uses, with the key that holds it.
    pub fn layer_names(&self) -> impl Iterator<Item = (&'static Key, &str)> {
        let keys = [
            (flow_keys::AVOID, &self.avoid),
            (flow_keys::FOLLOW, &self.follow),
            (flow_keys::DENSITY, &self.density),
            (flow_keys::THICKNESS, &self.thickness),
            (flow_keys::INK_FROM, &self.ink_from),
        ];
        keys.into_iter().flat_map(|(key, names)| split_names(names).map(move |name| (key, name)))
    }

    pub fn layer_names_mut(&mut self) -> [&mut String; 5] {
        [&mut self.avoid, &mut self.follow, &mut self.density, &mut self.thickness, &mut self.ink_from]
    }

    /// Returns whether the marks follow the velocity field. Contours and ridges show the values themselves.
    pub fn follows_field(&self) -> bool {
        matches!(self.style, Style::Trails | Style::Lines)
    }

    pub fn is_packed(&self) -> bool {
        self.style == Style::Lines && self.packed
    }

    pub fn has_spacing(&self) -> bool {
        self.style == Style::Ridges || self.style == Style::Lines && !self.packed
    }

    /// Returns the spacing, widened if the lines would be too close. At 2.5 widths, any two streamlines still have bare
    /// paper between them. Ridges, and the dark tones of a thickness layer, need only one width.
    pub fn used_spacing(&self) -> f64 {
        let widths = if self.style == Style::Lines && self.thickness.is_empty() { 2.5 } else { 1.0 };
        self.spacing.max(widths * self.width)
    }

    pub fn is_weighted(&self) -> bool {
        !self.weights.is_empty() && self.weighted_colors().next().is_some()
    }

    /// Returns the ink's colors whose weight is above 0, each with its weight.
    pub fn weighted_colors(&self) -> impl Iterator<Item = (Rgba, f64)> {
        let weights = self.weights.iter().copied().chain(std::iter::repeat(1.0));
        self.ink.stops().iter().map(|stop| stop.color).zip(weights).filter(|(_, weight)| *weight > 0.0)
    }

    /// Returns whether a density or a thickness layer makes parts of the picture lighter or darker.
    pub fn has_tones(&self) -> bool {
        !self.density.is_empty() || !self.thickness.is_empty()
    }

    pub fn has_many_widths(&self) -> bool {
        self.variety > 0.0 || !self.thickness.is_empty()
    }

    /// Returns whether a trail's look depends on where it ends.
    pub fn shapes_ends(&self) -> bool {
        self.taper > 0.0 || self.ends == Ends::Round || self.blocks > 0 || self.shortest < 1.0
    }

    /// Returns whether the trails are in permanent ink: a picture that is drawn from step 0, and then finished.
    pub fn is_drawing(&self) -> bool {
        self.style == Style::Trails && self.fade == 0
    }

    /// Returns whether the trails fade: a stream that has always been running.
    pub fn is_stream(&self) -> bool {
        self.style == Style::Trails && self.fade > 0
    }
}
