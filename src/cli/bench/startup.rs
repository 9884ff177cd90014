//! Benchmarks the time from starting the program to its first frame, in a real window.

use std::path::Path;
use std::time::SystemTime;

use super::process::run_subprocess;
use super::{Measurement, median_value};
use crate::editor::Folders;
use crate::error::{Error, Result};
use crate::ui::{self, Launch};

const RUNS: usize = 9;

/// Uses the system clock, the only one that two processes share.
fn milliseconds_now() -> f64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64() * 1000.0
}

/// What the timed subprocess opens.
#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum StartupTarget {
    Bare,
    Editor,
}

impl StartupTarget {
    /// The editor keeps its files in the working folder, and leaves the user's alone.
    pub fn show(self) -> Result<()> {
        let print_time: fn() = || println!("{}", milliseconds_now());
        let folders = Some(Folders::under(Path::new(".")));
        match self {
            Self::Bare => ui::show_bare_window(print_time),
            Self::Editor => Launch { map: None, lava: None, folders, on_first_frame: Some(print_time) }.run(),
        }
    }
}

fn time_to_first_frame(target: &str, folder: &Path) -> Result<f64> {
    let start = milliseconds_now();
    Ok(run_subprocess(folder, &["bench", "--window", target])?.output.parse::<f64>().map_err(Error::new)?
        - start)
}

pub(super) fn against_a_bare_window() -> Result<Vec<Measurement>> {
    let folder = tempfile::tempdir().map_err(Error::new)?;
    let both =
        |_| Ok((time_to_first_frame("bare", folder.path())?, time_to_first_frame("editor", folder.path())?));
    let (_, first_run) = both(0)?;
    let (bare, editor): (Vec<f64>, Vec<f64>) = (0..RUNS).map(both).collect::<Result<_>>()?;
    let note = format!("the first run took {first_run:.0} ms");
    Ok(vec![Measurement::new(
        "Start to first frame",
        median_value(editor),
        ("a bare wgpu window", median_value(bare)),
        note,
    )])
}
