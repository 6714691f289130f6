//! A grid of the pictures of a series, as large as the space allows. Only the visible pictures are rendered.

use std::collections::HashMap;

use egui::{Align2, Color32, FontId, Rect, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, vec2};
use noisefield_engine::{export::Series, work::jobs::Jobs};

use crate::app::{
    widgets::{icons::Icon, preview::ScenePreview, touch},
    window::{focus, theme},
};

const GAP: f32 = 6.0;
const LABEL_HEIGHT: f32 = 24.0;
/// The smallest length of a picture's longer side. The grid scrolls rather than make pictures smaller.
const MIN_SIDE: f32 = 90.0;
const STAR_COLOR: Color32 = Color32::from_rgb(0xff, 0xc8, 0x3c);

/// A click on one picture of the grid, with that picture's number.
#[derive(Clone, Copy)]
pub enum Click {
    /// The user makes the picture's scene the studio's scene.
    Adopt(u32),
    /// The user adds or removes the picture's star.
    Star(u32),
    Enlarge(u32),
}

#[derive(Default)]
pub struct SeriesGrid {
    /// The previews of the visible pictures, by number.
    pictures: HashMap<u32, ScenePreview>,
}

/// Returns the number of columns and the size of one picture, so that `count` pictures fill `room` best. A series of
/// two keys has `fixed_columns`: one for each value of the second key, if that many fit.
fn arrange(count: usize, fixed_columns: Option<usize>, height_over_width: f32, room: Vec2) -> (usize, Vec2) {
    let width_for = |columns: usize| {
        let height = (room.y + GAP) / count.div_ceil(columns) as f32 - GAP - LABEL_HEIGHT;
        ((room.x + GAP) / columns as f32 - GAP).min(height / height_over_width)
    };
    let min_width = (MIN_SIDE / height_over_width.max(1.0)).max(3.2 * LABEL_HEIGHT);
    let max_columns = (((room.x + GAP) / (min_width + GAP)) as usize).clamp(1, count);
    let best = (1..=max_columns)
        .max_by(|&a, &b| width_for(a).total_cmp(&width_for(b)))
        .filter(|&best| width_for(best) >= min_width);
    let columns = fixed_columns.filter(|&columns| columns <= max_columns).or(best).unwrap_or(max_columns);
    // A grid that has to scroll anyway takes the full width.
    let full_width = (room.x + GAP) / columns as f32 - GAP;
    let width =
        if width_for(columns) >= min_width { width_for(columns) } else { full_width.min(2.0 * min_width) }.floor();
    (columns, vec2(width, (width * height_over_width).round().max(1.0)))
}

impl SeriesGrid {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        series: &Series,
        is_starred: impl Fn(u32) -> bool,
        jobs: &Jobs,
    ) -> Option<Click> {
        let count = series.count() as usize;
        let room = ui.available_size();
        let fixed_columns = series.values(0).get(1).map(|(variation, _)| variation.values.len());
        let height_over_width = series.scene(0).canvas.height_over_width() as f32;
        let (columns, size) = arrange(count, fixed_columns, height_over_width, room);
        let pitch = size + vec2(GAP, GAP + LABEL_HEIGHT);
        let grid_size = pitch * vec2(columns as f32, count.div_ceil(columns) as f32) - Vec2::splat(GAP);

        // Only the previews that are visible again move back into the map. Dropping the rest cancels their jobs.
        let mut previous_pictures = std::mem::take(&mut self.pictures);
        let mut click = None;
        touch::scroll_area().auto_shrink(false).show(ui, |ui| {
            let area = Rect::from_center_size(ui.allocate_space(grid_size.max(room)).1.center(), grid_size);
            for number in 0..count {
                let corner = area.min + pitch * vec2((number % columns) as f32, (number / columns) as f32);
                let rect = Rect::from_min_size(corner.round(), size);
                // The next row is there too, so that the Tab key can reach it.
                if ui.is_rect_visible(rect.expand2(vec2(0.0, pitch.y))) {
                    let number = number as u32;
                    let picture = self
                        .pictures
                        .entry(number)
                        .or_insert_with(|| previous_pictures.remove(&number).unwrap_or_default());
                    let cell = Cell { series, number, rect, is_starred: is_starred(number) };
                    if let Some(cell_click) = cell.show(ui, picture, jobs) {
                        click = Some(cell_click);
                    }
                }
            }
            focus::scroll_to_focused(ui);
        });
        click
    }
}

