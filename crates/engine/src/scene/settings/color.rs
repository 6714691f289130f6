//! The settings of the `[color]` table.

use crate::{
    model::planet::PlanetSettings,
    scene::Scene,
    values::{
        color::{ColorSpace, Palette, Rgb},
        param::{ANGLE, BANDS, NOISE_VALUE, RELIEF, Rule, range, table},
    },
};

table! {
    /// The settings that color a texture. Ink, land and sea have palettes of their own.
    ColorSettings {
        "palette" => palette: Palette = Palette::builtin("gray"), Rule::Palette { has_alpha: true },
            "Palette", "The texture's colors, from low values to high. They may be translucent.";
        "space" => space: ColorSpace = ColorSpace::Srgb, Rule::Choice(ColorSpace::CHOICES),
            "Blend colors in", "Where all palettes and tracks blend their colors. Oklab keeps their lightness even. Going round \
             the hues also keeps them vivid, where opposite colors would meet in gray.";
        "range" => range: [f64; 2] = [-1.0, 1.0], Rule::Interval(NOISE_VALUE),
            "Range", "The values at the palette's two ends. Narrower gives more contrast.";
        "bands" => bands: usize = 0, Rule::Integer(BANDS),
            "Bands", "Cuts the palette into this many flat colors. 0 is smooth.";
        "relief" => relief: f64 = 0.0, Rule::Real(RELIEF),
            "Relief", "Lights the values as hills. Higher is steeper.";
        "light" => light: f64 = 315.0, Rule::Real(ANGLE.slider(0.0, 360.0)),
            "Light from", "Where the light comes from, in degrees clockwise from the top.";
        "water" => water: f64 = 0.0, Rule::Real(range(0.0, 1.0)),
            "Water", "The fraction of the palette, from its low end, that is water. Relief leaves it flat.";
        "contours" => contours: usize = 0, Rule::Integer(range(0.0, 256.0).slider(0.0, 60.0)),
            "Contours", "Draws this many lines of equal value across the range. Every fifth is bolder.";
        "contour_width" => contour_width: f64 = 0.6, Rule::Real(range(0.05, 20.0).slider(0.1, 4.0)),
            "Line width", "The width of contour lines, in thousandths of the picture's width.";
        "contour_color" => contour_color: Rgb = Rgb([0x2b, 0x22, 0x1c]), Rule::Color,
            "Line color", "The color of contour lines.";
        "dither" => dither: bool = true, Rule::Flag,
            "Dither", "Mixes neighboring 8-bit levels, so that slow gradients show no steps.";
    }
    keys color_keys: Key in "color.";
}

impl Scene {
    /// Returns the `[color]` table, with its palette set to blend in `color.space`.
    pub fn blended_colors(&self) -> ColorSettings {
        ColorSettings { palette: self.color.palette.in_space(self.color.space), ..self.color.clone() }
    }

    /// Returns the `[planet]` table, with its palettes set to blend in `color.space`.
    pub fn blended_planet(&self) -> PlanetSettings {
        let [land, sea] = [&self.planet.land, &self.planet.sea].map(|palette| palette.in_space(self.color.space));
        PlanetSettings { land, sea, ..self.planet.clone() }
    }
}
