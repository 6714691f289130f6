//! Palettes, and the shading that turns values into colors.

mod import;
mod palette;
mod rgb;
pub mod shading;

pub use import::{is_palette_file, parse_colors, read_palette};
pub use palette::{MAX_STOPS, Palette, Stop};
pub use rgb::Rgb;

use crate::param::{Range, Rule, range, section};

/// Wide enough for sixteen unnormalized octaves at the highest persistence.
pub const VALUE: Range = range(-1e6, 1e6).slider(-1.0, 1.0);
pub const BANDS: Range = range(0.0, 256.0).slider(0.0, 24.0);
pub const RELIEF: Range = range(0.0, 16.0).slider(0.0, 3.0);

section! {
    /// How the texture is colored. Ink, land and sea have palettes of their own.
    ColorSettings {
        "color.palette" => palette: Palette = Palette::builtin("gray"), Rule::Palette,
            "Palette", "The texture's colors, from low values to high.";
        "color.range" => range: [f64; 2] = [-1.0, 1.0], Rule::Interval(VALUE),
            "Range", "The values at the palette's two ends. Narrower gives more contrast.";
        "color.bands" => bands: usize = 0, Rule::Whole(BANDS),
            "Bands", "Cuts the palette into this many flat colors. 0 is smooth.";
        "color.relief" => relief: f64 = 0.0, Rule::Real(RELIEF),
            "Relief", "Lights the values as hills. Higher is steeper.";
        "color.light" => light: f64 = 315.0, Rule::Real(range(0.0, 360.0)),
            "Light from", "Where the light comes from, in degrees clockwise from the top.";
        "color.water" => water: f64 = 0.0, Rule::Real(range(0.0, 1.0)),
            "Water", "Relief leaves this fraction of the palette flat, from its low end.";
        "color.contours" => contours: usize = 0, Rule::Whole(range(0.0, 256.0).slider(0.0, 60.0)),
            "Contours", "Draws this many lines of equal value across the range. Every fifth is bolder.";
        "color.contour_width" => contour_width: f64 = 0.6, Rule::Real(range(0.05, 20.0).slider(0.1, 4.0)),
            "Line width", "The width of contour lines, in thousandths of the picture's width.";
        "color.contour_color" => contour_color: Rgb = Rgb([0x2b, 0x22, 0x1c]), Rule::Color,
            "Line color", "The color of contour lines.";
        "color.dither" => dither: bool = true, Rule::Flag,
            "Dither", "Mixes neighboring 8-bit levels, so that slow gradients show no steps.";
    }
}
