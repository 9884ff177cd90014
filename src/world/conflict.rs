//! Unresolved merge conflicts. The map holds our version and stores theirs beside it, so it still opens.

use std::collections::BTreeSet;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{
    Contents, Item, ItemConflict, ItemId, PatchCoord, PlacedProp, PropId, Spline, Tile, TileConflict,
    TileCoord,
};
use crate::lava::{Area, ShapeId};

impl TileConflict {
    /// The number of unresolved conflicts that a tile can keep. A merge adds one, or one for each of two layers.
    pub const MAX_PER_TILE: usize = 4;
}

/// Identifies one conflict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Conflict {
    /// The conflicted patch at a position, and all conflicted patches connected to it.
    Land {
        at: DVec2,
    },
    /// `near` is any position in the prop's tile.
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
    /// The versions that exist, ours first.
    pub fn versions(&self, contents: &Contents) -> impl Iterator<Item = Item> {
        contents.item(&self.id).into_iter().chain(self.theirs.clone())
    }

    /// The shape's group, if it is one of a river's puddles, which are resolved together. One side may have removed
    /// the river.
    pub fn river_group(&self, contents: &Contents) -> Option<ShapeId> {
        let versions = Vec::from_iter(self.versions(contents));
        let Item::Shape(puddle) = versions.first()? else { return None };
        let is_removed = versions.len() == 1 && puddle.label.locked;
        let group = puddle.label.group?;
        (is_removed || self.river(contents).is_some()).then_some(group)
    }

    /// The river that owns this puddle, or owned it on one side.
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
        self.conflicts.iter().flat_map(|conflict| conflict.mask.keys()).map(move |&index| coord.patch(index))
    }

    /// Each conflicted prop's id, with our version and theirs.
    pub fn conflicted_props(&self) -> impl Iterator<Item = (PropId, [Option<PlacedProp>; 2])> {
        let props = self.props.iter();
        props.flat_map(|props| {
            props
                .conflicts
                .iter()
                .map(|(&id, conflict)| (id, [props.get_or_moved_out(id), conflict.theirs.clone()]))
        })
    }
}

/// A set of 8-connected patches.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PatchRegion(pub BTreeSet<PatchCoord>);

impl PatchRegion {
    /// Collects the patches that satisfy `belongs` and are connected to `start`.
    pub fn flood_fill<E>(
        start: PatchCoord,
        mut belongs: impl FnMut(PatchCoord) -> Result<bool, E>,
    ) -> Result<Self, E> {
        let mut found = BTreeSet::new();
        let mut stack = vec![start];
        while let Some(patch) = stack.pop() {
            if !found.contains(&patch) && belongs(patch)? {
                found.insert(patch);
                stack.extend(patch.neighbourhood());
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
        let middle = self.area().centre();
        let centres = self.0.iter().map(|patch| patch.centre());
        centres.min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle))).unwrap_or(middle)
    }
}
