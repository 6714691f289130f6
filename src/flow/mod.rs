//! Flow fields: particles that the noise steers, and the ink that they lay.

mod bins;
mod field;
mod ink;
pub mod lines;
mod particles;
mod schedule;
mod settings;
mod stroke;
#[cfg(test)]
mod tests;

pub use bins::Bins;
pub use field::Field;
pub use ink::InkLayer;
pub use particles::Particles;
pub use settings::{Edges, FieldKind, FlowSettings, InkBy, Style};
#[cfg(any(test, feature = "bench-internals"))]
pub use stroke::plain::draw as draw_plainly;
pub use stroke::{Pen, Stroke};

use crate::{geometry::Viewport, noise::Noise, view::ViewSettings};

/// Says whether to drop the work in hand.
pub type Abort<'a> = &'a (dyn Fn() -> bool + Sync);

/// All that a flow depends on.
#[derive(Debug, Clone)]
pub struct FlowSetup {
    pub settings: FlowSettings,
    pub noise: Noise,
    pub viewport: Viewport,
    pub view: ViewSettings,
    /// The noise values at the ends of the ink's palette.
    pub value_range: [f64; 2],
}

/// How far beyond each edge particles live under [`Edges::Margin`].
const MARGIN: f64 = 200.0;
/// Room for the margin of the fullest 2:1 canvas. A thin strip's would have no bound.
const MAX_POPULATION: usize = 3 * settings::MAX_PARTICLES;

impl FlowSetup {
    fn margin(&self) -> f64 {
        if self.settings.edges == Edges::Margin && self.settings.style == Style::Trails { MARGIN } else { 0.0 }
    }

    /// The width and height of the area in which particles live.
    fn living_area(&self) -> [f64; 2] {
        self.viewport.canvas_extent().map(|side| side + 2.0 * self.margin())
    }

    /// The margin gets particles of its own, so that the canvas is as full as without it.
    fn population(&self) -> usize {
        let [width, height] = self.viewport.canvas_extent();
        let [outer_width, outer_height] = self.living_area();
        let count = self.settings.particles as f64 * (outer_width * outer_height) / (width * height);
        (count.round() as usize).min(MAX_POPULATION)
    }
}
