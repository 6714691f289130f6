//! The list of the stack's layers, from the top down, with a thumbnail of each.

use egui::{Align2, FontId, Rect, Role, Sense, Ui, UiBuilder, WidgetInfo, vec2};
use noisefield_engine::{
    model::stack::{Blend, Layer, LayerId},
    plan::{Solo, Subject},
    scene::{Scene, keys},
    work::jobs::Jobs,
};

use crate::app::{
    actions::{action::Action, layer_edit::LayerEdit},
    widgets::{
        icons::Icon,
        preview::{ScenePreview, fitted},
    },
    window::theme,
};

const ROW_HEIGHT: f32 = 36.0;
const THUMBNAIL_WIDTH: f32 = 54.0;

#[derive(Default)]
pub struct LayerList {
    /// One thumbnail for each layer id, from the bottom of the stack up.
    thumbnails: Vec<ScenePreview>,
}

impl LayerList {
    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, selected_id: LayerId, jobs: &Jobs) -> Vec<Action> {
        let mut actions = Vec::new();
        if scene.layers.is_empty() {
            return actions;
        }
        // The playhead is left out, so that the thumbnails are not rendered again while the picture plays.
        let still_scene = scene.without_playhead();
        self.thumbnails.resize_with(scene.layer_ids().count(), ScenePreview::default);
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for layer_id in scene.layer_ids().rev() {
                let thumbnail_rect = row(ui, scene, layer_id, layer_id == selected_id, &mut actions);
                if ui.is_rect_visible(thumbnail_rect) {
                    self.thumbnails[layer_id.slot()].paint_subject(
                        ui,
                        fitted(ui, scene.canvas.drawing_size(), thumbnail_rect),
                        jobs,
                        Subject::on_screen(&still_scene, Some(Solo::Layer(layer_id))),
                    );
                }
            }
        });
        actions
    }
}

/// Shows one layer's row, and adds the user's edits to `actions`. Returns the rectangle for the row's thumbnail.
fn row(ui: &mut Ui, scene: &Scene, layer_id: LayerId, is_selected: bool, actions: &mut Vec<Action>) -> Rect {
    let name = scene.name_of(layer_id);
    let layer = scene.layer(layer_id);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, format!("Layer {name}")));
    if response.clicked() {
        actions.push(Action::EditLayers(LayerEdit::Select(layer_id)));
    }

    let visuals = ui.visuals();
    if is_selected {
        ui.painter().rect_filled(rect, theme::RADIUS, theme::ACCENT.gamma_multiply(0.3));
    } else if response.hovered() {
        ui.painter().rect_filled(rect, theme::RADIUS, visuals.faint_bg_color);
    }
    let is_hidden = layer.is_some_and(|layer| layer.hidden);
    let text_rect = rect.with_min_x(rect.left() + THUMBNAIL_WIDTH + 12.0).with_max_x(rect.right() - 32.0);
    let painter = ui.painter_at(text_rect);
    let name_color = if is_hidden { visuals.weak_text_color() } else { visuals.strong_text_color() };
    painter.text(
        text_rect.left_center() + vec2(0.0, 1.0),
        Align2::LEFT_BOTTOM,
        &name,
        FontId::proportional(13.0),
        name_color,
    );
    let summary = layer.map_or_else(|| "the scene's own".into(), summary);
    painter.text(
        text_rect.left_center() + vec2(0.0, 1.0),
        Align2::LEFT_TOP,
        summary,
        FontId::proportional(11.0),
        visuals.weak_text_color(),
    );

    if layer.is_some_and(|layer| layer.blend != Blend::None) {
        let (icon, verb) = if is_hidden { (Icon::ShutEye, "Show") } else { (Icon::Eye, "Hide") };
        let mut button_ui =
            ui.new_child(UiBuilder::new().max_rect(rect.with_min_x(text_rect.right()).shrink2(vec2(0.0, 6.0))));
        if icon.button(&mut button_ui, &format!("{verb} {name}")).on_hover_text(verb).clicked() {
            actions.push(Action::set(&layer_id.key(keys::layers::HIDDEN), !is_hidden));
        }
    }
    Rect::from_min_size(rect.min + vec2(4.0, 3.0), vec2(THUMBNAIL_WIDTH, ROW_HEIGHT - 6.0))
}

/// Returns the line beneath a layer's name, which gives its kind, its blend and its mask.
fn summary(layer: &Layer) -> String {
    let blend = if layer.blend == Blend::None { "only named" } else { layer.blend.name() };
    let mask = if layer.mask.is_empty() { String::new() } else { format!(", where {}", layer.mask) };
    format!("{}, {blend}{mask}", layer.kind.name())
}
