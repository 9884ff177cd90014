//! Which of version control's conflicts have been merged already. Merging one again would undo the choices made
//! since, and taking one for merged that is not would drop the other side.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::folder::{self, PRIVATE};
use super::{text, write_whole};
use crate::error::Result;
use crate::hash::of_bytes;

const FILE: &str = "merges.ron";

/// Hashes of a file's versions.
#[derive(Serialize, Deserialize)]
struct Entry {
    ours: u64,
    theirs: u64,
    /// As merged, or as saved since.
    latest: u64,
}

pub(crate) struct Ledger<'a> {
    root: &'a Path,
    entries: BTreeMap<PathBuf, Entry>,
}

impl<'a> Ledger<'a> {
    /// One that cannot be read is empty, and then the files are merged again.
    pub fn of(root: &'a Path) -> Self {
        let bytes = folder::read(root, Path::new(PRIVATE).join(FILE)).ok().flatten().unwrap_or_default();
        Self { root, entries: text::from_ron(&text::decode(&bytes)).unwrap_or_default() }
    }

    fn write(&self) -> Result<()> {
        write_whole(&folder::private(self.root, FILE)?, text::to_ron(&self.entries, 1)?.as_bytes())
    }

    pub fn record(&mut self, name: &Path, [ours, theirs, merged]: [&[u8]; 3]) -> Result<()> {
        let entry = Entry { ours: of_bytes(ours), theirs: of_bytes(theirs), latest: of_bytes(merged) };
        self.entries.insert(name.to_owned(), entry);
        self.write()
    }

    pub fn forget(&mut self, name: &Path) -> Result<()> {
        self.entries.remove(name).map_or(Ok(()), |_| self.write())
    }

    /// Whether the `working` file has had `theirs` merged in. A merge that is given up and begun again puts ours
    /// back, which is no choice of anybody's.
    pub fn has_merged(&self, name: &Path, theirs: &[u8], working: &[u8]) -> bool {
        let working = of_bytes(working);
        let holds = |entry: &Entry| {
            entry.theirs == of_bytes(theirs) && (working == entry.latest || working != entry.ours)
        };
        self.entries.get(name).is_some_and(holds)
    }

    /// Takes note of a file that a save is about to write.
    pub(super) fn follow(&mut self, name: &Path, bytes: &[u8]) -> Result<()> {
        self.entries
            .get_mut(name)
            .map(|entry| entry.latest = of_bytes(bytes))
            .map_or(Ok(()), |()| self.write())
    }
}
