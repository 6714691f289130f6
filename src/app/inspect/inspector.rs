//! The inspector's state: which tools are open, and the panel in which each is shown.

use egui::{Panel, Ui};
use glam::{DVec2, dvec2};
use noisefield_engine::{
    deck::Overlay,
    model::stack::LayerId,
    plan::{Plan, Solo, Subject, Surface},
    scene::{Mode, Scene},
    work::jobs::Jobs,
};

use super::{
    explain::{self, Explanation},
    lattice::LatticeOverlay,
    loupe::Loupe,
    octaves::OctaveStrip,
    planet::Ruler,
    plots::{Cut, Plots},
    probe::Probe,
    tool::Tool,
};
use crate::app::{canvas::live_view::ViewOptions, document::layer_edits::Selection, window::theme};

/// The least width that the explanation leaves for the picture beside it. With less, it goes beneath the picture.
const MIN_PICTURE_WIDTH: f32 = 260.0;

/// The state of all the tools that inspect one picture.
pub struct Inspector {
    pub(super) probe: Probe,
    /// The pointer's `uv` on the map, and the value there.
    pub(super) pointer_reading: Option<(DVec2, f64)>,
    /// The `uv` of the pixel that is being explained, and the mode in which it was chosen. Another mode closes it.
    pub(super) explained: Option<(DVec2, Mode)>,
    /// The `uv` of a click on a terrain, held until the probe has found its position on the map.
    pub(super) pending_click: Option<DVec2>,
    /// The two ends of the cross-section, as `uv`s.
    pub(super) cut_ends: [DVec2; 2],
    /// The layer that the explanation, the lattice and the octave strip are about.
    pub(super) layer_id: LayerId,
    /// The index of the octave that the explanation, the lattice and the octave strip are about.
    pub(super) octave: usize,
    /// The sidebar's selection, as last seen. When it moves to another layer, `layer_id` follows.
    pub(super) selection: Selection,
    pub shows_plots: bool,
    pub(super) shows_arrows: bool,
    pub(super) shows_octaves: bool,
    pub(super) shows_tiling: bool,
    pub(super) lattice: Option<LatticeOverlay>,
    /// The lattice of the pinned scene in a comparison.
    pub(super) pinned_lattice: LatticeOverlay,
    /// The tools that a slide names, or `None` in the studio. A slide shows only those tools, and the lattice gets no
    /// caption because the slide explains it.
    pub(super) slide_overlays: Option<Vec<Overlay>>,
    pub(super) loupe: Option<Loupe>,
    pub(super) ruler: Option<Ruler>,
    pub(super) plots: Plots,
    pub(super) octave_strip: OctaveStrip,
}

impl Inspector {
    pub fn new(shows_plots: bool) -> Self {
        Self {
            probe: Probe::default(),
            pointer_reading: None,
            pending_click: None,
            explained: None,
            cut_ends: [dvec2(0.06, 0.5), dvec2(0.94, 0.5)],
            layer_id: LayerId::NOISE,
            octave: 0,
            selection: Selection::default(),
            shows_plots,
            shows_arrows: false,
            shows_octaves: false,
            shows_tiling: false,
            lattice: None,
            pinned_lattice: LatticeOverlay::default(),
            slide_overlays: None,
            loupe: None,
            ruler: None,
            plots: Plots::default(),
            octave_strip: OctaveStrip::default(),
        }
    }

    /// Returns an inspector that has exactly the tools open that a slide names.
    pub fn for_slide(overlays: &[Overlay], mode: Mode) -> Self {
        let has = |overlay| overlays.contains(&overlay);
        Self {
            shows_arrows: has(Overlay::Arrows),
            shows_octaves: has(Overlay::Octaves),
            shows_tiling: has(Overlay::Tiling),
            lattice: has(Overlay::Lattice).then(LatticeOverlay::default),
            explained: has(Overlay::Explain).then_some((dvec2(0.55, 0.45), mode)),
            slide_overlays: Some(overlays.into()),
            ..Self::new(has(Overlay::Plots))
        }
    }

    /// Returns the open tools, in the form in which a slide lists them.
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

    /// Points the tools at the layer that is selected in the sidebar, if that selection has changed.
    pub fn follow(&mut self, scene: &Scene, selection: Selection) {
        if selection.item != self.selection.item {
            self.layer_id = selection.layer_id();
        }
        self.selection = selection;
        self.layer_id = self.layer_id.min(scene.top_layer_id());
    }

    /// Returns the layer id of the noise that the tools are about, and the index of its selected octave.
    pub(super) fn noise_and_octave(&self, scene: &Scene) -> (LayerId, usize) {
        let layer_id =
            Selection { is_alone: self.selection.is_alone, ..Selection::of_layer(self.layer_id) }.noise_layer_id(scene);
        (layer_id, self.octave.min(scene.noise_of(layer_id).octave_count() - 1))
    }

