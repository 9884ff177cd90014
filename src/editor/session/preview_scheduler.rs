//! Which edit the worker is to show on the land, and when to ask it.

use crate::edit::Edit;

/// A rehearsal that is out of date is stopped after this long. Quicker ones finish, so that a drag shows something.
const STALE_TIMEOUT_SECONDS: f64 = 0.7;

#[derive(Default)]
pub(super) struct PreviewScheduler {
    /// What the worker shows, or soon will.
    requested: Option<Edit>,
    requested_at: f64,
    /// The worker may show an earlier one.
    was_stopped: bool,
    /// Why it could not be worked out.
    pub problem: Option<String>,
}

pub(super) enum PreviewStep {
    Wait,
    Stop,
    Request,
}

impl PreviewScheduler {
    pub fn next_step(&mut self, wanted: Option<&Edit>, is_worker_busy: bool, now: f64) -> PreviewStep {
        self.problem.take_if(|_| wanted.is_none());
        match (wanted == self.requested.as_ref() && !self.was_stopped, is_worker_busy) {
            (false, false) => {
                (self.requested, self.requested_at, self.was_stopped) = (wanted.cloned(), now, false);
                PreviewStep::Request
            }
            (false, true) if wanted.is_none() || now - self.requested_at > STALE_TIMEOUT_SECONDS => {
                self.was_stopped = true;
                PreviewStep::Stop
            }
            _ => PreviewStep::Wait,
        }
    }

    /// The worker no longer shows what it was asked to.
    pub fn forget(&mut self) {
        (self.requested, self.was_stopped) = (None, false);
    }
}
