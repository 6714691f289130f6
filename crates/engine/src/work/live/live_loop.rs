//! Turns the newest request into frames, one tick at a time. The loop has no thread and no clock of its own.
//!
//! [`super::states`] describes the passes that a request goes through, and the events that change the loop's state.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use super::{
    Arrow, BakedMaps, Frame, FrameBuffer, FrameInfo, Request, Wanted,
    deadline::{ABANDON_AFTER, Deadline},
    draft_sizer::{DraftSizer, Painted, share_of_work},
    pace::{FrameTimes, MapsPace},
    states::{FrameInk, InkMethod, Next, Pass, Quality, RequestState},
};
use crate::{
    base::geometry::Size,
    model::{
        flow::FlowPlan,
        stack::{Land, LandPlan},
    },
    plan::{Plan, Solo, Subject},
    render::{Alpha, Inked, OnEdit, Output, Pool, RecomputedStages, Renderer, Shortcuts},
};

/// The most buffers that wait to be painted again. That is two for each of four sizes.
const MAX_SPARE_BUFFERS: usize = 8;

// All of these times are measured in frames of the screen.

/// The time for baking the draft of a terrain's maps.
const MAPS_BUDGET: f64 = 3.0;
/// The time within which lines must be traced and drawn, or else later edits show as a sketch first.
const LINES_BUDGET: f64 = 1.75;
/// The sides of a sketch of lines or of a drawing, as a fraction of the full size. Its pixels take most of its time.
const SKETCH_SCALE: f64 = 0.6;
/// The time for which a drawing is stepped between the frames that show it growing.
const DRAWING_SLICE: f64 = 0.55;
/// The time for which any other ink is stepped in one tick. Such ink looks best when complete, so it gets longer.
const REPLAY_SLICE: f64 = 3.75;

/// The frame that one tick tries to make.
struct Attempt {
    request: Arc<Request>,
    pass: Pass,
    /// The request's plan, simplified as far as the pass allows.
    plan: Plan,
    /// The size to paint at. A draft may be smaller than the request.
    size: Size,
    /// Whether the plan has fewer samples than the scene asks for.
    lacks_samples: bool,
    /// Whether the plan's land is on a coarser grid than the scene asks for.
    has_coarse_land: bool,
    /// Whether the plan has lines that are not traced yet.
    must_trace: bool,
    /// Whether a flow shows as a sketch, without a try of its real ink.
    is_sketch: bool,
}

/// The state machine that makes the frames of the live picture. `B` is the buffer that they are painted into.
pub struct LiveLoop<B> {
    renderer: Renderer,
    pool: Pool,
    sizer: DraftSizer,
    maps_pace: MapsPace,
    request: Option<Arc<Request>>,
    request_state: RequestState,
    next: Next,
    ink_method: InkMethod,
    /// The lands of the last tick, before they were made coarse.
    last_lands: Vec<Arc<LandPlan>>,
    /// The value of [`Request::replays`] that was last acted on.
    last_replays: u32,
    spare_buffers: Vec<B>,
    /// The maps that the last tick has baked, until they are taken.
    baked_maps: Option<BakedMaps>,
}

impl<B> Default for LiveLoop<B> {
    fn default() -> Self {
        Self {
            renderer: Renderer::caching_values(),
            pool: Pool::default(),
            sizer: DraftSizer::default(),
            maps_pace: MapsPace::default(),
            request: None,
            request_state: RequestState::NewEdit,
            next: Next::Nothing,
            ink_method: InkMethod::Real,
            last_lands: Vec::new(),
            last_replays: 0,
            spare_buffers: Vec::new(),
            baked_maps: None,
        }
    }
}

impl<B: FrameBuffer> LiveLoop<B> {
    /// Replaces the current request, and starts again with the first pass that it wants.
    pub fn post(&mut self, request: Arc<Request>) {
        let is_edit = self.request.as_ref().is_none_or(|earlier| request.is_edit_of(earlier));
        if self.request.as_ref().is_some_and(|earlier| earlier.size != request.size) {
            self.spare_buffers.clear();
        }
        let has_unshown_edit = is_edit || self.request_state == RequestState::NewEdit;
        self.request_state = if has_unshown_edit { RequestState::NewEdit } else { RequestState::NewStep };
        self.next = if request.wanted == Wanted::ExactFrames { Next::Exact } else { Next::Draft };
        self.request = Some(request);
    }

    /// Returns what the next tick will do.
    pub fn next(&self) -> Next {
        self.next
    }

    /// Takes back a buffer that has been shown, to be painted again.
    pub fn recycle(&mut self, buffer: B) {
        if self.spare_buffers.len() == MAX_SPARE_BUFFERS {
            self.spare_buffers.remove(0);
        }
        self.spare_buffers.push(buffer);
    }

