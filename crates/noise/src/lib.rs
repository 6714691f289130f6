//! Perlin noise and its relatives, as used by the [noisefield](https://docs.rs/noisefield) studio. This crate computes
//! numbers, and knows nothing of scenes, colors or files.
//!
//! It promises no API of its own. To sample noise in a program, use `noisefield::Sampler`.
//!
//! # Reading the source
//!
//! A noise is built on a *lattice*: a grid of cubic *cells*, with random numbers at their *corners*. The value at a
//! point comes from the corners near it, by a rule that is called the *basis*. An *octave* is that basis at one
//! frequency and amplitude. A noise adds up several octaves, each finer than the one before.
//!
//! To learn how it works, read these files in order. They use plain f64:
//!
//! 1. `plain.rs`: one octave of each basis.
//! 2. `lattice.rs`: the random numbers at the corners.
//! 3. `octave.rs`: the frequency and the amplitude of each octave.
//! 4. `noise.rs`: the full definition, which warps a point, sums the octaves and shapes the sum.
//!
//! The folders `grid` and `points` give the same values fast, with SIMD. `draft` gives nearly the same values, faster
//! still.

#![forbid(unsafe_code)]
#![allow(
    missing_docs,
    clippy::must_use_candidate,
    clippy::return_self_not_must_use,
    clippy::missing_panics_doc,
    reason = "these lints are about a public API, and every item here is internal"
)]

mod basis;
mod choice;
mod distribution;
mod domain;
mod draft;
mod full_index;
mod geometry;
mod grid;
mod hash;
mod lattice;
mod motion;
mod noise;
mod numpy;
mod octave;
mod plain;
mod points;
mod settings;
mod shaping;
mod simd;
mod trace;
mod wide;
mod worn;

#[allow(clippy::wildcard_imports, reason = "the modules of this crate name these types from its root")]
use internals::*;

/// Everything that the studio's engine needs. None of it is promised, and any release may change it.
#[doc(hidden)]
pub mod internals {
    pub use crate::{
        basis::{Algorithm, Basis, CornerRule, Seeding, Traits},
        distribution::Distribution,
        domain::Domain,
        draft::{Sheet, Tolerance},
        geometry::{Axis, Grid, Region, Size, smoothstep},
        grid::CHUNK_WIDTH,
        motion::{Cycle, Motion},
        noise::Noise,
        octave::{Located, Octave, Scale, octaves},
        plain::Parts,
        points::PointBlock,
        settings::{Fractal, Hash, MAX_OCTAVES, NoiseSettings, Shape, WorleyOutput},
        trace::{NoiseTrace, OctaveTrace},
    };

    pub mod hash {
        pub use crate::hash::*;
    }

    pub mod plain {
        pub use crate::plain::*;
    }

    pub mod simd {
        pub use crate::simd::*;
    }
}
