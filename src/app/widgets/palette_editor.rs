//! The control for a palette: a list of the built-in palettes, and an editor for the stops.

use egui::{Button, Color32, Key, Mesh, Painter, Rect, Response, Role, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};
use noisefield_engine::values::{
    color::{Palette, Rgb, Rgba, Stop},
    param::range,
};

use super::{
    color32,
    fields::{VALUE_WIDTH, field, row},
    icons::Icon,
    menu, menu_button,
    preview::paint_checkers,
    swatch::swatch,
    touch,
};

const BAR_HEIGHT: f32 = 20.0;
const HANDLE_RADIUS: f32 = 6.0;
/// The most handles that a built-in palette shows. A built-in has more stops than can be told apart on the bar, so
/// editing starts from a resampled copy.
const MAX_BUILTIN_HANDLES: usize = 9;
/// The most handles on the bar, since more would hide one another. A palette with more stops can be reduced.
const MAX_HANDLES: usize = 48;
/// The number of stops that the Reduce button leaves.
const REDUCED_STOPS: usize = 16;

/// Paints a palette as a gradient from left to right.
pub fn paint_bar(painter: &Painter, rect: Rect, palette: &Palette) {
    let columns = (rect.width() / 2.0).max(1.0) as u32;
    let mut mesh = Mesh::default();
    for column in 0..=columns {
        let fraction = column as f32 / columns as f32;
        let Rgba(Rgb([r, g, b]), alpha) = palette.rgba_at(fraction.into());
        for y in [rect.top(), rect.bottom()] {
            mesh.colored_vertex(
                pos2(rect.left() + fraction * rect.width(), y),
                Color32::from_rgba_unmultiplied(r, g, b, alpha),
            );
        }
    }
    for first in 0..2 * columns {
        mesh.add_triangle(first, first + 1, first + 2);
    }
    painter.add(mesh);
}

/// Shows a palette on one line, and its stops beneath while Edit is on. Returns the label's response, and whether the
/// user clicked Import.
pub fn editor(ui: &mut Ui, label: &str, palette: &mut Palette, has_alpha: bool) -> (Response, bool) {
    let id = ui.make_persistent_id("is unfolded");
    let mut is_unfolded = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    let (label_response, edit_button) = row(ui, label, |ui| {
        choose_builtin(ui, label, palette);
        let button = Button::selectable(is_unfolded, "Edit").frame_when_inactive(true);
        ui.add_sized([VALUE_WIDTH, ui.spacing().interact_size.y], button).accessible_name(format!("Edit {label}"))
    });
    if edit_button.on_hover_text("Change, add or import the palette's colors").clicked() {
        is_unfolded = !is_unfolded;
        ui.data_mut(|data| data.insert_temp(id, is_unfolded));
    }
    if !is_unfolded {
        return (label_response, false);
    }
    if palette.stops().len() > MAX_HANDLES && palette.name().is_none() {
        show_bar_without_handles(ui, palette);
    } else {
        edit_stops(ui, label, palette, has_alpha);
    }
    let buttons = ui.horizontal(|ui| {
        if ui.button("Reverse").clicked() {
            *palette = palette.reversed();
        }
        ui.button("Import…")
            .on_hover_text("Take colors from a palette file, a pasted list or a link to coolors.co")
            .clicked()
    });
    ui.add_space(2.0);
    (label_response, buttons.inner)
}

/// Shows a palette that has too many stops to edit, with a button that reduces their number.
fn show_bar_without_handles(ui: &mut Ui, palette: &mut Palette) {
    let (bar, _) = ui.allocate_exact_size(vec2(ui.available_width(), BAR_HEIGHT), Sense::hover());
    paint_framed_bar(ui, bar, palette);
    ui.horizontal(|ui| {
        ui.weak(format!("{} colors", palette.stops().len()));
        if ui
            .button(format!("Reduce to {REDUCED_STOPS}"))
            .on_hover_text("Keep few enough colors to edit them one by one")
            .clicked()
        {
            *palette = palette.resampled(REDUCED_STOPS);
        }
    });
}

