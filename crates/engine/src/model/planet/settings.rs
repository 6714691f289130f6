//! The `[planet]` table.

use super::Projection;
use crate::{
    model::source::Sea,
    values::{
        color::{Palette, Rgb},
        param::{ANGLE, BANDS, NOISE_VALUE, RELIEF, Range, Rule, choice, range, table},
    },
};

choice! {
    /// The method by which the sea level is set.
    SeaBy {
        Height = "height", "Height";
        Share = "share", "Share";
    }
}

choice! {
    /// The background outside the planet's outline.
    Sky {
        Clear = "clear", "Clear";
        Plain = "plain", "Plain";
        Stars = "stars", "Stars";
    }
}

pub const ZOOM: Range = range(0.1, 64.0).slider(0.5, 16.0).logarithmic();
const HEIGHT_SPAN: Range = range(0.001, 1e6).slider(0.05, 1.5);

table! {
    /// The shape, the surface and the light of a planet.
    PlanetSettings {
        "projection" => projection: Projection = Projection::Globe, Rule::Choice(Projection::CHOICES),
            "Projection", "How the sphere is laid on the picture.";
        "stretch" => stretch: f64 = 1.0, Rule::Real(range(0.01, 256.0).slider(0.25, 8.0).logarithmic()),
            "Scale", "The sphere's radius in noise units. More gives more and smaller continents.";
        "facing" => facing: [f64; 2] = [0.0; 2], Rule::Point([ANGLE, range(-90.0, 90.0)]),
            "Facing", "The longitude and latitude in the middle of the picture. Maps use only the longitude.";
        "zoom" => zoom: f64 = 1.0, Rule::Real(ZOOM),
            "Zoom", "The size of the globe. At 1 it just fits.";
        "sea_by" => sea_by: SeaBy = SeaBy::Height, Rule::Choice(SeaBy::CHOICES),
            "Sea set by", "Sets the sea at a height, or so that it covers a share of the sphere for every seed.";
        "sea_level" => sea_level: f64 = 0.0, Rule::Real(NOISE_VALUE.slider(-0.6, 0.6)),
            "Sea level", "The value that the planet's sea stands at. Whatever is higher is land.";
        "ocean" => ocean: f64 = 0.7, Rule::Real(range(0.0, 1.0)),
            "Ocean share", "The share of the sphere's area that is sea.";
        "land" => land: Palette = Palette::builtin("earth"), Rule::Palette { has_alpha: false },
            "Land", "The colors of the land, from the coast to the peaks.";
        "sea" => sea: Palette = Palette::builtin("ocean"), Rule::Palette { has_alpha: false },
            "Sea", "The colors of the sea, from the coast to the depths.";
        "peaks" => peaks: f64 = 0.4, Rule::Real(HEIGHT_SPAN),
            "Peaks", "How far above the sea the land's palette ends.";
        "depths" => depths: f64 = 0.4, Rule::Real(HEIGHT_SPAN),
            "Depths", "How far below its surface the sea's palette ends.";
        "bands" => bands: usize = 0, Rule::Integer(BANDS),
            "Bands", "Cuts each palette into this many filled contour bands. 0 is smooth.";
        "coastline" => coastline: f64 = 0.0, Rule::Real(range(0.0, 20.0).slider(0.0, 3.0)),
            "Coastline", "The width of a line along the coast, in thousandths of the picture's width.";
        "relief" => relief: f64 = 0.0, Rule::Real(RELIEF),
            "Relief", "Shades the land's slopes. Higher is steeper.";
        "ice" => ice: f64 = 0.0, Rule::Real(range(0.0, 1.0).slider(0.0, 0.6)),
            "Ice caps", "About what share of the sphere lies under polar ice.";
        "graticule" => graticule: u32 = 0, Rule::Integer(range(0.0, 18.0)),
            "Graticule", "Draws this many parallels from the equator to a pole, and meridians as far apart: \
                3 is every 30 degrees.";
        "night" => night: f64 = 0.6, Rule::Real(range(0.0, 1.0)),
            "Night", "How dark the globe is where it turns from the sun.";
        "atmosphere" => atmosphere: f64 = 0.0, Rule::Real(range(0.0, 1.0)),
            "Atmosphere", "How strongly the air glows around the globe.";
        "air_color" => air_color: Rgb = Rgb([0x6f, 0xb1, 0xff]), Rule::Color,
            "Air color", "The color of the atmosphere.";
        "sky" => sky: Sky = Sky::Clear, Rule::Choice(Sky::CHOICES),
            "Sky", "What lies around the planet. Clear is transparent.";
        "sky_color" => sky_color: Rgb = Rgb([0x04, 0x05, 0x0c]), Rule::Color,
            "Sky color", "The color around the planet.";
    }
    keys planet_keys: Key in "planet.";
}

impl PlanetSettings {
    pub fn sea(&self) -> Sea {
        match self.sea_by {
            SeaBy::Height => Sea::AtHeight(self.sea_level),
            SeaBy::Share => Sea::Covering(self.ocean),
        }
    }
}
