//! `caldera diff`

use std::path::PathBuf;

use super::{OutputFormat, numbers, output};
use crate::check::{MapDiff, diff_image};
use crate::error::Result;
use crate::lava::Area;
use crate::store::{Document, write_atomic};

const EXAMPLES: &str = "\
Examples:
  caldera diff world delivery
  caldera diff world delivery -o review.png --area 2048,1024,3072,2048";

/// List what changed between two maps, and optionally draw it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct DiffArgs {
    /// The earlier map's folder
    old: PathBuf,
    /// The later map's folder
    new: PathBuf,
    /// Draw the terrain before and after, and the changes
    #[arg(short, long, value_name = "PNG")]
    output: Option<PathBuf>,
    /// Outline this rectangle in the image
    #[arg(long, requires = "output", value_name = "X0,Y0,X1,Y1", value_parser = numbers::area)]
    area: Option<Area>,
}

impl DiffArgs {
    pub fn run(self, output: OutputFormat) -> Result<()> {
        if let Some(file) = &self.output {
            output::require_png(file)?;
        }
        let (old, new) = (Document::open(&self.old)?, Document::open(&self.new)?);
        output::warn_of_damage(&old);
        output::warn_of_damage(&new);
        let diff = MapDiff::between([&old, &new], &output::progress_bar())?;
        if let Some(file) = &self.output {
            let png = diff_image(&diff, [&old.with_attachments(), &new.with_attachments()], self.area)?;
            write_atomic(file, &png)?;
        }
        output.print(&diff, MapDiff::to_text)
    }
}
