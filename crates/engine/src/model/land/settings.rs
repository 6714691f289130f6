//! The `[terrain]` and `[erosion]` tables.

use crate::values::{
    color::Rgb,
    param::{ANGLE, NOISE_VALUE, Range, Rule, choice, range, table},
};

/// The limit on the nodes across a heightmap.
pub const MAX_NODES: usize = 4097;
pub const DISTANCE: Range = range(0.01, 10.0).slider(0.1, 3.0).logarithmic();
pub const ELEVATION: Range = range(0.0, 90.0);

choice! {
    /// The way in which water finds its path down the land.
    Routing {
        Steepest = "steepest", "Steepest";
        Winding = "winding", "Winding";
    }
}

table! {
    /// The land's size, its sea, its light and the camera. The size applies in every mode.
    TerrainSettings {
        "width" => width: f64 = 4000.0, Rule::Real(range(1.0, 1e7).slider(500.0, 50_000.0).logarithmic()),
            "Width, m", "The width of the land, in meters.";
        "height" => height: f64 = 1600.0, Rule::Real(range(0.01, 1e6).slider(100.0, 10_000.0).logarithmic()),
            "Height, m", "The meters from a value of -1 up to one of 1. With the width, it sets every slope.";
        "square" => square: bool = false, Rule::Flag,
            "Square", "Makes a terrain's land square, whatever the picture's shape. \
                Its maps then need a square canvas.";
        "water" => water: bool = true, Rule::Flag,
            "Water", "Fills a terrain with a sea, which its rivers drain to.";
        "sea_level" => sea_level: f64 = 0.0, Rule::Real(NOISE_VALUE.slider(-0.6, 0.6)),
            "Sea level", "The value that the water stands at, and that the camera aims at.";
        "water_color" => water_color: Rgb = Rgb([0x12, 0x48, 0x78]), Rule::Color,
            "Deep water", "The color of water that is too deep to see through.";
        "clarity" => clarity: f64 = 60.0, Rule::Real(range(0.01, 100_000.0).slider(2.0, 300.0).logarithmic()),
            "Clarity, m", "The depth at which a third of the sea's floor still shows.";
        "sun_from" => sun_from: f64 = -110.0, Rule::Real(ANGLE),
            "Sun from", "Where the sun stands, in degrees clockwise from the top of the map.";
        "sun_height" => sun_height: f64 = 30.0, Rule::Real(range(1.0, 90.0)),
            "Sun height", "How many degrees the sun stands above the horizon. Lower is redder, with longer shadows.";
        "haze" => haze: f64 = 0.15, Rule::Real(range(0.0, 10.0).slider(0.0, 1.5)),
            "Haze", "How quickly the land fades with distance.";
        "haze_color" => haze_color: Rgb = Rgb([0xc6, 0xd8, 0xea]), Rule::Color,
            "Horizon", "The color of the haze, and of the sky at the horizon.";
        "sky_color" => sky_color: Rgb = Rgb([0x4f, 0x86, 0xcc]), Rule::Color,
            "Sky", "The color of the sky overhead, which also lights the shadows.";
        "heading" => heading: f64 = 20.0, Rule::Real(ANGLE),
            "Heading", "Where the camera looks, in degrees clockwise from the top of the map.";
        "elevation" => elevation: f64 = 28.0, Rule::Real(ELEVATION),
            "Elevation", "How steeply the camera looks down, in degrees.";
        "distance" => distance: f64 = 1.3, Rule::Real(DISTANCE),
            "Distance", "How far the camera is from what it looks at, in widths of the land.";
        "look_at" => look_at: [f64; 2] = [0.5; 2], Rule::Point([range(-100.0, 100.0).slider(0.0, 1.0); 2]),
            "Look at", "The place that the camera looks at, as fractions of the map's width and height.";
        "look_up" => look_up: f64 = 0.0, Rule::Real(range(-60.0, 60.0).slider(-20.0, 30.0)),
            "Look up", "Tilts the camera toward the sky by this many degrees.";
        "lens" => lens: f64 = 55.0, Rule::Real(range(5.0, 120.0).slider(20.0, 100.0)),
            "Lens", "The camera's angle of view across the picture, in degrees. Less is a longer lens.";
        "overhead" => overhead: bool = false, Rule::Flag,
            "From above", "Shows all of the land from straight above, for laying things out. The camera is ignored.";
        "wireframe" => wireframe: u32 = 0, Rule::Integer(range(0.0, 1024.0).slider(0.0, 128.0)),
            "Wireframe", "Draws a net of this many cells across the land. 0 is none.";
    }
    keys terrain_keys: Key in "terrain.";
}

table! {
    /// The erosion of the stack's heights by water.
    ErosionSettings {
        "amount" => amount: f64 = 0.0, Rule::Real(range(0.0, 4.0).slider(0.0, 1.5)),
            "Erosion", "How deeply rivers cut the land. 0 is off.";
        "grid" => grid: usize = 513, Rule::Integer(range(17.0, MAX_NODES as f64).slider(129.0, 2049.0).logarithmic()),
            "Heightmap", "The nodes across the width, on which erosion, slope, occlusion and drainage are worked out. \
                More give finer gullies.";
        "talus" => talus: f64 = 40.0, Rule::Real(range(5.0, 85.0)),
            "Talus angle", "Slopes that are steeper than this many degrees slide, and pile up below.";
        "sediment" => sediment: f64 = 0.5, Rule::Real(range(0.0, 1.0)),
            "Sediment", "How much of their load the rivers drop where the land is flat.";
        "routing" => routing: Routing = Routing::Steepest, Rule::Choice(Routing::CHOICES),
            "Rivers", "Winding rivers show no direction of the grid. They also widen, drop fans and can leave lakes.";
        "lakes" => lakes: f64 = 0.0, Rule::Real(range(0.0, 1.0)),
            "Lakes", "How much of each hollow stays as a lake, and is not filled with sediment. It needs winding rivers.";
        "mask" => mask: String = String::new(), Rule::Name,
            "Erode only", "Erosion acts where this layer is 1, and not at all where it is -1.";
        "before" => before: String = String::new(), Rule::Name,
            "Erode before", "This layer and those above it are laid on the eroded land. They can be masked by its slope.";
    }
    keys erosion_keys: Key in "erosion.";
}

impl TerrainSettings {
    /// Returns the height of a value of 1, in widths of the land.
    pub fn steepness(&self) -> f64 {
        self.height / 2.0 / self.width
    }

    /// Returns the settings with the camera that is really used. Both arguments are heights over widths.
    ///
    /// The view from above is a long lens from far away, which has next to no perspective.
    pub fn as_seen(&self, land_shape: f64, picture_shape: f64) -> Self {
        const DISTANCE: f64 = 12.0;
        const MARGIN: f64 = 1.02;
        if !self.overhead {
            return self.clone();
        }
        let width_in_view = MARGIN * (land_shape / picture_shape).max(1.0);
        Self {
            heading: 0.0,
            elevation: 90.0,
            distance: DISTANCE,
            look_at: [0.5; 2],
            look_up: 0.0,
            lens: 2.0 * (width_in_view / 2.0 / DISTANCE).atan().to_degrees(),
            haze: 0.0,
            ..self.clone()
        }
    }
}
