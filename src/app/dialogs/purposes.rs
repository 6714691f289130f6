//! What a file can be for, and the few controls that each purpose needs.

use super::{
    assets::{self, Asset},
    layouts::{self, Way},
};
use crate::{
    app::{
        action::Action,
        editing::settle_overrides,
        widgets::{
            fields::{checkbox, drop_down, row},
            form::Form,
            primary_button, segments,
        },
    },
    color::Palette,
    export::{
        Format, Frames,
        paper::{PAPERS, millimeters_of, pixels_for},
    },
    flow::Style,
    geometry::{CANVAS_WIDTH, Size},
    plan::Plan,
    scene::{Map, Mode, Sampling, Scene},
    view::{MAX_SIDE, MAX_STEPS},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Screen,
    Print,
    Engine,
    Animation,
    Plotter,
    Code,
    /// These two are reached from Explore and from a comparison.
    Series,
    Comparison,
}

const SCREENS: [(&str, Size); 9] = [
    ("HD, 1280 × 720", Size::new(1280, 720)),
    ("Full HD, 1920 × 1080", Size::new(1920, 1080)),
    ("4K, 3840 × 2160", Size::new(3840, 2160)),
    ("8K, 7680 × 4320", Size::new(7680, 4320)),
    ("Square, 1080 × 1080", Size::new(1080, 1080)),
    ("Portrait, 1080 × 1350", Size::new(1080, 1350)),
    ("Story, 1080 × 1920", Size::new(1080, 1920)),
    ("Large square, 2048 × 2048", Size::new(2048, 2048)),
    ("Phone, 1440 × 2560", Size::new(1440, 2560)),
];

const PICTURE_FORMATS: [(Format, &str); 3] = [(Format::Png, "PNG"), (Format::Jpeg, "JPEG"), (Format::Webp, "WebP")];
const FILM_FORMATS: [(Format, &str); 4] =
    [(Format::Apng, "APNG"), (Format::Gif, "GIF"), (Format::Mp4, "MP4"), (Format::Webm, "WebM")];

const PRINT_DPI: f64 = 300.0;
/// For a still scene that is made to loop.
const USUAL_RATE: f64 = 0.25;
const A4: usize = 1;

/// The choices of the dialog that are no keys of the scene.
pub struct Choices {
    pub purpose: Purpose,
    pub format: Format,
    paper: Option<usize>,
    keeps_shape: Option<Size>,
    pub asset: Asset,
    /// The size to go back to from a sheet's cells.
    full_size: Size,
}

fn resize(scene: &mut Scene, size: Size) {
    scene.canvas.width = size.width.min(MAX_SIDE);
    scene.canvas.height = size.height.min(MAX_SIDE);
}

fn ask_for_size(form: &mut Form, size: Size) {
    form.set("canvas.width", size.width);
    form.set("canvas.height", size.height);
}

impl Purpose {
    pub const ALL: [(Self, &str); 6] = [
        (Self::Screen, "Picture"),
        (Self::Print, "Print"),
        (Self::Engine, "Game engine"),
        (Self::Animation, "Animation"),
        (Self::Plotter, "Pen plotter"),
        (Self::Code, "Code"),
    ];

