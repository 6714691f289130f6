//! The direction along a layer's edges.

use glam::DVec2;

use super::Raster;

/// The radii of two blurs, in canvas units. The wide blur leads strokes where the narrow one finds no edge.
const BLUR_RADII: [f64; 2] = [5.0, 20.0];

/// The directions along the edges of the `flow.follow` layer.
pub struct Tangents {
    blurred: Raster,
    /// The slope above which an edge steers more than the noise does.
    edge_threshold: f64,
}

impl Tangents {
    pub fn new(layer: &Raster) -> Self {
        let nodes = layer.nodes;
        let [mut blurred, wide] = BLUR_RADII.map(|radius| layer.blurred((radius / nodes.cell.x).ceil() as usize));
        blurred.values.iter_mut().zip(wide.values).for_each(|(value, wide)| *value += 2.0 * wide);
        let sum_of_squares: f64 =
            (0..nodes.count()).map(|node| nodes.slope_at_node(&blurred.values, node).length_squared()).sum();
        Self { blurred, edge_threshold: (0.3 * (sum_of_squares / nodes.count() as f64).sqrt()).max(1e-6) }
    }

    /// Returns a vector along the edge at a position. Its length is near 1 on a clear edge, and 0 where the layer is
    /// flat.
    pub fn at(&self, position: DVec2) -> DVec2 {
        let slope = self.blurred.nodes.gradient(&self.blurred.values, position);
        -slope.perp() * slope.length() / (slope.length_squared() + self.edge_threshold.powi(2))
    }
}
