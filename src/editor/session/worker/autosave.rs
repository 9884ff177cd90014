//! Autosave: a background thread that writes unsaved work to a journal.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use crate::editor::background::BackgroundJob;
use crate::editor::waker::Waker;
use crate::error::{Error, Result};
use crate::store::{AutosaveJournal, AutosaveSnapshot, locked};

/// Edits that come this close together are written as one.
const DEBOUNCE: Duration = Duration::from_millis(300);

#[derive(Default)]
struct AutosaveState {
    /// The next snapshot and its recovery folder. It is taken only while `journal` is locked, so that nothing is
    /// written after a discard.
    pending: Mutex<Option<(PathBuf, AutosaveSnapshot)>>,
    journal: Mutex<Option<AutosaveJournal>>,
}

impl AutosaveState {
    fn write_pending(&self) -> Result<()> {
        let mut journal = locked(&self.journal);
        let Some((recovery_dir, snapshot)) = locked(&self.pending).take() else { return Ok(()) };
        match &mut *journal {
            Some(journal) => journal,
            none => none.insert(AutosaveJournal::start(&recovery_dir)?),
        }
        .write(snapshot)
    }
}

pub(super) struct Autosave {
    shared: Arc<AutosaveState>,
    thread: BackgroundJob<(), Error>,
}

impl Autosave {
    pub fn start(wake: Waker) -> Self {
        let shared = Arc::<AutosaveState>::default();
        let state = shared.clone();
        let mut has_failed = false;
        let thread = BackgroundJob::start(wake, move |(), channel| {
            thread::sleep(DEBOUNCE);
            let failure = state.write_pending().err();
            // A failure is reported once, until a write succeeds again.
            let had_failed = std::mem::replace(&mut has_failed, failure.is_some());
            if !had_failed && let Some(cause) = failure {
                channel.publish(cause);
            }
        });
        Self { shared, thread }
    }

    pub fn schedule(&self, recovery_dir: PathBuf, snapshot: AutosaveSnapshot) {
        *locked(&self.shared.pending) = Some((recovery_dir, snapshot));
        self.thread.submit(());
    }

    pub fn flush(&self) -> Result<()> {
        self.shared.write_pending()
    }

    /// Continues a recovered journal, so that there is no moment without one.
    pub fn adopt(&self, journal: AutosaveJournal) {
        *locked(&self.shared.journal) = Some(journal);
    }

    pub fn discard(&self) {
        locked(&self.shared.pending).take();
        if let Some(journal) = locked(&self.shared.journal).take() {
            journal.discard();
        }
    }

    pub fn failure(&self) -> Option<Error> {
        self.thread.poll()
    }
}
