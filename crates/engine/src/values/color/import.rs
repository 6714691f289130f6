//! Reads other tools' palettes: GIMP's `.gpl` and `.ggr`, JASC's `.pal`, Paint.NET's `.txt`, Lospec's
//! `.hex`, links to coolors.co, and lists of colors.

use std::path::Path;

use colorgrad::{Color, GimpGradient, Gradient};

use super::{MAX_STOPS, Palette, Rgb, Rgba};
use crate::base::{
    error::{Error, Result, excerpt},
    text_file::{check_length, extension, is_media, read_bytes},
};

const ACCEPTED_FILES: &str = "a palette is a .gpl, .ggr, .pal, .hex or .txt file";
/// The number of stops that approximate the curves of a `.ggr`.
const GRADIENT_STOPS: usize = 256;

pub fn is_palette_file(path: &Path) -> bool {
    matches!(extension(path).as_str(), "gpl" | "ggr" | "pal" | "hex" | "txt")
}

pub fn read_palette(path: &Path) -> Result<Palette> {
    let read = || {
        if is_media(path) {
            return Err(Error::invalid(format!("this is a picture; {ACCEPTED_FILES}")));
        }
        let bytes = read_bytes(path)?;
        if bytes.contains(&0) {
            return Err(Error::invalid(format!(
                "this is a picture, another binary file or UTF-16; {ACCEPTED_FILES}, in UTF-8"
            )));
        }
        // Only names and comments hold anything but ASCII, and they are not used.
        parse(&String::from_utf8_lossy(&bytes), extension(path) == "txt")
    };
    read().map_err(|error| error.in_file(path))
}

/// Parses text as a palette that has all of its colors, in order and evenly spaced.
pub fn parse_colors(text: &str) -> Result<Palette> {
    check_length(text.len())?;
    parse(text, false)
}

/// Parses a palette in the format that its first nonblank line indicates.
fn parse(text: &str, is_txt_file: bool) -> Result<Palette> {
    let text = text.trim_start_matches('\u{feff}');
    let lines = || (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim));
    let nonblank_lines = || lines().filter(|(_, line)| !line.is_empty());
    let colors = match nonblank_lines().next().unwrap_or_default().1 {
        "GIMP Gradient" => gimp_gradient(&lines().map(|(_, line)| line).collect::<Vec<_>>().join("\n"))?,
        first if first.starts_with("GIMP Palette") => gimp_palette(nonblank_lines().skip(1))?,
        "JASC-PAL" => jasc(nonblank_lines().skip(2))?,
        first => {
            let is_paint_net = is_txt_file || first.starts_with(';');
            let expected = "colors such as #1a2b3c, 0x1a2b3c, rgb(26 43 60) or, with alpha last, #1a2b3cff";
            collect_colors(nonblank_lines(), expected, |line| parse_list(line, is_paint_net))?
        }
    };
    if colors.is_empty() {
        return Err(Error::invalid("there are no colors in it"));
    }
    Ok(Palette::even(&colors))
}

/// A line's number, counted from 1, and its trimmed text.
type Line<'a> = (usize, &'a str);

/// Collects the colors of all lines. If `colors_of` refuses a line, the error says what was `expected` there.
fn collect_colors<'a>(
    lines: impl Iterator<Item = Line<'a>>,
    expected: &str,
    colors_of: impl Fn(&str) -> Option<Vec<Rgba>>,
) -> Result<Vec<Rgba>> {
    let mut colors = Vec::new();
    for (number, line) in lines {
        let bad_line = || Error::invalid(format!("line {number}: expected {expected}, not \"{}\"", excerpt(line)));
        colors.extend(colors_of(line).ok_or_else(bad_line)?);
        if colors.len() > MAX_STOPS {
            return Err(Error::invalid(format!("it has too many colors: a palette holds at most {MAX_STOPS}")));
        }
    }
    Ok(colors)
}

