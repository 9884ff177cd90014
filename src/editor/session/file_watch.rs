//! Hearing that another program has changed a file.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use crate::editor::Waker;
use crate::error::{InFile, Result};
use crate::store::folder::PRIVATE;

/// A text editor saves in several steps, and the file is whole only after the last. A pull takes longer still.
const QUIET_FILE: Duration = Duration::from_millis(60);
const QUIET_MAP: Duration = Duration::from_millis(250);

#[derive(Clone, Default)]
pub(crate) struct ChangeFlag(Arc<AtomicBool>);

impl ChangeFlag {
    /// Whether it has been raised since this was last asked.
    pub fn take(&self) -> bool {
        self.0.swap(false, Ordering::Relaxed)
    }
}

pub(super) struct FileWatcher {
    pub file: PathBuf,
    pub flag: ChangeFlag,
    watcher: RecommendedWatcher,
}

impl FileWatcher {
    pub fn on_file(file: &Path, wake: Waker) -> Result<Self> {
        let real = file.canonicalize().in_file(file)?;
        let name = real.file_name().map(ToOwned::to_owned);
        let mut watch = Self::new(file, QUIET_FILE, move |path| path.file_name() == name.as_deref(), wake)?;
        // Its folder, because saving often replaces the file itself.
        watch.watcher.watch(real.parent().unwrap_or(&real), RecursiveMode::NonRecursive).in_file(file)?;
        Ok(watch)
    }

    pub fn on_map(root: &Path, wake: Waker) -> Result<Self> {
        let real = root.canonicalize().in_file(root)?;
        let hidden = [PRIVATE, ".git", ".svn"].map(|name| real.join(name));
        let mut watch = Self::new(
            root,
            QUIET_MAP,
            move |path| !hidden.iter().any(|folder| path.starts_with(folder)),
            wake,
        )?;
        watch.watcher.watch(&real, RecursiveMode::Recursive).in_file(root)?;
        Ok(watch)
    }

    fn new(
        file: &Path,
        quiet: Duration,
        matters: impl Fn(&Path) -> bool + Send + 'static,
        wake: Waker,
    ) -> Result<Self> {
        let ((sender, changes), flag) = (mpsc::channel(), ChangeFlag::default());
        let hear = move |event: notify::Result<notify::Event>| {
            let is_ours = |event: notify::Event| {
                event.need_rescan() || !event.kind.is_access() && event.paths.iter().any(|path| matters(path))
            };
            if event.is_ok_and(is_ours) {
                let _ = sender.send(());
            }
        };
        let watcher = RecommendedWatcher::new(hear, notify::Config::default().with_follow_symlinks(false))
            .in_file(file)?;
        let ChangeFlag(raised) = flag.clone();
        thread::spawn(move || {
            while changes.recv().is_ok() {
                while changes.recv_timeout(quiet).is_ok() {}
                raised.store(true, Ordering::Relaxed);
                wake();
            }
        });
        Ok(Self { file: file.to_owned(), flag, watcher })
    }
}