    /// Takes the maps that the last tick has baked, if its request wanted any.
    pub fn take_maps(&mut self) -> Option<BakedMaps> {
        self.baked_maps.take()
    }

    /// Works on the current pass, and returns a frame if there is something new to show.
    pub fn tick(&mut self, deadline: &Deadline) -> Option<Frame<B>> {
        let request = self.request.clone()?;
        let pass = self.begin_pass()?;
        let attempt = self.plan_attempt(request, pass, deadline);
        if !self.bake(&attempt, deadline) {
            return None;
        }
        if attempt.request.wanted == Wanted::Maps {
            self.finish_maps(attempt, deadline);
            return None;
        }
        // Preparing the renderer changes what is cached, so the share has to be measured first.
        let work_share = share_of_work(&self.renderer, &attempt.plan, attempt.size);
        let (ink, recomputed) = self.lay_ink(&attempt, deadline)?;
        let (mut buffer, times) = self.paint(&attempt, deadline)?;
        if pass != Pass::Smooth {
            let Attempt { ref plan, size, .. } = attempt;
            let pixels = buffer.pixels(size)?;
            self.sizer.learn(Painted { plan, size, pixels, times, recomputed, work_share }, deadline);
        }

        let quality = self.quality(&attempt, ink);
        self.note_frame(ink, quality);
        Some(Frame { buffer, info: self.frame_info(attempt.request, ink, quality, recomputed, deadline) })
    }

    /// Ends any wait for a rest, and returns the pass to work on. Returns `None` if the loop is idle.
    fn begin_pass(&mut self) -> Option<Pass> {
        let (next, pass) = match self.next {
            Next::Nothing => return None,
            Next::Draft => (Next::Draft, Pass::Draft),
            Next::ExactAfterRest | Next::Exact => (Next::Exact, Pass::Exact),
            Next::SmoothAfterRest | Next::Smooth => (Next::Smooth, Pass::Smooth),
        };
        self.next = next;
        Some(pass)
    }

    /// Chooses the plan and the size of this tick's frame.
    fn plan_attempt(&mut self, request: Arc<Request>, pass: Pass, deadline: &Deadline) -> Attempt {
        let full_plan = Solo::plan(request.solo, &request.scene);
        let lacks_samples = pass != Pass::Smooth && full_plan.samples > 1;
        let mut plan = match pass {
            Pass::Draft => full_plan.draft(),
            Pass::Exact => Plan { samples: 1, ..full_plan },
            Pass::Smooth => full_plan,
        };
        let has_coarse_land = self.coarsen_new_land(&mut plan, pass);
        let must_trace = self.renderer.must_trace(&plan);
        let is_sketch = self.may_sketch(pass)
            && self.ink_method == InkMethod::Sketch
            && plan.flow.as_ref().is_some_and(|flow| must_trace || !flow.has_lines());
        let size = match pass {
            Pass::Draft if is_sketch && (must_trace || request.scene.is_drawing()) => request.size.scaled(SKETCH_SCALE),
            Pass::Draft if request.wanted == Wanted::Maps => self.maps_pace.size_within(request.size),
            Pass::Draft => {
                let coarseness = self.sizer.choose(&self.renderer, &plan, request.size, deadline);
                plan = plan.with_value_spacing(coarseness.value_spacing());
                coarseness.size(request.size)
            }
            Pass::Exact | Pass::Smooth => request.size,
        };
        Attempt { request, pass, plan, size, lacks_samples, has_coarse_land, must_trace, is_sketch }
    }

    /// Returns whether a pass may show a sketch in place of a flow's ink.
    fn may_sketch(&self, pass: Pass) -> bool {
        pass == Pass::Draft && self.request_state == RequestState::NewEdit
    }

    /// Moves a draft's land to a coarse grid, if the land has just changed and would have to be baked. Returns whether
    /// the plan was changed.
    fn coarsen_new_land(&mut self, plan: &mut Plan, pass: Pass) -> bool {
        let lands = plan.lands();
        let is_changing = lands != self.last_lands || self.request_state == RequestState::NewEdit;
        self.last_lands.clone_from(&lands);
        let would_be_slow = pass == Pass::Draft && is_changing && lands.iter().any(|land| Land::cached(land).is_none());
        if !would_be_slow {
            return false;
        }
        let mut is_coarse = false;
        for source in plan.sources_mut() {
            is_coarse |= source.coarsen_land();
        }
        is_coarse
    }

