//! The crate's one error type.

use std::any::Any;
use std::fmt::{self, Display};
use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What went wrong, for a program to act on. The wording of a message may change; its kind does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file or folder is missing, or the folder holds no map or no navigation data.
    NotFound,
    /// A file or a message is truncated or corrupt, or is not what its name says.
    Damaged,
    /// A later version of Caldera wrote the file.
    NewerFormat,
    /// The file holds conflict markers from version control. `caldera vcs resolve` merges it.
    UnresolvedMerge,
    /// The file is a Git LFS pointer. `git lfs pull` fetches its contents.
    LfsPointer,
    /// The system refused to read or write.
    Io,
    /// An argument or an edit is out of range, or asks for something that cannot be done.
    InvalidInput,
    /// The user stopped the work.
    Cancelled,
}

/// A failure, worded for a person: it names the file, field or material at fault, and the cause.
///
/// ```
/// let error = caldera::Map::open("maps/nowhere").err().unwrap();
/// assert_eq!(error.kind(), caldera::ErrorKind::NotFound);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Arc<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    file: Option<PathBuf>,
    cause: String,
    /// The cause as worded for a dialog, which has a control in place of each command-line flag.
    cause_without_flags: Option<String>,
    /// A shell command that fixes the problem.
    command: Option<String>,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl ErrorKind {
    pub(crate) fn error(self, cause: impl Display) -> Error {
        let cause = cause.to_string();
        Error(Arc::new(Details { kind: self, file: None, cause, cause_without_flags: None, command: None }))
    }
}

impl Error {
    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The file or folder at fault, if there is one.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// Creates an error of the kind [`ErrorKind::InvalidInput`].
    pub(crate) fn new(cause: impl Display) -> Self {
        ErrorKind::InvalidInput.error(cause)
    }

    /// Converts any error, keeping the kind of an [`Error`] or deriving one from an [`io::Error`].
    fn from_any(cause: impl Display + 'static) -> Self {
        let any: &dyn Any = &cause;
        if let Some(error) = any.downcast_ref::<Self>() {
            return error.clone();
        }
        match any.downcast_ref::<io::Error>().map(io::Error::kind) {
            Some(io::ErrorKind::NotFound) => ErrorKind::NotFound.error(cause),
            Some(_) => ErrorKind::Io.error(cause),
            None => Self::new(cause),
        }
    }

    /// Creates an error that mentions command-line flags. `wording` is called twice: with a function that writes a flag
    /// in brackets, and with one that writes nothing, for dialogs.
    pub(crate) fn with_flag_hints(wording: impl Fn(fn(&str) -> String) -> String) -> Self {
        Self::new(wording(|flag| format!(" ({flag})")))
            .with(|details| details.cause_without_flags = Some(wording(|_| String::new())))
    }

    fn with(mut self, change: impl FnOnce(&mut Details)) -> Self {
        change(Arc::make_mut(&mut self.0));
        self
    }

    /// Wraps the cause in more words, and keeps the kind.
    pub(crate) fn reworded(self, wording: impl Fn(&str) -> String) -> Self {
        self.with(|details| {
            details.cause = wording(&details.cause);
            details.cause_without_flags = details.cause_without_flags.as_deref().map(wording);
        })
    }

    /// Prefixes the whole message with what was being done, or where.
    pub(crate) fn context(mut self, context: impl Display) -> Self {
        if let Some(file) = Arc::make_mut(&mut self.0).file.take() {
            self = self.context(file.display());
        }
        self.reworded(|cause| format!("{context}: {cause}"))
    }

    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        if let Some(inner) = Arc::make_mut(&mut self.0).file.take() {
            self = self.context(inner.display());
        }
        self.with(|details| details.file = Some(path.to_owned()))
    }

    pub(crate) fn with_command(self, command: String) -> Self {
        self.with(|details| details.command = Some(command))
    }

    /// Reclassifies an error from decoding stored bytes, where a value out of range is damage, not a bad argument.
    pub(crate) fn into_damage(self) -> Self {
        match self.kind() {
            ErrorKind::InvalidInput => self.with(|details| details.kind = ErrorKind::Damaged),
            _ => self,
        }
    }

    /// The message without its file and its command.
    pub(crate) fn cause(&self) -> &str {
        &self.0.cause
    }

    pub(crate) fn cause_without_flags(&self) -> &str {
        self.0.cause_without_flags.as_deref().unwrap_or(self.cause())
    }

    pub(crate) fn command(&self) -> Option<&str> {
        self.0.command.as_deref()
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = self.file() {
            write!(formatter, "{}: ", file.display())?;
        }
        formatter.write_str(self.cause())?;
        if let Some(command) = self.command() {
            write!(formatter, " {command}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

/// Names the file at fault in any error.
pub(crate) trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T>;
}

impl<T, E: Display + 'static> InFile<T> for Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::from_any(cause).in_file(path))
    }
}

/// Returns early unless the condition holds, with a formatted message or with a given [`Error`].
macro_rules! ensure {
    ($holds:expr, $message:literal $($arguments:tt)*) => {
        $crate::error::ensure!($holds, $crate::error::Error::new(format_args!($message $($arguments)*)))
    };
    ($holds:expr, $error:expr $(,)?) => {
        let holds: bool = $holds;
        if !holds {
            return Err($error);
        }
    };
}
pub(crate) use ensure;

/// Returns an error that names the field if the value is outside `range` or is NaN.
pub(crate) fn within<T: PartialOrd + fmt::Debug>(
    field: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<()> {
    ensure!(
        range.contains(&value),
        "`{field}` is {value:?}, but must be from {:?} to {:?}",
        range.start(),
        range.end()
    );
    Ok(())
}
