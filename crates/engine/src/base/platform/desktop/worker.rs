//! A worker on a desktop, which is a thread.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread,
    time::{Duration, Instant},
};

use rayon::ThreadPoolBuilder;

use crate::base::{
    error::{Result, catch_panic},
    platform::{Cores, Work, wire::Wire},
    progress::Progress,
};

/// The longest that a worker waits for more urgent work, which may never pause.
const MAX_YIELD: Duration = Duration::from_millis(20);

/// A delay, and a function to call if no newer task arrives within it.
type Task = (Duration, Box<dyn FnOnce() + Send>);

/// A thread that does one piece of work at a time, away from the window.
pub struct Worker {
    tasks: Sender<Task>,
    yields_to: Option<Arc<AtomicBool>>,
}

impl Worker {
    /// Starts the thread. Each piece of work first waits a moment while the flag `yields_to` is set.
    pub fn new(name: &str, cores: Cores, yields_to: Option<Arc<AtomicBool>>) -> Self {
        let (tasks, inbox) = mpsc::channel();
        let thread_name = name.to_owned();
        let pool = move |threads| {
            let builder = ThreadPoolBuilder::new().num_threads(threads).thread_name(move |_| thread_name.clone());
            builder.build().expect("threads can be started")
        };
        let one_for_each_core = 0;
        let pool = match cores {
            Cores::One => Some(pool(1)),
            Cores::All => Some(pool(one_for_each_core)),
            Cores::Shared => None,
        };
        // Particles fork many times in each frame, and forking is cheap only from inside a pool.
        let serve = move || {
            while let Some(task) = next_due(&inbox) {
                match &pool {
                    Some(pool) => pool.install(task),
                    None => rayon::scope(|_| task()),
                }
            }
        };
        thread::Builder::new().name(name.into()).spawn(serve).expect("a thread can be started");
        Self { tasks, yields_to }
    }

    /// Starts `work` and returns at once. `done` gets its output, or an error if it was cancelled or has panicked.
    pub fn run<I: Wire, O: Wire>(
        &self,
        work: Work<I, O>,
        input: I,
        progress: Arc<Progress>,
        done: impl FnOnce(Result<O>) + Send + 'static,
    ) {
        let yields_to = self.yields_to.clone();
        self.after(Duration::ZERO, move || {
            let started = Instant::now();
            while yields_to.as_ref().is_some_and(|is_busy| is_busy.load(Relaxed)) && started.elapsed() < MAX_YIELD {
                thread::sleep(Duration::from_millis(1));
            }
            done(progress.check().and_then(|()| catch_panic(move || work(&input, &progress))));
        });
    }

    /// Calls `then` after a delay, unless the worker is given anything else first.
    pub fn after(&self, delay: Duration, then: impl FnOnce() + Send + 'static) {
        _ = self.tasks.send((delay, Box::new(then)));
    }

    /// Creates a worker with no thread. A test takes its tasks from the receiver, and runs them when it likes.
    #[cfg(any(test, feature = "testing"))]
    pub fn manual() -> (Self, Receiver<Task>) {
        let (tasks, inbox) = mpsc::channel();
        (Self { tasks, yields_to: None }, inbox)
    }
}

/// Returns the number of helpers that the running work may start. It is none, because rayon has every core already.
pub fn spare_cores() -> usize {
    0
}

/// Waits for what the `done` of another worker sends, but no longer than `timeout`.
pub fn receive<T>(receiver: &Receiver<T>, timeout: Duration) -> Option<T> {
    receiver.recv_timeout(timeout).ok()
}

/// Waits for a task whose delay passes without a newer task. Returns `None` once the worker has been dropped.
fn next_due(inbox: &Receiver<Task>) -> Option<Box<dyn FnOnce() + Send>> {
    let (mut delay, mut task) = inbox.recv().ok()?;
    while !delay.is_zero() {
        match inbox.recv_timeout(delay) {
            Ok(newer) => (delay, task) = newer,
            Err(RecvTimeoutError::Timeout) => break,
            Err(RecvTimeoutError::Disconnected) => return None,
        }
    }
    Some(task)
}
