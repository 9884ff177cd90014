//! The log file, and what the user is told after a panic.

use std::backtrace::Backtrace;
use std::fs::{self, File};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{io, panic};

use simplelog::{ConfigBuilder, LevelFilter, WriteLogger};

use crate::editor::OpenMap;
use crate::error::Error;

/// A longer log is set aside at the next start, in place of the one before it.
const LONGEST_LOG: u64 = 1 << 20;

static HAS_PANICKED: AtomicBool = AtomicBool::new(false);

pub(super) fn start_log(file: &Path) -> io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    if fs::metadata(file).is_ok_and(|found| found.len() > LONGEST_LOG) {
        fs::rename(file, file.with_extension("old.log"))?;
    }
    let mut config = ConfigBuilder::new();
    config.set_time_format_rfc3339().add_filter_allow_str("caldera").add_filter_allow_str("wgpu");
    let log = File::options().create(true).append(true).open(file)?;
    WriteLogger::init(LevelFilter::Info, config.build(), log).map_err(io::Error::other)
}

/// Logs a panic on any thread, and calls `wake` so that the window can tell of it.
pub(super) fn watch(wake: impl Fn() + Send + Sync + 'static) {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        log::error!("{panic}\n{}", Backtrace::force_capture());
        HAS_PANICKED.store(true, Ordering::Relaxed);
        usual(panic);
        wake();
    }));
}

/// Since this was last asked.
pub(super) fn has_panicked() -> bool {
    HAS_PANICKED.swap(false, Ordering::Relaxed)
}

/// Where the work is, unless there was a `failure` to journal the latest of it, and where the log is.
pub(crate) fn whereabouts(map: &OpenMap, failure: Option<Error>, log: Option<&Path>) -> String {
    let in_full = |path: &Path| std::path::absolute(path).unwrap_or(path.into());
    let next = map
        .root()
        .map_or("start Caldera with no map".into(), |root| format!("open {}", in_full(root).display()));
    let work = match (map.recovery_dir().map(in_full), failure) {
        _ if !map.has_unsaved_work() => "There is no unsaved work.".into(),
        (Some(shelf), None) => {
            format!("Your unsaved work is kept in {}. To recover it, {next}.", shelf.display())
        }
        (Some(shelf), Some(cause)) => {
            format!(
                "Your latest edits may be lost: {cause}. Earlier ones are kept in {}; {next}.",
                shelf.display()
            )
        }
        (None, _) => "Your unsaved work is not kept anywhere, because you have no home folder.".into(),
    };
    log.into_iter().fold(work, |work, log| format!("{work} The details are in {}.", log.display()))
}
