//! The Subversion backend. It runs no merge driver for a binary file, but leaves the three versions for Caldera to
//! merge.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use roxmltree::{Document as Xml, Node};

use super::{
    ConflictVersions, UnmergedPath, VersionControl, first_matching, merge_id, run, run_uninterruptible,
    with_missing_lines,
};
use crate::error::{Error, Result};
use crate::store::folder::{self, FOLDERS, PRIVATE};
use crate::store::{MapFile, MapLock, attachments};

const URL_ESCAPE_SET: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-');

/// The MIME type given to RON files. Subversion merges text by lines, which can lose a change or leave an invalid file.
const BINARY: &str = "application/octet-stream";

pub(super) struct Subversion(pub PathBuf);

/// What `svn info` says of a conflict.
enum SvnConflict {
    /// The files that hold the base, ours and theirs. If the second is `None`, ours is the working file.
    Text([Option<PathBuf>; 3]),
    /// Both sides added it, or one removed it. The base and theirs are on the server, each at a URL and a revision.
    Tree { sides: [Option<(String, String)>; 2], is_from_merge: bool },
}

/// Appends an `@`, so that Subversion does not read one in the name as the start of a peg revision.
fn escape_peg_revision(name: &Path) -> OsString {
    let mut target = name.as_os_str().to_owned();
    target.push(if name == Path::new(".") { "" } else { "@" });
    target
}

fn child<'a, 'x>(node: Node<'a, 'x>, tag: &str) -> Option<Node<'a, 'x>> {
    node.descendants().find(|child| child.has_tag_name(tag))
}

impl Subversion {
    fn command(&self, arguments: &[&str], target: impl Into<OsString>) -> Command {
        let mut command = Command::new("svn");
        command.current_dir(&self.0).arg("--non-interactive").args(arguments).arg("--").arg(target.into());
        command
    }

    fn run(&self, arguments: &[&str], target: impl Into<OsString>) -> Result<Vec<u8>> {
        run(&mut self.command(arguments, target))
    }

    /// The paths whose `wc-status` element satisfies `is_wanted`.
    fn status(&self, options: &[&str], is_wanted: impl Fn(&Node) -> bool) -> Result<Vec<PathBuf>> {
        self.query_xml(&[&["status", "--ignore-externals"], options].concat(), ".", |status| {
            let found = status.descendants().filter(|node| node.has_tag_name("wc-status") && is_wanted(node));
            found.filter_map(|status| status.parent()?.attribute("path")).map(Into::into).collect()
        })
    }

    /// Adds a line to a property of the map's folder.
    fn add_property_line(&self, name: &str, line: String) -> Result<()> {
        let read = |list: Node| {
            let found = list.descendants().find(|property| property.attribute("name") == Some(name));
            found.and_then(|property| property.text()).unwrap_or_default().to_owned()
        };
        let value = with_missing_lines(&self.query_xml(&["proplist", "--verbose"], ".", read)?, [line]);
        run(self.command(&["propset", "--quiet"], name).args([&value, "."]))?;
        Ok(())
    }

    /// Collects a file's versions. Ours is the working file, unless Subversion has merged that by lines and kept a
    /// copy.
    fn versions_of(
        &self,
        name: &Path,
        [base, theirs]: [Vec<u8>; 2],
        ours: Option<PathBuf>,
    ) -> Result<ConflictVersions> {
        let ours = folder::read(&self.0, ours.as_deref().unwrap_or(name))?.unwrap_or_default();
        Ok(ConflictVersions {
            name: name.to_owned(),
            id: merge_id([&base, &theirs]),
            bytes: [base, ours, theirs],
            auto_merged: None,
        })
    }

    fn query_xml<T>(
        &self,
        arguments: &[&str],
        target: impl Into<OsString>,
        read: impl FnOnce(Node) -> T,
    ) -> Result<T> {
        let answer = self.run(&[arguments, &["--xml"]].concat(), target)?;
        Ok(read(Xml::parse(&String::from_utf8_lossy(&answer)).map_err(Error::new)?.root()))
    }

