//! The window's host: a helper for each priority, and the real clock.

use std::{
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use web_time::Instant;

use super::{queue::Priority, scheduler::Host};
use crate::platform::{Cores, Helper};

pub struct Helpers {
    by_priority: [Helper; Priority::ALL.len()],
    wake: Box<dyn Fn() + Send + Sync>,
    started: Instant,
}

impl Helpers {
    /// It calls `wake` after each job. A preview lets a live frame finish first.
    pub fn new(live_is_busy: &Arc<AtomicBool>, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let helper = |priority| {
            let cores = if matches!(priority, Priority::Snapshot | Priority::Export) { Cores::All } else { Cores::One };
            Helper::new(&format!("{priority:?}"), cores, (priority == Priority::Preview).then(|| live_is_busy.clone()))
        };
        Self { by_priority: Priority::ALL.map(helper), wake: Box::new(wake), started: Instant::now() }
    }
}

impl Host for Helpers {
    fn helper(&self, priority: Priority) -> &Helper {
        &self.by_priority[priority as usize]
    }

    fn wake(&self) {
        (self.wake)();
    }

    fn now(&self) -> Duration {
        self.started.elapsed()
    }
}
