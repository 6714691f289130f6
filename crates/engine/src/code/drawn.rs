//! Reduces a scene to what generated code draws of it. The code is written from that scene, and the window previews it.

use super::{CodeOptions, Dialect, Language, p5};
use crate::{
    base::geometry::Size,
    model::{
        flow::{Edges, Ends, FieldKind, FlowSettings, InkBy, Style},
        planet::{PlanetSettings, Projection},
        stack::Blend,
    },
    plan,
    scene::{Mode, Scene},
    values::color::Palette,
};

/// The largest number of particles. The generated code draws each stroke separately, so more would be too slow.
const MAX_PARTICLES: usize = 5000;
/// The largest number of steps in a particle's life.
const MAX_STEPS: u32 = 300;

/// The picture that generated code draws.
#[derive(Debug, Clone, PartialEq)]
pub struct Drawn {
    pub scene: Scene,
    /// The parts of the original scene that this one lacks.
    omissions: Vec<&'static str>,
}

impl Drawn {
    /// Reduces a valid scene. Code that does not draw counts as drawing its values in the scene's palette.
    pub fn of(scene: &Scene, options: &CodeOptions) -> Self {
        let mut drawn = Self { scene: scene.clone(), omissions: Vec::new() };
        if options.language == Language::Rust {
            return drawn;
        }
        drawn.scene = scene.posed(scene.shown_step()).into_owned();
        drawn.leave_out("the tracks", |scene| scene.tracks.clear());
        drawn.leave_out("the layers that paint", |scene| {
            for layer in scene.layers.iter_mut().filter(|layer| layer.blend.paints()) {
                layer.blend = Blend::None;
            }
        });
        let is_p5 = options.language == Language::P5;
        let has_particles = is_p5 || options.draws && !options.language.dialect().is_some_and(Dialect::is_shader);
        match scene.mode {
            Mode::Flow if has_particles => drawn.keep_plain_trails(),
            Mode::Planet => drawn.keep_planet_map(),
            Mode::Flow | Mode::Texture | Mode::Terrain => drawn.keep_colored_values(),
        }
        if is_p5 {
            p5::reduce(&mut drawn);
        }
        drawn
    }

    /// Returns a sentence that says what the picture lacks, or `None` if it lacks nothing.
    pub fn omission_note(&self) -> Option<String> {
        Some(match &self.omissions[..] {
            [] => return None,
            [only] => format!("It leaves out {only}."),
            [first @ .., last] => format!("It leaves out {} and {last}.", first.join(", ")),
        })
    }

    /// Applies a change to the scene, and notes `what` as an omission if that has made a difference.
    pub(super) fn leave_out(&mut self, what: &'static str, change: impl FnOnce(&mut Scene)) {
        let before = self.scene.clone();
        change(&mut self.scene);
        if self.scene != before && !self.omissions.contains(&what) {
            self.omissions.push(what);
        }
    }

    fn keep_colored_values(&mut self) {
        let lost = if self.scene.mode == Mode::Flow { "the flow's ink" } else { "the view in 3D" };
        self.leave_out(lost, |scene| scene.mode = Mode::Texture);
        self.leave_out("the relief", |scene| scene.color.relief = 0.0);
        self.leave_out("the contours", |scene| scene.color.contours = 0);
        self.leave_out("the alpha", |scene| scene.color.palette = scene.color.palette.without_alpha());
    }

    fn keep_planet_map(&mut self) {
        self.leave_out("the globe, its light, bands and ice", |scene| {
            scene.planet = PlanetSettings {
                projection: Projection::Equirectangular,
                facing: [0.0; 2],
                bands: 0,
                coastline: 0.0,
                relief: 0.0,
                ice: 0.0,
                graticule: 0,
                night: 0.0,
                atmosphere: 0.0,
                ..scene.planet.clone()
            };
        });
        let width = self.scene.canvas.width.max(2);
        self.scene.canvas.reshape(Size::new(width, width / 2));
    }

    fn keep_plain_trails(&mut self) {
        if self.scene.flow.style != Style::Trails {
            self.turn_lines_into_trails();
        }
        let scene = &mut self.scene;
        let longest_life = if scene.flow.is_stream() { scene.flow.fade } else { scene.flow.steps };
        let lifetime = Some(scene.trail_lifetime()).filter(|&steps| steps > 0).unwrap_or(longest_life);
        scene.flow.lifetime = lifetime.min(longest_life).clamp(1, MAX_STEPS);
        scene.flow.edges = Edges::Respawn;
        scene.export.transparent = false;
        self.leave_out("the layers that steer the flow", |scene| {
            scene.flow.layer_names_mut().into_iter().for_each(String::clear);
        });
        self.leave_out("the snapped directions", |scene| scene.flow.directions = 0);
        self.leave_out("the backdrop", |scene| scene.flow.backdrop = 0.0);
        self.leave_out("the rule that chooses each ink", |scene| scene.flow.ink_by = InkBy::Particle);
        self.leave_out("the strokes' shapes", |Scene { flow, .. }| {
            if flow.variety > 0.0 {
                flow.width = (flow.width * (flow.thinnest + (1.0 - flow.thinnest) / (1.0 + flow.variety))).max(0.01);
            }
            let plain = FlowSettings { variety: 0.0, taper: 0.0, outline: 0.0, blocks: 0, ..flow.clone() };
            *flow = FlowSettings { ends: Ends::Square, shortest: 1.0, ..plain };
        });
        self.leave_out("some of the particles", |scene| scene.flow.particles = scene.flow.particles.min(MAX_PARTICLES));
    }

    /// Replaces lines, contours or ridges by as much permanent ink in trails.
    fn turn_lines_into_trails(&mut self) {
        let area = self.scene.canvas_extent().element_product();
        let lost = if self.scene.flow.style == Style::Ridges { "the ridges" } else { "the lines' even spacing" };
        self.leave_out(lost, |scene| {
            if !scene.flow.follows_field() {
                // The paths of a curl field are the noise's contours.
                scene.flow.field = FieldKind::Curl;
                scene.flow.rotation = 0.0;
                scene.forces.clear();
            }
            let flow = &mut scene.flow;
            let steps = (flow.length as u32).clamp(1, MAX_STEPS);
            let spacing = if flow.is_packed() { flow.width + flow.gap } else { flow.used_spacing() };
            let particles = ((area / (spacing * f64::from(steps))) as usize).clamp(1, MAX_PARTICLES);
            let style = Style::Trails;
            *flow = FlowSettings {
                style,
                particles,
                steps,
                lifetime: steps,
                fade: 0,
                speed: 1.0,
                alpha: 1.0,
                ..flow.clone()
            };
        });
    }

    /// Returns the number of frames between two washes of paper, which fade a stream's ink as quickly as ours does.
    pub(super) fn wash_interval(&self) -> u32 {
        (self.scene.flow.fade / 60).max(1)
    }

    /// Returns the palette that a particle takes a random color from.
    pub(super) fn ink(&self) -> Palette {
        plan::flow::at(&self.scene, 0).ink.palette
    }
}
