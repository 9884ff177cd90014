//! Temporary annotations on a map's files. They are stored in the file itself, so they follow it through version
//! control and copies, and vanish with it when a merge is aborted.

use super::tile_file;
use crate::store::{MapFile, TileFileKind, text};
use crate::world::MapPart;

const MERGE: &str = "// MERGE ";
const UNFINISHED_SAVE: &str = "// UNFINISHED SAVE ";

/// Records that the other side of one version-control conflict has been merged into a file. Merging it again would undo
/// the choices made since, and mistaking an unmerged file for a merged one would drop the other side.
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
    /// Marks a file that had no conflict itself, but was changed by resolving a conflict in another.
    pub const SIDE_EFFECT: Self = Self(0);

    pub fn read_from(file: &MapFile, bytes: &[u8]) -> Option<Self> {
        match file {
            MapFile::Tile(TileFileKind::Land, _) => tile_file::merge_id(bytes),
            MapFile::Text(_) | MapFile::Tile(TileFileKind::Props, _) => ids_after(MERGE, bytes).pop(),
            MapFile::Attachment(_) => None,
        }
        .map(Self)
    }

    /// Returns the file's bytes with `id` as their merge id. `None` removes the id.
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

/// The ids of the saves that were still installing their files when this `map.ron` was written.
pub(crate) fn unfinished_saves(header: &[u8]) -> Vec<u64> {
    ids_after(UNFINISHED_SAVE, header)
}

pub(crate) fn with_unfinished_saves(header: &[u8], ids: &[u64]) -> Vec<u8> {
    with_ids_after(UNFINISHED_SAVE, header, ids)
}

/// Returns the `new` bytes of a file with the annotations of the `old` bytes that they replace.
pub(crate) fn carry_over(file: &MapFile, old: &[u8], new: &[u8]) -> Vec<u8> {
    let new = MergeId::write_into(MergeId::read_from(file, old).or(MergeId::read_from(file, new)), file, new);
    match file {
        MapFile::Text(MapPart::Header) => with_unfinished_saves(&new, &unfinished_saves(old)),
        _ => new,
    }
}
