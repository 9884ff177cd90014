//! The files that git has merged cleanly, and may have merged wrongly. They are made conflicts, and merged again.

use std::fs;
use std::path::{Path, PathBuf};

use super::git::{Git, as_input, names_in};
use super::{System, run};
use crate::error::{Error, InFile, Result};
use crate::store::{Lock, MapFile, folder, merge, text};
use crate::world::settled;

impl Git {
    /// What git makes of the base, ours and theirs; none if they conflict.
    fn merged_by_lines(&self, [base, ours, theirs]: &[Vec<u8>; 3]) -> Option<String> {
        let folder = tempfile::tempdir().ok()?;
        let files = ["ours", "base", "theirs"].map(|name| folder.path().join(name));
        files.iter().zip([ours, base, theirs]).try_for_each(|(file, bytes)| fs::write(file, bytes)).ok()?;
        run(self.command(["merge-file", "--stdout"]).args(files)).ok().map(|bytes| text::decode(&bytes))
    }

    /// What git may leave of the base, ours and theirs, with the driver or without.
    pub(super) fn clean_merges(&self, file: &MapFile, versions: &[Vec<u8>; 3]) -> Vec<Vec<u8>> {
        if let Some(bytes) = settled(versions.each_ref()) {
            return vec![bytes.clone()];
        }
        let merged =
            merge::file(file, versions.each_ref().map(Vec::as_slice), merge::material_limit(&self.root));
        let by_lines = file.is_text().then(|| self.merged_by_lines(versions)).flatten();
        let merged = merged.ok().filter(|merged| !merged.has_conflicts).map(|merged| merged.bytes);
        merged.into_iter().chain(by_lines.map(String::into_bytes)).collect()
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

    /// Those that have been in conflict in this merge, and are resolved.
    fn resolved(&self) -> Result<Vec<PathBuf>> {
        let listed = names_in(&self.run(["ls-files", "--resolve-undo", "-z"])?);
        Ok(listed.iter().filter_map(|line| Some(line.to_str()?.split_once('\t')?.1.into())).collect())
    }

    /// Where one ancestor of a criss-cross merge has deleted a file and another has changed it, git's base has neither
    /// change.
    pub(super) fn reopen_merges_on_a_false_base(&self, lock: &Lock) -> Result<()> {
        let ancestors @ [first, _, ..] = self.ancestors() else { return Ok(()) };
        for other in &ancestors[1..] {
            let Some(older) = self.common_ancestors(&[first, other]).pop() else { continue };
            let diff =
                ["diff", "--name-only", "--relative", "--no-renames", "--diff-filter=AD", "-z", first, other];
            let (passed, commits) =
                ([self.resolved()?, self.unmerged()?].concat(), [&older, "HEAD", "MERGE_HEAD"]);
            for name in names_in(&self.run(diff)?).iter().filter(|name| !passed.contains(name)) {
                let Some(file) = MapFile::named(name) else { continue };
                let [Ok(a), Ok(b), Ok(c)] = commits.map(|commit| self.in_commit(commit, name)) else {
                    continue;
                };
                let working = folder::read(&lock.root, name)?.unwrap_or_default();
                let true_versions = [self.merged_ancestors(ancestors, &file)?, b.clone(), c.clone()];
                // Anything else in the file has come from elsewhere, and would be lost.
                if !a.is_empty()
                    && self.clean_merges(&file, &[a, b, c]).contains(&working)
                    && !self.clean_merges(&file, &true_versions).contains(&working)
                {
                    self.unmerge(name, commits)?;
                }
            }
        }
        Ok(())
    }

    /// In a clone without the driver. Such a merge can list an item twice, or join two changes of a road and lay neither.
    pub(super) fn reopen_merges_by_lines(&self, lock: &Lock) -> Result<()> {
        let Some([base, theirs]) = self.commits_being_merged() else { return Ok(()) };
        let differing = |commit: &str| {
            let listed =
                self.run(["diff", "--cached", "--name-only", "--relative", "--diff-filter=M", "-z", commit]);
            names_in(&listed.unwrap_or_default())
        };
        let (not_ours, not_theirs) = (differing("HEAD"), differing(&theirs));
        let resolved = self.resolved()?;
        let is_open = |name: &&PathBuf| {
            name.extension().is_some_and(|ending| ending == "ron")
                && not_theirs.contains(name)
                && !resolved.contains(name)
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
            let Some((fields, path)) = listed.split_once('\t') else { continue };
            let [mode, _, object] = Vec::from_iter(fields.split(' '))[..] else { return Ok(()) };
            if lines.is_empty() {
                lines.push(format!("0 {object}\t{path}"));
            }
            lines.push(format!("{mode} {object} {stage}\t{path}"));
        }
        run(self.command(["update-index", "-z", "--index-info"]).stdin(as_input(lines.concat().as_bytes())?))
            .map(drop)
    }
}
