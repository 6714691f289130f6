//! Work that can wait: thumbnails, previews, plots and figures.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, Receiver, Sender},
    },
    thread,
    time::{Duration, Instant},
};

use super::Wake;
use crate::{
    error::{Error, Result, catch_panic},
    flow::Abort,
};

/// The longest that a chore waits for the canvas, which may never rest.
const COURTESY: Duration = Duration::from_millis(20);
/// A chore that is out of date still finishes if it is this quick, so that a drag shows results.
const GRACE: Duration = Duration::from_millis(250);

/// One thread, which takes its turn behind the canvas.
pub struct Chores {
    pool: rayon::ThreadPool,
    canvas_is_busy: Arc<AtomicBool>,
    wake: Wake,
    failures: (Sender<Error>, Receiver<Error>),
}

impl Chores {
    pub(super) fn start(canvas_is_busy: Arc<AtomicBool>, wake: Wake) -> Self {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).thread_name(|_| "chores".into());
        Self { pool: pool.build().expect("a thread can be started"), canvas_is_busy, wake, failures: mpsc::channel() }
    }

    /// The next chore that panicked.
    pub fn take_failure(&self) -> Option<Error> {
        self.failures.1.try_recv().ok()
    }

    fn spawn<V: Send + 'static>(&self, work: impl FnOnce() -> V + Send + 'static) -> Receiver<Result<V>> {
        let (sender, receiver) = mpsc::channel();
        let canvas_is_busy = self.canvas_is_busy.clone();
        let wake = self.wake.clone();
        let failures = self.failures.0.clone();
        self.pool.spawn_fifo(move || {
            let queued = Instant::now();
            while canvas_is_busy.load(Relaxed) && queued.elapsed() < COURTESY {
                thread::sleep(Duration::from_millis(1));
            }
            // Nobody may be left to tell.
            _ = sender.send(catch_panic(work).inspect_err(|error| _ = failures.send(error.clone())));
            wake();
        });
        receiver
    }
}

/// A value that a chore computes from a key. It shows the last one until the next is ready.
pub struct Latest<K, V> {
    done: Option<(K, Option<V>)>,
    running: Option<Running<K, V>>,
}

struct Running<K, V> {
    key: K,
    result: Receiver<Result<Option<V>>>,
    is_outdated: Arc<AtomicBool>,
}

impl<K, V> Drop for Running<K, V> {
    fn drop(&mut self) {
        self.is_outdated.store(true, Relaxed);
    }
}

impl<K, V> Default for Latest<K, V> {
    fn default() -> Self {
        Self { done: None, running: None }
    }
}

impl<K: Clone + PartialEq + Send + 'static, V: Send + 'static> Latest<K, V> {
    /// Never waits. `compute` may ask its second argument whether to give up.
    pub fn get(
        &mut self,
        chores: &Chores,
        key: &K,
        compute: impl FnOnce(&K, Abort) -> V + Send + 'static,
    ) -> Option<&V> {
        if let Some(running) = &self.running {
            running.is_outdated.fetch_or(running.key != *key, Relaxed);
            if let Ok(result) = running.result.try_recv() {
                // A panic counts as done, or it would be tried again for ever.
                if !matches!(result, Ok(None)) {
                    self.done = Some((running.key.clone(), result.ok().flatten()));
                }
                self.running = None;
            }
        }
        if self.running.is_none() && !self.is_for(key) {
            let is_outdated = Arc::new(AtomicBool::new(false));
            let own_key = key.clone();
            let flag = is_outdated.clone();
            let result = chores.spawn(move || {
                let started = Instant::now();
                let abort = || flag.load(Relaxed) && started.elapsed() > GRACE;
                let is_abandoned = Arc::strong_count(&flag) == 1;
                (!is_abandoned).then(|| compute(&own_key, &abort)).filter(|_| !abort())
            });
            self.running = Some(Running { key: key.clone(), result, is_outdated });
        }
        self.done.as_ref()?.1.as_ref()
    }

    /// Whether the value in hand is this key's.
    pub fn is_for(&self, key: &K) -> bool {
        self.done.as_ref().is_some_and(|(done, _)| done == key)
    }
}
