//! The export dialog's controls for each purpose of a file.

use noisefield_engine::{
    base::geometry::Size,
    export::{Format, Frames, paper::PAPERS},
    model::{flow::Style, page::Fit, view::MAX_STEPS},
    plan::Plan,
    scene::{Map, Mode, Scene, keys},
    values::color::Palette,
};

use super::{
    engine_assets::{self, Asset},
    plotter::{self, millimeters_per_unit},
    purposes::{Choices, Purpose},
    series_layout::SeriesLayout,
};
use crate::app::{
    actions::action::Action,
    widgets::{
        fields::{checkbox, drop_down, row},
        form::Form,
        primary_button, segments,
    },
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
const FILM_FORMATS: [(Format, &str); 5] = [
    (Format::Apng, "APNG"),
    (Format::Gif, "GIF"),
    (Format::Mp4, "MP4"),
    (Format::Webm, "WebM"),
    (Format::Mov, "ProRes"),
];

/// The `view.rate` that a still scene gets when the user turns on its loop.
const DEFAULT_RATE: f64 = 0.25;

fn set_canvas_size(form: &mut Form, size: Size) {
    form.set(keys::canvas::WIDTH, size.width);
    form.set(keys::canvas::HEIGHT, size.height);
}

/// Shows the frame rate's slider, and a list of the rates that editors use.
fn choose_frame_rate(form: &mut Form) {
    const RATES: [(&str, f64); 8] = [
        ("23.976, film on video", 23.976),
        ("24, film", 24.0),
        ("25, PAL", 25.0),
        ("29.97, NTSC", 29.97),
        ("30, screens", 30.0),
        ("50, smooth PAL", 50.0),
        ("59.94, smooth NTSC", 59.94),
        ("60, smooth screens", 60.0),
    ];
    form.control(keys::export::FPS);
    let current = RATES.iter().find(|(_, rate)| *rate == form.scene.export.fps).map_or("Custom", |(name, _)| name);
    if let Some(index) =
        row(form.ui, "Standard", |ui| drop_down(ui, "Standard", current, &RATES.map(|(name, _)| name))).1
    {
        form.set(keys::export::FPS, RATES[index].1);
    }
}

impl Choices {
    /// Shows the controls that the chosen purpose needs.
    pub fn controls(&mut self, form: &mut Form) {
        let is_flow = form.scene.mode == Mode::Flow;
        match self.purpose {
            Purpose::Picture => {
                self.choose_format(form, &PICTURE_FORMATS);
                self.choose_screen_size(form);
            }
            Purpose::Print => {
                let formats =
                    [(Format::Png, "PNG"), (Format::Tiff, "TIFF"), (Format::Jpeg, "JPEG"), (Format::Pdf, "PDF")];
                self.choose_format(form, &formats[..if form.scene.is_lines() { 4 } else { 3 }]);
                self.paper_controls(form);
                form.control(keys::export::BLEED);
            }
            Purpose::Engine => self.engine_controls(form),
            Purpose::Series => self.series_controls(form),
            Purpose::Comparison => {
                self.choose_format(form, &PICTURE_FORMATS);
                self.width_and_height(form);
                form.controls(&[keys::export::LABELS, keys::export::GAP]);
            }
            Purpose::Animation => self.animation_controls(form),
            Purpose::Plotter => self.plotter_controls(form),
            Purpose::Slides => {
                self.choose_format(form, &FILM_FORMATS);
                self.choose_screen_size(form);
                choose_frame_rate(form);
                form.control_labeled(keys::export::CAPTIONS, "Titles");
                return;
            }
            Purpose::Code => {}
        }
        let may_be_transparent = matches!(self.purpose, Purpose::Picture | Purpose::Print | Purpose::Animation);
        form.control_if(is_flow && may_be_transparent, keys::export::TRANSPARENT);
        let uses_samples = !self.format.abilities().is_vector
            && form.scene.map() == Map::Color
            && Plan::of(form.scene).color.shows_values();
        form.control_if(uses_samples, keys::canvas::SAMPLES);
        let can_carry_images = form.scene.has_images() && self.format.abilities().carries_scene;
        let offers_scene =
            self.purpose != Purpose::Comparison && (can_carry_images || !form.scene.export.carries_scene);
        form.control_if(offers_scene, keys::export::SCENE);
    }

    /// Shows a row of buttons for `formats`. If the current format is not among them, it switches to the first.
    fn choose_format(&mut self, form: &mut Form, formats: &[(Format, &str)]) {
        let labels: Vec<&str> = formats.iter().map(|(_, label)| *label).collect();
        let current = formats.iter().position(|(format, _)| *format == self.format);
        let (_, clicked) = row(form.ui, "Format", |ui| segments(ui, &labels, current));
        self.format = formats[clicked.or(current).unwrap_or(0)].0;
    }

    /// Shows a list of named sizes, and the width and height. Returns the index of the size that the user chose.
    pub fn choose_size(&mut self, form: &mut Form, sizes: &[(String, Size)]) -> Option<usize> {
        let labels: Vec<&str> = sizes.iter().map(|(name, _)| name.as_str()).collect();
        let current_label = sizes
            .iter()
            .position(|(_, size)| *size == form.scene.canvas.size())
            .map_or("Custom", |index| labels[index]);
        let chosen = row(form.ui, "Size", |ui| drop_down(ui, "Size", current_label, &labels)).1;
        if let Some(index) = chosen {
            set_canvas_size(form, sizes[index].1);
            if self.locked_shape.is_some() {
                self.locked_shape = Some(sizes[index].1);
            }
        }
        self.width_and_height(form);
        chosen
    }

    /// Shows the choice between fitting, cropping and redrawing, if the page has another shape than the drawing.
    fn choose_fit(&mut self, form: &mut Form) {
        if matches!(self.purpose, Purpose::Engine | Purpose::Slides)
            || self.chosen_canvas.has_shape_of(form.scene.canvas.size())
        {
            return;
        }
        let current = if self.redraws { Fit::ALL.len() } else { form.scene.canvas.fit as usize };
        let (label, chosen) = row(form.ui, "Drawing", |ui| segments(ui, &["Fit", "Fill", "Redraw"], Some(current)));
        let Some(chosen) = chosen else {
            label.on_hover_text("Fit and Fill keep the very drawing that you chose. Redraw lays it out again.");
            return;
        };
        self.redraws = chosen == Fit::ALL.len();
        if let Some(&fit) = Fit::ALL.get(chosen) {
            form.set(keys::canvas::FIT, fit);
        }
    }

    /// Shows the canvas's width and height, and the checkbox that locks their ratio.
    fn width_and_height(&mut self, form: &mut Form) {
        form.controls(&[keys::canvas::WIDTH, keys::canvas::HEIGHT]);
        let mut is_locked = self.locked_shape.is_some();
        let (_, response) = row(form.ui, "Keep shape", |ui| checkbox(ui, "Keep shape", &mut is_locked));
        if response.changed() {
            self.locked_shape = is_locked.then_some(form.scene.canvas.size());
        }
        self.choose_fit(form);
    }

    fn choose_screen_size(&mut self, form: &mut Form) {
        self.choose_size(form, &SCREENS.map(|(name, size)| (name.to_owned(), size)));
    }

    fn paper_controls(&mut self, form: &mut Form) {
        let labels = [&PAPERS.map(|(name, _)| name)[..], &["Custom"]].concat();
        let current_label = labels[self.paper.unwrap_or(PAPERS.len())];
        let (_, chosen_paper) = row(form.ui, "Paper", |ui| drop_down(ui, "Paper", current_label, &labels));
        if let Some(index) = chosen_paper {
            self.paper = (index < PAPERS.len()).then_some(index);
            self.locked_shape = None;
        }
        let Size { width, height } = form.scene.canvas.size();
        let orientation = usize::from(height > width);
        let (_, chosen) = row(form.ui, "Orientation", |ui| segments(ui, &["Landscape", "Portrait"], Some(orientation)));
        if chosen.is_some_and(|chosen| chosen != orientation) {
            set_canvas_size(form, Size::new(height, width));
            if self.locked_shape.is_some() {
                self.locked_shape = Some(Size::new(height, width));
            }
        }
        form.control_if(self.purpose == Purpose::Print || self.paper.is_none(), keys::export::DPI);
        if self.paper.is_none() {
            self.width_and_height(form);
        } else {
            self.choose_fit(form);
        }
    }

    fn engine_controls(&mut self, form: &mut Form) {
        if let Some(asset) = self.asset.choose(form) {
            // Each asset starts from the studio's canvas, so that a mesh's small size does not stay behind.
            let mut prepared = Scene { canvas: self.chosen_canvas.clone(), ..form.scene.clone() };
            asset.prepare(&mut prepared);
            self.asset = asset;
            self.format = asset.formats(&prepared)[0].0;
            self.locked_shape = Some(prepared.canvas.size());
            form.actions.push(Action::ReplaceScene(prepared.into()));
            return;
        }
        self.asset.content_controls(form);
        self.choose_format(form, self.asset.formats(form.scene));
        if self.asset == Asset::Volume {
            engine_assets::volume_controls(form, self.format);
            return;
        }
        let sizes = self.asset.sizes(form.scene);
        let named_sizes: Vec<_> = sizes.iter().map(|size| (size.name.clone(), size.pixels)).collect();
        if let Some(chosen) = self.choose_size(form, &named_sizes) {
            sizes[chosen].set_conventions(form);
        }
        self.asset.option_controls(form, self.format);
    }

    /// Shows the choice between a film, numbered files and a sheet, and the controls of the chosen layout.
    fn layout_controls(&mut self, form: &mut Form) {
        let is_series = self.purpose == Purpose::Series;
        let current = SeriesLayout::of(form.scene, self.format);
        let names = ["Film", "Numbered", if is_series { "Sheet" } else { "Flipbook" }];
        let (_, clicked) = row(form.ui, "Write as", |ui| segments(ui, &names, Some(current as usize)));
        let chosen = clicked.map(|index| SeriesLayout::ALL[index]);
        if let Some(chosen) = chosen.filter(|&chosen| chosen != current) {
            let mut laid_out = form.scene.clone();
            chosen.prepare(&mut laid_out, self.full_size);
            self.format = if chosen == SeriesLayout::Film { Format::Apng } else { Format::Png };
            self.locked_shape = Some(laid_out.canvas.size());
            form.actions.push(Action::ReplaceScene(laid_out.into()));
            return;
        }
        match current {
            SeriesLayout::Film => self.choose_format(form, &FILM_FORMATS),
            SeriesLayout::Numbered if !is_series => {}
            SeriesLayout::Numbered | SeriesLayout::Sheet => self.choose_format(form, &PICTURE_FORMATS),
        }
        if current != SeriesLayout::Sheet {
            self.choose_screen_size(form);
            return;
        }
        form.controls(&[keys::export::SHEET, keys::export::LABELS, keys::export::GAP]);
        form.ui.weak("Each cell");
        self.width_and_height(form);
    }

    fn series_controls(&mut self, form: &mut Form) {
        self.layout_controls(form);
        if self.format.abilities().is_animated {
            choose_frame_rate(form);
            form.control(keys::export::CAPTIONS);
        }
    }

    fn animation_controls(&mut self, form: &mut Form) {
        self.layout_controls(form);
        form.control_if(form.scene.mode != Mode::Planet, keys::view::RATE);
        if !form.scene.is_drawing() {
            let is_loop_turned_on = form.loop_in_seconds();
            if is_loop_turned_on && form.scene.mode != Mode::Planet && !form.scene.moves() {
                form.set(keys::view::RATE, DEFAULT_RATE);
            }
        }
        if form.scene.export.sheet_grid().is_some() {
            return;
        }
        choose_frame_rate(form);
        form.control_if(self.format.abilities().is_animated && !form.scene.tracks.is_empty(), keys::export::CAPTIONS);
        let count = Frames::new(form.scene).count_for_duration();
        let has_frame_count = form.scene.export.frames > 0;
        let length =
            row(form.ui, "Length", |ui| segments(ui, &["Automatic", "In frames"], Some(has_frame_count.into()))).1;
        if let Some(chosen) = length {
            // The first button, Automatic, sets 0 frames. The second starts from the current count.
            form.set(keys::export::FRAMES, (chosen as u32 * count).min(MAX_STEPS as u32));
        }
        form.control_if(has_frame_count, keys::export::FRAMES);
    }

    fn plotter_controls(&mut self, form: &mut Form) {
        self.choose_format(form, &[(Format::Svg, "SVG"), (Format::Pdf, "PDF")]);
        self.paper_controls(form);
        let flow = &form.scene.flow;
        if !form.scene.is_lines() {
            // Contour lines look most like a texture, and lines along the field look most like a flow.
            let style = if form.scene.mode == Mode::Flow { Style::Lines } else { Style::Contours };
            if form.ui.add(primary_button(&format!("Draw this noise as {}", style.name()))).clicked() {
                let mut lines = Scene { mode: Mode::Flow, ..form.scene.clone() };
                lines.flow.style = style;
                if style == Style::Contours && lines.color.contours > 0 {
                    _ = lines.set_value(keys::flow::LEVELS, lines.color.contours);
                    lines.flow.ink = Palette::even(&[lines.color.contour_color]);
                }
                plotter::prepare(&mut lines);
                form.actions.push(Action::ReplaceScene(lines.into()));
            }
            return;
        }
        form.control(keys::export::PEN);
        form.heading("The lines");
        let lengths = [
            (keys::flow::WIDTH, true),
            (keys::flow::SPACING, flow.has_spacing()),
            (keys::flow::GAP, flow.is_packed()),
            (keys::flow::LENGTH, flow.style == Style::Lines),
            (keys::flow::MARGIN, true),
        ];
        for (key, is_relevant) in lengths {
            if is_relevant {
                form.in_millimeters(key, millimeters_per_unit(form.scene));
            }
        }
        form.control_if(flow.style == Style::Contours, keys::flow::LEVELS);
        let has_pens = flow.ink.stops().len() > 1 && !flow.is_weighted() || form.scene.inking_image().is_some();
        form.control_if(has_pens, keys::flow::PENS);
        form.control(keys::flow::INK);
        form.control_labeled(keys::flow::PAPER, "Paper color");
    }
}
