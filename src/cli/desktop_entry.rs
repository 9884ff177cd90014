//! `caldera desktop-entry`

use serde::Serialize;

use super::OutputFormat;
use crate::error::Result;

const EXAMPLES: &str = "\
Examples:
  caldera desktop-entry";

/// Add this copy of Caldera, with its icon, to your Linux desktop's menu
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct DesktopEntryArgs;

#[derive(Serialize)]
struct DesktopEntryOutput {
    file: String,
}

impl DesktopEntryArgs {
    pub fn run(self, output: OutputFormat) -> Result<()> {
        let file = crate::ui::install_desktop_entry()?.display().to_string();
        output.print(&DesktopEntryOutput { file }, |result| format!("Wrote {}", result.file))
    }
}
