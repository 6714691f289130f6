//! Lists the tools that the user can turn on and off.

use noisefield_engine::scene::{Mode, Scene};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Measure,
    Tiling,
    Arrows,
    Lattice,
    Octaves,
    Loupe,
    Plots,
}

impl Tool {
    /// Returns the tools that have something to show in a scene.
    pub fn all_for(scene: &Scene) -> impl Iterator<Item = Self> + use<> {
        let is_flat = matches!(scene.mode, Mode::Texture | Mode::Flow);
        let offers = [
            (Self::Measure, scene.mode == Mode::Planet),
            (Self::Tiling, is_flat && scene.noise.tile),
            (Self::Arrows, scene.takes_forces()),
            (Self::Lattice, is_flat),
            (Self::Octaves, scene.mode == Mode::Texture),
            (Self::Loupe, true),
            (Self::Plots, true),
        ];
        offers.into_iter().filter_map(|(tool, is_offered)| is_offered.then_some(tool))
    }

    pub fn name_and_help(self) -> (&'static str, &'static str) {
        match self {
            Self::Measure => ("Measure", "Click two places on the planet for the distance between them"),
            Self::Tiling => ("3 × 3", "Show the picture tiled, to check its seams"),
            Self::Arrows => ("Arrows", "Show the field that steers the particles"),
            Self::Lattice => ("Lattice", "Show one octave's cells and gradients"),
            Self::Octaves => ("Octaves", "Show each octave by itself"),
            Self::Loupe => ("Loupe", "Magnify the export's own pixels under the pointer"),
            Self::Plots => ("Plots", "Show a cross-section, the histogram and the spectrum of the values"),
        }
    }
}
