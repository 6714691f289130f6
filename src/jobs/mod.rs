//! All work but the live picture: exports, thumbnails, plots and Fit. It waits in one queue, and can be cancelled.

mod helpers;
mod latest;
#[cfg(test)]
pub mod manual;
mod queue;
mod scheduler;
#[cfg(test)]
mod tests;

pub use helpers::Helpers;
pub use latest::Latest;
pub use queue::Priority;
pub use scheduler::{Jobs, Ticket};
