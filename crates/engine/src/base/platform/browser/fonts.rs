//! Stands in for the installed fonts, whose outlines a browser does not give to a page.

use crate::base::platform::SharedBytes;

pub fn families() -> Vec<(String, bool)> {
    Vec::new()
}

pub fn find(_: &str, _: bool, _: f32) -> Option<(SharedBytes, u32)> {
    None
}
