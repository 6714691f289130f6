//! A view of a scene's generated code, with syntax colors. The code is regenerated when the scene changes.

use egui::{FontId, Label, ScrollArea, TextFormat, Ui, Visuals, text::LayoutJob};
use noisefield_engine::{
    base::error::Result,
    code::{CodeOptions, Language, listing, tokens},
    scene::Scene,
    work::jobs::{Jobs, Latest, Priority},
};

use super::segments;
use crate::app::window::theme;

/// The words to highlight, in all languages together, separated by spaces.
const KEYWORDS: &str = "as const def f32 float fn for from function highp i32 if import in int let precision \
                        return static struct u32 uint uniform use var void";

/// A scrolling view of the code that a background job generates for a scene.
pub struct CodeView {
    pub options: CodeOptions,
    code: Latest<(Scene, CodeOptions), Result<String>>,
}

impl CodeView {
    pub fn new(language: Language) -> Self {
        Self { options: CodeOptions::new(language, false), code: Latest::new(Priority::Answer) }
    }

    /// Shows a row of buttons that choose the language.
    pub fn choose_language(&mut self, ui: &mut Ui) {
        let labels: Vec<_> = Language::ALL.iter().map(|language| language.label()).collect();
        if let Some(chosen) = segments(ui, &labels, Some(self.options.language as usize)) {
            self.options.language = Language::ALL[chosen];
        }
    }

    /// Shows the choice of whether the code also draws. A sketch for p5 always does.
    pub fn choose_drawing(&mut self, ui: &mut Ui) {
        if self.options.language != Language::P5 {
            ui.checkbox(&mut self.options.draws, "Draw it too")
                .on_hover_text("Adds the palette to the code, and a few lines that draw the picture");
        }
    }

    /// Requests the code for `scene`, and returns it once it is ready. Never returns an older scene's code, and returns
    /// `None` if no code can be generated for this scene.
    pub fn fresh_text(&mut self, scene: &Scene, jobs: &Jobs) -> Option<&str> {
        let key = (scene.clone(), self.options.clone());
        self.code.get_fresh(jobs, &key, |(scene, options), _| listing(scene, options))?.as_deref().ok()
    }

    /// Returns the code that is on screen. While a scene plays, that code is one frame behind.
    pub fn shown_text(&self) -> Option<&str> {
        self.code.last()?.as_deref().ok()
    }

    /// Shows the code, filling all of the available space.
    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, jobs: &Jobs, font_size: f32) {
        self.fresh_text(scene, jobs);
        match self.code.last() {
            Some(Ok(code)) => show_text(ui, code, self.options.language, font_size),
            Some(Err(error)) => {
                let message = scene.with_labels(&format!("There is no code: {error}."));
                framed(ui, |ui| _ = ui.add(Label::new(message).wrap()));
            }
            None => framed(ui, |_| {}),
        }
    }
}

/// Shows a text as code, filling all of the available space.
pub fn show_text(ui: &mut Ui, code: &str, language: Language, font_size: f32) {
    framed(ui, |ui| show_lines(ui, code, language, &FontId::monospace(font_size)));
}

fn framed(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let frame = egui::Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(theme::RADIUS).inner_margin(8);
    frame.show(ui, |ui| {
        ui.set_min_size(ui.available_size());
        contents(ui);
    });
}

/// Splits code into lines, and shortens each long table of numbers to its first line and a comment. A full table would
/// push the functions out of sight.
fn fold_tables(code: &str, language: Language) -> Vec<String> {
    let is_table_row = |line: &str| line.trim_start().trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
    let lines: Vec<_> = code.lines().collect();
    let runs = lines.chunk_by(|line, next| is_table_row(line) && is_table_row(next)).flat_map(|run| match run {
        [first, rest @ ..] if rest.len() > 2 => {
            vec![
                first.to_string(),
                format!("    {} … and {} more lines, which a copy has", language.comment_mark(), rest.len()),
            ]
        }
        _ => run.iter().map(ToString::to_string).collect(),
    });
    runs.collect()
}

fn show_lines(ui: &mut Ui, code: &str, language: Language, font: &FontId) {
    let lines = fold_tables(code, language);
    let height = ui.fonts_mut(|fonts| fonts.row_height(font));
    ui.spacing_mut().item_spacing.y = 2.0;
    ScrollArea::both().id_salt("code").auto_shrink(false).show_rows(ui, height, lines.len(), |ui, rows| {
        for line in &lines[rows] {
            ui.add(Label::new(highlighted(line, language, font, ui.visuals())).selectable(true).extend());
        }
    });
}

/// Lays out one line of code, with colors for keywords, numbers, constants and comments.
fn highlighted(line: &str, language: Language, font: &FontId, visuals: &Visuals) -> LayoutJob {
    let comment_start = format!("{} ", language.comment_mark());
    let (code, comment) = line.split_at(line.find(&comment_start).unwrap_or(line.len()));
    let themed = |dark, light| theme::themed_color(visuals.dark_mode, dark, light);
    let color_of = |token: &str| match token {
        _ if KEYWORDS.split(' ').any(|keyword| keyword == token) => theme::accent_ink(visuals),
        _ if token.starts_with(|c: char| c.is_ascii_digit()) => themed(0xe8_b0_6e, 0xa3_52_00),
        _ if token.len() > 1 && !token.contains(char::is_lowercase) => themed(0x6c_d0_c4, 0x00_73_6b),
        _ => visuals.strong_text_color(),
    };
    let mut job = LayoutJob::default();
    for (text, color) in
        tokens(code).map(|token| (token, color_of(token))).chain([(comment, visuals.weak_text_color())])
    {
        job.append(text, 0.0, TextFormat::simple(font.clone(), color));
    }
    job
}
