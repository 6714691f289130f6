//! A host for tests, in which jobs run and time passes only when the test says so.

use std::{
    sync::{Arc, Mutex, mpsc::Receiver},
    time::Duration,
};

use super::{queue::Priority, scheduler::Host};
use crate::base::platform::Worker;

type Task = Box<dyn FnOnce() + Send>;

#[derive(Clone)]
pub struct Manual {
    worker: Arc<Worker>,
    inbox: Arc<Mutex<Receiver<(Duration, Task)>>>,
    /// The priorities of the jobs that have started, in order. `tasks` has the same order.
    running: Arc<Mutex<Vec<Priority>>>,
    tasks: Arc<Mutex<Vec<Task>>>,
    time: Arc<Mutex<Duration>>,
}

impl Default for Manual {
    fn default() -> Self {
        let (worker, inbox) = Worker::manual();
        Self {
            worker: worker.into(),
            inbox: Arc::new(inbox.into()),
            running: Arc::default(),
            tasks: Arc::default(),
            time: Arc::default(),
        }
    }
}

impl Manual {
    /// Returns the priorities of the jobs that have started and not finished.
    pub fn running(&self) -> Vec<Priority> {
        self.running.lock().unwrap().clone()
    }

    pub fn finish(&self, priority: Priority) {
        self.tasks.lock().unwrap().extend(self.inbox.lock().unwrap().try_iter().map(|(_, task)| task));
        let index = self.running().iter().position(|&running| running == priority).unwrap();
        self.running.lock().unwrap().remove(index);
        let task = self.tasks.lock().unwrap().remove(index);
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
    fn worker(&self, priority: Priority) -> &Worker {
        self.running.lock().unwrap().push(priority);
        &self.worker
    }

    fn wake(&self) {}

    fn now(&self) -> Duration {
        *self.time.lock().unwrap()
    }
}
