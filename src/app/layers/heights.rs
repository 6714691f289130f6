//! Makes an imported height map the land of a terrain.

use noisefield_engine::{
    base::error::Result,
    model::stack::{Blend, Fit, Kind, Layer, LayerId},
    scene::{Scene, keys},
    values::{
        curve::Curve,
        media::{HeightScale, Image},
        param::{Key, Rule},
    },
};

use super::recipes::fit_canvas_to;

/// Adds the heights as a layer that covers all that shapes the land, beneath the layers that paint it. Returns its id.
///
/// The land is neither eroded nor repeated any more, so that an export gives the same heights back.
pub fn make_land(scene: &mut Scene, name: &str, image: Image, scale: Option<HeightScale>) -> Result<LayerId> {
    scene.terrain.square = image.size().is_some_and(|size| size.width == size.height);
    if !scene.terrain.square {
        fit_canvas_to(scene, image.size());
    }
    scene.erosion.amount = 0.0;
    scene.noise.tile = false;
    scene.color.range = [-1.0, 1.0];
    scene.export.range = [-1.0, 1.0];
    let mut layer = Layer {
        name: scene.free_name(name),
        kind: Kind::Image,
        blend: Blend::Mix,
        fit: Fit::Canvas,
        image,
        ..Layer::default()
    };
    match scale {
        Some(scale) if scale.is_in_meters() => measure_in_meters(scene, scale)?,
        // Our own exports hold a stack's values, or fractions from 0 to 1. The curve gives them back.
        Some(HeightScale { range, .. }) => {
            let is_fraction = range[0] >= 0.0 && range[1] <= 1.0;
            let [low, high] = if is_fraction { range.map(|fraction| 2.0 * fraction - 1.0) } else { range };
            layer.curve = Curve::through(vec![[-1.0, low], [1.0, high]]).unwrap_or_default();
        }
        None => {}
    }

    let before = scene.clone();
    let shapes_land = |layer: &Layer| layer.blend.changes_values();
    let index = scene.layers.iter().rposition(shapes_land).map_or(0, |top| top + 1);
    scene.add_layer(layer)?;
    scene.layers[index..].rotate_right(1);
    scene.follow_items(&before, "layers", |old_index| Some(old_index + usize::from(old_index >= index)));
    Ok(LayerId::of_item(index))
}

/// Gives the terrain the file's height and width, and a sea at 0 m if the land reaches down to that.
fn measure_in_meters(scene: &mut Scene, HeightScale { range: [low, high], width }: HeightScale) -> Result<()> {
    let mut set_nearest = |key: &Key, number: f64| {
        let Rule::Real(range) = scene.param(key).0.rule else { unreachable!("these keys hold numbers") };
        scene.set_value(key, range.clamp(number))
    };
    set_nearest(keys::terrain::HEIGHT, high - low)?;
    if let Some(width) = width {
        set_nearest(keys::terrain::WIDTH, width.round())?;
    }
    // The sea stands a little above 0, so that it covers ground which lies at exactly that height.
    set_nearest(keys::terrain::SEA_LEVEL, (2.0 * (0.5 - low) / (high - low).max(1.0) - 1.0).clamp(-1.0, 1.0))?;
    scene.terrain.water = low <= 0.0 && high > 0.0;
    Ok(())
}
