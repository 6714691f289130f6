//! The settings of a noise.

#[cfg(not(feature = "std"))]
use crate::float::Float;
use crate::{Basis, choice::setting_enum};

setting_enum! {
    /// What Worley noise reports of the points near a sample.
    WorleyOutput {
        /// The distance to the nearest point, which draws round cells.
        Nearest = "nearest", "Nearest point";
        /// The distance to the second nearest point.
        Second = "second", "Second nearest";
        /// The second distance minus the first, which draws cracks between the cells.
        Edges = "edges", "Edges";
        /// A random value for each cell.
        Cell = "cell", "Cell value";
        /// The distance to the cell's border, which draws cracks of an even width. It is measured along x and y, so
        /// that they are even in each slice at one z.
        Border = "border", "Even cracks";
    }
}

setting_enum! {
    /// What is done to each octave before it joins the sum.
    Fractal {
        /// The octaves are summed as they are, which is called fractional Brownian motion.
        Fbm = "fbm", "Plain";
        /// Each octave is folded into puffs.
        Billow = "billow", "Billow";
        /// Each octave is folded into sharp crests.
        Ridged = "ridged", "Ridged";
        /// Each octave is damped where the octaves so far are steep, which looks eroded.
        Worn = "worn", "Worn";
    }
}

setting_enum! {
    /// A pattern that the sum of the octaves disturbs.
    Shape {
        /// The sum is left as it is.
        None = "none", "None";
        /// The sum bends straight veins.
        Marble = "marble", "Marble veins";
        /// The sum's contours become rings.
        Wood = "wood", "Wood rings";
        /// The sum rises in steps.
        Terraces = "terraces", "Terraces";
    }
}

setting_enum! {
    /// Where a corner's random numbers come from.
    Hashing {
        /// Perlin's permutation table. The noise repeats after 256 units.
        Table = "table", "Table";
        /// A hash that mixes every index fully. The noise repeats only after 2³² cells.
        Integer = "integer", "Endless";
        /// The quickest hash, which is the one to choose for new work. The noise repeats only after 2³² cells.
        Quick = "quick", "Quick";
    }
}

pub const MAX_OCTAVES: usize = 16;

/// The least and the greatest value of each setting that is a number.
pub mod limits {
    pub const OCTAVES: [f64; 2] = [1.0, super::MAX_OCTAVES as f64];
    pub const PERSISTENCE: [f64; 2] = [0.0, 2.0];
    pub const LACUNARITY: [f64; 2] = [1.0, 4.0];
    pub const WARP: [f64; 2] = [0.0, 16.0];
    pub const WARP_OCTAVES: [f64; 2] = [1.0, 8.0];
    pub const ELONGATION: [f64; 2] = [0.05, 20.0];
    pub const REPEATS: [f64; 2] = [0.1, 64.0];
    pub const VEINS: [f64; 2] = [0.0, 16.0];
    pub const POWER: [f64; 2] = [0.2, 5.0];
}

/// The settings that say which noise this is, and how its octaves are summed and shaped.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct NoiseSettings {
    /// The kind of noise that each octave is made of.
    pub basis: Basis,
    /// The number from which all the random choices follow.
    pub seed: u32,
    /// The origin of the corners' random numbers.
    pub hash: Hashing,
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
            hash: Hashing::Table,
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

    /// Returns the hash that is in use. A basis with a table of its own ignores the setting.
    pub fn hashing(&self) -> Hashing {
        if self.basis.traits().takes_any_hash { self.hash } else { Hashing::Table }
    }

    /// Returns whether the noise uses no table, and so does not repeat after 256 cells.
    pub fn is_endless(&self) -> bool {
        self.hashing() != Hashing::Table
    }

    /// Returns whether this is Worley noise that gives its cells' borders, which has kernels of its own.
    pub(crate) fn is_border(&self) -> bool {
        self.basis == Basis::Worley && self.worley == WorleyOutput::Border
    }
}

impl WorleyOutput {
    /// Returns whether this output depends on the second nearest point.
    #[doc(hidden)]
    #[inline]
    pub fn needs_second(self) -> bool {
        matches!(self, Self::Second | Self::Edges)
    }
}

impl Fractal {
    /// Folds an octave's value at 0, which makes a crease: a valley in billow noise, and a crest in ridged noise.
    /// The other fractals leave the value as it is.
    #[doc(hidden)]
    #[inline]
    pub fn fold(self, value: f64) -> f64 {
        match self {
            Self::Fbm | Self::Worn => value,
            Self::Billow => 2.0 * value.abs() - 1.0,
            Self::Ridged => 2.0 * (1.0 - value.abs()).powi(2) - 1.0,
        }
    }

    /// Returns the derivative of [`Self::fold`].
    #[inline]
    pub(crate) fn fold_slope(self, value: f64) -> f64 {
        match self {
            Self::Fbm | Self::Worn => 1.0,
            Self::Billow => 2f64.copysign(value),
            Self::Ridged => -4f64.copysign(value) * (1.0 - value.abs()),
        }
    }
}
