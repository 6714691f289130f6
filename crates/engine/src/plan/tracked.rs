//! Plans trails whose scene has tracks. Each step then has a source and a plan of its own.

use std::sync::Arc;

use super::{flow, source};
use crate::{
    base::memo::Memo,
    model::{
        flow::{Field, FlowPlan, Marks, Particles, Style},
        source::Source,
        stack::{SourcePlan, Stack},
    },
    scene::{ExportSettings, Named, Scene},
};

/// The parts of a scene that its trails depend on, at any step.
#[derive(Debug, Clone, PartialEq)]
pub struct TrackedFlow(Arc<Scene>);

impl TrackedFlow {
    /// Returns the scene's tracked flow, or `None` if one plan serves for all steps.
    pub fn of(scene: &Scene) -> Option<Self> {
        if scene.flow.style != Style::Trails || scene.tracks.is_empty() {
            return None;
        }
        // The frames of one animation must get equal values here, so that each can go on from the one before.
        let mut scene = Scene { export: ExportSettings::default(), ..scene.posed(0.0).without_playhead() };
        scene.flow.steps = 0;
        Some(Self(Arc::new(scene)))
    }
}

/// A planner of one step after another, which builds a source again only if a track has changed it.
pub struct StepPlanner {
    pub tracked: TrackedFlow,
    source: Memo<SourcePlan, Arc<dyn Source>>,
    last_stack: Option<Arc<Stack>>,
}

impl StepPlanner {
    pub fn new(tracked: TrackedFlow) -> Self {
        Self { tracked, source: Memo::default(), last_stack: None }
    }

    /// Gives the particles the field and the brush of their next step, and returns its plan.
    pub fn update(&mut self, particles: &mut Particles) -> FlowPlan {
        let step = particles.next_step();
        let (source, plan) = self.at(step);
        let old = particles.field();
        let field = if old.is_made_from(&source, &plan.field) {
            None
        } else {
            Some(Field::with_guides(source.clone(), plan.field.clone(), step, old.guides().clone()))
        };
        if let Marks::Trails(trails) = plan.marks {
            particles.steer(field, trails);
        }
        plan
    }

    /// Returns the source and the plan of `step`.
    pub fn at(&mut self, step: i64) -> (Arc<dyn Source>, FlowPlan) {
        let scene = self.tracked.0.posed(step as f64);
        let source_plan = source::of(&scene, Named::Height, false);
        let source = self.source.get(&source_plan, |plan| plan.build_from(&mut self.last_stack));
        (source.clone(), flow::at(&scene, step))
    }
}
