//! The few controls that each purpose of a file needs.

use super::{
    assets::{self, Asset},
    layouts::Way,
    purposes::{Choices, Purpose, millimeters_per_unit},
};
use crate::{
    app::{
        action::Action,
        widgets::{
            fields::{checkbox, drop_down, row},
            form::Form,
            primary_button, segments,
        },
    },
    color::Palette,
    export::{Format, Frames, paper::PAPERS},
    flow::Style,
    geometry::Size,
    plan::Plan,
    scene::{Map, Mode},
    view::MAX_STEPS,
};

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

/// For a still scene that is made to loop.
const USUAL_RATE: f64 = 0.25;
fn ask_for_size(form: &mut Form, size: Size) {
    form.set("canvas.width", size.width);
    form.set("canvas.height", size.height);
}

impl Choices {
    pub fn controls(&mut self, form: &mut Form) {
        let is_flow = form.scene.mode == Mode::Flow;
        match self.purpose {
            Purpose::Picture => {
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
        let may_be_clear = matches!(self.purpose, Purpose::Picture | Purpose::Print | Purpose::Animation);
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
    pub(super) fn size(&mut self, form: &mut Form, sizes: &[(String, Size)]) -> Option<usize> {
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
