//! A value that a view shows, computed by a job.

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use super::{Jobs, Priority, Ticket};
use crate::{platform::Work, progress::Progress, wire::Wire};

/// A job that is out of date still finishes if it is this quick, so that a drag shows results.
const LEAST_GRACE: Duration = Duration::from_millis(250);

/// A value that is computed from a key. It shows the last one until the next is ready.
pub struct Latest<K, V> {
    priority: Priority,
    done: Option<(K, Option<V>)>,
    pending: Option<Pending<K, V>>,
    /// Doubles with each job that is given up, so that a key that never rests still gets values.
    grace: Duration,
}

struct Pending<K, V> {
    key: K,
    ticket: Ticket<V>,
    interest: Arc<Interest>,
}

/// What a job knows of the view that it works for.
struct Interest {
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
        Self { priority, done: None, pending: None, grace: LEAST_GRACE }
    }

    /// The last value, whichever key it is for.
    pub fn last(&self) -> Option<&V> {
        self.done.as_ref()?.1.as_ref()
    }
}

impl<K: Clone + PartialEq + Wire, V: Wire> Latest<K, V> {
    /// Never waits. It has to be asked in every frame, or its job is given up.
    pub fn get(&mut self, jobs: &Jobs, key: &K, compute: Work<K, V>) -> Option<&V> {
        self.collect(jobs);
        if let Some(Pending { key: pending, interest, .. }) = &self.pending {
            interest.is_outdated.store(pending != key, Relaxed);
            interest.last_drawn_in.store(jobs.frame(), Relaxed);
        } else if self.done.as_ref().is_none_or(|(done, _)| done != key) {
            self.pending = Some(self.submit(jobs, key, compute));
        }
        self.last()
    }

    /// As [`Self::get`], but never an older key's value.
    pub fn get_fresh(&mut self, jobs: &Jobs, key: &K, compute: Work<K, V>) -> Option<&V> {
        self.get(jobs, key, compute);
        self.done.as_ref().filter(|(done, _)| done == key)?.1.as_ref()
    }

    fn collect(&mut self, jobs: &Jobs) {
        let Some(outcome) = self.pending.as_ref().and_then(|pending| pending.ticket.take()) else { return };
        let Some(Pending { key, ticket, .. }) = self.pending.take() else { return };
        if ticket.progress().was_cancelled() {
            self.grace = self.grace.saturating_mul(2);
        } else {
            // A panic counts as done, or it would be tried again for ever.
            self.done = Some((key, outcome.map_err(|error| jobs.report_failure(error)).ok()));
            self.grace = LEAST_GRACE;
        }
    }

    fn submit(&self, jobs: &Jobs, key: &K, compute: Work<K, V>) -> Pending<K, V> {
        let interest = Arc::new(Interest { is_outdated: false.into(), last_drawn_in: jobs.frame().into() });
        let gives_up = {
            let interest = interest.clone();
            let jobs = jobs.clone();
            let grace = self.grace;
            let started = OnceLock::new();
            move |_: &Progress| {
                let started = *started.get_or_init(|| jobs.now());
                let is_hidden = jobs.frame() > interest.last_drawn_in.load(Relaxed) + 1;
                is_hidden || interest.is_outdated.load(Relaxed) && jobs.now().saturating_sub(started) > grace
            }
        };
        let ticket = jobs.submit_with(self.priority, key.clone(), compute, Progress::watched(gives_up));
        Pending { key: key.clone(), ticket, interest }
    }
}
