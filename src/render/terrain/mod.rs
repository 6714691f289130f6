//! A terrain in perspective. Its heights and colors are laid on a grid once, and each pixel then sends rays over that.

mod rays;
mod relief;
mod shader;
#[cfg(test)]
mod tests;

pub use relief::{Relief, ReliefInputs};
pub use shader::paint;
