//! Three-way merges. Each takes the base, ours and theirs, in that order. Where both sides changed the same thing, the
//! result uses ours, and records theirs as a conflict.
//!
//! A base may hold a conflict itself, as git's virtual base for a criss-cross merge does. If both sides have resolved
//! that conflict, the base cannot show who changed what there, so the sides conflict wherever they differ.

mod conflict_mask;
mod file;
mod items;
mod props;
mod repaints;
mod spline_deltas;
mod stack;
mod terrain;

pub(crate) use file::{file, has_conflicts, material_limit};
pub(crate) use items::contents;

use super::TileFileKind;
use crate::error::Result;
use crate::world::{Tile, TileCoord};

/// Merges sets: the members that either side has, except those that either side removed.
fn merge_sets<'a, T: PartialEq + Clone + 'a>([base, ours, theirs]: [&'a [T]; 3]) -> impl Iterator<Item = T> {
    let kept = ours.iter().filter(|member| theirs.contains(member) || !base.contains(member));
    kept.chain(theirs.iter().filter(|member| !ours.contains(member) && !base.contains(member))).cloned()
}

/// Merges a tile's terrain and props. `limit` is how many materials a patch may hold.
pub(crate) fn tiles(coord: TileCoord, versions: [&Tile; 3], limit: usize) -> Result<Tile> {
    let props = match versions.map(|tile| tile.props.clone()) {
        [_, Err(_), theirs] => theirs,
        [base, ours, theirs] if base == ours => theirs,
        [base, Ok(ours), theirs] => Ok(props::merge(coord, [&*base?, &*ours, &*theirs?]).into()),
    };
    Ok(Tile { props, ..terrain::merge(coord, versions, limit)? })
}

/// The files of a merged tile with conflicts that neither side had.
pub(super) fn files_with_new_conflicts(
    merged: &Tile,
    sides: [&Tile; 2],
) -> impl Iterator<Item = TileFileKind> {
    let land =
        merged.conflicts.iter().any(|conflict| sides.iter().all(|side| !side.conflicts.contains(conflict)));
    let is_old = |id| {
        sides.iter().any(|side| side.props.as_ref().is_ok_and(|props| props.conflicts.contains_key(&id)))
    };
    let props = merged.conflicted_props().any(|(id, _)| !is_old(id));
    TileFileKind::BOTH.into_iter().zip([land, props]).filter_map(|(file, is_new)| is_new.then_some(file))
}
