//! The log file, and what the user is told after a panic.

use std::backtrace::Backtrace;
use std::fs::{self, File};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{io, panic};

use simplelog::{ConfigBuilder, LevelFilter, WriteLogger};

use crate::editor::OpenMap;
use crate::error::Error;

/// A log of more bytes than this is rotated at the next start, replacing the previous old log.
const MAX_LOG_BYTES: u64 = 1 << 20;

static HAS_PANICKED: AtomicBool = AtomicBool::new(false);

pub(super) fn start_log(file: &Path) -> io::Result<()> {
    if let Some(folder) = file.parent() {
        fs::create_dir_all(folder)?;
    }
    if fs::metadata(file).is_ok_and(|found| found.len() > MAX_LOG_BYTES) {
        fs::rename(file, file.with_extension("old.log"))?;
    }
    let mut config = ConfigBuilder::new();
    config.set_time_format_rfc3339().add_filter_allow_str("caldera").add_filter_allow_str("wgpu");
    let log = File::options().create(true).append(true).open(file)?;
    WriteLogger::init(LevelFilter::Info, config.build(), log).map_err(io::Error::other)
}

/// Logs a panic on any thread, and calls `wake` so that the window can report it.
pub(super) fn install_panic_hook(wake: impl Fn() + Send + Sync + 'static) {
    let previous_hook = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        log::error!("{panic}\n{}", Backtrace::force_capture());
        HAS_PANICKED.store(true, Ordering::Relaxed);
        previous_hook(panic);
        wake();
    }));
}

/// Whether any thread has panicked since the last call.
pub(super) fn has_panicked() -> bool {
    HAS_PANICKED.swap(false, Ordering::Relaxed)
}

/// Tells the user where their unsaved work and the log are. `failure` is the last autosave's error, if it failed.
pub(crate) fn recovery_advice(map: &OpenMap, failure: Option<Error>, log: Option<&Path>) -> String {
    let absolute = |path: &Path| std::path::absolute(path).unwrap_or(path.into());
    let next = map
        .root()
        .map_or("start Caldera with no map".into(), |root| format!("open {}", absolute(root).display()));
    let work = match (map.recovery_dir().map(absolute), failure) {
        _ if !map.has_unsaved_work() => "There is no unsaved work.".into(),
        (Some(recovery_dir), None) => {
            format!("Your unsaved work is kept in {}. To recover it, {next}.", recovery_dir.display())
        }
        (Some(recovery_dir), Some(cause)) => {
            format!(
                "Your latest edits may be lost: {cause}. Earlier ones are kept in {}; {next}.",
                recovery_dir.display()
            )
        }
        (None, _) => "Your unsaved work is not kept anywhere, because you have no home folder.".into(),
    };
    match log {
        Some(log) => format!("{work} The details are in {}.", log.display()),
        None => work,
    }
}
