//! The thread that journals unsaved work.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use crate::editor::Waker;
use crate::editor::background::BackgroundJob;
use crate::error::{Error, Result};
use crate::store::{AutosaveJournal, AutosaveSnapshot, locked};

/// Edits that come this close together are written as one.
const PAUSE: Duration = Duration::from_millis(300);

#[derive(Default)]
struct AutosaveState {
    /// With the shelf that it goes on. It is taken only while `journal` is held, so none is written after a discard.
    pending: Mutex<Option<(PathBuf, AutosaveSnapshot)>>,
    journal: Mutex<Option<AutosaveJournal>>,
}

impl AutosaveState {
    fn write_pending(&self) -> Result<()> {
        let mut journal = locked(&self.journal);
        let Some((shelf, snapshot)) = locked(&self.pending).take() else { return Ok(()) };
        match &mut *journal {
            Some(journal) => journal,
            none => none.insert(AutosaveJournal::start(&shelf)?),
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
        let (own, mut has_failed) = (shared.clone(), false);
        let thread = BackgroundJob::start(wake, move |(), line| {
            thread::sleep(PAUSE);
            let failure = own.write_pending().err();
            // Once is enough, until it has worked again.
            let had_failed = std::mem::replace(&mut has_failed, failure.is_some());
            failure.into_iter().filter(|_| !had_failed).for_each(|cause| line.publish(cause));
        });
        Self { shared, thread }
    }

    pub fn keep(&self, shelf: PathBuf, snapshot: AutosaveSnapshot) {
        *locked(&self.shared.pending) = Some((shelf, snapshot));
        self.thread.submit(());
    }

    pub fn flush(&self) -> Result<()> {
        self.shared.write_pending()
    }

    /// Goes on with one that was recovered, so that there is no moment without a journal.
    pub fn adopt(&self, journal: AutosaveJournal) {
        *locked(&self.shared.journal) = Some(journal);
    }

    pub fn discard(&self) {
        locked(&self.shared.pending).take();
        locked(&self.shared.journal).take().into_iter().for_each(AutosaveJournal::discard);
    }

    pub fn failure(&self) -> Option<Error> {
        self.thread.poll()
    }
}
