//! Notes that a file carries for a while. They are in the file itself, so they go wherever version control or a copy
//! takes it, and vanish with it when a merge is abandoned.

use super::tile_file;
use crate::store::{MapFile, TileFileKind, text};
use crate::world::MapPart;

const MERGE: &str = "// MERGE ";
const UNFINISHED_SAVE: &str = "// UNFINISHED SAVE ";

/// Says that a file has had the other side of one conflict in version control merged into it. Merging it again would
/// undo the choices made since, and taking a file for merged that is not would drop the other side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MergeId(pub u64);

fn ids_after(prefix: &str, bytes: &[u8]) -> Vec<u64> {
    let id = |line: &str| u64::from_str_radix(line.strip_prefix(prefix)?.trim(), 16).ok();
    text::decode(bytes).lines().filter_map(id).collect()
}

fn with_ids_after(prefix: &str, bytes: &[u8], ids: &[u64]) -> Vec<u8> {
    if ids_after(prefix, bytes) == ids {
        return bytes.to_vec();
    }
    let text = text::decode(bytes);
    let kept = text.lines().filter(|line| !line.starts_with(prefix)).map(|line| format!("{line}\n"));
    String::from_iter(kept.chain(ids.iter().map(|id| format!("{prefix}{id:016x}\n")))).into_bytes()
}

impl MergeId {
    /// For a file that was not in conflict, and has been changed by settling one that was.
    pub const SIDE_EFFECT: Self = Self(0);

    pub fn read_from(file: &MapFile, bytes: &[u8]) -> Option<Self> {
        match file {
            MapFile::Tile(TileFileKind::Land, _) => tile_file::merge_id(bytes),
            MapFile::Text(_) | MapFile::Tile(TileFileKind::Props, _) => ids_after(MERGE, bytes).pop(),
            MapFile::Attachment(_) => None,
        }
        .map(Self)
    }

    /// The file's bytes with this id, or without any.
    pub fn write_into(id: Option<Self>, file: &MapFile, bytes: &[u8]) -> Vec<u8> {
        let id = id.map(|id| id.0);
        match file {
            MapFile::Tile(TileFileKind::Land, _) => tile_file::with_merge_id(bytes, id),
            MapFile::Text(_) | MapFile::Tile(TileFileKind::Props, _) => {
                with_ids_after(MERGE, bytes, id.as_slice())
            }
            MapFile::Attachment(_) => bytes.to_vec(),
        }
    }
}

/// The saves that were moving their files into place when this `map.ron` was written.
pub(crate) fn unfinished_saves(header: &[u8]) -> Vec<u64> {
    ids_after(UNFINISHED_SAVE, header)
}

pub(crate) fn with_unfinished_saves(header: &[u8], ids: &[u64]) -> Vec<u8> {
    with_ids_after(UNFINISHED_SAVE, header, ids)
}

/// The `new` bytes of a file, with the notes of the `old` ones that they replace.
pub(crate) fn carry_over(file: &MapFile, old: &[u8], new: &[u8]) -> Vec<u8> {
    let new = MergeId::write_into(MergeId::read_from(file, old).or(MergeId::read_from(file, new)), file, new);
    match file {
        MapFile::Text(MapPart::Header) => with_unfinished_saves(&new, &unfinished_saves(old)),
        _ => new,
    }
}
