//! The requests that the live loop takes, and the frames that it gives back.

use std::{sync::Arc, time::Duration};

use glam::{DVec2, dvec2};
use serde::{Deserialize, Serialize};

use crate::{
    base::{
        geometry::Size,
        platform::wire::{self, Wire},
    },
    model::flow::{Field, Shortfall},
    plan::Solo,
    render::{RecomputedStages, TerrainMaps},
    scene::Scene,
};

/// Memory that a frame is painted into, in the form that the window uploads.
pub trait FrameBuffer: Wire {
    fn new(size: Size) -> Self;
    /// Returns the pixels, as premultiplied RGBA. Returns `None` if the buffer has another size or is still being read.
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

/// A picture that the window wants to show.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub scene: Scene,
    /// The size that the picture has on the screen, in pixels.
    pub size: Size,
    /// Whether the scene is playing. An edit then bends fading trails, where otherwise it would redraw them.
    pub is_playing: bool,
    /// A count of the replays that were asked for. Raising it redraws trails that edits have bent.
    pub replays: u32,
    /// The layer or octave to show alone, if any.
    pub solo: Option<Solo>,
    /// Whether the frames should come with [`FrameInfo::arrows`].
    pub wants_arrows: bool,
    pub wanted: Wanted,
}

/// What a request asks the loop to make.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Wanted {
    /// A draft at once, and then the exact frames.
    Frames,
    /// A terrain's maps for the graphics card: coarse ones at once, and then the exact ones.
    Maps,
    /// The exact frames without a draft, because the graphics card shows the picture meanwhile.
    ExactFrames,
}

impl Request {
    #[cfg(any(test, feature = "testing"))]
    pub fn new(scene: Scene, size: Size) -> Self {
        Self { scene, size, is_playing: false, replays: 0, solo: None, wants_arrows: false, wanted: Wanted::Frames }
    }

    /// Returns whether this request's picture differs from that of `earlier` by more than the playhead.
    pub(super) fn is_edit_of(&self, earlier: &Self) -> bool {
        self.size != earlier.size
            || self.solo != earlier.solo
            || self.wanted != earlier.wanted
            || self.scene.without_playhead() != earlier.scene.without_playhead()
    }
}

/// A painted picture, with a description of it.
#[derive(Serialize, Deserialize)]
pub struct Frame<B> {
    pub buffer: B,
    pub info: FrameInfo,
}

/// A terrain's maps, which answer a request for [`Wanted::Maps`].
#[derive(Serialize, Deserialize)]
pub struct BakedMaps {
    pub request: Arc<Request>,
    #[serde(with = "wire::shared")]
    pub maps: Arc<TerrainMaps>,
    /// Whether the maps have the heights and colors of the exact frame.
    pub is_exact: bool,
}

/// A description of what a frame shows, and of how it was made.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FrameInfo {
    /// The request that the frame answers.
    pub request: Arc<Request>,
    /// Whether the frame has all the ink of its step.
    pub is_complete: bool,
    /// Whether the frame has the requested size and all of its samples, and is no draft or sketch.
    pub is_exact: bool,
    /// The duration of the tick that made the frame.
    pub took: Duration,
    pub recomputed: RecomputedStages,
    /// The height of the sea, if the frame shows a planet.
    pub sea_level: Option<f64>,
    /// Samples of the flow's field. The list is empty unless the request wants them.
    pub arrows: Vec<Arrow>,
    /// How the flow's ink falls short of its plan, if it is complete and does.
    pub shortfall: Option<Shortfall>,
}

/// A field's velocity at one point, in canvas units.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Arrow {
    pub canvas_pos: DVec2,
    pub velocity: DVec2,
}

impl Arrow {
    /// Samples `field` on an even grid that covers the canvas.
    pub(super) fn grid(field: &Field) -> Vec<Self> {
        /// The distance between arrows, in canvas units. It is wider on a canvas that is taller than it is wide.
        const GAP: f64 = 30.0;
        let canvas = field.plan().viewport.canvas_extent();
        let gap = GAP * (canvas.y / canvas.x).max(1.0);
        let counts = (canvas / gap).round().max(DVec2::ONE);
        let columns = counts.x as usize;
        let arrow = |index: usize| {
            let cell = dvec2((index % columns) as f64, (index / columns) as f64);
            let canvas_pos = (cell + 0.5) * canvas / counts;
            Self { canvas_pos, velocity: field.snapped(field.velocity(canvas_pos), DVec2::ZERO) }
        };
        (0..counts.element_product() as usize).map(arrow).collect()
    }
}
