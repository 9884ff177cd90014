//! The parts in which two versions of a tile differ.

use std::sync::Arc;
use std::{array, mem};

use crate::world::{PATCHES_PER_TILE, Sheet, SheetData, Tile};

/// A set of a tile's patches, by index.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct PatchSet(u64);

impl PatchSet {
    pub fn from_fn(contains: impl Fn(usize) -> bool) -> Self {
        Self((0..PATCHES_PER_TILE).filter(|&index| contains(index)).fold(0, |set, index| set | 1 << index))
    }

    fn differing<T: PartialEq + ?Sized>(one: &[Arc<T>], other: &[Arc<T>]) -> Self {
        Self::from_fn(|index| !Arc::ptr_eq(&one[index], &other[index]) && one[index] != other[index])
    }

    pub fn indices(self) -> impl Iterator<Item = usize> {
        (0..PATCHES_PER_TILE).filter(move |index| self.0 >> index & 1 == 1)
    }

    pub fn swap<T>(self, one: &mut [T], other: &mut [T]) {
        for index in self.indices() {
            mem::swap(&mut one[index], &mut other[index]);
        }
    }

    /// Takes the patches in this set from `selected`, and the others from `rest`.
    fn select<T: Clone>(self, selected: &[T], rest: &[T]) -> [T; PATCHES_PER_TILE] {
        array::from_fn(|index| if self.0 >> index & 1 == 1 { &selected[index] } else { &rest[index] }.clone())
    }

    /// Makes the patches outside this set share `other`'s allocations.
    fn share_unchanged<T: ?Sized>(self, target: &mut [Arc<T>], other: &[Arc<T>]) {
        for index in Self(!self.0).indices() {
            if !Arc::ptr_eq(&target[index], &other[index]) {
                target[index] = other[index].clone();
            }
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct TileDirtyMask {
    /// One set for each sheet.
    pub heights: [PatchSet; 2],
    pub splats: [PatchSet; 2],
    pub holes: PatchSet,
    pub spline_deltas: bool,
    pub props: bool,
    pub conflicts: bool,
    pub cropped: bool,
    pub unknown_sections: bool,
}

impl TileDirtyMask {
    pub const ALL: Self = {
        let all = PatchSet(u64::MAX);
        Self {
            heights: [all; 2],
            splats: [all; 2],
            holes: all,
            spline_deltas: true,
            props: true,
            conflicts: true,
            cropped: true,
            unknown_sections: true,
        }
    };

    pub fn between(one: &Tile, other: &Tile) -> Self {
        let sheets = Sheet::BOTH.map(|sheet| (one.sheet(sheet), other.sheet(sheet)));
        Self {
            heights: sheets.map(|(one, other)| PatchSet::differing(&one.heights, &other.heights)),
            splats: sheets.map(|(one, other)| PatchSet::differing(&one.splats, &other.splats)),
            holes: PatchSet::differing(&one.holes, &other.holes),
            spline_deltas: one.spline_deltas != other.spline_deltas,
            props: one.props != other.props,
            conflicts: one.conflicts != other.conflicts,
            cropped: one.cropped != other.cropped,
            unknown_sections: one.unknown_sections != other.unknown_sections,
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    fn bits(&self) -> [u64; 6] {
        let flags = [self.spline_deltas, self.props, self.conflicts, self.cropped, self.unknown_sections];
        let flags = flags.into_iter().fold(0, |bits, is_dirty| bits << 1 | u64::from(is_dirty));
        [self.heights[0].0, self.heights[1].0, self.splats[0].0, self.splats[1].0, self.holes.0, flags]
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.bits().into_iter().zip(other.bits()).any(|(one, other)| one & other != 0)
    }

    /// Returns a tile that is blank except for the dirty parts of `tile`.
    pub fn extract(&self, tile: &Tile) -> Tile {
        let blank = &**Tile::blank(tile.step());
        let [ground, underside] = Sheet::BOTH.map(|sheet| {
            let (source, rest) = (tile.sheet(sheet), blank.sheet(sheet));
            SheetData {
                heights: self.heights[sheet as usize].select(&source.heights, &rest.heights),
                splats: self.splats[sheet as usize].select(&source.splats, &rest.splats),
            }
        });
        let source = |is_dirty: bool| if is_dirty { tile } else { blank };
        Tile {
            ground,
            underside,
            holes: self.holes.select(&tile.holes, &blank.holes),
            spline_deltas: source(self.spline_deltas).spline_deltas.clone(),
            props: source(self.props).props.clone(),
            conflicts: source(self.conflicts).conflicts.clone(),
            cropped: source(self.cropped).cropped,
            unknown_sections: source(self.unknown_sections).unknown_sections.clone(),
        }
    }

    /// Makes the clean parts share `other`'s allocations. The renderer detects changes by `Arc` identity.
    pub fn share_unchanged(&self, target: &mut Tile, other: &Tile) {
        for sheet in Sheet::BOTH {
            let (target, other) = (target.sheet_mut(sheet), other.sheet(sheet));
            self.heights[sheet as usize].share_unchanged(&mut target.heights, &other.heights);
            self.splats[sheet as usize].share_unchanged(&mut target.splats, &other.splats);
        }
        self.holes.share_unchanged(&mut target.holes, &other.holes);
        if !self.props {
            target.props = other.props.clone();
        }
    }

    pub fn swap(&self, one: &mut Tile, other: &mut Tile) {
        fn swap_if<T>(is_dirty: bool, one: &mut T, other: &mut T) {
            if is_dirty {
                mem::swap(one, other);
            }
        }
        for sheet in Sheet::BOTH {
            let (one, other) = (one.sheet_mut(sheet), other.sheet_mut(sheet));
            self.heights[sheet as usize].swap(&mut one.heights, &mut other.heights);
            self.splats[sheet as usize].swap(&mut one.splats, &mut other.splats);
        }
        self.holes.swap(&mut one.holes, &mut other.holes);
        swap_if(self.spline_deltas, &mut one.spline_deltas, &mut other.spline_deltas);
        swap_if(self.props, &mut one.props, &mut other.props);
        swap_if(self.conflicts, &mut one.conflicts, &mut other.conflicts);
        swap_if(self.cropped, &mut one.cropped, &mut other.cropped);
        swap_if(self.unknown_sections, &mut one.unknown_sections, &mut other.unknown_sections);
    }
}
