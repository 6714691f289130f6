//! The tools that inspect the picture. None of them changes the scene.

mod explain;
mod inspector;
mod lattice;
mod loupe;
mod octaves;
mod picture_overlays;
mod planet;
mod plots;
mod probe;
mod readout;
mod simple_marks;
pub mod spectrum;
mod tool;

pub use inspector::Inspector;
pub use octaves::octaves_wider_than_a_pixel;
pub use tool::Tool;
