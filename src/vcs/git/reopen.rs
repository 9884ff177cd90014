//! Finding files that git has merged cleanly but wrongly. They are reopened as conflicts, and merged again.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Git, parse_nul_separated_paths, stdin_file};
use crate::error::{Error, InFile, Result};
use crate::store::{MapFile, MapLock, folder, merge, text};
use crate::vcs::{VersionControl, run};
use crate::world::trivial_merge;

impl Git {
    /// A file as git itself left it, before anybody edited it.
    pub(super) fn auto_merged(&self, name: &Path) -> Option<Vec<u8>> {
        self.file_at_commit("AUTO_MERGE", name).ok()
    }

    /// The base and their commit, for the merge, cherry-pick, revert or rebase that is in progress.
    pub(super) fn commits_being_merged(&self) -> Option<[String; 2]> {
        let exists = |head: &&str| self.run(["rev-parse", "--quiet", "--verify", head]).is_ok();
        let head =
            ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "REBASE_HEAD"].into_iter().find(exists)?;
        Some(match head {
            "MERGE_HEAD" => [self.ancestors().first()?.clone(), head.into()],
            "REVERT_HEAD" => [head.into(), format!("{head}^")],
            _ => [format!("{head}^"), head.into()],
        })
    }

    /// The files whose conflicts in this merge have already been resolved.
    fn resolved(&self) -> Result<Vec<PathBuf>> {
        let listed = parse_nul_separated_paths(&self.run(["ls-files", "--resolve-undo", "-z"])?);
        Ok(listed.iter().filter_map(|line| Some(line.to_str()?.split_once('\t')?.1.into())).collect())
    }

    fn changed_between(&self, commits: [&str; 2]) -> BTreeSet<PathBuf> {
        let listed =
            self.run([&["diff", "--name-only", "--relative", "--no-renames", "-z"][..], &commits].concat());
        BTreeSet::from_iter(parse_nul_separated_paths(&listed.unwrap_or_default()))
    }

    /// The files that git may have merged wrongly. Without the driver, git merges text files that both sides changed by
    /// lines, which can list an item twice, or combine two changes to a road without reapplying it. Files that differ
    /// between the ancestors of a criss-cross merge are suspect too: git's base misses an ancestor's deletion of a
    /// file, and without the driver is also merged by lines.
    fn suspect_files(&self, [base, theirs]: [&str; 2]) -> BTreeSet<PathBuf> {
        let mut names = &self.changed_between([base, "HEAD"]) & &self.changed_between([base, theirs]);
        names.retain(|name| MapFile::from_relative_path(name).is_some_and(|file| file.is_text()));
        names.extend(self.ancestors().iter().skip(1).flat_map(|other| self.changed_between([base, other])));
        &names & &self.changed_between(["HEAD", theirs])
    }

    /// Whether git's clean merge of a file differs from Caldera's. A file that has been edited since does not count,
    /// because reopening it would lose that work.
    fn is_merged_wrongly(&self, file: &MapFile, commits: [&str; 3], lock: &MapLock) -> Result<bool> {
        let name = file.name();
        let working = folder::read(&lock.root, &name)?.unwrap_or_default();
        let is_working = |bytes: &[u8]| {
            bytes == working || file.is_text() && text::decode(bytes) == text::decode(&working)
        };
        if !self.auto_merged(&name).is_some_and(|bytes| is_working(&bytes)) {
            return Ok(false);
        }
        let base = match self.ancestors() {
            several @ [_, _, ..] => self.virtual_merge_base(several, file)?,
            _ => self.file_at_commit(commits[0], &name)?,
        };
        let versions =
            [&base[..], &self.file_at_commit(commits[1], &name)?, &self.file_at_commit(commits[2], &name)?];
        Ok(!match trivial_merge(versions) {
            Some(bytes) => is_working(bytes),
            None => is_working(&merge::file(file, versions, merge::material_limit(&lock.root))?.bytes),
        })
    }

    pub(super) fn reopen_wrong_merges(&self, lock: &MapLock) -> Result<()> {
        let Some([base, theirs]) = self.commits_being_merged() else { return Ok(()) };
        let handled = [self.resolved()?, self.unmerged()?].concat();
        let commits = [&base, "HEAD", &theirs];
        for name in self.suspect_files([&base, &theirs]).iter().filter(|name| !handled.contains(name)) {
            let file =
                MapFile::from_relative_path(name).filter(|file| !matches!(file, MapFile::Attachment(_)));
            // A file that Caldera cannot merge keeps git's result.
            if file.is_some_and(|file| self.is_merged_wrongly(&file, commits, lock).unwrap_or(false)) {
                self.unmerge(name, commits)?;
            }
        }
        Ok(())
    }

    /// Writes a file's three stages to the index, as a conflict does.
    fn unmerge(&self, name: &Path, commits: [&str; 3]) -> Result<()> {
        let mut lines = Vec::new();
        for (stage, commit) in (1..).zip(commits) {
            let listed = self.run([
                "ls-tree".as_ref(),
                "--full-name".as_ref(),
                "-z".as_ref(),
                commit.as_ref(),
                "--".as_ref(),
                name,
            ])?;
            let listed = String::from_utf8(listed).map_err(Error::new).in_file(name)?;
            let Some((fields, path)) = listed.split_once('\t') else { continue };
            let [mode, _, object] = Vec::from_iter(fields.split(' '))[..] else { return Ok(()) };
            if lines.is_empty() {
                lines.push(format!("0 {object}\t{path}"));
            }
            lines.push(format!("{mode} {object} {stage}\t{path}"));
        }
        run(self
            .command(["update-index", "-z", "--index-info"])
            .stdin(stdin_file(lines.concat().as_bytes())?))?;
        Ok(())
    }
}
