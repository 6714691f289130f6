//! The settings of the `[export]` table. Everything that shapes a file is in the scene, so that the scene inside a PNG
//! can reproduce that PNG.

use crate::{
    base::words::same_name,
    model::view::MAX_STEPS,
    values::param::{NOISE_VALUE, Rule, choice, range, table},
};

choice! {
    /// The meaning of an exported picture's pixels.
    Map {
        Color = "color", "Color";
        Height = "height", "Height";
        Normal = "normal", "Normal";
        /// The colors with no light on them, from straight above.
        Albedo = "albedo", "Albedo";
        Splat = "splat", "Splat weights";
        Orm = "orm", "Occlusion, roughness, metal";
        Flow = "flow", "Flow";
        Channels = "channels", "Packed channels";
    }
}

choice! {
    /// The points that are sampled: the centers of pixels, or vertices that reach the picture's edges.
    Sampling {
        Pixels = "pixels", "Pixels";
        Vertices = "vertices", "Vertices";
    }
}

choice! {
    /// The convention for the direction of a normal map's green channel.
    Normals {
        OpenGl = "opengl", "OpenGL";
        DirectX = "directx", "DirectX";
    }
}

choice! {
    /// The unit of heights that are stored as floats.
    Unit {
        Values = "values", "Values";
        Fraction = "fraction", "0 to 1";
        Meters = "meters", "Meters";
    }
}

table! {
    /// The settings that decide what goes into an exported file.
    ExportSettings {
        "map" => map_name: String = "color".into(), Rule::Name,
            "Map", "One of color, height, normal, albedo, ground, splat, splat2, splat3, orm and flow. A layer's name gives \
                its values, and with -paint after it, its color and alpha.";
        "range" => range: [f64; 2] = [-1.0, 1.0], Rule::Interval(NOISE_VALUE),
            "Height range", "The values that become black and white in a height map. Whatever lies beyond is clipped.";
        "sampling" => sampling: Sampling = Sampling::Pixels, Rule::Choice(Sampling::CHOICES),
            "Sampling", "Vertices puts the first and last pixels on the picture's edges, so that terrain tiles share their border.";
        "normals" => normals: Normals = Normals::OpenGl, Rule::Choice(Normals::CHOICES),
            "Convention", "Green points up for OpenGL (Unity, Godot, Blender), and down for DirectX (Unreal).";
        "strength" => strength: f64 = 1.0, Rule::Real(range(0.0, 64.0).slider(0.0, 4.0)),
            "Strength", "How steep a normal map is: the height, in noise units, of a value of 1.";
        "transparent" => transparent: bool = false, Rule::Flag,
            "Transparent", "Leaves out a flow's paper and backdrop.";
        "dpi" => dpi: f64 = 96.0, Rule::Real(range(1.0, 10_000.0).slider(72.0, 600.0)),
            "DPI", "Pixels to the inch. It sets the size of a print or a plot.";
        "bleed" => bleed: f64 = 0.0, Rule::Real(range(0.0, 25.0).slider(0.0, 10.0)),
            "Bleed, mm", "Adds this many millimeters all round a print, for the printer to trim off. They mirror its edges.";
        "pen" => pen: f64 = 0.0, Rule::Real(range(0.0, 20.0).slider(0.05, 2.0)),
            "Pen, mm", "The width of a plotter's pen, which hatches all that is wider. With 0, an SVG or a PDF has the canvas's own shapes.";
        "frames" => frames: u32 = 0, Rule::Integer(range(0.0, MAX_STEPS).slider(0.0, 600.0)),
            "Frames", "The length of an animation. 0 is one loop, one whole drawing, a full sheet or the whole of the tracks, or else four seconds.";
        "fps" => fps: f64 = 30.0, Rule::Count(range(1.0, 120.0).slider(1.0, 60.0)),
            "Frame rate", "An animation's frames to the second. Type 23.976, 29.97 or 59.94 for the exact rates of video.";
        "unit" => unit: Unit = Unit::Values, Rule::Choice(Unit::CHOICES),
            "Unit", "An EXR or NPY holds the values themselves, or 0 to 1 across the range, or the meters above its low end.";
        "rgb" => rgb: bool = false, Rule::Flag,
            "As RGB", "Puts an EXR's heights in red, green and blue, for programs that read no Y channel.";
        "deep" => deep: bool = false, Rule::Flag,
            "16 bits", "Gives normals, flow and packed channels 16 bits, in a PNG or a TIFF.";
        "flat_sea" => flat_sea: bool = false, Rule::Flag,
            "Flat sea", "Heights, normals and meshes have the sea's surface, and not its floor.";
        "splats" => splats: usize = 1, Rule::Integer(range(1.0, 3.0)),
            "Splat maps", "How many splat maps share the weights. A set that has splat2 or splat3 raises it.";
        "texture" => texture: usize = 0, Rule::Integer(range(0.0, 8192.0).slider(0.0, 4096.0)),
            "Textures", "Gives a GLB an albedo and a normal map, with this many pixels on their longer side. With 0 its vertices have the colors.";
        "channels" => channels: Vec<String> = Vec::new(), Rule::Names,
            "Channels", "Packs three or four layers, or numbers from 0 to 1, into red, green, blue and alpha.";
        "maps" => maps: Vec<String> = Vec::new(), Rule::Names,
            "Maps", "Writes one file for each of these maps, with its name after the file's own.";
        "faces" => faces: bool = false, Rule::Flag,
            "Cube faces", "Writes a planet as the six faces of a cube map.";
        "tiles" => tiles: [f64; 2] = [0.0; 2], Rule::Grid,
            "Tiles", "Cuts one picture into this many files. The canvas is one of them.";
        "tile" => tile: Vec<f64> = Vec::new(), Rule::Picks,
            "Only tile", "Writes only the tile in this column and row.";
        "vary" => vary: Vec<String> = Vec::new(), Rule::Variations,
            "Vary", "Makes a series, with one picture for each value of a key. Two keys give rows and columns.";
        "picks" => picks: Vec<f64> = Vec::new(), Rule::Picks,
            "Picks", "Keeps only these pictures of a series, counted from 0. With none it keeps all.";
        "sheet" => sheet: [f64; 2] = [0.0; 2], Rule::Grid,
            "Sheet", "Lays the series, or else the frames, out as one picture, row by row. The canvas is one cell.";
        "gap" => gap: usize = 0, Rule::Integer(range(0.0, 1024.0).slider(0.0, 64.0)),
            "Gap", "The pixels between a sheet's cells, and around them.";
        "labels" => labels: bool = false, Rule::Flag,
            "Labels", "Writes beneath each picture of a sheet what is different about it.";
        "captions" => captions: bool = false, Rule::Flag,
            "Captions", "Writes the changing values, or a slide's title, at the foot of each frame of a film.";
        "scene" => carries_scene: bool = true, Rule::Flag,
            "With scene", "A PNG carries the scene that made it, with any images in that scene.";
    }
    keys export_keys: Key in "export.";
}

