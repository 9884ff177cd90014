//! Which edit the worker is to show on the land, and when to ask it.

use crate::edit::Edit;

/// A rehearsal that is out of date is stopped after this long. Quicker ones finish, so that a drag shows something.
const PATIENCE_SECONDS: f64 = 0.7;

#[derive(Default)]
pub(super) struct Rehearsal {
    /// What the worker shows, or soon will.
    asked: Option<Edit>,
    asked_at: f64,
    /// The worker may show an earlier one.
    was_stopped: bool,
    /// Why it could not be worked out.
    pub problem: Option<String>,
}

pub(super) enum Cue {
    Wait,
    Stop,
    Ask,
}

impl Rehearsal {
    pub fn cue(&mut self, wanted: Option<&Edit>, is_worker_busy: bool, now: f64) -> Cue {
        self.problem.take_if(|_| wanted.is_none());
        match (wanted == self.asked.as_ref() && !self.was_stopped, is_worker_busy) {
            (false, false) => {
                (self.asked, self.asked_at, self.was_stopped) = (wanted.cloned(), now, false);
                Cue::Ask
            }
            (false, true) if wanted.is_none() || now - self.asked_at > PATIENCE_SECONDS => {
                self.was_stopped = true;
                Cue::Stop
            }
            _ => Cue::Wait,
        }
    }

    /// The worker no longer shows what it was asked to.
    pub fn forget(&mut self) {
        (self.asked, self.was_stopped) = (None, false);
    }
}
