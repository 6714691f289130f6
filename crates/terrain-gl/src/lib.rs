//! Draws a terrain with OpenGL while it moves, until the exact frame replaces it.
//!
//! The engine bakes the land's heights and colors, and this crate only lights and projects them. It needs OpenGL 3.1,
//! OpenGL ES 3.0 or WebGL2. It is a part of the noisefield studio, and promises no API.

#![allow(clippy::missing_errors_doc, clippy::must_use_candidate, reason = "only the studio calls this crate")]

#[allow(unsafe_code, reason = "every call of OpenGL is unsafe")]
mod gl;
mod mesh;
mod preview;
mod quality;
mod uniforms;

pub use egui_glow::glow;
pub use gl::Error;
pub use preview::Preview;
pub use quality::{Pace, Quality};
