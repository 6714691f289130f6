//! The stack, from the top down, with a thumbnail of each layer.

use egui::{Align2, FontId, Rect, Role, Sense, Ui, UiBuilder, WidgetInfo, vec2};

use crate::{
    app::{
        action::Action,
        layer_edit::LayerEdit,
        theme,
        widgets::{
            icons::Icon,
            preview::{ScenePreview, fitted},
        },
    },
    jobs::Jobs,
    plan::{Solo, Subject},
    scene::Scene,
    stack::{Blend, Layer},
};

const ROW_HEIGHT: f32 = 36.0;
const THUMBNAIL_WIDTH: f32 = 54.0;

#[derive(Default)]
pub struct LayerList {
    /// By place.
    thumbnails: Vec<ScenePreview>,
}

impl LayerList {
    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, selected: usize, jobs: &Jobs) -> Vec<Action> {
        let mut actions = Vec::new();
        if scene.layers.is_empty() {
            return actions;
        }
        // Thumbnails stand still while the picture plays.
        let still = scene.timeless();
        self.thumbnails.resize_with(scene.layers.len() + 1, ScenePreview::default);
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for (place, thumbnail) in self.thumbnails.iter_mut().enumerate().rev() {
                let room = row(ui, scene, place, place == selected, &mut actions);
                if ui.is_rect_visible(room) {
                    thumbnail.paint_subject(
                        ui,
                        fitted(ui, scene.canvas.size(), room),
                        jobs,
                        Subject::on_screen(&still, Some(Solo::Layer(place))),
                    );
                }
            }
        });
        actions
    }
}

/// Gives the room for its thumbnail.
fn row(ui: &mut Ui, scene: &Scene, place: usize, is_selected: bool, actions: &mut Vec<Action>) -> Rect {
    let name = scene.name_of(place);
    let layer = scene.layer(place);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, format!("Layer {name}")));
    actions.extend(response.clicked().then_some(Action::EditLayers(LayerEdit::Select(place))));

    let visuals = ui.visuals();
    if is_selected {
        ui.painter().rect_filled(rect, theme::RADIUS, theme::ACCENT.gamma_multiply(0.3));
    } else if response.hovered() {
        ui.painter().rect_filled(rect, theme::RADIUS, visuals.faint_bg_color);
    }
    let is_hidden = layer.is_some_and(|layer| layer.hidden);
    let words = rect.with_min_x(rect.left() + THUMBNAIL_WIDTH + 12.0).with_max_x(rect.right() - 32.0);
    let painter = ui.painter_at(words);
    let name_color = if is_hidden { visuals.weak_text_color() } else { visuals.strong_text_color() };
    painter.text(
        words.left_center() + vec2(0.0, 1.0),
        Align2::LEFT_BOTTOM,
        &name,
        FontId::proportional(13.0),
        name_color,
    );
    let summary = layer.map_or_else(|| "the scene's own".into(), summary);
    painter.text(
        words.left_center() + vec2(0.0, 1.0),
        Align2::LEFT_TOP,
        summary,
        FontId::proportional(11.0),
        visuals.weak_text_color(),
    );

    if layer.is_some_and(|layer| layer.blend != Blend::None) {
        let (icon, verb) = if is_hidden { (Icon::ShutEye, "Show") } else { (Icon::Eye, "Hide") };
        let mut corner =
            ui.new_child(UiBuilder::new().max_rect(rect.with_min_x(words.right()).shrink2(vec2(0.0, 6.0))));
        if icon.button(&mut corner, &format!("{verb} {name}")).on_hover_text(verb).clicked() {
            actions.push(Action::set(&format!("layers.{}.hidden", place - 1), !is_hidden));
        }
    }
    Rect::from_min_size(rect.min + vec2(4.0, 3.0), vec2(THUMBNAIL_WIDTH, ROW_HEIGHT - 6.0))
}

fn summary(layer: &Layer) -> String {
    let blend = if layer.blend == Blend::None { "only named" } else { layer.blend.name() };
    let mask = if layer.mask.is_empty() { String::new() } else { format!(", where {}", layer.mask) };
    format!("{}, {blend}{mask}", layer.kind.name())
}
