//! Renders the window's live picture. The window posts its newest scene, and gets frames back by a deadline.

mod deadline;
mod draft_sizer;
mod frame;
mod live_loop;
mod pace;
mod softness;
mod states;
mod terrain_feed;
#[cfg(test)]
mod tests;
mod worker;

pub use frame::{Arrow, BakedMaps, Frame, FrameBuffer, FrameInfo, Request, Wanted};
pub use terrain_feed::TerrainFeed;
pub use worker::LiveWorker;
