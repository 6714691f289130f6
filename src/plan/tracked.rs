//! Trails whose scene has tracks. Each step then has a source and a plan of its own.

use std::sync::Arc;

use super::{flow, source};
use crate::{
    flow::{Field, FlowPlan, Marks, Particles, Style},
    memo::Memo,
    scene::{ExportSettings, Named, Scene},
    source::Source,
    stack::{SourcePlan, Stack},
};

/// All of a scene that bears on its trails, at any step.
#[derive(Debug, Clone, PartialEq)]
pub struct TrackedFlow(Arc<Scene>);

impl TrackedFlow {
    /// `None` if one plan serves for all steps.
    pub fn of(scene: &Scene) -> Option<Self> {
        if scene.flow.style != Style::Trails || scene.tracks.is_empty() {
            return None;
        }
        // The frames of one animation have to share this, so that each goes on from the last.
        let mut scene = Scene { export: ExportSettings::default(), ..scene.posed(0.0).timeless() };
        scene.flow.steps = 0;
        Some(Self(Arc::new(scene)))
    }
}

/// Plans each step in turn, and builds a source again only if a track has changed it.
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
        let new_field = || Field::with_guides(source.clone(), plan.field.clone(), step, old.guides().clone());
        let field = (!old.is_made_from(&source, &plan.field)).then(new_field);
        if let Marks::Trails(trails) = plan.marks {
            particles.steer(field, trails);
        }
        plan
    }

    pub fn at(&mut self, step: i64) -> (Arc<dyn Source>, FlowPlan) {
        let scene = self.tracked.0.posed(step as f64);
        let source_plan = source::of(&scene, Named::Height, false);
        let source = self.source.get(&source_plan, |plan| plan.build_from(&mut self.last_stack));
        (source.clone(), flow::at(&scene, step))
    }
}
