//! Reads other tools' palettes: GIMP's `.gpl`, Lospec's `.hex`, and pasted lists of hex colors.

use std::path::Path;

use super::{MAX_STOPS, Palette, Rgb};
use crate::{
    error::{Error, Result, excerpt},
    text_file::{check_length, extension, read_text},
};

pub fn is_palette_file(path: &Path) -> bool {
    matches!(extension(path).as_str(), "gpl" | "hex")
}

pub fn read_palette(path: &Path) -> Result<Palette> {
    read_text(path).and_then(|text| parse_colors(&text)).map_err(|error| error.in_file(path))
}

/// Gives every color, in order and evenly spaced.
pub fn parse_colors(text: &str) -> Result<Palette> {
    check_length(text.len())?;
    let text = text.trim_start_matches('\u{feff}');
    let is_gimp = text.trim_start().starts_with("GIMP Palette");
    let mut colors = Vec::new();
    for (index, line) in text.lines().flat_map(|line| line.split('\r')).enumerate() {
        let found = if is_gimp { gimp_line(line.trim()) } else { hex_line(line) };
        let example = if is_gimp { "three numbers from 0 to 255" } else { "hex colors such as 1a2b3c" };
        let bad_line =
            || Error::invalid(format!("line {}: expected {example}, not \"{}\"", index + 1, excerpt(line.trim())));
        colors.extend(found.ok_or_else(bad_line)?);
    }
    match colors.len() {
        0 => Err(Error::invalid("there are no colors in it")),
        1..=MAX_STOPS => Ok(Palette::even(&colors)),
        count => Err(Error::invalid(format!("it has {count} colors, and a palette holds at most {MAX_STOPS}"))),
    }
}

fn gimp_line(line: &str) -> Option<Vec<Rgb>> {
    let headings = ["GIMP Palette", "Name:", "Columns:", "Channels:", "#"];
    if line.is_empty() || headings.iter().any(|heading| line.starts_with(heading)) {
        return Some(Vec::new());
    }
    // Whatever follows the three numbers is the color's name.
    let mut levels = line.split_whitespace().map(|word| word.parse().ok());
    Some(vec![Rgb([levels.next()??, levels.next()??, levels.next()??])])
}

/// Lists copied from code come with commas, quotes and brackets. Three bare digits are refused:
/// "255 128 100" is likelier to be one color than three.
fn hex_line(line: &str) -> Option<Vec<Rgb>> {
    let words = line.split(|c: char| c.is_whitespace() || ",;\"'[]".contains(c)).filter(|word| !word.is_empty());
    words.map(|word| Rgb::from_hex(word).filter(|_| word.len() != 3)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn colors(text: &str) -> Vec<[u8; 3]> {
        parse_colors(text).unwrap().stops().iter().map(|stop| stop.color.0).collect()
    }

    #[test]
    fn every_color_arrives_in_order_however_it_was_saved() {
        for text in [
            "GIMP Palette\nName: Test\nColumns: 3\n#\n255   0   0 Red\n  0  17  34 Deep blue 2\n171 205 239 Sky\n",
            "\u{feff}GIMP Palette\r\n# tabs\r\n255\t0\t0\r\n\r\n0\t17\t34\t\r\n171\t205\t239",
            "GIMP Palette\r255 0 0\r0 17 34\r171 205 239\r",
            "ff0000\r\n001122\r\nABCDEF\r\n\r\n",
            "[\"#f00\", '#001122'];\t#abcdef",
        ] {
            assert_eq!(colors(text), [[255, 0, 0], [0, 17, 34], [171, 205, 239]], "{text}");
        }
    }

    #[test]
    fn a_bad_line_is_named_by_its_number() {
        let message = |text| parse_colors(text).unwrap_err().to_string();
        assert!(message("GIMP Palette\n1 2 3\n1 2 300 Hot\n").starts_with("line 3: "));
        assert!(message("ff0000\n\nff00\n").starts_with("line 3: "));
        assert!(message("255 128 100").starts_with("line 1: "));
        assert!(message(" \n").contains("no colors"));
        assert!(message(&"ff0000\n".repeat(257)).contains("at most 256"));
    }
}
