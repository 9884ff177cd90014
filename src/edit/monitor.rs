//! How far an edit has come, and whether it is still wanted.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use crate::error::{Result, ensure};

/// Clones share their state, so one thread can watch or cancel what another works out.
#[derive(Clone, Default)]
pub(crate) struct Monitor(Arc<(AtomicU32, AtomicBool)>);

impl Monitor {
    /// From 0 to 1.
    pub fn share(&self) -> f32 {
        f32::from_bits(self.0.0.load(Relaxed))
    }

    pub fn cancel(&self) {
        self.0.1.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.1.load(Relaxed)
    }

    pub(super) fn proceed(&self) -> Result<()> {
        ensure!(!self.is_cancelled(), "cancelled");
        Ok(())
    }

    /// Fails once the edit is cancelled.
    pub fn report(&self, share: f32) -> Result<()> {
        // Positive floats order as their bits do.
        self.0.0.fetch_max(share.to_bits(), Relaxed);
        self.proceed()
    }
}