    /// Starts from the studio's scene, and changes what this purpose calls for.
    pub fn begin(self, scene: &mut Scene) -> Choices {
        let full_size = scene.canvas.size();
        scene.export.clear_parts();
        scene.export.set_map(if self == Self::Engine { Map::Height } else { Map::Color });
        settle_overrides(scene);
        match self {
            Self::Series => Way::Sheet.begin(scene, full_size),
            _ => scene.export.clear_series(),
        }
        if self == Self::Comparison {
            layouts::label(scene);
        }
        // Tracks that don't loop are shown from their start.
        if self == Self::Animation && !scene.tracks.is_empty() && scene.view.period == 0 {
            scene.view.step = 0.0;
        }
        if scene.mode == Mode::Flow && scene.export.map() == Map::Color {
            scene.export.sampling = Sampling::Pixels;
        }
        scene.export.transparent &= self != Self::Engine;
        let on_paper = matches!(self, Self::Print | Self::Plotter);
        let current = |&paper: &usize| paper_size(scene, paper) == scene.canvas.size();
        let paper = on_paper.then(|| (0..PAPERS.len()).find(current));
        if paper == Some(None) {
            scene.export.dpi = PRINT_DPI;
            resize(scene, paper_size(scene, A4));
        }
        let asset = Asset::usual(scene);
        if self == Self::Engine {
            asset.begin(scene);
        }
        if self == Self::Plotter {
            // A plot has no backdrop, so its preview must have none.
            scene.flow.backdrop = 0.0;
        }
        scene.export.pen = if self == Self::Plotter { usual_pen(scene) } else { 0.0 };
        if self != Self::Print {
            scene.export.bleed = 0.0;
        }
        let format = match self {
            Self::Animation => Format::Apng,
            Self::Plotter => Format::Svg,
            _ => Format::Png,
        };
        Choices {
            purpose: self,
            format,
            paper: paper.map(|paper| paper.unwrap_or(A4)),
            keeps_shape: Some(scene.canvas.size()),
            asset,
            full_size,
        }
    }
}

fn millimeters_per_unit(scene: &Scene) -> f64 {
    millimeters_of(scene)[0] / CANVAS_WIDTH
}

/// The scene's own, or one as wide as its lines, or a common fineliner to hatch with.
fn usual_pen(scene: &Scene) -> f64 {
    let line = (scene.flow.width * millimeters_per_unit(scene) * 20.0).round() / 20.0;
    match scene.export.pen {
        0.0 if line <= 0.8 && !scene.flow.has_many_widths() => line.max(0.05),
        0.0 => 0.4,
        own => own,
    }
}

/// The way round that the canvas is.
fn paper_size(scene: &Scene, paper: usize) -> Size {
    let [short, long] = PAPERS[paper].1;
    pixels_for(if scene.canvas.width >= scene.canvas.height { [long, short] } else { [short, long] }, scene.export.dpi)
}

impl Choices {
    /// Keeps the draft to its paper or its shape, after the edits that have led to it from `before`.
    pub fn follow(&self, before: &Scene, draft: &mut Scene) {
        let [old, new] = [before.canvas.size(), draft.canvas.size()];
        layouts::keep_room(before, draft);
        if let Some(paper) = self.paper {
            resize(draft, paper_size(draft, paper));
        } else if let Some(shape) = self.keeps_shape.filter(|_| new != old) {
            let factors = new.as_vector() / shape.as_vector();
            resize(draft, shape.scaled(if new.width == old.width { factors.y } else { factors.x }));
        }
        settle_overrides(draft);
    }

    pub fn controls(&mut self, form: &mut Form) {
        let is_flow = form.scene.mode == Mode::Flow;
        match self.purpose {
            Purpose::Screen => {
                self.formats(form, &PICTURE_FORMATS);
                self.screen_size(form);
            }
            Purpose::Print => {
                let formats =
                    [(Format::Png, "PNG"), (Format::Tiff, "TIFF"), (Format::Jpeg, "JPEG"), (Format::Pdf, "PDF")];
                self.formats(form, &formats[..if form.scene.is_lines() { 4 } else { 3 }]);
                self.paper(form);
                form.control("export.bleed");
            }
            Purpose::Engine => self.engine(form),
            Purpose::Series => self.series(form),
            Purpose::Comparison => {
                self.formats(form, &PICTURE_FORMATS);
                self.sides(form);
                form.controls(&["export.labels", "export.gap"]);
            }
            Purpose::Animation => self.animation(form),
            Purpose::Plotter => self.plotter(form),
            Purpose::Code => {}
        }
        let may_be_clear = matches!(self.purpose, Purpose::Screen | Purpose::Print | Purpose::Animation);
        form.control_if(is_flow && may_be_clear, "export.transparent");
        let is_smoothed = !self.format.abilities().is_vector
            && form.scene.export.map() == Map::Color
            && Plan::of(form.scene).color.shows_values();
        form.control_if(is_smoothed, "canvas.samples");
        form.control_if(
            self.purpose != Purpose::Comparison
                && (form.scene.has_images() && self.format.abilities().carries_scene
                    || !form.scene.export.carries_scene),
            "export.scene",
        );
    }

