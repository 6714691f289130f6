//! Splits one scene into several files: a set of maps, tiles, or the faces of a cube.

use crate::{
    base::{
        error::{Error, Result, excerpt},
        geometry::{Region, Size},
    },
    model::{
        page::MAX_SIDE,
        planet::{Place, Projection},
        view::{MAX_RATE, STEPS_PER_SECOND},
    },
    scene::{ExportSettings, Map, Mode, Sampling, Scene, keys},
    values::param::MAX_SERIES,
};

/// The faces of a cube map, each with the longitude and latitude that it faces. They are in OpenGL's order, with north
/// as +Y and longitude 0 as +Z.
const FACES: [(&str, [f64; 2]); 6] = [
    ("px", [90.0, 0.0]),
    ("nx", [-90.0, 0.0]),
    ("py", [0.0, 90.0]),
    ("ny", [0.0, -90.0]),
    ("pz", [0.0, 0.0]),
    ("nz", [180.0, 0.0]),
];

/// The scene of one file, and the suffix that is added to the file's name.
type Part = (Scene, String);

/// Returns whether an export splits the scene into maps, faces or tiles.
pub fn has_parts(scene: &Scene) -> bool {
    let export = &scene.export;
    !export.maps.is_empty() || export.faces || export.tile.is_empty() && export.tile_grid().is_some()
}

/// Returns a part for each combination of a map, a face and a tile, or `None` if the scene is not split.
pub fn parts_of(scene: &Scene) -> Result<Option<Vec<Part>>> {
    let export = &scene.export;
    let tiles = if export.tile.is_empty() { export.tile_grid() } else { None };
    if !has_parts(scene) {
        return Ok(None);
    }
    if export.faces && (scene.mode != Mode::Planet || scene.canvas.width != scene.canvas.height) {
        return Err(Error::invalid("export.faces is for a planet on a square canvas, such as --size 1024x1024"));
    }
    let faces = if export.faces { FACES.len() } else { 1 };
    let count = tiles.into_iter().flatten().fold(export.maps.len().max(1) * faces, usize::saturating_mul);
    if count > MAX_SERIES {
        return Err(Error::invalid(format!("that would be {count} files, and an export can have {MAX_SERIES}")));
    }
    let mut full = scene.clone();
    full.export.splats = scene.splat_count();
    full.export.maps.clear();
    full.export.faces = false;

    let mut parts = vec![(full, String::new())];
    // Each split replaces every part with `count` changed copies. A count of 0 leaves the parts as they are.
    let mut split = |count: usize, change: &dyn Fn(&mut Scene, usize) -> String| {
        let changed_part = |(scene, suffix): &Part, index| {
            let mut scene = scene.clone();
            let suffix = format!("{suffix}{}", change(&mut scene, index));
            (scene, suffix)
        };
        if count > 0 {
            parts = parts.iter().flat_map(|part| (0..count).map(move |index| changed_part(part, index))).collect();
        }
    };
    split(export.maps.len(), &|scene, index| {
        scene.export.map_name = export.maps[index].to_lowercase();
        if scene.export.map_name != Map::Channels.name() {
            scene.export.channels.clear();
        }
        // The range was chosen for the heights, and would clip a map such as the slope.
        if export.has_heights() && scene.mapped_layer().is_some() {
            scene.export.range = ExportSettings::default().range;
        }
        format!("-{}", scene.export.map_name)
    });
    split(if export.faces { FACES.len() } else { 0 }, &|scene, index| {
        scene.planet.projection = Projection::CubeFace;
        scene.canvas.reshape(scene.canvas.size());
        scene.remove_track(keys::planet::FACING);
        // The faces are fixed to the sphere, so each one follows its spin.
        let spin = 360.0 * scene.timeline().phase_at(scene.shown_step());
        let (name, [longitude, latitude]) = FACES[index];
        scene.planet.facing = [Place::new(longitude, 0.0).turned(spin).lon, latitude];
        format!("-{name}")
    });
    let [columns, rows] = tiles.unwrap_or_default();
    split(columns * rows, &|scene, index| {
        scene.export.tile = vec![(index % columns) as f64, (index / columns) as f64];
        format!("_x{}_y{}", index % columns, index / columns)
    });
    Ok(Some(parts))
}

/// Returns the region of the uncut picture that is `export.tile`. When vertices are sampled, neighboring tiles share
/// the pixels along their border.
pub fn tile_region(scene: &Scene) -> Region {
    let tile = scene.canvas.size();
    if scene.export.tile_grid().is_none() {
        return tile.full_region();
    }
    let overlap = scene.tile_overlap();
    let pitch = Size::new(tile.width - overlap, tile.height - overlap);
    let [column, row] = <[f64; 2]>::try_from(&scene.export.tile[..]).unwrap_or_default().map(|index| index as usize);
    Region { left: (column * pitch.width) as isize, top: (row * pitch.height) as isize, ..tile.full_region() }
}

/// Checks the settings that only an export reads, and then the scene of the full picture.
pub fn check(scene: &Scene) -> Result<()> {
    let export = &scene.export;
    let full = scene.uncut();
    if full.canvas.width.max(full.canvas.height) > MAX_SIDE {
        return Err(Error::invalid(format!("all the tiles together can have {MAX_SIDE} pixels a side")));
    }
    let is_a_tile = match (export.tile_grid(), &export.tile[..]) {
        (Some([columns, rows]), &[column, row]) => column < columns as f64 && row < rows as f64,
        _ => false,
    };
    if !export.tile.is_empty() && !is_a_tile {
        return Err(Error::invalid("export.tile must be a column and a row of export.tiles, counted from 0"));
    }
    if scene.map() == Map::Channels && !(3..=4).contains(&export.channels.len()) {
        return Err(Error::invalid("export.channels takes three or four names, such as height,slope,0"));
    }
    for name in export.channels.iter().filter(|name| constant_channel(name).is_none()) {
        scene
            .output(name)
            .map_err(|error| error.at(format_args!("the channel \"{}\" is no number from 0 to 1", excerpt(name))))?;
    }
    if scene.map() == Map::Flow && scene.mode == Mode::Planet {
        return Err(Error::invalid("a planet has no flow to map"));
    }
    full.check()
}

/// Returns the level of an item of `export.channels` that is a number from 0 to 1, and not a name.
pub fn constant_channel(name: &str) -> Option<f32> {
    name.trim().parse().ok().filter(|level| (0.0..=1.0).contains(level))
}

/// Changes the scene so that its frames are the slices of a cube of noise, which tiles along all three axes.
pub fn make_volume(scene: &mut Scene, side: usize) -> Result<()> {
    if scene.mode == Mode::Planet {
        return Err(Error::invalid("a volume is cut from a flat noise, and this is a planet"));
    }
    scene.mode = Mode::Texture;
    scene.noise.tile = true;
    scene.view.step = 0.0;
    scene.export.sampling = Sampling::Pixels;
    scene.canvas.reshape(Size::new(side, side));
    // Each slice comes one second after the one before, or several if the time rate can't go so far in one.
    let thickness = scene.view.span / side as f64;
    let seconds = (thickness / MAX_RATE).ceil();
    for (key, value) in [
        (keys::view::LOOP, side as f64 * seconds * STEPS_PER_SECOND),
        (keys::view::RATE, thickness / seconds),
        (keys::export::FRAMES, side as f64),
    ] {
        scene.set_value(key, value)?;
    }
    Ok(())
}
