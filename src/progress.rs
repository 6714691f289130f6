//! The link between long work and whoever waits for it.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

use crate::error::{Error, Result};

/// Says whether to drop the work in hand.
pub type Abort<'a> = &'a (dyn Fn() -> bool + Sync);

/// Lets another thread watch an [`Export`](crate::Export), and cancel it.
#[derive(Debug, Default)]
pub struct Progress {
    fraction_bits: AtomicU64,
    /// 0 until it is known.
    expected_bytes: AtomicU64,
    is_cancelled: Arc<AtomicBool>,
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

    pub(crate) fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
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
