//! Settling a prop's conflict, wherever each side has moved it to.

use std::collections::BTreeSet;

use crate::edit::Transaction;
use crate::error::Result;
use crate::world::{Destination, Prop, PropId, TileCoord, Tiles, Winner, settled};

/// Without a `winner` our version stays. Returns whether there was a conflict, and is none now.
pub(super) fn settle(
    id: PropId,
    coord: TileCoord,
    winner: Option<Winner>,
    transaction: &mut Transaction,
) -> Result<bool> {
    let Ok(props) = transaction.tile(coord)?.props.clone() else { return Ok(false) };
    let Some(&rival) = props.rivals.get(&id) else { return Ok(false) };
    let (here, grid) = ([props.get(id).copied(), rival.theirs], transaction.contents.grid());
    let mut versions = here;
    for side in [0, 1].into_iter().filter(|&side| here[side].is_none()) {
        versions[side] = match rival.moved[side] {
            Some(destination) => follow(id, coord, destination, transaction)?,
            // A revert or a cherry-pick moves a prop and leaves no word of it.
            None if rival.base.is_some() && here[1 - side].is_some() => {
                search(id, coord, coord.neighbourhood(), transaction)
            }
            None => None,
        };
    }
    let ([ours, theirs], all) = (versions, [rival.base, versions[0], versions[1]]);
    let kept = match winner {
        Some(winner) if all.iter().all(Option::is_some) => winner.prop(all),
        Some(Winner::Neither) => settled(all).filter(|_| rival.base.is_some() && rival.moved != [None; 2]),
        Some(Winner::Theirs) => Some(theirs),
        Some(Winner::Ours) | None => Some(ours),
    };
    let is_off_the_map = versions.iter().flatten().any(|prop| !grid.contains(prop.at));
    let Some(kept) = kept.filter(|_| winner != Some(Winner::Neither) || !is_off_the_map) else {
        return Ok(false);
    };
    versions.iter().flatten().try_for_each(|prop| transaction.require_inside("the prop", prop.at))?;
    transaction.props_mut(coord)?.rivals.remove(&id);
    for tile in versions.iter().flatten().map(|prop| prop.patch().tile()).chain([coord]) {
        let props = transaction.props_mut(tile)?;
        props.set(id, None)?;
        props.departed.extend(kept.map(|kept| (id, Destination::Tile(kept.patch().tile()))));
    }
    kept.map_or(Ok(()), |kept| transaction.props_mut(kept.patch().tile())?.put(kept)).map(|()| true)
}

/// Outside its `home` tile.
fn search(
    id: PropId,
    home: TileCoord,
    tiles: impl Iterator<Item = TileCoord>,
    transaction: &Transaction,
) -> Option<Prop> {
    let mut others = tiles.filter(|&tile| tile != home);
    others.find_map(|tile| transaction.tile(tile).ok()?.props.as_ref().ok()?.get(id).copied())
}

/// None if it has been removed since.
fn follow(
    id: PropId,
    home: TileCoord,
    mut destination: Destination,
    transaction: &Transaction,
) -> Result<Option<Prop>> {
    let mut seen = BTreeSet::from([home]);
    loop {
        let Destination::Tile(tile) = destination else {
            let tiles = home.neighbourhood().chain(transaction.contents.grid().stored_tiles());
            return Ok(search(id, home, tiles, transaction));
        };
        let props = transaction.tile(tile)?.props.clone()?;
        match (seen.insert(tile), props.get(id), props.departed.get(&id)) {
            (true, Some(prop), _) => return Ok(Some(*prop)),
            (true, None, Some(&next)) => destination = next,
            _ => return Ok(None),
        }
    }
}
