//! Turns the newest request into frames, a tick at a time. It has no thread and no clock.
//!
//! A request first gets a draft, which has nearly the exact values, and is as coarse as it must be to arrive in time.
//! If that was not exact, the exact picture follows once the hand rests. A scene's further samples come last.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use serde::{Deserialize, Serialize};

use super::{Arrow, Frame, FrameBuffer, FrameInfo, Request, deadline::Deadline, pace::Pace};
use crate::{
    flow::FlowPlan,
    geometry::Size,
    plan::{Plan, Solo},
    render::{Alpha, Edits, Inked, Redone, Renderer},
    stack::{Land, LandPlan, LayerSet},
};

// These times are in frames of the screen.
/// How long painting may take under the hand, and while merely playing.
const EDIT_BUDGET: f64 = 0.8;
const PLAY_BUDGET: f64 = 1.0;
/// A flow is replayed when its size changes, so it goes coarse only as a last resort.
const FLOW_BUDGET: f64 = 3.75;
/// New colors alone are worth a longer wait, because going coarse would throw away the values.
const RECOLOR_BUDGET: f64 = 1.5;
/// How long a drawing is stepped between the frames that show it growing.
const DRAWING_SLICE: f64 = 0.55;
/// Other ink is best shown whole, and so gets longer.
const REPLAY_SLICE: f64 = 3.75;
/// Work that has run this long gives way to a newer edit, or to a coarser try.
const PATIENCE: f64 = 6.0;

/// What the next tick does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Next {
    Nothing,
    Draft,
    /// The driver first waits for the hand to rest.
    ExactAfterRest,
    Exact,
    /// The same wait, and then all of the scene's samples.
    SmoothAfterRest,
    Smooth,
}

pub struct LiveLoop<B> {
    renderer: Renderer,
    pace: Pace,
    request: Option<Arc<Request>>,
    next: Next,
    /// Whether an edit has had no frame yet, and whether the request in hand has had one.
    has_unshown_edit: bool,
    has_shown_request: bool,
    /// Set once a replay has been too slow to follow the hand, and until the real ink shows.
    is_sketching: bool,
    is_slow_to_recolor: bool,
    last_land: Option<Arc<LandPlan>>,
    replays: u32,
    spare_buffers: Vec<B>,
}

impl<B> Default for LiveLoop<B> {
    fn default() -> Self {
        Self {
            renderer: Renderer::keeping_values(),
            pace: Pace::default(),
            request: None,
            next: Next::Nothing,
            has_unshown_edit: false,
            has_shown_request: false,
            is_sketching: false,
            is_slow_to_recolor: false,
            last_land: None,
            replays: 0,
            spare_buffers: Vec::new(),
        }
    }
}

impl<B: FrameBuffer> LiveLoop<B> {
    pub fn post(&mut self, request: Arc<Request>) {
        self.has_unshown_edit |= self.request.as_ref().is_none_or(|earlier| request.is_edit_of(earlier));
        self.has_shown_request = false;
        self.request = Some(request);
        self.next = Next::Draft;
    }

    pub fn next(&self) -> Next {
        self.next
    }

    /// Takes back a buffer that has been shown, to be painted again.
    pub fn recycle(&mut self, buffer: B) {
        self.spare_buffers.push(buffer);
    }

    /// `None` if there is nothing new to show yet.
    pub fn tick(&mut self, deadline: &Deadline) -> Option<Frame<B>> {
        let request = self.request.clone().filter(|_| self.next != Next::Nothing)?;
        self.next = match self.next {
            Next::ExactAfterRest => Next::Exact,
            Next::SmoothAfterRest => Next::Smooth,
            next => next,
        };
        let mut plan = Solo::plan(request.solo, &request.scene);
        let lacks_samples = self.next != Next::Smooth && std::mem::replace(&mut plan.samples, 1) > 1;
        if self.next == Next::Draft {
            plan = plan.draft();
        }
        let has_coarse_land = self.coarsen_new_land(&mut plan);
        let size = self.size_for(&plan, request.size, deadline);
        // A draft gives way only to an edit, and only once it is late.
        let is_draft = self.next == Next::Draft;
        let gives_way = || (deadline.is_superseded)() && (!is_draft || !has_coarse_land && deadline.is_past(PATIENCE));
        if !self.renderer.bake(&plan, size, &gives_way) {
            return None;
        }

        let work = self.share_of_work(&plan, size);
        let may_sketch = self.next == Next::Draft && self.has_unshown_edit && plan.flow.is_some();
        let mut redone = Redone::default();
        let mut inked = Inked::Nothing;
        if !(may_sketch && self.is_sketching) {
            redone = self.prepare(&request, &plan, size);
            inked = self.lay_ink(&request, deadline);
        }
        if self.has_shown_request && (deadline.is_superseded)() || inked == Inked::Nothing && !may_sketch {
            return None;
        }
        self.is_sketching = inked == Inked::Nothing;
        if self.is_sketching {
            redone = self.lay_sketch(&plan, size, deadline);
        }

        let buffer = self.paint(size, redone, work, deadline)?;
        let is_complete = inked == Inked::All;
        let is_sharp = size == request.size && !self.is_sketching && !self.renderer.has_drafts() && !has_coarse_land;
        let is_exact = is_sharp && !lacks_samples;
        if is_complete || self.is_sketching {
            self.next = match (is_sharp, is_exact) {
                (_, true) => Next::Nothing,
                (true, false) => Next::SmoothAfterRest,
                (false, _) => Next::ExactAfterRest,
            };
        }
        self.has_unshown_edit = false;
        self.has_shown_request = true;

        let arrows = self.renderer.field().filter(|_| request.wants_arrows).map(Arrow::grid).unwrap_or_default();
        let sea_level = self.renderer.sea_level();
        let shortfall = self.renderer.shortfall().filter(|_| is_complete);
        let took = (deadline.elapsed)();
        Some(Frame {
            buffer,
            info: FrameInfo { request, is_complete, is_exact, took, redone, sea_level, arrows, shortfall },
        })
    }

