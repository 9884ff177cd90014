//! Hearing that another program has changed a file.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::Waker;
use crate::error::{InFile, Result};

/// A text editor saves in several steps, and the file is whole only after the last.
const QUIET: Duration = Duration::from_millis(60);

pub(super) struct Watch {
    pub file: PathBuf,
    has_changed: Arc<AtomicBool>,
    _watcher: RecommendedWatcher,
}

impl Watch {
    pub fn new(file: &Path, wake: Waker) -> Result<Self> {
        let ((sender, changes), has_changed) = (mpsc::channel(), Arc::<AtomicBool>::default());
        let real = file.canonicalize().in_file(file)?;
        let name = real.file_name().map(ToOwned::to_owned);
        let hear = move |event: notify::Result<notify::Event>| {
            let is_ours = |event: notify::Event| {
                !event.kind.is_access() && event.paths.iter().any(|path| path.file_name() == name.as_deref())
            };
            if event.is_ok_and(is_ours) {
                let _ = sender.send(());
            }
        };
        let mut watcher = notify::recommended_watcher(hear).in_file(file)?;
        // Its folder, because saving often replaces the file itself.
        watcher.watch(real.parent().unwrap_or(&real), RecursiveMode::NonRecursive).in_file(file)?;
        let flag = has_changed.clone();
        thread::spawn(move || {
            while changes.recv().is_ok() {
                while changes.recv_timeout(QUIET).is_ok() {}
                flag.store(true, Ordering::Relaxed);
                wake();
            }
        });
        Ok(Self { file: file.to_owned(), has_changed, _watcher: watcher })
    }

    /// Since it was last asked.
    pub fn has_changed(&self) -> bool {
        self.has_changed.swap(false, Ordering::Relaxed)
    }
}
