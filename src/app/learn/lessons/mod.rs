//! The built-in lessons that draw their own figures.

pub mod cell_surface;
pub mod fades;
pub mod figure;
pub mod hashing;
pub mod lesson;
pub mod motion;
pub mod noise_to_flow;
pub mod octaves;
pub mod one_sample;
pub mod randomness;
pub mod sphere;
pub mod time_figures;
