//! `caldera apply`

use std::path::PathBuf;

use serde_json::json;

use super::{Output, output};
use crate::error::{InFile, Result};
use crate::script;
use crate::store::Document;

const EXAMPLES: &str = r#"Examples:
  caldera apply island ridge.ron

where ridge.ron holds:
  [
      Stroke(brush: Raise, path: [(100, 100), (180, 120)], radius: 16, seconds: 2),
      Stroke(brush: Paint("rock"), path: [(140, 110)], radius: 30, slope: (35, 90)),
      Lava(kind: Puddle, centre: (200, 160), radius: 12),
  ]"#;

/// Run a script of edits and save: all of them or none
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Apply {
    /// The map's folder
    map: PathBuf,
    /// A RON list of edits
    script: PathBuf,
}

impl Apply {
    pub fn run(self, output: Output) -> Result<()> {
        let mut document = Document::open(&self.map)?;
        let edits = script::read(&self.script)?;
        let idle = script::run(&edits, &mut document, &mut output::progress_bar()).in_file(&self.script)?;
        document.save()?;
        for number in idle {
            eprintln!("warning: {}: edit {number} changed nothing", self.script.display());
        }
        let count = edits.len();
        output.give(&json!({ "edits": count }), |_| {
            format!("Applied {count} edit{}", if count == 1 { "" } else { "s" })
        })
    }
}
