//! Layout and drawing functions for the lessons' figures.
//!
//! Lines are thick, and are told apart by their dashes, so that a figure stays readable on a washed-out projector.

use std::ops::RangeInclusive;

use egui::{
    Align2, Color32, CursorIcon, FontId, Painter, Pos2, Rect, Response, Role, Sense, Shape, Stroke, Ui, WidgetInfo,
    remap, vec2,
};
use glam::{DVec2, dvec2};
use noisefield_engine::{base::geometry::Size, work::jobs::Jobs};

use crate::app::{
    canvas::pixels::Pixels,
    widgets::{marks, preview::fitted},
    window::theme,
};

/// The space between the parts of a figure, in points.
const GAP: f32 = 20.0;

/// The area in which a lesson draws its figure, for one frame.
pub struct Figure<'a> {
    pub ui: &'a mut Ui,
    pub rect: Rect,
    pub jobs: &'a Jobs,
    /// The factor by which text and lines are enlarged.
    pub scale: f32,
}

/// Splits `rect` into `N` equal columns, with gaps between them.
pub fn columns<const N: usize>(rect: Rect) -> [Rect; N] {
    let width = (rect.width() + GAP) / N as f32 - GAP;
    std::array::from_fn(|index| {
        Rect::from_min_size(rect.min + vec2(index as f32 * (width + GAP), 0.0), vec2(width, rect.height()))
    })
}

/// Splits `rect` into two parts: side by side if it is wide, and otherwise one above the other.
/// The first part takes `fraction` of it.
pub fn split_to_fit(rect: Rect, fraction: f32) -> [Rect; 2] {
    if rect.width() < 1.15 * rect.height() {
        return above_and_below(rect, fraction);
    }
    let cut = rect.left() + fraction * rect.width();
    [rect.with_max_x(cut - GAP / 2.0), rect.with_min_x(cut + GAP / 2.0)]
}

/// Splits `rect` into an upper and a lower part, `fraction` of the way down.
pub fn above_and_below(rect: Rect, fraction: f32) -> [Rect; 2] {
    let cut = rect.top() + fraction * rect.height();
    [rect.with_max_y(cut - GAP / 2.0), rect.with_min_y(cut + GAP / 2.0)]
}

/// Returns the center of the pixel at a row-major `index`, with x and y from 0 to 1.
pub fn pixel_uv(size: Size, index: usize) -> DVec2 {
    let pixel = dvec2((index % size.width) as f64, (index / size.width) as f64);
    (pixel + 0.5) / size.as_vector()
}

/// Builds a picture by calling `color` with each pixel's index and uv.
pub fn image_from(size: Size, color: impl Fn(usize, DVec2) -> Color32) -> Pixels {
    let pixels = (0..size.area()).map(|index| color(index, pixel_uv(size, index)));
    Pixels::from_colors(size, pixels.collect())
}

