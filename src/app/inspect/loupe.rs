//! The loupe, which shows the export's pixels around the pointer at 100%.

use egui::{Align2, Color32, Rect, Stroke, StrokeKind, Ui, vec2};
use glam::DVec2;
use noisefield_engine::{base::geometry::Region, plan::Subject, scene::Scene, work::jobs::Jobs};

use crate::app::widgets::{
    marks::{self, on_screen, screen_from_uv},
    preview::{MovingPreview, fitted},
};

/// The side of the loupe's square, in points.
const SIDE: f32 = 220.0;

pub struct Loupe {
    /// The center of the magnified region. It stays where the pointer left the picture, so that the user can watch the
    /// effect of a slider through the loupe.
    uv: DVec2,
    preview: MovingPreview,
}

impl Default for Loupe {
    fn default() -> Self {
        Self { uv: DVec2::splat(0.5), preview: MovingPreview::blocky() }
    }
}

impl Loupe {
    /// Outlines the region around the pointer in the picture at `rect`, and shows that region's pixels in a corner.
    pub fn show(&mut self, ui: &Ui, rect: Rect, scene: &Scene, pointer: Option<DVec2>, jobs: &Jobs) {
        self.uv = pointer.unwrap_or(self.uv);
        let size = scene.canvas.drawing_size();
        let picture_size = size.as_vector();
        let region_size = picture_size.min(DVec2::splat((SIDE * ui.pixels_per_point()).floor().into()));
        let corner =
            (self.uv * picture_size - region_size / 2.0).floor().clamp(DVec2::ZERO, picture_size - region_size);
        let region = Region {
            left: corner.x as isize,
            top: corner.y as isize,
            width: region_size.x as usize,
            height: region_size.y as usize,
        };

        let frame = Stroke::new(1.5, Color32::WHITE);
        let outline = Rect::from_min_max(
            screen_from_uv(rect, corner / picture_size),
            screen_from_uv(rect, (corner + region_size) / picture_size),
        );
        ui.painter().rect_stroke(outline, 0, frame, StrokeKind::Outside);

        // The loupe goes in the bottom corner that is farther from the pointer.
        let alignment = if self.uv.x > 0.5 { Align2::LEFT_BOTTOM } else { Align2::RIGHT_BOTTOM };
        let room =
            alignment.align_size_within_rect(on_screen(region_size) / ui.pixels_per_point(), ui.max_rect().shrink(8.0));
        let loupe_rect = fitted(ui, region.size(), room);
        ui.painter().rect(loupe_rect, 0, ui.visuals().panel_fill, frame, StrokeKind::Outside);
        self.preview.paint(ui, loupe_rect, jobs, Subject::on_screen(scene, None), size, region);
        let caption = format!("100% of {} × {}", size.width, size.height);
        marks::label(ui.painter(), loupe_rect.left_bottom() + vec2(4.0, -4.0), Align2::LEFT_BOTTOM, caption, 11.5);
    }
}