/// One picture of the grid, with its caption and its two buttons.
struct Cell<'a> {
    series: &'a Series,
    number: u32,
    rect: Rect,
    is_starred: bool,
}

impl Cell<'_> {
    fn show(&self, ui: &Ui, picture: &mut ScenePreview, jobs: &Jobs) -> Option<Click> {
        let Self { series, number, rect, is_starred } = *self;
        let scene = series.scene(number);
        let label = series.label(number);
        let response = ui.interact(rect, ui.make_persistent_id(number), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &label));
        let font = |size| FontId::proportional(size);
        match scene.check() {
            Ok(()) => _ = picture.paint_scene(ui, rect, jobs, &scene),
            Err(_) => {
                _ = ui.painter().text(
                    rect.center(),
                    Align2::CENTER_CENTER,
                    "Can't be drawn",
                    font(12.0),
                    ui.visuals().error_fg_color,
                );
            }
        }
        if response.hovered() {
            ui.painter().rect_stroke(rect, 0, Stroke::new(2.5, theme::ACCENT), StrokeKind::Inside);
        }
        let caption = Rect::from_min_size(rect.left_bottom(), vec2(rect.width() - 2.0 * LABEL_HEIGHT, LABEL_HEIGHT));
        let fits = ui.painter().layout_no_wrap(label.clone(), font(12.0), Color32::WHITE).size().x <= caption.width();
        let values = || {
            series
                .values(number)
                .into_iter()
                .map(|(variation, index)| variation.brief(index))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let text = if fits { label.clone() } else { values() };
        ui.painter_at(caption).text(
            caption.left_center(),
            Align2::LEFT_CENTER,
            text,
            font(12.0),
            ui.visuals().text_color(),
        );

        let button = |position: f32, icon: Icon, name: &str, color: Option<Color32>| {
            let corner = caption.right_top() + vec2(position * LABEL_HEIGHT, 0.0);
            let button_rect = Rect::from_min_size(corner, Vec2::splat(LABEL_HEIGHT));
            let response = ui.interact(button_rect, ui.make_persistent_id((number, name)), Sense::click());
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{name} {label}")));
            let usual =
                if response.hovered() { ui.visuals().strong_text_color() } else { ui.visuals().weak_text_color() };
            icon.paint(ui.painter(), button_rect.center(), Stroke::new(1.4, color.unwrap_or(usual)));
            response.on_hover_text(format!("{name} this picture")).clicked()
        };
        let star = if is_starred { Icon::FullStar } else { Icon::Star };
        let is_star_clicked = button(0.0, star, "Star", is_starred.then_some(STAR_COLOR));
        let is_enlarge_clicked = button(1.0, Icon::Enlarge, "Enlarge", None);
        if is_star_clicked {
            Some(Click::Star(number))
        } else if is_enlarge_clicked {
            Some(Click::Enlarge(number))
        } else {
            response.clicked().then_some(Click::Adopt(number))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pictures_of_any_shape_fill_the_available_space() {
        let room = vec2(1200.0, 560.0);
        for height_over_width in [0.25, 9.0 / 16.0, 1.0, 1.41, 2.0] {
            let (columns, size) = arrange(24, None, height_over_width, room);
            let used = (size + vec2(GAP, GAP + LABEL_HEIGHT)) * vec2(columns as f32, 24_usize.div_ceil(columns) as f32)
                - Vec2::splat(GAP);
            assert!(
                used.x <= room.x && used.y <= room.y + 3.0 && used.x * used.y > 0.65 * room.x * room.y,
                "{height_over_width}: {used}"
            );
        }
    }
}
