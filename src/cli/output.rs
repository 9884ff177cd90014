//! Results go to standard output; progress, warnings and errors to standard error.

use std::fmt::Display;
use std::io::{self, Write};

use clap::CommandFactory;
use indicatif::{ProgressBar, ProgressFinish};
use serde::Serialize;

use crate::error::{Error, Result};

#[derive(Clone, Copy)]
pub(super) struct Output {
    pub json: bool,
}

impl Output {
    /// Gives a result as JSON, or else in `words`.
    pub fn give<T: Serialize>(self, result: &T, words: impl FnOnce(&T) -> String) -> Result<()> {
        let text = if self.json { serde_json::to_string(result).map_err(Error::new)? } else { words(result) };
        match writeln!(io::stdout(), "{text}") {
            // A reader such as `head` has all that it wants.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::new(format_args!("standard output: {error}")))
            }
            _ => Ok(()),
        }
    }
}

/// A bar that shows only on a terminal, and goes when it is dropped.
pub(super) fn progress_bar() -> impl FnMut(f32) -> Result<()> {
    const STEPS: f32 = 100.0;
    let bar = ProgressBar::new(STEPS as u64).with_finish(ProgressFinish::AndClear);
    move |share| {
        bar.set_position((share * STEPS) as u64);
        Ok(())
    }
}

/// Ends the program with status 2.
pub(super) fn wrong_usage(message: impl Display) -> ! {
    super::Arguments::command().error(clap::error::ErrorKind::ValueValidation, message).exit()
}
