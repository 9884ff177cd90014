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

/// Find what is wrong with a map, or accept a delivery
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct CheckArgs {
    /// The map's folder
    map: PathBuf,
    /// The map as it was handed out
    #[arg(long, requires = "area", value_name = "BASE")]
    against: Option<PathBuf>,
    /// The rectangle outside which nothing may have changed
    #[arg(long, requires = "against", value_name = "X0,Y0,X1,Y1", value_parser = numbers::area)]
    area: Option<Area>,
}

impl CheckArgs {
    fn problems(&self) -> Result<Vec<Problem>> {
        let base = self.against.as_deref().map(Document::open).transpose()?;
        let (document, unread) = match Document::open_leniently(&self.map) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => {
                return Ok(vec![Problem::unreadable(MapPart::Header.file_name(), &cause)]);
            }
            opened => opened?,
        };
        // A spawn point may stand on a model, and routes between them go round models.
        let document =
            if document.contents.spawns.list().is_empty() { document } else { document.with_attachments() };
        let agreement = base.zip(self.area).map(|(base, area)| AgreedArea { base: Arc::new(base), area });
        let subject = MapToCheck {
            agreed_area: agreement,
            unreadable_files: unread.iter().map(|(part, _)| *part).collect(),
            ..MapToCheck::of(&document)
        };
        let unread = unread.iter().map(|(part, cause)| Problem::unreadable(part.file_name(), cause));
        Ok(unread.chain(MapValidation::validate(&subject, &output::progress_bar())?).collect())
    }

    pub fn run(self, output: OutputFormat) -> Result<()> {
        let problems = self.problems()?;
        let errors = problems.iter().filter(|problem| problem.severity == Severity::Error).count();
        let tally =
            format!("{}, {}", pluralise(errors, "error"), pluralise(problems.len() - errors, "warning"));
        output.print(&json!({ "problems": problems }), |_| {
            Vec::from_iter(problems.iter().map(Problem::to_string).chain([tally])).join("\n")
        })?;
        let Some(first) = problems.first().filter(|_| errors > 0) else { return Ok(()) };
        let which = if errors == 1 { "in" } else { "the first in" };
        Err(Error::new(format_args!(
            "{} has {}, {which} {:?}",
            self.map.display(),
            pluralise(errors, "error"),
            first.file
        )))
    }
}
