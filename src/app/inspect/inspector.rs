//! Which tools are open, and where each is shown.

use egui::{Button, Panel, Rect, RichText, Ui};
use glam::{DVec2, dvec2};

use super::{
    explain::{self, Explanation},
    lattice::LatticeOverlay,
    loupe::Loupe,
    octaves::{OctaveStrip, octaves_wider_than_a_pixel},
    overlays,
    planet::{self, Ruler},
    plots::{Cut, Plots},
    probe::{Probe, Reading},
};
use crate::{
    app::{
        layers::edits::Selection,
        live_view::{Placement, ViewOptions},
        theme,
        widgets::marks::{self, screen_from_uv, uv_from_screen},
    },
    deck::Overlay,
    jobs::Jobs,
    live::FrameInfo,
    plan::{Plan, Solo, Subject, Surface},
    planet::Projection,
    scene::{Mode, Scene},
    stack::Kind,
};

pub struct Inspector {
    probe: Probe,
    /// The pointer's place on the map, and the value there.
    pointer: Option<(DVec2, f64)>,
    /// The place of the pixel that is being explained in a mode.
    pinned: Option<(DVec2, Mode)>,
    /// The ends of the cross-section.
    cut: [DVec2; 2],
    /// The layer and the octave that the explanation, the lattice and solo are about.
    layer: usize,
    octave: usize,
    /// The sidebar's, which the layer follows when it changes.
    selection: Selection,
    pub shows_plots: bool,
    shows_arrows: bool,
    shows_octaves: bool,
    shows_tiling: bool,
    lattice: Option<LatticeOverlay>,
    pinned_lattice: LatticeOverlay,
    /// A slide shows only the tools that it names, and explains the lattice in its own words.
    slide: Option<Vec<Overlay>>,
    loupe: Option<Loupe>,
    ruler: Option<Ruler>,
    plots: Plots,
    strip: OctaveStrip,
}

impl Inspector {
    pub fn new(shows_plots: bool) -> Self {
        Self {
            probe: Probe::default(),
            pointer: None,
            pinned: None,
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
            pinned: has(Overlay::Explain).then_some((dvec2(0.55, 0.45), mode)),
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
            Overlay::Explain => self.pinned.is_some(),
        };
        Overlay::ALL.iter().copied().filter(is_open).collect()
    }

    /// A slide shows where its tile ends, by the corners alone, so that no line hides a seam.
    fn mark_tile(&self, ui: &Ui, rect: Rect, scene: &Scene) {
        if self.slide.is_some() && self.view_options(scene).is_tiled {
            overlays::corners(ui.painter(), rect);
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

    pub fn follow(&mut self, scene: &Scene, selection: Selection) {
        if std::mem::replace(&mut self.selection, selection).place != selection.place {
            self.layer = selection.place;
        }
        self.layer = self.layer.min(scene.layers.len());
    }

    /// The place of the noise that the tools are about, and its octave.
    fn noise_and_octave(&self, scene: &Scene) -> (usize, usize) {
        let place = if scene.layer(self.layer).is_some_and(|layer| layer.kind == Kind::Noise) { self.layer } else { 0 };
        (place, self.octave.min(scene.noise_at(place).0.octave_count() - 1))
    }

    fn solo(&self, scene: &Scene) -> Option<Solo> {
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
        self.pinned.take().is_some()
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

    /// The value under the pointer, or else what the hand can do.
    pub fn readout(&self, scene: &Scene) -> RichText {
        let surface = Plan::on_screen(scene).values.surface;
        let reading = || {
            let (uv, value) = self.pointer?;
            let [x, y, z] = surface.point_at(uv)?;
            Some(match surface.chart() {
                Some(chart) => format!("{}  height {value:+.4}", planet::coordinates(chart.place_from_uv(uv)?)),
                None if scene.mode == Mode::Terrain => {
                    let meters = (value - scene.terrain.sea_level) * scene.terrain.height / 2.0;
                    format!(
                        "{:.0} m {} sea level  value {value:+.4}",
                        meters.abs(),
                        if meters < 0.0 { "below" } else { "above" }
                    )
                }
                None => format!("x {x:+.3}  y {y:+.3}  z {z:.2}  value {value:+.4}"),
            })
        };
        reading()
            .map_or_else(|| RichText::new(self.hint(scene, &surface)).weak(), |text| RichText::new(text).monospace())
    }

    fn hint(&self, scene: &Scene, surface: &Surface) -> String {
        let drag = match surface.chart() {
            None if scene.mode == Mode::Terrain => "Drag to orbit, with Shift to move, scroll to come near",
            None => "Drag to pan, scroll to zoom",
            Some(chart) if chart.projection == Projection::Globe => "Drag to turn, scroll to zoom",
            Some(_) => "Drag to turn",
        };
        let measures = surface.chart().is_some() && self.ruler.is_some();
        format!("{drag}, click {}", if measures { "two places to measure" } else { "to explain a pixel" })
    }

    /// The panels around the picture.
    pub fn panels(&mut self, ui: &mut Ui, scene: &Scene, jobs: &Jobs) {
        let plan = Plan::on_screen(scene);
        let frame = theme::panel(ui.visuals(), 14, 10);
        let (noise, octave) = self.noise_and_octave(scene);
        self.octave = octave;
        self.pinned.take_if(|(_, mode)| *mode != scene.mode);

        if let Some((uv, _)) = self.pinned {
            let uv = if scene.mode == Mode::Terrain { uv.rem_euclid(DVec2::ONE) } else { uv };
            let trace = self.probe.trace(jobs, Subject::on_screen(scene, None), explain::pixel_at(scene, uv).1);
            let explanation = Explanation { scene, surface: plan.values.surface, trace, uv };
            let panel = Panel::right("explain").resizable(false).exact_size(explain::WIDTH).frame(frame);
            let is_closed = panel.show(ui, |ui| explanation.show(ui, &mut self.layer, &mut self.octave)).inner;
            self.pinned.take_if(|_| is_closed);
        }
        if self.shows_plots {
            let cut = match plan.values.surface {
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

    /// What the tools draw over the picture, and the clicks and drags that they take from it.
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
        let probed = pointer.filter(|_| !(is_in_perspective && response.dragged()));
        let Reading { pointer: reading, pin } =
            self.probe.read(jobs, subject, [probed, self.pinned.map(|(uv, _)| uv)], is_in_perspective);
        self.pointer = reading;
        let on_map = if is_in_perspective { reading.map(|(uv, _)| uv) } else { pointer };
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
        let clicked = on_map.filter(|&uv| explains && response.clicked() && surface.point_at(uv).is_some());
        match self.ruler.as_mut().zip(surface.chart()) {
            Some((ruler, chart)) => ruler.show(ui, rect, chart, clicked),
            None => self.pinned = clicked.map(|uv| (uv, scene.mode)).or(self.pinned),
        }
        if let Some(uv) = pin {
            marks::handle(&painter, screen_from_uv(rect, uv));
        }
        overlays::caption(ui, &painter, rect, &captions.join("\n"));
        if let Some(loupe) = &mut self.loupe {
            loupe.show(ui, rect, scene, pointer, jobs);
        }
    }
}
