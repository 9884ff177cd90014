//! The git backend. git calls Caldera as a merge driver, and as a text converter for diffs.

mod reopen;
mod virtual_base;

use std::cell::OnceCell;
use std::ffi::OsStr;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{
    ConflictVersions, UnmergedPath, VersionControl, first_matching, merge_id, run, run_uninterruptible,
    with_missing_lines,
};
use crate::error::{Error, Result};
use crate::store::folder::{self, IMAGES, MODELS, PRIVATE, PROPS, TILES};
use crate::store::{MapFile, MapLock, text, write_atomic};
use crate::world::MapPart;

pub(crate) use virtual_base::criss_cross_base;

pub(crate) struct Git {
    pub root: PathBuf,
    /// The merge bases of the merge in progress.
    ancestors: OnceCell<Vec<String>>,
}

fn parse_nul_separated_paths(listed: &[u8]) -> Vec<PathBuf> {
    String::from_utf8_lossy(listed).split_terminator('\0').map(PathBuf::from).collect()
}

fn stdin_file(bytes: &[u8]) -> Result<std::fs::File> {
    let mut input = tempfile::tempfile().map_err(Error::new)?;
    input.write_all(bytes).map_err(Error::new)?;
    input.rewind().map_err(Error::new)?;
    Ok(input)
}

impl Git {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), ancestors: OnceCell::new() }
    }

    pub fn command<A: AsRef<OsStr>>(&self, arguments: impl IntoIterator<Item = A>) -> Command {
        let mut command = Command::new("git");
        // A hook inherits these, and with them git would take the map's folder for the top of the working tree.
        for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_LFS_SKIP_SMUDGE"] {
            command.env_remove(name);
        }
        // A map from elsewhere may bring its own repository, whose `core.fsmonitor` names a program to run.
        command
            .current_dir(&self.root)
            .args(["-c", "core.fsmonitor=false", "--literal-pathspecs"])
            .args(arguments);
        command
    }

    pub fn run<A: AsRef<OsStr>>(&self, arguments: impl IntoIterator<Item = A>) -> Result<Vec<u8>> {
        run(&mut self.command(arguments))
    }

    fn lfs(&self, arguments: &[&OsStr], bytes: &[u8]) -> Result<Vec<u8>> {
        run(self.command(["lfs"]).args(arguments).stdin(stdin_file(bytes)?))
    }

    /// Stores a file in Git LFS, and returns its pointer.
    pub fn lfs_clean(&self, bytes: &[u8]) -> Result<Vec<u8>> {
        // Given a file name, `git lfs clean` uses the size of the working file, and may truncate the input.
        self.lfs(&["clean".as_ref()], bytes)
    }

    /// Returns a blob's contents, fetching them from Git LFS if the blob is a pointer.
    pub fn lfs_smudge(&self, name: &Path, blob: Vec<u8>) -> Result<Vec<u8>> {
        let arguments = ["smudge".as_ref(), "--".as_ref(), name.as_os_str()];
        if text::is_lfs_pointer(&blob) { self.lfs(&arguments, &blob) } else { Ok(blob) }
    }

    /// Appends the lines that a file lacks. A file that has them all is left untouched, whatever its line endings.
    fn add_lines(&self, name: &str, lines: impl IntoIterator<Item = String>) -> Result<()> {
        let old = text::decode(&folder::read(&self.root, name)?.unwrap_or_default());
        let new = with_missing_lines(&old, lines);
        if new.trim_end() == old.trim_end() {
            Ok(())
        } else {
            write_atomic(&self.root.join(name), new.as_bytes())
        }
    }

    /// The unmerged index entries under a path: each one's file, object id and side (0 base, 1 ours, 2 theirs).
    fn unmerged_stages(&self, under: &Path) -> Result<Vec<(PathBuf, String, usize)>> {
        let listed =
            self.run(["ls-files".as_ref(), "--unmerged".as_ref(), "-z".as_ref(), "--".as_ref(), under])?;
        let stage = |line: &str| {
            let (fields, name) = line.split_once('\t')?;
            let [_, object, stage @ ("1" | "2" | "3")] = Vec::from_iter(fields.split(' '))[..] else {
                return None;
            };
            Some((name.into(), object.to_owned(), stage.parse::<usize>().ok()? - 1))
        };
        Ok(String::from_utf8_lossy(&listed).split('\0').filter_map(stage).collect())
    }

    /// The merge bases of the first commit and a merge of the rest. The oldest comes first, as when git merges them.
    pub fn common_ancestors(&self, commits: &[&str]) -> Vec<String> {
        // git fails if there are none, as when no merge is in progress.
        let listed = self.run([&["merge-base", "--all"], commits].concat()).unwrap_or_default();
        String::from_utf8_lossy(&listed).lines().rev().map(str::to_owned).collect()
    }

    pub fn ancestors(&self) -> &[String] {
        self.ancestors.get_or_init(|| self.common_ancestors(&["HEAD", "MERGE_HEAD"]))
    }

    pub fn file_at_commit(&self, commit: &str, name: &Path) -> Result<Vec<u8>> {
        let listed = self.run(["ls-tree".as_ref(), commit.as_ref(), "--".as_ref(), name])?;
        match String::from_utf8_lossy(&listed).split_whitespace().nth(2) {
            Some(object) => self.lfs_smudge(name, self.run(["cat-file", "blob", object])?),
            None => Ok(Vec::new()),
        }
    }
}

