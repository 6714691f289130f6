//! A Perlin noise studio: textures, flow fields and planets.
//!
//! A picture is a pure function of a [`Scene`]. From one you can
//!
//! - sample its noise, with a [`Sampler`],
//! - step its particles, with a [`Flow`],
//! - render its pixels, with [`Scene::render`],
//! - and write it to a file, with an [`Export`].
//!
//! [`Place`] measures distances on a planet's sphere. [`noise`] is the crate `noisefield-noise`, which has one noise
//! with typed settings and gradients, and needs no scene.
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

#![forbid(unsafe_code)]

// The command line opens the window, and neither uses the API's wrappers.
#[cfg(feature = "cli")]
mod cli;

mod api;
#[cfg(feature = "app")]
#[cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports, reason = "only a program opens the window"))]
mod app;

pub use api::{Error, ErrorKind, Export, Flow, Picture, Place, Progress, Report, Sampler, Scene};
#[cfg(feature = "site")]
#[doc(hidden)]
pub use app::run_in_browser;
#[cfg(feature = "cli")]
pub use cli::run_command_line;
pub use noisefield_noise as noise;
