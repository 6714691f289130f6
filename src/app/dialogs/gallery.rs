//! Thumbnails of the presets and of saved scenes, to choose from.

use std::path::PathBuf;

use egui::{Align2, FontId, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};

use crate::{
    app::{action::Action, focus, origin::Origin, theme, widgets::preview::ScenePreview},
    error::Result,
    jobs::Jobs,
    platform::files,
    scene::{Mode, Preset, Scene},
};

const CARD_WIDTH: f32 = 176.0;
const GAP: f32 = 10.0;

struct Card {
    name: String,
    help: String,
    scene: Result<(Scene, Origin)>,
    picture: ScenePreview,
}

pub struct Gallery {
    shelves: Vec<(&'static str, Vec<Card>)>,
}

fn card(name: impl Into<String>, help: impl Into<String>, scene: Result<(Scene, Origin)>) -> Card {
    Card { name: name.into(), help: help.into(), scene, picture: ScenePreview::default() }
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
        let shelves = vec![
            ("Your scenes", saved.collect()),
            ("Textures", presets(Mode::Texture)),
            ("Flows", presets(Mode::Flow)),
            ("Planets", presets(Mode::Planet)),
            ("Terrains", presets(Mode::Terrain)),
        ];
        Self { shelves }
    }

    pub fn show(&mut self, ui: &mut Ui, jobs: &Jobs) -> Option<Action> {
        let mut chosen = None;
        let height = ui.ctx().content_rect().height() - 130.0;
        theme::make_room_for_scroll_bar(ui);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            let columns = ((ui.available_width() + GAP) / (CARD_WIDTH + GAP)).max(1.0) as usize;
            let width = ((ui.available_width() + GAP) / columns as f32 - GAP).floor();
            ui.spacing_mut().item_spacing = vec2(GAP, 4.0);
            for (title, cards) in self.shelves.iter_mut().filter(|(_, cards)| !cards.is_empty()) {
                ui.weak(*title);
                for row in cards.chunks_mut(columns) {
                    ui.horizontal(|ui| {
                        for card in row {
                            chosen = card.show(ui, width, jobs).or(chosen.take());
                        }
                    });
                }
            }
            focus::follow(ui);
        });
        let (scene, origin) = match chosen? {
            Ok(chosen) => chosen,
            Err(error) => return Some(Action::Complain(error)),
        };
        ui.close();
        Some(Action::Open(Box::new(scene), Box::new(origin)))
    }
}

impl Card {
    /// Gives its scene when it is clicked.
    fn show(&mut self, ui: &mut Ui, width: f32, jobs: &Jobs) -> Option<Result<(Scene, Origin)>> {
        let (card, response) = ui.allocate_exact_size(vec2(width, (width * 9.0 / 16.0).round() + 24.0), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &self.name));
        let room = card.with_max_y(card.bottom() - 24.0);
        let visuals = ui.visuals();
        if ui.is_rect_visible(card) {
            ui.painter().rect_filled(room, 0, theme::surround_fill(visuals));
            match &self.scene {
                Ok((scene, _)) => _ = self.picture.paint_scene(ui, room, jobs, scene),
                Err(_) => {
                    _ = ui.painter().text(
                        room.center(),
                        Align2::CENTER_CENTER,
                        "Can't be read",
                        FontId::proportional(13.0),
                        visuals.error_fg_color,
                    );
                }
            }
            if response.hovered() || response.has_focus() {
                ui.painter().rect_stroke(room, 0, Stroke::new(2.5, theme::ACCENT), StrokeKind::Inside);
            }
            ui.painter_at(card).text(
                room.left_bottom() + vec2(0.0, 4.0),
                Align2::LEFT_TOP,
                &self.name,
                FontId::proportional(12.5),
                visuals.text_color(),
            );
        }
        response.on_hover_text(&self.help).clicked().then(|| self.scene.clone())
    }
}