    fn conflict_info(&self, name: &Path) -> Result<SvnConflict> {
        self.query_xml(&["info"], escape_peg_revision(name), |info| {
            let Some(tree) = child(info, "tree-conflict") else {
                // The versions are stored beside the file.
                let file = |tag| Some(name.with_file_name(Path::new(child(info, tag)?.text()?).file_name()?));
                return SvnConflict::Text(["prev-base-file", "prev-wc-file", "cur-base-file"].map(file));
            };
            let sides = ["source-left", "source-right"].map(|side| {
                let version = tree.children().find(|version| version.attribute("side") == Some(side))?;
                let path = utf8_percent_encode(version.attribute("path-in-repos")?, URL_ESCAPE_SET);
                let url = format!("{}/{path}", version.attribute("repos-url")?);
                (version.attribute("kind") != Some("none"))
                    .then_some((url, version.attribute("revision")?.to_owned()))
            });
            SvnConflict::Tree { sides, is_from_merge: tree.attribute("operation") == Some("merge") }
        })
    }

    fn tree_versions(
        &self,
        name: &Path,
        sides: [Option<(String, String)>; 2],
    ) -> Result<Vec<ConflictVersions>> {
        let Some(folder) = FOLDERS.into_iter().find(|folder| name == Path::new(folder)) else {
            let [base, theirs] = sides.map(|side| {
                side.map_or(Ok(Vec::new()), |(url, revision)| self.run(&["cat"], format!("{url}@{revision}")))
            });
            return Ok(vec![self.versions_of(name, [base?, theirs?], None)?]);
        };
        let names = |list: Node| -> BTreeSet<String> {
            list.descendants()
                .filter(|node| node.has_tag_name("name"))
                .filter_map(|node| node.text())
                .map(Into::into)
                .collect()
        };
        let [base, theirs] = sides.each_ref().map(|side| {
            side.as_ref().map_or(Ok(BTreeSet::new()), |(url, revision)| {
                self.query_xml(&["list"], format!("{url}@{revision}"), names)
            })
        });
        let listed = [base?, theirs?];
        let mut files = BTreeSet::from_iter(folder::list(&self.0, folder)?);
        files.extend(listed[1].iter().map(|file| name.join(file)));
        let mut versions = Vec::new();
        for file in files {
            if MapFile::from_relative_path(&file).is_none() {
                continue;
            }
            let file_name = file.file_name().unwrap_or_default().to_string_lossy();
            let side = |side: usize| {
                if !listed[side].contains(&*file_name) {
                    return None;
                }
                let (url, revision) = sides[side].clone()?;
                Some((format!("{url}/{}", utf8_percent_encode(&file_name, URL_ESCAPE_SET)), revision))
            };
            versions.extend(self.tree_versions(&file, [side(0), side(1)])?);
        }
        Ok(versions)
    }
}