/// Parses one color from three or four numbers from 0 to 255. The rest of the line is the color's name, and is ignored.
fn parse_levels(line: &str, has_alpha: bool) -> Option<Vec<Rgba>> {
    let mut words = line.split_whitespace();
    let mut level = || words.next()?.parse().ok();
    Some(vec![Rgba(Rgb([level()?, level()?, level()?]), if has_alpha { level()? } else { u8::MAX })])
}

fn gimp_palette<'a>(lines: impl Iterator<Item = Line<'a>> + Clone) -> Result<Vec<Rgba>> {
    // Aseprite extends the format with an alpha channel.
    let has_alpha = lines.clone().any(|(_, line)| line.strip_prefix("Channels:").map(str::trim) == Some("RGBA"));
    let is_heading = |line: &str| ["Name:", "Columns:", "Channels:", "#"].iter().any(|start| line.starts_with(start));
    let expected = if has_alpha { "four numbers from 0 to 255" } else { "three numbers from 0 to 255" };
    collect_colors(lines.filter(|(_, line)| !is_heading(line)), expected, |line| parse_levels(line, has_alpha))
}

/// Parses a JASC palette. `lines` starts at the line that gives the number of colors.
fn jasc<'a>(mut lines: impl Iterator<Item = Line<'a>>) -> Result<Vec<Rgba>> {
    let count = lines.next().unwrap_or_default().1;
    let colors = collect_colors(lines, "three or four numbers from 0 to 255", |line| {
        parse_levels(line, line.split_whitespace().count() == 4)
    })?;
    if count.parse() != Ok(colors.len()) {
        return Err(Error::invalid(format!(
            "it has {} colors, but its heading says \"{}\"",
            colors.len(),
            excerpt(count)
        )));
    }
    Ok(colors)
}

fn gimp_gradient(text: &str) -> Result<Vec<Rgba>> {
    let [foreground, background] = [0.0, 1.0].map(|gray| Color::new(gray, gray, gray, 1.0));
    let gradient = GimpGradient::new(text.trim().as_bytes(), &foreground, &background)
        .map_err(|error| Error::invalid(format!("this is not a readable GIMP gradient: {error}")))?;
    let color = |stop: usize| Rgba::from_bytes(gradient.at(stop as f32 / (GRADIENT_STOPS - 1) as f32).to_rgba8());
    Ok((0..GRADIENT_STOPS).map(color).collect())
}

