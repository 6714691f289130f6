//! Samples and traces a scene's source at single points. Building a source can take seconds, so a background job builds
//! it and caches it.

use std::sync::Arc;

use glam::DVec2;
use noisefield_engine::{
    base::{memo::Memo, platform::wire::WorkerState, progress::Progress},
    model::{
        source::{Source, Trace},
        stack::SourcePlan,
    },
    plan::{Subject, perspective::Perspective},
    work::jobs::{Jobs, Latest, Priority},
};
use serde::{Deserialize, Serialize};

/// The source that was built last. It stays with the worker between jobs.
type SourceCache = WorkerState<Memo<SourcePlan, Arc<dyn Source>>>;

/// The input of a probe's job.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Query {
    source_cache: SourceCache,
    subject: Subject,
    /// The pointer's `uv` in the picture.
    pointer: Option<DVec2>,
    /// The `uv` on the map of the pin, which marks the pixel that is being explained.
    pin: Option<DVec2>,
    is_in_perspective: bool,
}

/// The result of probing at the pointer and the pin. In a terrain's perspective view, a point has one `uv` in the
/// picture and another on the map. In all other views the two are the same.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Reading {
    /// The pointer's `uv` in the picture, for which this reading was made.
    pub pointer_in_picture: Option<DVec2>,
    /// The pointer's `uv` on the map, and the value there.
    pub pointer: Option<(DVec2, f64)>,
    /// The pin's `uv` in the picture.
    pub pin: Option<DVec2>,
}

impl Query {
    /// Returns the source, and builds it unless it is cached. Returns `None` if the job was canceled.
    fn source(&self, progress: &Progress) -> Option<Arc<dyn Source>> {
        let plan = &self.subject.plan;
        let source = self
            .source_cache
            .lock()
            .try_get(&plan.source, |source| source.build_unless_aborted(&progress.abort()))?
            .clone();
        Some(source.after(plan.values.seconds))
    }

    fn reading(&self, progress: &Progress) -> Reading {
        let Some(source) = self.source(progress) else { return Reading::default() };
        let perspective =
            if self.is_in_perspective { Perspective::of(&self.subject.scene, Some(&*source)) } else { None };
        let (on_map, pin) = match perspective {
            Some(perspective) => (
                self.pointer.and_then(|uv| perspective.map_from_picture(uv)).filter(|&uv| perspective.is_on_land(uv)),
                self.pin.and_then(|uv| perspective.picture_from_map(uv)),
            ),
            None => (self.pointer, self.pin),
        };
        let with_value = |uv| Some((uv, source.sample(self.subject.plan.values.surface.point_at(uv)?)));
        Reading { pointer_in_picture: self.pointer, pointer: on_map.and_then(with_value), pin }
    }

    /// Returns the pin's `uv`, and the trace of the value there.
    fn trace(&self, progress: &Progress) -> Option<(DVec2, Trace)> {
        let point = self.subject.plan.values.surface.point_at(self.pin?)?;
        Some((self.pin?, self.source(progress)?.trace(point)))
    }
}

/// The background jobs that read the value under the pointer and trace the value at the pin.
pub struct Probe {
    /// The cache for readings. Its source is the one in view, which may be a single octave or layer.
    reading_source: SourceCache,
    /// The cache for traces. Its source is that of the entire scene.
    trace_source: SourceCache,
    reading: Latest<Query, Reading>,
    trace: Latest<Query, Option<(DVec2, Trace)>>,
}

impl Default for Probe {
    fn default() -> Self {
        Self {
            reading_source: SourceCache::default(),
            trace_source: SourceCache::default(),
            reading: Latest::new(Priority::Answer),
            trace: Latest::new(Priority::Answer),
        }
    }
}

impl Probe {
    /// Requests a reading at the pointer and the pin, and returns the newest reading that is ready.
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
        let query = Query { source_cache: self.reading_source.clone(), subject, pointer, pin, is_in_perspective };
        let newest = self.reading.get(jobs, &query, Query::reading).copied().unwrap_or_default();
        Reading {
            pointer_in_picture: newest.pointer_in_picture,
            pointer: pointer.and(newest.pointer),
            pin: if is_in_perspective { pin.and(newest.pin) } else { pin },
        }
    }

    /// Requests a trace at `uv`. Returns the newest trace that is ready, if it is for that same `uv`.
    pub fn trace(&mut self, jobs: &Jobs, subject: Subject, uv: DVec2) -> Option<&Trace> {
        let source_cache = self.trace_source.clone();
        let query = Query { source_cache, subject, pointer: None, pin: Some(uv), is_in_perspective: false };
        self.trace
            .get(jobs, &query, Query::trace)?
            .as_ref()
            .filter(|(traced_uv, _)| *traced_uv == uv)
            .map(|(_, trace)| trace)
    }
}
