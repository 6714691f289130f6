//! The window's host for jobs: a worker for each priority, and the real clock.

use std::{
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use web_time::Instant;

use super::{queue::Priority, scheduler::Host};
use crate::base::platform::{Cores, Worker};

pub struct Workers {
    by_priority: [Worker; Priority::ALL.len()],
    wake: Box<dyn Fn() + Send + Sync>,
    started: Instant,
}

impl Workers {
    /// Starts the workers, which call `wake` after each job. A preview first lets a live frame finish.
    pub fn new(live_is_busy: &Arc<AtomicBool>, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let worker = |priority| {
            let cores = if matches!(priority, Priority::Snapshot | Priority::Export) { Cores::All } else { Cores::One };
            Worker::new(&format!("{priority:?}"), cores, (priority == Priority::Preview).then(|| live_is_busy.clone()))
        };
        Self { by_priority: Priority::ALL.map(worker), wake: Box::new(wake), started: Instant::now() }
    }
}

impl Host for Workers {
    fn worker(&self, priority: Priority) -> &Worker {
        &self.by_priority[priority as usize]
    }

    fn wake(&self) {
        (self.wake)();
    }

    fn now(&self) -> Duration {
        self.started.elapsed()
    }
}
