//! One writer for each family of file formats.

pub mod bleed;
pub mod gif_file;
pub mod heights;
pub mod mesh;
pub mod png_file;
pub mod still_formats;
pub mod vector;
pub mod video;
pub mod zlib;
