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

// Each group of modules imports only from the groups after it.
mod api;
mod app;
#[cfg(feature = "bench-internals")]
#[doc(hidden)]
pub mod bench_internals;
mod cli;

mod export;
mod worker;

mod render;

mod scene;

mod flow;
mod planet;

mod color;
mod noise;

mod view;

mod error;
mod geometry;
mod hash;
mod param;
mod simd;
mod text_file;

#[cfg(test)]
mod testing;

pub use api::{Flow, Picture, Sampler};
pub use cli::run_command_line;
pub use error::{Error, ErrorKind};
pub use export::{Export, Progress, Report};
pub use planet::Place;
pub use scene::Scene;