    /// Bakes the land and the height field. Returns `false` if that was abandoned for a newer edit.
    fn bake(&mut self, attempt: &Attempt, deadline: &Deadline) -> bool {
        let may_abandon = || match attempt.pass {
            // A draft is abandoned only when it is late. A coarse land is always finished, since nothing is quicker.
            Pass::Draft => !attempt.has_coarse_land && deadline.is_past(ABANDON_AFTER),
            Pass::Exact | Pass::Smooth => true,
        };
        self.renderer.bake(&attempt.plan, attempt.size, &|| (deadline.is_superseded)() && may_abandon())
    }

    /// Stores the maps of the terrain that has just been baked, and moves the loop to the state that follows them.
    fn finish_maps(&mut self, attempt: Attempt, deadline: &Deadline) {
        let (maps, is_fine) = self.renderer.terrain_maps(attempt.request.size).expect("only a terrain has maps");
        let is_exact = is_fine && !attempt.has_coarse_land;
        if attempt.pass == Pass::Draft {
            self.maps_pace.record(maps.size.width, (deadline.elapsed)(), deadline.frames(MAPS_BUDGET));
        }
        self.note_frame(FrameInk::Complete, if is_exact { Quality::Final } else { Quality::Approximate });
        self.baked_maps = Some(BakedMaps { request: attempt.request, maps, is_exact });
    }

    /// Prepares the renderer, and lays the real ink or a sketch of it. Returns `None` if there is not yet enough ink to
    /// show, or if a newer edit has made the frame useless.
    fn lay_ink(&mut self, attempt: &Attempt, deadline: &Deadline) -> Option<(FrameInk, RecomputedStages)> {
        if attempt.is_sketch {
            return Some((FrameInk::Sketch, self.lay_sketch(attempt, deadline)));
        }

        // The first frame of a flow also has to get the memory for its ink.
        let lines_budget = if self.renderer.field().is_some() { LINES_BUDGET } else { 1.5 * LINES_BUDGET };
        let recomputed = self.prepare(attempt);
        let inked = self.lay_real_ink(&attempt.request, deadline);
        if self.request_state == RequestState::Shown && (deadline.is_superseded)() {
            return None;
        }
        if attempt.must_trace {
            self.ink_method = if deadline.is_past(lines_budget) { InkMethod::Sketch } else { InkMethod::Real };
        } else if !attempt.plan.flow.as_ref().is_some_and(FlowPlan::has_lines)
            && matches!(inked, Inked::Part | Inked::All)
        {
            self.ink_method = InkMethod::Real;
        }
        match inked {
            Inked::All => Some((FrameInk::Complete, recomputed)),
            Inked::Part => Some((FrameInk::Partial, recomputed)),
            Inked::Nothing | Inked::Little if self.may_sketch(attempt.pass) => {
                self.ink_method = InkMethod::Sketch;
                Some((FrameInk::Sketch, self.lay_sketch(attempt, deadline)))
            }
            Inked::Little if self.request_state == RequestState::NewStep || self.ink_method == InkMethod::Real => {
                Some((FrameInk::Partial, recomputed))
            }
            Inked::Nothing | Inked::Little => None,
        }
    }

    /// Prepares the renderer for the attempt's plan, and restarts bent trails if the request asks for a replay.
    fn prepare(&mut self, attempt: &Attempt) -> RecomputedStages {
        let Attempt { request, plan, size, .. } = attempt;
        let on_edit = if request.is_playing { OnEdit::Bend } else { OnEdit::Replay };
        let recomputed = self.renderer.prepare(plan, *size, size.full_region(), on_edit);
        if self.last_replays != request.replays {
            self.last_replays = request.replays;
            self.renderer.replay_if_bent();
        }
        recomputed
    }

    /// Advances the prepared flow for one slice of time.
    fn lay_real_ink(&mut self, request: &Request, deadline: &Deadline) -> Inked {
        let slice = if request.scene.is_drawing() { DRAWING_SLICE } else { REPLAY_SLICE };
        let stops_for_edit = self.request_state == RequestState::Shown;
        let mut pause = |_| deadline.is_past(slice) || (stops_for_edit && (deadline.is_superseded)());
        self.renderer.advance(&mut pause, &|| (deadline.is_superseded)() && deadline.is_past(ABANDON_AFTER))
    }

    /// Prepares the renderer for a sketch of the attempt's flow, and lays enough of the sketch to show.
    fn lay_sketch(&mut self, attempt: &Attempt, deadline: &Deadline) -> RecomputedStages {
        let Attempt { plan, size, .. } = attempt;
        let sketch = Plan { flow: plan.flow.as_ref().map(FlowPlan::sketch), tracked: None, ..plan.clone() };
        let recomputed = self.renderer.prepare(&sketch, *size, size.full_region(), OnEdit::Replay);
        let until = (deadline.elapsed)() + deadline.frames(DRAWING_SLICE);
        let inked = self.renderer.advance(&mut |_| (deadline.elapsed)() > until, &|| false);
        if inked == Inked::Nothing || attempt.request.scene.is_drawing() {
            // Lines and drawings need all of their ink. A sketch has little, so it is finished regardless of the time.
            self.renderer.advance(&mut |_| false, &|| false);
        }
        recomputed
    }

