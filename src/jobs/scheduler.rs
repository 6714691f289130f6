//! Takes jobs, and hands them to a host's helpers in the queue's order.

use std::{
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
        mpsc::{self, Receiver},
    },
    time::Duration,
};

use super::queue::{Priority, Queue};
use crate::{
    error::{Error, Result},
    platform::{Helper, Work},
    progress::Progress,
    wire::Wire,
};

type Task = Box<dyn FnOnce(&Helper) + Send>;

pub trait Host: Send + Sync + 'static {
    fn helper(&self, priority: Priority) -> &Helper;
    /// A job has ended.
    fn wake(&self);
    /// The time since any fixed moment.
    fn now(&self) -> Duration;
}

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

    /// A panic in `work` becomes its error.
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
            // Nobody may be left to tell.
            _ = sender.send(outcome);
            lock(&jobs.0.queue).finish(priority);
            jobs.start_waiting();
            jobs.0.host.wake();
        };
        lock(&self.0.queue).push(priority, Box::new(move |helper| helper.run(work, input, progress, done)));
        self.start_waiting();
        ticket
    }

    fn start_waiting(&self) {
        for (priority, task) in std::iter::from_fn(|| lock(&self.0.queue).start_next()) {
            task(self.0.host.helper(priority));
        }
    }

    /// The window calls this after each frame. Work for a view that was not drawn in it is given up.
    pub fn end_frame(&self) {
        self.0.frame.fetch_add(1, Relaxed);
    }

    /// The last panic in work for a view.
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

/// The claim to a job's outcome. Dropping it cancels the job.
pub struct Ticket<V> {
    progress: Arc<Progress>,
    outcome: Receiver<Result<V>>,
}

impl<V> Ticket<V> {
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// Gives the outcome once, when it is there.
    pub fn take(&self) -> Option<Result<V>> {
        self.outcome.try_recv().ok()
    }

    /// Until the job has ended, and cleaned up after itself.
    pub fn wait(self) {
        _ = self.outcome.recv();
    }
}

impl<V> Drop for Ticket<V> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
