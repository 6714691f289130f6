//! Background work other than the live picture: exports, thumbnails, plots and Fit. Jobs wait in one queue, and can
//! be cancelled.

mod latest;
#[cfg(any(test, feature = "testing"))]
pub mod manual;
mod queue;
mod scheduler;
#[cfg(test)]
mod tests;
mod workers;

pub use latest::Latest;
pub use queue::Priority;
pub use scheduler::{Jobs, Ticket};
pub use workers::Workers;
