//! Tools for looking into the picture. None of them changes the scene.

mod explain;
mod inspector;
mod lattice;
mod loupe;
mod marking;
mod octaves;
mod overlays;
mod planet;
mod plots;
mod probe;
mod readout;
pub mod spectrum;

pub use inspector::Inspector;
pub use octaves::octaves_wider_than_a_pixel;
