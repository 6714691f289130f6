//! Progress reports and cancelling, between long work and whoever waits for it.

use std::{
    fmt,
    panic::AssertUnwindSafe,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use web_time::Instant;

use crate::base::error::{Error, Result};

/// A callback that long work calls now and then. It returns `true` if the work should stop.
pub type Abort<'a> = &'a (dyn Fn() -> bool + Sync);

/// A callback that is asked each time the work checks for cancelling. It returns `true` to cancel the work.
type Watcher = Arc<dyn Fn(&Progress) -> bool + Send + Sync>;

/// The progress of one piece of work, which another thread can watch and cancel.
#[derive(Default)]
pub struct Progress {
    fraction_bits: AtomicU64,
    /// The likely size of an export's files, or 0 until that is known.
    expected_bytes: AtomicU64,
    is_cancelled: Arc<AtomicBool>,
    watcher: AssertUnwindSafe<Option<Watcher>>,
}

impl fmt::Debug for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Progress").field("fraction", &self.fraction()).finish_non_exhaustive()
    }
}

impl Progress {
    /// Returns how much is done, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        f64::from_bits(self.fraction_bits.load(Relaxed))
    }

    /// Asks the work to stop, and to leave nothing behind.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// Returns the flag that cancels the work. Even a signal handler may set it.
    pub fn cancel_flag(&self) -> Arc<AtomicBool> {
        self.is_cancelled.clone()
    }

    /// Creates a progress that is cancelled as soon as `watcher` returns `true`.
    pub fn watched(watcher: impl Fn(&Self) -> bool + Send + Sync + 'static) -> Self {
        Self { watcher: AssertUnwindSafe(Some(Arc::new(watcher))), ..Self::default() }
    }

    /// Creates a progress for a part of this work. It is cancelled with this one, and also when its time is up.
    pub fn part_for(&self, longest: Duration) -> Self {
        let watcher = AssertUnwindSafe(self.watcher.clone());
        let parent = Self { is_cancelled: self.cancel_flag(), watcher, ..Self::default() };
        let started = Instant::now();
        Self::watched(move |_| parent.is_cancelled() || started.elapsed() > longest)
    }

    /// Asks the watcher, and returns whether the work should stop.
    pub fn is_cancelled(&self) -> bool {
        if self.watcher.as_ref().is_some_and(|should_stop| should_stop(self)) {
            self.cancel();
        }
        self.was_cancelled()
    }

    /// Returns whether the work has been cancelled, without asking the watcher again.
    pub fn was_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    /// Returns a callback to pass as an [`Abort`].
    pub fn abort(&self) -> impl Fn() -> bool + Sync {
        || self.is_cancelled()
    }

    /// Returns an error if the work is cancelled.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::cancelled()) } else { Ok(()) }
    }

    pub fn report(&self, fraction: f64) {
        self.fraction_bits.store(fraction.to_bits(), Relaxed);
    }

    /// Returns the size that all the files of an export are likely to reach, once that is known.
    pub fn expected_bytes(&self) -> Option<u64> {
        Some(self.expected_bytes.load(Relaxed)).filter(|&bytes| bytes > 0)
    }

    pub fn expect_bytes(&self, bytes: u64) {
        self.expected_bytes.store(bytes, Relaxed);
    }
}
