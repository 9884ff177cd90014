//! Reading and writing text files, and the RON dialect that they all use.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, ErrorKind, InFile, Result, ensure};

/// The size limit of a script, a look, the presets or the preferences.
const MAX_FILE_MEGABYTES: u64 = 16;
/// The size limit of any file in a map. It is enough for the maximum number of lava shapes, or of roads.
pub(crate) const MAX_MAP_FILE_MEGABYTES: u64 = 256;
/// Starts a comment that holds their side of a conflict. A reader that skips comments sees our side.
pub(super) const CONFLICT_PREFIX: &str = "// CONFLICT ";

/// Reads a whole file that is not part of a map.
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    read_up_to(MAX_FILE_MEGABYTES, path)
}

pub(crate) fn read_up_to(megabytes: u64, path: &Path) -> Result<Vec<u8>> {
    require_within(megabytes, path.metadata().in_file(path)?.len(), path)?;
    let mut bytes = Vec::new();
    let limit = megabytes << 20;
    File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)).in_file(path)?;
    require_within(megabytes, bytes.len() as u64, path)?;
    Ok(bytes)
}

pub(super) fn require_within(megabytes: u64, bytes: u64, path: &Path) -> Result<()> {
    ensure!(
        bytes <= megabytes << 20,
        Error::new(format_args!("larger than the limit of {megabytes} MB")).in_file(path)
    );
    Ok(())
}

/// Refuses to write what [`read_bytes`] would refuse to read.
pub(crate) fn require_readable(text: &str, path: &Path) -> Result<()> {
    require_within(MAX_FILE_MEGABYTES, text.len() as u64, path)
}

/// Decodes text as UTF-8, or as its byte order mark says, and normalises line endings to `\n`.
pub(crate) fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}

pub(crate) fn read(path: &Path) -> Result<String> {
    Ok(decode(&read_bytes(path)?))
}

fn ron_options() -> ron::Options {
    let extensions =
        Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES | Extensions::UNWRAP_NEWTYPES;
    ron::Options::default().with_default_extension(extensions)
}

pub(crate) fn has_conflict_markers(bytes: &[u8]) -> bool {
    decode(bytes).lines().any(is_conflict_marker)
}

/// Whether these bytes are a Git LFS pointer rather than the file's contents.
pub(crate) fn is_lfs_pointer(bytes: &[u8]) -> bool {
    bytes.len() < 1024 && bytes.starts_with(b"version https://git-lfs.github.com/spec/")
}

fn is_conflict_marker(line: &str) -> bool {
    ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker))
}

pub(crate) fn from_ron<T: DeserializeOwned>(text: &str) -> Result<T> {
    ron_options().from_str(text).map_err(|error| {
        if is_lfs_pointer(text.as_bytes()) {
            return lfs_pointer_error();
        }
        if let Some(line) = text.lines().position(is_conflict_marker) {
            return markers_error().context(format_args!("line {}", line + 1));
        }
        let position = error.span.start;
        ErrorKind::Damaged
            .error(format_args!("line {}, column {}: {}", position.line, position.col, error.code))
    })
}

/// Parses damaged RON by dropping the lines that fail to parse. Gives up after a few lines.
pub(super) fn salvage<T: DeserializeOwned>(text: &str) -> Option<T> {
    const MAX_LINES_LOST: usize = 8;
    let mut lines = Vec::from_iter(text.lines());
    for _ in 0..=MAX_LINES_LOST {
        match ron_options().from_str(&lines.join("\n")) {
            Ok(value) => return Some(value),
            Err(error) => *lines.get_mut(error.span.end.line.checked_sub(1)?)? = "",
        }
    }
    None
}

/// Serialises to RON. Values nested deeper than `depth` stay on one line, so that an object is one line in a diff.
pub(crate) fn to_ron<T: Serialize + ?Sized>(value: &T, depth: usize) -> Result<String> {
    let layout = PrettyConfig::new().depth_limit(depth).new_line("\n");
    Ok(ron_options().to_string_pretty(value, layout).map_err(Error::new)? + "\n")
}

pub(super) fn conflict_lines<T: Serialize>(conflicts: impl Iterator<Item = T>) -> Result<String> {
    conflicts.map(|conflict| Ok(format!("{CONFLICT_PREFIX}{}", to_ron(&conflict, 0)?))).collect()
}

pub(super) fn conflicts_in<T: DeserializeOwned>(
    text: &str,
    validate: impl Fn(T) -> Result<T>,
) -> Result<Vec<T>> {
    let lines = (1_usize..)
        .zip(text.lines())
        .filter_map(|(number, line)| Some((number, line.strip_prefix(CONFLICT_PREFIX)?)));
    let read = |(number, line)| {
        let failed =
            |cause: Error| cause.context(format_args!("line {number} holds a conflict that cannot be read"));
        ron_options()
            .from_str(line)
            .map_err(|error| Error::new(error.code))
            .and_then(&validate)
            .map_err(failed)
    };
    lines.map(read).collect()
}

pub(super) fn markers_error() -> Error {
    ErrorKind::UnresolvedMerge.error(
        "the file holds conflict markers from a merge that is not finished; run `caldera vcs resolve` on the map",
    )
}

pub(crate) fn lfs_pointer_error() -> Error {
    ErrorKind::LfsPointer.error("the file is a Git LFS pointer, without its contents; run `git lfs pull`")
}
