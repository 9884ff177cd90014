//! `caldera export`

use std::path::PathBuf;

use super::bake::open_without_conflicts;
use super::{OutputFormat, numbers, output};
use crate::check::pluralise;
use crate::error::Result;
use crate::export::{self, ExportTarget};
use crate::lava::Area;
use crate::store::MapSource;

const EXAMPLES: &str = "\
Examples:
  caldera export maps/valley --for unity -o valley_unity
  caldera export maps/valley --for gltf -o valley_scene
  caldera export maps/valley --for geotiff -o corner --area 0,0,512,256
  caldera export maps/arena --for lava -o kit";

/// Export a map for an engine or another program
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct ExportArgs {
    /// The map's folder
    map: PathBuf,
    #[arg(long = "for", value_enum, ignore_case = true)]
    target: ExportTarget,
    /// The folder to write in; files of the same names are replaced
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Only this part of the map
    #[arg(long, value_name = "X0,Y0,X1,Y1", allow_hyphen_values = true, value_parser = numbers::area)]
    area: Option<Area>,
    /// Continue even if a merge has left conflicts, using the map as it opens
    #[arg(long)]
    allow_conflicts: bool,
}

impl ExportArgs {
    pub fn run(self, output: OutputFormat) -> Result<()> {
        let document = open_without_conflicts(&self.map, self.allow_conflicts)?;
        let exported = export::export(
            MapSource::of(&document),
            self.target,
            self.area,
            &self.output,
            &output::progress_bar(),
        )?;
        output.print(&exported, |exported| {
            let wrote =
                format!("Wrote {} in {}", pluralise(exported.files.len(), "file"), self.output.display());
            let mut lines = vec![wrote];
            lines.extend(exported.notes.clone());
            if exported.guide.is_some() {
                lines.push(format!("{} has the numbers to type in.", export::IMPORT_GUIDE_FILE));
            }
            lines.join("\n")
        })
    }
}
