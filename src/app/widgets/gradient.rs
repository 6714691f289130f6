//! The palette's control: a list of built-ins, and an editor for its stops.

use egui::{
    Align, Button, ComboBox, Key, Layout, Mesh, Painter, Rect, Response, Role, Sense, Stroke, Ui, WidgetInfo, pos2,
    vec2,
};

use super::{color32, fields::row, swatch::swatch};
use crate::color::{MAX_STOPS, Palette, Stop};

const BAR_HEIGHT: f32 = 20.0;
const HANDLE_RADIUS: f32 = 6.0;
/// A built-in has more stops than can be told apart on the bar, so editing starts from fewer.
const MOST_BUILTIN_HANDLES: usize = 9;

pub fn paint_bar(painter: &Painter, rect: Rect, palette: &Palette) {
    let columns = (rect.width() / 2.0).max(1.0) as u32;
    let mut mesh = Mesh::default();
    for column in 0..=columns {
        let fraction = column as f32 / columns as f32;
        for y in [rect.top(), rect.bottom()] {
            mesh.colored_vertex(
                pos2(rect.left() + fraction * rect.width(), y),
                color32(palette.color_at(fraction.into())),
            );
        }
    }
    for first in 0..2 * columns {
        mesh.add_triangle(first, first + 1, first + 2);
    }
    painter.add(mesh);
}

/// Gives its label.
pub fn editor(ui: &mut Ui, label: &str, palette: &mut Palette, wants_import: &mut bool) -> Response {
    let (label_response, ()) = row(ui, label, |ui| builtins(ui, label, palette));
    let shown = match palette.name() {
        Some(_) if palette.stops().len() > MOST_BUILTIN_HANDLES => {
            Palette::even(&palette.swatches(MOST_BUILTIN_HANDLES))
        }
        _ => palette.clone(),
    };
    let mut stops = shown.stops().to_vec();
    let id = ui.make_persistent_id("stop");
    let mut chosen = ui.data(|data| data.get_temp(id)).unwrap_or(0).min(stops.len() - 1);
    stop_bar(ui, label, palette, &mut stops, &mut chosen);

    ui.horizontal(|ui| {
        swatch(ui, &format!("{label} stop color"), &mut stops[chosen].color).on_hover_text("Recolor the chosen stop");
        if ui.add_enabled(stops.len() > 1, Button::new("Delete")).on_hover_text("Delete the chosen stop").clicked() {
            stops.remove(chosen);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            *wants_import = ui.button("Import…").on_hover_text("From a .gpl or .hex file, or a pasted list").clicked();
            if ui.button("Reverse").clicked() {
                *palette = palette.reversed();
            }
        });
    });
    if stops != shown.stops() {
        let moved = stops.get(chosen).copied();
        *palette = Palette::from_stops(stops);
        chosen = palette.stops().iter().position(|stop| Some(*stop) == moved).unwrap_or(0);
    }
    ui.data_mut(|data| data.insert_temp(id, chosen));
    ui.add_space(2.0);
    label_response
}

fn builtins(ui: &mut Ui, label: &str, palette: &mut Palette) {
    let list = ComboBox::from_id_salt("builtins")
        .selected_text(palette.name().unwrap_or("custom"))
        .width(ui.available_width())
        .truncate();
    let list = list.show_ui(ui, |ui| {
        for name in Palette::builtin_names() {
            let entry = ui.add(Button::selectable(palette.name() == Some(name), name).min_size(vec2(220.0, 0.0)));
            paint_bar(
                ui.painter(),
                entry.rect.shrink(4.0).with_min_x(entry.rect.left() + 90.0),
                &Palette::builtin(name),
            );
            if entry.clicked() {
                *palette = Palette::builtin(name);
            }
        }
    });
    list.response.accessible_name(label);
}

/// A click on the bar adds a stop. A drag takes the nearest.
fn stop_bar(ui: &mut Ui, label: &str, palette: &Palette, stops: &mut Vec<Stop>, chosen: &mut usize) {
    let (rect, response) = ui.allocate_exact_size(
        vec2(ui.available_width(), BAR_HEIGHT + 2.0 * HANDLE_RADIUS + 4.0),
        Sense::click_and_drag(),
    );
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("{label} stops")));
    let bar = rect.shrink2(vec2(HANDLE_RADIUS + 1.0, 0.0)).with_max_y(rect.top() + BAR_HEIGHT);
    let position_at = |x: f32| (f64::from((x - bar.left()) / bar.width()).clamp(0.0, 1.0) * 1000.0).round() / 1000.0;
    let x_of = |stop: &Stop| bar.left() + stop.position as f32 * bar.width();
    let nearest = |stops: &[Stop], x: f32| {
        (0..stops.len()).min_by_key(|&index| (x_of(&stops[index]) - x).abs() as u32).unwrap_or(0)
    };

    if let Some(pointer) = response.interact_pointer_pos() {
        if response.drag_started() || response.clicked() {
            *chosen = nearest(stops, ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer).x);
        }
        let position = position_at(pointer.x);
        if response.dragged() {
            stops[*chosen].position = position;
        } else if response.clicked()
            && (x_of(&stops[*chosen]) - pointer.x).abs() > HANDLE_RADIUS
            && stops.len() < MAX_STOPS
        {
            *chosen = stops.len();
            stops.push(Stop { position, color: palette.color_at(position) });
        }
    }

    if response.hovered() && stops.len() > 1 && ui.input(|input| input.key_pressed(Key::Delete)) {
        stops.remove(*chosen);
        *chosen = chosen.saturating_sub(1);
    }

    let painter = ui.painter();
    let visuals = ui.visuals();
    paint_bar(painter, bar, palette);
    painter.rect_stroke(bar, 0, visuals.window_stroke, egui::StrokeKind::Outside);
    for (index, stop) in stops.iter().enumerate() {
        let ring = if index == *chosen {
            Stroke::new(2.0, visuals.strong_text_color())
        } else {
            Stroke::new(1.0, visuals.weak_text_color())
        };
        let center = pos2(x_of(stop), bar.bottom() + HANDLE_RADIUS + 3.0);
        painter.vline(center.x, bar.bottom() - 3.0..=center.y, ring);
        painter.circle(center, HANDLE_RADIUS - 1.0, color32(stop.color), ring);
    }
    response.on_hover_text("Click to add a stop. Drag one to move it.");
}
