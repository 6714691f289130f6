//! A host for tests: jobs run when the test says, and time passes when it says.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use super::{
    queue::Priority,
    scheduler::{Host, Task},
};

#[derive(Clone, Default)]
pub struct Manual {
    started: Arc<Mutex<Vec<(Priority, Task)>>>,
    time: Arc<Mutex<Duration>>,
}

impl Manual {
    /// The jobs that the queue has started, and that have not finished.
    pub fn running(&self) -> Vec<Priority> {
        self.started.lock().unwrap().iter().map(|(priority, _)| *priority).collect()
    }

    pub fn finish(&self, priority: Priority) {
        let place = self.running().iter().position(|&running| running == priority).unwrap();
        let (_, task) = self.started.lock().unwrap().remove(place);
        task();
    }

    pub fn finish_all(&self) {
        while let Some(&priority) = self.running().first() {
            self.finish(priority);
        }
    }

    pub fn pass(&self, time: Duration) {
        *self.time.lock().unwrap() += time;
    }
}

impl Host for Manual {
    fn start(&self, priority: Priority, task: Task) {
        self.started.lock().unwrap().push((priority, task));
    }

    fn now(&self) -> Duration {
        *self.time.lock().unwrap()
    }
}
