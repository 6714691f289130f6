//! Which tools are open, and where each is shown.

use egui::{Button, Panel, Ui};
use glam::{DVec2, dvec2};

use super::{
    explain::{self, Explanation},
    lattice::LatticeOverlay,
    loupe::Loupe,
    octaves::OctaveStrip,
    planet::Ruler,
    plots::{Cut, Plots},
    probe::Probe,
};
use crate::{
    app::{layers::edits::Selection, live_view::ViewOptions, theme},
    deck::Overlay,
    jobs::Jobs,
    plan::{Plan, Solo, Subject, Surface},
    scene::{Mode, Scene},
};

pub struct Inspector {
    pub(super) probe: Probe,
    /// The pointer's place on the map, and the value there.
    pub(super) pointer: Option<(DVec2, f64)>,
    /// The place of the pixel that is being explained in a mode.
    pub(super) explained: Option<(DVec2, Mode)>,
    /// A click on a terrain, until its place on the map is known.
    pub(super) click: Option<DVec2>,
    /// The ends of the cross-section.
    pub(super) cut: [DVec2; 2],
    /// The layer and the octave that the explanation, the lattice and solo are about.
    pub(super) layer: usize,
    pub(super) octave: usize,
    /// The sidebar's, which the layer follows when it changes.
    pub(super) selection: Selection,
    pub shows_plots: bool,
    pub(super) shows_arrows: bool,
    pub(super) shows_octaves: bool,
    pub(super) shows_tiling: bool,
    pub(super) lattice: Option<LatticeOverlay>,
    pub(super) pinned_lattice: LatticeOverlay,
    /// A slide shows only the tools that it names, and explains the lattice in its own words.
    pub(super) slide: Option<Vec<Overlay>>,
    pub(super) loupe: Option<Loupe>,
    pub(super) ruler: Option<Ruler>,
    pub(super) plots: Plots,
    pub(super) strip: OctaveStrip,
}

impl Inspector {
    pub fn new(shows_plots: bool) -> Self {
        Self {
            probe: Probe::default(),
            pointer: None,
            click: None,
            explained: None,
            cut: [dvec2(0.06, 0.5), dvec2(0.94, 0.5)],
            layer: 0,
            octave: 0,
            selection: Selection::default(),
            shows_plots,
            shows_arrows: false,
            shows_octaves: false,
            shows_tiling: false,
            lattice: None,
            pinned_lattice: LatticeOverlay::default(),
            slide: None,
            loupe: None,
            ruler: None,
            plots: Plots::default(),
            strip: OctaveStrip::default(),
        }
    }

    pub fn for_slide(overlays: &[Overlay], mode: Mode) -> Self {
        let has = |overlay| overlays.contains(&overlay);
        Self {
            shows_arrows: has(Overlay::Arrows),
            shows_octaves: has(Overlay::Octaves),
            shows_tiling: has(Overlay::Tiling),
            lattice: has(Overlay::Lattice).then(LatticeOverlay::default),
            explained: has(Overlay::Explain).then_some((dvec2(0.55, 0.45), mode)),
            slide: Some(overlays.into()),
            ..Self::new(has(Overlay::Plots))
        }
    }

    /// The tools that are open, as a slide names them.
    pub fn open_tools(&self) -> Vec<Overlay> {
        let is_open = |overlay: &Overlay| match overlay {
            Overlay::Lattice => self.lattice.is_some(),
            Overlay::Arrows => self.shows_arrows,
            Overlay::Octaves => self.shows_octaves,
            Overlay::Plots => self.shows_plots,
            Overlay::Tiling => self.shows_tiling,
            Overlay::Explain => self.explained.is_some(),
        };
        Overlay::ALL.iter().copied().filter(is_open).collect()
    }

    pub fn follow(&mut self, scene: &Scene, selection: Selection) {
        if std::mem::replace(&mut self.selection, selection).place != selection.place {
            self.layer = selection.place;
        }
        self.layer = self.layer.min(scene.layers.len());
    }

    /// The place of the noise that the tools are about, and its octave.
    pub(super) fn noise_and_octave(&self, scene: &Scene) -> (usize, usize) {
        let place = Selection { place: self.layer, ..self.selection }.noise(scene);
        (place, self.octave.min(scene.noise_at(place).0.octave_count() - 1))
    }

