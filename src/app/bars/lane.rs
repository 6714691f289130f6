//! Paints one lane of the timeline: its track's values, and the handles of its stops.

use egui::{CursorIcon, Pos2, Rangef, Rect, Response, Role, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2};
use noisefield_engine::{
    scene::Track,
    values::{
        color::ColorSpace,
        param::{Rule, Value},
    },
};

use crate::app::{actions::action::Action, widgets::color32, window::theme};

/// The mapping between steps and x coordinates on the screen.
#[derive(Clone, Copy)]
pub struct Ruler {
    pub x_range: Rangef,
    /// The number of steps that `x_range` covers.
    pub steps: f64,
    /// The step of the playhead within the loop.
    pub playhead: f64,
}

impl Ruler {
    pub fn x_from_step(self, step: f64) -> f32 {
        egui::lerp(self.x_range, (step / self.steps).min(1.0) as f32)
    }

    pub fn step_from_x(self, x: f32) -> f64 {
        (f64::from(egui::remap_clamp(x, self.x_range, 0.0..=1.0)) * self.steps).round()
    }

    /// Adds an area along the ruler in which a press or a drag moves the playhead to the pointer.
    pub fn scrub(self, ui: &Ui, y_range: Rangef, name: &str, actions: &mut Vec<Action>) -> Response {
        let rect = Rect::from_x_y_ranges(self.x_range, y_range);
        let response = ui.interact(rect, ui.make_persistent_id(name), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, name));
        if let Some(pointer) = response.interact_pointer_pos() {
            actions.extend([Action::Pause, Action::Seek(self.step_from_x(pointer.x))]);
        }
        response
    }
}

/// Paints a track's values along its lane: numbers as a graph, and colors as a band.
///
/// Returns a function that gives the y coordinate of a value in the lane.
pub fn paint_values(
    ui: &Ui,
    rect: Rect,
    track: &Track,
    rule: &Rule,
    space: ColorSpace,
    ruler: Ruler,
) -> impl Fn(&Value) -> f32 + use<> {
    let plotted_number = |value: &Value| match value {
        Value::Number(number) => Some(*number),
        Value::Pair([x, y]) => Some(x - y / 2.0),
        _ => None,
    };
    let numbers = || track.stops.iter().filter_map(|stop| plotted_number(&stop.value));
    let low = numbers().fold(f64::MAX, f64::min);
    let high = numbers().fold(f64::MIN, f64::max);
    let y_of = move |value: &Value| {
        let fraction = match plotted_number(value) {
            Some(number) if high > low => (number - low) / (high - low),
            _ => 0.5,
        };
        egui::lerp(rect.bottom() - 7.0..=rect.top() + 7.0, fraction.clamp(0.0, 1.0) as f32)
    };
    let is_palette = matches!(rule, Rule::Palette { .. } | Rule::Paint);
    let segment_count = if is_palette { 40 } else { 160 };
    let mut graph = Vec::new();
    for step in (0..=segment_count).map(|segment| f64::from(segment) / f64::from(segment_count) * ruler.steps) {
        let x = ruler.x_from_step(step);
        let band = Rect::from_x_y_ranges(
            x..=(x + rect.width() / segment_count as f32 + 0.5).min(rect.right()),
            rect.shrink(7.0).y_range(),
        );
        match track.value_at(step, rule, space) {
            Some(Value::Color(color)) => {
                ui.painter().rect_filled(band, 0, color32(color));
            }
            Some(Value::Palette(palette)) => {
                ui.painter().rect_filled(band, 0, color32(palette.color_at(0.75)));
            }
            Some(value) => graph.push(pos2(x, y_of(&value))),
            None => {}
        }
    }
    ui.painter().line(graph, Stroke::new(1.5, theme::accent_ink(ui.visuals())));
    y_of
}

/// Draws the diamond that stands for a stop, which the user can click or drag.
pub fn stop_handle(ui: &Ui, center: Pos2, name: &str, is_selected: bool) -> Response {
    let response = ui.interact(
        Rect::from_center_size(center, vec2(16.0, 18.0)),
        ui.make_persistent_id(name),
        Sense::click_and_drag(),
    );
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, name));
    let radius = if is_selected || response.hovered() { 7.0 } else { 5.5 };
    let corners =
        [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)].map(|direction| center + direction * radius);
    let fill = if is_selected { theme::ACCENT } else { ui.visuals().panel_fill };
    ui.painter().add(Shape::convex_polygon(corners.into(), fill, Stroke::new(1.5, ui.visuals().strong_text_color())));
    response.on_hover_cursor(CursorIcon::ResizeHorizontal)
}
