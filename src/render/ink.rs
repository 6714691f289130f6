//! The stages of a flow: its field and its ink, brought from the last picture to the next by the
//! shortest way.

use std::sync::Arc;

use super::lines;
use crate::{
    flow::{Field, FlowPlan, InkLayer, Marks, Particles, Shortfall, lines::Tracer},
    geometry::{Region, Size},
    plan::{StepPlanner, TrackedFlow},
    progress::Abort,
    source::Source,
};

/// In pixels.
const SMALL_LAYER: usize = 1 << 22;

/// What an edit does to fading trails.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Edits {
    /// They are drawn again from the start.
    Replay,
    /// The running particles go on in the new field. In time they settle into what a replay draws.
    Bend,
}

/// How much of a picture's ink is laid.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Inked {
    /// Not enough to show.
    Nothing,
    Part,
    All,
}

pub struct InkStage {
    source: Arc<dyn Source>,
    plan: FlowPlan,
    planner: Option<StepPlanner>,
    size: Size,
    region: Region,
    work: Work,
    layer: InkLayer,
    inked: Inked,

    /// The step from which on bent trails are what a replay draws.
    exact_from: i64,
    /// Whether a step was cut short.
    is_torn: bool,
    /// Whether the layer is ready for lines.
    is_wiped: bool,
}

enum Work {
    Trails(Particles),
    Lines(Tracer),
}

/// What a flow is drawn from, and onto.
#[derive(Clone, Copy)]
pub struct InkInputs<'a> {
    pub source: &'a Arc<dyn Source>,
    pub plan: &'a FlowPlan,
    pub tracked: Option<&'a TrackedFlow>,
    pub size: Size,
    pub region: Region,
}

impl InkStage {
    /// Takes over whatever still holds of `old`.
    pub fn new(old: Option<Self>, inputs: InkInputs) -> Self {
        let InkInputs { source, plan, tracked, size, region } = inputs;
        let mut planner = tracked.cloned().map(StepPlanner::new);
        let guides = old.as_ref().map(|old| old.field().guides().clone()).unwrap_or_default();
        let (old_work, mut layer) = old.map_or_else(Default::default, |old| {
            let has_same_field = old.field().is_made_from(source, &plan.field);
            let moment = |step| plan.field.timeline.at(step as f64);
            (has_same_field.then_some((old.work, moment(old.plan.step) == moment(plan.step))), old.layer)
        });
        let start = match plan.marks {
            Marks::Trails(trails) => trails.first_step(plan.step),
            Marks::Lines(_) => plan.step,
        };
        let work = match (old_work, plan.marks) {
            (Some((Work::Lines(tracer), true)), Marks::Lines(lines)) if *tracer.plan() == lines => Work::Lines(tracer),
            (old_work, marks) => {
                let first = planner.as_mut().map(|planner| planner.at(start));
                let old_field = old_work.filter(|_| first.is_none()).map(|(work, _)| work.into_field());
                let (source, plan) = first.as_ref().map_or((source, plan), |(source, plan)| (source, plan));
                let field =
                    old_field.unwrap_or_else(|| Field::with_guides(source.clone(), plan.field.clone(), start, guides));
                Work::new(field, marks, start)
            }
        };
        layer.cover(region);
        layer.set_pen(plan, size);
        if let Work::Trails(_) = work {
            layer.wipe();
        }
        Self {
            source: source.clone(),
            plan: plan.clone(),
            planner,
            size,
            region,
            work,
            layer,
            inked: Inked::Nothing,
            exact_from: i64::MIN,
            is_torn: false,
            is_wiped: false,
        }
    }

    /// Goes on with the ink that is there, and says whether it could.
    pub fn resume(&mut self, inputs: InkInputs, edits: Edits) -> bool {
        let InkInputs { source, plan, tracked, size, region } = inputs;
        if self.is_torn || self.size != size || self.region != region {
            return false;
        }
        let has_same_field = self.field().is_made_from(source, &plan.field);
        let has_same_plan = has_same_field && self.plan.marks == plan.marks && self.plan.ink == plan.ink;
        let is_unedited = self.tracked() == tracked && (tracked.is_some() || has_same_plan);
        let moment = |step| plan.field.timeline.at(step as f64);
        match (&mut self.work, plan.marks) {
            (Work::Lines(_), _) if is_unedited && moment(self.plan.step) == moment(plan.step) => {}
            (Work::Trails(particles), Marks::Trails(trails)) => {
                let first = trails.first_step(plan.step);
                let is_on_the_way = (first..=plan.step).contains(&particles.next_step());
                let may_bend = edits == Edits::Bend && trails.is_stream() && particles.plan().is_stream();
                if !is_on_the_way || !(is_unedited || may_bend) {
                    return false;
                }
                if !is_unedited {
                    let guides = particles.field().guides().clone();
                    let new_field =
                        || Field::with_guides(source.clone(), plan.field.clone(), particles.next_step(), guides);
                    particles.bend((!has_same_field).then(new_field), trails);
                    self.layer.set_pen(plan, size);
                    self.exact_from = plan.step + (plan.step - first);
                    self.planner = tracked.cloned().map(StepPlanner::new);
                }
            }
            _ => return false,
        }
        self.source = source.clone();
        self.plan.clone_from(plan);
        true
    }

