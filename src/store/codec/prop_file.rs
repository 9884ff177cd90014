//! A tile's props as RON: one a line, sorted by id, so that a diff shows just those that changed.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::store::text;
use crate::world::{CropMark, MovedProp, PlacedProp, PropConflict, PropId, TileCoord, TileProps, is_default};

/// Starts the line of a prop that this tile owns, but that has moved to another tile.
const MOVED: &str = "// MOVED ";

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Props")]
struct PropFile {
    props: Vec<PlacedProp>,
    #[serde(default)]
    departed: BTreeSet<PropId>,
    #[serde(default)]
    cropped: Option<CropMark>,
    #[serde(default)]
    removed: BTreeSet<PropId>,
    #[serde(default)]
    felled: BTreeSet<PropId>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ConflictLine {
    id: PropId,
    #[serde(default, skip_serializing_if = "is_default")]
    theirs: Option<PlacedProp>,
    #[serde(default, skip_serializing_if = "is_default")]
    base: Option<PlacedProp>,
}

pub(crate) fn encode(props: &TileProps) -> Result<Vec<u8>> {
    let mut lines = BTreeMap::new();
    for (&id, moved_prop) in &props.moved_out {
        lines.insert(id, format!("        {MOVED}{}\n", text::to_ron(moved_prop, 0)?.trim_end()));
    }
    for prop in props.all() {
        lines.insert(prop.id, format!("        {},\n", text::to_ron(prop, 0)?.trim_end()));
    }
    let mut file = if lines.is_empty() {
        "(\n    props: [],\n".to_owned()
    } else {
        format!("(\n    props: [\n{}    ],\n", String::from_iter(lines.into_values()))
    };
    for (name, ids) in
        [("departed", &props.tombstones), ("removed", &props.removed), ("felled", &props.felled)]
    {
        if !ids.is_empty() {
            file += &format!("    {name}: {},\n", text::to_ron(ids, 0)?.trim_end());
        }
    }
    if let Some(mark) = &props.cropped {
        file += &format!("    cropped: {},\n", text::to_ron(mark, 0)?.trim_end());
    }
    let conflicts = props.conflicts.iter().map(|(&id, PropConflict { theirs, base })| ConflictLine {
        id,
        theirs: theirs.clone(),
        base: base.clone(),
    });
    Ok((file + ")\n" + &text::conflict_lines(conflicts)?).into_bytes())
}

/// The values that the props in the tile have in a quoted field, such as `model`. It scans for that one field, which
/// is much faster than parsing the file.
pub(crate) fn values_of<T: TryFrom<String>>(name: &str, bytes: &[u8]) -> Vec<T> {
    let text = text::decode(bytes);
    let lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
    let fields = lines.flat_map(|line| strings_with_fields(line).filter(|(field, _)| *field == name));
    let values = BTreeSet::from_iter(fields.map(|(_, value)| value));
    values.into_iter().filter_map(|value| value.to_owned().try_into().ok()).collect()
}

/// Each quoted string of a line, with the name of the field before it. A user's text cannot pass for a field.
fn strings_with_fields(line: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut is_escaped = false;
    let mut pieces = line.split(move |letter| {
        let is_quote = letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        is_quote
    });
    std::iter::from_fn(move || {
        let before = pieces.next()?.trim_end().trim_end_matches(':').trim_end();
        Some((before.rsplit(|letter: char| !letter.is_alphanumeric()).next()?, pieces.next()?))
    })
}

/// Checks that this tile's file may hold the prop: it must be in the tile, or be owned by it.
fn check(prop: &PlacedProp, tile: TileCoord) -> Result<()> {
    prop.check_in_tile(if prop.home_tile() == tile { prop.tile() } else { tile })
}

pub(crate) fn decode(bytes: &[u8], tile: TileCoord) -> Result<TileProps> {
    let text = text::decode(bytes);
    let PropFile { props, departed, cropped, removed, felled } = text::from_ron(&text)?;
    let mut props = TileProps::of(tile, props)?;
    props.tombstones = departed;
    props.cropped = cropped;
    props.removed = removed;
    props.felled = felled;
    // The prop itself is in another file, so a line that cannot be read loses nothing.
    let moved =
        text.lines().filter_map(|line| text::from_ron::<MovedProp>(line.trim().strip_prefix(MOVED)?).ok());
    for moved_prop in moved {
        let prop = &moved_prop.prop;
        if prop.tile() != tile && check(prop, tile).is_ok() && props.get(prop.id).is_none() {
            props.moved_out.insert(prop.id, moved_prop);
        }
    }
    let validate = |line: ConflictLine| -> Result<ConflictLine> {
        for prop in line.theirs.iter().chain(&line.base) {
            check(prop, tile)?;
        }
        Ok(line)
    };
    for ConflictLine { id, theirs, base } in text::conflicts_in(&text, validate)? {
        let [theirs, base] = [theirs, base].map(|prop| prop.map(|prop| PlacedProp { id, ..prop }));
        props.conflicts.insert(id, PropConflict { theirs, base });
    }
    Ok(props)
}
