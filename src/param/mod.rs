//! Parameters. Each is declared once, and its control, tooltip, validation and reference entry all
//! come from that declaration.

pub mod path;
mod rule;
mod table;
mod value;

pub use rule::{BANDS, LONGEST_NAME, LONGEST_TEXT, NOISE_VALUE, RELIEF, Range, Rule, WEIGHT, range, suits_a_name};
pub(crate) use table::table;
pub use table::{Item, Param, Table};
pub(crate) use value::choice;
pub use value::{Setting, Value};
