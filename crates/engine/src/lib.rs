//! The engine of the [noisefield](https://docs.rs/noisefield) studio: scenes, and everything that turns them into
//! pictures and files. It knows no window and no command line.
//!
//! Nothing here is promised, and any release may change it. Programs should use the crate `noisefield`.

#![forbid(unsafe_code)]
#![allow(
    missing_docs,
    clippy::must_use_candidate,
    clippy::return_self_not_must_use,
    clippy::missing_errors_doc,
    clippy::missing_panics_doc,
    reason = "these lints are about a public API, and only the crate noisefield uses this one"
)]

// Each group of modules imports only from the groups after it.
pub mod link;
pub mod sampling;

pub mod code;
pub mod deck;
pub mod export;
pub mod work;

pub mod render;

pub mod plan;

pub mod scene;

pub mod model;

pub mod values;

pub mod base;

#[cfg(any(test, feature = "testing"))]
pub mod testing;
