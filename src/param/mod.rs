//! Parameters. Each is declared once, and its control, tooltip, validation and reference entry all
//! come from that declaration.

mod blend;
pub mod path;
mod rule;
mod table;
mod value;

pub use rule::{
    BANDS, LONGEST_NAME, LONGEST_TEXT, MAX_SERIES, MAX_TRACK_STOPS, NOISE_VALUE, RELIEF, Range, Rule, STOP_STEP,
    WEIGHT, range, suits_a_name,
};
pub(crate) use table::table;
pub use table::{Contents, Item, Param, Table};
pub(crate) use value::choice;
pub use value::{Setting, Value};
