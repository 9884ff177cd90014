//! Settling a prop's conflict, wherever each side has moved it to.

use std::collections::{BTreeMap, BTreeSet};

use crate::edit::Transaction;
use crate::error::Result;
use crate::world::{Destination, Prop, PropId, PropRival, TileCoord, Tiles, Winner, settled};

/// Without a `winner` our version stays. Returns whether there was a conflict, and is none now.
pub(super) fn settle(
    id: PropId,
    coord: TileCoord,
    winner: Option<Winner>,
    transaction: &mut Transaction,
) -> Result<bool> {
    let Ok(props) = transaction.tile(coord)?.props.clone() else { return Ok(false) };
    let Some(&rival) = props.rivals.get(&id) else { return Ok(false) };
    // The tile that the prop came from knows more.
    for tile in coord.neighbourhood().filter(|_| rival.base.is_none()) {
        let Ok(there) = transaction.tile(tile).and_then(|tile| tile.props.clone()) else { continue };
        if there.rivals.get(&id).is_some_and(|rival| rival.base.is_some())
            && settle(id, tile, winner, transaction)?
            && !transaction.tile(coord)?.props.clone()?.rivals.contains_key(&id)
        {
            return Ok(true);
        }
    }
    let (here, grid) = ([props.get(id).copied(), rival.theirs], transaction.contents.grid());
    let (mut versions, mut conflicts) = (here, BTreeMap::from([(coord, rival)]));
    for side in [0, 1] {
        if let (None, Some(destination)) = (here[side], rival.moved[side]) {
            versions[side] =
                follow(id, side, coord, destination, &mut conflicts, transaction)?.unwrap_or(here[1 - side]);
        }
    }
    // A revert or a cherry-pick may move a prop and leave no word of it.
    for side in [0, 1].into_iter().filter(|&side| rival.base.is_some() && rival.moved[side].is_none()) {
        let (None, Some(other)) = (versions[side], versions[1 - side]) else { continue };
        let tiles = BTreeSet::from_iter(coord.neighbourhood().chain(conflicts.keys().copied()));
        for tile in tiles.into_iter().filter(|&tile| tile != coord) {
            let Ok(props) = transaction.tile(tile).and_then(|tile| tile.props.clone()) else { continue };
            versions[side] = versions[side].or(match props.rivals.get(&id) {
                Some(&rival) => {
                    conflicts.insert(tile, rival);
                    [props.get(id).copied(), rival.theirs][side]
                }
                None => props.get(id).copied().filter(|&prop| prop != other),
            });
        }
    }
    let base = conflicts.values().find_map(|rival| rival.base);
    let ([ours, theirs], all) = (versions, [base, versions[0], versions[1]]);
    let kept = match winner {
        Some(winner) if all.iter().all(Option::is_some) => winner.prop(all),
        Some(Winner::Neither) => {
            settled(all).filter(|_| (base.is_some() || ours == theirs) && rival.moved != [None; 2])
        }
        Some(Winner::Theirs) => Some(theirs),
        Some(Winner::Ours) | None => Some(ours),
    };
    let is_off_the_map = versions.iter().flatten().any(|prop| !grid.contains(prop.at));
    let Some(kept) = kept.filter(|_| winner != Some(Winner::Neither) || !is_off_the_map) else {
        return Ok(false);
    };
    versions.iter().flatten().try_for_each(|prop| transaction.require_inside("the prop", prop.at))?;

    for tile in versions.iter().flatten().map(|prop| prop.patch().tile()).chain(conflicts.into_keys()) {
        let props = transaction.props_mut(tile)?;
        props.rivals.remove(&id);
        props.set(id, None)?;
        props.departed.extend(kept.map(|kept| (id, Destination::Tile(kept.patch().tile()))));
    }
    kept.map_or(Ok(()), |kept| transaction.props_mut(kept.patch().tile())?.put(kept)).map(|()| true)
}

/// One side's version of a prop that has left `home`, with the `conflicts` about it in the tiles on its way. None if
/// the trail leads back: that side then has it as it was, so the merge has taken the other's move already.
fn follow(
    id: PropId,
    side: usize,
    home: TileCoord,
    mut destination: Destination,
    conflicts: &mut BTreeMap<TileCoord, PropRival>,
    transaction: &Transaction,
) -> Result<Option<Option<Prop>>> {
    let mut seen = BTreeSet::from([home]);
    loop {
        let Destination::Tile(tile) = destination else {
            let tiles = home.neighbourhood().chain(transaction.contents.grid().stored_tiles());
            let found = |tile| transaction.tile(tile).ok()?.props.as_ref().ok()?.get(id).copied();
            return Ok(Some(tiles.filter(|&tile| tile != home).find_map(found)));
        };
        if !seen.insert(tile) {
            return Ok(None);
        }
        let props = transaction.tile(tile)?.props.clone()?;
        let (prop, next) = match props.rivals.get(&id) {
            Some(&rival) => {
                conflicts.insert(tile, rival);
                ([props.get(id).copied(), rival.theirs][side], rival.moved[side])
            }
            None => (props.get(id).copied(), props.departed.get(&id).copied()),
        };
        let (None, Some(next)) = (prop, next) else { return Ok(Some(prop)) };
        destination = next;
    }
}
