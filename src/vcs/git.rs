//! git, which calls Caldera to merge a file and to show one.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{System, Versions, run, with_lines};
use crate::error::{Error, Result};
use crate::store::folder::{self, IMAGES, MODELS, PRIVATE, PROPS, TILES};
use crate::store::{Part, text, write_whole};

pub(super) struct Git(pub PathBuf);

impl Git {
    fn run<A: AsRef<OsStr>>(&self, arguments: impl IntoIterator<Item = A>) -> Result<Vec<u8>> {
        // A delivery may bring its own repository, and that setting names a program to run.
        let options = ["-c", "core.fsmonitor=false", "--literal-pathspecs"];
        run(Command::new("git").current_dir(&self.0).args(options).args(arguments))
    }

    fn add_lines(&self, name: &str, lines: impl IntoIterator<Item = String>) -> Result<()> {
        let old = text::decode(&folder::read(&self.0, name)?.unwrap_or_default());
        write_whole(&self.0.join(name), with_lines(&old, lines).as_bytes())
    }

    /// Each version in conflict under a name: its file, its object, and which of the three it is.
    fn stages(&self, under: &Path) -> Result<Vec<(PathBuf, String, usize)>> {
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
}

impl System for Git {
    fn name(&self) -> &'static str {
        "git"
    }

    fn set_up(&self) -> Result<()> {
        let program = std::env::current_exe().map_err(Error::new)?;
        // git hands these to a shell, having quoted the names that it puts in.
        let program = format!("'{}'", program.display().to_string().replace('\'', r"'\''"));
        let settings = [
            ("merge.caldera.name", "Caldera's merge of map files".to_owned()),
            ("merge.caldera.driver", format!("{} vcs merge -- %O %A %B %P", program.replace('%', "%%"))),
            ("diff.caldera.textconv", format!("{program} vcs describe --")),
        ];
        settings.iter().try_for_each(|(key, value)| self.run(["config", "--local", key, value]).map(drop))?;
        let texts =
            Part::ALL.map(|part| part.name().to_owned()).into_iter().chain([format!("{PROPS}/*.ron")]);
        let binaries = [IMAGES, MODELS].map(|folder| format!("/{folder}/* binary"));
        let attributes = texts.map(|name| format!("/{name} merge=caldera text eol=lf")).chain(binaries);
        self.add_lines(
            ".gitattributes",
            attributes.chain([format!("/{TILES}/*.tile merge=caldera diff=caldera -text")]),
        )?;
        self.add_lines(".gitignore", [format!("/{PRIVATE}/")])
    }

    fn unmerged(&self) -> Result<Vec<PathBuf>> {
        let mut names = Vec::from_iter(self.stages(Path::new("."))?.into_iter().map(|stage| stage.0));
        names.dedup();
        Ok(names)
    }

    fn versions(&self, name: &Path) -> Result<Vec<Versions>> {
        let mut versions: [Vec<u8>; 3] = Default::default();
        for (_, object, stage) in self.stages(name)? {
            versions[stage] = self.run(["cat-file", "blob", &object])?;
        }
        Ok(vec![(name.to_owned(), versions)])
    }

    fn mark_resolved(&self, name: &Path, _: &[PathBuf]) -> Result<()> {
        self.run(["add".as_ref(), "--".as_ref(), name]).map(drop)
    }
}
