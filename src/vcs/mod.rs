//! Working with git and Subversion: setting a working copy up, and asking it for conflicts and for older versions.

mod git;
pub(crate) mod handover;
mod layer_history;
mod subversion;
mod uncropped;

use std::path::{Path, PathBuf};
use std::process::Command;

pub(crate) use git::{Git, criss_cross_base};
pub(crate) use layer_history::LayerHistory;
pub(crate) use uncropped::UncroppedTile;

use crate::error::{Error, InFile, Result, ensure};
use crate::math::hash;
use crate::store::{Document, MapLock, MergeId, RonFiles, folder};

/// The versions of one conflicted file, as version control has them.
pub(crate) struct ConflictVersions {
    /// The path relative to the map's folder.
    pub name: PathBuf,
    /// The base, ours and theirs. A version is empty if the file did not exist.
    pub bytes: [Vec<u8>; 3],
    /// Version control's own merge of them, as it left it in the working copy.
    pub auto_merged: Option<Vec<u8>>,
    pub id: MergeId,
}

/// Derives a conflict's id from the two versions that distinguish it from other conflicts.
pub(crate) fn merge_id(versions: [&[u8]; 2]) -> MergeId {
    MergeId(hash::mix(hash::of_bytes(versions[0])) ^ hash::of_bytes(versions[1]))
}

/// A file or folder that version control lists as conflicted.
pub(crate) struct UnmergedPath {
    pub files: Vec<ConflictVersions>,
    /// Whether marking it as resolved reverts the working copy to their version.
    pub resolving_reverts: bool,
}

/// A version control system, run in a map's folder. Paths are relative to that folder.
pub(crate) trait VersionControl {
    fn name(&self) -> &'static str;
    fn set_up(&self) -> Result<()>;
    /// Marks as conflicted the files that the system has merged cleanly but wrongly.
    fn reopen_bad_merges(&self, _: &MapLock) -> Result<()> {
        Ok(())
    }
    /// The files and folders that are in conflict.
    fn unmerged(&self) -> Result<Vec<PathBuf>>;
    /// The files that differ from the last commit.
    fn modified(&self) -> Result<Vec<PathBuf>>;
    /// The versions of a conflicted file, or of each file in a conflicted folder.
    fn conflict_versions(&self, name: &Path) -> Result<UnmergedPath>;
    fn mark_resolved(&self, name: &Path, resolving_reverts: bool, lock: &MapLock) -> Result<()>;
    /// The newest version of a file that satisfies `is_wanted`, from any revision.
    fn find_in_history(
        &self,
        name: &Path,
        is_wanted: &mut dyn FnMut(&[u8]) -> bool,
    ) -> Result<Option<Vec<u8>>>;
    /// A version of a file that satisfies `is_wanted`: one side of the merge in progress, or else the latest in the
    /// file's own history. It is empty if there is none.
    fn nearest_version(&self, name: &Path, is_wanted: &dyn Fn(&[u8]) -> bool) -> Result<Vec<u8>>;
    /// Adds a file to the next commit.
    fn add(&self, name: &Path, lock: &MapLock) -> Result<()>;
    /// Cleans up after one of our commands was interrupted.
    fn clean_up(&self, _: &MapLock) -> Result<()> {
        Ok(())
    }
}

/// Finds the system whose working copy most closely encloses the map.
pub(crate) fn detect_vcs(root: &Path) -> Result<Box<dyn VersionControl>> {
    RonFiles::require_map(root)?;
    let root = std::path::absolute(root).in_file(root)?;
    for folder in root.canonicalize().in_file(&root)?.ancestors() {
        if folder.join(".git").exists() {
            return Ok(Box::new(Git::new(&root)));
        }
        if folder.join(".svn").exists() {
            return Ok(Box::new(subversion::Subversion(root.clone())));
        }
    }
    Err(Error::new("the map is not in a git or Subversion working copy").in_file(&root))
}

/// Configures the working copy for a map. Returns the system's name.
pub(crate) fn set_up(map: &Path) -> Result<&'static str> {
    let root = Document::folder_of(map);
    let system = detect_vcs(root)?;
    for name in folder::FOLDERS {
        std::fs::create_dir_all(folder::safe_join(root, name)?).in_file(root)?;
    }
    system.set_up()?;
    Ok(system.name())
}

/// The first version that satisfies `is_wanted`. Fails at the first that cannot be fetched.
fn first_matching(
    mut versions: impl Iterator<Item = Result<Vec<u8>>>,
    mut is_wanted: impl FnMut(&[u8]) -> bool,
) -> Result<Option<Vec<u8>>> {
    versions.find(|version| version.as_ref().map_or(true, |bytes| is_wanted(bytes))).transpose()
}

pub(crate) fn is_in_a_working_copy(root: &Path) -> bool {
    detect_vcs(root).is_ok()
}

/// The system's name and the conflicted paths. Returns `None` outside a working copy, or if git or svn cannot be run.
pub(crate) fn unmerged(root: &Path) -> Option<(&'static str, Vec<PathBuf>)> {
    let system = detect_vcs(root).ok()?;
    let mut names = system.unmerged().ok()?;
    names.extend(handover::unfinished(root).unwrap_or_default());
    names.sort();
    names.dedup();
    Some((system.name(), names))
}

/// Runs a command, without a shell, and returns its standard output.
fn run(command: &mut Command) -> Result<Vec<u8>> {
    let program = command.get_program().display().to_string();
    let output =
        command.output().map_err(|cause| Error::new(format_args!("{program} could not be run: {cause}")))?;
    ensure!(output.status.success(), "{program} failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(output.stdout)
}

/// Runs a command that changes the working copy. It survives an interruption of this program, so that it leaves no
/// stale lock or partial file. It also holds the map's lock, so that the next run waits for it.
fn run_uninterruptible(command: &mut Command, lock: &MapLock) -> Result<()> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    run(command.stdin(lock.inheritable_handle()?))?;
    Ok(())
}

/// Returns the text with any of `lines` that it lacks appended.
fn with_missing_lines(text: &str, lines: impl IntoIterator<Item = String>) -> String {
    let missing = lines.into_iter().filter(|line| !text.lines().any(|old| old.trim() == line));
    text.trim_end().lines().map(str::to_owned).chain(missing).map(|line| line + "\n").collect()
}
