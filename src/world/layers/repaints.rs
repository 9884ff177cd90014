//! Telling the auto-paint that followed an object from a designer's own work on a layer.
//!
//! Moving a landform or a road repaints the auto-paint over it, which may be on somebody else's layer. A merge must not
//! count that as work there.

use super::stack::Entry;
use crate::world::{Channel, Tile};

/// Two checksums of the ground's paint in one patch of an entry. Any later work makes the record void, as the paint
/// then differs from `result`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Repaint {
    /// The paint as a designer last left it.
    pub origin: u32,
    pub result: u32,
}

fn checksum(land: &Tile, patch: usize) -> u32 {
    crc32fast::hash(&land.channel(Channel::Paint).patch_bytes(patch))
}

impl Entry {
    /// Identifies a patch's paint as a designer last left it.
    pub fn paint_origin(&self, patch: usize) -> u32 {
        let now = checksum(&self.land, patch);
        self.repaints
            .get(&patch)
            .filter(|repaint| repaint.result == now)
            .map_or(now, |repaint| repaint.origin)
    }

    pub fn set_paint_origin(&mut self, patch: usize, origin: u32) {
        let result = checksum(&self.land, patch);
        if origin == result {
            self.repaints.remove(&patch);
        } else {
            self.repaints.insert(patch, Repaint { origin, result });
        }
    }
}
