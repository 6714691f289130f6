//! Caches a flow's field and its ink, and brings them from one picture to the next with the least work.
//!
//! For each new plan, the renderer first tries [`InkStage::resume`], which goes on with the ink that is there. If that
//! ink is stale, [`InkStage::new`] starts again, and reuses the old field and the old memory where it can.
//! [`InkStage::advance`] then lays the ink, a little at a time if the caller wishes.
//!
//! | Marks | States of the ink layer, in order | After an abort |
//! |---|---|---|
//! | trails ([`TrailsState`]) | `Empty`, `Partial` | `Torn`, which can't be resumed |
//! | lines ([`LinesState`]) | `Stale`, `Empty`, `Complete` | `Stale` again, if drawing had begun |

use std::sync::Arc;

use super::draw_lines;
use crate::{
    base::{
        geometry::{Region, Size},
        progress::Abort,
    },
    model::{
        flow::{Field, FlowPlan, InkLayer, Marks, Particles, Shortfall, lines::Tracer},
        source::Source,
    },
    plan::{StepPlanner, TrackedFlow},
};

/// The area, in pixels, of the largest layer that is wiped while lines are still being traced. For a larger one, doing
/// both at once would take too much memory.
const MAX_AREA_WIPED_EARLY: usize = 1 << 22;

/// What an edit does to fading trails.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OnEdit {
    /// The trails are drawn again from the start.
    Replay,
    /// The running particles go on in the new field. In time their trails settle into what a replay draws.
    Bend,
}

/// How much of a picture's ink is laid.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Inked {
    /// There is not enough ink to show.
    Nothing,
    /// A drawing has less than half of its ink, so a sketch looks more like it.
    Little,
    /// There is enough ink to show, but more is to come.
    Part,
    /// The ink is complete.
    All,
}

/// A flow's ink, with the inputs that it is drawn from and the work that is drawing it.
pub struct InkStage {
    source: Arc<dyn Source>,
    plan: FlowPlan,
    /// The planner of each step, if tracks change the flow over time.
    planner: Option<StepPlanner>,
    size: Size,
    region: Region,
    work: Work,
    layer: InkLayer,
}

/// The work that lays the ink. It owns the field.
enum Work {
    Trails(Trails),
    Lines(Lines),
}

/// Particles that lay their ink one step at a time.
struct Trails {
    particles: Particles,
    state: TrailsState,
    /// The first step at which trails that an edit has bent are what a replay draws. `None` if they were never bent.
    bent_until: Option<i64>,
}

/// What the ink layer holds of a flow's trails.
///
/// No state means "complete", because playing moves the goal. Trails are complete whenever the particles have reached
/// the plan's step, unless they are torn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum TrailsState {
    /// The layer is blank. The particles may have moved, but only in steps whose ink would have faded.
    Empty,
    /// The layer holds the ink of all steps so far.
    Partial,
    /// A step was aborted midway, so the particles can't go on. The payload is the ink that was laid before that step.
    Torn(Inked),
}

/// Lines that are all traced first, and then drawn at once.
struct Lines {
    tracer: Tracer,
    state: LinesState,
}

/// What the ink layer holds of a flow's lines.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum LinesState {
    /// The layer may hold an earlier picture or an aborted drawing, and has to be wiped.
    Stale,
    /// The layer is blank, and ready for the lines.
    Empty,
    /// The layer holds all the lines.
    Complete,
}

/// What a flow is drawn from, and the part of the picture that it is drawn onto.
#[derive(Clone, Copy)]
pub struct InkInputs<'a> {
    pub source: &'a Arc<dyn Source>,
    pub plan: &'a FlowPlan,
    pub tracked: Option<&'a TrackedFlow>,
    /// The size of the full picture.
    pub size: Size,
    pub region: Region,
}

impl InkStage {
    /// Starts a flow from its first step, and reuses the parts of `old` that are still valid.
    pub fn new(old: Option<Self>, inputs: InkInputs) -> Self {
        let InkInputs { source, plan, tracked, size, region } = inputs;
        let mut planner = tracked.cloned().map(StepPlanner::new);
        let guides = old.as_ref().map(|old| old.field().guides().clone()).unwrap_or_default();
        let start = match plan.marks {
            Marks::Trails(trails) => trails.first_step(plan.step),
            Marks::Lines(_) => plan.step,
        };
        let (reused_work, mut layer) = match old {
            Some(old) => old.into_reusable_parts(inputs, start),
            None => (None, InkLayer::default()),
        };
        let work = reused_work.unwrap_or_else(|| {
            let (first_source, first_field) = match &mut planner {
                Some(planner) => {
                    let (first_source, first_plan) = planner.at(start);
                    (first_source, first_plan.field)
                }
                None => (source.clone(), plan.field.clone()),
            };
            Work::new(Field::unread(first_source, first_field, guides), plan.marks, start)
        });
        layer.cover(region);
        layer.set_pen(plan, size);
        if let Work::Trails(_) = work {
            layer.wipe();
        }
        Self { source: source.clone(), plan: plan.clone(), planner, size, region, work, layer }
    }

