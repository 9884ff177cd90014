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

pub(crate) use sample_map::SampleMap;
pub(crate) use template::Template;

use crate::edit::{Edit, Transaction};
use crate::error::{Error, InFile, Result};
use crate::progress::Progress;
use crate::store::{self, Document, text};
use crate::world::Contents;
use entry::ScriptEntry;

fn with_edit_number(number: usize) -> impl Fn(Error) -> Error {
    move |cause| cause.context(format_args!("edit {number}"))
}

/// Reads the files that the script names too.
pub(crate) fn read(path: &Path) -> Result<Vec<Edit>> {
    let lines: Vec<ScriptEntry> = text::from_ron(&text::read(path)?).in_file(path)?;
    let folder = path.parent().unwrap_or(path);
    (1..)
        .zip(lines)
        .map(|(number, line)| line.into_edit(folder).map_err(with_edit_number(number)))
        .collect::<Result<_>>()
        .in_file(path)
}

/// Writes one edit a line, and their images and models beside the script.
pub(crate) fn write(edits: &[Edit], path: &Path) -> Result<()> {
    let (text, files) =
        (text::to_ron(edits, 1)?, edits.iter().cloned().flat_map(|mut edit| edit.attachments()));
    text::require_readable(&text, path)?;
    let files: BTreeMap<_, _> =
        files.filter_map(|file| Some((path.with_file_name(&file.name), file.bytes?))).collect();
    let files = files.iter().map(|(path, bytes)| (path.clone(), &**bytes));
    store::write_all_atomic([(path.to_owned(), text.as_bytes())].into_iter().chain(files))
}

/// What an edit takes away beside doing its job, each as a sentence without its subject.
pub(crate) fn side_effects(transaction: &Transaction, before: &Contents) -> Result<Vec<String>> {
    let limit = transaction.contents.header.material_limit;
    let evicted = transaction
        .describe_evictions()?
        .into_iter()
        .map(|lost| format!("evicted {lost}, since a patch holds {limit} materials"));
    let replaced =
        before.damaged.keys().filter(|part| !transaction.contents.damaged.contains_key(part)).filter_map(
            |&part| {
                let copy = store::damaged_backup_path(part, before)?;
                Some(format!(
                    "replaced the damaged {} and left out what could not be read; saving keeps a copy as {}",
                    part.file_name(),
                    copy.display()
                ))
            },
        );
    let fallen = Some(transaction.unsupported_props_removed).filter(|&count| count > 0);
    let fallen = fallen.map(|count| format!("removed {count} of the map's props with the land"));
    Ok(evicted.chain(replaced).chain(fallen).collect())
}

/// Applies edits to a map in memory. Returns a warning for each that changed nothing, or did more than it says.
pub(crate) fn run(edits: &[Edit], document: &mut Document, monitor: &Progress) -> Result<Vec<String>> {
    // A mistake in the last edit should not cost the time of all the others.
    let mut rehearsal = document.contents.clone();
    for (number, edit) in (1..).zip(edits) {
        edit.apply_to_contents(&mut rehearsal).map_err(with_edit_number(number))?;
    }
    let mut warnings = Vec::new();
    for (number, edit) in (1..).zip(edits) {
        let own = monitor.nth_subrange(number - 1, edits.len());
        let transaction =
            edit.prepare_with_progress(document, own.clone()).map_err(with_edit_number(number))?;
        if let Some(cause) = &transaction.refusal {
            warnings.push(format!("edit {number} was left out: {cause}"));
        } else {
            let effects = side_effects(&transaction, &document.contents).map_err(with_edit_number(number))?;
            warnings.extend(effects.iter().map(|effect| format!("edit {number} {effect}")));
            if !transaction.commit_without_undo(document).map_err(with_edit_number(number))? {
                warnings.push(format!("edit {number} changed nothing"));
            }
        }
        own.report(1.0)?;
    }
    Ok(warnings)
}

#[cfg(test)]
mod tests;
