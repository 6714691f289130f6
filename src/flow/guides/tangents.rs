//! The way along a layer's edges.

use glam::DVec2;

use super::Raster;

/// In canvas units. The wide blur leads strokes where the narrow one finds no edge.
const BLURS: [f64; 2] = [5.0, 20.0];

pub struct Tangents {
    blurred: Raster,
    /// From this slope on, an edge counts for more than the noise.
    telling_slope: f64,
}

impl Tangents {
    pub fn new(layer: &Raster) -> Self {
        let nodes = layer.nodes;
        let [mut blurred, wide] = BLURS.map(|radius| layer.blurred((radius / nodes.cell.x).ceil() as usize));
        blurred.values.iter_mut().zip(wide.values).for_each(|(value, wide)| *value += 2.0 * wide);
        let squares: f64 =
            (0..nodes.count()).map(|node| nodes.slope_at_node(&blurred.values, node).length_squared()).sum();
        Self { blurred, telling_slope: (0.3 * (squares / nodes.count() as f64).sqrt()).max(1e-6) }
    }

    /// Its length is near 1 on a clear edge, and 0 where the layer is level.
    pub fn at(&self, place: DVec2) -> DVec2 {
        let slope = self.blurred.nodes.gradient(&self.blurred.values, place);
        -slope.perp() * slope.length() / (slope.length_squared() + self.telling_slope.powi(2))
    }
}
