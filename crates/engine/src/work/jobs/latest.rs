//! A value that a view shows, computed by a job.

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use super::{Jobs, Priority, Ticket};
use crate::base::{
    platform::{Work, wire::Wire},
    progress::Progress,
};

/// The time that an outdated job gets to finish, so that a drag shows results.
const MIN_GRACE: Duration = Duration::from_millis(250);

/// A value that a job computes from a key. The last value stays available until the next is ready.
pub struct Latest<K, V> {
    priority: Priority,
    /// The last key that was finished, with its value, or with `None` if its job failed.
    done: Option<(K, Option<V>)>,
    pending: Option<Pending<K, V>>,
    /// The time that an outdated job gets. It doubles with each cancelled job, so that a key that never stops changing
    /// still gets values.
    grace: Duration,
}

struct Pending<K, V> {
    key: K,
    ticket: Ticket<V>,
    view: Arc<ViewStatus>,
}

/// The status of the view that a job works for, which the job reads to decide whether to stop.
struct ViewStatus {
    is_outdated: AtomicBool,
    last_drawn_in: AtomicU64,
}

impl<K, V> Default for Latest<K, V> {
    fn default() -> Self {
        Self::new(Priority::Preview)
    }
}

impl<K, V> Latest<K, V> {
    pub fn new(priority: Priority) -> Self {
        Self { priority, done: None, pending: None, grace: MIN_GRACE }
    }

    /// Returns whether the last job that finished was for `key`.
    pub fn is_for(&self, key: &K) -> bool
    where
        K: PartialEq,
    {
        self.done.as_ref().is_some_and(|(done, _)| done == key)
    }

    /// Returns the last value, whichever key it is for.
    pub fn last(&self) -> Option<&V> {
        self.done.as_ref()?.1.as_ref()
    }
}

impl<K: Clone + PartialEq + Wire, V: Wire> Latest<K, V> {
    /// Returns the last value at once, and starts a job if that is for another key. Call this in every frame, or the
    /// job is cancelled.
    pub fn get(&mut self, jobs: &Jobs, key: &K, compute: Work<K, V>) -> Option<&V> {
        self.collect(jobs);
        if let Some(Pending { key: pending, view, .. }) = &self.pending {
            view.is_outdated.store(pending != key, Relaxed);
            view.last_drawn_in.store(jobs.frame(), Relaxed);
        } else if self.done.as_ref().is_none_or(|(done, _)| done != key) {
            self.pending = Some(self.submit(jobs, key, compute));
        }
        self.last()
    }

    /// Works like [`Self::get`], but never returns the value of an older key.
    pub fn get_fresh(&mut self, jobs: &Jobs, key: &K, compute: Work<K, V>) -> Option<&V> {
        self.get(jobs, key, compute);
        self.done.as_ref().filter(|(done, _)| done == key)?.1.as_ref()
    }

    /// Takes the outcome of the pending job, if that has ended.
    fn collect(&mut self, jobs: &Jobs) {
        let Some(outcome) = self.pending.as_ref().and_then(|pending| pending.ticket.take()) else { return };
        let Some(Pending { key, ticket, .. }) = self.pending.take() else { return };
        if ticket.progress().was_cancelled() {
            self.grace = self.grace.saturating_mul(2);
        } else {
            // A panic counts as done, or the job would be tried again for ever.
            if let Err(error) = &outcome {
                jobs.report_failure(error.clone());
            }
            self.done = Some((key, outcome.ok()));
            self.grace = MIN_GRACE;
        }
    }

    fn submit(&self, jobs: &Jobs, key: &K, compute: Work<K, V>) -> Pending<K, V> {
        let view = Arc::new(ViewStatus { is_outdated: false.into(), last_drawn_in: jobs.frame().into() });
        let should_cancel = {
            let view = view.clone();
            let jobs = jobs.clone();
            let grace = self.grace;
            let started = OnceLock::new();
            move |_: &Progress| {
                let started = *started.get_or_init(|| jobs.now());
                let is_hidden = jobs.frame() > view.last_drawn_in.load(Relaxed) + 1;
                is_hidden || view.is_outdated.load(Relaxed) && jobs.now().saturating_sub(started) > grace
            }
        };
        let ticket = jobs.submit_with(self.priority, key.clone(), compute, Progress::watched(should_cancel));
        Pending { key: key.clone(), ticket, view }
    }
}
