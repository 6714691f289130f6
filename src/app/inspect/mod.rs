//! Tools for looking into the picture. None of them changes the scene.

mod explain;
mod lattice;
mod loupe;
mod octaves;
mod overlays;
mod planet;
pub mod plots;

use egui::{Button, Panel, RichText, Ui};

use super::theme;
use crate::{
    noise::{Noise, Octave},
    planet::{Place, Projection},
    scene::{Mode, Scene},
    worker::Chores,
};

pub struct Inspector {
    /// The scene's noise, and the scene that it was built from.
    noise: Noise,
    built_from: Scene,
    /// fraction of the picture: where the pointer is, and the pixel that is being explained.
    pointer: Option<[f64; 2]>,
    pinned: Option<[f64; 2]>,
    /// The ends of the cross-section.
    section: [[f64; 2]; 2],
    /// The octave that the explanation, the lattice and solo are about.
    octave: usize,
    is_solo: bool,
    pub shows_plots: bool,
    pub shows_arrows: bool,
    shows_octaves: bool,
    shows_lattice: bool,
    shows_tiling: bool,
    loupe: Option<loupe::Loupe>,
    ruler: Option<planet::Ruler>,
    plots: plots::Plots,
    strip: octaves::OctaveStrip,
}

/// What lies under a fraction of the picture.
struct Spot {
    point: [f64; 3],
    place: Option<Place>,
}

fn spot(scene: &Scene, uv: [f64; 2]) -> Option<Spot> {
    if scene.mode() == Mode::Planet {
        let place = scene.chart().place_from_uv(uv)?;
        return Some(Spot { point: place.point(scene.planet.stretch), place: Some(place) });
    }
    let [x, y] = scene.viewport().plane_from_uv(uv);
    Some(Spot { point: [x, y, scene.so_far().z()], place: None })
}

impl Inspector {
    pub fn new(scene: &Scene, shows_plots: bool) -> Self {
        Self {
            noise: scene.build_noise(),
            built_from: scene.timeless(),
            pointer: None,
            pinned: None,
            section: [[0.06, 0.5], [0.94, 0.5]],
            octave: 0,
            is_solo: false,
            shows_plots,
            shows_arrows: false,
            shows_octaves: false,
            shows_lattice: false,
            shows_tiling: false,
            loupe: None,
            ruler: None,
            plots: plots::Plots::default(),
            strip: octaves::OctaveStrip::default(),
        }
    }

    pub fn follow(&mut self, scene: &Scene) {
        let timeless = scene.timeless();
        if self.built_from != timeless {
            if self.built_from.mode() != scene.mode() {
                self.pinned = None;
            }
            self.noise = scene.build_noise();
            self.built_from = timeless;
            self.octave = self.octave.min(scene.noise.octaves - 1);
        }
    }

    pub fn solo(&self, scene: &Scene) -> Option<usize> {
        (self.shows_octaves && self.is_solo && scene.mode() == Mode::Texture)
            .then_some(self.octave.min(scene.noise.octaves - 1))
    }

    pub fn shows_tiling(&self, scene: &Scene) -> bool {
        self.shows_tiling && scene.noise.tile && scene.mode() != Mode::Planet
    }

    /// How many octaves have cells that are wider than a pixel of the export.
    pub fn octaves_shown(&self, scene: &Scene) -> usize {
        let units_across = match scene.mode() {
            Mode::Planet if scene.planet.projection == Projection::Globe => {
                scene.chart().window.extent[0] * scene.planet.stretch
            }
            Mode::Planet => scene.chart().window.extent[0] * scene.planet.stretch * std::f64::consts::PI,
            _ => scene.view.span,
        };
        let is_coarse = |octave: &&Octave| {
            octave.scales[0].frequency.max(octave.scales[1].frequency) * units_across < scene.canvas.width as f64
        };
        // The noise may be one edit behind the scene.
        let finer = self.noise.octaves().len() - self.noise.octaves().iter().take_while(is_coarse).count();
        scene.noise.octaves.saturating_sub(finer)
    }

    /// From right to left.
    pub fn toggles(&mut self, ui: &mut Ui, scene: &Scene) {
        let mut toggle = |is_offered: bool, is_on: &mut bool, name: &str, help: &str| {
            *is_on ^= is_offered && ui.add(Button::selectable(*is_on, name)).on_hover_text(help).clicked();
        };
        let mode = scene.mode();
        let mut has_loupe = self.loupe.is_some();
        let mut has_ruler = self.ruler.is_some();
        toggle(true, &mut self.shows_plots, "Plots", "A cross-section, the histogram and the spectrum");
        toggle(true, &mut has_loupe, "Loupe", "The export's own pixels under the pointer");
        toggle(mode == Mode::Texture, &mut self.shows_octaves, "Octaves", "Each octave by itself");
        toggle(mode != Mode::Planet, &mut self.shows_lattice, "Lattice", "One octave's cells and gradients");
        toggle(mode == Mode::Flow, &mut self.shows_arrows, "Arrows", "The field that steers the particles");
        toggle(mode != Mode::Planet && scene.noise.tile, &mut self.shows_tiling, "3 × 3", "The picture, tiled");
        toggle(mode == Mode::Planet, &mut has_ruler, "Measure", "Click two places for the distance between them");
        self.loupe = has_loupe.then(|| self.loupe.take().unwrap_or_default());
        self.ruler = has_ruler.then(|| self.ruler.take().unwrap_or_default());
    }

    pub fn readout(&self, scene: &Scene) -> RichText {
        let Some(Spot { point: point @ [x, y, z], place }) = self.pointer.and_then(|uv| spot(scene, uv)) else {
            let is_planet = scene.mode() == Mode::Planet;
            let drag = if is_planet { "turn" } else { "pan" };
            let is_map = is_planet && scene.planet.projection != Projection::Globe;
            let scroll = if is_map { "" } else { " scroll to zoom," };
            let click = if is_planet && self.ruler.is_some() { "two places to measure" } else { "to explain a pixel" };
            return RichText::new(format!("Drag to {drag},{scroll} click {click}")).weak();
        };
        let value =
            self.solo(scene).map_or_else(|| self.noise.sample(point), |octave| self.noise.solo(octave).sample(point));
        let text = match place {
            Some(place) => format!("{}  height {value:+.4}", planet::coordinates(place)),
            None => format!("x {x:+.3}  y {y:+.3}  z {z:.2}  value {value:+.4}"),
        };
        RichText::new(text).monospace()
    }

    /// The panels around the canvas.
    pub fn panels(&mut self, ui: &mut Ui, scene: &Scene, chores: &Chores) {
        let frame = theme::panel(ui.visuals(), 14, 10);
        if self.pinned.is_some() {
            Panel::right("explain")
                .resizable(false)
                .exact_size(explain::WIDTH)
                .frame(frame)
                .show(ui, |ui| self.explain(ui, scene));
        }
        if self.shows_plots {
            let height = (ui.available_height() * 0.28).clamp(150.0, 260.0);
            let path = match (&self.ruler, scene.mode()) {
                (ruler, Mode::Planet) => plots::Cut::Arc(ruler.as_ref().and_then(planet::Ruler::ends)),
                _ => plots::Cut::Line(self.section),
            };
            Panel::bottom("plots")
                .resizable(false)
                .exact_size(height)
                .frame(frame)
                .show(ui, |ui| self.plots.show(ui, scene, path, chores));
        }
        if self.shows_octaves && scene.mode() == Mode::Texture {
            Panel::bottom("octaves").resizable(false).frame(frame).show(ui, |ui| self.octave_strip(ui, scene, chores));
        }
    }
}
