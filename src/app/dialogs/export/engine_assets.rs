//! The kinds of asset that can be exported for a game engine, and the export dialog's controls for each.

use noisefield_engine::{
    base::geometry::Size,
    export::{Format, parts, terrain_numbers, volume_sheet},
    model::planet::Projection,
    scene::{GROUND_NAME, Map, Mode, Normals, SPLAT_NAMES, Sampling, Scene, Unit, keys},
};

use crate::app::{
    actions::action::Action,
    widgets::{
        fields::{checkbox, drop_down, row},
        form::Form,
    },
};

/// The square sizes that each engine takes, with its sampling and its convention for normals. A terrain's size counts
/// vertices, and a texture's size counts pixels.
const ENGINE_SIZES: [(&str, &[usize], Sampling, Option<Normals>); 3] = [
    ("Unity", &[513, 1025, 2049, 4097], Sampling::Vertices, Some(Normals::OpenGl)),
    ("Unreal", &[505, 1009, 2017, 4033, 8129], Sampling::Vertices, Some(Normals::DirectX)),
    ("Texture", &[512, 1024, 2048, 4096], Sampling::Pixels, None),
];
const VOLUME_SIDES: [usize; 4] = [32, 64, 128, 256];
/// The maps that a terrain set holds.
const TERRAIN_SET: [&str; 4] = ["height", "normal", "albedo", "splat"];
/// The maps that a material set holds.
const MATERIAL_SET: [&str; 4] = ["albedo", "normal", "height", "orm"];

/// A kind of export for a game engine.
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

    /// Asks for the sampling and the normals that the engine expects, if this size belongs to an engine.
    pub fn set_conventions(&self, form: &mut Form) {
        if let Some((sampling, normals)) = self.conventions {
            form.set(keys::export::SAMPLING, sampling);
            form.set(keys::export::NORMALS, normals.unwrap_or(form.scene.export.normals));
        }
    }
}

impl Asset {
    pub fn default_for(scene: &Scene) -> Self {
        if scene.mode == Mode::Terrain { Self::TerrainSet } else { Self::OneMap }
    }

