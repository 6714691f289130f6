//! What a picture in the window is of.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Plan;
use crate::{
    scene::{Map, Scene},
    wire::crosses_as,
};

/// What is shown in place of the whole stack. A layer goes by its place.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Solo {
    Layer(usize),
    Octave { layer: usize, octave: usize },
}

impl Solo {
    pub fn plan(solo: Option<Self>, scene: &Scene) -> Plan {
        match solo {
            None => Plan::on_screen(scene),
            Some(Self::Layer(place)) => Plan::of_layer(scene, place),
            Some(Self::Octave { layer, octave }) => Plan::of_octave(scene, layer, octave),
        }
    }
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
enum Showing {
    Exported,
    /// In color, with a drawing as far as it would be exported.
    Finished,
    OnScreen(Option<Solo>),
}

/// A plan that can be sent to a helper, which makes it again from its scene. Two are equal if their plans are.
#[derive(Debug, Clone)]
pub struct Subject {
    pub plan: Arc<Plan>,
    pub scene: Arc<Scene>,
    showing: Showing,
}

impl Subject {
    pub fn exported(scene: &Scene) -> Self {
        Self::new((scene.clone(), Showing::Exported))
    }

    pub fn finished(scene: &Scene) -> Self {
        Self::new((scene.clone(), Showing::Finished))
    }

    pub fn on_screen(scene: &Scene, solo: Option<Solo>) -> Self {
        Self::new((scene.clone(), Showing::OnScreen(solo)))
    }

    fn new((scene, showing): (Scene, Showing)) -> Self {
        let plan = match showing {
            Showing::Exported => Plan::of(&scene),
            Showing::Finished => Plan::at(&scene, Map::Color, scene.shown_step()),
            Showing::OnScreen(solo) => Solo::plan(solo, &scene),
        };
        Self { plan: plan.into(), scene: scene.into(), showing }
    }
}

impl PartialEq for Subject {
    fn eq(&self, other: &Self) -> bool {
        self.plan == other.plan
    }
}

crosses_as!(Subject, (Scene, Showing), |subject| (Scene::clone(&subject.scene), subject.showing), Subject::new);