    fn tracked(&self) -> Option<&TrackedFlow> {
        self.planner.as_ref().map(|planner| &planner.tracked)
    }

    /// Starts again if edits have bent the trails, so that they are just what their plan draws.
    pub fn unbent(self) -> Self {
        if self.plan.step >= self.exact_from {
            return self;
        }
        let source = self.source.clone();
        let plan = self.plan.clone();
        let tracked = self.tracked().cloned();
        let inputs =
            InkInputs { source: &source, plan: &plan, tracked: tracked.as_ref(), size: self.size, region: self.region };
        Self::new(Some(self), inputs)
    }

    /// See [`super::Renderer::advance`].
    pub fn advance(&mut self, pause: &mut dyn FnMut(f64) -> bool, abort: Abort) -> Inked {
        let goal = self.plan.step;
        match &mut self.work {
            Work::Lines(_) if self.inked == Inked::All => {}
            Work::Lines(tracer) => {
                // Another thread wipes the layer meanwhile, unless both at once would take too much memory.
                let wipes_early = self.region.size().area() <= SMALL_LAYER;
                let is_traced = rayon::in_place_scope(|scope| {
                    if wipes_early && !std::mem::replace(&mut self.is_wiped, true) {
                        scope.spawn(|_| self.layer.wipe());
                    }
                    tracer.advance(&mut || pause(0.0) || abort())
                });
                if is_traced {
                    if !std::mem::take(&mut self.is_wiped) {
                        self.layer.wipe();
                    }
                    lines::draw(tracer, &self.plan, &mut self.layer, abort);
                    self.inked = if abort() { Inked::Nothing } else { Inked::All };
                }
            }
            Work::Trails(particles) => {
                let fade = i64::from(particles.plan().fade);
                // A step that lays ink takes about four times as long as one that does not.
                let work_from = |step: i64| {
                    (goal - step + 3 * if fade == 0 { goal - step } else { (goal - step).min(fade) }) as f64
                };
                let all_work = work_from(particles.next_step());
                let mut has_inks = false;
                while particles.next_step() < goal && !self.is_torn {
                    let stepped = self.planner.as_mut().map(|planner| planner.update(particles));
                    if let Some(plan) = &stepped {
                        self.layer.set_pen(plan, self.size);
                    }
                    // An image's own colors may move with the noise.
                    let own_inks = particles.field().guides().own_inks();
                    if !std::mem::replace(&mut has_inks, true) || own_inks.is_some() || stepped.is_some() {
                        self.layer.set_inks(&stepped.as_ref().unwrap_or(&self.plan).ink.inks(own_inks));
                    }
                    // Strokes that will have faded by the goal need not be laid.
                    let shows = fade == 0 || particles.next_step() >= goal - fade;
                    self.layer.age();
                    particles.step(shows.then_some(&mut self.layer), abort);
                    self.is_torn = abort();
                    if shows && !self.is_torn {
                        self.inked = Inked::Part;
                    }
                    if pause(1.0 - work_from(particles.next_step()) / all_work) {
                        break;
                    }
                }
                if particles.next_step() == goal && !self.is_torn {
                    return Inked::All;
                }
            }
        }
        self.inked
    }

    /// Of ink that is all laid.
    pub fn shortfall(&self) -> Option<Shortfall> {
        match &self.work {
            Work::Lines(tracer) if tracer.is_cut_short() => Some(Shortfall::TooIntricate),
            Work::Trails(particles) if !particles.plan().is_stream() && self.plan.step == 0 => None,
            _ => self.layer.is_blank().then_some(Shortfall::Blank),
        }
    }

    pub fn layer(&self) -> &InkLayer {
        &self.layer
    }

    pub fn field(&self) -> &Field {
        match &self.work {
            Work::Trails(particles) => particles.field(),
            Work::Lines(tracer) => tracer.field(),
        }
    }
}

impl Work {
    fn new(mut field: Field, marks: Marks, start: i64) -> Self {
        field.go_to(start);
        match marks {
            Marks::Trails(trails) => Self::Trails(Particles::new(field, trails, start)),
            Marks::Lines(lines) => Self::Lines(Tracer::new(field, lines)),
        }
    }

    fn into_field(self) -> Field {
        match self {
            Self::Trails(particles) => particles.into_field(),
            Self::Lines(tracer) => tracer.into_field(),
        }
    }
}