/// Parses one line of a list of colors. Commas, quotes and brackets are skipped, because lists get copied from code.
fn parse_list(line: &str, is_paint_net: bool) -> Option<Vec<Rgba>> {
    if line.starts_with(';') {
        return Some(Vec::new());
    }
    if let Some((_, path)) = line.split_once("coolors.co/") {
        let colors = path.split(['?', '#']).next()?.trim_end_matches('/').rsplit('/').next()?;
        let parse_hex = |hex: &str| if hex.len() == 6 { Rgb::from_hex(hex).map(Rgba::from) } else { None };
        return colors.split('-').map(parse_hex).collect();
    }
    let mut is_in_parentheses = false;
    let is_separator = |c: char| {
        is_in_parentheses = c == '(' || (is_in_parentheses && c != ')');
        !is_in_parentheses && (c.is_whitespace() || ",;\"'[]".contains(c))
    };
    let color = |word: &str| match (word.len(), u32::from_str_radix(word, 16).map(u32::to_be_bytes)) {
        (8, Ok([alpha, r, g, b])) if is_paint_net => Some(Rgba(Rgb([r, g, b]), alpha)),
        // "255 128 100" is likelier to be one color than three.
        (3, Ok(_)) => None,
        _ => Rgba::parse(word),
    };
    line.split(is_separator).filter(|word| !word.is_empty()).map(color).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn from_file(name: &str, bytes: &[u8]) -> Result<Vec<String>> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(name), bytes).unwrap();
        Ok(read_palette(&folder.path().join(name))?.stops().iter().map(|stop| stop.color.to_string()).collect())
    }

    #[test]
    fn every_color_arrives_in_order_however_it_was_saved() {
        let files: [(&str, &[u8]); 12] = [
            (
                "a.gpl",
                b"GIMP Palette\nName: Test\nColumns: 3\n#\n255   0   0 Red\n  0  17  34 2 Deep\n171 205 239 Sky\n",
            ),
            ("a.gpl", b"\xef\xbb\xbfGIMP Palette\r\n# tabs\r\n255\t0\t0\r\n\r\n0\t17\t34\t\r\n171\t205\t239"),
            ("a.gpl", b"GIMP Palette\r255 0 0 Rouge fonc\xe9\r0 17 34\r171 205 239\r"),
            ("a.pal", b"JASC-PAL\r\n0100\r\n3\r\n255 0 0\r\n0 17 34\r\n171 205 239 255\r\n"),
            ("a.hex", b"ff0000\r\n001122\r\nABCDEF\r\n\r\n"),
            ("a.TXT", b"FFFF0000\r\nFF001122\r\nFFABCDEF\r\n"),
            ("a", b"; paint.net Palette File\n;Colors: 3\nFFFF0000\nFF001122\nFFABCDEF"),
            ("a", b"[\"#f00\", '#001122'];\t#abcdef"),
            ("a", b"rgb(255 0 0), rgb(0, 17, 34) rgba(171 205 239 / 100%)"),
            ("a", b"red 0x001122, 0XABCDEF"),
            ("a", b"https://coolors.co/palette/ff0000-001122-abcdef"),
            ("a", b"coolors.co/ff0000-001122-abcdef/?ref=x"),
        ];
        for (name, bytes) in files {
            assert_eq!(from_file(name, bytes).unwrap(), ["#ff0000", "#001122", "#abcdef"], "{}", bytes.escape_ascii());
        }
    }

    #[test]
    fn alpha_is_kept() {
        let files: [(&str, &[u8]); 3] = [
            ("a.gpl", b"GIMP Palette\nChannels: RGBA\n#\n0 0 0 0 Clear\n1 2 3 128 Half\n"),
            ("a.txt", b"00000000\n80010203"),
            ("a", b"transparent #01020380"),
        ];
        for (name, bytes) in files {
            assert_eq!(from_file(name, bytes).unwrap(), ["#00000000", "#01020380"]);
        }
    }

    #[test]
    fn a_gimp_gradient_keeps_its_midpoint_and_its_alpha() {
        // From opaque black to clear white, and halfway there at a fifth of its length.
        let colors =
            from_file("a.ggr", b"GIMP Gradient\r\nName: A\r\n1\r\n0 0.2 1 0 0 0 1 1 1 1 0 0 0 0 0\r\n").unwrap();
        assert_eq!([&colors[0], &colors[51], &colors[255]], ["#000000", "#80808080", "#ffffff00"]);
    }

    #[test]
    fn a_palette_holds_8192_colors() {
        assert_eq!(parse_colors(&"ff0000\n".repeat(8192)).unwrap().stops().len(), 8192);
        assert!(parse_colors(&"ff0000\n".repeat(8193)).unwrap_err().to_string().contains("at most 8192"));
    }

    #[test]
    fn what_is_no_palette_is_told_why() {
        let files: [(&str, &[u8], &str); 9] = [
            ("a.gpl", b"GIMP Palette\n1 2 3\n1 2 300 Hot\n", "line 3: "),
            ("a.hex", b"ff0000\n\nff00\n", "line 3: "),
            ("a.hex", b"255 128 100", "line 1: "),
            ("a.hex", b"ff0000ff", "with alpha last"),
            ("a.hex", b" \n", "no colors"),
            ("a.pal", b"JASC-PAL\n0100\n16\n1 2 3\n", "its heading says \"16\""),
            ("a.ggr", b"GIMP Gradient\nName: A\n1\n0 1", "not a readable GIMP gradient"),
            ("a.JPG", b"\xff\xd8", "this is a picture; "),
            ("a.gpl", &crate::testing::png_file(), "this is a picture"),
        ];
        for (name, bytes, cause) in files {
            let message = from_file(name, bytes).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
