//! What a game engine can be given, and the few controls for each.

use crate::{
    app::{
        action::Action,
        widgets::{
            fields::{checkbox, drop_down, row},
            form::Form,
        },
    },
    export::{Format, terrain_numbers, volume_sheet},
    geometry::Size,
    planet::Projection,
    scene::{Map, Mode, Normals, Sampling, Scene, Unit},
};

/// Terrain sizes count vertices. Textures count pixels.
const ENGINE_SIZES: [(&str, &[usize], Sampling, Option<Normals>); 3] = [
    ("Unity", &[513, 1025, 2049, 4097], Sampling::Vertices, Some(Normals::OpenGl)),
    ("Unreal", &[505, 1009, 2017, 4033, 8129], Sampling::Vertices, Some(Normals::DirectX)),
    ("Texture", &[512, 1024, 2048, 4096], Sampling::Pixels, None),
];
const VOLUME_SIDES: [usize; 4] = [32, 64, 128, 256];
const TERRAIN_SET: [&str; 4] = ["height", "normal", "albedo", "splat"];
const MATERIAL_SET: [&str; 4] = ["albedo", "normal", "height", "orm"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Asset {
    OneMap,
    TerrainSet,
    MaterialSet,
    Mesh,
    CubeFaces,
    Volume,
}

/// A size that an engine takes, and the conventions that go with it.
pub struct EngineSize {
    pub name: String,
    pub pixels: Size,
    conventions: Option<(Sampling, Option<Normals>)>,
}

impl EngineSize {
    fn plain(name: &str, width: usize, height: usize) -> Self {
        Self { name: format!("{name}, {width} × {height}"), pixels: Size::new(width, height), conventions: None }
    }

    pub fn set_conventions(&self, form: &mut Form) {
        if let Some((sampling, normals)) = self.conventions {
            form.set("export.sampling", sampling);
            form.set("export.normals", normals.unwrap_or(form.scene.export.normals));
        }
    }
}

impl Asset {
    pub fn usual(scene: &Scene) -> Self {
        if scene.mode == Mode::Terrain { Self::TerrainSet } else { Self::OneMap }
    }

    fn name(self) -> &'static str {
        ["One map", "Terrain set", "Material set", "Mesh", "Cube faces", "Volume"][self as usize]
    }

    /// Gives another one, if it is chosen.
    pub fn choose(self, form: &mut Form) -> Option<Self> {
        let offered: &[Self] = match form.scene.mode {
            Mode::Planet => &[Self::OneMap, Self::MaterialSet, Self::CubeFaces, Self::Mesh],
            Mode::Terrain => &[Self::TerrainSet, Self::Mesh, Self::OneMap],
            Mode::Texture | Mode::Flow => &[Self::OneMap, Self::MaterialSet, Self::Mesh, Self::Volume],
        };
        let names: Vec<_> = offered.iter().map(|asset| asset.name()).collect();
        let chosen = row(form.ui, "Asset", |ui| drop_down(ui, "Asset", self.name(), &names)).1;
        chosen.map(|index| offered[index]).filter(|&chosen| chosen != self)
    }

    pub fn begin(self, scene: &mut Scene) {
        scene.export.clear_series();
        scene.export.clear_parts();
        scene.export.set_map(Map::Height);
        scene.export.frames = 0;
        scene.export.faces = self == Self::CubeFaces;
        let maps: &[&str] = match self {
            Self::TerrainSet => &TERRAIN_SET,
            Self::MaterialSet => &MATERIAL_SET,
            _ => &[],
        };
        scene.export.maps = maps.iter().map(|&map| map.into()).collect();
        if scene.mode == Mode::Planet {
            scene.planet.projection = Projection::Equirectangular;
        }
        if scene.mode == Mode::Terrain {
            scene.export.sampling = Sampling::Vertices;
        }
        let extent = scene.canvas_extent();
        let square = |side| Size::new(side, side);
        let size = match (self, scene.mode) {
            (Self::Volume, _) => return drop(scene.make_volume(VOLUME_SIDES[1])),
            (Self::CubeFaces, _) => square(1024),
            (Self::Mesh, Mode::Planet) => Size::new(513, 257),
            (_, Mode::Planet) => Size::new(4096, 2048),
            // Another shape would be another land.
            (_, Mode::Terrain) if extent.x == extent.y => square(if self == Self::Mesh { 513 } else { 1025 }),
            (Self::Mesh, _) => scene.canvas.size().fitted_in(square(640)),
            _ => scene.canvas.size(),
        };
        scene.canvas.width = size.width;
        scene.canvas.height = size.height;
    }

    pub fn formats(self, scene: &Scene) -> &'static [(Format, &'static str)] {
        match self {
            Self::Mesh => &[(Format::Glb, "glTF"), (Format::Obj, "OBJ"), (Format::Stl, "STL")],
            Self::Volume => &[(Format::Png, "PNG sheet"), (Format::Exr, "EXR sheet"), (Format::Npy, "NPY")],
            _ if scene.export.map() == Map::Height => &[
                (Format::Png, "PNG"),
                (Format::R16, "R16"),
                (Format::Tiff, "TIFF"),
                (Format::Exr, "EXR"),
                (Format::Npy, "NPY"),
            ],
            _ => &[(Format::Png, "PNG"), (Format::Tga, "TGA"), (Format::Tiff, "TIFF")],
        }
    }

    pub fn sizes(self, scene: &Scene) -> Vec<EngineSize> {
        let of_engine = |&(engine, sides, sampling, normals): &(&'static str, &'static [usize], _, _)| {
            sides.iter().map(move |&side| EngineSize {
                conventions: Some((sampling, normals)),
                ..EngineSize::plain(engine, side, side)
            })
        };
        match (self, scene.mode) {
            (Self::CubeFaces, _) => {
                [256, 512, 1024, 2048, 4096].map(|side| EngineSize::plain("Faces", side, side)).into()
            }
            (Self::Mesh, Mode::Planet) => {
                [128, 256, 512, 1024].map(|side| EngineSize::plain("Vertices", 2 * side + 1, side + 1)).into()
            }
            (Self::Mesh, _) => [129, 257, 513, 1025, 2049].map(|side| EngineSize::plain("Vertices", side, side)).into(),
            (_, Mode::Planet) => {
                [1024, 2048, 4096, 8192].map(|side| EngineSize::plain("Sphere", 2 * side, side)).into()
            }
            _ => ENGINE_SIZES.iter().flat_map(of_engine).collect(),
        }
    }

    /// Which map, and for heights or channels, whose.
    pub fn contents(self, form: &mut Form) {
        const WHOLE: &str = "All layers";
        let scene = form.scene;
        if !matches!(self, Self::OneMap | Self::CubeFaces) {
            return;
        }
        let maps: Vec<Map> =
            Map::ALL.iter().copied().filter(|&map| map != Map::Flow || scene.mode != Mode::Planet).collect();
        let labels: Vec<_> = maps.iter().map(|map| map.label()).collect();
        if let Some(chosen) = row(form.ui, "Map", |ui| drop_down(ui, "Map", scene.export.map().label(), &labels)).1 {
            let channels = ["height", "slope", "occlusion"].into_iter().filter(|_| maps[chosen] == Map::Channels);
            form.set("export.channels", channels.map(String::from).collect::<Vec<_>>());
            form.set("export.map", maps[chosen]);
        }
        let layers = (0..=scene.layers.len()).rev().map(|place| scene.name_of(place));
        let names: Vec<String> = layers.chain(["land", "slope", "occlusion", "drainage"].map(Into::into)).collect();
        let names = names.iter().map(String::as_str);
        if scene.export.map() == Map::Height {
            let labels: Vec<&str> = [WHOLE].into_iter().chain(names).collect();
            if let Some(chosen) =
                row(form.ui, "Of", |ui| drop_down(ui, "Of", scene.export.mapped_layer().unwrap_or(WHOLE), &labels)).1
            {
                form.set("export.map", if chosen == 0 { "height" } else { labels[chosen] }.to_owned());
            }
        } else if scene.export.map() == Map::Channels {
            // A channel reads the numbers of the first unnamed layers as levels.
            let names = names.filter(|name| Scene::constant_channel(name).is_none());
            channels(form, &["height"].into_iter().chain(names).chain(["0", "1"]).collect::<Vec<_>>());
        }
    }

    pub fn options(self, form: &mut Form, format: Format) {
        let scene = form.scene;
        let map = scene.export.map();
        let is_set = !scene.export.maps.is_empty();

        form.control_if(scene.sea().is_some() && (scene.export.has_heights() || map == Map::Normal), "export.flat_sea");
        if self == Self::Mesh {
            if scene.mode == Mode::Planet {
                return form.controls(&["export.strength"]);
            }
            form.ui.weak("The land");
            return form.controls(&["terrain.width", "terrain.height"]);
        }
        // Normals don't use the range, but have to match the heights that do.
        let has_floats = format.abilities().has_floats;
        if matches!(map, Map::Height | Map::Normal | Map::Channels)
            && (!has_floats || scene.export.unit != Unit::Values)
        {
            form.fitted_range("export.range");
        }
        form.control_if(has_floats, "export.unit");
        form.control_if(format == Format::Exr, "export.rgb");
        form.control_if(matches!(scene.mode, Mode::Texture | Mode::Flow), "noise.tile");
        form.control_if(scene.mode != Mode::Flow || map != Map::Color, "export.sampling");
        form.control_if(is_set || matches!(map, Map::Normal | Map::Flow), "export.normals");
        form.control_if((is_set || map == Map::Normal) && scene.mode != Mode::Terrain, "export.strength");
        form.control_if(is_set || matches!(map, Map::Normal | Map::Flow | Map::Orm | Map::Channels), "export.deep");
        if self != Self::CubeFaces {
            tiles(form);
        }
    }
}

