//! Work that runs beside the window: the loop that draws the live picture, and the queue of all other jobs.

pub mod jobs;
pub mod live;
