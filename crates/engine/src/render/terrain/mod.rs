//! Paints a terrain in perspective. Its heights and colors are stored in a grid once, and each pixel then casts rays
//! over that grid.

mod height_field;
mod rays;
mod shader;
#[cfg(test)]
mod tests;

pub use height_field::{HeightField, HeightFieldInputs};
pub use shader::paint;
