//! Notes on what an import assumed about a file, with the option that overrides each assumption.

use std::fmt::{self, Display};

pub(super) const BAND: &str = "--band NAME";
pub(super) const BYTE_ORDER: &str = "--byte-order little|big";
pub(super) const CELL: &str = "--cell M";
pub(super) const ENCODING: &str = "--encoding grey|terrain-rgb|terrarium";
pub(super) const HEIGHTS: &str = "--heights LOW,HIGH";
pub(super) const NO_DATA: &str = "--no-data VALUE";
pub(super) const RAW_SIZE: &str = "--raw-size WxH";
pub(super) const VERTICAL_UNIT: &str = "--vertical-unit UNIT";

/// An assumption or repair that the user should know about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ImportNote {
    pub text: String,
    /// The command-line option that overrides it.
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
        if let Some(option) = self.option {
            write!(formatter, "; see {option}")?;
        }
        Ok(())
    }
}
