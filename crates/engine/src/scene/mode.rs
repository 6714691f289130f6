//! The modes, and the rules that differ between them. [`crate::plan`] says how each is drawn.

use std::fmt;

use super::{Map, Sampling, Scene, Variant, keys};
use crate::{
    base::error::{Error, Result},
    model::{flow::Style, noise::Basis, page::MAX_SIDE, planet::Sky, view::MAX_STEPS},
    values::param::{Key, Value, choice},
};

/// The limit on a flow's height over its width. A flow's grid grows with the canvas's height in canvas units.
const MAX_FLOW_HEIGHT_OVER_WIDTH: f64 = 16.0;
/// The length of a trail that shows a layer's tones, in canvas units. Particles that went farther would gather into
/// rivers, and hide the tones.
const TONAL_LENGTH: f64 = 16.0;
/// The shortest life that is derived from a length. A stroke needs a few steps to swell and to narrow again.
const MIN_STEPS: f64 = 4.0;

choice! {
    /// The kind of picture that the noise is shown as.
    Mode {
        Texture = "texture", "Texture";
        Flow = "flow", "Flow";
        Planet = "planet", "Planet";
        Terrain = "terrain", "Terrain";
    }
}

/// A setting that another mode may allow, and that the scene's own mode does not.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ModeConflict {
    /// The scene's noise, or that of a layer, has this flat basis.
    FlatNoiseOnPlanet(Basis),
    TooTallForFlow,
}

impl ModeConflict {
    /// Describes the conflict for the window.
    fn sentence(self) -> String {
        match self {
            Self::FlatNoiseOnPlanet(_) => "That basis is flat, so it can't cover a planet. Any other can.".into(),
            Self::TooTallForFlow => format!(
                "A flow can be at most {MAX_FLOW_HEIGHT_OVER_WIDTH} times as tall as it is wide. Widen the canvas."
            ),
        }
    }
}

impl fmt::Display for ModeConflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FlatNoiseOnPlanet(basis) => write!(
                f,
                "noise.basis \"{}\" is flat and can't cover a planet; any other basis can, such as \"perlin\"",
                basis.name()
            ),
            Self::TooTallForFlow => {
                write!(
                    f,
                    "canvas.height can be at most {MAX_FLOW_HEIGHT_OVER_WIDTH} times canvas.width for a flow, \
                     and any canvas.aspect must be at least 1/{MAX_FLOW_HEIGHT_OVER_WIDTH}"
                )
            }
        }
    }
}

impl Scene {
    /// Checks that the scene can be drawn. Keys are set one at a time, so a scene may pass through states that can't.
    pub fn check(&self) -> Result<()> {
        self.check_layers()?;
        self.check_texts()?;
        self.check_tracks()?;
        let drawing = self.canvas.drawing_size();
        if drawing.width.max(drawing.height) > MAX_SIDE {
            return Err(Error::invalid(format!(
                "canvas.fit = \"cover\" would enlarge the drawing to over {MAX_SIDE} pixels a side; \
                 give the canvas a shape nearer to canvas.aspect"
            ))
            .in_plain_words(format!(
                "To fill this canvas, the drawing would need over {MAX_SIDE} pixels a side. \
                 Give the canvas a shape nearer to the drawing's."
            )));
        }
        match self.mode_conflict() {
            Some(conflict) => Err(Error::invalid(conflict.to_string()).in_plain_words(conflict.sentence())),
            None => Ok(()),
        }
    }

    /// Returns a setting that does not suit the scene's mode, if there is one.
    pub fn mode_conflict(&self) -> Option<ModeConflict> {
        let flat_noise = self.noises().find(|noise| noise.basis.traits().is_flat);
        if let (Mode::Planet, Some(noise)) = (self.mode, flat_noise) {
            Some(ModeConflict::FlatNoiseOnPlanet(noise.basis))
        } else if self.mode == Mode::Flow && self.canvas.height_over_width() > MAX_FLOW_HEIGHT_OVER_WIDTH {
            Some(ModeConflict::TooTallForFlow)
        } else {
            None
        }
    }

    /// Returns whether a flow's ink is laid on a map of the scene.
    pub fn has_ink(&self, map: Map) -> bool {
        self.mode == Mode::Flow && map == Map::Color
    }

    /// Returns whether a map's first and last samples lie on the picture's edges, and not at the centers of pixels.
    pub fn samples_vertices(&self, map: Map) -> bool {
        // Ink is laid on pixels, so its backdrop has to be sampled at their centers.
        self.export.sampling == Sampling::Vertices && !self.has_ink(map)
    }

