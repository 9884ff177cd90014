//! `caldera vcs`

use std::path::PathBuf;

use serde_json::json;

use super::{OutputFormat, output};
use crate::check::{describe_tile, pluralise};
use crate::error::{Result, ensure};
use crate::mergetool::{self, FileMergeReport, FileMergeStatus};
use crate::store::{MapFile, decode_tile, text};
use crate::vcs;

const EXAMPLES: &str = "\
Examples:
  caldera vcs setup world      Once in each clone or checkout
  caldera vcs resolve world    After a pull or an update that reports conflicts";

/// Keep a map in git or Subversion
#[derive(clap::Subcommand)]
#[command(after_help = EXAMPLES)]
pub(super) enum VcsCommand {
    /// Make the working copy ignore caches, and make git merge and diff through Caldera
    Setup {
        /// The map's folder
        map: PathBuf,
    },
    /// Merge the files that were left in conflict, and mark the clean ones resolved
    Resolve {
        /// The map's folder
        map: PathBuf,
    },
    /// Merge three versions of one file into the second; git calls this
    Merge {
        base: PathBuf,
        ours: PathBuf,
        theirs: PathBuf,
        /// The file's path in its map
        path: PathBuf,
    },
    /// Print a tile as text; `git diff` calls this
    Describe { tile: PathBuf },
}

fn format_outcomes(outcomes: &[FileMergeReport]) -> String {
    let line = |FileMergeReport { file, status: verdict, restored }: &FileMergeReport| {
        let kept = restored.iter().map(|entry| format!("\nrestored  {entry}, which the map still uses"));
        let status = match verdict {
            FileMergeStatus::Resolved => format!("resolved  {}", file.escape_debug()),
            FileMergeStatus::Conflict => format!("conflict  {}", file.escape_debug()),
            FileMergeStatus::Failed(cause) => format!("failed    {}: {cause}", file.escape_debug()),
        };
        String::from_iter([status].into_iter().chain(kept))
    };
    if outcomes.is_empty() {
        "Nothing is in conflict".into()
    } else {
        Vec::from_iter(outcomes.iter().map(line)).join("\n")
    }
}

impl VcsCommand {
    pub fn run(self, output: OutputFormat) -> Result<()> {
        match self {
            Self::Setup { map } => {
                let system = vcs::set_up(&map)?;
                output.print(&json!({ "system": system }), |_| {
                    format!("Set {} up for {system}; commit what has changed", map.display())
                })
            }
            Self::Resolve { map } => {
                let outcomes = mergetool::resolve(&map, &output::progress_bar())?;
                output.print(&json!({ "files": outcomes }), |_| format_outcomes(&outcomes))?;
                let unresolved = Vec::from_iter(
                    outcomes.iter().filter(|outcome| outcome.status != FileMergeStatus::Resolved),
                );
                let has_conflicts =
                    unresolved.iter().any(|outcome| outcome.status == FileMergeStatus::Conflict);
                let advice = if has_conflicts {
                    "; open the map, choose a side in each conflict, save, and run this again"
                } else {
                    ""
                };
                ensure!(
                    unresolved.is_empty(),
                    "{} still in conflict, such as {:?}{advice}",
                    pluralise(unresolved.len(), "file"),
                    unresolved[0].file
                );
                Ok(())
            }
            Self::Merge { base, ours, theirs, path } => {
                mergetool::merge_for_git([&base, &ours, &theirs], &path)
            }
            Self::Describe { tile } => {
                // git gives a temporary file the name of the real one, in a folder of its own.
                let named = tile
                    .file_name()
                    .and_then(|name| MapFile::from_relative_path(&PathBuf::from("tiles").join(name)));
                let coord = if let Some(MapFile::Tile(_, coord)) = named { Some(coord) } else { None };
                // A failure would end the whole diff.
                let text = decode_tile(&text::read_up_to(text::MAX_MAP_FILE_MEGABYTES, &tile)?)
                    .map_or_else(|cause| cause.to_string(), |tile| describe_tile(&tile, coord));
                output.print(&json!({ "text": text }), |_| text.trim_end().into())
            }
        }
    }
}
