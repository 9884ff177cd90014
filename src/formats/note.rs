//! What was assumed about a file, and the option that settles it.

use std::fmt::{self, Display};

pub(super) const BAND: &str = "--band NAME";
pub(super) const BYTE_ORDER: &str = "--byte-order little|big";
pub(super) const CELL: &str = "--cell M";
pub(super) const ENCODING: &str = "--encoding grey|terrain-rgb|terrarium";
pub(super) const HEIGHTS: &str = "--heights LOW,HIGH";
pub(super) const NO_DATA: &str = "--no-data VALUE";
pub(super) const RAW_SIZE: &str = "--raw-size WxH";
pub(super) const VERTICAL_UNIT: &str = "--vertical-unit UNIT";

/// Something assumed or mended, which the user should know.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ImportNote {
    pub text: String,
    /// What changes it on the command line.
    pub option: Option<&'static str>,
}

impl ImportNote {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), option: None }
    }

    pub fn with_option(option: &'static str, text: impl Into<String>) -> Self {
        Self { text: text.into(), option: Some(option) }
    }
}

impl Display for ImportNote {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)?;
        self.option.map_or(Ok(()), |option| write!(formatter, "; see {option}"))
    }
}
