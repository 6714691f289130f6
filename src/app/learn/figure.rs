//! What the lessons draw with. Lines are thick and told apart by their dashes, so that a figure
//! survives a washed-out projector.

use std::ops::RangeInclusive;

use egui::{
    Align2, Color32, CursorIcon, FontId, Painter, Pos2, Rect, Response, Role, Sense, Shape, Stroke, Ui, WidgetInfo,
    remap, vec2,
};

use glam::{DVec2, dvec2};

use crate::{
    app::{
        pixels::Pixels,
        theme,
        widgets::{marks, preview::fitted},
    },
    geometry::Size,
    jobs::Jobs,
};

const GAP: f32 = 20.0;

pub struct Figure<'a> {
    pub ui: &'a mut Ui,
    pub rect: Rect,
    pub jobs: &'a Jobs,
    /// How much larger than usual type and lines are.
    pub scale: f32,
}

pub fn columns<const N: usize>(rect: Rect) -> [Rect; N] {
    let width = (rect.width() + GAP) / N as f32 - GAP;
    std::array::from_fn(|index| {
        Rect::from_min_size(rect.min + vec2(index as f32 * (width + GAP), 0.0), vec2(width, rect.height()))
    })
}

/// Side by side if it is wide, and else one above the other. The first takes `fraction` of it.
pub fn two_parts(rect: Rect, fraction: f32) -> [Rect; 2] {
    if rect.width() < 1.15 * rect.height() {
        return above_and_below(rect, fraction);
    }
    let cut = rect.left() + fraction * rect.width();
    [rect.with_max_x(cut - GAP / 2.0), rect.with_min_x(cut + GAP / 2.0)]
}

/// Cuts it across, `fraction` of the way down.
pub fn above_and_below(rect: Rect, fraction: f32) -> [Rect; 2] {
    let cut = rect.top() + fraction * rect.height();
    [rect.with_max_y(cut - GAP / 2.0), rect.with_min_y(cut + GAP / 2.0)]
}

/// The middle of a pixel, with x and y from 0 to 1.
pub fn pixel_uv(size: Size, index: usize) -> DVec2 {
    let pixel = dvec2((index % size.width) as f64, (index / size.width) as f64);
    (pixel + 0.5) / size.as_vector()
}

/// A picture of the `color` for each pixel's index and uv.
pub fn image_from(size: Size, color: impl Fn(usize, DVec2) -> Color32) -> Pixels {
    let pixels = (0..size.area()).map(|index| color(index, pixel_uv(size, index)));
    Pixels::of(size, pixels.collect())
}

impl Figure<'_> {
    pub fn painter(&self) -> &Painter {
        self.ui.painter()
    }

    pub fn ink(&self) -> Color32 {
        self.ui.visuals().strong_text_color()
    }

    pub fn text_size(&self) -> f32 {
        14.0 * self.scale
    }

    fn title_height(&self) -> f32 {
        26.0 * self.scale
    }

    /// Writes a title at the top of `rect`, and gives the room beneath it.
    pub fn titled(&self, rect: Rect, title: &str) -> Rect {
        self.painter().text(rect.left_top(), Align2::LEFT_TOP, title, theme::bold(15.0 * self.scale), self.ink());
        rect.with_min_y(rect.top() + self.title_height())
    }

    /// The room for a picture of this shape in the middle of `rect`, with a title right above it.
    pub fn plate(&self, rect: Rect, shape: Size, title: &str) -> Rect {
        let plate = fitted(self.ui, shape, rect.with_min_y(rect.top() + self.title_height()));
        self.titled(plate.with_min_y(plate.top() - self.title_height()), title);
        plate
    }

    pub fn text(&self, place: Pos2, anchor: Align2, text: impl ToString) {
        self.painter().text(place, anchor, text, FontId::proportional(self.text_size()), self.ink());
    }

    /// Text that hides the lines behind it.
    pub fn label(&self, place: Pos2, anchor: Align2, text: String) {
        let galley = self.painter().layout_no_wrap(text, FontId::proportional(self.text_size()), self.ink());
        let rect = anchor.anchor_size(place, galley.size());
        self.painter().rect_filled(rect.expand2(vec2(2.0, 0.0)), 2.0, self.ui.visuals().extreme_bg_color);
        self.painter().galley(rect.min, galley, self.ink());
    }

    /// Makes `rect` answer to the hand.
    pub fn surface(&self, rect: Rect, name: &str) -> Response {
        let response = self.ui.interact(rect, self.ui.make_persistent_id(name), Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, name));
        response.on_hover_cursor(CursorIcon::Grab)
    }

    /// The place in `rect` on which the hand is pressed.
    pub fn pressed(&self, rect: Rect, name: &str) -> Option<DVec2> {
        let pointer = self.surface(rect, name).interact_pointer_pos()?;
        Some(marks::uv_from_screen(rect, rect.clamp(pointer)))
    }

    pub fn graph(&self, rect: Rect, x: RangeInclusive<f64>, y: RangeInclusive<f64>) -> Graph {
        let visuals = self.ui.visuals();
        Graph {
            painter: self.ui.painter_at(rect.expand(10.0)),
            rect,
            x,
            y,
            scale: self.scale,
            ink: self.ink(),
            accent: theme::accent_ink(visuals),
            faint: visuals.weak_text_color(),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Style {
    /// What the figure is about.
    Bold,
    Thin,
    Dashed,
    /// Axes and guides.
    Faint,
}

pub struct Graph {
    painter: Painter,
    pub rect: Rect,
    x: RangeInclusive<f64>,
    y: RangeInclusive<f64>,
    scale: f32,
    ink: Color32,
    accent: Color32,
    faint: Color32,
}

impl Graph {
    pub fn on_screen(&self, [x, y]: [f64; 2]) -> Pos2 {
        let uv = dvec2(remap(x, self.x.clone(), 0.0..=1.0), remap(y, self.y.clone(), 1.0..=0.0));
        marks::screen_from_uv(self.rect, uv)
    }

    pub fn line(&self, points: impl IntoIterator<Item = [f64; 2]>, style: Style) {
        let points: Vec<Pos2> = points.into_iter().map(|point| self.on_screen(point)).collect();
        let stroke = |width: f32, color: Color32| Stroke::new(width * self.scale, color);
        match style {
            Style::Bold => _ = self.painter.line(points, stroke(3.0, self.accent)),
            Style::Thin => _ = self.painter.line(points, stroke(1.8, self.ink)),
            Style::Dashed => self.painter.extend(Shape::dashed_line(
                &points,
                stroke(2.0, self.ink),
                7.0 * self.scale,
                5.0 * self.scale,
            )),
            Style::Faint => _ = self.painter.line(points, stroke(1.0, self.faint)),
        }
    }

    pub fn curve(&self, function: impl Fn(f64) -> f64, style: Style) {
        let count = (self.rect.width() / 2.0).max(2.0) as u32;
        let xs = (0..=count).map(|index| egui::lerp(self.x.clone(), f64::from(index) / f64::from(count)));
        self.line(xs.map(|x| [x, function(x)]), style);
    }

    pub fn level(&self, y: f64) {
        self.line([[*self.x.start(), y], [*self.x.end(), y]], Style::Faint);
    }

    pub fn upright(&self, x: f64, style: Style) {
        self.line([[x, *self.y.start()], [x, *self.y.end()]], style);
    }

    pub fn dot(&self, point: [f64; 2]) {
        self.painter.circle_filled(self.on_screen(point), 4.5 * self.scale, self.ink);
    }

    pub fn handle(&self, point: [f64; 2]) {
        marks::handle(&self.painter, self.on_screen(point));
    }
}
