//! Runs a `caldera` command in a subprocess, to measure its time and peak memory.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use super::timed;
use crate::error::{Error, InFile, Result, ensure};

pub(super) struct ProcessStats {
    pub milliseconds: f64,
    /// Available only on Linux.
    pub peak_megabytes: Option<u64>,
    pub output: String,
}

impl ProcessStats {
    pub fn peak_memory_text(&self) -> String {
        self.peak_megabytes
            .map_or("memory is measured only on Linux".into(), |peak| format!("{peak} MB at most"))
    }
}

/// A separate process keeps the benchmark's own memory out of the measurement.
pub(super) fn run_subprocess(folder: &Path, arguments: &[&str]) -> Result<ProcessStats> {
    let program = env::current_exe().map_err(Error::new)?;
    let mut command = Command::new(&program);
    command.args(arguments).current_dir(folder).stdout(Stdio::piped()).stderr(Stdio::piped());
    let ((peak_megabytes, output), milliseconds) = timed(|| {
        let mut child = command.spawn().in_file(&program)?;
        let mut peak = None;
        while child.try_wait().in_file(&program)?.is_none() {
            let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
            let kilobytes = status.split_whitespace().skip_while(|word| *word != "VmHWM:").nth(1);
            peak = peak.max(
                kilobytes
                    .and_then(|kilobytes| kilobytes.parse::<u64>().ok())
                    .map(|kilobytes| kilobytes >> 10),
            );
            thread::sleep(Duration::from_millis(5));
        }
        Ok((peak, child.wait_with_output().in_file(&program)?))
    })?;
    ensure!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("error: ")
    );
    Ok(ProcessStats {
        milliseconds,
        peak_megabytes,
        output: String::from_utf8_lossy(&output.stdout).trim().into(),
    })
}