impl Figure<'_> {
    pub fn painter(&self) -> &Painter {
        self.ui.painter()
    }

    /// Returns the color of text and of plain lines.
    pub fn ink(&self) -> Color32 {
        self.ui.visuals().strong_text_color()
    }

    pub fn text_size(&self) -> f32 {
        14.0 * self.scale
    }

    fn title_height(&self) -> f32 {
        26.0 * self.scale
    }

    /// Draws a title at the top of `rect`, and returns the area beneath it.
    pub fn titled(&self, rect: Rect, title: &str) -> Rect {
        self.painter().text(rect.left_top(), Align2::LEFT_TOP, title, theme::bold(15.0 * self.scale), self.ink());
        rect.with_min_y(rect.top() + self.title_height())
    }

    /// Fits a picture with the proportions of `shape` into the middle of `rect`, and draws a title directly above it.
    /// Returns the picture's area.
    pub fn titled_picture(&self, rect: Rect, shape: Size, title: &str) -> Rect {
        let picture = fitted(self.ui, shape, rect.with_min_y(rect.top() + self.title_height()));
        self.titled(picture.with_min_y(picture.top() - self.title_height()), title);
        picture
    }

    pub fn text(&self, position: Pos2, anchor: Align2, text: impl ToString) {
        self.painter().text(position, anchor, text, FontId::proportional(self.text_size()), self.ink());
    }

    /// Draws text on a filled background, which hides the lines behind it.
    pub fn label(&self, position: Pos2, anchor: Align2, text: String) {
        let galley = self.painter().layout_no_wrap(text, FontId::proportional(self.text_size()), self.ink());
        let rect = anchor.anchor_size(position, galley.size());
        self.painter().rect_filled(rect.expand2(vec2(2.0, 0.0)), 2.0, self.ui.visuals().extreme_bg_color);
        self.painter().galley(rect.min, galley, self.ink());
    }

    /// Makes `rect` respond to drags. `name` identifies it, and is what a screen reader calls it.
    pub fn drag_area(&self, rect: Rect, name: &str) -> Response {
        let response = self.ui.interact(rect, self.ui.make_persistent_id(name), Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, name));
        response.on_hover_cursor(CursorIcon::Grab)
    }

    /// Makes `rect` respond to drags, and returns the pointer's uv in it while the user presses it.
    pub fn pressed_uv(&self, rect: Rect, name: &str) -> Option<DVec2> {
        let pointer = self.drag_area(rect, name).interact_pointer_pos()?;
        Some(marks::uv_from_screen(rect, rect.clamp(pointer)))
    }

    /// Creates a graph that fills `rect` and covers the given ranges, with y pointing up.
    pub fn graph(&self, rect: Rect, x_range: RangeInclusive<f64>, y_range: RangeInclusive<f64>) -> Graph {
        let visuals = self.ui.visuals();
        Graph {
            painter: self.ui.painter_at(rect.expand(10.0)),
            rect,
            x_range,
            y_range,
            scale: self.scale,
            ink: self.ink(),
            accent: theme::accent_ink(visuals),
            faint: visuals.weak_text_color(),
        }
    }
}

/// The style of a line in a graph.
#[derive(Clone, Copy)]
pub enum Style {
    /// A thick line in the accent color, for the subject of the figure.
    Bold,
    Thin,
    Dashed,
    /// A pale line, for axes and guides.
    Faint,
}

/// A plot area, which draws lines and marks that are given in the graph's own coordinates.
pub struct Graph {
    painter: Painter,
    pub rect: Rect,
    x_range: RangeInclusive<f64>,
    y_range: RangeInclusive<f64>,
    scale: f32,
    ink: Color32,
    accent: Color32,
    faint: Color32,
}

impl Graph {
    /// Converts a point from the graph's coordinates to the screen's.
    pub fn on_screen(&self, [x, y]: [f64; 2]) -> Pos2 {
        let uv = dvec2(remap(x, self.x_range.clone(), 0.0..=1.0), remap(y, self.y_range.clone(), 1.0..=0.0));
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

    /// Plots a function across the full width of the graph.
    pub fn curve(&self, function: impl Fn(f64) -> f64, style: Style) {
        let count = (self.rect.width() / 2.0).max(2.0) as u32;
        let xs = (0..=count).map(|index| egui::lerp(self.x_range.clone(), f64::from(index) / f64::from(count)));
        self.line(xs.map(|x| [x, function(x)]), style);
    }

    pub fn horizontal_guide(&self, y: f64) {
        self.line([[*self.x_range.start(), y], [*self.x_range.end(), y]], Style::Faint);
    }

    pub fn vertical_line(&self, x: f64, style: Style) {
        self.line([[x, *self.y_range.start()], [x, *self.y_range.end()]], style);
    }

    pub fn dot(&self, point: [f64; 2]) {
        self.painter.circle_filled(self.on_screen(point), 4.5 * self.scale, self.ink);
    }

    /// Draws the mark for a point that the user can drag.
    pub fn handle(&self, point: [f64; 2]) {
        marks::handle(&self.painter, self.on_screen(point));
    }
}
