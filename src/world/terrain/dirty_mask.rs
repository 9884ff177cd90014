//! The patches and parts in which two versions of a tile differ.

use std::array;

use strum::{EnumCount, VariantArray};

use crate::world::{Channel, PatchSet, Tile, TilePart};

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct TileDirtyMask {
    channels: [PatchSet; Channel::COUNT],
    parts: [bool; TilePart::COUNT],
}

impl TileDirtyMask {
    pub const ALL: Self = Self { channels: [PatchSet::ALL; Channel::COUNT], parts: [true; TilePart::COUNT] };

    pub fn between(one: &Tile, other: &Tile) -> Self {
        let differing = |channel: Channel| one.channel(channel).differing_patches(other.channel(channel));
        Self {
            channels: array::from_fn(|index| differing(Channel::VARIANTS[index])),
            parts: array::from_fn(|index| one.differs_in(TilePart::VARIANTS[index], other)),
        }
    }

    pub fn patches(&self, channel: Channel) -> PatchSet {
        self.channels[channel as usize]
    }

    pub fn add(&mut self, channel: Channel, patches: PatchSet) {
        self.channels[channel as usize] = self.patches(channel).union(patches);
    }

    pub fn has(&self, part: TilePart) -> bool {
        self.parts[part as usize]
    }

    pub fn with(mut self, part: TilePart) -> Self {
        self.parts[part as usize] = true;
        self
    }

    pub fn without(mut self, part: TilePart) -> Self {
        self.parts[part as usize] = false;
        self
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        Channel::all().any(|channel| self.patches(channel).overlaps(other.patches(channel)))
            || TilePart::all().any(|part| self.has(part) && other.has(part))
    }

    /// Copies what is dirty from `source` to `target`.
    fn copy(&self, source: &Tile, target: &mut Tile) {
        for channel in Channel::all() {
            for patch in self.patches(channel).indices() {
                target.channel_mut(channel).copy_patch(source.channel(channel), patch);
            }
        }
        for part in TilePart::all().filter(|&part| self.has(part)) {
            target.copy_part(part, source);
        }
    }

    /// Returns a tile that is blank except for what is dirty in `tile`.
    pub fn extract(&self, tile: &Tile) -> Tile {
        let mut extracted = Tile::clone(Tile::blank(tile.step()));
        self.copy(tile, &mut extracted);
        extracted
    }

    /// Makes what is clean share `other`'s allocations. The renderer detects changes by `Arc` identity.
    pub fn share_unchanged(&self, target: &mut Tile, other: &Tile) {
        let clean = Self {
            channels: self.channels.map(PatchSet::complement),
            parts: self.parts.map(|is_dirty| !is_dirty),
        };
        clean.copy(other, target);
    }

    pub fn swap(&self, one: &mut Tile, other: &mut Tile) {
        let original = one.clone();
        self.copy(other, one);
        self.copy(&original, other);
    }
}
