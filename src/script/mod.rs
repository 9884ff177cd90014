//! Edit scripts: RON to edits and back, running them, and the templates that new maps start from.

mod entry;
pub(super) mod from_heightmap;
pub(crate) mod heightmap_file;
pub(crate) mod image_file;
pub(crate) mod look_file;
pub(crate) mod model_file;
pub(crate) mod raster_file;
mod sample_map;
mod template;

use std::collections::BTreeMap;
use std::path::Path;

use entry::ScriptEntry;
pub(crate) use sample_map::SampleMap;
pub(crate) use template::Template;

use crate::edit::{Edit, Transaction};
use crate::error::{Error, InFile, Result};
use crate::progress::Progress;
use crate::store::{self, Document, text};
use crate::world::Contents;

fn with_edit_number(number: usize) -> impl Fn(Error) -> Error {
    move |cause| cause.context(format_args!("edit {number}"))
}

/// Reads a script, and the files that it names.
pub(crate) fn read(path: &Path) -> Result<Vec<Edit>> {
    let entries: Vec<ScriptEntry> = text::from_ron(&text::read(path)?).in_file(path)?;
    let folder = path.parent().unwrap_or(path);
    (1..)
        .zip(entries)
        .map(|(number, entry)| entry.into_edit(folder).map_err(with_edit_number(number)))
        .collect::<Result<_>>()
        .in_file(path)
}

/// Writes one edit a line, and their images and models beside the script.
pub(crate) fn write(edits: &[Edit], path: &Path) -> Result<()> {
    let text = text::to_ron(edits, 1)?;
    let files = edits.iter().cloned().flat_map(|mut edit| edit.attachments());
    text::require_readable(&text, path)?;
    let files: BTreeMap<_, _> =
        files.filter_map(|file| Some((path.with_file_name(&file.name), file.bytes?))).collect();
    let files = files.iter().map(|(path, bytes)| (path.clone(), &**bytes));
    store::write_all_atomic([(path.to_owned(), text.as_bytes())].into_iter().chain(files))
}

/// Describes what an edit removes as a side effect. Each is a sentence without its subject.
pub(crate) fn side_effects(transaction: &Transaction, before: &Contents) -> Result<Vec<String>> {
    let limit = transaction.contents.header.material_limit;
    let mut effects = Vec::new();
    for lost in transaction.describe_evictions()? {
        effects.push(format!("evicted {lost}, since a patch holds at most {limit} materials"));
    }
    for &part in before.damaged.keys() {
        if !transaction.contents.damaged.contains_key(&part)
            && let Some(copy) = store::damaged_backup_path(part, before)
        {
            effects.push(format!(
                "replaced the damaged {} and left out what could not be read; saving keeps a copy as {}",
                part.file_name(),
                copy.display()
            ));
        }
    }
    let count = transaction.unsupported_props_removed;
    if count > 0 {
        effects.push(format!("removed {count} of the map's props, whose ground was removed"));
    }
    Ok(effects)
}

/// Applies edits to a map in memory. Returns a warning for each edit that changed nothing or had side effects.
pub(crate) fn run(edits: &[Edit], document: &mut Document, progress: &Progress) -> Result<Vec<String>> {
    // Do a dry run first, so that a mistake in the last edit does not cost the time of all the others.
    let mut dry_run = document.contents.clone();
    for (number, edit) in (1..).zip(edits) {
        edit.apply_to_contents(&mut dry_run).map_err(with_edit_number(number))?;
    }
    let mut warnings = Vec::new();
    for (number, edit) in (1..).zip(edits) {
        let edit_progress = progress.nth_subrange(number - 1, edits.len());
        let transaction =
            edit.prepare_with_progress(document, edit_progress.clone()).map_err(with_edit_number(number))?;
        if let Some(cause) = &transaction.work_area_violation {
            warnings.push(format!("edit {number} was skipped: {cause}"));
        } else {
            let effects = side_effects(&transaction, &document.contents).map_err(with_edit_number(number))?;
            warnings.extend(effects.iter().map(|effect| format!("edit {number} {effect}")));
            if !transaction.commit_without_undo(document).map_err(with_edit_number(number))? {
                warnings.push(format!("edit {number} changed nothing"));
            }
        }
        edit_progress.report(1.0)?;
    }
    Ok(warnings)
}

#[cfg(test)]
mod tests;