    fn formats(&mut self, form: &mut Form, formats: &[(Format, &str)]) {
        let labels: Vec<&str> = formats.iter().map(|(_, label)| *label).collect();
        let chosen = formats.iter().position(|(format, _)| *format == self.format);
        self.format = formats[row(form.ui, "Format", |ui| segments(ui, &labels, chosen)).1.or(chosen).unwrap_or(0)].0;
    }

    /// A list of sizes, and the two sides. Gives the entry that was chosen.
    fn size(&mut self, form: &mut Form, sizes: &[(String, Size)]) -> Option<usize> {
        let labels: Vec<&str> = sizes.iter().map(|(name, _)| name.as_str()).collect();
        let shown = sizes
            .iter()
            .position(|(_, size)| *size == form.scene.canvas.size())
            .map_or("Custom", |index| labels[index]);
        let chosen = row(form.ui, "Size", |ui| drop_down(ui, "Size", shown, &labels)).1;
        if let Some(index) = chosen {
            ask_for_size(form, sizes[index].1);
            self.keeps_shape = self.keeps_shape.and(Some(sizes[index].1));
        }
        self.sides(form);
        chosen
    }

    fn sides(&mut self, form: &mut Form) {
        form.controls(&["canvas.width", "canvas.height"]);
        let mut keeps = self.keeps_shape.is_some();
        if row(form.ui, "Keep shape", |ui| checkbox(ui, "Keep shape", &mut keeps)).1.changed() {
            self.keeps_shape = keeps.then_some(form.scene.canvas.size());
        }
    }

    fn screen_size(&mut self, form: &mut Form) {
        self.size(form, &SCREENS.map(|(name, size)| (name.to_owned(), size)));
    }

    fn paper(&mut self, form: &mut Form) {
        let labels = [&PAPERS.map(|(name, _)| name)[..], &["Custom"]].concat();
        if let Some(index) =
            row(form.ui, "Paper", |ui| drop_down(ui, "Paper", labels[self.paper.unwrap_or(PAPERS.len())], &labels)).1
        {
            self.paper = (index < PAPERS.len()).then_some(index);
            self.keeps_shape = None;
        }
        let Size { width, height } = form.scene.canvas.size();
        let way = usize::from(height > width);
        let (_, chosen) = row(form.ui, "Way round", |ui| segments(ui, &["Landscape", "Portrait"], Some(way)));
        if chosen.is_some_and(|chosen| chosen != way) {
            ask_for_size(form, Size::new(height, width));
            self.keeps_shape = self.keeps_shape.and(Some(Size::new(height, width)));
        }
        form.control_if(self.purpose == Purpose::Print || self.paper.is_none(), "export.dpi");
        if self.paper.is_none() {
            self.sides(form);
        }
    }

    fn engine(&mut self, form: &mut Form) {
        if let Some(asset) = self.asset.choose(form) {
            let mut begun = form.scene.clone();
            asset.begin(&mut begun);
            self.asset = asset;
            self.format = asset.formats(&begun)[0].0;
            self.keeps_shape = Some(begun.canvas.size());
            return form.actions.push(Action::Replace(begun.into()));
        }
        self.asset.contents(form);
        self.formats(form, self.asset.formats(form.scene));
        if self.asset == Asset::Volume {
            return assets::volume(form, self.format);
        }
        let sizes = self.asset.sizes(form.scene);
        let named: Vec<_> = sizes.iter().map(|size| (size.name.clone(), size.pixels)).collect();
        if let Some(chosen) = self.size(form, &named) {
            sizes[chosen].set_conventions(form);
        }
        self.asset.options(form, self.format);
    }

