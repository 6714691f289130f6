//! Recipes for layers that direct the land: gullies, and the curves that the pen draws.

use noisefield_engine::{
    base::error::Result,
    model::stack::{Blend, Fit, GulliesSettings, Kind, Layer, LayerId},
    scene::{Mode, Scene},
    values::color::{Palette, Rgb},
};

use super::{
    pen,
    recipes::{lettering, part_of_range, raising_curve, units_across},
};

pub fn gullies(scene: &Scene) -> Layer {
    // A flow reads the noise on a grid, which finer gullies would fall through.
    let canvas_units = if scene.mode == Mode::Flow { 400.0 } else { 80.0 };
    let size = ((units_across(scene) * canvas_units).round() / 1000.0).clamp(0.001, 1000.0);
    let gullies = GulliesSettings { size, ..GulliesSettings::default() };
    Layer { name: "gullies".into(), kind: Kind::Gullies, gullies, ..Layer::default() }
}

/// Returns a layer for the pen, which has no points yet.
pub fn curve(scene: &Scene) -> Layer {
    let layer = Layer { fit: Fit::Canvas, stroke: pen::LINE_WIDTH, ..lettering(scene, "curve", Kind::Path) };
    if scene.mode == Mode::Terrain { Layer { soft: 16.0, amount: part_of_range(scene, 0.1), ..layer } } else { layer }
}

/// Returns a line whose soft edge reaches its middle, so that it has a crest or a bed. `width` is in canvas units.
fn line(scene: &Scene, name: &str, width: f64, amount: f64) -> Layer {
    // A globe shows less than half of its map.
    let width = if scene.mode == Mode::Planet { 0.4 * width } else { width };
    Layer {
        name: name.into(),
        kind: Kind::Path,
        fit: Fit::Canvas,
        stroke: 0.6 * width,
        soft: width,
        amount,
        curve: raising_curve(),
        ..Layer::default()
    }
}

pub fn ridge(scene: &Scene) -> Layer {
    line(scene, "ridge", 170.0, part_of_range(scene, 0.4))
}

pub fn river(scene: &Scene) -> Layer {
    line(scene, "river", 50.0, -part_of_range(scene, 0.1))
}

/// Adds a layer that paints water on the bed of a river.
pub fn add_water(scene: &mut Scene, river: LayerId) -> Result<LayerId> {
    scene.add_layer(Layer {
        name: scene.free_name("water"),
        kind: Kind::Below,
        blend: Blend::Paint,
        mask: scene.name_of(river),
        mask_range: [0.84, 0.87],
        palette: Palette::even(&[Rgb([0x3f, 0x7f, 0xae])]),
        ..Layer::default()
    })
}
