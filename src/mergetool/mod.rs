//! Merging the files of a map for version control: `vcs resolve`, and git's merge driver.

mod restore;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::edit::finish_merge;
use crate::error::{Error, ErrorKind, InFile, Result, ensure};
use crate::progress::Progress;
use crate::store::folder::{self, FOLDERS};
use crate::store::{
    Document, MapFile, MapLock, MergeId, merge, recover, refuse_read_only, text, write_atomic,
};
use crate::vcs::{
    self, ConflictVersions, Git, UnmergedPath, VersionControl, criss_cross_base, handover, merge_id,
};
use crate::world::MapPart;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "result", content = "cause", rename_all = "lowercase")]
pub(crate) enum FileMergeStatus {
    /// Merged, and marked so.
    Resolved,
    /// Merged but for some edits that overlap. It holds both versions of those.
    Conflict,
    /// Left as it was.
    Failed(String),
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct FileMergeReport {
    pub file: String,
    #[serde(flatten)]
    pub verdict: FileMergeStatus,
    /// The entries that are back in it, since the map still uses them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub restored: Vec<String>,
}

impl FileMergeReport {
    fn new(file: impl Display, verdict: FileMergeStatus) -> Self {
        Self { file: file.to_string(), verdict, restored: Vec::new() }
    }
}

/// As git's merge driver: merges three files into the second. `path` is the one that they are versions of.
pub(crate) fn merge_for_git(files: [&Path; 3], path: &Path) -> Result<()> {
    let place = Path::new(".").join(path);
    let (root, file) =
        MapFile::from_path(&place).ok_or_else(|| Error::new("it is not a file of a map").in_file(path))?;
    let (git, mut versions, mut is_in_lfs) = (Git::new(Path::new(".")), <[Vec<u8>; 3]>::default(), false);
    for (side, temporary) in files.into_iter().enumerate() {
        let blob = text::read_up_to(text::MAX_MAP_FILE_MEGABYTES, temporary)?;
        is_in_lfs |= side > 0 && text::is_lfs_pointer(&blob);
        versions[side] = git.lfs_smudge(path, blob)?;
    }
    let [base, ours, theirs] = &versions;
    let base = &criss_cross_base(root, &file, [ours, theirs]).unwrap_or_else(|| base.clone());
    let merged = merge::file(&file, [base, ours, theirs], merge::material_limit(root)).in_file(path)?;
    let bytes =
        MergeId::write_into(merged.has_conflicts.then(|| merge_id([ours, theirs])), &file, &merged.bytes);
    // git stores the result as it is.
    write_atomic(files[1], &if is_in_lfs { git.lfs_clean(&bytes)? } else { bytes })?;
    ensure!(!merged.has_conflicts, Error::new("conflict: both versions are kept; run `caldera vcs resolve` on the map, and open it to choose where edits overlap").in_file(path));
    Ok(())
}

/// Merges what is in conflict, and marks what is then clean as resolved. It may be interrupted, and run again and again.
pub(crate) fn resolve(map: &Path, monitor: &Progress) -> Result<Vec<FileMergeReport>> {
    let root = Document::folder_of(map);
    let system = &*vcs::detect_vcs(root)?;
    // A file in conflict may keep an interrupted save from being finished, until it is merged.
    let _ = recover(root);
    let lock = MapLock::acquire(root)?;
    if !handover::unfinished(root)?.is_empty() {
        system.clean_up(&lock)?;
    }
    handover::finish(system, &lock)?;
    system.reopen_bad_merges(&lock)?;
    let mut names = system.unmerged()?;
    // The header first, since tiles go by its material limit.
    names.sort_by_key(|name| MapFile::from_relative_path(name));
    let mut merges = Vec::new();
    for (done, name) in names.iter().enumerate() {
        monitor.report(done as f32 / names.len() as f32)?;
        merges.push(merge(name, system, &lock));
    }
    drop(lock);
    let mut restored = Vec::new();
    if merges.iter().all(Result::is_ok) {
        recover(root)?;
        merge_across_files(&[&names[..], &system.modified()?].concat(), root)?;
        restored = restore::restore_missing_assets(system, root)?;
    }

    let (lock, mut outcomes) = (MapLock::acquire(root)?, Vec::new());
    for (name, merged) in names.iter().zip(merges) {
        let verdict = merged.and_then(|merged| mark_if_resolved(name, &merged, system, &lock));
        let verdict = verdict.unwrap_or_else(|cause| FileMergeStatus::Failed(cause.to_string()));
        outcomes.push(FileMergeReport::new(name.display(), verdict));
    }
    for name in
        system.modified()?.into_iter().filter(|name| !names.iter().any(|other| name.starts_with(other)))
    {
        let is_marked = |file: MapFile| MergeId::read_from(&file, &folder::read(root, &name).ok()??);
        if MapFile::from_relative_path(&name).and_then(is_marked).is_some() {
            handover::begin(&name, None, &lock)?;
        }
    }
    for entry in restored {
        let file = MapPart::containing(&entry.id()).file_name();
        if outcomes.iter().all(|outcome| outcome.file != file) {
            outcomes.push(FileMergeReport::new(file, FileMergeStatus::Resolved));
        }
        outcomes
            .iter_mut()
            .filter(|outcome| outcome.file == file)
            .for_each(|list| list.restored.push(entry.name()));
    }
    outcomes.extend(
        restore::restore_missing_attachments(system, &lock)?
            .iter()
            .map(|file| FileMergeReport::new(file, FileMergeStatus::Resolved)),
    );
    handover::finish(system, &lock).map(|()| outcomes)
}

/// A map that conflict markers keep from opening is merged first, which loses neither side.
pub(crate) fn open_or_merge(map: &Path) -> Result<Document> {
    Document::open(map).or_else(|cause| {
        let is_merged =
            cause.kind() == ErrorKind::UnresolvedMerge && resolve(map, &Progress::default()).is_ok();
        if is_merged { Document::open(map) } else { Err(cause) }
    })
}

/// A name in conflict, once its files are merged.
struct MergedPath {
    /// Each with their version, if marking it resolved will put that in its place.
    files: Vec<(MapFile, Option<Vec<u8>>)>,
    resolving_reverts: bool,
}

fn merge(name: &Path, system: &dyn VersionControl, lock: &MapLock) -> Result<MergedPath> {
    let is_ours =
        MapFile::from_relative_path(name).is_some() || FOLDERS.iter().any(|folder| name == Path::new(folder));
    ensure!(is_ours, "it is not a file of the map, so resolve it with {}", system.name());
    let (UnmergedPath { files: all, resolving_reverts: is_reverted }, mut files) =
        (system.conflict_versions(name)?, Vec::new());
    for versions in all {
        let file = MapFile::from_relative_path(&versions.name)
            .ok_or_else(|| Error::new("it is not a file of a map").in_file(&versions.name))?;
        merge_in_place(&file, &versions, lock)?;
        let [_, _, theirs] = versions.bytes;
        files.push((file, is_reverted.then_some(theirs)));
    }
    Ok(MergedPath { files, resolving_reverts: is_reverted })
}

fn merge_in_place(
    file: &MapFile,
    ConflictVersions { name, bytes, auto_merged: leftover, id }: &ConflictVersions,
    lock: &MapLock,
) -> Result<()> {
    let working = folder::read(&lock.root, name)?.unwrap_or_default();
    if MergeId::read_from(file, &working) == Some(*id) {
        return Ok(());
    }
    let ([base, ours, theirs], limit) = (bytes, merge::material_limit(&lock.root));
    let is_text = file.is_text();
    let is_left_by_version_control = working.is_empty()
        || text::is_lfs_pointer(&working)
        || is_text && text::has_conflict_markers(&working)
        || bytes
            .iter()
            .chain(leftover)
            .any(|version| *version == working || is_text && text::decode(version) == text::decode(&working));
    let merged = if is_left_by_version_control {
        merge::file(file, [base, ours, theirs], limit)?
    } else if !ours.is_empty() {
        // Ours has been edited since.
        merge::file(file, [base, &working, theirs], limit)?
    } else {
        // Where we had deleted the file, git has left theirs, and that has been edited since.
        merge::file(file, [theirs, &working, &merge::file(file, [base, ours, theirs], limit)?.bytes], limit)?
    };
    refuse_read_only(&lock.root.join(name))?;
    lock.replace(name, &MergeId::write_into(Some(*id), file, &merged.bytes))
}

/// What cannot be merged here stays a conflict, for somebody to settle.
fn merge_across_files(names: &[PathBuf], root: &Path) -> Result<()> {
    let files = Vec::from_iter(names.iter().filter_map(|name| MapFile::from_relative_path(name)));
    let (Ok(mut document), false) = (Document::open(root), files.is_empty()) else { return Ok(()) };
    let Ok(transaction) = finish_merge(&files, &document) else { return Ok(()) };
    transaction.commit_without_undo(&mut document)?;
    document.save_merged()
}

fn mark_if_resolved(
    name: &Path,
    merged: &MergedPath,
    system: &dyn VersionControl,
    lock: &MapLock,
) -> Result<FileMergeStatus> {
    for (file, _) in &merged.files {
        if merge::has_conflicts(file, &folder::read(&lock.root, file.name())?.unwrap_or_default())? {
            return Ok(FileMergeStatus::Conflict);
        }
    }
    merged
        .files
        .iter()
        .try_for_each(|(file, theirs)| handover::begin(&file.name(), theirs.as_deref(), lock))?;
    system.mark_resolved(name, merged.resolving_reverts, lock).map(|()| FileMergeStatus::Resolved)
}
