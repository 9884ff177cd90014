//! Subversion, which calls no other program for a binary file. It leaves the three versions, and Caldera merges them.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use roxmltree::{Document as Xml, Node};

use super::{System, Versions, run, with_lines};
use crate::error::{Error, InFile, Result};
use crate::store::folder::{self, FOLDERS, PRIVATE};
use crate::store::{Commit, MapFile, attachments};

const IN_A_URL: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-');

pub(super) struct Subversion(pub PathBuf);

/// What `svn info` says of a conflict.
enum Clash {
    /// The files that hold the base, ours and theirs. Ours stays in place where there is no second.
    Text([Option<PathBuf>; 3]),
    /// Both sides added it, or one removed it. The base and theirs are on the server, each at a URL and a revision.
    Tree([Option<(String, String)>; 2]),
}

/// An `@` in a name would begin a revision, unless another follows.
fn target(name: &Path) -> OsString {
    let mut target = name.as_os_str().to_owned();
    target.push(if name == Path::new(".") { "" } else { "@" });
    target
}

fn child<'a, 'x>(node: Node<'a, 'x>, tag: &str) -> Option<Node<'a, 'x>> {
    node.descendants().find(|child| child.has_tag_name(tag))
}

impl Subversion {
    fn run(&self, arguments: &[&str], target: impl Into<OsString>) -> Result<Vec<u8>> {
        run(Command::new("svn")
            .current_dir(&self.0)
            .arg("--non-interactive")
            .args(arguments)
            .arg("--")
            .arg(target.into()))
    }

    fn ask<T>(
        &self,
        arguments: &[&str],
        target: impl Into<OsString>,
        read: impl FnOnce(Node) -> T,
    ) -> Result<T> {
        let answer = self.run(&[arguments, &["--xml"]].concat(), target)?;
        Ok(read(Xml::parse(&String::from_utf8_lossy(&answer)).map_err(Error::new)?.root()))
    }

    fn clash(&self, name: &Path) -> Result<Clash> {
        self.ask(&["info"], target(name), |info| {
            let Some(tree) = child(info, "tree-conflict") else {
                // They lie beside the file.
                let file = |tag| Some(name.with_file_name(Path::new(child(info, tag)?.text()?).file_name()?));
                return Clash::Text(["prev-base-file", "prev-wc-file", "cur-base-file"].map(file));
            };
            Clash::Tree(["source-left", "source-right"].map(|side| {
                let version = tree.children().find(|version| version.attribute("side") == Some(side))?;
                let path = utf8_percent_encode(version.attribute("path-in-repos")?, IN_A_URL);
                let url = format!("{}/{path}", version.attribute("repos-url")?);
                (version.attribute("kind") != Some("none"))
                    .then_some((url, version.attribute("revision")?.to_owned()))
            }))
        })
    }

    fn tree_versions(&self, name: &Path, sides: [Option<(String, String)>; 2]) -> Result<Vec<Versions>> {
        let Some(folder) = FOLDERS.into_iter().find(|folder| name == Path::new(folder)) else {
            let [base, theirs] = sides.map(|side| {
                side.map_or(Ok(Vec::new()), |(url, at)| self.run(&["cat"], format!("{url}@{at}")))
            });
            return Ok(vec![(name.to_owned(), [base?, Vec::new(), theirs?])]);
        };
        let names = |list: Node| -> BTreeSet<String> {
            list.descendants()
                .filter(|node| node.has_tag_name("name"))
                .filter_map(|node| node.text())
                .map(Into::into)
                .collect()
        };
        let [base, theirs] = sides.each_ref().map(|side| {
            side.as_ref()
                .map_or(Ok(BTreeSet::new()), |(url, at)| self.ask(&["list"], format!("{url}@{at}"), names))
        });
        let listed = [base?, theirs?];
        let mut files = BTreeSet::from_iter(folder::list(&self.0, folder)?);
        files.extend(listed[1].iter().map(|file| name.join(file)));
        let versions = |file: PathBuf| {
            let own = file.file_name().unwrap_or_default().to_string_lossy();
            let side = |side: usize| {
                let (url, at) = sides[side].clone().filter(|_| listed[side].contains(&*own))?;
                Some((format!("{url}/{}", utf8_percent_encode(&own, IN_A_URL)), at))
            };
            self.tree_versions(&file, [side(0), side(1)])
        };
        Ok(files
            .into_iter()
            .filter(|file| MapFile::named(file).is_some())
            .map(versions)
            .collect::<Result<Vec<_>>>()?
            .concat())
    }
}

impl System for Subversion {
    fn name(&self) -> &'static str {
        "Subversion"
    }

    fn set_up(&self) -> Result<()> {
        self.run(&["add", "--quiet", "--force", "--parents", "--depth", "empty"], target(&self.0))?;
        let read = |list: Node| {
            let ignore = list.descendants().find(|property| property.attribute("name") == Some("svn:ignore"));
            ignore.and_then(|property| property.text()).unwrap_or_default().to_owned()
        };
        let ignored = with_lines(&self.ask(&["proplist", "--verbose"], ".", read)?, [PRIVATE.to_owned()]);
        run(Command::new("svn").current_dir(&self.0).args([
            "propset",
            "--quiet",
            "--",
            "svn:ignore",
            &ignored,
            ".",
        ]))?;
        FOLDERS
            .iter()
            .try_for_each(|name| self.run(&["add", "--quiet", "--force", "--depth", "empty"], name).map(drop))
    }

    fn unmerged(&self) -> Result<Vec<PathBuf>> {
        let is_unmerged = |status: &Node| {
            status.attribute("item") == Some("conflicted")
                || status.attribute("tree-conflicted") == Some("true")
        };
        self.ask(&["status", "--ignore-externals"], ".", |status| {
            status
                .descendants()
                .filter(is_unmerged)
                .filter_map(|status| status.parent()?.attribute("path"))
                .map(Into::into)
                .collect()
        })
    }

    fn versions(&self, name: &Path) -> Result<Vec<Versions>> {
        match self.clash(name)? {
            Clash::Tree(sides) => self.tree_versions(name, sides),
            Clash::Text(files) => {
                let [base, ours, theirs] =
                    files.map(|file| file.map_or(Ok(Vec::new()), |file| attachments::read(&self.0, &file)));
                Ok(vec![(name.to_owned(), [base?, ours?, theirs?])])
            }
        }
    }

    fn mark_resolved(&self, name: &Path, files: &[PathBuf]) -> Result<()> {
        if !matches!(self.clash(name)?, Clash::Tree([_, Some(_)])) {
            return self.run(&["resolve", "--quiet", "--accept", "working"], target(name)).map(drop);
        }
        // Accepting ours would replace their file, history and all, and give everyone else a tree conflict. So
        // theirs is put back, and the result written over it. Should that be cut short, a copy waits in `.caldera`.
        let (commit, rescue) = (Commit::begin(&self.0)?, folder::private(&self.0, "rescue")?);
        for file in files {
            let (bytes, copy) = (attachments::read(&self.0, file)?, folder::inside(&rescue, file)?);
            fs::create_dir_all(copy.with_file_name(""))
                .and_then(|()| fs::write(&copy, &bytes))
                .in_file(&copy)?;
            commit.stage(file, &bytes)?;
        }
        self.run(&["revert", "--quiet", "--recursive"], target(name))?;
        commit.finish()?;
        self.run(&["add", "--quiet", "--force"], target(name))?;
        let mut copies = files.iter().map(|file| rescue.join(file));
        copies.try_for_each(|copy| fs::remove_file(&copy).in_file(&copy))
    }
}
