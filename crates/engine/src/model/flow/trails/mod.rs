//! Particles that leave trails: when they are born, how they move, and the brush that they draw with.

pub mod particles;
pub mod schedule;
pub mod trail_brush;