/// What to type into an engine, beneath the dialog's preview.
pub fn numbers(scene: &Scene, asset: Asset, format: Format) -> Vec<String> {
    let is_land = scene.mode == Mode::Terrain && asset != Asset::Mesh && scene.export.has_heights();
    if is_land { terrain_numbers(scene, format) } else { Vec::new() }
}

fn channels(form: &mut Form, names: &[&str]) {
    const NONE: &str = "(none)";
    let mut channels = form.scene.export.channels.clone();
    for (place, color) in ["Red", "Green", "Blue", "Alpha"].into_iter().enumerate() {
        let labels: Vec<&str> = names.iter().copied().chain((place == 3).then_some(NONE)).collect();
        let shown = channels.get(place).map_or(NONE, String::as_str);
        if let Some(chosen) = row(form.ui, color, |ui| drop_down(ui, color, shown, &labels)).1 {
            channels.resize(channels.len().max(place + 1), String::new());
            channels[place] = labels[chosen].into();
            channels.retain(|name| name != NONE);
            form.set("export.channels", channels.clone());
        }
    }
}

fn tiles(form: &mut Form) {
    let mut is_cut = form.scene.export.tile_grid().is_some();
    if row(form.ui, "Cut into tiles", |ui| checkbox(ui, "Cut into tiles", &mut is_cut)).1.changed() {
        form.set("export.tiles", [if is_cut { 2.0 } else { 0.0 }; 2]);
    }
    form.control_if(form.scene.export.tile_grid().is_some(), "export.tiles");
}

pub fn volume(form: &mut Form, format: Format) {
    let names = VOLUME_SIDES.map(|side| format!("{side} × {side} × {side}"));
    let side = form.scene.canvas.width;
    let shown = format!("{side} × {side} × {side}");
    let chosen = row(form.ui, "Size", |ui| drop_down(ui, "Size", &shown, &names.each_ref().map(String::as_str))).1;
    let mut volume = form.scene.clone();
    if let Err(error) = volume.make_volume(chosen.map_or(side, |index| VOLUME_SIDES[index])) {
        form.ui.colored_label(form.ui.visuals().error_fg_color, error.to_string());
        return;
    }
    volume.export.sheet = if format == Format::Npy { [0.0; 2] } else { volume_sheet(volume.canvas.width) };
    if volume != *form.scene {
        form.actions.push(Action::Replace(volume.into()));
    }
    form.control_if(!format.abilities().has_floats, "export.range");
}
