//! An editor for a curve, whose points are dragged over a histogram of the curve's input values.

use egui::{Align2, FontId, Pos2, Rect, Role, Sense, Stroke, Ui, WidgetInfo, vec2};
use glam::{DVec2, dvec2};
use noisefield_engine::{
    render::analysis::Histogram,
    values::{
        curve::Curve,
        param::{NOISE_VALUE, range},
    },
};

use super::{
    fields::field,
    icons::Icon,
    marks::{screen_from_uv, uv_from_screen},
    touch,
};
use crate::app::window::theme;

const HEIGHT: f32 = 150.0;
/// The distance on screen within which the pointer can grab a point.
const GRAB_DISTANCE: f32 = 10.0;
/// The smallest difference between the input of a dragged point and the inputs of its neighbors.
const MIN_GAP: f64 = 0.002;

/// The mapping between a curve's values and the screen. Both axes run from `-limit` to `limit`.
struct Graph {
    rect: Rect,
    limit: f64,
}

impl Graph {
    fn screen_from_value(&self, [input, output]: [f64; 2]) -> Pos2 {
        screen_from_uv(self.rect, dvec2(input, -output) / (2.0 * self.limit) + 0.5)
    }

    /// Returns the input and the output at a screen position, rounded to three decimals.
    fn value_from_screen(&self, screen_pos: Pos2) -> [f64; 2] {
        let uv = uv_from_screen(self.rect, screen_pos).clamp(DVec2::ZERO, DVec2::ONE);
        (((uv - 0.5) * dvec2(2000.0, -2000.0) * self.limit).round() / 1000.0 + 0.0).into()
    }
}

/// Shows the editor, and applies the user's edits to `curve`.
pub fn show(ui: &mut Ui, curve: &mut Curve, histogram: Option<&Histogram>) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Curve points"));
    let max_magnitude =
        curve.points().as_flattened().iter().fold(1.0, |max_magnitude, number| number.abs().max(max_magnitude));
    // During a drag, the axes and the grabbed point stay as they were when the drag began.
    let drag_id = response.id.with("grip");
    let is_drag_continued = response.dragged() && !response.drag_started();
    let remembered =
        if is_drag_continued { ui.data(|data| data.get_temp::<(f64, Option<usize>)>(drag_id)) } else { None };
    let graph = Graph { rect: rect.shrink(8.0), limit: remembered.map_or(max_magnitude, |(limit, _)| limit) };

    let mut points = curve.points().to_vec();
    let press_pos = ui.input(|input| input.pointer.press_origin()).or(response.hover_pos());
    let distance = |index: &usize| {
        press_pos.map_or(f32::MAX, |press_pos| graph.screen_from_value(points[*index]).distance(press_pos))
    };
    let nearest = (0..points.len())
        .filter(|index| distance(index) < GRAB_DISTANCE)
        .min_by(|a, b| distance(a).total_cmp(&distance(b)));
    let mut active = remembered.map_or(nearest, |(_, active)| active).filter(|&index| index < points.len());

    // A finger that starts beside the points scrolls, unless it goes sideways.
    let may_edit = active.is_some() || touch::may_edit(ui.ctx());
    if !may_edit {
        touch::scroll_with(ui, &response);
    }
    let pointer = if may_edit { response.interact_pointer_pos() } else { None };
    match (pointer.map(|pointer| graph.value_from_screen(pointer)), active) {
        (_, Some(index)) if (response.secondary_clicked() || response.double_clicked()) && points.len() > 2 => {
            points.remove(index);
        }
        (Some([input, output]), Some(index)) if response.dragged() => {
            let low = index.checked_sub(1).map_or(f64::MIN, |before| points[before][0] + MIN_GAP);
            let high = points.get(index + 1).map_or(f64::MAX, |after| after[0] - MIN_GAP);
            points[index] = [input.max(low).min(high), output];
        }
        (Some(point), None) if response.clicked() || response.drag_started() => {
            let index = points.partition_point(|other| other[0] < point[0]);
            points.insert(index, point);
            let is_valid = Curve::through(points.clone()).is_some();
            active = is_valid.then_some(index);
        }
        _ => {}
    }
    ui.data_mut(|data| data.insert_temp(drag_id, (graph.limit, active)));
    if let Some(edited) = Curve::through(points) {
        *curve = edited;
    }
    paint(ui, &graph, curve, histogram, active);
    let dragged = if response.dragged() || response.clicked() { active } else { None };
    response
        .on_hover_text("Click the curve to add a point, and drag one to move it. A double or right click removes it.");
    point_fields(ui, curve, dragged);
}

