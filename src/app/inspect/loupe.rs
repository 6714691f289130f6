//! The export's pixels at 100%.

use egui::{Align2, Color32, Rect, Stroke, StrokeKind, Ui, vec2};
use glam::DVec2;

use crate::{
    app::widgets::{
        marks::{self, on_screen, screen_from_uv},
        preview::{MovingPreview, fitted},
    },
    geometry::Region,
    jobs::Jobs,
    plan::Subject,
    scene::Scene,
};

/// In points.
const SIDE: f32 = 220.0;

pub struct Loupe {
    /// It stays where the pointer left it, so that sliders can be watched through it.
    uv: DVec2,
    preview: MovingPreview,
}

impl Default for Loupe {
    fn default() -> Self {
        Self { uv: DVec2::splat(0.5), preview: MovingPreview::blocky() }
    }
}

impl Loupe {
    pub fn show(&mut self, ui: &Ui, rect: Rect, scene: &Scene, pointer: Option<DVec2>, jobs: &Jobs) {
        self.uv = pointer.unwrap_or(self.uv);
        let size = scene.canvas.size();
        let whole = size.as_vector();
        let sides = whole.min(DVec2::splat((SIDE * ui.pixels_per_point()).floor().into()));
        let corner = (self.uv * whole - sides / 2.0).floor().clamp(DVec2::ZERO, whole - sides);
        let region = Region {
            left: corner.x as isize,
            top: corner.y as isize,
            width: sides.x as usize,
            height: sides.y as usize,
        };

        let frame = Stroke::new(1.5, Color32::WHITE);
        let outline =
            Rect::from_min_max(screen_from_uv(rect, corner / whole), screen_from_uv(rect, (corner + sides) / whole));
        ui.painter().rect_stroke(outline, 0, frame, StrokeKind::Outside);

        // In the corner away from the pointer.
        let side = if self.uv.x > 0.5 { Align2::LEFT_BOTTOM } else { Align2::RIGHT_BOTTOM };
        let room = side.align_size_within_rect(on_screen(sides) / ui.pixels_per_point(), ui.max_rect().shrink(8.0));
        let glass = fitted(ui, region.size(), room);
        ui.painter().rect(glass, 0, ui.visuals().panel_fill, frame, StrokeKind::Outside);
        self.preview.paint(ui, glass, jobs, Subject::on_screen(scene, None), size, region);
        let caption = format!("100% of {} × {}", size.width, size.height);
        marks::label(ui.painter(), glass.left_bottom() + vec2(4.0, -4.0), Align2::LEFT_BOTTOM, caption, 11.5);
    }
}
