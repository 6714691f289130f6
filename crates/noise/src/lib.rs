#![doc = include_str!("../README.md")]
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
//! The folders `grid` and `points` give the same values fast, with SIMD, and `single` does so for one point. `draft`
//! gives nearly the same values, faster still, for the studio. The folder `api` holds what a program calls.

#![forbid(unsafe_code)]
#![cfg_attr(not(feature = "std"), no_std)]
#![cfg_attr(not(feature = "internals"), allow(dead_code, unused_imports, reason = "the studio uses the rest"))]
#![allow(
    missing_docs,
    clippy::must_use_candidate,
    clippy::return_self_not_must_use,
    clippy::missing_panics_doc,
    reason = "these lints are about a public API, and the module `api` turns them on again"
)]

extern crate alloc;

mod api;
mod basis;
mod choice;
mod distribution;
mod domain;
#[cfg(feature = "internals")]
mod draft;
#[cfg(not(feature = "std"))]
mod float;
mod full_index;
mod geometry;
mod grid;
mod hash;
mod lattice;
#[cfg(feature = "internals")]
mod motion;
mod noise;
mod numpy;
mod octave;
mod plain;
mod points;
mod settings;
mod shaping;
mod simd;
mod single;
#[cfg(feature = "internals")]
mod trace;
mod wide;
mod worn;

pub use api::{BuildError, Grid, MAX_COORDINATE, NoiseBuilder};
pub use basis::Basis;
pub use noise::Noise;
pub use settings::{Fractal, Hashing, Shape, WorleyOutput};

#[allow(clippy::wildcard_imports, reason = "the modules of this crate name these types from its root")]
use shared::*;

/// The types that this crate's modules share with each other and with the studio.
mod shared {
    pub use crate::{
        basis::{Algorithm, CornerRule, Seeding, Traits},
        distribution::Distribution,
        domain::Domain,
        geometry::{Axis, PlaneGrid, Region, Size, smoothstep},
        grid::{CHUNK_WIDTH, Volume},
        octave::{Located, Octave, Scale, octaves},
        plain::Parts,
        points::PointBlock,
        settings::{MAX_OCTAVES, NoiseSettings, limits},
    };

    #[cfg(feature = "internals")]
    pub use crate::{
        draft::{Sheet, Tolerance},
        motion::{Cycle, Motion},
        trace::{NoiseTrace, OctaveTrace},
    };
}

/// Everything else that the studio's engine needs. None of it is promised, and any release may change it.
#[doc(hidden)]
pub mod internals {
    #[cfg(feature = "internals")]
    pub use crate::shared::*;

    #[cfg(feature = "internals")]
    pub mod hash {
        pub use crate::hash::*;
    }

    #[cfg(feature = "internals")]
    pub mod plain {
        pub use crate::plain::*;
    }

    pub mod simd {
        #[cfg(feature = "internals")]
        pub use crate::simd::*;
        #[cfg(not(feature = "internals"))]
        pub(crate) use crate::simd::*;
    }
}
