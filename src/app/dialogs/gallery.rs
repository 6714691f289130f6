//! The gallery: thumbnails of the presets and of the saved scenes, from which the user opens one.

use std::path::PathBuf;

use egui::{Align2, FontId, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};
use noisefield_engine::{
    base::{error::Result, platform::files},
    scene::{Mode, Preset, Scene},
    work::jobs::Jobs,
};

use crate::app::{
    actions::action::Action,
    document::origin::Origin,
    widgets::preview::ScenePreview,
    window::{focus, theme},
};

const CARD_WIDTH: f32 = 176.0;
const GAP: f32 = 10.0;

/// The thumbnail and the name of one scene.
struct Card {
    name: String,
    tooltip: String,
    scene: Result<(Scene, Origin)>,
    picture: ScenePreview,
}

pub struct Gallery {
    /// The title and the cards of each section.
    sections: Vec<(&'static str, Vec<Card>)>,
}

fn card(name: impl Into<String>, tooltip: impl Into<String>, scene: Result<(Scene, Origin)>) -> Card {
    Card { name: name.into(), tooltip: tooltip.into(), scene, picture: ScenePreview::default() }
}

impl Gallery {
    pub fn new(saved_scenes: Vec<PathBuf>) -> Self {
        let presets = |mode: Mode| {
            let mut scenes: Vec<_> = Preset::ALL
                .iter()
                .map(|preset| (preset, preset.smoothed()))
                .filter(|(_, scene)| scene.mode == mode)
                .collect();
            scenes.sort_by_key(|(_, scene)| scene.layers.is_empty());
            let cards = scenes.into_iter().map(|(preset, scene)| {
                card(preset.name, preset.description(), Ok((scene.clone(), Origin::preset(preset.name, &scene))))
            });
            cards.collect()
        };
        let saved = saved_scenes.into_iter().map(|path| {
            let scene = Scene::open(&path)
                .and_then(|scene| scene.check().map(|()| (scene.clone(), Origin::file(&path, &scene))));
            card(path.file_stem().unwrap_or_default().to_string_lossy(), files::shown(&path), scene)
        });
        let sections = vec![
            ("Your scenes", saved.collect()),
            ("Textures", presets(Mode::Texture)),
            ("Flows", presets(Mode::Flow)),
            ("Planets", presets(Mode::Planet)),
            ("Terrains", presets(Mode::Terrain)),
        ];
        Self { sections }
    }

    pub fn show(&mut self, ui: &mut Ui, jobs: &Jobs) -> Option<Action> {
        let mut chosen = None;
        let height = ui.ctx().content_rect().height() - 130.0;
        theme::make_room_for_scroll_bar(ui);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            let columns = ((ui.available_width() + GAP) / (CARD_WIDTH + GAP)).max(1.0) as usize;
            let width = ((ui.available_width() + GAP) / columns as f32 - GAP).floor();
            ui.spacing_mut().item_spacing = vec2(GAP, 4.0);
            for (title, cards) in self.sections.iter_mut().filter(|(_, cards)| !cards.is_empty()) {
                ui.weak(*title);
                for row in cards.chunks_mut(columns) {
                    ui.horizontal(|ui| {
                        for card in row {
                            if let Some(scene) = card.show(ui, width, jobs) {
                                chosen = Some(scene);
                            }
                        }
                    });
                }
            }
            focus::scroll_to_focused(ui);
        });
        let (scene, origin) = match chosen? {
            Ok(chosen) => chosen,
            Err(error) => return Some(Action::ShowError(error)),
        };
        ui.close();
        Some(Action::Open(Box::new(scene), Box::new(origin)))
    }
}

impl Card {
    /// Shows the card. If it was clicked, returns its scene, or the reason that the scene can't be read.
    fn show(&mut self, ui: &mut Ui, width: f32, jobs: &Jobs) -> Option<Result<(Scene, Origin)>> {
        let (card_rect, response) =
            ui.allocate_exact_size(vec2(width, (width * 9.0 / 16.0).round() + 24.0), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &self.name));
        let picture_rect = card_rect.with_max_y(card_rect.bottom() - 24.0);
        let visuals = ui.visuals();
        if ui.is_rect_visible(card_rect) {
            ui.painter().rect_filled(picture_rect, 0, theme::surround_fill(visuals));
            match &self.scene {
                Ok((scene, _)) => _ = self.picture.paint_scene(ui, picture_rect, jobs, scene),
                Err(_) => {
                    _ = ui.painter().text(
                        picture_rect.center(),
                        Align2::CENTER_CENTER,
                        "Can't be read",
                        FontId::proportional(13.0),
                        visuals.error_fg_color,
                    );
                }
            }
            if response.hovered() || response.has_focus() {
                ui.painter().rect_stroke(picture_rect, 0, Stroke::new(2.5, theme::ACCENT), StrokeKind::Inside);
            }
            ui.painter_at(card_rect).text(
                picture_rect.left_bottom() + vec2(0.0, 4.0),
                Align2::LEFT_TOP,
                &self.name,
                FontId::proportional(12.5),
                visuals.text_color(),
            );
        }
        response.on_hover_text(&self.tooltip).clicked().then(|| self.scene.clone())
    }
}
