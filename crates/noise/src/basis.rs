//! The bases: the kinds of noise that an octave can be made of.
//!
//! Everything else asks [`Basis::traits`] about a basis, and matches exhaustively on the answer. A new basis therefore
//! starts here, and the compiler lists the places that have to learn about it.

use crate::{choice::setting_enum, plain::SIMPLEX_SHIFTS};

setting_enum! {
    /// The noise of one octave.
    Basis {
        /// Perlin's improved noise (2002), with his table shuffled by the seed. Its values lie within ±1.04.
        Perlin = "perlin", "Perlin";
        /// Perlin's improved noise with his own table. It ignores the seed and the hashing.
        PerlinClassic = "perlin-classic", "Perlin, classic table";
        /// The textbook's 2D noise, with a unit vector at each corner. The z coordinate turns all the vectors.
        UnitGradient = "unit-gradient", "Unit gradients";
        /// The function `pnoise2` of the Python package `noise`.
        Pnoise2 = "pnoise2", "Python pnoise2";
        /// The function `pnoise3` of the Python package `noise`.
        Pnoise3 = "pnoise3", "Python pnoise3";
        /// Random heights at the corners, smoothly blended. It is the quickest basis, and the blockiest.
        Value = "value", "Value";
        /// Simplex noise, which has rounder features than Perlin noise, and no preferred direction.
        Simplex = "simplex", "Simplex";
        /// Cellular noise: the distance to the nearest of many random points.
        Worley = "worley", "Worley cells";
    }
}

/// The way in which a value comes from the lattice. Each has a plain version and a kernel.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Algorithm {
    /// The corners of the sample's cell are blended by the fade curve. Only these algorithms have a grid kernel.
    Cell(CornerRule),
    /// Each corner within reach adds a ramp that fades with distance.
    Simplex,
    /// The value comes from the distances to the nearest of the cells' random points.
    Worley,
}

/// What each corner of a cell gives to the blend.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CornerRule {
    /// A ramp along one of twelve gradients, which the corner's hash chooses.
    Gradient,
    /// A ramp along a unit vector at a random angle.
    UnitGradient,
    /// A random constant.
    Value,
}

/// What the seed does to the lattice.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Seeding {
    /// The seed shuffles the permutation table.
    Shuffle,
    /// The seed is ignored, and the table is Ken Perlin's own.
    None,
    /// The seed slides the lattice over Perlin's table, as in the Python package `noise`, whose gradients are used too.
    Slide { along_z: bool },
    /// The seed draws a table of angles.
    Angles,
    /// The seed salts a hash that needs no table.
    Salt,
}

/// Everything that sets one basis apart from the others.
#[derive(Debug, Clone, Copy)]
pub struct Traits {
    pub algorithm: Algorithm,
    pub seeding: Seeding,
    /// Whether another hash can replace the table. A port of another program keeps that program's table.
    pub takes_any_hash: bool,
    /// Whether the noise has no creases, so that a draft can interpolate it.
    pub is_smooth: bool,
    /// Whether the lattice has only two dimensions. Such a noise can't cover a sphere, or drift in a loop.
    pub is_flat: bool,
    /// The lowest and the highest lattice layer that a sample reads, as offsets from its z before rounding down.
    pub z_reach: [f64; 2],
    /// The name of the function that computes this basis in generated code.
    pub function: &'static str,
    /// A few sentences that tell a learner how the corners or points give the value.
    pub explanation: &'static str,
    /// The legend for a drawing of the lattice.
    pub legend: &'static str,
}

const PERLIN: Traits = Traits {
    algorithm: Algorithm::Cell(CornerRule::Gradient),
    seeding: Seeding::Shuffle,
    takes_any_hash: true,
    is_smooth: true,
    is_flat: false,
    z_reach: [0.0, 1.0],
    function: "perlin",
    explanation: "The hash picks a gradient: one of twelve arrows in 3D, whose x, y and z are each 1, 0 or -1. Its dot \
        product with the offset is weighted by the product of the fades.",
    legend: "arrows are the gradients of the layer nearest in z",
};

const UNIT_GRADIENT: Traits = Traits {
    algorithm: Algorithm::Cell(CornerRule::UnitGradient),
    seeding: Seeding::Angles,
    takes_any_hash: false,
    is_smooth: true,
    is_flat: true,
    z_reach: [0.0, 1.0],
    function: "unit_gradients",
    explanation: "Each corner has a random angle, which z turns. Its weight is the product of the fades in x and y.",
    legend: "arrows are its gradients",
};

const VALUE: Traits = Traits {
    algorithm: Algorithm::Cell(CornerRule::Value),
    seeding: Seeding::Shuffle,
    takes_any_hash: true,
    is_smooth: true,
    is_flat: false,
    z_reach: [0.0, 1.0],
    function: "lattice_heights",
    explanation: "Each corner's hash is a value, with no gradient. Its weight is the product of the fades.",
    legend: "larger dots are higher values",
};

const SIMPLEX: Traits = Traits {
    algorithm: Algorithm::Simplex,
    seeding: Seeding::Shuffle,
    takes_any_hash: true,
    is_smooth: true,
    is_flat: false,
    z_reach: [SIMPLEX_SHIFTS[0][2], SIMPLEX_SHIFTS[1][2] + 1.0],
    function: "simplex",
    explanation: "Only the corners within reach count. A weight falls with distance alone.",
    legend: "arrows are the gradients of its two interleaved lattices",
};

const WORLEY: Traits = Traits {
    algorithm: Algorithm::Worley,
    seeding: Seeding::Salt,
    takes_any_hash: true,
    is_smooth: false,
    is_flat: false,
    z_reach: [-1.0, 1.0],
    function: "worley",
    explanation: "Each cell has one random point.",
    legend: "dots are the cells' random points",
};

impl Basis {
    #[doc(hidden)]
    #[inline]
    pub const fn traits(self) -> Traits {
        match self {
            Self::Perlin => PERLIN,
            Self::PerlinClassic => Traits { seeding: Seeding::None, takes_any_hash: false, ..PERLIN },
            Self::UnitGradient => UNIT_GRADIENT,
            Self::Pnoise2 => Traits { seeding: Seeding::Slide { along_z: false }, takes_any_hash: false, ..PERLIN },
            Self::Pnoise3 => Traits { seeding: Seeding::Slide { along_z: true }, takes_any_hash: false, ..PERLIN },
            Self::Value => VALUE,
            Self::Simplex => SIMPLEX,
            Self::Worley => WORLEY,
        }
    }

    /// Returns what a cell's corners give to the blend, or `None` if this basis does not blend them.
    #[doc(hidden)]
    #[inline]
    pub const fn corner_rule(self) -> Option<CornerRule> {
        match self.traits().algorithm {
            Algorithm::Cell(rule) => Some(rule),
            Algorithm::Simplex | Algorithm::Worley => None,
        }
    }
}
