//! A tile's props as RON: one a line, sorted by id, so that a diff shows just those that changed.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::text;
use crate::error::Result;
use crate::world::{CropMark, Destination, Prop, PropId, PropRival, Props, TileCoord, is_default};

/// Begins a comment that stands in the place of a prop which has left for another tile. A merge by lines then sees
/// that moving it and removing it overlap.
const MOVED: &str = "// MOVED ";

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Props")]
struct PropFile {
    props: Vec<Prop>,
    #[serde(default)]
    departed: BTreeSet<PropId>,
    #[serde(default)]
    cropped: Option<CropMark>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ConflictLine {
    id: PropId,
    #[serde(default, skip_serializing_if = "is_default")]
    theirs: Option<Prop>,
    #[serde(default, skip_serializing_if = "is_default")]
    base: Option<Prop>,
    #[serde(default, skip_serializing_if = "is_default")]
    moved: [Option<Destination>; 2],
}

pub(super) fn encode(props: &Props) -> Result<Vec<u8>> {
    let (mut lines, mut departed) = (BTreeMap::new(), Vec::new());
    for (&id, destination) in &props.departed {
        match destination {
            Destination::Tile(tile) => drop(lines.insert(id, format!("        {MOVED}{id} {tile}\n"))),
            Destination::Unknown => departed.push(id),
        }
    }
    for prop in props.iter() {
        lines.insert(prop.id, format!("        {},\n", text::to_ron(prop, 0)?.trim_end()));
    }
    let mut file = match lines.is_empty() {
        true => "(\n    props: [],\n".to_owned(),
        false => format!("(\n    props: [\n{}    ],\n", String::from_iter(lines.into_values())),
    };
    if !departed.is_empty() {
        file += &format!("    departed: {},\n", text::to_ron(&departed, 0)?.trim_end());
    }
    if let Some(mark) = &props.cropped {
        file += &format!("    cropped: {},\n", text::to_ron(mark, 0)?.trim_end());
    }
    let conflicts = props.rivals.iter().map(|(&id, &PropRival { theirs, base, moved })| ConflictLine {
        id,
        theirs,
        base,
        moved,
    });
    Ok((file + ")\n" + &text::conflict_lines(conflicts)?).into_bytes())
}

fn moved(line: &str) -> Option<(PropId, Destination)> {
    let (id, tile) = line.trim().strip_prefix(MOVED)?.split_once(' ')?;
    Some((id.to_owned().try_into().ok()?, Destination::Tile(tile.to_owned().try_into().ok()?)))
}

pub(super) fn decode(bytes: &[u8], tile: TileCoord) -> Result<Props> {
    let text = text::decode(bytes);
    let PropFile { props, departed, cropped } = text::from_ron(&text)?;
    let departed = departed.into_iter().map(|id| (id, Destination::Unknown));
    let mut props = Props::of(tile, props, departed.chain(text.lines().filter_map(moved)).collect())?;
    props.cropped = cropped;
    let checked = |line: ConflictLine| {
        line.theirs.iter().chain(&line.base).try_for_each(|prop| prop.check_in(tile)).map(|()| line)
    };
    for ConflictLine { id, theirs, base, moved } in text::conflicts_in(&text, checked)? {
        let [theirs, base] = [theirs, base].map(|prop| prop.map(|prop| Prop { id, ..prop }));
        props.rivals.insert(id, PropRival { theirs, base, moved });
    }
    Ok(props)
}
