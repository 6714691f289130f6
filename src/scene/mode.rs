//! The modes, and the rules that differ between them. [`crate::plan`] says how each is drawn.

use super::{Map, Scene};
use crate::{
    error::{Error, Result},
    flow::Style,
    noise::Basis,
    param::{Value, choice},
    planet::Sky,
};

/// A flow's grid grows with the canvas's height, in canvas units.
const TALLEST_FLOW: usize = 16;

choice! {
    Mode {
        Texture = "texture", "Texture";
        Flow = "flow", "Flow";
        Planet = "planet", "Planet";
        Terrain = "terrain", "Terrain";
    }
}

impl Scene {
    /// Whether the scene can be drawn. Keys are set one at a time, so it may pass through states that can't.
    ///
    /// # Errors
    /// If values that are allowed apart don't go together, such as a flat basis on a planet, or a mask that names no layer.
    pub fn check(&self) -> Result<()> {
        self.check_layers()?;
        self.check_texts()?;
        self.check_tracks()?;
        self.check_land()?;
        match self.mode {
            Mode::Planet if self.noise.basis == Basis::UnitGradient => Err(Error::invalid(
                "noise.basis \"unit-gradient\" is flat and can't cover a planet; any other basis can, such as \"perlin\"",
            )),
            Mode::Flow if self.canvas.height > TALLEST_FLOW * self.canvas.width => Err(Error::invalid(format!(
                "canvas.height can be at most {TALLEST_FLOW} times canvas.width for a flow"
            ))),
            _ => Ok(()),
        }
    }

    /// The key of the palette that most of the picture is colored by.
    pub(crate) fn main_palette(&self) -> &'static str {
        match self.mode {
            Mode::Texture | Mode::Terrain => "color.palette",
            Mode::Flow => "flow.ink",
            Mode::Planet => "planet.land",
        }
    }

    pub(crate) fn is_drawing(&self) -> bool {
        self.mode == Mode::Flow && self.flow.is_drawing()
    }

    pub(crate) fn is_stream(&self) -> bool {
        self.mode == Mode::Flow && self.flow.is_stream()
    }

    /// Contours and ridges are lines too.
    pub(crate) fn is_lines(&self) -> bool {
        self.mode == Mode::Flow && self.flow.style != Style::Trails
    }

    /// Whether playing changes the picture.
    pub(crate) fn moves(&self) -> bool {
        self.tracks_end() > 0.0 || self.moves_without_tracks()
    }

    pub(crate) fn moves_without_tracks(&self) -> bool {
        match self.mode {
            Mode::Flow if self.flow.style == Style::Trails => true,
            Mode::Texture | Mode::Flow | Mode::Terrain => self.view.rate != 0.0 || self.drifts(),
            Mode::Planet => self.view.period > 0 || self.drifts(),
        }
    }

    /// Whether its picture can have pixels that are not opaque.
    pub(crate) fn is_translucent(&self) -> bool {
        let has_clear_parts = match self.mode {
            Mode::Texture => self
                .values_of("color.palette")
                .iter()
                .any(|it| matches!(it, Value::Palette(palette) if palette.has_alpha())),
            Mode::Flow => self.export.transparent,
            Mode::Terrain => false,
            Mode::Planet => self.planet.sky == Sky::Clear && !self.planet.projection.fills_picture(),
        };
        match self.export.map() {
            Map::Color => has_clear_parts,
            Map::Albedo => has_clear_parts && self.mode != Mode::Flow,
            Map::Splat => true,
            Map::Channels => self.export.channels.len() == 4,
            Map::Height | Map::Normal | Map::Orm | Map::Flow => false,
        }
    }
}
