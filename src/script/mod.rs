//! Edit scripts: RON to edits and back, running them, and the templates that new maps start from.

pub(crate) mod image_file;
mod line;
pub(crate) mod look_file;
pub(crate) mod model_file;
mod template;

use std::collections::BTreeMap;
use std::path::Path;

pub(crate) use template::Template;

use crate::edit::Edit;
use crate::error::{Error, InFile, Result};
use crate::store::{self, Document, text};
use line::Line;

/// Hears what share of some long work is done, and stops it by returning an error.
pub(crate) type Progress<'a> = &'a mut dyn FnMut(f32) -> Result<()>;

fn numbered(number: usize) -> impl Fn(Error) -> Error {
    move |cause| Error::new(format_args!("edit {number}: {cause}"))
}

/// Reads the files that the script names too.
pub(crate) fn read(path: &Path) -> Result<Vec<Edit>> {
    let lines: Vec<Line> = text::from_ron(&text::read(path)?).in_file(path)?;
    let folder = path.parent().unwrap_or(path);
    (1..)
        .zip(lines)
        .map(|(number, line)| line.into_edit(folder).map_err(numbered(number)))
        .collect::<Result<_>>()
        .in_file(path)
}

/// Writes one edit a line, and their images and models beside the script.
pub(crate) fn write(edits: &[Edit], path: &Path) -> Result<()> {
    let (text, files) =
        (text::to_ron(edits, 1)?, edits.iter().cloned().flat_map(|mut edit| edit.attachments()));
    let files: BTreeMap<_, _> =
        files.filter_map(|file| Some((path.with_file_name(&file.name), file.bytes?))).collect();
    let files = files.iter().map(|(path, bytes)| (path.clone(), &**bytes));
    store::write_together([(path.to_owned(), text.as_bytes())].into_iter().chain(files))
}

/// Applies edits to a map in memory. Returns the numbers of those that changed nothing.
pub(crate) fn run(edits: &[Edit], document: &mut Document, progress: Progress) -> Result<Vec<usize>> {
    // A mistake in the last edit should not cost the time of all the others.
    let mut rehearsal = document.contents.clone();
    for (number, edit) in (1..).zip(edits) {
        edit.apply_to_contents(&mut rehearsal).map_err(numbered(number))?;
    }
    let mut idle = Vec::new();
    for (number, edit) in (1..).zip(edits) {
        let change = edit.prepare(document).and_then(|transaction| transaction.commit(document));
        if change.map_err(numbered(number))?.is_none() {
            idle.push(number);
        }
        progress(number as f32 / edits.len() as f32)?;
    }
    Ok(idle)
}