    /// Takes the stage apart, and returns its layer. If its traced lines or its field suit the new `inputs`, it also
    /// returns work that starts from them at the step `start`.
    fn into_reusable_parts(self, inputs: InkInputs, start: i64) -> (Option<Work>, InkLayer) {
        let InkInputs { source, plan, tracked, .. } = inputs;
        if !self.field().is_made_from(source, &plan.field) {
            return (None, self.layer);
        }
        let has_same_moment = self.is_at_moment_of(plan);
        let work = match (self.work, plan.marks) {
            (Work::Lines(old), Marks::Lines(lines_plan)) if has_same_moment && *old.tracer.plan() == lines_plan => {
                Some(Work::Lines(Lines { tracer: old.tracer, state: LinesState::Stale }))
            }
            // A tracked flow starts in the field of its first step, which may be a different one.
            _ if tracked.is_some() => None,
            (old, marks) => Some(Work::new(old.into_field(), marks, start)),
        };
        (work, self.layer)
    }

    /// Adopts new inputs if the ink that is already laid can lead to their picture. Returns `false`, and changes
    /// nothing, if that ink is stale.
    pub fn resume(&mut self, inputs: InkInputs, on_edit: OnEdit) -> bool {
        let InkInputs { source, plan, tracked, size, region } = inputs;
        if self.size != size || self.region != region {
            return false;
        }
        let has_same_field = self.field().is_made_from(source, &plan.field);
        let has_same_plan = has_same_field && self.plan.marks == plan.marks && self.plan.ink == plan.ink;
        let is_unedited = self.tracked() == tracked && (tracked.is_some() || has_same_plan);
        let has_same_moment = self.is_at_moment_of(plan);
        match (&mut self.work, plan.marks) {
            (Work::Lines(_), _) if is_unedited && has_same_moment => {}
            (Work::Trails(Trails { particles, state, bent_until }), Marks::Trails(trails_plan)) => {
                let first_step = trails_plan.first_step(plan.step);
                let can_reach_goal = !state.is_torn() && (first_step..=plan.step).contains(&particles.next_step());
                let may_bend = on_edit == OnEdit::Bend && trails_plan.is_stream() && particles.plan().is_stream();
                if !can_reach_goal || !(is_unedited || may_bend) {
                    return false;
                }
                if !is_unedited {
                    let new_field = if has_same_field {
                        None
                    } else {
                        let guides = particles.field().guides().clone();
                        Some(Field::with_guides(source.clone(), plan.field.clone(), particles.next_step(), guides))
                    };
                    particles.bend(new_field, trails_plan);
                    *bent_until = Some(plan.step + (plan.step - first_step));
                    self.layer.set_pen(plan, size);
                    self.planner = tracked.cloned().map(StepPlanner::new);
                }
            }
            _ => return false,
        }
        self.source = source.clone();
        self.plan.clone_from(plan);
        true
    }

    /// Returns whether this stage has traced the lines of `plan`, or has begun to, given that the source is the same.
    pub fn has_lines_of(&self, plan: &FlowPlan) -> bool {
        plan.has_lines() && self.plan.field == plan.field && self.plan.marks == plan.marks && self.is_at_moment_of(plan)
    }

    /// Returns whether this stage's step and that of `plan` are the same moment on the timeline of `plan`.
    fn is_at_moment_of(&self, plan: &FlowPlan) -> bool {
        let moment = |step: i64| plan.field.timeline.at(step as f64);
        moment(self.plan.step) == moment(plan.step)
    }

    fn tracked(&self) -> Option<&TrackedFlow> {
        self.planner.as_ref().map(|planner| &planner.tracked)
    }

    /// Starts again if edits have bent the trails, so that they become exactly what their plan draws.
    pub fn restarted_if_bent(self) -> Self {
        let is_bent = match &self.work {
            Work::Trails(trails) => trails.bent_until.is_some_and(|end| self.plan.step < end),
            Work::Lines(_) => false,
        };
        if !is_bent {
            return self;
        }
        let source = self.source.clone();
        let plan = self.plan.clone();
        let tracked = self.tracked().cloned();
        let inputs =
            InkInputs { source: &source, plan: &plan, tracked: tracked.as_ref(), size: self.size, region: self.region };
        Self::new(Some(self), inputs)
    }

    /// Lays more of the ink. [`super::Renderer::advance`] explains `pause` and `abort`.
    pub fn advance(&mut self, pause: &mut dyn FnMut(f64) -> bool, abort: Abort) -> Inked {
        let Self { plan, planner, size, region, work, layer, .. } = self;
        match work {
            Work::Trails(trails) => trails.advance(plan, planner.as_mut(), layer, *size, pause, abort),
            Work::Lines(lines) => lines.advance(plan, layer, *region, pause, abort),
        }
    }

    /// Returns how the ink falls short of its plan, if it does. The ink must be complete.
    pub fn shortfall(&self) -> Option<Shortfall> {
        match &self.work {
            Work::Lines(lines) if lines.tracer.is_cut_short() => Some(Shortfall::TooIntricate),
            // A drawing is meant to be blank before its first step.
            Work::Trails(trails) if !trails.particles.plan().is_stream() && self.plan.step == 0 => None,
            _ => self.layer.is_blank().then_some(Shortfall::Blank),
        }
    }

