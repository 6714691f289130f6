//! A helper is a thread.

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

use crate::{
    error::{Result, catch_panic},
    platform::{Cores, Work},
    progress::Progress,
    wire::Wire,
};

/// The work that a helper lets pass may never rest.
const LONGEST_COURTESY: Duration = Duration::from_millis(20);

/// What to do, once nothing else has come for so long.
type Task = (Duration, Box<dyn FnOnce() + Send>);

/// Does one piece of work at a time, away from the window.
pub struct Helper {
    tasks: Sender<Task>,
    lets_pass: Option<Arc<AtomicBool>>,
}

impl Helper {
    /// Its work first waits a moment for as long as `lets_pass` is set.
    pub fn new(name: &str, cores: Cores, lets_pass: Option<Arc<AtomicBool>>) -> Self {
        let (tasks, inbox) = mpsc::channel();
        let own_name = name.to_owned();
        let pool = move |threads| {
            let builder = ThreadPoolBuilder::new().num_threads(threads).thread_name(move |_| own_name.clone());
            builder.build().expect("threads can be started")
        };
        let one_for_each_core = 0;
        let pool = match cores {
            Cores::One => Some(pool(1)),
            Cores::All => Some(pool(one_for_each_core)),
            Cores::Shared => None,
        };
        // Stepping forks many times a frame, which is cheap only from inside a pool.
        let serve = move || {
            while let Some(task) = next_due(&inbox) {
                match &pool {
                    Some(pool) => pool.install(task),
                    None => rayon::scope(|_| task()),
                }
            }
        };
        thread::Builder::new().name(name.into()).spawn(serve).expect("a thread can be started");
        Self { tasks, lets_pass }
    }

    /// Never waits. A panic in `work` becomes its error.
    pub fn run<K: Wire, V: Wire>(
        &self,
        work: Work<K, V>,
        input: K,
        progress: Arc<Progress>,
        done: impl FnOnce(Result<V>) + Send + 'static,
    ) {
        let other = self.lets_pass.clone();
        self.after(Duration::ZERO, move || {
            let started = Instant::now();
            while other.as_ref().is_some_and(|is_busy| is_busy.load(Relaxed)) && started.elapsed() < LONGEST_COURTESY {
                thread::sleep(Duration::from_millis(1));
            }
            done(progress.check().and_then(|()| catch_panic(move || work(&input, &progress))));
        });
    }

    /// Calls `then` after a rest, unless it is asked for anything else first.
    pub fn after(&self, rest: Duration, then: impl FnOnce() + Send + 'static) {
        _ = self.tasks.send((rest, Box::new(then)));
    }

    /// Its work is done when the test runs it.
    #[cfg(test)]
    pub fn held() -> (Self, Receiver<Task>) {
        let (tasks, inbox) = mpsc::channel();
        (Self { tasks, lets_pass: None }, inbox)
    }
}

fn next_due(inbox: &Receiver<Task>) -> Option<Box<dyn FnOnce() + Send>> {
    let (mut rest, mut task) = inbox.recv().ok()?;
    while !rest.is_zero() {
        match inbox.recv_timeout(rest) {
            Ok(newer) => (rest, task) = newer,
            Err(RecvTimeoutError::Timeout) => break,
            Err(RecvTimeoutError::Disconnected) => return None,
        }
    }
    Some(task)
}