    fn name(self) -> &'static str {
        ["One map", "Terrain set", "Material set", "Mesh", "Cube faces", "Volume"][self as usize]
    }

    /// Shows the list of assets that suit the scene's mode. Returns the user's choice if it differs from `self`.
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

    /// Gives the scene the initial export settings and size for this asset.
    pub fn prepare(self, scene: &mut Scene) {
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
        if self == Self::TerrainSet {
            let further_splats = SPLAT_NAMES.iter().take(scene.splats_needed()).skip(1);
            scene.export.maps.extend(further_splats.map(|&name| name.into()));
        }
        // A planet's clouds get a map of their own, so that the ground is clean.
        let above = scene.painting_layers().filter(|(_, layer)| layer.above);
        let overlays: Vec<_> = above.map(|(layer_id, _)| scene.paint_map_name(layer_id)).collect();
        if self == Self::MaterialSet && !overlays.is_empty() && scene.look_up(GROUND_NAME).is_none() {
            scene.export.maps.splice(..1, [GROUND_NAME.into()].into_iter().chain(overlays));
        }
        scene.export.texture = 0;
        if scene.mode == Mode::Planet {
            scene.planet.projection = Projection::Equirectangular;
        }
        if scene.mode == Mode::Terrain {
            scene.export.sampling = Sampling::Vertices;
        }
        let extent = scene.canvas_extent();
        let square = |side| Size::new(side, side);
        let size = match (self, scene.mode) {
            (Self::Volume, _) => {
                // A failure is ignored here, because `volume_controls` meets it again and shows it.
                _ = parts::make_volume(scene, VOLUME_SIDES[1]);
                return;
            }
            (Self::CubeFaces, _) => square(1024),
            (Self::Mesh, Mode::Planet) => Size::new(513, 257),
            (_, Mode::Planet) => Size::new(4096, 2048),
            // Only a square terrain gets an engine's size, because another aspect ratio would change the land.
            (_, Mode::Terrain) if extent.x == extent.y => square(if self == Self::Mesh { 513 } else { 1025 }),
            (Self::Mesh, _) => scene.canvas.size().fitted_in(square(640)),
            _ => scene.canvas.size(),
        };
        // An engine has no use for paper around its data.
        if scene.canvas.has_shape_of(size) {
            scene.canvas.resize(size);
        } else {
            scene.canvas.reshape(size);
        }
    }

    /// Returns the formats that this asset can be written in, with their labels. The first is the default.
    pub fn formats(self, scene: &Scene) -> &'static [(Format, &'static str)] {
        match self {
            Self::Mesh => &[(Format::Glb, "glTF"), (Format::Obj, "OBJ"), (Format::Stl, "STL")],
            Self::Volume => &[(Format::Png, "PNG sheet"), (Format::Exr, "EXR sheet"), (Format::Npy, "NPY")],
            _ if scene.map() == Map::Height => &[
                (Format::Png, "PNG"),
                (Format::Raw, "RAW"),
                (Format::R16, "R16"),
                (Format::Tiff, "TIFF"),
                (Format::Exr, "EXR"),
                (Format::Npy, "NPY"),
            ],
            _ => &[(Format::Png, "PNG"), (Format::Tga, "TGA"), (Format::Tiff, "TIFF")],
        }
    }

    /// Returns the sizes to offer for this asset.
    pub fn sizes(self, scene: &Scene) -> Vec<EngineSize> {
        let sizes_of_engine = |&(engine, sides, sampling, normals): &(&'static str, &'static [usize], _, _)| {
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
            _ => ENGINE_SIZES.iter().flat_map(sizes_of_engine).collect(),
        }
    }

    /// Shows the choice of a map and, for heights or channels, the choice of the layers that fill it.
    pub fn content_controls(self, form: &mut Form) {
        const ALL_LAYERS: &str = "All layers";
        let scene = form.scene;
        if !matches!(self, Self::OneMap | Self::CubeFaces) {
            return;
        }
        let maps: Vec<Map> =
            Map::ALL.iter().copied().filter(|&map| map != Map::Flow || scene.mode != Mode::Planet).collect();
        let labels: Vec<_> = maps.iter().map(|map| map.label()).collect();
        if let Some(chosen) = row(form.ui, "Map", |ui| drop_down(ui, "Map", scene.map().label(), &labels)).1 {
            let channels: &[&str] = if maps[chosen] == Map::Channels { &["height", "slope", "occlusion"] } else { &[] };
            form.set(keys::export::CHANNELS, channels.iter().copied().map(String::from).collect::<Vec<_>>());
            form.set(keys::export::MAP, maps[chosen]);
        }
        let layers = scene.layer_ids().rev().map(|layer_id| scene.name_of(layer_id));
        let names: Vec<String> =
            layers.chain(scene.names_of_maps().filter(|&name| name != "height").map(Into::into)).collect();
        let names = names.iter().map(String::as_str);
        if scene.map() == Map::Height {
            let labels: Vec<&str> = [ALL_LAYERS].into_iter().chain(names).collect();
            let current_label = scene.mapped_layer().unwrap_or(ALL_LAYERS);
            let (_, chosen) = row(form.ui, "Of", |ui| drop_down(ui, "Of", current_label, &labels));
            if let Some(chosen) = chosen {
                form.set(keys::export::MAP, if chosen == 0 { "height" } else { labels[chosen] }.to_owned());
            }
        } else if scene.map() == Map::Albedo {
            let paints = scene
                .painting_layers()
                .map(|(id, _)| (scene.paint_map_name(id), format!("{} alone", scene.name_of(id))));
            let wholes = [(Map::Albedo.name(), ALL_LAYERS), (GROUND_NAME, "Clean ground")];
            let wholes = wholes.map(|(name, label)| (name.into(), label.into()));
            variant_controls(form, "Of", &wholes.into_iter().chain(paints).collect::<Vec<_>>());
        } else if scene.map() == Map::Splat && scene.splats_needed().max(scene.splat_count()) > 1 {
            form.control(keys::export::SPLATS);
            let splats = (1..).zip(SPLAT_NAMES).map(|(number, name)| (name.into(), format!("Map {number}")));
            variant_controls(form, "Which", &splats.collect::<Vec<_>>());
        } else if scene.map() == Map::Channels {
            // The first unnamed layers are called 0 and 1, which a channel would read as constant levels.
            let names = names.filter(|name| parts::constant_channel(name).is_none());
            channel_controls(form, &["height"].into_iter().chain(names).chain(["0", "1"]).collect::<Vec<_>>());
        }
    }

    /// Shows the remaining export settings that affect this asset in `format`.
    pub fn option_controls(self, form: &mut Form, format: Format) {
        let scene = form.scene;
        let map = scene.map();
        let is_map_set = !scene.export.maps.is_empty();

        form.control_if(
            scene.sea().is_some() && (scene.export.has_heights() || map == Map::Normal),
            keys::export::FLAT_SEA,
        );
        if self == Self::Mesh {
            if format == Format::Glb || scene.export.texture > 0 {
                texture_controls(form);
            }
            if scene.mode == Mode::Planet {
                form.controls(&[keys::export::STRENGTH]);
            } else {
                form.ui.weak("The land");
                form.controls(&[keys::terrain::WIDTH, keys::terrain::HEIGHT]);
            }
            return;
        }
        // Normals don't use the range. It is shown for them too, because they must match the heights, which do use it.
        let has_floats = format.abilities().has_floats;
        if matches!(map, Map::Height | Map::Normal | Map::Channels)
            && (!has_floats || scene.export.unit != Unit::Values)
        {
            form.fitted_range(keys::export::RANGE);
        }
        form.control_if(has_floats, keys::export::UNIT);
        form.control_if(format == Format::Exr, keys::export::RGB);
        form.control_if(matches!(scene.mode, Mode::Texture | Mode::Flow), keys::noise::TILE);
        form.control_if(scene.mode != Mode::Flow || map != Map::Color, keys::export::SAMPLING);
        form.control_if(is_map_set || matches!(map, Map::Normal | Map::Flow), keys::export::NORMALS);
        form.control_if((is_map_set || map == Map::Normal) && scene.mode != Mode::Terrain, keys::export::STRENGTH);
        form.control_if(
            is_map_set || matches!(map, Map::Normal | Map::Flow | Map::Orm | Map::Channels),
            keys::export::DEEP,
        );
        if self != Self::CubeFaces {
            tile_controls(form);
        }
    }
}

