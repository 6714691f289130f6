//! The numbers that another program has to be told, for a file to mean what it should.

use crate::{
    plan::Plan,
    progress::Abort,
    scene::{Mode, Scene},
};

/// For a terrain's 16-bit heights: the land itself, and then what Unity, Unreal and Godot ask for.
pub fn terrain_numbers(scene: &Scene) -> [String; 4] {
    let [columns, rows] = scene.export.tile_grid().unwrap_or([1; 2]);
    let extent = scene.uncut().0.canvas_extent();
    let width = scene.terrain.width / columns as f64;
    let length = scene.terrain.width * extent.y / extent.x / rows as f64;
    let height = scene.meters_at(scene.export.range[1]);
    let spacing = width / (scene.canvas.width - 1).max(1) as f64;
    let short = |number: f64| (number * 1000.0).round() / 1000.0;
    let sea =
        scene.terrain.water.then(|| format!(", with the sea at {} m", short(scene.meters_at(scene.terrain.sea_level))));
    // Unreal's heights span 512 m at a scale of 100, and its unit is a centimeter.
    let [across, up] = [100.0 * spacing, 100.0 * height / 512.0].map(short);
    let [width, length, height, spacing] = [width, length, height, spacing].map(short);
    let each = if columns * rows > 1 { "Each tile" } else { "The land" };
    [
        format!("{each} is {width} × {length} m, and its heights run from 0 to {height} m{}", sea.unwrap_or_default()),
        format!("Unity: Terrain Width {width}, Length {length}, Height {height}"),
        format!("Unreal: Scale X {across}, Y {across}, Z {up}"),
        format!("Godot: vertices {spacing} m apart, and heights times {height}"),
    ]
}

/// For an export that holds heights.
pub(super) fn of_heights(scene: &Scene, abort: Abort) -> Vec<String> {
    match scene.mode {
        Mode::Terrain => terrain_numbers(scene).into(),
        Mode::Planet => {
            let Some(source) = Plan::on_screen(scene).source.build_unless(abort) else { return Vec::new() };
            let level = scene.at_playhead().planet.sea().level(&*source);
            let [low, high] = scene.export.range;
            vec![format!(
                "The sea level is {level:.5}, or {:.5} of the way up export.range",
                (level - low) / (high - low)
            )]
        }
        Mode::Texture | Mode::Flow => Vec::new(),
    }
}