/// Shows the numbers of one point, for typing and for the keyboard. A point that is being `dragged` becomes that one.
fn point_fields(ui: &mut Ui, curve: &mut Curve, dragged: Option<usize>) {
    let id = ui.make_persistent_id("point");
    let mut points = curve.points().to_vec();
    let last = points.len() - 1;
    let mut number = dragged.or(ui.data(|data| data.get_temp(id))).unwrap_or(0).min(last) as f64 + 1.0;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.weak("Point");
        field(ui, &mut number, range(1.0, points.len() as f64), true, "Point", 28.0);
        let index = (number as usize).clamp(1, last + 1) - 1;
        for (coordinate, name) in points[index].iter_mut().zip(["Point's input", "Point's output"]) {
            field(ui, coordinate, NOISE_VALUE, false, name, 50.0).on_hover_text(name);
        }
        let add = ui.button("+").accessible_name("Add a point").on_hover_text("Add a point beside this one");
        let bin = ui.add_enabled_ui(last > 1, |ui| Icon::Bin.button(ui, "Delete the point")).inner;
        if add.clicked() {
            let neighbor = points.get(index + 1).or(points.get(index.wrapping_sub(1)));
            let input = neighbor.map_or(points[index][0] + 1.0, |neighbor| points[index][0].midpoint(neighbor[0]));
            points.push([input, curve.at(input)]);
        } else if bin.on_hover_text("Delete this point of the curve").clicked() {
            points.remove(index);
        }
        ui.data_mut(|data| data.insert_temp(id, index));
    });
    if let Some(edited) = Curve::through(points) {
        *curve = edited;
    }
}

/// Paints the histogram, the axes and the curve. `active` is the index of the point that is hovered or dragged.
fn paint(ui: &Ui, graph: &Graph, curve: &Curve, histogram: Option<&Histogram>, active: Option<usize>) {
    let visuals = ui.visuals();
    let Graph { rect, limit } = *graph;
    let painter = ui.painter_at(rect.expand(8.0));
    painter.rect_filled(rect.expand(8.0), theme::RADIUS, visuals.text_edit_bg_color());
    if let Some(Histogram { low, bin_width, fractions }) = histogram {
        // The scale is capped, because the constant inside and outside of a shape would dwarf all other bins.
        let tallest = fractions.iter().copied().fold(1e-9, f64::max).min(0.1);
        for (bin, fraction) in fractions.iter().enumerate() {
            let left = low + bin as f64 * bin_width;
            let top = limit * (1.7 * (fraction / tallest).min(1.0) - 1.0);
            let corners = [[left, -limit], [left + bin_width, top]].map(|corner| graph.screen_from_value(corner));
            painter.rect_filled(Rect::from_points(&corners), 0, visuals.weak_text_color().gamma_multiply(0.28));
        }
    }
    painter.hline(rect.x_range(), rect.center().y, visuals.window_stroke);
    painter.vline(rect.center().x, rect.y_range(), visuals.window_stroke);

    let accent = theme::accent_ink(visuals);
    let inputs = (0..=200).map(|step| limit * (f64::from(step) / 100.0 - 1.0));
    painter.line(
        inputs.map(|input| graph.screen_from_value([input, curve.at(input)])).collect(),
        Stroke::new(2.0, accent),
    );
    for (index, &point) in curve.points().iter().enumerate() {
        let radius = if active == Some(index) { 5.5 } else { 4.0 };
        painter.circle(graph.screen_from_value(point), radius, visuals.strong_text_color(), Stroke::new(1.5, accent));
    }
    if let Some([input, output]) = active.and_then(|index| curve.points().get(index)) {
        let reading = format!("{input:+.3} → {output:+.3}");
        painter.text(rect.left_top(), Align2::LEFT_TOP, reading, FontId::proportional(11.0), visuals.text_color());
    }
}
