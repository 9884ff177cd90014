//! What a merge could not settle. The map holds our version and keeps theirs beside it, so it still opens.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{Contents, Item, ItemId, PatchCoord, PlacedProp, PropId, Sheet, Spline, Tile, TileCoord};
use crate::lava::{Area, ShapeId};

/// Their version of an item; none if they removed it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ItemConflict {
    pub id: ItemId,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub theirs: Option<Item>,
    /// With it, taking a side keeps the fields that only the other side changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base: Option<Item>,
}

/// As [`Rival`], for a prop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PropConflict {
    pub theirs: Option<PlacedProp>,
    pub base: Option<PlacedProp>,
}

/// The samples of a tile that both sides of one merge changed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TileConflict {
    /// By patch, a byte for each sample, with a bit for each sheet's heights and one for its paint.
    pub mask: BTreeMap<usize, Arc<[u8]>>,
    /// The land as we had it, and as they did.
    pub sides: [Tile; 2],
}

impl TileConflict {
    /// A tile keeps this many merges' disputes, if none is settled.
    pub const MAX_PER_TILE: usize = 4;

    pub fn heights_bit(sheet: Sheet) -> u8 {
        1 << (2 * sheet as u8)
    }

    pub fn paint_bit(sheet: Sheet) -> u8 {
        2 * Self::heights_bit(sheet)
    }
}

/// Names one conflict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Conflict {
    /// The contested patch at a place, and all that it touches.
    Land {
        at: DVec2,
    },
    /// `near` is any place in the prop's tile.
    Prop {
        id: PropId,
        near: DVec2,
    },
    Item(ItemId),
    /// A tile off the map, which one side changed and the other cropped away. Keeping the change grows the map again.
    Cropped {
        at: DVec2,
    },
}

impl ItemConflict {
    /// Ours first, where there is one.
    pub fn versions(&self, contents: &Contents) -> impl Iterator<Item = Item> {
        contents.item(&self.id).into_iter().chain(self.theirs.clone())
    }

    /// For the puddles of one river, which are settled together: their group. A side may have removed the river.
    pub fn river_group(&self, contents: &Contents) -> Option<ShapeId> {
        let versions = Vec::from_iter(self.versions(contents));
        let Item::Shape(puddle) = versions.first()? else { return None };
        let is_removed = versions.len() == 1 && puddle.label.locked;
        puddle.label.group.filter(|_| is_removed || self.river(contents).is_some())
    }

    /// The river that it is a puddle of, or was on one side.
    pub fn river<'a>(&self, contents: &'a Contents) -> Option<&'a Spline> {
        let Item::Shape(puddle) = self.versions(contents).next()? else { return None };
        contents.splines.list().iter().find(|river| {
            let first = river.shapes.iter().find_map(|&id| contents.lava.get(id));
            river.shapes.contains(&puddle.id)
                || puddle.label.group.is_some() && first.is_some_and(|first| first.label == puddle.label)
        })
    }
}

impl Tile {
    pub fn has_conflicts(&self) -> bool {
        !self.conflicts.is_empty() || self.props.as_ref().is_ok_and(|props| !props.conflicts.is_empty())
    }

    pub fn conflicted_patches(&self, coord: TileCoord) -> impl Iterator<Item = PatchCoord> {
        self.conflicts.iter().flat_map(|dispute| dispute.mask.keys()).map(move |&index| coord.patch(index))
    }

    /// Each with our version and theirs.
    pub fn conflicted_props(&self) -> impl Iterator<Item = (PropId, [Option<PlacedProp>; 2])> {
        let props = self.props.iter();
        props.flat_map(|props| {
            props.conflicts.iter().map(|(&id, rival)| (id, [props.get_or_moved_out(id), rival.theirs]))
        })
    }
}

/// Patches that touch, at a corner at least.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PatchRegion(pub BTreeSet<PatchCoord>);

impl PatchRegion {
    /// All that `belongs` and can be reached from `start`.
    pub fn flood_fill<E>(
        start: PatchCoord,
        mut belongs: impl FnMut(PatchCoord) -> Result<bool, E>,
    ) -> Result<Self, E> {
        let (mut found, mut next) = (BTreeSet::new(), vec![start]);
        while let Some(patch) = next.pop() {
            if !found.contains(&patch) && belongs(patch)? {
                found.insert(patch);
                next.extend(patch.neighbourhood());
            }
        }
        Ok(Self(found))
    }

    pub fn connected_components(mut patches: BTreeSet<PatchCoord>) -> Vec<Self> {
        let next = || {
            let Ok(region) = Self::flood_fill::<std::convert::Infallible>(*patches.first()?, |patch| {
                Ok(patches.remove(&patch))
            });
            Some(region)
        };
        std::iter::from_fn(next).collect()
    }

    pub fn area(&self) -> Area {
        Area::from_points(
            self.0.iter().flat_map(|patch| [patch.south_west(), patch.offset(1, 1).south_west()]),
        )
    }

    /// The centre of its most central patch.
    pub fn central_position(&self) -> DVec2 {
        let (middle, centres) = (self.area().centre(), self.0.iter().map(|patch| patch.centre()));
        centres.min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle))).unwrap_or(middle)
    }
}
