//! The thread that journals unsaved work.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use crate::editor::Waker;
use crate::editor::background::Background;
use crate::error::{Error, Result};
use crate::store::{Journal, Snapshot, locked};

/// Edits that come this close together are written as one.
const PAUSE: Duration = Duration::from_millis(300);

#[derive(Default)]
struct Shared {
    /// With the shelf that it goes on. It is taken only while `journal` is held, so none is written after a discard.
    pending: Mutex<Option<(PathBuf, Snapshot)>>,
    journal: Mutex<Option<Journal>>,
}

impl Shared {
    fn write_pending(&self) -> Result<()> {
        let mut journal = locked(&self.journal);
        let Some((shelf, snapshot)) = locked(&self.pending).take() else { return Ok(()) };
        match &mut *journal {
            Some(journal) => journal,
            none => none.insert(Journal::start(&shelf)?),
        }
        .write(snapshot)
    }
}

pub(super) struct Keeper {
    shared: Arc<Shared>,
    thread: Background<(), Error>,
}

impl Keeper {
    pub fn start(wake: Waker) -> Self {
        let shared = Arc::<Shared>::default();
        let (own, mut has_failed) = (shared.clone(), false);
        let thread = Background::start(wake, move |(), line| {
            thread::sleep(PAUSE);
            let failure = own.write_pending().err();
            // Once is enough, until it has worked again.
            let had_failed = std::mem::replace(&mut has_failed, failure.is_some());
            failure.into_iter().filter(|_| !had_failed).for_each(|cause| line.answer(cause));
        });
        Self { shared, thread }
    }

    pub fn keep(&self, shelf: PathBuf, snapshot: Snapshot) {
        *locked(&self.shared.pending) = Some((shelf, snapshot));
        self.thread.order(());
    }

    pub fn flush(&self) -> Result<()> {
        self.shared.write_pending()
    }

    /// Goes on with one that was recovered, so that there is no moment without a journal.
    pub fn adopt(&self, journal: Journal) {
        *locked(&self.shared.journal) = Some(journal);
    }

    pub fn discard(&self) {
        locked(&self.shared.pending).take();
        locked(&self.shared.journal).take().into_iter().for_each(Journal::discard);
    }

    pub fn failure(&self) -> Option<Error> {
        self.thread.answer()
    }
}
