//! What the user is told about an export: its warnings, its notes, and how long it will take.

pub mod effort;
pub mod estimate;
pub mod forecast;
pub mod idle_keys;
pub mod notes;
pub mod warnings;
