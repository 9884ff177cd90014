//! The files that git has merged by lines, in a clone without the driver. Such a merge may be clean and still wrong: it
//! can list an item twice, or join two changes of a road and lay neither. So they are made conflicts, and merged again.

use std::fs;
use std::path::{Path, PathBuf};

use super::git::{Git, as_input, names_in};
use super::run;
use crate::error::{Error, InFile, Result};
use crate::store::{Lock, MapFile, folder, merge, text};

impl Git {
    /// What git makes of the base, ours and theirs; none if they conflict.
    pub(super) fn merged_by_lines(&self, [base, ours, theirs]: &[Vec<u8>; 3]) -> Option<String> {
        let folder = tempfile::tempdir().ok()?;
        let files = ["ours", "base", "theirs"].map(|name| folder.path().join(name));
        files.iter().zip([ours, base, theirs]).try_for_each(|(file, bytes)| fs::write(file, bytes)).ok()?;
        run(self.command(["merge-file", "--stdout"]).args(files)).ok().map(|bytes| text::decode(&bytes))
    }

    /// The base and theirs, of whatever has stopped.
    fn commits_being_merged(&self) -> Option<[String; 2]> {
        let exists = |head: &&str| self.run(["rev-parse", "--quiet", "--verify", head]).is_ok();
        let head =
            ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "REBASE_HEAD"].into_iter().find(exists)?;
        Some(match head {
            "MERGE_HEAD" => [self.ancestors().first()?.clone(), head.into()],
            "REVERT_HEAD" => [head.into(), format!("{head}^")],
            _ => [format!("{head}^"), head.into()],
        })
    }

    pub(super) fn reopen_merges_by_lines(&self, lock: &Lock) -> Result<()> {
        let Some([base, theirs]) = self.commits_being_merged() else { return Ok(()) };
        let differing = |commit: &str| {
            let listed =
                self.run(["diff", "--cached", "--name-only", "--relative", "--diff-filter=M", "-z", commit]);
            names_in(&listed.unwrap_or_default())
        };
        let (not_ours, not_theirs) = (differing("HEAD"), differing(&theirs));
        let resolved = String::from_utf8_lossy(&self.run(["ls-files", "--resolve-undo"])?).into_owned();
        let is_open = |name: &&PathBuf| {
            name.extension().is_some_and(|ending| ending == "ron")
                && not_theirs.contains(name)
                && !resolved
                    .lines()
                    .any(|line| line.split_once('\t').is_some_and(|(_, own)| **name == Path::new(own)))
        };
        for (name, file) in
            not_ours.iter().filter(is_open).filter_map(|name| Some((name, MapFile::named(name)?)))
        {
            let commits = [&base, "HEAD", &theirs];
            let [Ok(a), Ok(b), Ok(c)] = commits.map(|commit| self.in_commit(commit, name)) else { continue };
            let working = text::decode(&folder::read(&lock.root, name)?.unwrap_or_default());
            let merged = merge::file(&file, [&a, &b, &c], merge::material_limit(&lock.root));
            // Anything else in the file has come from elsewhere, and would be lost.
            if merged.is_ok_and(|merged| text::decode(&merged.bytes) != working)
                && self.merged_by_lines(&[a, b, c]) == Some(working)
            {
                self.unmerge(name, commits)?;
            }
        }
        Ok(())
    }

    /// Puts a file's versions in the index, as a conflict does.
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
            let Some((fields, path)) = listed.split_once('\t') else { return Ok(()) };
            let [mode, _, object] = Vec::from_iter(fields.split(' '))[..] else { return Ok(()) };
            if stage == 1 {
                lines.push(format!("0 {object}\t{path}"));
            }
            lines.push(format!("{mode} {object} {stage}\t{path}"));
        }
        run(self.command(["update-index", "-z", "--index-info"]).stdin(as_input(lines.concat().as_bytes())?))
            .map(drop)
    }
}
