//! The choice of what a picture in the window shows.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Plan;
use crate::{
    base::platform::wire::serialize_as,
    model::stack::LayerId,
    scene::{Map, Scene},
};

/// A part of the stack that is shown alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Solo {
    Layer(LayerId),
    Octave { layer: LayerId, octave: usize },
}

impl Solo {
    /// Plans what the window shows: the solo if there is one, or else the full scene.
    pub fn plan(solo: Option<Self>, scene: &Scene) -> Plan {
        match solo {
            None => Plan::on_screen(scene),
            Some(Self::Layer(layer_id)) => Plan::of_layer(scene, layer_id),
            Some(Self::Octave { layer, octave }) => Plan::of_octave(scene, layer, octave),
        }
    }
}

/// The way in which a subject's plan is made from its scene.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
enum Showing {
    /// The map that the scene exports.
    Exported,
    /// The colors, with a drawing as far along as it would be exported.
    Finished,
    /// The picture at the playhead, as the window shows it.
    OnScreen(Option<Solo>),
}

/// A plan that can be sent to a worker, which makes it again from its scene. Two subjects are equal if their plans are.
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

serialize_as!(Subject, (Scene, Showing), |subject| (Scene::clone(&subject.scene), subject.showing), Subject::new);
