//! Merging the files of a map for version control: `vcs resolve`, and git's merge driver.

mod restore;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::edit::{Edit, finish_merge};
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
    /// The file is merged, and marked as resolved.
    Resolved,
    /// The file is merged except for some overlapping edits, of which it holds both versions.
    Conflict,
    /// The file could not be merged, and is unchanged.
    Failed(String),
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct FileMergeReport {
    pub file: String,
    #[serde(flatten)]
    pub status: FileMergeStatus,
    /// The entries that were restored to the file, because the map still uses them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub restored: Vec<String>,
}

impl FileMergeReport {
    fn new(file: impl Display, verdict: FileMergeStatus) -> Self {
        Self { file: file.to_string(), status: verdict, restored: Vec::new() }
    }
}

/// git's merge driver: merges the base, our and their `files` into the second. `path` is the file that they are
/// versions of.
pub(crate) fn merge_for_git(files: [&Path; 3], path: &Path) -> Result<()> {
    let full_path = Path::new(".").join(path);
    let (root, file) = MapFile::from_path(&full_path)
        .ok_or_else(|| Error::new("it is not a file of a map").in_file(path))?;
    let git = Git::new(Path::new("."));
    let mut versions = <[Vec<u8>; 3]>::default();
    let mut is_in_lfs = false;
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
    // git stores the result without running the LFS filter.
    write_atomic(files[1], &if is_in_lfs { git.lfs_clean(&bytes)? } else { bytes })?;
    let message = "conflict: both versions are kept; run `caldera vcs resolve` on the map, \
                   and open it to choose where edits overlap";
    ensure!(!merged.has_conflicts, Error::new(message).in_file(path));
    Ok(())
}

/// Merges the conflicted files, and marks the clean results as resolved. It is safe to interrupt, and to run again.
pub(crate) fn resolve(map: &Path, progress: &Progress) -> Result<Vec<FileMergeReport>> {
    let root = Document::folder_of(map);
    let system = &*vcs::detect_vcs(root)?;
    // Ignore a failure: a conflicted file can block an interrupted save until the file is merged.
    let _ = recover(root);
    let lock = MapLock::acquire(root)?;
    if !handover::unfinished(root)?.is_empty() {
        system.clean_up(&lock)?;
    }
    handover::finish(system, &lock)?;
    system.reopen_bad_merges(&lock)?;
    let mut names = system.unmerged()?;
    // Merge the header first, since merging tiles needs its material limit.
    names.sort_by_key(|name| MapFile::from_relative_path(name));
    let mut merges = Vec::new();
    for (done, name) in names.iter().enumerate() {
        progress.report(done as f32 / names.len() as f32)?;
        merges.push(merge(name, system, &lock));
    }
    drop(lock);
    let mut restored = Vec::new();
    if merges.iter().all(Result::is_ok) {
        recover(root)?;
        merge_across_files(&[&names[..], &system.modified()?].concat(), root)?;
        restored = restore::restore_missing_assets(system, root)?;
    }

    let lock = MapLock::acquire(root)?;
    let mut reports = Vec::new();
    for (name, merged) in names.iter().zip(merges) {
        let status = merged
            .and_then(|merged| mark_if_resolved(name, &merged, system, &lock))
            .unwrap_or_else(|cause| FileMergeStatus::Failed(cause.to_string()));
        reports.push(FileMergeReport::new(name.display(), status));
    }
    for name in
        system.modified()?.into_iter().filter(|name| !names.iter().any(|other| name.starts_with(other)))
    {
        let Some(file) = MapFile::from_relative_path(&name) else { continue };
        let bytes = folder::read(root, &name).ok().flatten().unwrap_or_default();
        if MergeId::read_from(&file, &bytes).is_none() {
            continue;
        }
        // Version control sees no conflict in a restored layer. The mark stays until a side has been taken.
        if merge::has_conflicts(&file, &bytes)? {
            reports.push(FileMergeReport::new(name.display(), FileMergeStatus::Conflict));
        } else {
            handover::begin(&name, None, &lock)?;
        }
    }
    for entry in restored {
        let file = MapPart::containing(&entry.id()).file_name();
        if reports.iter().all(|report| report.file != file) {
            reports.push(FileMergeReport::new(file, FileMergeStatus::Resolved));
        }
        for report in &mut reports {
            if report.file == file {
                report.restored.push(entry.name());
            }
        }
    }
    for file in restore::restore_missing_attachments(system, &lock)? {
        reports.push(FileMergeReport::new(file, FileMergeStatus::Resolved));
    }
    handover::finish(system, &lock)?;
    Ok(reports)
}