    /// Returns the key of the palette that colors most of the picture.
    pub fn main_palette(&self) -> &'static Key {
        match self.mode {
            Mode::Texture | Mode::Terrain => keys::color::PALETTE,
            Mode::Flow => keys::flow::INK,
            Mode::Planet => keys::planet::LAND,
        }
    }

    /// Returns whether the scene is a flow whose ink builds up to a finished drawing.
    pub fn is_drawing(&self) -> bool {
        self.mode == Mode::Flow && self.flow.is_drawing()
    }

    /// Returns whether the scene is a flow whose old ink fades, so that it runs without end.
    pub fn is_stream(&self) -> bool {
        self.mode == Mode::Flow && self.flow.is_stream()
    }

    /// Returns whether the scene is a flow of lines and not of trails. Contours and ridges count as lines.
    pub fn is_lines(&self) -> bool {
        self.mode == Mode::Flow && self.flow.style != Style::Trails
    }

    /// Returns whether the scene is a flow that forces can steer.
    pub fn takes_forces(&self) -> bool {
        self.mode == Mode::Flow && self.flow.follows_field()
    }

    /// Returns whether the scene has forces that steer it.
    pub fn has_forces(&self) -> bool {
        self.takes_forces() && !self.forces.is_empty()
    }

    /// Returns whether playing changes the picture.
    pub fn moves(&self) -> bool {
        self.tracks_end() > 0.0 || self.moves_without_tracks()
    }

    pub fn moves_without_tracks(&self) -> bool {
        match self.mode {
            Mode::Flow if self.flow.style == Style::Trails => true,
            Mode::Texture | Mode::Flow | Mode::Terrain => self.view.rate != 0.0 || self.drifts(),
            Mode::Planet => self.view.period > 0 || self.drifts(),
        }
    }

    /// Returns whether the scene's colors can be less than opaque, at any step.
    pub fn has_clear_colors(&self) -> bool {
        match self.mode {
            Mode::Texture => self
                .values_of(keys::color::PALETTE)
                .iter()
                .any(|value| matches!(value, Value::Palette(palette) if palette.has_alpha())),
            Mode::Flow => self.export.transparent,
            Mode::Terrain => false,
            Mode::Planet => self.planet.sky == Sky::Clear && !self.planet.projection.fills_picture(),
        }
    }

    /// Returns the RGBA of the paper around a drawing that does not fill its page. A map of numbers has zeros there.
    pub fn paper(&self, map: Map) -> [u8; 4] {
        if map != Map::Color || self.has_clear_colors() {
            return [0; 4];
        }
        let [r, g, b] = if self.mode == Mode::Flow { self.posed(self.shown_step()).flow.paper.0 } else { [u8::MAX; 3] };
        [r, g, b, u8::MAX]
    }

    /// Returns whether the exported map can have pixels that are not opaque.
    pub fn is_translucent(&self) -> bool {
        match self.map() {
            Map::Color => self.has_clear_colors(),
            Map::Albedo if matches!(self.map_variant(), Some(Variant::Paint(_))) => true,
            Map::Albedo => self.has_clear_colors() && self.mode != Mode::Flow,
            Map::Splat => true,
            Map::Channels => self.export.channels.len() == 4,
            Map::Height | Map::Normal | Map::Orm | Map::Flow => false,
        }
    }

    /// Returns whether `flow.length` ends the trails. Without it a shaped trail would have no end, and a steered one
    /// could circle for ever.
    pub fn has_trail_length(&self) -> bool {
        let flow = &self.flow;
        let is_steered = !self.forces.is_empty() || !flow.avoid.is_empty() || !flow.follow.is_empty();
        flow.lifetime == 0 && flow.fade == 0 && !flow.has_tones() && (flow.shapes_ends() || is_steered)
    }

    /// Returns a particle's lifetime in steps, or 0 if it lives until it leaves the canvas.
    pub fn trail_lifetime(&self) -> u32 {
        let flow = &self.flow;
        let steps_for = |length: f64| (length / flow.speed).clamp(MIN_STEPS, MAX_STEPS) as u32;
        match flow.lifetime {
            0 if flow.has_tones() => steps_for(TONAL_LENGTH),
            0 if self.has_trail_length() => steps_for(flow.length),
            0 => 2 * flow.fade,
            lifetime => lifetime,
        }
    }
}
