//! A tile's props as RON: one a line, sorted by id, so that a diff shows just those that changed.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::text;
use crate::error::Result;
use crate::world::{Prop, PropId, Props, TileCoord};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "Props")]
struct PropFile {
    props: Vec<Prop>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    departed: BTreeSet<PropId>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Rival {
    id: PropId,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    theirs: Option<Prop>,
}

pub(super) fn encode(props: &Props) -> Result<Vec<u8>> {
    let mut file = PropFile { props: props.iter().copied().collect(), departed: props.departed.clone() };
    file.props.sort_by_key(|prop| prop.id);
    let rivals = props.rivals.iter().map(|(&id, &theirs)| Rival { id, theirs });
    Ok((text::to_ron(&file, 2)? + &text::conflict_lines(rivals)?).into_bytes())
}

pub(super) fn decode(bytes: &[u8], tile: TileCoord) -> Result<Props> {
    let text = text::decode(bytes);
    let PropFile { props, departed } = text::from_ron(&text)?;
    let checked = |Rival { id, theirs }| {
        theirs
            .map_or(Ok(()), |prop| prop.check_in(tile))
            .map(|()| Rival { id, theirs: theirs.map(|prop| Prop { id, ..prop }) })
    };
    let mut props = Props::of(tile, props, departed)?;
    props.rivals =
        text::conflicts_in(&text, checked)?.into_iter().map(|rival| (rival.id, rival.theirs)).collect();
    Ok(props)
}
