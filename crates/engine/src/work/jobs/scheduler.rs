//! Accepts jobs, and hands them to a host's workers in the queue's order.

use std::{
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
        mpsc::{self, Receiver},
    },
    time::Duration,
};

use super::queue::{Priority, Queue};
use crate::base::{
    error::{Error, Result},
    platform::{Work, Worker, wire::Wire},
    progress::Progress,
};

type Task = Box<dyn FnOnce(&Worker) + Send>;

/// The workers and the clock that jobs run on. Tests supply their own.
pub trait Host: Send + Sync + 'static {
    fn worker(&self, priority: Priority) -> &Worker;
    /// Tells the window that a job has ended.
    fn wake(&self);
    /// Returns the time since some fixed moment.
    fn now(&self) -> Duration;
}

/// A handle to the job queue. Its clones share one queue.
#[derive(Clone)]
pub struct Jobs(Arc<Shared>);

struct Shared {
    host: Box<dyn Host>,
    queue: Mutex<Queue<Task>>,
    frame: AtomicU64,
    failure: Mutex<Option<Error>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Jobs {
    pub fn new(host: impl Host) -> Self {
        Self(Arc::new(Shared { host: Box::new(host), queue: Mutex::default(), frame: 0.into(), failure: None.into() }))
    }

    /// Queues a job. A panic in `work` becomes the job's error.
    pub fn submit<K: Wire, V: Wire>(&self, priority: Priority, input: K, work: Work<K, V>) -> Ticket<V> {
        self.submit_with(priority, input, work, Progress::default())
    }

    pub(super) fn submit_with<K: Wire, V: Wire>(
        &self,
        priority: Priority,
        input: K,
        work: Work<K, V>,
        progress: Progress,
    ) -> Ticket<V> {
        let (sender, outcome) = mpsc::channel();
        let progress = Arc::new(progress);
        let ticket = Ticket { progress: progress.clone(), outcome };
        let jobs = self.clone();
        let done = move |outcome| {
            // The ticket may have been dropped.
            _ = sender.send(outcome);
            lock(&jobs.0.queue).finish(priority);
            jobs.start_waiting();
            jobs.0.host.wake();
        };
        lock(&self.0.queue).push(priority, Box::new(move |worker| worker.run(work, input, progress, done)));
        self.start_waiting();
        ticket
    }

    fn start_waiting(&self) {
        for (priority, task) in std::iter::from_fn(|| lock(&self.0.queue).start_next()) {
            task(self.0.host.worker(priority));
        }
    }

    /// Returns whether any job of this priority is waiting or running.
    #[cfg(any(test, feature = "testing"))]
    pub fn has_jobs(&self, priority: Priority) -> bool {
        lock(&self.0.queue).has_jobs(priority)
    }

    /// Counts a frame of the window. Jobs for views that were not drawn in it are cancelled.
    pub fn end_frame(&self) {
        self.0.frame.fetch_add(1, Relaxed);
    }

    /// Takes the last panic of a job that worked for a view.
    pub fn take_failure(&self) -> Option<Error> {
        lock(&self.0.failure).take()
    }

    pub(super) fn report_failure(&self, error: Error) {
        *lock(&self.0.failure) = Some(error);
    }

    pub(super) fn frame(&self) -> u64 {
        self.0.frame.load(Relaxed)
    }

    pub fn now(&self) -> Duration {
        self.0.host.now()
    }
}

/// A claim to a job's outcome. Dropping it cancels the job.
pub struct Ticket<V> {
    progress: Arc<Progress>,
    outcome: Receiver<Result<V>>,
}

impl<V> Ticket<V> {
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// Returns the outcome once, when it is ready.
    pub fn take(&self) -> Option<Result<V>> {
        self.outcome.try_recv().ok()
    }

    /// Waits until the job has ended and cleaned up after itself.
    pub fn wait(self) {
        _ = self.outcome.recv();
    }
}

impl<V> Drop for Ticket<V> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
