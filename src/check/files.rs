//! Reports stray, missing and damaged files in a map's folder.

use std::path::{Path, PathBuf};

use glam::DVec2;

use super::inputs::MapToCheck;
use super::problem::{Problem, QuickFix};
use crate::edit::Edit;
use crate::math::hash;
use crate::store::folder::{self, FOLDERS};
use crate::store::{MapFile, attachments, is_half_saved, text};
use crate::world::{Attachment, DamagedFile, MapPart};

pub(super) fn position_of_file(name: &Path, map: &MapToCheck) -> Option<DVec2> {
    let MapFile::Tile(_, coord) = MapFile::from_relative_path(name)? else { return None };
    Some(map.contents.grid().nearest_point(coord.centre()))
}

/// Returns the map file that a Subversion conflict copy belongs to, such as `lava.ron` for `lava.ron.mine`, or
/// `0_0.tile` for `0_0.tile.merge-left.r7`.
fn svn_conflict_original(name: &Path) -> Option<PathBuf> {
    let extension = |name: &Path| Some(name.extension()?.to_str()?.to_owned());
    let is_revision = |text: &str| text.strip_prefix('r').is_some_and(|digits| digits.parse::<u64>().is_ok());
    extension(name)
        .filter(|extension| is_revision(extension) || extension == "mine" || extension == "working")?;
    // Subversion inserts a number if the name is already taken.
    let is_added = |extension: String| {
        extension == "merge-left" || extension == "merge-right" || extension.parse::<u32>().is_ok()
    };
    let mut original = name.with_extension("");
    while extension(&original).is_some_and(is_added) {
        original.set_extension("");
    }
    MapFile::from_relative_path(&original).map(|_| original)
}

fn stray_file(name: &Path, root: &Path, map: &MapToCheck) -> Option<Problem> {
    if let Err(cause) = folder::safe_join(root, name) {
        // A map file's error is reported when the file is read.
        return MapFile::from_relative_path(name).is_none().then(|| Problem::unreadable(name, &cause));
    }
    if let Some(original) = svn_conflict_original(name) {
        let message = "Subversion marks it as conflicted; run `caldera vcs resolve` on the map";
        return Some(
            Problem::error(&original, message)
                .at(position_of_file(&original, map))
                .with_fix(QuickFix::VcsResolve),
        );
    }
    match MapFile::from_relative_path(name) {
        Some(MapFile::Tile(_, coord)) if !map.contents.grid().stores_tile(coord) => {
            // A readable tile outside the map is either blank or reported as a conflict.
            let is_damaged = !map.tiles.load_uncached(coord).is_ok_and(|tile| tile.props.is_ok());
            is_damaged
                .then(|| Problem::warning(name, "a stray file: it lies outside the map, and is never read"))
        }
        Some(_) => None,
        None => {
            let is_known = FOLDERS.map(Path::new).contains(&name)
                || name.file_name()?.as_encoded_bytes().starts_with(b".");
            (!is_known).then(|| Problem::warning(name, "a stray file: it is not part of the map"))
        }
    }
}

pub(super) fn damaged_files(map: &MapToCheck) -> Vec<Problem> {
    let problem = |(part, damage): (&MapPart, &DamagedFile)| {
        Problem::unreadable(part.file_name(), &damage.cause)
            .fixed_by("Recover File", Edit::Salvage(part.file_name().into()))
    };
    map.contents.damaged.iter().map(problem).collect()
}

pub(super) fn half_saved(map: &MapToCheck) -> Vec<Problem> {
    if !map.root.as_deref().is_some_and(is_half_saved) {
        return Vec::new();
    }
    let message = "the map was copied or committed half saved; open it where it was saved, which finishes the save, \
and submit it again; or delete the UNFINISHED SAVE line to take it as it is";
    vec![Problem::error(MapPart::Header.file_name(), message).with_fix(QuickFix::AcceptPartialSave)]
}

pub(super) fn stray_files(map: &MapToCheck) -> Vec<Problem> {
    let Some(root) = &map.root else { return Vec::new() };
    let names =
        [""].into_iter().chain(FOLDERS).flat_map(|folder| folder::list(root, folder).unwrap_or_default());
    names.filter_map(|name| stray_file(&name, root, map)).collect()
}

pub(super) fn attachments(map: &MapToCheck) -> Vec<Problem> {
    let Some(root) = &map.root else { return Vec::new() };
    let mut contents = map.contents.clone();
    let problem = |(name, file): (PathBuf, &mut Attachment)| {
        let bytes = match file.bytes.clone() {
            Some(bytes) => bytes,
            None if !root.join(&name).exists() => {
                let message = "the map lists this file, but it is missing; import it again to fix that";
                return Some(Problem::error(name, message).restorable_in(Some(root)));
            }
            None => match attachments::read(root, &name) {
                Ok(bytes) => bytes.into(),
                Err(cause) => return Some(Problem::unreadable(name, &cause)),
            },
        };
        if text::is_lfs_pointer(&bytes) {
            return Some(Problem::error(name, text::lfs_pointer_error()));
        }
        let expected_hash = u64::from_str_radix(name.file_stem()?.to_str()?, 16).ok()?;
        (expected_hash != hash::of_bytes(&bytes)).then(|| {
            Problem::error(name, "the file is damaged or replaced: its name is not the hash of its bytes")
        })
    };
    attachments::listed_files(&mut contents).filter_map(problem).collect()
}