impl ExportSettings {
    /// Returns the kind of map that these settings name, or `None` if that depends on the scene's layers.
    pub(in crate::scene) fn builtin_map(&self) -> Option<Map> {
        if !self.channels.is_empty() {
            return Some(Map::Channels);
        }
        Map::ALL.iter().copied().find(|map| same_name(&self.map_name, map.name()))
    }

    /// Returns the frame rate as a number of frames, and the number of seconds that they take.
    pub fn frame_rate(&self) -> [u32; 2] {
        let video_rate =
            [24_000, 30_000, 60_000].into_iter().find(|&frames| (f64::from(frames) / 1001.0 - self.fps).abs() < 0.005);
        match video_rate {
            Some(frames) => [frames, 1001],
            None if self.fps.fract() == 0.0 => [self.fps as u32, 1],
            None => [(100.0 * self.fps).round() as u32, 100],
        }
    }

    /// Returns the exact number of frames in a second.
    pub fn exact_fps(&self) -> f64 {
        let [frames, seconds] = self.frame_rate();
        f64::from(frames) / f64::from(seconds)
    }

    /// Returns whether the stack's own heights are among the exported maps.
    pub fn has_heights(&self) -> bool {
        let maps = if self.maps.is_empty() { std::slice::from_ref(&self.map_name) } else { &self.maps };
        maps.iter().any(|map| same_name(map, Map::Height.name()))
    }

    /// Returns the numbers of columns and rows of the sheet, if there is one.
    pub fn sheet_grid(&self) -> Option<[usize; 2]> {
        (self.sheet != [0.0; 2]).then(|| self.sheet.map(|count| count as usize))
    }

    /// Returns the numbers of columns and rows of tiles, if the picture is cut into tiles.
    pub fn tile_grid(&self) -> Option<[usize; 2]> {
        (self.tiles != [0.0; 2]).then(|| self.tiles.map(|count| count as usize))
    }

    /// Returns whether the pixels have 16 bits in each of several channels.
    pub fn is_deep(&self) -> bool {
        self.deep && matches!(self.builtin_map(), Some(Map::Normal | Map::Flow | Map::Orm | Map::Channels))
    }

    /// Clears the maps, faces and tiles, so that the picture is not split into several files.
    pub fn clear_parts(&mut self) {
        self.maps.clear();
        self.faces = false;
        self.tiles = [0.0; 2];
        self.tile.clear();
    }

    /// Clears the variations and the sheet, so that the export is not a series.
    pub fn clear_series(&mut self) {
        self.vary.clear();
        self.picks.clear();
        self.sheet = [0.0; 2];
        self.gap = 0;
        self.labels = false;
        self.captions = false;
    }

    /// Chooses a kind of map. Any kind but [`Map::Channels`] clears the packed channels, which would override it.
    pub fn set_map(&mut self, map: Map) {
        if map != Map::Channels {
            self.channels.clear();
        }
        self.map_name = map.name().into();
    }
}
