//! What the tools draw over the picture, and the clicks and drags that they take from it.

use egui::{Rect, Ui};
use glam::DVec2;

use super::{Inspector, octaves::octaves_wider_than_a_pixel, overlays, planet, probe::Reading};
use crate::{
    app::{
        live_view::Placement,
        widgets::marks::{self, screen_from_uv, uv_from_screen},
    },
    deck::Overlay,
    jobs::Jobs,
    live::FrameInfo,
    plan::{Solo, Subject},
    scene::{Mode, Scene},
};

impl Inspector {
    pub fn overlays(
        &mut self,
        ui: &mut Ui,
        placement: &Placement,
        scene: &Scene,
        frame: Option<&FrameInfo>,
        jobs: &Jobs,
    ) {
        let Placement { rect, response } = placement;
        let rect = *rect;
        let painter = ui.painter_at(rect);
        let solo = self.solo(scene);
        let subject = Subject::on_screen(scene, solo);
        let plan = subject.plan.clone();
        let (noise, octave) = self.noise_and_octave(scene);
        let surface = plan.values.surface;

        // In the tiled preview, every copy stands for the one picture.
        let pointer = response.hover_pos().map(|pointer| uv_from_screen(rect, pointer).rem_euclid(DVec2::ONE));
        let is_in_perspective = scene.mode == Mode::Terrain && solo.is_none();
        self.click = pointer.filter(|_| response.clicked()).or(self.click);
        let probed = self.click.or(pointer.filter(|_| !(is_in_perspective && response.dragged())));
        let places = [probed, self.explained.map(|(uv, _)| uv)];
        let Reading { asked, pointer: reading, pin } = self.probe.read(jobs, subject, places, is_in_perspective);
        self.pointer = reading;
        let click = self.click.take_if(|_| !is_in_perspective || asked == probed);
        let on_map = if is_in_perspective { click.and(reading).map(|(uv, _)| uv) } else { click };
        if on_map.is_some() {
            ui.ctx().request_repaint();
        }
        self.mark_tile(ui, rect, scene);
        let mut captions = Vec::new();
        if let Some(frame) = frame.filter(|_| self.shows_arrows && plan.flow.is_some() && scene.flow.follows_field()) {
            overlays::paint_arrows(&painter, rect, &frame.arrows);
        }
        if let Some(lattice) = self.lattice.as_mut().filter(|_| !is_in_perspective) {
            captions.extend(lattice.paint(&painter, rect, scene, noise, octave).filter(|_| self.slide.is_none()));
        }
        if self.shows_plots && surface.chart().is_none() && !is_in_perspective {
            overlays::cut_line(ui, &painter, rect, &mut self.cut);
        }
        captions.extend(solo.map(|solo| match solo {
            Solo::Octave { octave, .. } => {
                format!("Octave {} alone, at full strength. Exports show all of them.", octave + 1)
            }
            Solo::Layer(place) => {
                format!("{} alone, from -1 in black to 1 in white. Exports show all layers.", scene.name_of(place))
            }
        }));
        captions.extend(frame.and_then(|frame| frame.shortfall).map(|shortfall| format!("Note: {shortfall}.")));
        if plan.source.lone_noise().is_some() && octaves_wider_than_a_pixel(scene, 0) == 0 {
            captions.push("Every pixel spans a whole lattice cell or more, so the picture is flat or mere grain: gradient noise is 0 at each lattice point. Zoom in.".into());
        }
        if let Some(sea_level) = frame.and_then(|frame| frame.sea_level)
            && surface.chart().is_some()
            && scene.planet.bands > 0
            && solo.is_none()
        {
            planet::paint_legend(ui, &scene.planet, sea_level);
        }

        let explains = self.slide.as_ref().is_none_or(|overlays| overlays.contains(&Overlay::Explain));
        let clicked = on_map.filter(|&uv| explains && surface.point_at(uv).is_some());
        match self.ruler.as_mut().zip(surface.chart()) {
            Some((ruler, chart)) => ruler.show(ui, rect, chart, clicked),
            None => self.explained = clicked.map(|uv| (uv, scene.mode)).or(self.explained),
        }
        if let Some(uv) = pin {
            marks::handle(&painter, screen_from_uv(rect, uv));
        }
        overlays::caption(ui, &painter, rect, &captions.join("\n"));
        if let Some(loupe) = &mut self.loupe {
            loupe.show(ui, rect, scene, pointer, jobs);
        }
    }

    /// The arrows and the lattice of a scene that this one is compared with.
    pub fn mark_pinned(&mut self, ui: &Ui, rect: Rect, scene: &Scene, frame: Option<&FrameInfo>) {
        let painter = ui.painter_at(rect);
        if let Some(frame) = frame.filter(|_| self.shows_arrows && scene.flow.follows_field()) {
            overlays::paint_arrows(&painter, rect, &frame.arrows);
        }
        self.mark_tile(ui, rect, scene);
        if self.lattice.is_some() && scene.mode != Mode::Terrain {
            let (noise, octave) = self.noise_and_octave(scene);
            self.pinned_lattice.paint(&painter, rect, scene, noise, octave);
        }
    }

    /// A slide shows where its tile ends, by the corners alone, so that no line hides a seam.
    fn mark_tile(&self, ui: &Ui, rect: Rect, scene: &Scene) {
        if self.slide.is_some() && self.view_options(scene).is_tiled {
            overlays::corners(ui.painter(), rect);
        }
    }
}
