//! Watches for changes that other programs make to files, and debounces them.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use crate::editor::waker::Waker;
use crate::error::{InFile, Result};
use crate::store::folder::PRIVATE;

/// A text editor saves in several steps, and the file is complete only after the last. A pull takes longer still.
const FILE_DEBOUNCE: Duration = Duration::from_millis(60);
const MAP_DEBOUNCE: Duration = Duration::from_millis(250);

#[derive(Clone, Default)]
pub(crate) struct ChangeFlag(Arc<AtomicBool>);

impl ChangeFlag {
    /// Clears the flag, and returns whether it was set.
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
        let canonical = file.canonicalize().in_file(file)?;
        let name = canonical.file_name().map(ToOwned::to_owned);
        let mut watch =
            Self::new(file, FILE_DEBOUNCE, move |path| path.file_name() == name.as_deref(), wake)?;
        // The folder is watched, because saving often replaces the file itself.
        watch
            .watcher
            .watch(canonical.parent().unwrap_or(&canonical), RecursiveMode::NonRecursive)
            .in_file(file)?;
        Ok(watch)
    }

    pub fn on_map(root: &Path, wake: Waker) -> Result<Self> {
        let canonical = root.canonicalize().in_file(root)?;
        let hidden = [PRIVATE, ".git", ".svn"].map(|name| canonical.join(name));
        let mut watch = Self::new(
            root,
            MAP_DEBOUNCE,
            move |path| !hidden.iter().any(|folder| path.starts_with(folder)),
            wake,
        )?;
        watch.watcher.watch(&canonical, RecursiveMode::Recursive).in_file(root)?;
        Ok(watch)
    }

    fn new(
        file: &Path,
        debounce: Duration,
        is_watched: impl Fn(&Path) -> bool + Send + 'static,
        wake: Waker,
    ) -> Result<Self> {
        let (sender, changes) = mpsc::channel();
        let flag = ChangeFlag::default();
        let on_event = move |event: notify::Result<notify::Event>| {
            let is_relevant = |event: notify::Event| {
                event.need_rescan()
                    || !event.kind.is_access() && event.paths.iter().any(|path| is_watched(path))
            };
            if event.is_ok_and(is_relevant) {
                let _ = sender.send(());
            }
        };
        let watcher =
            RecommendedWatcher::new(on_event, notify::Config::default().with_follow_symlinks(false))
                .in_file(file)?;
        let ChangeFlag(changed) = flag.clone();
        thread::spawn(move || {
            while changes.recv().is_ok() {
                while changes.recv_timeout(debounce).is_ok() {}
                changed.store(true, Ordering::Relaxed);
                wake();
            }
        });
        Ok(Self { file: file.to_owned(), flag, watcher })
    }
}
