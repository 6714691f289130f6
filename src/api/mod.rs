//! The promised API. Each type wraps one of the engine's, so that the engine's insides stay free to change.

mod error;
mod export;
mod place;
mod sampling;
mod scene;

pub use error::{Error, ErrorKind};
pub use export::{Export, Progress, Report};
pub use place::Place;
pub use sampling::{Flow, Sampler};
pub use scene::{Picture, Scene};

/// Makes a wrapper print as the type that it wraps.
macro_rules! debug_as_inner {
    ($($wrapper:ty),*) => {$(
        impl std::fmt::Debug for $wrapper {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Debug::fmt(&self.0, f)
            }
        }
    )*};
}
debug_as_inner!(Error, Export, Flow, Progress, Sampler, Scene);
