//! Files that do not belong in a map's folder, and those that are missing from it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use glam::DVec2;

use super::{Cure, Problem, Subject};
use crate::edit::{Edit, Resolve, Side};
use crate::hash;
use crate::store::folder::{self, FOLDERS};
use crate::store::{MapFile, TileFile, attachments};
use crate::world::{Attachment, Conflict, Tile};

pub(super) fn place_of(name: &Path, subject: &Subject) -> Option<DVec2> {
    let MapFile::Tile(_, coord) = MapFile::named(name)? else { return None };
    Some(subject.contents.grid().nearest_point(coord.centre()))
}

/// Such as `lava.ron.mine` and `0_0.tile.r7`.
fn is_left_by_subversion(name: &Path) -> bool {
    let is_revision = |text: &str| text.strip_prefix('r').is_some_and(|digits| digits.parse::<u64>().is_ok());
    let ending = name.extension().and_then(|ending| ending.to_str()).unwrap_or_default();
    (is_revision(ending) || ["mine", "working"].contains(&ending))
        && MapFile::named(&name.with_extension("")).is_some()
}

fn stray(name: &Path, root: &Path, subject: &Subject) -> Option<Problem> {
    if let Err(cause) = folder::inside(root, name) {
        // One that the map reads is reported when it does.
        return MapFile::named(name).is_none().then(|| Problem::unreadable(name, &cause));
    }
    match MapFile::named(name) {
        Some(MapFile::Tile(file, coord)) if !subject.contents.grid().stores_tile(coord) => {
            let tile = subject.tiles.glance(coord);
            let problem = Problem::warning(name, "a stray file: it lies outside the map, and is never read");
            match tile.as_deref() {
                Ok(tile) if tile.has_conflicts() => {
                    let message = "conflict: one side cropped this tile away, and the other changed it; \
                        to keep that change, merge again without the crop";
                    let resolve = Resolve {
                        take: Side::Ours,
                        conflict: Some(Conflict::Cropped { at: coord.centre() }),
                    };
                    Some(Problem::error(name, message).fixed_by("Drop the Change", Edit::Resolve(resolve)))
                }
                // Cropping leaves blank ones.
                Ok(tile) => file.differs(tile, Tile::blank(subject.tiles.step)).then_some(problem),
                Err(_) => Some(problem),
            }
        }
        Some(_) => None,
        None if is_left_by_subversion(name) => {
            let original = name.with_extension("");
            let message = "Subversion has it down as in conflict; run `caldera vcs resolve` on the map";
            Some(Problem::error(&original, message).at(place_of(&original, subject)).cured(Cure::Merge))
        }
        None => {
            let is_known = FOLDERS.map(Path::new).contains(&name)
                || name.file_name()?.as_encoded_bytes().starts_with(b".");
            (!is_known).then(|| Problem::warning(name, "a stray file: it is no part of a map"))
        }
    }
}

pub(super) fn strays(subject: &Subject) -> Vec<Problem> {
    let Some(root) = &subject.root else { return Vec::new() };
    let names =
        [""].into_iter().chain(FOLDERS).flat_map(|folder| folder::list(root, folder).unwrap_or_default());
    // A reload may leave a conflict in one that has no file yet.
    let unsaved = subject.tiles.unsaved().into_keys().map(|coord| TileFile::Land.name(coord));
    BTreeSet::from_iter(names.chain(unsaved)).iter().filter_map(|name| stray(name, root, subject)).collect()
}

pub(super) fn attachments(subject: &Subject) -> Vec<Problem> {
    let (Some(root), mut contents) = (&subject.root, subject.contents.clone()) else { return Vec::new() };
    let problem = |(name, file): (PathBuf, &mut Attachment)| {
        let bytes = match file.bytes.clone() {
            Some(bytes) => bytes,
            None if !root.join(&name).exists() => {
                return Some(Problem::error(
                    name,
                    "the map lists this file, but it is missing; import it again to mend that",
                ));
            }
            None => match attachments::read(root, &name) {
                Ok(bytes) => bytes.into(),
                Err(cause) => return Some(Problem::unreadable(name, &cause)),
            },
        };
        let named = u64::from_str_radix(name.file_stem()?.to_str()?, 16).ok()?;
        (named != hash::of_bytes(&bytes)).then(|| {
            Problem::error(name, "the file is damaged or replaced: its name is not the hash of its bytes")
        })
    };
    attachments::listed(&mut contents).filter_map(problem).collect()
}
