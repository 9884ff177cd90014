//! Results go to standard output; progress, warnings and errors to standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use clap::CommandFactory;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use crate::edit::Edit;
use crate::error::{Error, Result, ensure};
use crate::progress::Progress;
use crate::store::Document;
use crate::world::MapPart;

#[derive(Clone, Copy)]
pub(super) struct OutputFormat {
    pub json: bool,
}

impl OutputFormat {
    /// Prints a result as JSON, or as the text that `to_text` returns.
    pub fn print<T: Serialize>(self, result: &T, to_text: impl FnOnce(&T) -> String) -> Result<()> {
        let text =
            if self.json { serde_json::to_string(result).map_err(Error::new)? } else { to_text(result) };
        match writeln!(io::stdout(), "{text}") {
            // A broken pipe is not an error: a reader such as `head` has all that it wants.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::new(format_args!("standard output: {error}")))
            }
            _ => Ok(()),
        }
    }
}

/// Warns of each damaged file, for a command that continues without them.
pub(super) fn warn_of_damage(document: &Document) {
    for damage in document.contents.damaged.values() {
        eprintln!("warning: {}", damage.cause);
    }
}

pub(super) fn require_png(file: &Path) -> Result<()> {
    let is_png = file.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("png"));
    ensure!(is_png, Error::new("the image is a PNG, so its name must end in .png").in_file(file));
    Ok(())
}

/// Returns a progress bar that shows only on a terminal, and is cleared when it is dropped.
pub(super) fn progress_bar() -> Progress {
    const STEPS: f32 = 100.0;
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}% in {elapsed}")
        .unwrap_or(ProgressStyle::default_bar());
    let bar = ProgressBar::new(STEPS as u64).with_style(style).with_finish(ProgressFinish::AndClear);
    Progress::with_listener(move |fraction| bar.set_position((fraction * STEPS) as u64))
}

/// Ends the program with status 2.
pub(super) fn exit_with_usage_error(message: impl Display) -> ! {
    super::Arguments::command().error(clap::error::ErrorKind::ValueValidation, message).exit()
}

/// A merge may leave a pour on ground that the other side has changed.
pub(super) fn pour_again_in_memory(document: &mut Document) -> Result<()> {
    if document.contents.require(&MapPart::STACK).is_ok()
        && Edit::PourAgain.prepare_with_progress(document, progress_bar())?.commit_without_undo(document)?
    {
        eprintln!(
            "warning: the ground under a pour has changed, so it was poured again; `PourAgain` stores that"
        );
    }
    Ok(())
}
