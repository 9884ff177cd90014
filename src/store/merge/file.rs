//! Merging one file at a time, as version control asks for it. A version without bytes is a file that was not there.

use std::sync::Arc;

use super::{items, land, members, props, settled};
use crate::error::{Error, Result};
use crate::store::{MapFile, Part, Texts, TileFile, prop_file, text, tile_file};
use crate::world::{Item, Props, Tile};

pub(crate) struct Merged {
    pub bytes: Vec<u8>,
    pub has_conflicts: bool,
}

fn each<T>(versions: [&[u8]; 3], read: impl Fn(&[u8]) -> Result<T>) -> Result<[Option<T>; 3]> {
    let read = |version: usize| {
        let (bytes, whose) =
            (versions[version], ["the common ancestor", "our version", "their version"][version]);
        let read = (!bytes.is_empty()).then(|| read(bytes)).transpose();
        read.map_err(|cause| Error::new(format_args!("{whose}: {cause}")))
    };
    Ok([read(0)?, read(1)?, read(2)?])
}

fn parse(part: Part, bytes: &[u8]) -> Result<Texts> {
    let mut texts = Texts::bare();
    texts.parse(part, &text::decode(bytes)).map(|()| texts)
}

fn texts(part: Part, versions: [&[u8]; 3]) -> Result<Vec<u8>> {
    let [base, ours, theirs] = each(versions, |bytes| parse(part, bytes))?;
    let (Some(Texts { contents: mut merged, format }), Some(theirs)) = (ours, theirs) else {
        // A map needs its files, so the side that still has this one decides.
        return Ok([versions[1], versions[2]].concat());
    };
    let own_items = |texts: &Texts| -> Vec<Item> {
        texts.contents.items().into_iter().filter(|item| Part::holding(&item.id()) == part).collect()
    };
    // The files that a newer format adds begin with their defaults.
    let base =
        base.or_else(|| (!matches!(part, Part::Header | Part::Materials | Part::Look)).then(Texts::bare));
    let old_rivals = base.as_ref().map_or(&[][..], |base| &base.contents.rivals);
    merged.rivals = Arc::new(members([old_rivals, &merged.rivals, &theirs.contents.rivals]).collect());
    items::take_changes(&base.as_ref().map(own_items).unwrap_or_default(), &own_items(&theirs), &mut merged);
    part.text(&merged, format.max(theirs.format)).map(String::into_bytes)
}

/// `limit` is how many materials a patch may hold.
pub(crate) fn file(file: &MapFile, versions: [&[u8]; 3], limit: usize) -> Result<Merged> {
    let bytes = match *file {
        MapFile::Text(part) => texts(part, versions)?,
        MapFile::Tile(TileFile::Land, _) => {
            let step =
                tile_file::step_of(versions.into_iter().rfind(|bytes| !bytes.is_empty()).unwrap_or_default());
            let tiles = each(versions, |bytes| tile_file::decode(bytes, step))?;
            let tiles = tiles.each_ref().map(|tile| tile.as_ref().unwrap_or(Tile::blank(step)));
            tile_file::encode(&land::merge(tiles, limit)?, step)
        }
        MapFile::Tile(TileFile::Props, coord) => {
            let lists = each(versions, |bytes| prop_file::decode(bytes, coord))?;
            prop_file::encode(&props::merge(
                lists.each_ref().map(|props| props.as_ref().unwrap_or(Props::none())),
            ))?
        }
        MapFile::Attachment(_) => {
            let cause =
                "the two sides have different files of this name, though its name is a hash of its bytes";
            settled(versions).ok_or_else(|| Error::new(cause))?.to_vec()
        }
    };
    Ok(Merged { has_conflicts: has_conflicts(file, &bytes)?, bytes })
}

pub(crate) fn has_conflicts(file: &MapFile, bytes: &[u8]) -> Result<bool> {
    Ok(match *file {
        MapFile::Text(part) => !parse(part, bytes)?.contents.rivals.is_empty(),
        MapFile::Tile(TileFile::Land, _) => tile_file::decode_alone(bytes)?.has_conflicts(),
        MapFile::Tile(TileFile::Props, coord) => !prop_file::decode(bytes, coord)?.rivals.is_empty(),
        MapFile::Attachment(_) => false,
    })
}
