//! `caldera export`

use std::path::PathBuf;

use serde_json::json;

use super::Output;
use crate::error::Result;
use crate::exchange::export_lava_kit;
use crate::store::Document;

const EXAMPLES: &str = "\
Examples:
  caldera export maps/arena --for lava -o kit";

/// Write what another program needs of a map
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Export {
    /// The map's folder
    map: PathBuf,
    #[arg(long = "for", value_enum)]
    target: Target,
    /// The folder to write in; files of the same names are replaced
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    /// The ramp, the look, the shapes and the shaders, with a page on using them
    Lava,
}

impl Export {
    pub fn run(self, output: Output) -> Result<()> {
        let document = Document::open(&self.map)?;
        let files = match self.target {
            Target::Lava => export_lava_kit(&document.contents, &self.output)?,
        };
        output.give(&json!({ "files": files }), |_| {
            format!("Wrote {} files in {}", files.len(), self.output.display())
        })
    }
}
