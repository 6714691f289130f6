//! A host for tests: jobs run when the test says, and time passes when it says.

use std::{
    sync::{Arc, Mutex, mpsc::Receiver},
    time::Duration,
};

use super::{queue::Priority, scheduler::Host};
use crate::platform::Helper;

type Task = Box<dyn FnOnce() + Send>;

#[derive(Clone)]
pub struct Manual {
    helper: Arc<Helper>,
    inbox: Arc<Mutex<Receiver<(Duration, Task)>>>,
    /// Both in the order in which the jobs were started.
    running: Arc<Mutex<Vec<Priority>>>,
    tasks: Arc<Mutex<Vec<Task>>>,
    time: Arc<Mutex<Duration>>,
}

impl Default for Manual {
    fn default() -> Self {
        let (helper, inbox) = Helper::held();
        Self {
            helper: helper.into(),
            inbox: Arc::new(inbox.into()),
            running: Arc::default(),
            tasks: Arc::default(),
            time: Arc::default(),
        }
    }
}

impl Manual {
    /// The jobs that the queue has started, and that have not finished.
    pub fn running(&self) -> Vec<Priority> {
        self.running.lock().unwrap().clone()
    }

    pub fn finish(&self, priority: Priority) {
        self.tasks.lock().unwrap().extend(self.inbox.lock().unwrap().try_iter().map(|(_, task)| task));
        let place = self.running().iter().position(|&running| running == priority).unwrap();
        self.running.lock().unwrap().remove(place);
        let task = self.tasks.lock().unwrap().remove(place);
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
    fn helper(&self, priority: Priority) -> &Helper {
        self.running.lock().unwrap().push(priority);
        &self.helper
    }

    fn wake(&self) {}

    fn now(&self) -> Duration {
        *self.time.lock().unwrap()
    }
}
