//! A terrain in perspective. Its heights and colors are laid on a grid once, and each pixel then sends rays over that.

mod height_field;
mod rays;
mod shader;
#[cfg(test)]
mod tests;

pub use height_field::{HeightField, HeightFieldInputs};
pub use shader::paint;
