//! Renders the window's live picture. The window posts its newest scene, and gets frames back by a deadline.

mod deadline;
mod frame;
mod live_loop;
mod pace;
mod states;
#[cfg(test)]
mod tests;
mod worker;

pub use frame::{Arrow, Frame, FrameBuffer, FrameInfo, Request};
pub use worker::LiveWorker;
