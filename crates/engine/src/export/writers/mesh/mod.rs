//! The land or the planet as triangles, with one vertex for each pixel of the canvas.

mod files;
mod surface;

pub use files::{write_glb, write_obj, write_stl};
pub use surface::Mesh;
