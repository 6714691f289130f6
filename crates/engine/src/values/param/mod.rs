//! The scene's parameters. Each is declared once, and its control, tooltip, validation and entry in the reference all
//! come from that declaration.

mod blend;
mod key;
pub mod path;
mod rule;
mod stops;
mod table;
mod value;

pub use key::{ItemKey, Key};
pub use rule::{
    ANGLE, BANDS, LONGEST_NAME, LONGEST_TEXT, MAX_SERIES, MAX_TRACK_STOPS, NOISE_VALUE, RELIEF, Range, Rule, STOP_STEP,
    WEIGHT, range, split_names, suits_a_name,
};
pub use stops::{Ease, TrackStop};
pub(crate) use table::table;
pub use table::{Contents, Item, Param, Table};
pub use value::{Setting, Value};
pub(crate) use value::{choice, choice_settings};
