//! Decides which edit the worker should preview on the terrain, and when to request it.

use crate::edit::Edit;

/// A stale preview is cancelled after this long. Quicker ones finish, so that a drag shows something.
const STALE_TIMEOUT_SECONDS: f64 = 0.7;

#[derive(Default)]
pub(super) struct PreviewScheduler {
    /// What the worker shows, or soon will.
    requested: Option<Edit>,
    requested_at: f64,
    /// The request was cancelled, so the worker may still show an earlier preview.
    was_stopped: bool,
    /// Why the preview could not be computed.
    pub error: Option<String>,
}

pub(super) enum PreviewStep {
    Wait,
    Stop,
    Request,
}

impl PreviewScheduler {
    pub fn next_step(&mut self, wanted: Option<&Edit>, is_worker_busy: bool, now: f64) -> PreviewStep {
        if wanted.is_none() {
            self.error = None;
        }
        if wanted == self.requested.as_ref() && !self.was_stopped {
            PreviewStep::Wait
        } else if !is_worker_busy {
            self.requested = wanted.cloned();
            self.requested_at = now;
            self.was_stopped = false;
            PreviewStep::Request
        } else if wanted.is_none() || now - self.requested_at > STALE_TIMEOUT_SECONDS {
            self.was_stopped = true;
            PreviewStep::Stop
        } else {
            PreviewStep::Wait
        }
    }

    /// Records that the worker has dropped the requested preview.
    pub fn forget(&mut self) {
        self.requested = None;
        self.was_stopped = false;
    }
}
