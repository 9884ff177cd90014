//! Working with git and Subversion: setting a working copy up, and merging what it has left in conflict.

mod git;
mod resolve;
mod subversion;

use std::path::{Path, PathBuf};
use std::process::Command;

pub(crate) use resolve::{Outcome, Verdict, merge_for_git, open_merging, resolve};

use crate::error::{Error, InFile, Result, ensure};
use crate::store::Texts;
use crate::store::{Document, folder};

/// A file's name in the map, with the base, ours and theirs. One that was not there has no bytes.
type Versions = (PathBuf, [Vec<u8>; 3]);

/// A version control system, at work in a map's folder. Names are relative to that.
trait System {
    fn name(&self) -> &'static str;

    fn set_up(&self) -> Result<()>;

    /// The files and folders that are in conflict.
    fn unmerged(&self) -> Result<Vec<PathBuf>>;

    /// Of one of those, or of each file in it.
    fn versions(&self, name: &Path) -> Result<Vec<Versions>>;

    /// Its `files` hold the result already.
    fn mark_resolved(&self, name: &Path, files: &[PathBuf]) -> Result<()>;
}

/// The one whose working copy lies most closely round the map.
fn system(root: &Path) -> Result<Box<dyn System>> {
    Texts::require_map(root)?;
    let root = std::path::absolute(root).in_file(root)?;
    let found =
        root.canonicalize().in_file(&root)?.ancestors().find_map(|folder| -> Option<Box<dyn System>> {
            match [".git", ".svn"].map(|name| folder.join(name).exists()) {
                [true, _] => Some(Box::new(git::Git(root.clone()))),
                [_, true] => Some(Box::new(subversion::Subversion(root.clone()))),
                _ => None,
            }
        });
    found.ok_or_else(|| Error::in_file(&root, "the map is not in a git or Subversion working copy"))
}

/// Returns the system's name.
pub(crate) fn set_up(map: &Path) -> Result<&'static str> {
    let root = Document::folder_of(map);
    let system = system(root)?;
    for name in folder::FOLDERS {
        std::fs::create_dir_all(folder::inside(root, name)?).in_file(root)?;
    }
    system.set_up().map(|()| system.name())
}

/// With the system's name. None without a working copy, or without its program.
pub(crate) fn unmerged(root: &Path) -> Option<(&'static str, Vec<PathBuf>)> {
    let system = system(root).ok()?;
    Some((system.name(), system.unmerged().ok()?))
}

/// Its standard output. No shell comes between.
fn run(command: &mut Command) -> Result<Vec<u8>> {
    let program = command.get_program().display().to_string();
    let output =
        command.output().map_err(|cause| Error::new(format_args!("{program} could not be run: {cause}")))?;
    ensure!(output.status.success(), "{program} failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(output.stdout)
}

/// The text with each of the lines that it lacks added.
fn with_lines(text: &str, lines: impl IntoIterator<Item = String>) -> String {
    let missing = lines.into_iter().filter(|line| !text.lines().any(|old| old.trim() == line));
    text.trim_end().lines().map(str::to_owned).chain(missing).map(|line| line + "\n").collect()
}
