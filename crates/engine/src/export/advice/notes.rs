//! The numbers that a user must give another program, so that it reads a file of heights correctly.

use glam::dvec2;

use crate::{
    base::progress::Abort,
    plan::Plan,
    scene::{Map, Mode, Scene, Unit},
};

/// Returns lines of text about a terrain's heights: the size of the land, and then the settings for each engine that
/// takes a file with this extension.
pub fn terrain_numbers(scene: &Scene, extension: &str) -> Vec<String> {
    let scene = &*scene.posed(scene.shown_step());
    let uncut = scene.uncut();
    let full = uncut.canvas.drawing_size();
    let tile = scene.canvas.size();
    let overlap = usize::from(scene.samples_vertices(Map::Height));
    let extent = uncut.canvas_extent();
    let cells = dvec2((full.width - overlap).max(1) as f64, (full.height - overlap).max(1) as f64);
    let spacing = scene.terrain.width * extent / extent.x / cells;
    // An engine's land ends at the outermost samples.
    let [width, length] = (spacing * (tile.as_vector() - 1.0)).to_array().map(rounded);
    let height = scene.meters_at(scene.export.range[1]);

    let subject = if uncut.canvas == scene.canvas { "The land" } else { "Each tile" };
    let sea = scene
        .terrain
        .water
        .then(|| format!(", with the sea at {} m", rounded(scene.meters_at(scene.terrain.sea_level))));
    let land = format!(
        "{subject} is {width} × {length} m, and its heights run from 0 to {} m{}",
        rounded(height),
        sea.unwrap_or_default()
    );
    let (land, godot_factor) = match scene.export.unit {
        Unit::Values if ["exr", "npy"].contains(&extension) => {
            let factor = scene.terrain.height / 2.0;
            (
                format!("{subject} is {width} × {length} m, and a value of 1 is {} m above one of 0", rounded(factor)),
                factor,
            )
        }
        Unit::Meters => (land, 1.0),
        Unit::Values | Unit::Fraction => (land, height),
    };
    // Unreal's heights span 512 m at a scale of 100, and its unit is a centimeter.
    let [across, down, up] = [spacing.x, spacing.y, height / 512.0].map(|meters| rounded(100.0 * meters));
    let engines = [
        (
            "Unity",
            &["raw"][..],
            format!("Terrain Width {width}, Length {length}, Height {}, and Flip Vertically", rounded(height)),
        ),
        ("Unreal", &["png", "r16"], format!("Scale X {across}, Y {down}, Z {up}")),
        (
            "Godot",
            &["exr"],
            format!("vertices {} m apart, and heights times {}", rounded(spacing.x), rounded(godot_factor)),
        ),
    ];
    let (served, others): (Vec<_>, Vec<_>) = engines.iter().partition(|(_, takes, _)| takes.contains(&extension));
    let settings = served.iter().map(|(engine, _, settings)| format!("{engine}: {settings}"));
    let needs: Vec<_> =
        others.iter().map(|(engine, takes, _)| format!("{engine} needs .{}", takes.join(" or ."))).collect();
    [land].into_iter().chain(settings).chain([needs.join("; ")]).collect()
}

/// Rounds to three decimals.
fn rounded(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0
}

/// Returns the note for an export that holds a splat map.
pub fn for_splats(scene: &Scene) -> Option<String> {
    scene
        .exports_splats()
        .then(|| "Godot: import a splat map with Fix Alpha Border off, or it changes the weights".into())
}

/// Returns the notes for an export that holds heights. Only a terrain and a planet have any.
pub fn for_heights(scene: &Scene, extension: &str, abort: Abort) -> Vec<String> {
    match scene.mode {
        Mode::Terrain => terrain_numbers(scene, extension),
        Mode::Planet => {
            let Some(source) = Plan::on_screen(scene).source.build_unless_aborted(abort) else { return Vec::new() };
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
