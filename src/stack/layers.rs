//! A stack, ready to sample.

use std::sync::Arc;

use super::{Canvas, Content, Derived, Land, SourcePlan, form::Form, noise_layer::NoiseLayer};

/// No blend takes the stack's value beyond this, so that none overflows.
pub(super) const HIGHEST: f64 = 1e6;

#[derive(Debug, Clone)]
pub struct Stack {
    pub(super) plan: SourcePlan,
    /// By place.
    pub(super) bodies: Vec<Body>,
    pub(super) sea_level: f64,
}

/// What gives a layer its own values.
#[derive(Debug, Clone)]
pub(super) enum Body {
    Noise(Box<NoiseLayer>),
    Form(Form),
    Baked(Arc<Land>, Derived),
    /// Other layers do, or it is not in use.
    None,
}

impl Stack {
    /// With no sea yet. It takes over whatever still holds of an `earlier` stack.
    pub(super) fn without_sea(plan: &SourcePlan, earlier: Option<&Self>, land: Option<&Arc<Land>>) -> Self {
        let body = |place: usize| {
            let content = plan.layers[place].as_ref().map(|layer| &layer.content);
            let old =
                earlier.and_then(|old| Some((&old.plan.layers.get(place)?.as_ref()?.content, &old.bodies[place])));
            match (content, old) {
                (Some(content @ Content::Noise(_)), Some((old_content, old))) if content == old_content => old.clone(),
                (Some(Content::Noise(noise)), _) => Body::Noise(Box::new(NoiseLayer::new(noise))),
                (Some(Content::Form(form)), old) => {
                    let old = if let Some((_, Body::Form(old))) = old { Some(old) } else { None };
                    Body::Form(Form::new(form, &plan.canvas.expect("a form lies on the canvas"), old))
                }
                (Some(Content::Baked(_, derived)), _) => {
                    Body::Baked(land.expect("it is baked first").clone(), *derived)
                }
                (Some(Content::Sum(_)) | None, _) => Body::None,
            }
        };
        Self { plan: plan.clone(), bodies: (0..plan.layers.len()).map(body).collect(), sea_level: 0.0 }
    }

    pub(super) fn canvas(&self) -> &Canvas {
        self.plan.canvas.as_ref().expect("forms and pushes keep the canvas in the plan")
    }

    pub(super) fn later(&self, seconds: f64) -> Self {
        let later = |body: &Body| match body {
            Body::Noise(noise) => Body::Noise(Box::new(noise.later(seconds))),
            still => still.clone(),
        };
        Self { plan: self.plan.clone(), bodies: self.bodies.iter().map(later).collect(), sea_level: self.sea_level }
    }
}
