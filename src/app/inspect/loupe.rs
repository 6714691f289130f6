//! The export's pixels at 100%.

use egui::{Align2, Color32, Rect, Stroke, StrokeKind, Ui, vec2};

use crate::{
    app::{
        document::in_color,
        widgets::{
            marks::{self, screen_from_uv},
            preview::{Preview, fitted, rendered},
        },
    },
    geometry::Region,
    scene::Scene,
    worker::Chores,
};

/// In points.
const SIDE: f32 = 220.0;

pub struct Loupe {
    /// It stays where the pointer left it, so that sliders can be watched through it.
    uv: [f64; 2],
    picture: Preview<(Scene, Region)>,
}

impl Default for Loupe {
    fn default() -> Self {
        Self { uv: [0.5; 2], picture: Preview::blocky() }
    }
}

impl Loupe {
    pub fn show(&mut self, ui: &Ui, rect: Rect, scene: &Scene, pointer: Option<[f64; 2]>, chores: &Chores) {
        self.uv = pointer.unwrap_or(self.uv);
        let size = scene.canvas.size();
        let scale = ui.pixels_per_point();
        let [(left, width), (top, height)] = [(0, size.width), (1, size.height)].map(|(axis, pixels)| {
            let side = ((SIDE * scale) as usize).min(pixels);
            (((self.uv[axis] * pixels as f64) as usize).saturating_sub(side / 2).min(pixels - side), side)
        });
        let region = Region { left: left as isize, top: top as isize, width, height };
        let corner =
            |x: usize, y: usize| screen_from_uv(rect, [x as f64 / size.width as f64, y as f64 / size.height as f64]);
        let frame = Stroke::new(1.5, Color32::WHITE);
        ui.painter().rect_stroke(
            Rect::from_min_max(corner(left, top), corner(left + width, top + height)),
            0,
            frame,
            StrokeKind::Outside,
        );

        // In the corner away from the pointer.
        let side = if self.uv[0] > 0.5 { Align2::LEFT_BOTTOM } else { Align2::RIGHT_BOTTOM };
        let glass = fitted(
            ui,
            region.size(),
            side.align_size_within_rect(vec2(width as f32, height as f32) / scale, ui.max_rect().shrink(8.0)),
        );
        ui.painter().rect(glass, 0, ui.visuals().panel_fill, frame, StrokeKind::Outside);
        self.picture.paint(ui, glass, chores, &(in_color(&scene.so_far()), region), |(scene, region), abort| {
            rendered(scene, scene.canvas.size(), *region, abort)
        });
        marks::label(
            ui.painter(),
            glass.left_bottom() + vec2(4.0, -4.0),
            Align2::LEFT_BOTTOM,
            format!("100% of {} × {}", size.width, size.height),
            11.5,
        );
    }
}
