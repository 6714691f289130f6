//! The `[export]` table. All that shapes a file is in the scene, so that a PNG can make itself again.

use crate::{
    param::{NOISE_VALUE, Rule, choice, range, table},
    view::MAX_STEPS,
    words::same_name,
};

choice! {
    /// What a picture's pixels mean.
    Map {
        Color = "color", "Color";
        Height = "height", "Height";
        Normal = "normal", "Normal";
    }
}

choice! {
    Sampling {
        Pixels = "pixels", "Pixels";
        Vertices = "vertices", "Vertices";
    }
}

choice! {
    /// Which way a normal map's green points.
    Normals {
        OpenGl = "opengl", "OpenGL";
        DirectX = "directx", "DirectX";
    }
}

table! {
    /// What goes into a file.
    ExportSettings {
        "map" => map_name: String = "color".into(), Rule::Name,
            "Map", "The picture's color, its values as 16-bit height, the normal of their slopes, or a layer's values by its name.";
        "range" => range: [f64; 2] = [-1.0, 1.0], Rule::Interval(NOISE_VALUE),
            "Height range", "The values at height 0 and 65535. Whatever lies beyond is clipped.";
        "sampling" => sampling: Sampling = Sampling::Pixels, Sampling::RULE,
            "Sampling", "Vertices puts the first and last pixels on the picture's edges, so that terrain tiles share their border.";
        "normals" => normals: Normals = Normals::OpenGl, Normals::RULE,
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
        "frames" => frames: u32 = 0, Rule::Whole(range(0.0, MAX_STEPS).slider(0.0, 600.0)),
            "Frames", "The length of an animation. 0 is one loop, one whole drawing, a full sheet or the whole of the tracks, or else four seconds.";
        "fps" => fps: u32 = 30, Rule::Whole(range(1.0, 120.0).slider(1.0, 60.0)),
            "Frame rate", "An animation's frames to the second.";
        "vary" => vary: Vec<String> = Vec::new(), Rule::Variations,
            "Vary", "Makes a series, with one picture for each value of a key. Two keys give rows and columns.";
        "picks" => picks: Vec<f64> = Vec::new(), Rule::Picks,
            "Picks", "Keeps only these pictures of that series, counted from 0. With none it keeps all.";
        "sheet" => sheet: [f64; 2] = [0.0; 2], Rule::Grid,
            "Sheet", "Lays the series, or else the frames, out as one picture, row by row. The canvas is one cell.";
        "gap" => gap: usize = 0, Rule::Whole(range(0.0, 1024.0).slider(0.0, 64.0)),
            "Gap", "The pixels between a sheet's cells, and around them.";
        "labels" => labels: bool = false, Rule::Flag,
            "Labels", "Writes each cell's values beneath it.";
        "scene" => carries_scene: bool = true, Rule::Flag,
            "With scene", "A PNG carries the scene that made it, with any images in that scene.";
    }
}

impl ExportSettings {
    fn plain_map(&self) -> Option<Map> {
        Map::ALL.iter().copied().find(|map| same_name(&self.map_name, map.name()))
    }

    /// A layer's values are written as heights are.
    pub fn map(&self) -> Map {
        self.plain_map().unwrap_or(Map::Height)
    }

    pub fn mapped_layer(&self) -> Option<&str> {
        self.plain_map().is_none().then_some(&self.map_name)
    }

    /// The columns and the rows of the sheet, if there is one.
    pub fn grid(&self) -> Option<[usize; 2]> {
        (self.sheet != [0.0; 2]).then(|| self.sheet.map(|count| count as usize))
    }

    /// Leaves one picture.
    pub fn clear_series(&mut self) {
        self.vary.clear();
        self.picks.clear();
        self.sheet = [0.0; 2];
        self.gap = 0;
        self.labels = false;
    }

    pub fn set_map(&mut self, map: Map) {
        self.map_name = map.name().into();
    }
}
