//! Runs jobs on rayon pools, by the real clock.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::{Duration, Instant},
};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{
    queue::Priority,
    scheduler::{Host, Task},
};

/// A preview lets a live frame finish first, but the live picture may never rest.
const LONGEST_WAIT_FOR_FRAME: Duration = Duration::from_millis(20);

pub struct Threads {
    /// One for each priority. In a shared pool, a thread that waits could take up another, longer job.
    pools: [ThreadPool; Priority::ALL.len()],
    live_is_busy: Arc<AtomicBool>,
    wake: Arc<dyn Fn() + Send + Sync>,
    started: Instant,
}

impl Threads {
    /// It calls `wake` after each job.
    pub fn new(live_is_busy: Arc<AtomicBool>, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let pool = |priority| {
            let one_for_each_core = 0;
            let threads = if matches!(priority, Priority::Snapshot | Priority::Export) { one_for_each_core } else { 1 };
            let builder = ThreadPoolBuilder::new().num_threads(threads).thread_name(move |_| format!("{priority:?}"));
            builder.build().expect("threads can be started")
        };
        Self { pools: Priority::ALL.map(pool), live_is_busy, wake: Arc::new(wake), started: Instant::now() }
    }
}

impl Host for Threads {
    fn start(&self, priority: Priority, task: Task) {
        let live_is_busy = self.live_is_busy.clone();
        let wake = self.wake.clone();
        self.pools[priority as usize].spawn(move || {
            let started = Instant::now();
            while priority == Priority::Preview
                && live_is_busy.load(Relaxed)
                && started.elapsed() < LONGEST_WAIT_FOR_FRAME
            {
                thread::sleep(Duration::from_millis(1));
            }
            task();
            wake();
        });
    }

    fn now(&self) -> Duration {
        self.started.elapsed()
    }
}