/// Opens a map. If conflict markers prevent that, it merges the map first, which loses neither side.
pub(crate) fn open_or_merge(map: &Path) -> Result<Document> {
    Document::open(map).or_else(|cause| {
        let is_merged =
            cause.kind() == ErrorKind::UnresolvedMerge && resolve(map, &Progress::default()).is_ok();
        if is_merged { Document::open(map) } else { Err(cause) }
    })
}

/// A conflicted file or folder, after its files have been merged.
struct MergedPath {
    /// Each file, with their version if marking it as resolved will revert it to that.
    files: Vec<(MapFile, Option<Vec<u8>>)>,
    resolving_reverts: bool,
}

fn merge(name: &Path, system: &dyn VersionControl, lock: &MapLock) -> Result<MergedPath> {
    let is_ours =
        MapFile::from_relative_path(name).is_some() || FOLDERS.iter().any(|folder| name == Path::new(folder));
    ensure!(is_ours, "it is not a file of the map, so resolve it with {}", system.name());
    let UnmergedPath { files: conflicted, resolving_reverts } = system.conflict_versions(name)?;
    let mut files = Vec::new();
    for versions in conflicted {
        let file = MapFile::from_relative_path(&versions.name)
            .ok_or_else(|| Error::new("it is not a file of a map").in_file(&versions.name))?;
        merge_in_place(&file, &versions, lock)?;
        let [_, _, theirs] = versions.bytes;
        files.push((file, resolving_reverts.then_some(theirs)));
    }
    Ok(MergedPath { files, resolving_reverts })
}

fn merge_in_place(
    file: &MapFile,
    ConflictVersions { name, bytes, auto_merged, id }: &ConflictVersions,
    lock: &MapLock,
) -> Result<()> {
    let working = folder::read(&lock.root, name)?.unwrap_or_default();
    if MergeId::read_from(file, &working) == Some(*id) {
        return Ok(());
    }
    let [base, ours, theirs] = bytes;
    let limit = merge::material_limit(&lock.root);
    let is_text = file.is_text();
    let is_left_by_version_control = working.is_empty()
        || text::is_lfs_pointer(&working)
        || is_text && text::has_conflict_markers(&working)
        || bytes
            .iter()
            .chain(auto_merged)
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

/// Merges the changes that span several files. Whatever cannot be merged stays a conflict, for the user to resolve.
fn merge_across_files(names: &[PathBuf], root: &Path) -> Result<()> {
    let files = Vec::from_iter(names.iter().filter_map(|name| MapFile::from_relative_path(name)));
    let Ok(mut document) = Document::open(root).map(Document::with_stamp_images) else { return Ok(()) };
    if files.is_empty() {
        return Ok(());
    }
    let Ok(transaction) = finish_merge(&files, &document) else { return Ok(()) };
    transaction.commit_without_undo(&mut document)?;
    if document.contents.require(&MapPart::STACK).is_ok() {
        Edit::PourAgain.prepare(&document)?.commit_without_undo(&mut document)?;
    }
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
    for (file, theirs) in &merged.files {
        handover::begin(&file.name(), theirs.as_deref(), lock)?;
    }
    system.mark_resolved(name, merged.resolving_reverts, lock)?;
    Ok(FileMergeStatus::Resolved)
}