    pub(super) fn solo(&self, scene: &Scene) -> Option<Solo> {
        let (layer, octave) = self.noise_and_octave(scene);
        let shows_octave = self.shows_octaves && self.strip.is_solo && scene.mode == Mode::Texture;
        let alone = self.selection.is_alone.then_some(Solo::Layer(self.selection.place.min(scene.layers.len())));
        shows_octave.then_some(Solo::Octave { layer, octave }).or(alone)
    }

    pub fn view_options(&self, scene: &Scene) -> ViewOptions {
        ViewOptions {
            solo: self.solo(scene),
            wants_arrows: self.shows_arrows,
            is_tiled: self.shows_tiling
                && (scene.noise.tile || self.slide.is_some())
                && matches!(scene.mode, Mode::Texture | Mode::Flow),
        }
    }

    /// Says whether there was one.
    pub fn close_explanation(&mut self) -> bool {
        self.explained.take().is_some()
    }

    /// From right to left.
    pub fn toggles(&mut self, ui: &mut Ui, scene: &Scene) {
        fn open_or_close<T: Default>(tool: &mut Option<T>, is_on: bool) {
            *tool = is_on.then(|| tool.take().unwrap_or_default());
        }
        let mut toggle = |is_offered: bool, is_on: bool, name: &str, help: &str| {
            is_on ^ (is_offered && ui.add(Button::selectable(is_on, name)).on_hover_text(help).clicked())
        };
        let is_flat = matches!(scene.mode, Mode::Texture | Mode::Flow);
        self.shows_plots = toggle(true, self.shows_plots, "Plots", "A cross-section, the histogram and the spectrum");
        let has_loupe = toggle(true, self.loupe.is_some(), "Loupe", "The export's own pixels under the pointer");
        self.shows_octaves =
            toggle(scene.mode == Mode::Texture, self.shows_octaves, "Octaves", "Each octave by itself");
        let has_lattice = toggle(is_flat, self.lattice.is_some(), "Lattice", "One octave's cells and gradients");
        self.shows_arrows = toggle(
            scene.mode == Mode::Flow && scene.flow.follows_field(),
            self.shows_arrows,
            "Arrows",
            "The field that steers the particles",
        );
        self.shows_tiling = toggle(is_flat && scene.noise.tile, self.shows_tiling, "3 × 3", "The picture, tiled");
        let has_ruler = toggle(
            scene.mode == Mode::Planet,
            self.ruler.is_some(),
            "Measure",
            "Click two places for the distance between them",
        );
        open_or_close(&mut self.loupe, has_loupe);
        open_or_close(&mut self.lattice, has_lattice);
        open_or_close(&mut self.ruler, has_ruler);
    }

    /// The panels around the picture.
    pub fn panels(&mut self, ui: &mut Ui, scene: &Scene, jobs: &Jobs) {
        let frame = theme::panel(ui.visuals(), 14, 10);
        let (noise, octave) = self.noise_and_octave(scene);
        self.octave = octave;
        self.explained.take_if(|(_, mode)| *mode != scene.mode);

        if let Some((uv, _)) = self.explained {
            let uv = if scene.mode == Mode::Terrain { uv.rem_euclid(DVec2::ONE) } else { uv };
            let subject = Subject::on_screen(scene, None);
            let surface = subject.plan.values.surface;
            let trace = self.probe.trace(jobs, subject, explain::pixel_at(scene, uv).1);
            let explanation = Explanation { scene, surface, trace, uv };
            let panel = Panel::right("explain").resizable(false).exact_size(explain::WIDTH).frame(frame);
            let is_closed = panel.show(ui, |ui| explanation.show(ui, &mut self.layer, &mut self.octave)).inner;
            self.explained.take_if(|_| is_closed);
        }
        if self.shows_plots {
            let cut = match Plan::on_screen(scene).values.surface {
                Surface::Plane { .. } => Cut::Segment(self.cut),
                Surface::Sphere { radius, .. } => Cut::Arc { ends: self.ruler.as_ref().and_then(Ruler::ends), radius },
            };
            let height = (ui.available_height() * 0.28).clamp(150.0, 260.0);
            let panel = Panel::bottom("plots").resizable(false).exact_size(height).frame(frame);
            panel.show(ui, |ui| self.plots.show(ui, scene, cut, jobs));
        }
        if self.shows_octaves && scene.mode == Mode::Texture {
            let panel = Panel::bottom("octaves").resizable(false).frame(frame);
            panel.show(ui, |ui| self.strip.show(ui, scene, noise, &mut self.octave, jobs));
        }
    }
}