    /// Paints the prepared picture, and returns it with the times that it took. Returns `None` if it was abandoned: a
    /// draft for taking too long, or any other frame for a newer edit.
    fn paint(&mut self, attempt: &Attempt, deadline: &Deadline) -> Option<(B, FrameTimes)> {
        let Attempt { ref request, pass, size, lacks_samples, has_coarse_land, .. } = *attempt;
        let mut buffer = self.take_buffer(size);
        let pixels = buffer.pixels(size)?;
        let can_be_coarser = !self.sizer.pace.is_coarsest();
        let started = (deadline.elapsed)();
        let paint_time = || (deadline.elapsed)().saturating_sub(started);
        let was_abandoned = AtomicBool::new(false);
        let abort = || {
            let should_abandon = match pass {
                Pass::Draft => can_be_coarser && paint_time() > deadline.frames(ABANDON_AFTER),
                Pass::Exact | Pass::Smooth => (deadline.is_superseded)(),
            };
            if should_abandon {
                was_abandoned.store(true, Relaxed);
            }
            was_abandoned.load(Relaxed)
        };
        let subject = || Subject::on_screen(&request.scene, request.solo);
        let shortcuts = Shortcuts { lacks_samples, has_coarse_land, value_spacing: attempt.plan.value_spacing };
        let output = Output::Color(Alpha::Premultiplied);
        let painting = self.pool.begin(&self.renderer, subject, shortcuts, size.full_region(), output);
        let values_size = attempt.plan.values_size(size);
        let mut coarse_values = None;
        if values_size != size {
            painting.compute_coarse_values(&mut self.renderer, &abort);
            coarse_values = Some((paint_time(), values_size.area()));
        }
        painting.finish(&mut self.renderer, pixels, &abort);

        if was_abandoned.into_inner() {
            if pass == Pass::Draft {
                self.sizer.pace.record_overrun(values_size, paint_time());
                self.renderer.forget_values();
            }
            self.recycle(buffer);
            return None;
        }
        let painting = paint_time().saturating_sub(coarse_values.unwrap_or_default().0);
        Some((buffer, FrameTimes { preparing: started, coarse_values, painting, pixels: size.area() }))
    }

    /// Returns a spare buffer that fits, or else a new one. Spares of other sizes stay, because drafts move between a
    /// few sizes.
    fn take_buffer(&mut self, size: Size) -> B {
        match self.spare_buffers.iter_mut().position(|spare| spare.pixels(size).is_some()) {
            Some(index) => self.spare_buffers.remove(index),
            None => B::new(size),
        }
    }

    /// Judges the frame that has just been painted.
    fn quality(&self, attempt: &Attempt, ink: FrameInk) -> Quality {
        let is_approximate = attempt.size != attempt.request.size
            || attempt.has_coarse_land
            || ink == FrameInk::Sketch
            || self.renderer.has_drafts();
        if is_approximate {
            Quality::Approximate
        } else if attempt.lacks_samples {
            Quality::Unsmoothed
        } else {
            Quality::Final
        }
    }

    /// Moves the loop to the state that follows a frame.
    fn note_frame(&mut self, ink: FrameInk, quality: Quality) {
        self.request_state = RequestState::Shown;
        if ink == FrameInk::Partial {
            // The same pass goes on until all of its ink is laid.
            return;
        }
        self.next = match quality {
            Quality::Approximate => Next::ExactAfterRest,
            Quality::Unsmoothed => Next::SmoothAfterRest,
            Quality::Final => Next::Nothing,
        };
    }

    /// Describes the frame that has just been painted, for the window.
    fn frame_info(
        &self,
        request: Arc<Request>,
        ink: FrameInk,
        quality: Quality,
        recomputed: RecomputedStages,
        deadline: &Deadline,
    ) -> FrameInfo {
        let is_complete = ink == FrameInk::Complete;
        let is_exact = quality == Quality::Final;
        let arrows = match self.renderer.field() {
            Some(field) if request.wants_arrows => Arrow::grid(field),
            _ => Vec::new(),
        };
        let sea_level = self.renderer.sea_level();
        let shortfall = if is_complete { self.renderer.shortfall() } else { None };
        let took = (deadline.elapsed)();
        FrameInfo { request, is_complete, is_exact, took, recomputed, sea_level, arrows, shortfall }
    }
}
