//! Draws the inspector's marks over the picture, and handles the clicks and drags that its tools take from the picture.

use egui::{Rect, Ui};
use glam::DVec2;
use noisefield_engine::{
    deck::Overlay,
    model::stack::LayerId,
    plan::{Solo, Subject},
    scene::{Mode, Scene},
    work::{jobs::Jobs, live::FrameInfo},
};

use super::{Inspector, octaves::octaves_wider_than_a_pixel, planet, probe::Reading, simple_marks};
use crate::app::{
    canvas::live_view::Placement,
    widgets::marks::{self, screen_from_uv, uv_from_screen},
};

impl Inspector {
    /// Draws the marks of all open tools over the picture, reads the value under the pointer, and handles a click.
    pub fn overlays(
        &mut self,
        ui: &mut Ui,
        placement: &Placement,
        scene: &Scene,
        frame: Option<&FrameInfo>,
        jobs: &Jobs,
    ) {
        let Placement { rect, response, .. } = placement;
        let rect = *rect;
        let painter = ui.painter_at(rect);
        let solo = self.solo(scene);
        let subject = Subject::on_screen(scene, solo);
        let plan = subject.plan.clone();
        let (noise, octave) = self.noise_and_octave(scene);
        let surface = plan.values.surface;

        // In the tiled preview, the pointer is wrapped so that every copy gives a position in the same picture.
        let pointer = response.hover_pos().map(|pointer| uv_from_screen(rect, pointer).rem_euclid(DVec2::ONE));
        let is_in_perspective = scene.mode == Mode::Terrain && solo.is_none();
        if response.clicked() && pointer.is_some() && !placement.is_click_taken {
            self.pending_click = pointer;
        }
        let is_orbiting = is_in_perspective && response.dragged();
        let hovered_uv = if is_orbiting { None } else { pointer };
        let probed_uv = self.pending_click.or(hovered_uv);
        let pin_on_map = self.explained.map(|(uv, _)| uv);
        let Reading { pointer_in_picture, pointer: reading, pin } =
            self.probe.read(jobs, subject, [probed_uv, pin_on_map], is_in_perspective);
        self.pointer_reading = reading;
        // In perspective, a click stays pending until the probe has found its position on the map.
        let mut click_on_map = None;
        if !is_in_perspective {
            click_on_map = self.pending_click.take();
        } else if self.pending_click.is_some() && pointer_in_picture == probed_uv {
            self.pending_click = None;
            click_on_map = reading.map(|(uv, _)| uv);
        }
        if click_on_map.is_some() {
            ui.ctx().request_repaint();
        }
        self.mark_tile(ui, rect, scene);
        let mut captions = Vec::new();
        if let Some(frame) = frame
            && self.shows_arrows
            && plan.flow.is_some()
            && scene.flow.follows_field()
        {
            simple_marks::paint_arrows(&painter, rect, &frame.arrows);
        }
        if !is_in_perspective && let Some(lattice) = &mut self.lattice {
            let caption = lattice.paint(&painter, rect, scene, noise, octave);
            if self.slide_overlays.is_none() {
                captions.extend(caption);
            }
        }
        if self.shows_plots && surface.chart().is_none() && !is_in_perspective {
            simple_marks::cut_line(ui, &painter, rect, &mut self.cut_ends);
        }
        captions.extend(solo.map(|solo| match solo {
            Solo::Octave { octave, .. } => {
                format!("Octave {} alone, at full strength. Exports show all of them.", octave + 1)
            }
            Solo::Layer(layer_id) => {
                format!("{} alone, from -1 in black to 1 in white. Exports show all layers.", scene.name_of(layer_id))
            }
        }));
        captions.extend(frame.and_then(|frame| frame.shortfall).map(|shortfall| format!("Note: {shortfall}.")));
        if plan.source.lone_noise().is_some() && octaves_wider_than_a_pixel(scene, LayerId::NOISE) == 0 {
            captions.push("Every pixel spans a whole lattice cell or more, so the picture is flat or mere grain: gradient noise is 0 at each lattice point. Zoom in.".into());
        }
        if let Some(sea_level) = frame.and_then(|frame| frame.sea_level)
            && surface.chart().is_some()
            && scene.planet.bands > 0
            && solo.is_none()
        {
            planet::paint_legend(ui, &scene.blended_planet(), sea_level);
        }

        let may_explain = self.slide_overlays.as_ref().is_none_or(|overlays| overlays.contains(&Overlay::Explain));
        let clicked = click_on_map.filter(|&uv| may_explain && surface.point_at(uv).is_some());
        if let (Some(ruler), Some(chart)) = (&mut self.ruler, surface.chart()) {
            ruler.show(ui, rect, chart, clicked);
        } else if let Some(uv) = clicked {
            self.explained = Some((uv, scene.mode));
        }
        if let Some(uv) = pin {
            marks::handle(&painter, screen_from_uv(rect, uv));
        }
        simple_marks::caption(ui, &painter, rect, &captions.join("\n"));
        if let Some(loupe) = &mut self.loupe {
            loupe.show(ui, rect, scene, pointer, jobs);
        }
    }

    /// Draws the arrows, the tile's corners and the lattice over the pinned scene of a comparison.
    pub fn mark_pinned(&mut self, ui: &Ui, rect: Rect, scene: &Scene, frame: Option<&FrameInfo>) {
        let painter = ui.painter_at(rect);
        if let Some(frame) = frame
            && self.shows_arrows
            && scene.flow.follows_field()
        {
            simple_marks::paint_arrows(&painter, rect, &frame.arrows);
        }
        self.mark_tile(ui, rect, scene);
        if self.lattice.is_some() && scene.mode != Mode::Terrain {
            let (noise, octave) = self.noise_and_octave(scene);
            self.pinned_lattice.paint(&painter, rect, scene, noise, octave);
        }
    }

    /// Marks where the tile ends in a slide's tiled preview. Only the corners are marked, so that no line hides a seam.
    fn mark_tile(&self, ui: &Ui, rect: Rect, scene: &Scene) {
        if self.slide_overlays.is_some() && self.view_options(scene).is_tiled {
            simple_marks::corners(ui.painter(), rect);
        }
    }
}
