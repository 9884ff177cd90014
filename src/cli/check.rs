//! `caldera check`

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::json;

use super::{OutputFormat, numbers, output};
use crate::check::{AgreedArea, MapToCheck, MapValidation, Problem, Severity, pluralise};
use crate::error::{Error, ErrorKind, Result};
use crate::lava::Area;
use crate::store::Document;
use crate::world::MapPart;

const EXAMPLES: &str = "\
Examples:
  caldera check world
  caldera check delivery --against world --area 2048,1024,3072,2048";

/// Find what is wrong with a map, or check a contractor's copy against its base
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct CheckArgs {
    /// The map's folder
    map: PathBuf,
    /// The base map that the copy was made from
    #[arg(long, requires = "area", value_name = "BASE")]
    against: Option<PathBuf>,
    /// The rectangle outside which nothing may have changed
    #[arg(long, requires = "against", value_name = "X0,Y0,X1,Y1", value_parser = numbers::area)]
    area: Option<Area>,
}

impl CheckArgs {
    fn problems(&self) -> Result<Vec<Problem>> {
        let base = self.against.as_deref().map(Document::open).transpose()?;
        let (document, unreadable) = match Document::open_leniently(&self.map) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => {
                return Ok(vec![Problem::unreadable(MapPart::Header.file_name(), &cause)]);
            }
            opened => opened?,
        };
        // Models are needed because a spawn point may stand on one, and routes go around them.
        let document =
            if document.contents.spawns.list().is_empty() { document } else { document.with_attachments() };
        let agreed_area = base.zip(self.area).map(|(base, area)| AgreedArea { base: Arc::new(base), area });
        let map = MapToCheck {
            agreed_area,
            unreadable_files: unreadable.iter().map(|(part, _)| *part).collect(),
            ..MapToCheck::of(&document)
        };
        let unreadable = unreadable.iter().map(|(part, cause)| Problem::unreadable(part.file_name(), cause));
        Ok(unreadable.chain(MapValidation::validate(&map, &output::progress_bar())?).collect())
    }

    pub fn run(self, output: OutputFormat) -> Result<()> {
        let problems = self.problems()?;
        let errors = problems.iter().filter(|problem| problem.severity == Severity::Error).count();
        let totals =
            format!("{}, {}", pluralise(errors, "error"), pluralise(problems.len() - errors, "warning"));
        output.print(&json!({ "problems": problems }), |_| {
            Vec::from_iter(problems.iter().map(Problem::to_string).chain([totals])).join("\n")
        })?;
        if errors == 0 {
            return Ok(());
        }
        let Some(first) = problems.first() else { return Ok(()) };
        let which = if errors == 1 { "in" } else { "the first in" };
        Err(Error::new(format_args!(
            "{} has {}, {which} {:?}",
            self.map.display(),
            pluralise(errors, "error"),
            first.file
        )))
    }
}
