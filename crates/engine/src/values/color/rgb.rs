//! Single colors, with and without alpha.

use std::fmt;

use serde::{Deserialize, Serialize};

/// An opaque color in sRGB.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rgb(pub [u8; 3]);

impl Rgb {
    /// Reads `#rrggbb` or `#rgb`, with or without the `#`.
    pub fn from_hex(text: &str) -> Option<Self> {
        let text = text.trim();
        let digits = text.strip_prefix('#').unwrap_or(text).chars().map(|c| c.to_digit(16).map(|digit| digit as u8));
        match digits.collect::<Option<Vec<u8>>>()?[..] {
            [r, g, b] => Some(Self([r, g, b].map(|digit| digit * 17))),
            [r1, r0, g1, g0, b1, b0] => Some(Self([r1 * 16 + r0, g1 * 16 + g0, b1 * 16 + b0])),
            _ => None,
        }
    }

    /// Returns red, green and blue as floats from 0 to 255.
    pub fn levels(self) -> [f32; 3] {
        self.0.map(f32::from)
    }
}

impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [r, g, b] = self.0;
        write!(f, "#{r:02x}{g:02x}{b:02x}")
    }
}

/// A color and its alpha, which is not premultiplied.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rgba(pub Rgb, pub u8);

impl Rgba {
    /// Reads any CSS color, and six hex digits that are bare or follow `0x`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let digits = text.strip_prefix("0x").or(text.strip_prefix("0X")).unwrap_or(text);
        // With no `#`, some programs put alpha first and others last.
        if digits.chars().all(|c| c.is_ascii_hexdigit()) {
            return Rgb::from_hex(digits).map(Self::from);
        }
        csscolorparser::parse(text).ok().map(|color| Self::from_bytes(color.to_rgba8()))
    }

    pub fn from_bytes([r, g, b, alpha]: [u8; 4]) -> Self {
        Self(Rgb([r, g, b]), alpha)
    }

    /// Returns the color without its alpha, or `None` unless it is fully opaque.
    pub fn opaque(self) -> Option<Rgb> {
        (self.1 == u8::MAX).then_some(self.0)
    }
}

impl From<Rgb> for Rgba {
    fn from(color: Rgb) -> Self {
        Self(color, u8::MAX)
    }
}

impl fmt::Display for Rgba {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.opaque() {
            Some(color) => color.fmt(f),
            None => write!(f, "{}{:02x}", self.0, self.1),
        }
    }
}
