//! How far some long work has come, and whether it is still wanted.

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

/// Clones share their state, so one thread can watch or cancel what another works out.
#[derive(Clone)]
pub(crate) struct Progress {
    shared: Arc<ProgressState>,
    /// What its reports from 0 to 1 mean for the whole.
    part: Range<f32>,
}

impl Default for Progress {
    fn default() -> Self {
        Self { shared: Arc::default(), part: 0.0..1.0 }
    }
}

impl Progress {
    pub fn with_listener(listener: impl Fn(f32) + Send + Sync + 'static) -> Self {
        let shared = ProgressState { listener: Some(Box::new(listener)), ..ProgressState::default() };
        Self { shared: Arc::new(shared), ..Self::default() }
    }

    /// For a stretch of this work.
    pub fn part(&self, stretch: Range<f32>) -> Self {
        Self {
            shared: self.shared.clone(),
            part: self.to_overall(stretch.start)..self.to_overall(stretch.end),
        }
    }

    /// For one of `count` equal stretches.
    pub fn nth_subrange(&self, index: usize, count: usize) -> Self {
        self.part(index as f32 / count as f32..(index + 1) as f32 / count as f32)
    }

    fn to_overall(&self, share: f32) -> f32 {
        self.part.start.lerp(self.part.end, share)
    }

    /// From 0 to 1.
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

    /// Fails once the work is cancelled.
    pub fn report(&self, share: f32) -> Result<()> {
        // Positive floats order as their bits do.
        self.shared.fraction.fetch_max(self.to_overall(share).to_bits(), Relaxed);
        self.shared.listener.iter().for_each(|listener| listener(self.fraction()));
        self.check_cancelled()
    }
}
