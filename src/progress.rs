//! Progress reporting and cancellation for long operations.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use glam::FloatExt;

use crate::error::{ErrorKind, Result, ensure};

#[derive(Default)]
struct ProgressState {
    fraction: AtomicU32,
    is_cancelled: AtomicBool,
    listener: Option<Box<dyn Fn(f32) + Send + Sync>>,
}

/// Clones share their state, so one thread can watch or cancel another's work.
#[derive(Clone)]
pub(crate) struct Progress {
    shared: Arc<ProgressState>,
    /// The range of the overall progress that this handle's reports from 0 to 1 map to.
    subrange: Range<f32>,
}

impl Default for Progress {
    fn default() -> Self {
        Self { shared: Arc::default(), subrange: 0.0..1.0 }
    }
}

impl Progress {
    pub fn with_listener(listener: impl Fn(f32) + Send + Sync + 'static) -> Self {
        let shared = ProgressState { listener: Some(Box::new(listener)), ..ProgressState::default() };
        Self { shared: Arc::new(shared), ..Self::default() }
    }

    /// Returns a handle whose reports map to `range` of this one.
    pub fn subrange(&self, range: Range<f32>) -> Self {
        Self {
            shared: self.shared.clone(),
            subrange: self.to_overall(range.start)..self.to_overall(range.end),
        }
    }

    /// Returns a handle for one of `count` equal subranges.
    pub fn nth_subrange(&self, index: usize, count: usize) -> Self {
        self.subrange(index as f32 / count as f32..(index + 1) as f32 / count as f32)
    }

    fn to_overall(&self, fraction: f32) -> f32 {
        self.subrange.start.lerp(self.subrange.end, fraction)
    }

    /// The overall progress, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.shared.fraction.load(Relaxed))
    }

    pub fn cancel(&self) {
        self.shared.is_cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.shared.is_cancelled.load(Relaxed)
    }

    pub fn check_cancelled(&self) -> Result<()> {
        ensure!(!self.is_cancelled(), ErrorKind::Cancelled.error("cancelled"));
        Ok(())
    }

    /// Records progress from 0 to 1. Fails if the work has been cancelled.
    pub fn report(&self, fraction: f32) -> Result<()> {
        // Positive floats sort in the same order as their bit patterns.
        self.shared.fraction.fetch_max(self.to_overall(fraction).to_bits(), Relaxed);
        if let Some(listener) = &self.shared.listener {
            listener(self.fraction());
        }
        self.check_cancelled()
    }
}
