//! A prop that two sides of a criss-cross merge have settled in different tiles. The base of that merge has it in both,
//! so one file takes a side's choice for no change, and drops it.

use std::path::Path;

use crate::error::Result;
use crate::store::{Lock, MapFile, MergeId, TileFile, folder, prop_file};
use crate::world::{Destination, PropRival, TileCoord};

/// Puts such choices back as conflicts, for those in the `home` tile. `committed` gives a file as a side, 0 for ours,
/// has it.
pub(crate) fn restore_choices(
    home: TileCoord,
    committed: impl Fn(usize, &Path) -> Result<Vec<u8>>,
    lock: &Lock,
) -> Result<()> {
    let working = |tile: TileCoord| {
        folder::read(&lock.root, TileFile::Props.name(tile))?
            .map(|bytes| prop_file::decode(&bytes, tile).map(|props| (props, bytes)))
            .transpose()
    };
    let Some((props, _)) = working(home)? else { return Ok(()) };
    for (&id, rival) in props.rivals.iter().filter(|(_, rival)| rival.base.is_none()) {
        for side in [0, 1] {
            let Some(Destination::Tile(tile)) = rival.moved[side] else { continue };
            let Some((mut there, old)) = working(tile)? else { continue };
            let file = MapFile::Tile(TileFile::Props, tile);
            let bytes = committed(side, &file.name())?;
            if bytes.is_empty() || there.get(id).is_some() || there.rivals.contains_key(&id) {
                continue;
            }
            let Some(prop) = prop_file::decode(&bytes, tile)?.get(id).copied() else { continue };
            let mut moved = [there.departed.get(&id).copied(); 2];
            moved[side] = None;
            there.set(id, Some(prop).filter(|_| side == 0))?;
            there
                .rivals
                .insert(id, PropRival { theirs: Some(prop).filter(|_| side == 1), base: None, moved });
            let note = MergeId::of(&file, &old).unwrap_or(MergeId::BYSTANDER);
            lock.replace(&file.name(), &MergeId::put(Some(note), &file, &prop_file::encode(&there)?))?;
        }
    }
    Ok(())
}
