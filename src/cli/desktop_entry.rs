//! `caldera desktop-entry`

use serde::Serialize;

use super::Output;
use crate::error::Result;

const EXAMPLES: &str = "\
Examples:
  caldera desktop-entry";

/// Add this copy of Caldera, with its icon, to your Linux desktop's menu
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct DesktopEntry;

#[derive(Serialize)]
struct Written {
    file: String,
}

impl DesktopEntry {
    pub fn run(self, output: Output) -> Result<()> {
        let file = crate::ui::install_desktop_entry()?.display().to_string();
        output.give(&Written { file }, |written| format!("Wrote {}", written.file))
    }
}
