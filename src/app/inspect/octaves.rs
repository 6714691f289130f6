//! The strip of thumbnails that shows each octave of a noise by itself.

use egui::{Align2, FontId, Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};
use noisefield_engine::{
    model::{noise::Octave, stack::LayerId},
    plan::{self, Plan, Solo, Subject},
    scene::Scene,
    work::jobs::Jobs,
};

use crate::app::{widgets::preview::ScenePreview, window::theme};

const THUMBNAIL_HEIGHT: f32 = 60.0;
const CARD_MARGIN: f32 = 6.0;

/// Counts the octaves of a layer's noise whose cells are wider than one pixel of the export.
pub fn octaves_wider_than_a_pixel(scene: &Scene, layer_id: LayerId) -> usize {
    let plan = Plan::on_screen(scene);
    let is_wider = |Octave { scales: [x, y, _], .. }: &Octave| {
        let cells_across = x.frequency.max(y.frequency) * plan.values.surface.units_across();
        cells_across < scene.canvas.width as f64
    };
    plan::source::noise(scene, layer_id).octaves().into_iter().take_while(is_wider).count()
}

#[derive(Default)]
pub struct OctaveStrip {
    /// Whether the canvas shows only the selected octave.
    pub is_solo: bool,
    thumbnails: Vec<ScenePreview>,
}

impl OctaveStrip {
    /// Shows the octaves of a layer's noise. A click on a thumbnail stores its index in `selected`.
    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, layer_id: LayerId, selected: &mut usize, jobs: &Jobs) {
        ui.horizontal(|ui| {
            let owner =
                if layer_id == LayerId::NOISE { String::new() } else { format!(" of {}", scene.name_of(layer_id)) };
            ui.label(theme::title(format!("Octaves{owner}"), 13.0));
            ui.checkbox(&mut self.is_solo, "Alone").on_hover_text("Show only the chosen octave on the canvas");
        });
        // At full strength a fine octave is so steep that relief shading and contour lines would hide it.
        let mut unshaded = scene.clone();
        unshaded.color.relief = 0.0;
        unshaded.color.contours = 0;
        unshaded.canvas.samples = 1;
        let octaves = plan::source::noise(scene, layer_id).octaves();
        let visible_count = octaves_wider_than_a_pixel(scene, layer_id);
        // The cards shrink until all of them fit in one row.
        let widest = (ui.available_width() / octaves.len() as f32 - CARD_MARGIN).floor();
        let width = (THUMBNAIL_HEIGHT / scene.canvas.height_over_width() as f32).clamp(64.0, 160.0).round().min(widest);

        self.thumbnails.resize_with(octaves.len(), ScenePreview::default);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for (index, (thumbnail, octave)) in self.thumbnails.iter_mut().zip(octaves).enumerate() {
                let strength = match index < visible_count {
                    _ if width < 64.0 => String::new(),
                    true => format!("× {:.3}", octave.amplitude),
                    false => "under 1 px".into(),
                };
                let rect = card(ui, width, index, &strength, selected);
                let solo = Solo::Octave { layer: layer_id, octave: index };
                thumbnail.paint_subject(ui, rect, jobs, Subject::on_screen(&unshaded, Some(solo)));
            }
        });
    }
}

/// Shows the caption and the outline of one octave's card, and handles a click. Returns the rectangle for its
/// thumbnail.
fn card(ui: &mut Ui, width: f32, index: usize, strength: &str, selected: &mut usize) -> Rect {
    let size = vec2(width, THUMBNAIL_HEIGHT.min(width));
    let (card, response) = ui.allocate_exact_size(size + vec2(CARD_MARGIN, 22.0), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Octave {} alone", index + 1)));
    if response.clicked() {
        *selected = index;
    }
    let caption = format!("{}   {strength}", index + 1);
    let corner = card.left_bottom() + vec2(2.0, -2.0);
    ui.painter().text(corner, Align2::LEFT_BOTTOM, caption, FontId::proportional(11.5), ui.visuals().text_color());
    let rect = Rect::from_min_size(card.min + vec2(2.0, 2.0), size);
    if index == *selected {
        ui.painter().rect_stroke(rect, 0, Stroke::new(2.0, theme::accent_ink(ui.visuals())), StrokeKind::Outside);
    }
    rect
}