    pub fn layer(&self) -> &InkLayer {
        &self.layer
    }

    pub fn field(&self) -> &Field {
        match &self.work {
            Work::Trails(trails) => trails.particles.field(),
            Work::Lines(lines) => lines.tracer.field(),
        }
    }
}

impl Work {
    /// Starts the work for `marks` at the step `start`. For trails, the caller has to wipe the layer.
    fn new(mut field: Field, marks: Marks, start: i64) -> Self {
        match marks {
            Marks::Trails(plan) => {
                let particles = Particles::unborn(field, plan, start);
                Self::Trails(Trails { particles, state: TrailsState::Empty, bent_until: None })
            }
            Marks::Lines(plan) => {
                field.go_to(start);
                Self::Lines(Lines { tracer: Tracer::new(field, plan), state: LinesState::Stale })
            }
        }
    }

    fn into_field(self) -> Field {
        match self {
            Self::Trails(trails) => trails.particles.into_field(),
            Self::Lines(lines) => lines.tracer.into_field(),
        }
    }
}

impl TrailsState {
    fn is_torn(self) -> bool {
        matches!(self, Self::Torn(_))
    }

    /// Returns how much ink there is to show, for trails that are not complete.
    fn inked(self) -> Inked {
        match self {
            Self::Empty => Inked::Nothing,
            Self::Partial => Inked::Part,
            Self::Torn(inked) => inked,
        }
    }
}

impl Trails {
    /// Steps the particles toward the step of `plan`, and lays their ink on `layer`.
    fn advance(
        &mut self,
        plan: &FlowPlan,
        mut planner: Option<&mut StepPlanner>,
        layer: &mut InkLayer,
        size: Size,
        pause: &mut dyn FnMut(f64) -> bool,
        abort: Abort,
    ) -> Inked {
        let particles = &mut self.particles;
        particles.spawn(abort);
        if abort() {
            return self.state.inked();
        }
        let goal = plan.step;
        let fade = i64::from(particles.plan().fade);
        // A step that lays ink takes about four times as long as one that does not.
        let work_from = |step: i64| {
            let steps = goal - step;
            let inking_steps = if fade == 0 { steps } else { steps.min(fade) };
            (steps + 3 * inking_steps) as f64
        };
        let total_work = work_from(particles.next_step());
        let mut is_first_step = true;
        while particles.next_step() < goal && !self.state.is_torn() {
            let mut step_plan = None;
            if let Some(planner) = &mut planner {
                let tracked_plan = planner.update(particles);
                layer.set_pen(&tracked_plan, size);
                step_plan = Some(tracked_plan);
            }
            // The inks can change at any step if they are tracked, or if they are the colors of an image that moves.
            let image_inks = particles.field().guides().own_inks();
            if is_first_step || image_inks.is_some() || step_plan.is_some() {
                layer.set_inks(&step_plan.as_ref().unwrap_or(plan).ink.inks(image_inks));
            }
            is_first_step = false;

            // Strokes that will have faded by the goal need not be laid.
            let lays_ink = fade == 0 || particles.next_step() >= goal - fade;
            layer.age();
            particles.step(lays_ink.then_some(&mut *layer), abort);
            if abort() {
                self.state = TrailsState::Torn(self.state.inked());
            } else if lays_ink {
                self.state = TrailsState::Partial;
            }
            if pause(1.0 - work_from(particles.next_step()) / total_work) {
                break;
            }
        }
        match self.state.inked() {
            _ if particles.next_step() == goal && !self.state.is_torn() => Inked::All,
            Inked::Part if fade == 0 && 2 * particles.next_step() < goal => Inked::Little,
            inked => inked,
        }
    }
}

impl Lines {
    /// Traces more of the lines. When all are traced, it draws them on `layer`, which covers `region`.
    fn advance(
        &mut self,
        plan: &FlowPlan,
        layer: &mut InkLayer,
        region: Region,
        pause: &mut dyn FnMut(f64) -> bool,
        abort: Abort,
    ) -> Inked {
        if self.state == LinesState::Complete {
            return Inked::All;
        }
        let wipes_early = self.state == LinesState::Stale && region.size().area() <= MAX_AREA_WIPED_EARLY;
        let is_traced = rayon::in_place_scope(|scope| {
            if wipes_early {
                // Another thread wipes the layer while this one traces.
                scope.spawn(|_| layer.wipe());
                self.state = LinesState::Empty;
            }
            self.tracer.advance(&mut || pause(0.0) || abort())
        });
        if !is_traced {
            return Inked::Nothing;
        }

        if self.state == LinesState::Stale {
            layer.wipe();
        }
        draw_lines::draw(&self.tracer, plan, layer, abort);
        if abort() {
            self.state = LinesState::Stale;
            return Inked::Nothing;
        }
        self.state = LinesState::Complete;
        Inked::All
    }
}
