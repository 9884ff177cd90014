//! The crate's one error type.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

/// A failure, worded for a person: it names the file, field or material at fault, and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Arc<str>);

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn new(message: impl Display) -> Self {
        Self(message.to_string().into())
    }

    pub(crate) fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::new(format_args!("{}: {cause}", path.display()))
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// Puts the name of the file at fault before an error.
pub(crate) trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T>;
}

impl<T, E: Display> InFile<T> for Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::in_file(path, cause))
    }
}

/// Returns early with a formatted [`Error`] unless the condition holds.
macro_rules! ensure {
    ($holds:expr, $($message:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err($crate::error::Error::new(format_args!($($message)+)));
        }
    };
}
pub(crate) use ensure;

/// Refuses a value outside `range`, NaN included, by the name of its field.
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