impl VersionControl for Subversion {
    fn name(&self) -> &'static str {
        "Subversion"
    }

    fn set_up(&self) -> Result<()> {
        self.run(
            &["add", "--quiet", "--force", "--parents", "--depth", "empty"],
            escape_peg_revision(&self.0),
        )?;
        self.add_property_line("svn:ignore", PRIVATE.to_owned())?;
        self.add_property_line("svn:auto-props", format!("*.ron = svn:mime-type={BINARY}"))?;
        for name in FOLDERS {
            self.run(&["add", "--quiet", "--force", "--depth", "empty"], name)?;
        }
        let is_versioned = |status: &Node| {
            matches!(status.attribute("item"), Some("normal" | "modified" | "added" | "replaced"))
        };
        let mut ron_files = self.status(&["--verbose"], is_versioned)?;
        ron_files.retain(|name| {
            MapFile::from_relative_path(name).is_some()
                && name.extension().is_some_and(|extension| extension == "ron")
        });
        // These batches fit within any system's limit on the command line.
        for names in ron_files.chunks(200) {
            run(self.command(&["propset", "--quiet"], "svn:mime-type").arg(BINARY).args(names))?;
        }
        Ok(())
    }

    fn unmerged(&self) -> Result<Vec<PathBuf>> {
        self.status(&[], |status| {
            status.attribute("item") == Some("conflicted")
                || status.attribute("tree-conflicted") == Some("true")
        })
    }

    fn modified(&self) -> Result<Vec<PathBuf>> {
        self.status(&[], |status| {
            matches!(status.attribute("item"), Some("modified" | "added" | "replaced" | "unversioned"))
        })
    }

    fn conflict_versions(&self, name: &Path) -> Result<UnmergedPath> {
        match self.conflict_info(name)? {
            SvnConflict::Tree { sides, is_from_merge } => {
                // After an update, accepting ours would replace their file, history and all, and give everyone else a
                // tree conflict. So theirs is put back, and the result written over it.
                let resolving_reverts = !is_from_merge && sides[1].is_some();
                Ok(UnmergedPath { files: self.tree_versions(name, sides)?, resolving_reverts })
            }
            SvnConflict::Text([base, ours, theirs]) => {
                let [base, theirs] = [base, theirs]
                    .map(|file| file.map_or(Ok(Vec::new()), |file| attachments::read(&self.0, &file)));
                Ok(UnmergedPath {
                    files: vec![self.versions_of(name, [base?, theirs?], ours)?],
                    resolving_reverts: false,
                })
            }
        }
    }

    fn mark_resolved(&self, name: &Path, resolving_reverts: bool, lock: &MapLock) -> Result<()> {
        let arguments: &[&str] = if resolving_reverts {
            &["revert", "--quiet", "--recursive"]
        } else {
            &["resolve", "--quiet", "--accept", "working"]
        };
        run_uninterruptible(&mut self.command(arguments, escape_peg_revision(name)), lock)
    }

    fn find_in_history(
        &self,
        name: &Path,
        is_wanted: &mut dyn FnMut(&[u8]) -> bool,
    ) -> Result<Option<Vec<u8>>> {
        let file_name = name.file_name().unwrap_or_default().to_string_lossy();
        let urls = self.query_xml(&["log", "--verbose", "--search", &file_name], "^/", |log| {
            let is_written = |path: &Node| path.attribute("action").is_some_and(|action| action != "D");
            Vec::from_iter(log.descendants().filter(is_written).filter_map(|path| {
                let repository_path =
                    path.text().filter(|repository_path| repository_path.ends_with(&*file_name))?;
                let revision = path.ancestors().find_map(|entry| entry.attribute("revision"))?;
                Some(format!("^{}@{revision}", utf8_percent_encode(repository_path, URL_ESCAPE_SET)))
            }))
        })?;
        first_matching(urls.into_iter().map(|url| self.run(&["cat"], url)), is_wanted)
    }

    fn nearest_version(&self, name: &Path, is_wanted: &dyn Fn(&[u8]) -> bool) -> Result<Vec<u8>> {
        let files = self.conflict_versions(name).into_iter().flat_map(|unmerged| unmerged.files);
        let mut sides = files.flat_map(|ConflictVersions { bytes: [_, ours, theirs], .. }| [ours, theirs]);
        if let Some(side) = sides.find(|bytes| !bytes.is_empty() && is_wanted(bytes)) {
            return Ok(side);
        }
        // This query is local, so an unreachable server is reported as an error below.
        if !self
            .query_xml(&["info"], escape_peg_revision(name), |info| child(info, "commit").is_some())
            .unwrap_or(false)
        {
            return Ok(Vec::new());
        }
        let revisions = self.query_xml(&["log", "--quiet"], escape_peg_revision(name), |log| {
            Vec::from_iter(
                log.descendants().filter_map(|entry| entry.attribute("revision")).map(str::to_owned),
            )
        })?;
        let versions = revisions
            .iter()
            .map(|revision| self.run(&["cat", "--revision", revision], escape_peg_revision(name)));
        first_matching(versions, is_wanted).map(Option::unwrap_or_default)
    }

    fn add(&self, name: &Path, lock: &MapLock) -> Result<()> {
        run_uninterruptible(
            &mut self.command(&["add", "--quiet", "--force", "--parents"], escape_peg_revision(name)),
            lock,
        )
    }

    fn clean_up(&self, lock: &MapLock) -> Result<()> {
        run_uninterruptible(&mut self.command(&["cleanup"], "."), lock)
    }
}