impl VersionControl for Git {
    fn name(&self) -> &'static str {
        "git"
    }

    fn set_up(&self) -> Result<()> {
        let program = std::env::current_exe().map_err(Error::new)?;
        // git runs these commands in a shell, and quotes the file names that it substitutes.
        let program = format!("'{}'", program.display().to_string().replace('\'', r"'\''"));
        let settings = [
            ("merge.caldera.name", "Caldera's merge of map files".to_owned()),
            ("merge.caldera.driver", format!("{} vcs merge -- %O %A %B %P", program.replace('%', "%%"))),
            ("diff.caldera.textconv", format!("{program} vcs describe --")),
        ];
        for (key, value) in &settings {
            self.run(["config", "--local", key, value.as_str()])?;
        }
        let ron_files =
            MapPart::all().map(|part| part.file_name().to_owned()).chain([format!("{PROPS}/*.ron")]);
        let binaries = [IMAGES, MODELS].map(|folder| format!("/{folder}/* binary"));
        let attributes = ron_files.map(|name| format!("/{name} merge=caldera text eol=lf")).chain(binaries);
        self.add_lines(
            ".gitattributes",
            attributes.chain([format!("/{TILES}/*.tile merge=caldera diff=caldera -text")]),
        )?;
        self.add_lines(".gitignore", [format!("/{PRIVATE}/")])
    }

    fn reopen_bad_merges(&self, lock: &MapLock) -> Result<()> {
        self.reopen_wrong_merges(lock)
    }

    fn unmerged(&self) -> Result<Vec<PathBuf>> {
        let mut names =
            Vec::from_iter(self.unmerged_stages(Path::new("."))?.into_iter().map(|stage| stage.0));
        names.dedup();
        Ok(names)
    }

    fn modified(&self) -> Result<Vec<PathBuf>> {
        let unstaged = self.run(["ls-files", "--modified", "--others", "--exclude-standard", "-z"])?;
        let staged = self.run(["diff", "--cached", "--name-only", "--relative", "--no-renames", "-z"])?;
        Ok([parse_nul_separated_paths(&unstaged), parse_nul_separated_paths(&staged)].concat())
    }

    fn conflict_versions(&self, name: &Path) -> Result<UnmergedPath> {
        let mut bytes: [Vec<u8>; 3] = Default::default();
        for (_, object, stage) in self.unmerged_stages(name)? {
            bytes[stage] = self.lfs_smudge(name, self.run(["cat-file", "blob", &object])?)?;
        }
        let ancestors = self.ancestors();
        if ancestors.len() > 1
            && let Some(file) = MapFile::from_relative_path(name)
        {
            bytes[0] = self.virtual_merge_base(ancestors, &file)?;
        }
        let id = merge_id([&bytes[1], &bytes[2]]);
        Ok(UnmergedPath {
            files: vec![ConflictVersions {
                name: name.to_owned(),
                bytes,
                auto_merged: self.auto_merged(name),
                id,
            }],
            resolving_reverts: false,
        })
    }

    fn mark_resolved(&self, name: &Path, _: bool, lock: &MapLock) -> Result<()> {
        self.add(name, lock)
    }

    fn find_in_history(
        &self,
        name: &Path,
        is_wanted: &mut dyn FnMut(&[u8]) -> bool,
    ) -> Result<Option<Vec<u8>>> {
        let log =
            ["log", "--all", "--reflog", "--full-history", "--date-order", "--no-renames", "--format=%H"];
        let heads = ["HEAD", "MERGE_HEAD", "CHERRY_PICK_HEAD", "FETCH_HEAD", "--"];
        let listed =
            run(self.command(log).args(["--diff-filter=AM", "--ignore-missing"]).args(heads).arg(name))?;
        let commits = String::from_utf8_lossy(&listed);
        first_matching(commits.lines().map(|commit| self.file_at_commit(commit, name)), is_wanted)
    }

    fn nearest_version(&self, name: &Path, is_wanted: &dyn Fn(&[u8]) -> bool) -> Result<Vec<u8>> {
        let theirs = self.commits_being_merged().map(|[_, theirs]| theirs);
        let heads = Vec::from_iter(["HEAD"].into_iter().chain(theirs.as_deref()));
        let sides = heads.iter().filter_map(|head| self.file_at_commit(head, name).ok());
        if let Some(side) = sides.into_iter().find(|bytes| !bytes.is_empty() && is_wanted(bytes)) {
            return Ok(side);
        }
        let log = ["log", "--date-order", "--format=%H", "--ignore-missing"];
        let listed = run(self.command(log).args(heads).arg("--").arg(name))?;
        let commits = String::from_utf8_lossy(&listed);
        first_matching(commits.lines().map(|commit| self.file_at_commit(commit, name)), is_wanted)
            .map(Option::unwrap_or_default)
    }

    fn add(&self, name: &Path, lock: &MapLock) -> Result<()> {
        run_uninterruptible(&mut self.command(["add".as_ref(), "--".as_ref(), name]), lock)
    }
}
