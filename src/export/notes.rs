//! The numbers that another program has to be told, for a file to mean what it should.

use glam::dvec2;

use super::Format;
use crate::{
    plan::Plan,
    progress::Abort,
    scene::{Mode, Sampling, Scene, Unit},
};

/// For a terrain's heights: the land itself, and then what each engine that takes the format asks for.
pub fn terrain_numbers(scene: &Scene, format: Format) -> Vec<String> {
    let scene = &*scene.posed(scene.shown_step());
    let whole = scene.uncut().0.canvas.size();
    let tile = scene.canvas.size();
    let shared = usize::from(scene.export.sampling == Sampling::Vertices);
    let extent = scene.uncut().0.canvas_extent();
    let cells = dvec2((whole.width - shared).max(1) as f64, (whole.height - shared).max(1) as f64);
    let spacing = scene.terrain.width * extent / extent.x / cells;
    // An engine's land ends at the outermost samples.
    let [width, length] = (spacing * (tile.as_vector() - 1.0)).to_array().map(short);
    let height = scene.meters_at(scene.export.range[1]);

    let each = if whole == tile { "The land" } else { "Each tile" };
    let sea =
        scene.terrain.water.then(|| format!(", with the sea at {} m", short(scene.meters_at(scene.terrain.sea_level))));
    let land = format!(
        "{each} is {width} × {length} m, and its heights run from 0 to {} m{}",
        short(height),
        sea.unwrap_or_default()
    );
    let godot =
        |factor: f64| format!("Godot: vertices {} m apart, and heights times {}", short(spacing.x), short(factor));
    if format.abilities().has_floats {
        return match scene.export.unit {
            Unit::Values => vec![
                format!(
                    "{each} is {width} × {length} m, and a value of 1 is {} m above one of 0",
                    short(scene.terrain.height / 2.0)
                ),
                godot(scene.terrain.height / 2.0),
            ],
            Unit::Fraction => vec![land, godot(height)],
            Unit::Meters => vec![land, godot(1.0)],
        };
    }
    // Unreal's heights span 512 m at a scale of 100, and its unit is a centimeter.
    let [across, down, up] = [spacing.x, spacing.y, height / 512.0].map(|meters| short(100.0 * meters));
    vec![
        land,
        format!("Unity: Terrain Width {width}, Length {length}, Height {}", short(height)),
        format!("Unreal: Scale X {across}, Y {down}, Z {up}"),
        godot(height),
    ]
}

fn short(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0
}

/// For an export that holds heights.
pub(super) fn of_heights(scene: &Scene, format: Format, abort: Abort) -> Vec<String> {
    match scene.mode {
        Mode::Terrain => terrain_numbers(scene, format),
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