/// Returns the lines of numbers that the user must type into an engine. The dialog shows them beneath its preview.
pub fn engine_numbers(scene: &Scene, asset: Asset, extension: &str) -> Vec<String> {
    let is_terrain_height_map = scene.mode == Mode::Terrain && asset != Asset::Mesh && scene.export.has_heights();
    if is_terrain_height_map { terrain_numbers(scene, extension) } else { Vec::new() }
}

/// Shows a list that chooses one of `maps`, each of which is a name and a label.
fn variant_controls(form: &mut Form, title: &str, maps: &[(String, String)]) {
    let labels: Vec<_> = maps.iter().map(|(_, label)| label.as_str()).collect();
    let current = maps.iter().position(|(name, _)| *name == form.scene.export.map_name).unwrap_or(0);
    if let Some(chosen) = row(form.ui, title, |ui| drop_down(ui, title, labels[current], &labels)).1 {
        form.set(keys::export::MAP, maps[chosen].0.clone());
    }
}

/// Shows the choice between colored vertices and textures of some sizes.
fn texture_controls(form: &mut Form) {
    const SIDES: [usize; 5] = [0, 1024, 2048, 4096, 8192];
    let label_of = |side| if side == 0 { "None: colored vertices".into() } else { format!("{side} pixels") };
    let labels = SIDES.map(label_of);
    let current = label_of(form.scene.export.texture);
    let (label, chosen) =
        row(form.ui, "Textures", |ui| drop_down(ui, "Textures", &current, &labels.each_ref().map(String::as_str)));
    form.explain(keys::export::TEXTURE, label, form.scene.param(keys::export::TEXTURE).0.help);
    if let Some(chosen) = chosen {
        form.set(keys::export::TEXTURE, SIDES[chosen] as f64);
    }
}

/// Shows a list for each of the four channels, which chooses one of `names` to fill it.
fn channel_controls(form: &mut Form, names: &[&str]) {
    const NONE: &str = "(none)";
    let mut channels = form.scene.export.channels.clone();
    for (index, color) in ["Red", "Green", "Blue", "Alpha"].into_iter().enumerate() {
        let labels: Vec<&str> = names.iter().copied().chain((index == 3).then_some(NONE)).collect();
        let current_label = channels.get(index).map_or(NONE, String::as_str);
        if let Some(chosen) = row(form.ui, color, |ui| drop_down(ui, color, current_label, &labels)).1 {
            channels.resize(channels.len().max(index + 1), String::new());
            channels[index] = labels[chosen].into();
            channels.retain(|name| name != NONE);
            form.set(keys::export::CHANNELS, channels.clone());
        }
    }
}

fn tile_controls(form: &mut Form) {
    let mut is_cut = form.scene.export.tile_grid().is_some();
    let (_, response) = row(form.ui, "Cut into tiles", |ui| checkbox(ui, "Cut into tiles", &mut is_cut));
    if response.changed() {
        form.set(keys::export::TILES, [if is_cut { 2.0 } else { 0.0 }; 2]);
    }
    form.control_if(form.scene.export.tile_grid().is_some(), keys::export::TILES);
}

/// Shows the controls for a volume, and keeps the scene a valid volume of the chosen size.
pub fn volume_controls(form: &mut Form, format: Format) {
    let names = VOLUME_SIDES.map(|side| format!("{side} × {side} × {side}"));
    let side = form.scene.canvas.width;
    let current_label = format!("{side} × {side} × {side}");
    let chosen =
        row(form.ui, "Size", |ui| drop_down(ui, "Size", &current_label, &names.each_ref().map(String::as_str))).1;
    let mut volume = form.scene.clone();
    if let Err(error) = parts::make_volume(&mut volume, chosen.map_or(side, |index| VOLUME_SIDES[index])) {
        form.ui.colored_label(form.ui.visuals().error_fg_color, error.to_string());
        return;
    }
    volume.export.sheet = if format == Format::Npy { [0.0; 2] } else { volume_sheet(volume.canvas.width) };
    if volume != *form.scene {
        form.actions.push(Action::ReplaceScene(volume.into()));
    }
    form.control_if(!format.abilities().has_floats, keys::export::RANGE);
}
