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

pub(super) fn encode(props: &Props) -> Result<Vec<u8>> {
    let mut file = PropFile { props: props.iter().copied().collect(), departed: props.departed.clone() };
    file.props.sort_by_key(|prop| prop.id);
    text::to_ron(&file, 2).map(String::into_bytes)
}

pub(super) fn decode(bytes: &[u8], tile: TileCoord) -> Result<Props> {
    let PropFile { props, departed } = text::from_ron(&text::decode(bytes))?;
    Props::of(tile, props, departed)
}
