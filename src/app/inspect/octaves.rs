//! The strip of separate octaves.

use egui::{Align2, ColorImage, FontId, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};

use super::Inspector;
use crate::{
    app::{
        document::in_color,
        theme,
        widgets::preview::{Preview, image_of, pixels_in},
    },
    flow::Abort,
    geometry::Size,
    render::{Alpha, Edits, Renderer},
    scene::Scene,
    worker::Chores,
};

const THUMBNAIL_HEIGHT: f32 = 60.0;

#[derive(Default)]
pub struct OctaveStrip(Vec<Preview<(Scene, Size)>>);

fn layer(scene: &Scene, size: Size, number: usize, abort: Abort) -> ColorImage {
    let mut renderer = Renderer::default();
    let mut pixels = vec![0; size.area()];
    renderer.aim(scene, size, size.whole(), Edits::Replay);
    renderer.substitute(renderer.noise().solo(number));
    renderer.paint(size.whole(), &mut pixels, Alpha::Premultiplied, abort);
    image_of(size, pixels)
}

impl Inspector {
    pub(super) fn octave_strip(&mut self, ui: &mut Ui, scene: &Scene, chores: &Chores) {
        ui.horizontal(|ui| {
            ui.label(theme::title("Octaves", 13.0));
            ui.checkbox(&mut self.is_solo, "Solo").on_hover_text("Show only the chosen octave on the canvas");
        });
        self.strip.0.resize_with(scene.noise.octaves, Preview::default);
        let size = vec2(
            (THUMBNAIL_HEIGHT / scene.canvas.size().tallness() as f32).clamp(64.0, 160.0).round(),
            THUMBNAIL_HEIGHT,
        );
        let shown = self.octaves_shown(scene);
        let mut plain = in_color(scene);
        // At full strength a fine octave is so steep that shadows and lines would hide it.
        plain.color.relief = 0.0;
        plain.color.contours = 0;
        ScrollArea::horizontal().show(ui, |ui| {
            ui.horizontal(|ui| {
                for (number, picture) in self.strip.0.iter_mut().enumerate() {
                    let (card, response) = ui.allocate_exact_size(size + vec2(4.0, 22.0), Sense::click());
                    response.widget_info(|| {
                        WidgetInfo::labeled(Role::Button, true, format!("Octave {} alone", number + 1))
                    });
                    let rect = egui::Rect::from_min_size(card.min + vec2(2.0, 2.0), size);
                    picture.paint(
                        ui,
                        rect,
                        chores,
                        &(plain.clone(), pixels_in(ui, rect)),
                        move |(scene, size), abort| layer(scene, *size, number, abort),
                    );
                    let strength = if number < shown {
                        format!("× {:.3}", self.noise.octaves()[number].amplitude)
                    } else {
                        "under 1 px".into()
                    };
                    let caption = format!("{}   {strength}", number + 1);
                    ui.painter().text(
                        card.left_bottom() + vec2(2.0, -2.0),
                        Align2::LEFT_BOTTOM,
                        caption,
                        FontId::proportional(11.5),
                        ui.visuals().text_color(),
                    );
                    if response.clicked() {
                        self.octave = number;
                    }
                    if number == self.octave {
                        ui.painter().rect_stroke(
                            rect,
                            0,
                            Stroke::new(2.0, theme::accent_ink(ui.visuals())),
                            StrokeKind::Outside,
                        );
                    }
                }
            });
        });
    }
}
