//! The RON files that hold everything in a map but its tiles.

use std::path::Path;
use std::sync::Arc;

use super::placeholder::placeholder_contents;
use super::{part_files, salvage};
use crate::error::{Error, ErrorKind, InFile, Result, ensure};
use crate::store::migrate::{self, FORMAT};
use crate::store::{folder, text};
use crate::world::{Contents, DamagedFile, ItemConflict, MapPart};

/// The contents of a map's RON files, and their format version.
#[derive(Clone)]
pub(crate) struct RonFiles {
    pub contents: Contents,
    pub format: u32,
}

impl MapPart {
    /// Whether a map with these contents needs no file for this part.
    pub(crate) fn is_omitted(self, contents: &Contents) -> bool {
        !migrate::requires_file(FORMAT, self)
            && !contents.differs_in(self, &placeholder_contents())
            && self.conflicts(contents).next().is_none()
            && !contents.damaged.contains_key(&self)
    }

    pub(crate) fn conflicts(self, contents: &Contents) -> impl Iterator<Item = &ItemConflict> {
        contents.conflicts.iter().filter(move |conflict| Self::containing(&conflict.id) == self)
    }

    /// Encodes this part's file. A damaged file keeps its original bytes.
    pub(crate) fn encode(self, contents: &Contents, format: u32) -> Result<Vec<u8>> {
        if let Some(damage) = contents.damaged.get(&self) {
            return Ok(damage.bytes.to_vec());
        }
        let body = part_files::of(self).encode(contents, format);
        Ok((body? + &text::conflict_lines(self.conflicts(contents))?).into_bytes())
    }
}

impl RonFiles {
    /// Placeholder contents, which stand in for files that have not been read.
    pub fn placeholder() -> Self {
        Self { contents: placeholder_contents(), format: FORMAT }
    }

    /// Parses one file, with placeholders for the rest.
    pub fn from_part(part: MapPart, bytes: &[u8]) -> Result<Self> {
        let mut ron_files = Self::placeholder();
        ron_files.parse(part, bytes)?;
        Ok(ron_files)
    }

    /// Parses one file into these contents.
    pub(crate) fn parse(&mut self, part: MapPart, bytes: &[u8]) -> Result<()> {
        let mut contents = self.contents.clone();
        let text = &text::decode(bytes);
        if let Err(cause) = part_files::of(part).parse(text, &mut contents, &mut self.format) {
            contents = salvage::repair_line_merge(part, text, contents).ok_or(cause)?;
        }
        let validate = |conflict: ItemConflict| {
            ensure!(MapPart::containing(&conflict.id) == part, "the conflict belongs to another file");
            Self::placeholder().contents.set(&conflict.id, conflict.theirs.clone())?;
            ensure!(
                conflict.theirs.iter().chain(&conflict.base).all(|item| item.id() == conflict.id),
                "the conflict has two ids"
            );
            Ok(conflict)
        };
        Arc::make_mut(&mut contents.conflicts).extend(text::conflicts_in(text, validate)?);
        self.contents = contents;
        Ok(())
    }

    /// Like [`Self::parse`], but a non-essential file that fails to parse is salvaged and marked as damaged. Errors
    /// name `path`.
    pub(crate) fn parse_or_salvage(&mut self, part: MapPart, bytes: &[u8], path: &Path) -> Result<()> {
        match self.parse(part, bytes).map_err(Error::into_damage).in_file(path) {
            // A file with conflict markers is not salvaged: it holds both sides, and `vcs resolve` recovers them.
            Err(cause) if !part.is_essential() && !text::has_conflict_markers(bytes) => {
                salvage::load_readable_items(part, &text::decode(bytes), &mut self.contents);
                Arc::make_mut(&mut self.contents.damaged)
                    .insert(part, DamagedFile { cause, bytes: bytes.into() });
                Ok(())
            }
            outcome => outcome,
        }
    }

    pub fn require_map(root: &Path) -> Result<()> {
        let header = MapPart::Header.file_name();
        ensure!(root.exists(), ErrorKind::NotFound.error("there is no such folder").in_file(root));
        ensure!(
            root.join(header).exists(),
            ErrorKind::NotFound
                .error(format_args!("not a map, which is a folder with a {header} in it"))
                .in_file(root)
        );
        Ok(())
    }

    /// Reads all the RON files, and fails only if the header does. Any other file that would keep the map from opening
    /// stays a placeholder, and is returned with its error.
    pub fn read_leniently(root: &Path) -> Result<(Self, Vec<(MapPart, Error)>)> {
        Self::require_map(root)?;
        let mut ron_files = Self::placeholder();
        let mut read = |part: MapPart| {
            let path = root.join(part.file_name());
            match folder::read(root, part.file_name())? {
                Some(bytes) => ron_files.parse_or_salvage(part, &bytes, &path),
                None if !migrate::requires_file(ron_files.format, part) => Ok(()),
                None => {
                    let cause = ErrorKind::NotFound
                        .error("the file is missing; restore it from a backup or version control")
                        .in_file(&path);
                    ensure!(!part.is_essential(), cause);
                    Arc::make_mut(&mut ron_files.contents.damaged)
                        .insert(part, DamagedFile { cause, bytes: Arc::default() });
                    Ok(())
                }
            }
        };
        read(MapPart::Header)?;
        let failures = MapPart::all().skip(1).filter_map(|part| Some((part, read(part).err()?))).collect();
        Ok((ron_files, failures))
    }

    pub(crate) fn read(root: &Path) -> Result<Self> {
        let (ron_files, failures) = Self::read_leniently(root)?;
        if let Some((_, cause)) = failures.into_iter().next() {
            return Err(cause);
        }
        Ok(ron_files)
    }
}
