//! The strip of separate octaves.

use egui::{Align2, FontId, Rect, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};

use crate::{
    app::{theme, widgets::preview::ScenePreview},
    jobs::Jobs,
    noise::Octave,
    plan::{self, Plan, Solo, Subject},
    scene::Scene,
};

const THUMBNAIL_HEIGHT: f32 = 60.0;

/// How many octaves of the noise at a place have cells that are wider than a pixel of the export.
pub fn octaves_wider_than_a_pixel(scene: &Scene, place: usize) -> usize {
    let plan = Plan::on_screen(scene);
    let is_wider = |Octave { scales: [x, y, _], .. }: &Octave| {
        let cells_across = x.frequency.max(y.frequency) * plan.values.surface.units_across();
        cells_across < scene.canvas.width as f64
    };
    plan::source::noise(scene, place).octaves().into_iter().take_while(is_wider).count()
}

#[derive(Default)]
pub struct OctaveStrip {
    pub is_solo: bool,
    thumbnails: Vec<ScenePreview>,
}

impl OctaveStrip {
    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, place: usize, chosen: &mut usize, jobs: &Jobs) {
        ui.horizontal(|ui| {
            let owner = if place > 0 { format!(" of {}", scene.name_of(place)) } else { String::new() };
            ui.label(theme::title(format!("Octaves{owner}"), 13.0));
            ui.checkbox(&mut self.is_solo, "Alone").on_hover_text("Show only the chosen octave on the canvas");
        });
        // At full strength a fine octave is so steep that shadows and lines would hide it.
        let mut plain = scene.clone();
        plain.color.relief = 0.0;
        plain.color.contours = 0;
        plain.canvas.samples = 1;
        let octaves = plan::source::noise(scene, place).octaves();
        let visible = octaves_wider_than_a_pixel(scene, place);
        let width = (THUMBNAIL_HEIGHT / scene.canvas.size().tallness() as f32).clamp(64.0, 160.0).round();

        self.thumbnails.resize_with(octaves.len(), ScenePreview::default);
        ScrollArea::horizontal().show(ui, |ui| {
            ui.horizontal(|ui| {
                for (number, (thumbnail, octave)) in self.thumbnails.iter_mut().zip(octaves).enumerate() {
                    let strength =
                        if number < visible { format!("× {:.3}", octave.amplitude) } else { "under 1 px".into() };
                    let rect = card(ui, width, number, &strength, chosen);
                    thumbnail.paint_subject(
                        ui,
                        rect,
                        jobs,
                        Subject::on_screen(&plain, Some(Solo::Octave { layer: place, octave: number })),
                    );
                }
            });
        });
    }
}

/// Gives the room for its picture.
fn card(ui: &mut Ui, width: f32, number: usize, strength: &str, chosen: &mut usize) -> Rect {
    let size = vec2(width, THUMBNAIL_HEIGHT);
    let (card, response) = ui.allocate_exact_size(size + vec2(4.0, 22.0), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Octave {} alone", number + 1)));
    if response.clicked() {
        *chosen = number;
    }
    let caption = format!("{}   {strength}", number + 1);
    let corner = card.left_bottom() + vec2(2.0, -2.0);
    ui.painter().text(corner, Align2::LEFT_BOTTOM, caption, FontId::proportional(11.5), ui.visuals().text_color());
    let rect = Rect::from_min_size(card.min + vec2(2.0, 2.0), size);
    if number == *chosen {
        ui.painter().rect_stroke(rect, 0, Stroke::new(2.0, theme::accent_ink(ui.visuals())), StrokeKind::Outside);
    }
    rect
}
