//! What a validator finds.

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
    /// With what its button says.
    Edit(&'static str, Box<Edit>),
    /// Taking one side, of a conflict that may have a place.
    ResolveConflict(Conflict, Option<Area>),
    /// `vcs resolve`.
    VcsResolve,
    /// Taking a map that was half saved for whole.
    AcceptPartialSave,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Problem {
    pub severity: Severity,
    /// In the map's folder.
    pub file: String,
    pub message: String,
    /// The message for the window, where an icon and buttons say the rest.
    #[serde(skip)]
    pub summary: String,
    pub at: Option<DVec2>,
    #[serde(skip)]
    pub cure: Option<QuickFix>,
    /// Whether `vcs resolve` may bring back what is missing, in place of the cure.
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
            cure: None,
            is_restorable: false,
        }
    }

    pub(super) fn conflict(file: impl AsRef<Path>, summary: impl Display) -> Self {
        Self { message: format!("conflict: {summary}"), ..Self::error(file, summary) }
    }

    pub(super) fn warning(file: impl AsRef<Path>, message: impl Display) -> Self {
        Self { severity: Severity::Warning, ..Self::error(file, message) }
    }

    /// The message does not repeat the file's path.
    pub fn unreadable(file: impl AsRef<Path>, cause: &Error) -> Self {
        if cause.file().is_some_and(|own| own.ends_with(&file)) {
            Self::error(file, cause.cause())
        } else {
            Self::error(file, cause)
        }
    }

    pub(super) fn at(self, place: impl Into<Option<DVec2>>) -> Self {
        Self { at: place.into(), ..self }
    }

    pub(super) fn with_fix(self, cure: QuickFix) -> Self {
        Self { cure: Some(cure), ..self }
    }

    pub(super) fn fixed_by(self, name: &'static str, edit: impl Into<Option<Edit>>) -> Self {
        Self { cure: edit.into().map(|edit| QuickFix::Edit(name, Box::new(edit))), ..self }
    }

    /// Of something that the map uses and lacks.
    pub(super) fn restorable_in(self, root: Option<&Path>) -> Self {
        if !root.is_some_and(vcs::is_in_a_working_copy) {
            return self;
        }
        let message = format!("{}; `caldera vcs resolve` restores it if it was ever committed", self.message);
        Self { message, is_restorable: true, ..self }
    }

    pub fn is_conflict(&self) -> bool {
        matches!(self.cure, Some(QuickFix::ResolveConflict(..)))
    }
}

impl Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = if self.severity == Severity::Error { "error" } else { "warning" };
        let place = self.at.map(|at| format!(" at {},{}", at.x, at.y)).unwrap_or_default();
        // A name from elsewhere must not steer the terminal.
        let line = format!("{severity}: {}{place}: {}", self.file, self.message)
            .replace(char::is_control, "\u{fffd}");
        formatter.write_str(&line)
    }
}

/// Such as "1 tile" and "2 tiles".
pub(crate) fn pluralise(count: usize, noun: &str) -> String {
    format!(
        "{count} {noun}{}",
        if count == 1 {
            ""
        } else if noun.ends_with("ch") {
            "es"
        } else {
            "s"
        }
    )
}
