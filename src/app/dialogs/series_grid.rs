//! The pictures of a series, as large as their room allows. Only those in sight are rendered.

use std::collections::HashMap;

use egui::{Align2, Color32, FontId, Rect, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, vec2};

use crate::{
    app::{
        theme,
        widgets::{icons::Icon, preview::ScenePreview},
    },
    export::Series,
    jobs::Jobs,
};

const GAP: f32 = 8.0;
const LABEL_HEIGHT: f32 = 18.0;
/// Smaller pictures scroll instead.
const LEAST_SIDE: f32 = 90.0;
const STAR_COLOR: Color32 = Color32::from_rgb(0xff, 0xc8, 0x3c);

/// Each with a picture's number.
#[derive(Clone, Copy)]
pub enum Click {
    Take(u32),
    Star(u32),
    Enlarge(u32),
}

#[derive(Default)]
pub struct SeriesGrid {
    pictures: HashMap<u32, ScenePreview>,
}

/// The columns, and the size of a picture. Two keys fix the columns.
fn arrange(count: usize, fixed_columns: Option<usize>, tallness: f32, room: Vec2) -> (usize, Vec2) {
    let width_in = |columns: usize| {
        let height = (room.y + GAP) / count.div_ceil(columns) as f32 - GAP - LABEL_HEIGHT;
        ((room.x + GAP) / columns as f32 - GAP).min(height / tallness)
    };
    let least_width = LEAST_SIDE / tallness.max(1.0);
    let most_columns = (((room.x + GAP) / (least_width + GAP)) as usize).clamp(1, count);
    let best = (1..=most_columns)
        .max_by(|&a, &b| width_in(a).total_cmp(&width_in(b)))
        .filter(|&best| width_in(best) >= least_width);
    let columns = fixed_columns.or(best).unwrap_or(most_columns);
    let width = width_in(columns).max(least_width).floor();
    (columns, vec2(width, (width * tallness).round().max(1.0)))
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
        let (columns, size) = arrange(count, fixed_columns, series.scene(0).canvas.size().tallness() as f32, room);
        let pitch = size + vec2(GAP, GAP + LABEL_HEIGHT);
        let whole = pitch * vec2(columns as f32, count.div_ceil(columns) as f32) - Vec2::splat(GAP);

        let mut earlier = std::mem::take(&mut self.pictures);
        let mut click = None;
        ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            let area = Rect::from_center_size(ui.allocate_space(whole.max(room)).1.center(), whole);
            for number in 0..count {
                let corner = area.min + pitch * vec2((number % columns) as f32, (number / columns) as f32);
                let rect = Rect::from_min_size(corner.round(), size);
                if ui.is_rect_visible(rect.expand(LABEL_HEIGHT)) {
                    let number = number as u32;
                    let picture =
                        self.pictures.entry(number).or_insert_with(|| earlier.remove(&number).unwrap_or_default());
                    let cell = Cell { series, number, rect, is_starred: is_starred(number) };
                    click = cell.show(ui, picture, jobs).or(click);
                }
            }
        });
        click
    }
}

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
        let caption = Rect::from_min_size(rect.left_bottom(), vec2(rect.width(), LABEL_HEIGHT));
        let fits = ui.painter().layout_no_wrap(label.clone(), font(12.0), Color32::WHITE).size().x <= rect.width();
        let values = || {
            series
                .values(number)
                .into_iter()
                .map(|(variation, place)| variation.brief(place))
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

        let is_pointed_at = ui.rect_contains_pointer(rect);
        let button = |corner: Align2, icon: Icon, name: &str, color: Option<Color32>| {
            let spot = corner.align_size_within_rect(Vec2::splat(24.0), rect.shrink(3.0));
            let response = ui.interact(spot, ui.make_persistent_id((number, name)), Sense::CLICK);
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{name} {label}")));
            if is_pointed_at || color.is_some() {
                ui.painter().rect_filled(
                    spot,
                    theme::RADIUS,
                    Color32::from_black_alpha(if response.hovered() { 230 } else { 160 }),
                );
                icon.paint(ui.painter(), spot.center(), Stroke::new(1.5, color.unwrap_or(Color32::WHITE)));
            }
            response.on_hover_text(name).clicked()
        };
        let stars = button(
            Align2::LEFT_TOP,
            if is_starred { Icon::FullStar } else { Icon::Star },
            "Star",
            is_starred.then_some(STAR_COLOR),
        );
        let enlarges = button(Align2::RIGHT_TOP, Icon::Enlarge, "Enlarge", None);
        let clicks = [
            (stars, Click::Star(number)),
            (enlarges, Click::Enlarge(number)),
            (response.clicked(), Click::Take(number)),
        ];
        clicks.into_iter().find_map(|(is_clicked, click)| is_clicked.then_some(click))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pictures_of_any_shape_fill_their_room() {
        let room = vec2(1200.0, 560.0);
        for tallness in [0.25, 9.0 / 16.0, 1.0, 1.41, 2.0] {
            let (columns, size) = arrange(24, None, tallness, room);
            let used = (size + vec2(GAP, GAP + LABEL_HEIGHT)) * vec2(columns as f32, 24_usize.div_ceil(columns) as f32)
                - Vec2::splat(GAP);
            assert!(
                used.x <= room.x && used.y <= room.y + 3.0 && used.x * used.y > 0.65 * room.x * room.y,
                "{tallness}: {used}"
            );
        }
    }
}
