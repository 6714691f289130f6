//! The list of the layers, from the top down and with a thumbnail of each, and of the forces.

use egui::{Align2, FontId, Rect, Role, Sense, Ui, UiBuilder, WidgetInfo, vec2};
use noisefield_engine::{
    model::stack::{Blend, Kind, Layer, LayerId},
    plan::{Solo, Subject},
    scene::{Mode, Scene, keys},
};

use super::forces::force_name;
use crate::app::{
    actions::{
        action::Action,
        layer_edit::{LayerEdit, Selected},
    },
    sidebar::PanelInput,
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
    /// The selection that the list was last scrolled to.
    revealed: Selected,
}

impl LayerList {
    pub fn show(&mut self, ui: &mut Ui, input: PanelInput) -> Vec<Action> {
        let PanelInput { scene, jobs, .. } = input;
        let mut actions = Vec::new();
        // The playhead is left out, so that the thumbnails are not rendered again while the picture plays.
        let still_scene = scene.without_playhead();
        self.thumbnails.resize_with(scene.layer_ids().count(), ScenePreview::default);
        // The scene's own noise gets a row only if there are other layers.
        let layer_ids: Vec<_> = if scene.layers.is_empty() { Vec::new() } else { scene.layer_ids().rev().collect() };
        let force_count = super::forces::in_use(scene).len();
        let items = layer_ids.into_iter().map(Selected::Layer).chain((0..force_count).map(Selected::Force));
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for item in items {
                let is_selected = item == input.selection.item;
                let rect = row(ui, scene, item, is_selected, &mut actions);
                if is_selected && self.revealed != item && ui.is_visible() {
                    ui.scroll_to_rect(rect, None);
                }
                let thumbnail_rect = Rect::from_min_size(rect.min, vec2(THUMBNAIL_WIDTH + 8.0, ROW_HEIGHT)).shrink(3.0);
                match item {
                    Selected::Layer(layer_id) if ui.is_rect_visible(rect) => {
                        self.thumbnails[layer_id.slot()].paint_subject(
                            ui,
                            fitted(ui, scene.canvas.drawing_size(), thumbnail_rect),
                            jobs,
                            Subject::on_screen(&still_scene, Some(Solo::Layer(layer_id))),
                        );
                    }
                    Selected::Force(_) => {
                        Icon::Wave.paint(
                            ui.painter(),
                            thumbnail_rect.center(),
                            ui.visuals().widgets.inactive.fg_stroke,
                        );
                    }
                    _ => {}
                }
            }
        });
        self.revealed = input.selection.item;
        actions
    }
}

/// Shows the row of a layer or a force, and adds the user's edits to `actions`. Returns the row's rectangle.
fn row(ui: &mut Ui, scene: &Scene, item: Selected, is_selected: bool, actions: &mut Vec<Action>) -> Rect {
    let layer_id = if let Selected::Layer(layer_id) = item { layer_id } else { LayerId::NOISE };
    let layer = scene.layer(layer_id);
    let (noun, name, summary) = match item {
        Selected::Force(index) => ("Force", force_name(scene, index), "A force that steers the flow".into()),
        _ => (
            "Layer",
            scene.name_of(layer_id),
            layer.map_or_else(|| "The scene's own noise".into(), |layer| summary(scene, layer)),
        ),
    };
    let has_eye = layer.is_some_and(|layer| layer.blend != Blend::None);
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover());
    let button_rect = rect.with_max_x(rect.right() - if has_eye { 32.0 } else { 0.0 });
    let response = ui.interact(button_rect, ui.make_persistent_id(item), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, format!("{noun} {name}")));
    let response = response.on_hover_text(&summary);
    if response.clicked() {
        actions.push(Action::EditLayers(LayerEdit::Select(item)));
    }

    let visuals = ui.visuals();
    if is_selected {
        ui.painter().rect_filled(rect, theme::RADIUS, theme::ACCENT.gamma_multiply(0.3));
    } else if response.hovered() {
        ui.painter().rect_filled(rect, theme::RADIUS, visuals.faint_bg_color);
    }
    let is_hidden = layer.is_some_and(|layer| layer.hidden);
    let text_rect = button_rect.with_min_x(rect.left() + THUMBNAIL_WIDTH + 12.0);
    let painter = ui.painter_at(text_rect);
    let name_color = if is_hidden { visuals.weak_text_color() } else { visuals.strong_text_color() };
    painter.text(
        text_rect.left_center() + vec2(0.0, 1.0),
        Align2::LEFT_BOTTOM,
        &name,
        FontId::proportional(13.0),
        name_color,
    );
    painter.text(
        text_rect.left_center() + vec2(0.0, 1.0),
        Align2::LEFT_TOP,
        summary,
        FontId::proportional(11.0),
        visuals.weak_text_color(),
    );

    if has_eye {
        let (icon, verb) = if is_hidden { (Icon::ShutEye, "Show") } else { (Icon::Eye, "Hide") };
        let mut button_ui =
            ui.new_child(UiBuilder::new().max_rect(rect.with_min_x(text_rect.right()).shrink2(vec2(0.0, 6.0))));
        if icon.button(&mut button_ui, &format!("{verb} {name}")).on_hover_text(format!("{verb} the layer")).clicked() {
            actions.push(Action::set(&layer_id.key(keys::layers::HIDDEN), !is_hidden));
        }
    }
    rect
}

/// Returns the line beneath a layer's name, which says what the layer does, and where.
fn summary(scene: &Scene, layer: &Layer) -> String {
    let steers_flow = scene.mode == Mode::Flow && scene.flow.layer_names().any(|(_, name)| name == layer.name);
    let effect = match layer.blend {
        Blend::Add => "Added",
        Blend::Multiply => "Multiplied",
        Blend::Mix => "Blended",
        Blend::Min => "Lowering",
        Blend::Max => "Raising",
        Blend::Paint => "Painted",
        Blend::Light => "Light",
        Blend::None if steers_flow => return "Guides the flow's strokes".into(),
        Blend::None => return "Only for other layers to use".into(),
    };
    let side = if layer.mask_range[0] < layer.mask_range[1] { "high" } else { "low" };
    match layer.mask.as_str() {
        "" if layer.kind == Kind::Below && !layer.blend.paints() => "Reshapes what is below".into(),
        "" if layer.kind == Kind::Below => "Painted by height".into(),
        "" => format!("{effect} {}", layer.kind.label().to_lowercase()),
        "below" | "height" => format!("{effect} on {side} ground"),
        mask => format!("{effect} where {mask} is {side}"),
    }
}