    /// A land that has just changed is drafted on a coarse grid. Says whether it is.
    fn coarsen_new_land(&mut self, plan: &mut Plan) -> bool {
        let land = plan.land();
        let is_new = std::mem::replace(&mut self.last_land, land.clone()) != land;
        let is_slow = self.next == Next::Draft
            && (is_new || self.has_unshown_edit)
            && land.is_some_and(|land| Land::known(&land).is_none());
        is_slow && plan.sources_mut().fold(false, |any, source| source.coarsen_land() | any)
    }

    fn size_for(&mut self, plan: &Plan, full: Size, deadline: &Deadline) -> Size {
        let is_recolored = self.renderer.has_values(plan, full) && (plan.flow.is_some() || !self.is_slow_to_recolor);
        if self.next != Next::Draft || is_recolored {
            return full;
        }
        let budget = match plan.flow {
            Some(_) => FLOW_BUDGET,
            None if self.has_unshown_edit => EDIT_BUDGET,
            None => PLAY_BUDGET,
        };
        let budget = deadline.allowed.mul_f64(budget);
        // Going coarse would throw away the layers that an edit has left as they were.
        let work = self.share_of_work(plan, full);
        if work < 1.0 && self.pace.time_for(full).mul_f64(work) <= budget.mul_f64(RECOLOR_BUDGET) {
            return full;
        }
        self.pace.size_within(full, budget)
    }

    /// About how much of a whole frame's work is left, with the layers that are kept.
    fn share_of_work(&self, plan: &Plan, size: Size) -> f64 {
        plan.cost(self.renderer.kept_layers(plan, size)) / plan.cost(LayerSet::default())
    }

    fn prepare(&mut self, request: &Request, plan: &Plan, size: Size) -> Redone {
        let edits = if request.is_playing { Edits::Bend } else { Edits::Replay };
        let redone = self.renderer.prepare(plan, size, size.whole(), edits);
        if std::mem::replace(&mut self.replays, request.replays) != request.replays {
            self.renderer.unbend();
        }
        redone
    }

    fn lay_ink(&mut self, request: &Request, deadline: &Deadline) -> Inked {
        let slice = if request.scene.is_drawing() { DRAWING_SLICE } else { REPLAY_SLICE };
        // A request that has had a frame yields to an edit at once.
        let yields = self.has_shown_request;
        let mut pause = |_| deadline.is_past(slice) || (yields && (deadline.is_superseded)());
        self.renderer.advance(&mut pause, &|| (deadline.is_superseded)() && deadline.is_past(PATIENCE))
    }

    fn lay_sketch(&mut self, plan: &Plan, size: Size, deadline: &Deadline) -> Redone {
        let sketch = Plan { flow: plan.flow.as_ref().map(FlowPlan::sketch), tracked: None, ..plan.clone() };
        let redone = self.renderer.prepare(&sketch, size, size.whole(), Edits::Replay);
        let until = (deadline.elapsed)() + deadline.allowed.mul_f64(DRAWING_SLICE);
        if self.renderer.advance(&mut |_| (deadline.elapsed)() > until, &|| false) == Inked::Nothing {
            // Lines show only once all are traced, and a sketch has few.
            self.renderer.advance(&mut |_| false, &|| false);
        }
        redone
    }

    /// `None` if it was given up: a draft for taking too long, or an exact frame for a newer edit.
    fn paint(&mut self, size: Size, redone: Redone, work: f64, deadline: &Deadline) -> Option<B> {
        let mut buffer = self.take_buffer(size);
        let is_draft = self.next == Next::Draft;
        let may_go_coarser = !self.pace.is_coarsest();
        let started = (deadline.elapsed)();
        let took = || (deadline.elapsed)().saturating_sub(started);
        let was_cut = AtomicBool::new(false);
        let abort = || {
            let is_late = || may_go_coarser && took() > deadline.allowed.mul_f64(PATIENCE);
            let gives_up = if is_draft { is_late() } else { (deadline.is_superseded)() };
            was_cut.fetch_or(gives_up, Relaxed) || gives_up
        };
        self.renderer.paint(size.whole(), buffer.pixels(size)?, Alpha::Premultiplied, &abort);

        if was_cut.into_inner() {
            if is_draft {
                self.pace.note_overrun(size, took());
                self.renderer.forget_values();
            }
            self.recycle(buffer);
            return None;
        }

        if self.next == Next::Smooth {
            return Some(buffer);
        }
        // A frame of kept values says nothing of what new ones cost.
        if redone.values {
            if is_draft {
                self.pace.note(size, took().div_f64(work));
            }
            self.is_slow_to_recolor &= !redone.source;
        } else {
            self.is_slow_to_recolor |= took() > deadline.allowed.mul_f64(RECOLOR_BUDGET);
        }
        Some(buffer)
    }

    /// A spare that fits, or else a new one. The newest spare may still be uploading, so it is kept
    /// either way.
    fn take_buffer(&mut self, size: Size) -> B {
        let spares = &mut self.spare_buffers;
        if let Some(index) = spares.iter_mut().position(|spare| spare.pixels(size).is_some()) {
            return spares.remove(index);
        }
        spares.drain(..spares.len().saturating_sub(1));
        B::new(size)
    }
}
