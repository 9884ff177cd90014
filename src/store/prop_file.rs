//! A tile's props as RON: one a line, sorted by id, so that a diff shows just those that changed.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::text;
use crate::error::Result;
use crate::world::{CropMark, Destination, Prop, PropId, PropRival, Props, TileCoord, is_default};

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "Props")]
struct PropFile {
    props: Vec<Prop>,
    #[serde(default, skip_serializing_if = "is_default")]
    departed: BTreeSet<PropId>,
    #[serde(default, skip_serializing_if = "is_default")]
    moved: BTreeMap<PropId, TileCoord>,
    /// A list, so that it stays on one line.
    #[serde(default, skip_serializing_if = "is_default")]
    cropped: Vec<CropMark>,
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
    let mut file = PropFile {
        props: props.iter().copied().collect(),
        cropped: Vec::from_iter(props.cropped),
        ..PropFile::default()
    };
    file.props.sort_by_key(|prop| prop.id);
    for (&id, destination) in &props.departed {
        match *destination {
            Destination::Tile(tile) => drop(file.moved.insert(id, tile)),
            Destination::Unknown => drop(file.departed.insert(id)),
        }
    }
    let lines = props.rivals.iter().map(|(&id, &PropRival { theirs, base, moved })| ConflictLine {
        id,
        theirs,
        base,
        moved,
    });
    Ok((text::to_ron(&file, 2)? + &text::conflict_lines(lines)?).into_bytes())
}

pub(super) fn decode(bytes: &[u8], tile: TileCoord) -> Result<Props> {
    let text = text::decode(bytes);
    let PropFile { props, departed, moved, mut cropped } = text::from_ron(&text)?;
    let departed = departed.into_iter().map(|id| (id, Destination::Unknown));
    let moved = moved.into_iter().map(|(id, tile)| (id, Destination::Tile(tile)));
    let mut props = Props::of(tile, props, departed.chain(moved).collect())?;
    props.cropped = cropped.pop();
    let checked = |line: ConflictLine| {
        line.theirs.iter().chain(&line.base).try_for_each(|prop| prop.check_in(tile)).map(|()| line)
    };
    for ConflictLine { id, theirs, base, moved } in text::conflicts_in(&text, checked)? {
        let [theirs, base] = [theirs, base].map(|prop| prop.map(|prop| Prop { id, ..prop }));
        props.rivals.insert(id, PropRival { theirs, base, moved });
    }
    Ok(props)
}
