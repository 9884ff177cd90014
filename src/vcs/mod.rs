//! Working with git and Subversion: setting a working copy up, and asking it for conflicts and for older versions.

mod git;
pub(crate) mod handover;
mod reopen;
mod subversion;
mod uncropped;

use std::path::{Path, PathBuf};
use std::process::Command;

pub(crate) use git::{Git, criss_cross_base};
pub(crate) use uncropped::UncroppedTile;

use crate::error::{Error, InFile, Result, ensure};
use crate::math::hash;
use crate::store::{Document, MapLock, MergeId, RonFiles, folder};

/// One file's side of a conflict, as version control has it.
pub(crate) struct ConflictVersions {
    /// In the map.
    pub name: PathBuf,
    /// The base, ours and theirs. One that was not there has no bytes.
    pub bytes: [Vec<u8>; 3],
    /// The merge of them that version control has left in the working copy.
    pub auto_merged: Option<Vec<u8>>,
    pub id: MergeId,
}

/// Of the two versions that tell one conflict from another.
pub(crate) fn merge_id(versions: [&[u8]; 2]) -> MergeId {
    MergeId(hash::mix(hash::of_bytes(versions[0])) ^ hash::of_bytes(versions[1]))
}

/// A file or folder that version control has down as in conflict.
pub(crate) struct UnmergedPath {
    pub files: Vec<ConflictVersions>,
    /// Whether marking it resolved puts their version in the working copy.
    pub resolving_reverts: bool,
}

/// A version control system, at work in a map's folder. Names are relative to that.
pub(crate) trait VersionControl {
    fn name(&self) -> &'static str;
    fn set_up(&self) -> Result<()>;
    /// Puts in conflict the files that it has merged wrongly.
    fn reopen_bad_merges(&self, _: &MapLock) -> Result<()> {
        Ok(())
    }
    /// The files and folders that are in conflict.
    fn unmerged(&self) -> Result<Vec<PathBuf>>;
    /// The files that differ from the last commit.
    fn modified(&self) -> Result<Vec<PathBuf>>;
    /// Of a name that is in conflict.
    fn conflict_versions(&self, name: &Path) -> Result<UnmergedPath>;
    fn mark_resolved(&self, name: &Path, is_reverted: bool, lock: &MapLock) -> Result<()>;
    /// The newest version of a file that `is_wanted`, from any revision.
    fn find_in_history(
        &self,
        name: &Path,
        is_wanted: &mut dyn FnMut(&[u8]) -> bool,
    ) -> Result<Option<Vec<u8>>>;
    /// The version of a file that `is_wanted`: of a side of the merge under way, or else the latest in its own history.
    /// It has no bytes if there is none.
    fn nearest_version(&self, name: &Path, is_wanted: &dyn Fn(&[u8]) -> bool) -> Result<Vec<u8>>;
    /// Makes a file a part of the next commit.
    fn add(&self, name: &Path, lock: &MapLock) -> Result<()>;
    /// Finishes what a command of ours was doing when it was cut short.
    fn clean_up(&self, _: &MapLock) -> Result<()> {
        Ok(())
    }
}

/// The one whose working copy lies most closely round the map.
pub(crate) fn detect_vcs(root: &Path) -> Result<Box<dyn VersionControl>> {
    RonFiles::require_map(root)?;
    let root = std::path::absolute(root).in_file(root)?;
    let found = root.canonicalize().in_file(&root)?.ancestors().find_map(
        |folder| -> Option<Box<dyn VersionControl>> {
            match [".git", ".svn"].map(|name| folder.join(name).exists()) {
                [true, _] => Some(Box::new(git::Git::new(&root))),
                [_, true] => Some(Box::new(subversion::Subversion(root.clone()))),
                _ => None,
            }
        },
    );
    found.ok_or_else(|| Error::new("the map is not in a git or Subversion working copy").in_file(&root))
}

/// Returns the system's name.
pub(crate) fn set_up(map: &Path) -> Result<&'static str> {
    let root = Document::folder_of(map);
    let system = detect_vcs(root)?;
    for name in folder::FOLDERS {
        std::fs::create_dir_all(folder::safe_join(root, name)?).in_file(root)?;
    }
    system.set_up().map(|()| system.name())
}

/// It stops at one that cannot be fetched.
fn first_matching(
    mut versions: impl Iterator<Item = Result<Vec<u8>>>,
    mut is_wanted: impl FnMut(&[u8]) -> bool,
) -> Result<Option<Vec<u8>>> {
    versions.find(|version| version.as_ref().map_or(true, |bytes| is_wanted(bytes))).transpose()
}

pub(crate) fn is_in_a_working_copy(root: &Path) -> bool {
    detect_vcs(root).is_ok()
}

/// With the system's name. None without a working copy, or without its program.
pub(crate) fn unmerged(root: &Path) -> Option<(&'static str, Vec<PathBuf>)> {
    let system = detect_vcs(root).ok()?;
    let mut names = system.unmerged().ok()?;
    names.extend(handover::unfinished(root).unwrap_or_default());
    names.sort();
    names.dedup();
    Some((system.name(), names))
}

/// Its standard output. No shell comes between.
fn run(command: &mut Command) -> Result<Vec<u8>> {
    let program = command.get_program().display().to_string();
    let output =
        command.output().map_err(|cause| Error::new(format_args!("{program} could not be run: {cause}")))?;
    ensure!(output.status.success(), "{program} failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(output.stdout)
}

/// For a command that changes the working copy. It outlives an interruption of this program, so that it leaves no
/// lock or half of a file, and it holds the map's lock, so that the next run waits for it.
fn run_uninterruptible(command: &mut Command, lock: &MapLock) -> Result<()> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    run(command.stdin(lock.inheritable_handle()?)).map(drop)
}

/// The text with each of the lines that it lacks added.
fn with_missing_lines(text: &str, lines: impl IntoIterator<Item = String>) -> String {
    let missing = lines.into_iter().filter(|line| !text.lines().any(|old| old.trim() == line));
    text.trim_end().lines().map(str::to_owned).chain(missing).map(|line| line + "\n").collect()
}
