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

/// Say what changed between two maps, and draw it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct DiffArgs {
    /// The earlier map's folder
    old: PathBuf,
    /// The later map's folder
    new: PathBuf,
    /// Draw the land before and after, and the changes
    #[arg(short, long, value_name = "PNG")]
    output: Option<PathBuf>,
    /// Outline this rectangle in the picture
    #[arg(long, requires = "output", value_name = "X0,Y0,X1,Y1", value_parser = numbers::area)]
    area: Option<Area>,
}

impl DiffArgs {
    pub fn run(self, output: OutputFormat) -> Result<()> {
        self.output.as_deref().map(output::require_png).transpose()?;
        let (old, new) = (Document::open(&self.old)?, Document::open(&self.new)?);
        [&old, &new].into_iter().for_each(output::warn_of_damage);
        let difference = MapDiff::between([&old, &new], &output::progress_bar())?;
        if let Some(file) = &self.output {
            let picture =
                diff_image(&difference, [&old.with_attachments(), &new.with_attachments()], self.area)?;
            write_atomic(file, &picture)?;
        }
        output.print(&difference, MapDiff::to_text)
    }
}
