//! How each part of a map's contents is written to its RON file, and read from it.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::header_file;
use crate::error::Result;
use crate::store::text;
use crate::world::{Collection, Contents, Item, MapObject, MapPart, Markers, Settings};

/// An upper bound on the combined length of two lists that are each within a map's limits.
const MAX_ENTRIES: usize = 2 * Markers::MAX;

pub(super) fn of(part: MapPart) -> &'static dyn PartFile {
    match part {
        MapPart::Header => &Header,
        MapPart::Materials => &List { field: |map| &mut map.materials, depth: 1 },
        MapPart::Models => &List { field: |map| &mut map.models, depth: 1 },
        MapPart::Lava => &List { field: |map| &mut map.lava, depth: 1 },
        MapPart::Spawns => &List { field: |map| &mut map.spawns, depth: 1 },
        MapPart::Markers => &List { field: |map| &mut map.markers, depth: 1 },
        MapPart::MarkerKinds => &List { field: |map| &mut map.marker_kinds, depth: 1 },
        MapPart::Arena => &Struct { field: |map| &mut map.arena, depth: 2 },
        MapPart::Look => &Struct { field: |map| &mut map.look, depth: 2 },
        MapPart::Looks => &List { field: |map| &mut map.looks, depth: 4 },
        MapPart::Pours => &List { field: |map| &mut map.pours, depth: 2 },
        MapPart::Splines => &List { field: |map| &mut map.splines, depth: 3 },
        MapPart::Layers => &List { field: |map| &mut map.layers, depth: 2 },
        MapPart::Landforms => &List { field: |map| &mut map.landforms, depth: 2 },
        MapPart::Woods => &List { field: |map| &mut map.woods, depth: 2 },
        MapPart::Rules => &Struct { field: |map| &mut map.rules, depth: 1 },
        MapPart::Environment => &Struct { field: |map| &mut map.environment, depth: 2 },
        MapPart::Budgets => &Struct { field: |map| &mut map.budgets, depth: 1 },
    }
}

pub(super) trait PartFile {
    fn encode(&self, contents: &Contents, format: u32) -> Result<String>;

    /// Replaces the part in `contents`. The header also sets `format`.
    fn parse(&self, text: &str, contents: &mut Contents, format: &mut u32) -> Result<()>;

    /// The entries of a list that parses, without checking them against one another. `None` for any other file.
    fn unchecked_entries(&self, _text: &str) -> Option<Vec<Item>> {
        None
    }

    /// The items that can still be read from a file that does not parse.
    fn salvage(&self, text: &str) -> Vec<Item>;
}

struct Header;

impl PartFile for Header {
    fn encode(&self, contents: &Contents, format: u32) -> Result<String> {
        header_file::encode(contents.header, format)
    }

    fn parse(&self, text: &str, contents: &mut Contents, format: &mut u32) -> Result<()> {
        (contents.header, *format) = header_file::parse(text)?;
        Ok(())
    }

    fn salvage(&self, _text: &str) -> Vec<Item> {
        Vec::new()
    }
}

/// The file of a [`Collection`].
struct List<T> {
    field: fn(&mut Contents) -> &mut Arc<T>,
    /// How many levels of nesting are spread over lines.
    depth: usize,
}

impl<T> PartFile for List<T>
where
    T: Collection<Object: DeserializeOwned> + Serialize + DeserializeOwned,
{
    fn encode(&self, contents: &Contents, _format: u32) -> Result<String> {
        text::to_ron((self.field)(&mut contents.clone()), self.depth)
    }

    fn parse(&self, text: &str, contents: &mut Contents, _format: &mut u32) -> Result<()> {
        *(self.field)(contents) = text::from_ron(text)?;
        Ok(())
    }

    fn unchecked_entries(&self, text: &str) -> Option<Vec<Item>> {
        let entries: Vec<T::Object> = text::from_ron(text).ok()?;
        (entries.len() <= MAX_ENTRIES).then(|| entries.into_iter().map(MapObject::into_item).collect())
    }

    /// Relies on the indentation that a save writes.
    fn salvage(&self, text: &str) -> Vec<Item> {
        const ENTRY_START: &str = "\n    (";
        let parse_entry = |rest: &str| {
            let one_line = rest.lines().next()?.trim_end().strip_suffix("),");
            let body = one_line.or_else(|| Some(rest.split_once("\n    )")?.0))?;
            text::from_ron::<T::Object>(&format!("({body})")).ok().map(MapObject::into_item)
        };
        text.split(ENTRY_START).skip(1).take(MAX_ENTRIES).filter_map(parse_entry).collect()
    }
}

/// The file of some [`Settings`].
struct Struct<T> {
    field: fn(&mut Contents) -> &mut Arc<T>,
    depth: usize,
}

impl<T: Settings + Serialize + DeserializeOwned> PartFile for Struct<T> {
    fn encode(&self, contents: &Contents, _format: u32) -> Result<String> {
        text::to_ron((self.field)(&mut contents.clone()), self.depth)
    }

    fn parse(&self, text: &str, contents: &mut Contents, _format: &mut u32) -> Result<()> {
        let settings: T = text::from_ron(text)?;
        settings.validate()?;
        *(self.field)(contents) = Arc::new(settings);
        Ok(())
    }

    fn salvage(&self, text: &str) -> Vec<Item> {
        let items = text::salvage::<T>(text).map(|settings| settings.items()).unwrap_or_default();
        items.into_iter().take(MAX_ENTRIES).collect()
    }
}
