//! Samples a scene's heights roughly, so that a new layer can suit the land that is in view.

use std::sync::Arc;

use glam::{DVec2, dvec2};
use noisefield_engine::{
    model::{
        source::Source,
        stack::{Kind, Layer, LayerId},
    },
    plan::{self, Plan},
    scene::{Named, Scene},
};

/// The number of samples along each side of the picture.
const SIDE: u32 = 24;

/// Returns the scene's heights without the parts that take too long for the window's thread: erosion, gullies and
/// outlines.
pub fn rough_ground(scene: &Scene) -> Arc<dyn Source> {
    let mut rough = scene.at_playhead().into_owned();
    rough.erosion.amount = 0.0;
    for (layer_id, layer) in LayerId::items().zip(&mut rough.layers) {
        let is_derived = |name: &String| matches!(scene.look_up(name), Some(Named::Derived(_)));
        let reads_land = scene.feeds_heights(layer_id) && [&layer.mask, &layer.push].into_iter().any(is_derived);
        if reads_land || matches!(layer.kind, Kind::Text | Kind::Path | Kind::Gullies) {
            *layer = Layer { name: layer.name.clone(), kind: Kind::Box, hidden: true, ..Layer::default() };
        }
    }
    plan::source::of(&rough, Named::Height, false).build().after(Plan::on_screen(&rough).values.seconds)
}

/// Returns heights on a grid that reaches the picture's edges, each with its uv.
fn heights(scene: &Scene) -> Vec<(DVec2, f64)> {
    let values = Plan::on_screen(&scene.at_playhead()).values;
    let source = rough_ground(scene);
    let uvs = (0..SIDE * SIDE).map(|index| dvec2((index % SIDE).into(), (index / SIDE).into()) / f64::from(SIDE - 1));
    uvs.filter_map(|uv| Some((uv, source.sample(values.surface.point_at(uv)?)))).collect()
}

/// Returns the height above which a third of the land in view lies.
pub fn snow_line(scene: &Scene, sea: f64) -> f64 {
    let mut land: Vec<f64> =
        heights(scene).into_iter().map(|(_, height)| height).filter(|&height| height > sea).collect();
    land.sort_by(f64::total_cmp);
    land.get(land.len() * 2 / 3).map_or(sea, |height| (height * 1000.0).round() / 1000.0)
}

/// Returns the greatest height along the picture's edges.
pub fn highest_edge(scene: &Scene) -> f64 {
    let on_edges = heights(scene).into_iter().filter(|(uv, _)| (*uv - 0.5).abs().max_element() == 0.5);
    on_edges.map(|(_, height)| height).fold(f64::MIN, f64::max)
}
