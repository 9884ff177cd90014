//! `caldera fairness`

use std::path::PathBuf;

use serde::Serialize;

use super::{OutputFormat, output};
use crate::check::fairness::{Comparison, Fairness, FairnessJudge, MissingCopies};
use crate::error::Result;
use crate::store::{Document, MapSource};

const EXAMPLES: &str = "\
Examples:
  caldera fairness maps/arena
  caldera fairness maps/crucible --json";

/// Compare what an arena gives each player, through its whole timeline
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct FairnessArgs {
    /// The map's folder
    map: PathBuf,
}

#[derive(Serialize)]
struct FairnessReport {
    fair: bool,
    #[serde(flatten)]
    details: Fairness,
}

fn to_text(FairnessReport { details, .. }: &FairnessReport) -> String {
    let compared = |comparison: &Comparison| {
        let values = Vec::from_iter(comparison.values.iter().map(|&value| comparison.format(value)));
        if comparison.is_fair() {
            format!("even    {}: {}", comparison.name, comparison.summary())
        } else {
            format!("uneven  {} at {:.1} s: {}", comparison.name, comparison.seconds, values.join(", "))
        }
    };
    let odd = |odd: &MissingCopies| {
        format!(
            "uneven  Copies of {:?}: {}, as at {:.1},{:.1}",
            odd.name,
            odd.summary(),
            odd.at[0].x,
            odd.at[0].y
        )
    };
    let lines = details.comparisons.iter().map(compared).chain(details.missing_copies.iter().map(odd));
    Vec::from_iter(lines.chain([details.verdict()])).join("\n")
}

impl FairnessArgs {
    pub fn run(self, output: OutputFormat) -> Result<()> {
        let mut document = Document::open(&self.map)?.with_attachments();
        output::pour_again_in_memory(&mut document)?;
        let details = FairnessJudge::new().judge(MapSource::of(&document), &mut || true)?.unwrap_or_default();
        output.print(&FairnessReport { fair: details.is_fair(), details }, to_text)
    }
}
