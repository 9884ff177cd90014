//! Files that do not belong in a map's folder, and those that are missing from it.

use std::path::{Path, PathBuf};

use glam::DVec2;

use super::{MapToCheck, Problem, QuickFix};
use crate::edit::Edit;
use crate::math::hash;
use crate::store::folder::{self, FOLDERS};
use crate::store::{MapFile, attachments, is_half_saved, text};
use crate::world::{Attachment, DamagedFile, MapPart};

pub(super) fn position_of_file(name: &Path, subject: &MapToCheck) -> Option<DVec2> {
    let MapFile::Tile(_, coord) = MapFile::from_relative_path(name)? else { return None };
    Some(subject.contents.grid().nearest_point(coord.centre()))
}

/// The file of which this is a version, as `lava.ron.mine` and `0_0.tile.merge-left.r7` are.
fn svn_conflict_original(name: &Path) -> Option<PathBuf> {
    let ending = |name: &Path| Some(name.extension()?.to_str()?.to_owned());
    let is_revision = |text: &str| text.strip_prefix('r').is_some_and(|digits| digits.parse::<u64>().is_ok());
    ending(name).filter(|ending| is_revision(ending) || ending == "mine" || ending == "working")?;
    // A number comes between where the name is taken.
    let is_added =
        |ending: String| ending == "merge-left" || ending == "merge-right" || ending.parse::<u32>().is_ok();
    let mut original = name.with_extension("");
    while ending(&original).is_some_and(is_added) {
        original.set_extension("");
    }
    MapFile::from_relative_path(&original).map(|_| original)
}

fn stray_file(name: &Path, root: &Path, subject: &MapToCheck) -> Option<Problem> {
    if let Err(cause) = folder::safe_join(root, name) {
        // One that the map reads is reported when it does.
        return MapFile::from_relative_path(name).is_none().then(|| Problem::unreadable(name, &cause));
    }
    if let Some(original) = svn_conflict_original(name) {
        let message = "Subversion has it down as in conflict; run `caldera vcs resolve` on the map";
        return Some(
            Problem::error(&original, message)
                .at(position_of_file(&original, subject))
                .with_fix(QuickFix::VcsResolve),
        );
    }
    match MapFile::from_relative_path(name) {
        Some(MapFile::Tile(_, coord)) if !subject.contents.grid().stores_tile(coord) => {
            // One that can be read is blank, or else a conflict.
            let is_damaged = !subject.tiles.load_uncached(coord).is_ok_and(|tile| tile.props.is_ok());
            is_damaged
                .then(|| Problem::warning(name, "a stray file: it lies outside the map, and is never read"))
        }
        Some(_) => None,
        None => {
            let is_known = FOLDERS.map(Path::new).contains(&name)
                || name.file_name()?.as_encoded_bytes().starts_with(b".");
            (!is_known).then(|| Problem::warning(name, "a stray file: it is no part of a map"))
        }
    }
}

pub(super) fn damaged_files(subject: &MapToCheck) -> Vec<Problem> {
    let problem = |(part, damage): (&MapPart, &DamagedFile)| {
        Problem::unreadable(part.file_name(), &damage.cause)
            .fixed_by("Keep What Can Be Read", Edit::Salvage(part.file_name().into()))
    };
    subject.contents.damaged.iter().map(problem).collect()
}

pub(super) fn half_saved(subject: &MapToCheck) -> Vec<Problem> {
    let message = "the map was copied or committed half saved; open it where it was saved, which finishes the save, \
and hand it in again; or delete the UNFINISHED SAVE line to take it as it is";
    let problem =
        || Problem::error(MapPart::Header.file_name(), message).with_fix(QuickFix::AcceptPartialSave);
    Vec::from_iter(subject.root.as_deref().is_some_and(is_half_saved).then(problem))
}

pub(super) fn stray_files(subject: &MapToCheck) -> Vec<Problem> {
    let Some(root) = &subject.root else { return Vec::new() };
    let names =
        [""].into_iter().chain(FOLDERS).flat_map(|folder| folder::list(root, folder).unwrap_or_default());
    names.filter_map(|name| stray_file(&name, root, subject)).collect()
}

pub(super) fn attachments(subject: &MapToCheck) -> Vec<Problem> {
    let (Some(root), mut contents) = (&subject.root, subject.contents.clone()) else { return Vec::new() };
    let problem = |(name, file): (PathBuf, &mut Attachment)| {
        let bytes = match file.bytes.clone() {
            Some(bytes) => bytes,
            None if !root.join(&name).exists() => {
                let message = "the map lists this file, but it is missing; import it again to mend that";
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
        let named = u64::from_str_radix(name.file_stem()?.to_str()?, 16).ok()?;
        (named != hash::of_bytes(&bytes)).then(|| {
            Problem::error(name, "the file is damaged or replaced: its name is not the hash of its bytes")
        })
    };
    attachments::listed_files(&mut contents).filter_map(problem).collect()
}
