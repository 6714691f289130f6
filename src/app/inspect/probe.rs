//! Asks a scene's source about one place. Building the source can take seconds, so a job does it, and keeps it.

use std::sync::Arc;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::{
    jobs::{Jobs, Latest, Priority},
    memo::Memo,
    plan::{Subject, perspective::Perspective},
    progress::Progress,
    source::{Source, Trace},
    stack::SourcePlan,
    wire::Kept,
};

type Built = Kept<Memo<SourcePlan, Arc<dyn Source>>>;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Question {
    built: Built,
    subject: Subject,
    pointer: Option<DVec2>,
    pin: Option<DVec2>,
    is_in_perspective: bool,
}

/// In perspective, a place in the picture is another on the map.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Reading {
    /// The place in the picture that it is for.
    pub asked: Option<DVec2>,
    /// The pointer's place on the map, and the value there.
    pub pointer: Option<(DVec2, f64)>,
    /// The pin's place in the picture.
    pub pin: Option<DVec2>,
}

impl Question {
    /// `None` if it was given up.
    fn source(&self, progress: &Progress) -> Option<Arc<dyn Source>> {
        let plan = &self.subject.plan;
        let source = self.built.lock().try_get(&plan.source, |source| source.build_unless(&progress.abort()))?.clone();
        Some(source.after(plan.values.seconds))
    }

    fn reading(&self, progress: &Progress) -> Reading {
        let Some(source) = self.source(progress) else { return Reading::default() };
        let (on_map, pin) =
            match Perspective::of(&self.subject.scene, Some(&*source)).filter(|_| self.is_in_perspective) {
                Some(view) => (
                    self.pointer.and_then(|uv| view.map_from_picture(uv)).filter(|&uv| view.is_on_land(uv)),
                    self.pin.and_then(|uv| view.picture_from_map(uv)),
                ),
                None => (self.pointer, self.pin),
            };
        let with_value = |uv| Some((uv, source.sample(self.subject.plan.values.surface.point_at(uv)?)));
        Reading { asked: self.pointer, pointer: on_map.and_then(with_value), pin }
    }

    fn trace(&self, progress: &Progress) -> Option<(DVec2, Trace)> {
        let point = self.subject.plan.values.surface.point_at(self.pin?)?;
        Some((self.pin?, self.source(progress)?.trace(point)))
    }
}

pub struct Probe {
    /// The source in view, which may be one octave or layer, and the scene's own.
    built: [Built; 2],
    reading: Latest<Question, Reading>,
    trace: Latest<Question, Option<(DVec2, Trace)>>,
}

impl Default for Probe {
    fn default() -> Self {
        Self { built: Default::default(), reading: Latest::new(Priority::Answer), trace: Latest::new(Priority::Answer) }
    }
}

impl Probe {
    /// The newest that is ready.
    pub fn read(
        &mut self,
        jobs: &Jobs,
        subject: Subject,
        [pointer, pin]: [Option<DVec2>; 2],
        is_in_perspective: bool,
    ) -> Reading {
        if pointer.is_none() && (pin.is_none() || !is_in_perspective) {
            return Reading { pin, ..Reading::default() };
        }
        let question = Question { built: self.built[0].clone(), subject, pointer, pin, is_in_perspective };
        let last = self.reading.get(jobs, &question, Question::reading).copied().unwrap_or_default();
        Reading {
            asked: last.asked,
            pointer: pointer.and(last.pointer),
            pin: if is_in_perspective { pin.and(last.pin) } else { pin },
        }
    }

    pub fn trace(&mut self, jobs: &Jobs, subject: Subject, uv: DVec2) -> Option<&Trace> {
        let built = self.built[1].clone();
        let question = Question { built, subject, pointer: None, pin: Some(uv), is_in_perspective: false };
        self.trace
            .get(jobs, &question, Question::trace)?
            .as_ref()
            .filter(|(place, _)| *place == uv)
            .map(|(_, trace)| trace)
    }
}