    /// Returns the octave or the layer that the canvas shows by itself, if there is one.
    pub(super) fn solo(&self, scene: &Scene) -> Option<Solo> {
        let (layer, octave) = self.noise_and_octave(scene);
        let shows_octave = self.shows_octaves && self.octave_strip.is_solo && scene.mode == Mode::Texture;
        if shows_octave {
            Some(Solo::Octave { layer, octave })
        } else if self.selection.is_alone {
            Some(Solo::Layer(self.selection.layer_id().min(scene.top_layer_id())))
        } else {
            None
        }
    }

    /// Returns what the open tools need from the live view.
    pub fn view_options(&self, scene: &Scene) -> ViewOptions {
        ViewOptions {
            solo: self.solo(scene),
            wants_arrows: self.shows_arrows,
            is_tiled: self.shows_tiling
                && (scene.noise.tile || self.slide_overlays.is_some())
                && matches!(scene.mode, Mode::Texture | Mode::Flow),
        }
    }

    /// Closes the explanation of a pixel. Returns whether one was open.
    pub fn close_explanation(&mut self) -> bool {
        self.explained.take().is_some()
    }

    pub fn is_explaining(&self) -> bool {
        self.explained.is_some()
    }

    pub fn is_on(&self, tool: Tool) -> bool {
        match tool {
            Tool::Measure => self.ruler.is_some(),
            Tool::Tiling => self.shows_tiling,
            Tool::Arrows => self.shows_arrows,
            Tool::Lattice => self.lattice.is_some(),
            Tool::Octaves => self.shows_octaves,
            Tool::Loupe => self.loupe.is_some(),
            Tool::Plots => self.shows_plots,
        }
    }

    pub fn toggle(&mut self, tool: Tool) {
        let is_on = !self.is_on(tool);
        match tool {
            Tool::Measure => self.ruler = is_on.then(Ruler::default),
            Tool::Tiling => self.shows_tiling = is_on,
            Tool::Arrows => self.shows_arrows = is_on,
            Tool::Lattice => self.lattice = is_on.then(LatticeOverlay::default),
            Tool::Octaves => self.shows_octaves = is_on,
            Tool::Loupe => self.loupe = is_on.then(Loupe::default),
            Tool::Plots => self.shows_plots = is_on,
        }
    }

    /// Shows the panels around the picture: the explanation, the plots and the octave strip.
    pub fn panels(&mut self, ui: &mut Ui, scene: &Scene, jobs: &Jobs) {
        let frame = theme::panel(ui.visuals(), 14, 10);
        let (noise, octave) = self.noise_and_octave(scene);
        self.octave = octave;
        if self.explained.is_some_and(|(_, mode)| mode != scene.mode) {
            self.explained = None;
        }

        if let Some((uv, _)) = self.explained {
            let uv = if scene.mode == Mode::Terrain { uv.rem_euclid(DVec2::ONE) } else { uv };
            let subject = Subject::on_screen(scene, None);
            let surface = subject.plan.values.surface;
            let trace = self.probe.trace(jobs, subject, explain::pixel_at(scene, uv).1);
            let explanation = Explanation { scene, surface, trace, uv };
            let panel = if ui.available_width() >= explain::WIDTH + MIN_PICTURE_WIDTH {
                Panel::right("explain").exact_size(explain::WIDTH)
            } else {
                Panel::bottom("explain below").exact_size((0.56 * ui.available_height()).round())
            };
            let panel = panel.resizable(false).frame(frame);
            let is_closed = panel.show(ui, |ui| explanation.show(ui, &mut self.layer_id, &mut self.octave)).inner;
            if is_closed {
                self.explained = None;
            }
        }
        if self.shows_plots {
            let cut = match Plan::on_screen(scene).values.surface {
                Surface::Plane { .. } => Cut::Segment(self.cut_ends),
                Surface::Sphere { radius, .. } => Cut::Arc { ends: self.ruler.as_ref().and_then(Ruler::ends), radius },
            };
            let height = (ui.available_height() * 0.28).clamp(150.0, 260.0).min(0.6 * ui.available_height());
            let panel = Panel::bottom("plots").resizable(false).exact_size(height).frame(frame);
            panel.show(ui, |ui| self.plots.show(ui, scene, cut, jobs));
        }
        if self.shows_octaves && scene.mode == Mode::Texture {
            let panel = Panel::bottom("octaves").resizable(false).frame(frame);
            panel.show(ui, |ui| self.octave_strip.show(ui, scene, noise, &mut self.octave, jobs));
        }
    }
}