    /// Any series is one film, numbered files or one sheet.
    fn layout(&mut self, form: &mut Form) {
        let is_series = self.purpose == Purpose::Series;
        let current = Way::of(form.scene, self.format);
        let names = ["Film", "Numbered", if is_series { "Sheet" } else { "Flipbook" }];
        let chosen =
            row(form.ui, "Write as", |ui| segments(ui, &names, Some(current as usize))).1.map(|index| Way::ALL[index]);
        if let Some(chosen) = chosen.filter(|&chosen| chosen != current) {
            let mut laid_out = form.scene.clone();
            chosen.begin(&mut laid_out, self.full_size);
            self.format = if chosen == Way::Film { Format::Apng } else { Format::Png };
            self.keeps_shape = Some(laid_out.canvas.size());
            return form.actions.push(Action::Replace(laid_out.into()));
        }
        match current {
            Way::Film => self.formats(form, &FILM_FORMATS),
            Way::Numbered if !is_series => {}
            Way::Numbered | Way::Sheet => self.formats(form, &PICTURE_FORMATS),
        }
        if current != Way::Sheet {
            return self.screen_size(form);
        }
        form.controls(&["export.sheet", "export.labels", "export.gap"]);
        form.ui.weak("Each cell");
        self.sides(form);
    }

    fn series(&mut self, form: &mut Form) {
        self.layout(form);
        form.control_if(self.format.abilities().is_animated, "export.fps");
    }

    fn animation(&mut self, form: &mut Form) {
        self.layout(form);
        form.control_if(form.scene.mode != Mode::Planet, "view.rate");
        if !form.scene.is_drawing() && form.loop_in_seconds() && form.scene.mode != Mode::Planet && !form.scene.moves()
        {
            form.set("view.rate", USUAL_RATE);
        }
        if form.scene.export.grid().is_some() {
            return;
        }
        form.control("export.fps");
        let count = Frames::new(form.scene).count;
        let is_set = form.scene.export.frames > 0;
        let length = row(form.ui, "Length", |ui| segments(ui, &["Automatic", "In frames"], Some(is_set.into()))).1;
        if let Some(chosen) = length {
            form.set("export.frames", (chosen as u32 * count).min(MAX_STEPS as u32));
        }
        form.control_if(is_set, "export.frames");
    }

    fn plotter(&mut self, form: &mut Form) {
        self.formats(form, &[(Format::Svg, "SVG"), (Format::Pdf, "PDF")]);
        self.paper(form);
        let flow = &form.scene.flow;
        if !form.scene.is_lines() {
            // A texture's picture lies in its levels, and a flow's in its field.
            let style = if form.scene.mode == Mode::Flow { Style::Lines } else { Style::Contours };
            if form.ui.add(primary_button(&format!("Draw this noise as {}", style.name()))).clicked() {
                form.set("mode", Mode::Flow);
                form.set("flow.style", style);
                let color = &form.scene.color;
                if style == Style::Contours && color.contours > 0 {
                    form.set("flow.levels", color.contours);
                    form.set("flow.ink", Palette::even(&[color.contour_color]));
                }
            }
            return;
        }
        form.control("export.pen");
        let lengths = [
            ("flow.width", true),
            ("flow.spacing", flow.has_spacing()),
            ("flow.gap", flow.is_packed()),
            ("flow.length", flow.style == Style::Lines),
            ("flow.margin", true),
        ];
        for (key, _) in lengths.into_iter().filter(|(_, matters)| *matters) {
            form.in_millimeters(key, millimeters_per_unit(form.scene));
        }
        form.control_if(flow.style == Style::Contours, "flow.levels");
        let has_pens = flow.ink.stops().len() > 1 && !flow.is_weighted() || form.scene.inking_image().is_some();
        form.control_if(has_pens, "flow.pens");
    }
}
