//! A set of a tile's patches.

use super::tile::PATCHES_PER_TILE;

/// One bit for each patch index.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct PatchSet(u64);

impl PatchSet {
    pub const ALL: Self = Self(u64::MAX);

    pub fn from_fn(contains: impl Fn(usize) -> bool) -> Self {
        Self((0..PATCHES_PER_TILE).filter(|&index| contains(index)).fold(0, |set, index| set | 1 << index))
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn complement(self) -> Self {
        Self(!self.0)
    }

    pub fn indices(self) -> impl Iterator<Item = usize> {
        (0..PATCHES_PER_TILE).filter(move |index| self.0 >> index & 1 == 1)
    }
}
