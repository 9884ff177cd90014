//! From starting the program to its first picture, in a real window.

use std::path::Path;
use std::time::SystemTime;

use super::process::run_subprocess;
use super::{Measurement, median_value};
use crate::editor::Folders;
use crate::error::{Error, Result};
use crate::ui::{self, Launch};

const RUNS: usize = 9;

/// Two processes share no other clock.
fn milliseconds_now() -> f64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64() * 1000.0
}

/// For the process that is timed.
#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum StartupTarget {
    Bare,
    Editor,
}

impl StartupTarget {
    /// The editor keeps its files in the working folder, and leaves the user's alone.
    pub fn show(self) -> Result<()> {
        let tell: fn() = || println!("{}", milliseconds_now());
        let folders = Some(Folders::under(Path::new(".")));
        match self {
            Self::Bare => ui::show_bare_window(tell),
            Self::Editor => Launch { map: None, lava: None, folders, on_first_picture: Some(tell) }.run(),
        }
    }
}

fn time_to_first_frame(subject: &str, folder: &Path) -> Result<f64> {
    let began = milliseconds_now();
    Ok(run_subprocess(folder, &["bench", "--window", subject])?.output.parse::<f64>().map_err(Error::new)?
        - began)
}

pub(super) fn against_a_bare_window() -> Result<Vec<Measurement>> {
    let folder = tempfile::tempdir().map_err(Error::new)?;
    let both =
        |_| Ok((time_to_first_frame("bare", folder.path())?, time_to_first_frame("editor", folder.path())?));
    let (_, first_run) = both(0)?;
    let (bare, editor): (Vec<f64>, Vec<f64>) = (0..RUNS).map(both).collect::<Result<_>>()?;
    let note = format!("the first run took {first_run:.0} ms");
    Ok(vec![Measurement::new(
        "Start to first picture",
        median_value(editor),
        ("a bare wgpu window", median_value(bare)),
        note,
    )])
}
