//! What the live loop is asked for, and what it gives back.

use std::{sync::Arc, time::Duration};

use glam::{DVec2, dvec2};
use serde::{Deserialize, Serialize};

use crate::{
    flow::{Field, Shortfall},
    geometry::Size,
    plan::Solo,
    render::Redone,
    scene::Scene,
    wire::Wire,
};

/// Memory that a frame is painted into, in the form that the window uploads.
pub trait FrameBuffer: Wire {
    fn new(size: Size) -> Self;
    /// Premultiplied RGBA. `None` if it has another size, or is still being read.
    fn pixels(&mut self, size: Size) -> Option<&mut [u32]>;
}

impl FrameBuffer for Vec<u32> {
    fn new(size: Size) -> Self {
        vec![0; size.area()]
    }

    fn pixels(&mut self, size: Size) -> Option<&mut [u32]> {
        (self.len() == size.area()).then_some(self)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub scene: Scene,
    pub size: Size,
    /// While playing, an edit bends fading trails. Otherwise it redraws them.
    pub is_playing: bool,
    /// Raising this redraws trails that edits have bent.
    pub replays: u32,
    pub solo: Option<Solo>,
    pub wants_arrows: bool,
}

impl Request {
    #[cfg(any(test, feature = "bench-internals"))]
    pub fn new(scene: Scene, size: Size) -> Self {
        Self { scene, size, is_playing: false, replays: 0, solo: None, wants_arrows: false }
    }

    /// Whether it differs by more than its playhead.
    pub(super) fn is_edit_of(&self, earlier: &Self) -> bool {
        self.size != earlier.size || self.solo != earlier.solo || self.scene.timeless() != earlier.scene.timeless()
    }
}

#[derive(Serialize, Deserialize)]
pub struct Frame<B> {
    pub buffer: B,
    pub info: FrameInfo,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FrameInfo {
    pub request: Arc<Request>,
    /// Whether it has all the ink of its step.
    pub is_complete: bool,
    /// Whether it is the scene itself, at the size that was asked for.
    pub is_exact: bool,
    pub took: Duration,
    pub redone: Redone,
    pub sea_level: Option<f64>,
    pub arrows: Vec<Arrow>,
    pub shortfall: Option<Shortfall>,
}

/// A field's velocity at one place, in canvas units.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Arrow {
    pub place: DVec2,
    pub velocity: DVec2,
}

impl Arrow {
    pub(super) fn grid(field: &Field) -> Vec<Self> {
        const GAP: f64 = 30.0;
        let canvas = field.plan().viewport.canvas_extent();
        let gap = GAP * (canvas.y / canvas.x).max(1.0);
        let counts = (canvas / gap).round().max(DVec2::ONE);
        let columns = counts.x as usize;
        let arrow = |index: usize| {
            let cell = dvec2((index % columns) as f64, (index / columns) as f64);
            let place = (cell + 0.5) * canvas / counts;
            Self { place, velocity: field.snapped(field.velocity(place), DVec2::ZERO) }
        };
        (0..counts.element_product() as usize).map(arrow).collect()
    }
}
