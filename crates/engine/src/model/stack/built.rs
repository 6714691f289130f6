//! A stack that is built from its plan and is ready to sample.

use std::sync::Arc;

use super::{
    Canvas, Content, Derived, Land, LayerId, SourcePlan, form::Form, gullies::Gullies, noise_layer::NoiseLayer,
};

/// The largest magnitude of the stack's value. Each blend is clamped to it, so that none overflows.
pub(super) const MAX_SUM: f64 = 1e6;

/// A plan of layers, with the noises, forms and land that are needed to sample it.
#[derive(Debug, Clone)]
pub struct Stack {
    pub(super) plan: SourcePlan,
    /// The body of each layer, indexed by [`LayerId::slot`].
    pub(super) bodies: Vec<Body>,
    pub(super) sea_level: f64,
}

/// The object that computes a layer's raw values.
#[derive(Debug, Clone)]
pub(super) enum Body {
    Noise(Box<NoiseLayer>),
    Form(Form),
    Gullies(Gullies),
    Baked(Arc<Land>, Derived),
    /// The layer takes its values from other layers, or is not in use.
    None,
}

impl Stack {
    /// Builds a stack whose sea level is not measured yet. It reuses what is still valid of an `earlier` stack.
    pub(super) fn without_sea(plan: &SourcePlan, earlier: Option<&Self>, lands: &[Arc<Land>]) -> Self {
        let body = |layer_id: LayerId| {
            let content = plan.layers[layer_id.slot()].as_ref().map(|layer| &layer.content);
            let old = earlier.and_then(|old| {
                Some((&old.plan.layers.get(layer_id.slot())?.as_ref()?.content, &old.bodies[layer_id.slot()]))
            });
            match (content, old) {
                (Some(content @ Content::Noise(_)), Some((old_content, old))) if content == old_content => old.clone(),
                (Some(Content::Noise(noise)), _) => Body::Noise(Box::new(NoiseLayer::new(noise))),
                (Some(Content::Form(form)), old) => {
                    let old = if let Some((_, Body::Form(old))) = old { Some(old) } else { None };
                    Body::Form(Form::new(form, &plan.canvas.expect("a form lies on the canvas"), old))
                }
                (Some(Content::Gullies(gullies)), _) => Body::Gullies(Gullies::new(gullies)),
                (Some(Content::Baked(plan, derived)), _) => {
                    let land = lands.iter().find(|land| land.plan == **plan);
                    Body::Baked(land.expect("it is baked first").clone(), *derived)
                }
                (Some(Content::Sum(_)) | None, _) => Body::None,
            }
        };
        Self {
            plan: plan.clone(),
            bodies: LayerId::slots().take(plan.layers.len()).map(body).collect(),
            sea_level: 0.0,
        }
    }

    pub(super) fn canvas(&self) -> &Canvas {
        self.plan.canvas.as_ref().expect("forms and pushes keep the canvas in the plan")
    }

    /// Returns the stack as it is some seconds later. Only its noises and gullies move.
    pub(super) fn later(&self, seconds: f64) -> Self {
        let later = |body: &Body| match body {
            Body::Noise(noise) => Body::Noise(Box::new(noise.later(seconds))),
            Body::Gullies(gullies) => Body::Gullies(gullies.later(seconds)),
            still => still.clone(),
        };
        Self { plan: self.plan.clone(), bodies: self.bodies.iter().map(later).collect(), sea_level: self.sea_level }
    }
}
