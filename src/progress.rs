//! The link between long work and whoever waits for it.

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

use crate::error::{Error, Result};

/// Says whether to drop the work in hand.
pub type Abort<'a> = &'a (dyn Fn() -> bool + Sync);

/// Is asked whenever the work looks whether to stop, and says whether it should.
type Watcher = Arc<dyn Fn(&Progress) -> bool + Send + Sync>;

/// Lets another thread watch an [`Export`](crate::Export), and cancel it.
#[derive(Default)]
pub struct Progress {
    fraction_bits: AtomicU64,
    /// 0 until it is known.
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
    /// How much is done, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        f64::from_bits(self.fraction_bits.load(Relaxed))
    }

    /// Asks the export to stop, and to leave nothing behind.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// Setting it cancels, which even a signal's handler can do.
    pub(crate) fn cancel_flag(&self) -> Arc<AtomicBool> {
        self.is_cancelled.clone()
    }

    pub(crate) fn watched(watcher: impl Fn(&Self) -> bool + Send + Sync + 'static) -> Self {
        Self { watcher: AssertUnwindSafe(Some(Arc::new(watcher))), ..Self::default() }
    }

    /// For a part of this work, which also stops when its time is up.
    pub(crate) fn part_for(&self, longest: Duration) -> Self {
        let watcher = AssertUnwindSafe(self.watcher.clone());
        let whole = Self { is_cancelled: self.cancel_flag(), watcher, ..Self::default() };
        let started = Instant::now();
        Self::watched(move |_| whole.is_cancelled() || started.elapsed() > longest)
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        if self.watcher.as_ref().is_some_and(|gives_up| gives_up(self)) {
            self.cancel();
        }
        self.was_cancelled()
    }

    /// Without asking its watcher again.
    pub(crate) fn was_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    pub(crate) fn abort(&self) -> impl Fn() -> bool + Sync {
        || self.is_cancelled()
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::cancelled()) } else { Ok(()) }
    }

    pub(crate) fn report(&self, fraction: f64) {
        self.fraction_bits.store(fraction.to_bits(), Relaxed);
    }

    /// The size that all the files are likely to reach.
    pub(crate) fn expected_bytes(&self) -> Option<u64> {
        Some(self.expected_bytes.load(Relaxed)).filter(|&bytes| bytes > 0)
    }

    pub(crate) fn expect_bytes(&self, bytes: u64) {
        self.expected_bytes.store(bytes, Relaxed);
    }
}
