//! A set of a tile's patches.

use super::tile::PATCHES_PER_TILE;
use crate::world::PatchCoord;

/// One bit for each patch index.
#[derive(Clone, Copy, Default, Debug, PartialEq)]
pub(crate) struct PatchSet(pub u64);

impl PatchSet {
    pub const ALL: Self = Self(u64::MAX);

    pub fn from_fn(contains: impl Fn(usize) -> bool) -> Self {
        Self((0..PATCHES_PER_TILE).filter(|&index| contains(index)).fold(0, |set, index| set | 1 << index))
    }

    pub fn of(patch: PatchCoord) -> Self {
        Self(1 << patch.index_in_tile())
    }

    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn contains(self, index: usize) -> bool {
        self.0 >> index & 1 == 1
    }

    pub fn insert(&mut self, index: usize) {
        self.0 |= 1 << index;
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn complement(self) -> Self {
        Self(!self.0)
    }

    pub fn indices(self) -> impl Iterator<Item = usize> {
        (0..PATCHES_PER_TILE).filter(move |&index| self.contains(index))
    }
}
