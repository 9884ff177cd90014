//! `caldera apply`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{OutputFormat, numbers, output};
use crate::check::pluralise;
use crate::edit::Edit;
use crate::error::{Error, InFile, Result, ensure};
use crate::lava::Area;
use crate::script;
use crate::store::Document;
use crate::world::{Grid, MapPart, WorkArea};

const EXAMPLES: &str = r#"Examples:
  caldera apply island ridge.ron
  caldera apply island ridge.ron --area 64,64,192,192

where ridge.ron holds:
  [
      Stroke(brush: Raise, path: [(100, 100), (180, 120)], radius: 16, seconds: 2),
      Stroke(brush: Paint("rock"), path: [(140, 110)], radius: 30, slope: (35, 90)),
      Lava(kind: Puddle, centre: (200, 160), radius: 12),
  ]"#;

/// Run a script of edits and save: all of them or none
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct ApplyArgs {
    /// The map's folder
    map: PathBuf,
    /// A RON list of edits
    script: PathBuf,
    /// Change nothing outside this rectangle, and fade the edits out towards its border
    #[arg(long, value_name = "X0,Y0,X1,Y1", value_parser = numbers::area)]
    area: Option<Area>,
}

fn work_area(requested: Area, grid: Grid) -> Result<WorkArea> {
    ensure!(
        requested.intersection(grid.area()).is_some_and(|part| part.size().min_element() > 0.0),
        "`--area` lies off the map"
    );
    let area = WorkArea::inside(requested)?;
    if area.area() != requested {
        eprintln!("warning: `--area` is narrowed to whole patches: {area}");
    }
    Ok(area)
}

/// Saves the map, merging in what others have saved since it was opened. Fails on a conflict.
pub(super) fn save_merged(document: &mut Document, map: &Path) -> Result<()> {
    document.save_after(|document| {
        let Some(file) = document.reload().conflicts.pop() else { return Ok(()) };
        let cause = "something else changed the same part while this ran; nothing is saved, so run it again";
        Err(Error::new(cause).in_file(&map.join(file.name())))
    })
}

impl ApplyArgs {
    pub fn run(self, output: OutputFormat) -> Result<()> {
        let mut document = Document::open(&self.map)?.with_stamp_images();
        let area = self.area.map(|requested| work_area(requested, document.contents.grid())).transpose()?;
        let edits = Vec::from_iter(script::read(&self.script)?.into_iter().map(|edit| edit.within(area)));
        // A merge may have left a pour on ground that the other side changed.
        if document.contents.require(&MapPart::STACK).is_ok() {
            Edit::PourAgain.within(area).prepare(&document)?.commit_without_undo(&mut document)?;
        }
        let warnings = script::run(&edits, &mut document, &output::progress_bar()).in_file(&self.script)?;
        save_merged(&mut document, &self.map)?;
        for warning in &warnings {
            eprintln!("warning: {}: {warning}", self.script.display());
        }
        output::warn_of_damage(&document);
        let count = edits.len();
        output.print(&json!({ "edits": count, "warnings": warnings }), |_| {
            format!("Applied {}", pluralise(count, "edit"))
        })
    }
}
