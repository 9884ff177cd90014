//! Merging one file at a time, as version control asks for it. An empty version means that the file did not exist.

use std::path::Path;

use super::{items, merge_sets, props, stack, terrain};
use crate::error::{Result, ensure};
use crate::store::codec::{annotations, prop_file, tile_file};
use crate::store::{MapFile, RonFiles, TileFileKind, folder};
use crate::world::{Item, MATERIALS_PER_SAMPLE, MapPart, Tile, TileProps};

pub(crate) struct MergedFile {
    pub bytes: Vec<u8>,
    /// Whether the merge must stop for `vcs resolve`: the file holds a conflict, or there is one in another file.
    pub has_conflicts: bool,
}

fn decode_versions<T>(versions: [&[u8]; 3], read: impl Fn(&[u8]) -> Result<T>) -> Result<[Option<T>; 3]> {
    let read = |version: usize| {
        let bytes = versions[version];
        let whose = ["the common ancestor", "our version", "their version"][version];
        let read = (!bytes.is_empty()).then(|| read(bytes)).transpose();
        read.map_err(|cause| cause.context(whose))
    };
    Ok([read(0)?, read(1)?, read(2)?])
}

fn merge_ron_file(part: MapPart, versions: [&[u8]; 3]) -> Result<Vec<u8>> {
    // A damaged base, which both sides have repaired, still shows most of what each side changed.
    let mut base = RonFiles::placeholder();
    let has_base = !versions[0].is_empty() && base.parse_or_salvage(part, versions[0], Path::new("")).is_ok();
    let [_, ours, theirs] =
        decode_versions([&[], versions[1], versions[2]], |bytes| RonFiles::from_part(part, bytes))?;
    // A file that is absent holds its defaults, if it has any.
    let has_defaults = !matches!(part, MapPart::Header | MapPart::Materials | MapPart::Look);
    let or_defaults =
        |ron_files: Option<RonFiles>| ron_files.or_else(|| has_defaults.then(RonFiles::placeholder));
    let (Some(ours), Some(theirs)) = (or_defaults(ours), or_defaults(theirs)) else {
        return Ok([versions[1], versions[2]].concat());
    };
    let part_items = |ron_files: &RonFiles| -> Vec<Item> {
        ron_files
            .contents
            .items()
            .into_iter()
            .filter(|item| MapPart::containing(&item.id()) == part)
            .collect()
    };
    let base_items = if has_base || has_defaults { part_items(&base) } else { Vec::new() };
    let mut merged = ours.contents.clone();
    let conflicts = [&base, &ours, &theirs].map(|ron_files| &ron_files.contents.conflicts[..]);
    items::apply_their_changes(&base_items, &part_items(&theirs), conflicts, &mut merged);
    let bytes = part.encode(&merged, ours.format.max(theirs.format))?;
    let [base, ours, theirs] = versions.map(annotations::unfinished_saves);
    Ok(annotations::with_unfinished_saves(&bytes, &Vec::from_iter(merge_sets([&base, &ours, &theirs]))))
}

/// The material limit of the map in `root`. If the header is itself in conflict, this is the lowest limit, which can
/// only report more conflicts.
pub(crate) fn material_limit(root: &Path) -> usize {
    let header = folder::read(root, MapPart::Header.file_name()).ok().flatten().unwrap_or_default();
    RonFiles::from_part(MapPart::Header, &header)
        .map_or(MATERIALS_PER_SAMPLE, |ron_files| ron_files.contents.header.material_limit)
}

/// Merges the base, our and their versions of one file. `limit` is how many materials a patch may hold.
pub(crate) fn file(file: &MapFile, versions: [&[u8]; 3], limit: usize) -> Result<MergedFile> {
    let mut needs_other_files = false;
    let bytes = match *file {
        MapFile::Text(part) => merge_ron_file(part, versions)?,
        MapFile::Tile(TileFileKind::Land, coord) => {
            let step =
                tile_file::step_of(versions.into_iter().rfind(|bytes| !bytes.is_empty()).unwrap_or_default());
            let tiles = decode_versions(versions, |bytes| tile_file::decode(bytes, step))?;
            let tiles = tiles.each_ref().map(|tile| tile.as_ref().unwrap_or(Tile::blank(step)));
            needs_other_files = stack::has_work_on_removed_layer(tiles);
            let merged = terrain::merge(coord, tiles, limit)?;
            tile_file::require_readable(&merged)?;
            tile_file::encode(&merged, step)
        }
        MapFile::Tile(TileFileKind::Props, coord) => {
            let lists = decode_versions(versions, |bytes| prop_file::decode(bytes, coord))?;
            prop_file::encode(&props::merge(
                coord,
                lists.each_ref().map(|props| props.as_ref().unwrap_or(TileProps::empty())),
            ))?
        }
        MapFile::Attachment(_) => {
            let [_, ours, theirs] = versions;
            ensure!(
                ours == theirs || ours.is_empty() || theirs.is_empty(),
                "the two sides have different files of this name, though its name is a hash of its bytes"
            );
            // Deleting one gains little, and the side that kept it may use it.
            ours.max(theirs).to_vec()
        }
    };
    Ok(MergedFile { has_conflicts: needs_other_files || has_conflicts(file, &bytes)?, bytes })
}

pub(crate) fn has_conflicts(file: &MapFile, bytes: &[u8]) -> Result<bool> {
    Ok(match *file {
        MapFile::Text(part) => !RonFiles::from_part(part, bytes)?.contents.conflicts.is_empty(),
        MapFile::Tile(TileFileKind::Land, _) => tile_file::decode_standalone(bytes)?.has_conflicts(),
        MapFile::Tile(TileFileKind::Props, coord) => !prop_file::decode(bytes, coord)?.conflicts.is_empty(),
        MapFile::Attachment(_) => false,
    })
}
