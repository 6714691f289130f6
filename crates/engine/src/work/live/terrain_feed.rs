//! Decides what the worker makes, and what the window shows, while a graphics card previews a terrain.
//!
//! As long as the picture moves, the worker is asked only for the land's maps. That request stays the same while the
//! camera, the light or a sliding land moves, so those neither cost the worker anything nor interrupt its baking. Once
//! the picture rests and the exact maps have arrived, the worker is asked for the exact frames.

use std::{sync::Arc, time::Duration};

use super::{BakedMaps, FrameInfo, Request, Wanted, worker::REST};
use crate::{
    base::geometry::Size,
    plan::{Plan, Solo},
    render::{HeightFieldInputs, TerrainView},
};

/// The window's side of a terrain's preview. It has no clock of its own.
#[derive(Default)]
pub struct TerrainFeed {
    /// The terrain that the window wants to show, or `None` if it wants no preview.
    subject: Option<Subject>,
    /// The newest maps, which may belong to an earlier scene.
    baked: Option<BakedMaps>,
    view: Option<TerrainView>,
}

/// A picture of a terrain, and how far the worker has come with it.
struct Subject {
    plan: Plan,
    size: Size,
    /// The time in seconds at which the plan or the size last changed.
    changed_at: f64,
    /// Whether an exact frame of this picture has arrived.
    has_frame: bool,
    land: LandOrder,
}

/// The request for the maps of one land.
struct LandOrder {
    key: LandKey,
    request: Request,
    has_exact_maps: bool,
}

/// Everything that calls for new maps when it changes.
#[derive(PartialEq)]
struct LandKey {
    inputs: HeightFieldInputs,
    cells: [usize; 2],
    replays: u32,
}

impl TerrainFeed {
    /// Takes the picture that the window wants at `now` seconds, and returns the request to post in its place.
    pub fn request_for(&mut self, request: Request, can_preview: bool, now: f64) -> Request {
        if !can_preview {
            *self = Self::default();
            return request;
        }
        let plan = Solo::plan(request.solo, &request.scene);
        let Some(inputs) = HeightFieldInputs::of(&plan) else {
            // The last view stays until the new picture's first frame replaces it.
            self.subject = None;
            return request;
        };
        let size = request.size;
        let key = LandKey { cells: inputs.cells_for(size), inputs: inputs.without_slide(), replays: request.replays };
        let maps_request = Request { wanted: Wanted::Maps, ..request.clone() };
        let (changed_at, has_frame) = match &self.subject {
            Some(old) if old.plan == plan && old.size == size => (old.changed_at, old.has_frame),
            _ => (now, false),
        };
        let mut land = match self.subject.take() {
            Some(old) if old.land.key == key => old.land,
            _ => LandOrder { key, request: maps_request.clone(), has_exact_maps: false },
        };
        let to_post = if land.has_exact_maps && now - changed_at >= REST.as_secs_f64() {
            // The exact frame bakes a sliding land where it is now. The next request for maps then finds it cached.
            land.request = maps_request;
            Request { wanted: Wanted::ExactFrames, ..request }
        } else {
            land.request.clone()
        };
        self.subject = Some(Subject { plan, size, changed_at, has_frame, land });
        self.update_view();
        to_post
    }

    /// Returns whether the picture is a previewed terrain, whose steps need no frames from the worker.
    pub fn is_active(&self) -> bool {
        self.subject.is_some()
    }

    /// Returns the time until the picture will have rested, if the next request is waiting for that.
    pub fn time_until_rest(&self, now: f64) -> Option<Duration> {
        let rests_at = self.subject.as_ref()?.changed_at + REST.as_secs_f64();
        Duration::try_from_secs_f64(rests_at - now).ok()
    }

    /// Takes maps that have arrived from the worker.
    pub fn receive_maps(&mut self, baked: BakedMaps) {
        let Some(Subject { land, .. }) = &mut self.subject else { return };
        if land.has_exact_maps && !baked.is_exact {
            return;
        }
        land.has_exact_maps |= baked.is_exact && *baked.request == land.request;
        self.baked = Some(baked);
        self.update_view();
    }

    /// Takes note of a frame that has arrived. It ends the preview, unless the terrain has moved on since.
    pub fn receive_frame(&mut self, FrameInfo { request, .. }: &FrameInfo) {
        let Some(subject) = &mut self.subject else {
            *self = Self::default();
            return;
        };
        let is_current = request.size == subject.size && Solo::plan(request.solo, &request.scene) == subject.plan;
        if request.wanted == Wanted::ExactFrames && is_current {
            subject.has_frame = true;
            self.view = None;
        }
    }

    /// Points the subject's camera at the newest maps. Maps from before a replay may be of another land altogether, so
    /// the picture then stays as it is until new ones arrive.
    fn update_view(&mut self) {
        if let Some(subject) = &self.subject
            && let Some(baked) = &self.baked
            && !subject.has_frame
            && baked.request.replays == subject.land.key.replays
        {
            self.view = TerrainView::new(baked.maps.clone(), &subject.plan, subject.size);
        }
    }

    /// Returns what the graphics card should draw, or `None` if the newest frame should show.
    pub fn view(&self) -> Option<&TerrainView> {
        self.view.as_ref()
    }

    /// Returns the request that the view's maps answer, if there is a view.
    pub fn request_in_view(&self) -> Option<&Arc<Request>> {
        self.view.as_ref().and(self.baked.as_ref()).map(|baked| &baked.request)
    }
}
