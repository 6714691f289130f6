//! Finds the shapes and texts that lie at a place in the picture, and a free place for a new one.

use egui::{Pos2, Rect};
use glam::{DVec2, dvec2};
use noisefield_engine::{
    base::geometry::Size,
    model::stack::{Kind, Layer, LayerId},
    scene::Scene,
};

use super::pen;
use crate::app::widgets::projector::Projector;

/// The distance within which a click hits one of the pen's curves, in canvas units.
const CURVE_REACH: f64 = 10.0;
/// The places that a new shape tries in turn, as fractions of the canvas away from its usual place.
const OFFSETS: [[f64; 2]; 9] = [
    [0.0, 0.0],
    [0.0, 0.3],
    [0.0, -0.3],
    [0.3, 0.0],
    [-0.3, 0.0],
    [0.3, 0.33],
    [-0.3, -0.33],
    [0.3, -0.33],
    [-0.3, 0.33],
];

/// Returns half the size of what a layer draws, in canvas units. A text, a drawing or an image fits inside its box.
fn half_size(layer: &Layer) -> DVec2 {
    let size = DVec2::from(layer.size);
    let natural_size = match layer.kind {
        Kind::Text | Kind::Path => dvec2(layer.path.bounds().width(), layer.path.bounds().height()),
        Kind::Image => layer.image.size().map_or(size, Size::as_vector),
        Kind::Noise | Kind::Below | Kind::Ellipse | Kind::Box | Kind::Ramp | Kind::Gullies => size,
    };
    natural_size * (size / natural_size.max(DVec2::splat(1e-9))).min_element() / 2.0
}

/// Returns the layers that have an outline, and that show in the picture.
fn figures(scene: &Scene) -> impl Iterator<Item = (LayerId, &Layer)> {
    let has_outline = |layer: &Layer| layer.has_frame() && layer.kind != Kind::Ramp;
    LayerId::items().zip(&scene.layers).filter(move |&(id, layer)| has_outline(layer) && scene.shows_layer(id))
}

/// Returns the pen's curve, or else the smallest shape, text or image under a position on the screen. The picture fills `rect`.
pub fn layer_at(rect: Rect, scene: &Scene, screen_pos: Pos2) -> Option<LayerId> {
    let projector = Projector::new(rect, scene);
    let canvas_pos = projector.canvas_from_screen(screen_pos)?;
    let is_hit = |layer: &Layer| {
        let offset = projector.offset(DVec2::from(layer.at) * projector.extent, canvas_pos);
        let local_pos = DVec2::from_angle(-layer.angle.to_radians()).rotate(offset) / half_size(layer);
        if layer.kind == Kind::Ellipse { local_pos.length() <= 1.0 } else { local_pos.abs().max_element() <= 1.0 }
    };
    let area = |layer: &Layer| half_size(layer).element_product();
    let hits = figures(scene).filter(|(_, layer)| is_hit(layer));
    let is_on_curve = |layer: &Layer| {
        let Some(curve) = pen::curve_of(layer) else { return false };
        let mut places = (0..32 * curve.segment_count()).map(|step| curve.at(step / 32, (step % 32) as f64 / 32.0));
        places.any(|place| projector.offset(place, canvas_pos).length() < CURVE_REACH.max(layer.stroke / 2.0))
    };
    let on_curve = LayerId::items().zip(&scene.layers).find(|&(id, layer)| is_on_curve(layer) && scene.shows_layer(id));
    on_curve.or_else(|| hits.min_by(|a, b| area(a.1).total_cmp(&area(b.1)))).map(|(layer_id, _)| layer_id)
}

/// Moves a new layer, and shrinks it if it must, so that it does not lie on another crisp shape or text.
pub fn make_room(scene: &Scene, layer: &mut Layer) {
    let extent = scene.canvas_extent();
    let is_crisp = |other: &Layer| other.kind != Kind::Image && other.soft < half_size(other).min_element();
    let others: Vec<_> = figures(scene).map(|(_, other)| other).filter(|other| is_crisp(other)).collect();
    let is_free = |at: DVec2, half: DVec2| {
        let is_apart = |other: &&Layer| {
            let distance = ((at - DVec2::from(other.at)) * extent).abs();
            distance.cmpgt(half + half_size(other) + 0.02 * extent.y).any()
        };
        let is_inside = ((at - 0.5).abs() * extent + half).cmplt(0.47 * extent).all();
        others.iter().all(is_apart) && (is_inside || others.is_empty())
    };
    let mut candidates = [1.0, 0.6, 0.35].into_iter().flat_map(|scale| OFFSETS.map(|offset| (scale, offset)));
    let usual_place = DVec2::from(layer.at);
    let free = candidates.find(|&(scale, offset)| is_free(usual_place + DVec2::from(offset), scale * half_size(layer)));
    if let Some((scale, offset)) = free {
        layer.at = (usual_place + DVec2::from(offset)).map(|part| (part * 1e4).round() / 1e4).into();
        layer.size = layer.size.map(|side| (side * scale).round().max(1.0));
    }
}
