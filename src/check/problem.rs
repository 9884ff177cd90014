//! A problem that a validator reports, and its quick fix.

use std::fmt::{self, Display};
use std::path::Path;

use glam::DVec2;
use serde::Serialize;

use crate::edit::Edit;
use crate::error::Error;
use crate::lava::Area;
use crate::vcs;
use crate::world::Conflict;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum QuickFix {
    /// An edit to apply, with its button's label.
    Edit(&'static str, Box<Edit>),
    /// Takes one side of a conflict. The area is where the conflict lies, if it has a position.
    ResolveConflict(Conflict, Option<Area>),
    /// Runs `vcs resolve`.
    VcsResolve,
    /// Accepts a half-saved map as complete.
    AcceptPartialSave,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Problem {
    pub severity: Severity,
    /// The file's path, relative to the map's folder.
    pub file: String,
    pub message: String,
    /// A shorter message for the editor, where an icon and buttons say the rest.
    #[serde(skip)]
    pub summary: String,
    pub at: Option<DVec2>,
    #[serde(skip)]
    pub fix: Option<QuickFix>,
    /// Whether `vcs resolve` may restore the missing item, as an alternative to the quick fix.
    #[serde(skip)]
    pub is_restorable: bool,
}

impl Problem {
    pub(super) fn error(file: impl AsRef<Path>, message: impl Display) -> Self {
        let file = Vec::from_iter(file.as_ref().iter().map(|part| part.to_string_lossy())).join("/");
        Self {
            severity: Severity::Error,
            file,
            message: message.to_string(),
            summary: message.to_string(),
            at: None,
            fix: None,
            is_restorable: false,
        }
    }

    pub(super) fn conflict(file: impl AsRef<Path>, summary: impl Display) -> Self {
        Self { message: format!("conflict: {summary}"), ..Self::error(file, summary) }
    }

    pub(super) fn warning(file: impl AsRef<Path>, message: impl Display) -> Self {
        Self { severity: Severity::Warning, ..Self::error(file, message) }
    }

    /// Reports a file that cannot be read, without repeating its path in the message.
    pub fn unreadable(file: impl AsRef<Path>, cause: &Error) -> Self {
        if cause.file().is_some_and(|path| path.ends_with(&file)) {
            Self::error(file, cause.cause())
        } else {
            Self::error(file, cause)
        }
    }

    pub(super) fn at(self, position: impl Into<Option<DVec2>>) -> Self {
        Self { at: position.into(), ..self }
    }

    pub(super) fn with_fix(self, fix: QuickFix) -> Self {
        Self { fix: Some(fix), ..self }
    }

    pub(super) fn fixed_by(self, name: &'static str, edit: impl Into<Option<Edit>>) -> Self {
        Self { fix: edit.into().map(|edit| QuickFix::Edit(name, Box::new(edit))), ..self }
    }

    /// Marks a missing item as restorable from version control, if `root` is in a working copy.
    pub(super) fn restorable_in(self, root: Option<&Path>) -> Self {
        if !root.is_some_and(vcs::is_in_a_working_copy) {
            return self;
        }
        let message = format!("{}; `caldera vcs resolve` restores it if it was ever committed", self.message);
        Self { message, is_restorable: true, ..self }
    }

    pub fn is_conflict(&self) -> bool {
        matches!(self.fix, Some(QuickFix::ResolveConflict(..)))
    }
}

impl Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = if self.severity == Severity::Error { "error" } else { "warning" };
        let position = self.at.map(|at| format!(" at {},{}", at.x, at.y)).unwrap_or_default();
        // An untrusted name must not send control codes to the terminal.
        let line = format!("{severity}: {}{position}: {}", self.file, self.message)
            .replace(char::is_control, "\u{fffd}");
        formatter.write_str(&line)
    }
}

/// Formats a count with its noun, such as "1 tile" or "2 tiles".
pub(crate) fn pluralise(count: usize, noun: &str) -> String {
    let suffix = if count == 1 {
        ""
    } else if noun.ends_with("ch") {
        "es"
    } else {
        "s"
    };
    format!("{count} {noun}{suffix}")
}
