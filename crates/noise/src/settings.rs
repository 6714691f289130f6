//! The settings of a noise.

use crate::{Basis, named_enum};

named_enum! {
    /// What Worley noise reports of the points near a sample.
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    WorleyOutput {
        Nearest = "nearest", "Nearest point";
        Second = "second", "Second nearest";
        Edges = "edges", "Edges";
        Cell = "cell", "Cell value";
    }
}

named_enum! {
    /// What is done to each octave before it joins the sum.
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    Fractal {
        Fbm = "fbm", "Plain";
        Billow = "billow", "Billow";
        Ridged = "ridged", "Ridged";
        Worn = "worn", "Worn";
    }
}

named_enum! {
    /// A pattern that the sum of the octaves disturbs.
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    Shape {
        None = "none", "None";
        Marble = "marble", "Marble veins";
        Wood = "wood", "Wood rings";
        Terraces = "terraces", "Terraces";
    }
}

named_enum! {
    /// Where a corner's random numbers come from.
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    Hash {
        Table = "table", "Table";
        Integer = "integer", "Endless";
    }
}

pub const MAX_OCTAVES: usize = 16;

/// The settings that say which noise this is, and how its octaves are summed and shaped.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct NoiseSettings {
    /// The kind of noise that each octave is made of.
    pub basis: Basis,
    /// The number from which all the random choices follow.
    pub seed: u32,
    /// The origin of the corners' random numbers.
    pub hash: Hash,
    /// The number of octaves. A fraction fades the last one in.
    pub octaves: f64,
    /// The ratio of each octave's amplitude to that of the one before.
    pub persistence: f64,
    /// The ratio of each octave's frequency to that of the one before.
    pub lacunarity: f64,
    /// Whether the sum is divided by the sum of the amplitudes.
    pub normalize: bool,
    /// The fold that each octave gets before it is added.
    pub fractal: Fractal,
    /// The quantity that Worley noise reports.
    pub worley: WorleyOutput,
    /// The distance by which other noises displace each point, for a value of 1.
    pub warp: f64,
    /// The number of octaves in the noises that displace the points.
    pub warp_octaves: usize,
    /// The factor by which features are stretched along x.
    pub elongation: f64,
    /// Whether the noise is meant to repeat. Its [`Domain`](crate::Domain) holds the periods.
    pub tile: bool,
    /// Whether each octave is shifted, so that the octaves' lattices don't line up.
    pub stagger: bool,
    /// The pattern that the sum is turned into.
    pub shape: Shape,
    /// The number of veins, rings or terraces in one unit of the sum.
    pub repeats: f64,
    /// The number of marble's straight veins in one noise unit.
    pub veins: f64,
    /// Whether the values are spread evenly from -1 to 1.
    pub equalize: bool,
    /// The exponent of the curve that is applied last.
    pub power: f64,
}

impl Default for NoiseSettings {
    fn default() -> Self {
        Self {
            basis: Basis::Perlin,
            seed: 0,
            hash: Hash::Table,
            octaves: 6.0,
            persistence: 0.5,
            lacunarity: 2.0,
            normalize: true,
            fractal: Fractal::Fbm,
            worley: WorleyOutput::Nearest,
            warp: 0.0,
            warp_octaves: 3,
            elongation: 1.0,
            tile: false,
            stagger: false,
            shape: Shape::None,
            repeats: 4.0,
            veins: 1.0,
            equalize: false,
            power: 1.0,
        }
    }
}

impl NoiseSettings {
    /// Returns the number of octaves, including a last one that is only partly faded in.
    pub fn octave_count(&self) -> usize {
        self.octaves.ceil() as usize
    }

    /// Returns whether the grid kernel can sum the octaves. Otherwise a grid is sampled as scattered points.
    pub fn has_grid_kernel(&self) -> bool {
        self.basis.corner_rule().is_some() && self.warp == 0.0 && self.fractal != Fractal::Worn
    }

    /// Returns whether a draft of a grid would be any quicker than its exact values.
    pub fn gains_by_drafts(&self) -> bool {
        self.basis.traits().is_smooth && !self.has_grid_kernel() && self.fractal != Fractal::Worn
    }

    /// Returns whether the noise uses the integer hash, and so does not repeat after 256 cells.
    pub fn is_endless(&self) -> bool {
        self.hash == Hash::Integer && self.basis.traits().takes_any_hash
    }
}

impl Fractal {
    /// Folds an octave's value at 0, which makes a crease: a valley in billow noise, and a crest in ridged noise.
    /// The other fractals leave the value as it is.
    pub fn fold(self, value: f64) -> f64 {
        match self {
            Self::Fbm | Self::Worn => value,
            Self::Billow => 2.0 * value.abs() - 1.0,
            Self::Ridged => 2.0 * (1.0 - value.abs()).powi(2) - 1.0,
        }
    }
}
