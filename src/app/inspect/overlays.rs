//! What the tools draw over the picture, and the clicks and drags that they take from it.

use egui::{Align2, CursorIcon, Painter, Rect, Response, Role, Sense, Ui, Vec2, WidgetInfo, vec2};

use super::{Inspector, lattice, planet};
use crate::{
    app::widgets::marks::{self, Tone, screen_from_uv, uv_from_screen},
    geometry::CANVAS_WIDTH,
    scene::{Mode, Scene},
    worker::{Chores, FrameFacts},
};

impl Inspector {
    pub fn overlays(
        &mut self,
        ui: &mut Ui,
        canvas: &Response,
        rect: Rect,
        scene: &Scene,
        facts: Option<&FrameFacts>,
        chores: &Chores,
    ) {
        let painter = ui.painter_at(rect);
        let is_planet = scene.mode() == Mode::Planet;
        // In the tiled preview, every copy stands for the one picture.
        self.pointer = canvas.hover_pos().map(|pointer| uv_from_screen(rect, pointer).map(|uv| uv.rem_euclid(1.0)));
        let clicked = self.pointer.filter(|_| canvas.clicked());
        let mut captions = Vec::new();

        if let Some(facts) = facts.filter(|_| self.shows_arrows && scene.mode() == Mode::Flow) {
            paint_arrows(&painter, rect, &facts.arrows);
        }
        if self.shows_lattice && !is_planet {
            captions.push(lattice::paint(&painter, rect, scene, &self.noise, self.octave));
        }
        if self.shows_plots && !is_planet {
            self.section_line(ui, &painter, rect);
        }
        if let Some(octave) = self.solo(scene) {
            captions.push(format!("Octave {} alone, at full strength. Exports show all of them.", octave + 1));
        }
        if self.octaves_shown(scene) == 0 {
            captions.push("Every pixel spans a whole lattice cell or more, so the picture is flat or mere grain: gradient noise is 0 at each lattice point. Zoom in.".into());
        }
        if let Some(sea_level) = facts.and_then(|facts| facts.sea_level).filter(|_| is_planet && scene.planet.bands > 0)
        {
            planet::paint_legend(ui, &scene.planet, sea_level);
        }
        match &mut self.ruler {
            Some(ruler) if is_planet => ruler.show(ui, rect, &scene.chart(), clicked),
            _ => self.pinned = clicked.filter(|&uv| super::spot(scene, uv).is_some()).or(self.pinned),
        }
        if let Some(uv) = self.pinned {
            marks::handle(&painter, screen_from_uv(rect, uv));
        }
        if !captions.is_empty() {
            let caption = captions.join("\n");
            let place = marks::label(&painter, rect.left_top() + vec2(8.0, 8.0), Align2::LEFT_TOP, &caption, 13.0);
            // For screen readers.
            ui.interact(place, ui.make_persistent_id("caption"), Sense::hover())
                .widget_info(|| WidgetInfo::labeled(Role::Label, true, &caption));
        }
        if let Some(loupe) = &mut self.loupe {
            loupe.show(ui, rect, scene, self.pointer, chores);
        }
    }

    fn section_line(&mut self, ui: &Ui, painter: &Painter, rect: Rect) {
        let [start, end] = self.section.map(|uv| screen_from_uv(rect, uv));
        marks::line(painter, vec![start, end], 1.5);
        let grips = [("start", start, 0..1), ("end", end, 1..2), ("middle", start.lerp(end, 0.5), 0..2)];
        for (name, place, moved) in grips {
            let grip =
                ui.interact(Rect::from_center_size(place, Vec2::splat(22.0)), ui.make_persistent_id(name), Sense::DRAG);
            grip.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Cross-section {name}")));
            let drag = grip.on_hover_cursor(CursorIcon::Move).drag_delta() / rect.size();
            for [x, y] in &mut self.section[moved] {
                *x = (*x + f64::from(drag.x)).clamp(0.0, 1.0);
                *y = (*y + f64::from(drag.y)).clamp(0.0, 1.0);
            }
            marks::handle(painter, place);
        }
        marks::handle_name(painter, start, "A");
        marks::handle_name(painter, end, "B");
    }
}

/// The fastest arrow nearly fills its gap.
fn paint_arrows(painter: &Painter, rect: Rect, arrows: &[[[f64; 2]; 2]]) {
    let fastest = arrows.iter().map(|[_, [u, v]]| u.hypot(*v)).fold(1e-9, f64::max);
    let gap = (rect.area() / arrows.len().max(1) as f32).sqrt();
    let scale = rect.width() / CANVAS_WIDTH as f32;
    for [[x, y], [u, v]] in arrows {
        let reach = vec2((u / fastest) as f32, (v / fastest) as f32) * gap * 0.75;
        Tone::ON_PICTURE.arrow(painter, rect.min + vec2(*x as f32, *y as f32) * scale - reach / 2.0, reach, 1.0);
    }
}
