//! A scene's code, in colors. It follows the scene.

use egui::{FontId, Label, ScrollArea, TextFormat, Ui, Visuals, text::LayoutJob};

use super::segments;
use crate::{
    app::theme,
    code::{CodeOptions, Language, listing, tokens},
    error::Result,
    jobs::{Jobs, Latest, Priority},
    scene::Scene,
};

const KEYWORDS: &str = "as const def f32 float fn for from function highp i32 if import in int let precision return static u32 uint var void";

pub struct CodeView {
    pub options: CodeOptions,
    code: Latest<(Scene, CodeOptions), Result<String>>,
}

impl CodeView {
    pub fn new(language: Language) -> Self {
        Self { options: CodeOptions { language, draws: false }, code: Latest::new(Priority::Answer) }
    }

    pub fn choose_language(&mut self, ui: &mut Ui) {
        let labels: Vec<_> = Language::ALL.iter().map(|language| language.label()).collect();
        if let Some(chosen) = segments(ui, &labels, Some(self.options.language as usize)) {
            self.options.language = Language::ALL[chosen];
        }
    }

    /// `None` until it is that of this very scene, and if there can be none.
    pub fn fresh_text(&mut self, scene: &Scene, jobs: &Jobs) -> Option<&str> {
        let key = (scene.clone(), self.options);
        self.code.get_fresh(jobs, &key, |(scene, options), _| listing(scene, *options))?.as_deref().ok()
    }

    /// What is in view. While a scene plays, that is a frame behind.
    pub fn shown_text(&self) -> Option<&str> {
        self.code.last()?.as_deref().ok()
    }

    /// Fills the room that it is given.
    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, jobs: &Jobs, font_size: f32) {
        self.fresh_text(scene, jobs);
        let frame = egui::Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(theme::RADIUS).inner_margin(8);
        frame.show(ui, |ui| {
            ui.set_min_size(ui.available_size());
            match self.code.last() {
                Some(Ok(code)) => show_lines(ui, code, self.options.language, &FontId::monospace(font_size)),
                Some(Err(error)) => _ = ui.add(Label::new(format!("There is no code: {error}.")).wrap()),
                None => {}
            }
        });
    }
}

/// A table would push the functions out of sight, so only its first line shows.
fn folded(code: &str, language: Language) -> Vec<String> {
    let is_numbers = |line: &str| line.trim_start().trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
    let lines: Vec<_> = code.lines().collect();
    let runs = lines.chunk_by(|line, next| is_numbers(line) && is_numbers(next)).flat_map(|run| match run {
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
    let lines = folded(code, language);
    let height = ui.fonts_mut(|fonts| fonts.row_height(font));
    ui.spacing_mut().item_spacing.y = 2.0;
    ScrollArea::both().id_salt("code").auto_shrink(false).show_rows(ui, height, lines.len(), |ui, rows| {
        for line in &lines[rows] {
            ui.add(Label::new(highlighted(line, language, font, ui.visuals())).selectable(true).extend());
        }
    });
}

fn highlighted(line: &str, language: Language, font: &FontId, visuals: &Visuals) -> LayoutJob {
    let mark = format!("{} ", language.comment_mark());
    let (code, comment) = line.split_at(line.find(&mark).unwrap_or(line.len()));
    let themed = |dark, light| theme::either(visuals.dark_mode, dark, light);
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
