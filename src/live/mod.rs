//! The live picture. The window posts the newest scene, and gets frames back in time.

mod deadline;
mod frame;
mod live_loop;
mod pace;
#[cfg(test)]
mod tests;
mod worker;

pub use frame::{Arrow, Frame, FrameBuffer, FrameInfo, Request};
pub use worker::Worker;
