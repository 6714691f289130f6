//! A Perlin noise studio: textures, flow fields and planets.
//!
//! A picture is a pure function of a [`Scene`]. From one you can
//!
//! - sample its noise, with a [`Sampler`],
//! - step its particles, with a [`Flow`],
//! - render its pixels, with [`Scene::render`],
//! - and write it to a file, with an [`Export`].
//!
//! [`Place`] measures distances on a planet's sphere.
//!
//! ```
//! let mut scene = noisefield::Scene::preset("marble")?;
//! scene.set("canvas.width", "160")?;
//! scene.set("canvas.height", "90")?;
//! let picture = scene.render()?;
//! assert_eq!(picture.rgba().len(), 160 * 90 * 4);
//! # Ok::<(), noisefield::Error>(())
//! ```
//!
//! Parallel work runs on the current rayon pool, and no result depends on its size.
//!
//! The default features `app` and `cli` add the window and the command line. Without them the library
//! has no egui, winit or clap beneath it.

// Much is there for the two faces alone. The full build finds what nothing uses.
#![cfg_attr(not(all(feature = "app", feature = "cli")), allow(dead_code, unused_imports))]

// Each group of modules imports only from the groups after it.
#[cfg(feature = "cli")]
mod cli;

mod api;
#[cfg(feature = "app")]
mod app;
#[cfg(feature = "bench-internals")]
#[doc(hidden)]
pub mod bench_internals;

mod link;

mod code;
mod deck;
mod export;
mod jobs;
mod live;

mod render;

mod plan;

mod scene;

mod flow;
mod planet;

mod stack;

mod land;
mod source;

mod noise;
mod view;

mod param;

mod color;
mod curve;
mod media;

mod error;
mod geometry;
mod hash;
mod memo;
mod platform;
mod progress;
mod simd;
mod text_file;
mod wire;
mod words;

#[cfg(test)]
mod testing;

pub use api::{Flow, Picture, Sampler};
#[cfg(feature = "site")]
#[doc(hidden)]
pub use app::run_in_browser;
#[cfg(feature = "cli")]
pub use cli::run_command_line;
pub use error::{Error, ErrorKind};
pub use export::{Export, Report};
pub use planet::Place;
pub use progress::Progress;
pub use scene::Scene;