/// Shows the bar with its handles, and the controls for the selected stop.
fn edit_stops(ui: &mut Ui, label: &str, palette: &mut Palette, has_alpha: bool) {
    let is_crowded = palette.name().is_some() && palette.stops().len() > MAX_BUILTIN_HANDLES;
    let shown = if is_crowded { palette.resampled(MAX_BUILTIN_HANDLES) } else { palette.clone() };
    let mut stops = shown.stops().to_vec();
    let id = ui.make_persistent_id("stop");
    let mut selected = ui.data(|data| data.get_temp(id)).unwrap_or(0).min(stops.len() - 1);
    stop_bar(ui, label, palette, &mut stops, &mut selected);

    ui.horizontal(|ui| {
        let Stop { position, color: Rgba(color, alpha) } = &mut stops[selected];
        swatch(ui, &format!("{label} stop color"), color).on_hover_text("Recolor the chosen stop");
        ui.weak("at");
        field(ui, position, range(0.0, 1.0), false, &format!("{label} stop position"), 44.0)
            .on_hover_text("Where the chosen stop lies in the palette, from 0 to 1");
        if has_alpha {
            ui.weak("alpha");
            let mut level = f64::from(*alpha);
            field(ui, &mut level, range(0.0, 255.0), true, &format!("{label} stop alpha"), 36.0)
                .on_hover_text("How opaque the chosen stop is, from 0, which is clear, to 255");
            *alpha = level as u8;
        }
        let bin = ui.add_enabled_ui(stops.len() > 1, |ui| Icon::Bin.button(ui, "Delete the stop")).inner;
        if bin.on_hover_text("Delete the chosen stop").clicked() {
            stops.remove(selected);
        }
    });
    if stops != shown.stops() {
        let selected_stop = stops.get(selected).copied();
        *palette = Palette::from_stops(stops);
        selected = palette.stops().iter().position(|stop| Some(*stop) == selected_stop).unwrap_or(0);
    }
    ui.data_mut(|data| data.insert_temp(id, selected));
}

fn paint_framed_bar(ui: &Ui, bar: Rect, palette: &Palette) {
    if palette.has_alpha() {
        paint_checkers(ui, bar);
    }
    paint_bar(ui.painter(), bar, palette);
    ui.painter().rect_stroke(bar, 0, ui.visuals().window_stroke, egui::StrokeKind::Outside);
}

/// Shows the palette as a button, which opens the list of the built-in ones.
fn choose_builtin(ui: &mut Ui, label: &str, palette: &mut Palette) {
    let width = ui.available_width() - VALUE_WIDTH - ui.spacing().item_spacing.x;
    let button = menu_button(ui, label, "", width);
    paint_framed_bar(ui, button.rect.shrink(4.0).with_max_x(button.rect.right() - 26.0), palette);
    let button = button.on_hover_text(format!("Choose another palette than {}", palette.name().unwrap_or("this one")));
    menu(&button, |ui| {
        for name in Palette::builtin_names() {
            let entry = ui.add(Button::selectable(palette.name() == Some(name), name));
            let bar = entry.rect.shrink(4.0).with_min_x(entry.rect.left() + 90.0);
            paint_bar(ui.painter(), bar, &Palette::builtin(name));
            if entry.clicked() {
                *palette = Palette::builtin(name);
                ui.close();
            }
        }
    });
}

/// Shows the gradient bar with a handle for each stop. A click adds a stop, and a drag moves the nearest one.
fn stop_bar(ui: &mut Ui, label: &str, palette: &Palette, stops: &mut Vec<Stop>, selected: &mut usize) {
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

    touch::scroll_with(ui, &response);
    if response.clicked() && response.interact_pointer_pos().is_none() {
        // The keyboard steps through the stops.
        *selected = (*selected + 1) % stops.len();
    } else if touch::may_edit(ui.ctx())
        && let Some(pointer) = response.interact_pointer_pos()
    {
        if response.drag_started() || response.clicked() {
            *selected = nearest(stops, ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer).x);
        }
        let position = position_at(pointer.x);
        if response.dragged() {
            stops[*selected].position = position;
        } else if response.clicked()
            && (x_of(&stops[*selected]) - pointer.x).abs() > HANDLE_RADIUS
            && stops.len() < MAX_HANDLES
        {
            *selected = stops.len();
            stops.push(Stop { position, color: palette.rgba_at(position) });
        }
    }

    if response.hovered() && stops.len() > 1 && ui.input(|input| input.key_pressed(Key::Delete)) {
        stops.remove(*selected);
        *selected = selected.saturating_sub(1);
    }

    let painter = ui.painter();
    let visuals = ui.visuals();
    paint_framed_bar(ui, bar, palette);
    for (index, stop) in stops.iter().enumerate() {
        let ring = if index == *selected {
            Stroke::new(2.0, visuals.strong_text_color())
        } else {
            Stroke::new(1.0, visuals.weak_text_color())
        };
        let center = pos2(x_of(stop), bar.bottom() + HANDLE_RADIUS + 3.0);
        painter.vline(center.x, bar.bottom() - 3.0..=center.y, ring);
        painter.circle(center, HANDLE_RADIUS - 1.0, color32(stop.color.0), ring);
    }
    response.on_hover_text("Click the palette to add a stop, and drag a stop to move it. Enter chooses the next stop.");
}
