//! Shows how a drawing lies on a page of another shape: with paper around it, or with the parts that are cropped dimmed.

use egui::{Color32, Rect, Stroke, StrokeKind, Ui, Vec2, vec2};
use noisefield_engine::scene::Scene;

use super::preview::{fitted, paint_checkers};
use crate::app::window::theme;

/// The rectangles of a scene's drawing and of its page, on the screen.
#[derive(Clone, Copy)]
pub struct PageLayout {
    pub drawing: Rect,
    page: Rect,
}

impl PageLayout {
    /// Fits both the drawing and the page into `room`.
    pub fn fitted(ui: &Ui, scene: &Scene, room: Rect) -> Self {
        let canvas = &scene.canvas;
        let scale = canvas.drawing_over_page().as_vec2();
        let scale = vec2(scale.x, scale.y);
        if scale.max_elem() > 1.0 {
            let drawing = fitted(ui, canvas.drawing_size(), room);
            return Self { drawing, page: Rect::from_center_size(drawing.center(), drawing.size() / scale) };
        }
        let page = fitted(ui, canvas.size(), room);
        Self { drawing: if scale == Vec2::ONE { page } else { fitted(ui, canvas.drawing_size(), page) }, page }
    }

    /// Paints the paper that shows around the drawing. Call it before painting the drawing.
    pub fn paint_paper(&self, ui: &Ui, [r, g, b, alpha]: [u8; 4]) {
        if self.drawing.contains_rect(self.page.shrink(0.5)) {
            return;
        }
        if alpha == 0 {
            paint_checkers(ui, self.page);
        } else {
            ui.painter().rect_filled(self.page, 0, Color32::from_rgb(r, g, b));
        }
    }

    /// Dims the parts of the drawing that lie beyond the page. Call it after painting the drawing.
    pub fn dim_cropped(&self, ui: &Ui) {
        let Self { drawing, page } = *self;
        if page.expand(0.5).contains_rect(drawing) {
            return;
        }
        let veil = theme::surround_fill(ui.visuals()).gamma_multiply(0.8);
        let (left, right) = (drawing.with_max_x(page.left()), drawing.with_min_x(page.right()));
        for cropped in [left, right, drawing.with_max_y(page.top()), drawing.with_min_y(page.bottom())] {
            ui.painter().rect_filled(cropped, 0, veil);
        }
        ui.painter().rect_stroke(page, 0, Stroke::new(1.0, ui.visuals().weak_text_color()), StrokeKind::Outside);
    }
}
