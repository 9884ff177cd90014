//! What can be done with one channel of a tile, whatever its sample type.

use std::any::Any;
use std::sync::Arc;

use glam::FloatExt;

use super::patch_set::PatchSet;
use super::splat::{SplatPatch, plane_or_insert};
use super::tile::{PATCHES_PER_TILE, round_height};

/// The value that a channel holds at one sample.
pub(crate) trait Sample: Copy + PartialEq + 'static {
    /// The number of bytes that a sample takes in a file or a texture.
    const BYTES: usize;

    fn write(self, bytes: &mut [u8]);

    fn read(bytes: &[u8]) -> Self;

    /// Interpolates towards `other`. A weight of 0 gives exactly `self`, and 1 exactly `other`.
    fn blend(self, other: Self, weight: f32) -> Self;
}

/// A height.
impl Sample for f32 {
    const BYTES: usize = 4;

    fn write(self, bytes: &mut [u8]) {
        bytes.copy_from_slice(&self.to_le_bytes());
    }

    fn read(bytes: &[u8]) -> Self {
        Self::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]])
    }

    fn blend(self, other: Self, weight: f32) -> Self {
        if weight < 1.0 { round_height(self.lerp(other, weight)) } else { other }
    }
}

/// A flag.
impl Sample for bool {
    const BYTES: usize = 1;

    fn write(self, bytes: &mut [u8]) {
        bytes[0] = self.into();
    }

    fn read(bytes: &[u8]) -> Self {
        bytes[0] != 0
    }

    fn blend(self, other: Self, weight: f32) -> Self {
        if weight > 0.0 { other } else { self }
    }
}

/// The samples that one patch owns in one channel.
pub(crate) trait PatchData: PartialEq + 'static {
    fn sample_count(&self) -> usize;

    fn bytes_in_memory(&self) -> usize;

    fn differs_at(&self, other: &Self, sample: usize) -> bool;

    /// Takes the samples from `other` where `is_taken`, and keeps its own elsewhere.
    fn select(&self, other: &Self, is_taken: &[bool]) -> Arc<Self>;

    /// Builds a patch from the samples at `indices`.
    fn gather(&self, indices: &[usize]) -> Arc<Self>;

    /// Interpolates each sample towards `other` by its weight.
    fn blend(&self, other: &Self, weights: &[f32]) -> Arc<Self>;

    fn to_bytes(&self) -> Vec<u8>;

    /// The inverse of [`Self::to_bytes`], for a patch of the same size as this one.
    fn with_bytes(&self, bytes: &[u8]) -> Arc<Self>;
}

impl<T: Sample> PatchData for [T] {
    fn sample_count(&self) -> usize {
        self.len()
    }

    fn bytes_in_memory(&self) -> usize {
        size_of_val(self)
    }

    fn differs_at(&self, other: &Self, sample: usize) -> bool {
        self[sample] != other[sample]
    }

    fn select(&self, other: &Self, is_taken: &[bool]) -> Arc<Self> {
        (0..self.len()).map(|i| if is_taken[i] { other[i] } else { self[i] }).collect()
    }

    fn gather(&self, indices: &[usize]) -> Arc<Self> {
        indices.iter().map(|&index| self[index]).collect()
    }

    fn blend(&self, other: &Self, weights: &[f32]) -> Arc<Self> {
        (0..self.len()).map(|i| self[i].blend(other[i], weights[i])).collect()
    }

    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![0; self.len() * T::BYTES];
        for (sample, slot) in self.iter().zip(bytes.chunks_exact_mut(T::BYTES)) {
            sample.write(slot);
        }
        bytes
    }

    fn with_bytes(&self, bytes: &[u8]) -> Arc<Self> {
        bytes.chunks_exact(T::BYTES).map(T::read).collect()
    }
}

impl PatchData for SplatPatch {
    fn sample_count(&self) -> usize {
        self.planes()[0].1.len()
    }

    fn bytes_in_memory(&self) -> usize {
        self.planes().iter().map(|(_, weights)| weights.len()).sum()
    }

    fn differs_at(&self, other: &Self, sample: usize) -> bool {
        !self.weights_at(sample).eq(other.weights_at(sample))
    }

    fn select(&self, other: &Self, is_taken: &[bool]) -> Arc<Self> {
        let mut planes = Vec::new();
        for (sample, &takes_other) in is_taken.iter().enumerate() {
            let source = if takes_other { other } else { self };
            for (material, weight) in source.weights_at(sample) {
                plane_or_insert(&mut planes, material, is_taken.len())[sample] = weight;
            }
        }
        Arc::new(Self::from_planes(planes))
    }

    fn gather(&self, indices: &[usize]) -> Arc<Self> {
        let gather_plane = |weights: &[u8]| indices.iter().map(|&index| weights[index]).collect();
        let planes = self.planes().iter().map(|(material, weights)| (*material, gather_plane(weights)));
        Arc::new(Self::from_planes(planes.collect()))
    }

    /// Takes the nearer side. A smooth blend must respect the map's material limit, so it belongs to `edit`.
    fn blend(&self, other: &Self, weights: &[f32]) -> Arc<Self> {
        self.select(other, &Vec::from_iter(weights.iter().map(|&weight| weight >= 0.5)))
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.planes().iter().flat_map(|(_, weights)| weights).copied().collect()
    }

    fn with_bytes(&self, bytes: &[u8]) -> Arc<Self> {
        let planes = bytes.chunks_exact(self.sample_count()).map(<[u8]>::to_vec);
        Arc::new(Self::from_planes(self.materials().zip(planes).collect()))
    }
}

/// One channel of a tile, with its sample type erased. `patch` is an index in the tile. `other` must be the same
/// channel of another tile.
pub(crate) trait ChannelData: Any {
    /// Whether both tiles hold the same allocation. An edit replaces a patch, so this is how changes are detected.
    fn shares_patch(&self, other: &dyn ChannelData, patch: usize) -> bool;

    fn differs_in(&self, other: &dyn ChannelData, patch: usize) -> bool;

    fn differing_patches(&self, other: &dyn ChannelData) -> PatchSet {
        PatchSet::from_fn(|patch| self.differs_in(other, patch))
    }

    fn differing_samples(&self, other: &dyn ChannelData, patch: usize) -> Vec<bool>;

    fn bytes_in_memory(&self, patch: usize) -> usize;

    /// The memory of the patches that are not shared with `blank`.
    fn unshared_bytes(&self, blank: &dyn ChannelData) -> usize {
        let unshared = (0..PATCHES_PER_TILE).filter(|&patch| !self.shares_patch(blank, patch));
        unshared.map(|patch| self.bytes_in_memory(patch)).sum()
    }

    /// The memory of the patches that nothing else shares.
    fn sole_bytes(&self) -> usize;

    /// Shares `other`'s patch.
    fn copy_patch(&mut self, other: &dyn ChannelData, patch: usize);

    /// Shares the patches that equal `other`'s, so that they take no memory.
    fn share_equal_patches(&mut self, other: &dyn ChannelData) {
        for patch in 0..PATCHES_PER_TILE {
            if !self.differs_in(other, patch) {
                self.copy_patch(other, patch);
            }
        }
    }

    fn take_samples(&mut self, other: &dyn ChannelData, patch: usize, is_taken: &[bool]);

    fn blend_towards(&mut self, other: &dyn ChannelData, patch: usize, weights: &[f32]);

    /// Replaces each sample of a patch with the one at its entry in `indices`.
    fn rearrange(&mut self, patch: usize, indices: &[usize]);

    fn patch_bytes(&self, patch: usize) -> Vec<u8>;

    fn set_patch_bytes(&mut self, patch: usize, bytes: &[u8]);
}

type Patches<T> = [Arc<T>; PATCHES_PER_TILE];

fn same_channel<T: PatchData + ?Sized>(other: &dyn ChannelData) -> &Patches<T> {
    (other as &dyn Any).downcast_ref().expect("both are the same channel")
}

impl<T: PatchData + ?Sized> ChannelData for Patches<T> {
    fn shares_patch(&self, other: &dyn ChannelData, patch: usize) -> bool {
        Arc::ptr_eq(&self[patch], &same_channel(other)[patch])
    }

    fn differs_in(&self, other: &dyn ChannelData, patch: usize) -> bool {
        let other = &same_channel::<T>(other)[patch];
        !Arc::ptr_eq(&self[patch], other) && self[patch] != *other
    }

    fn differing_samples(&self, other: &dyn ChannelData, patch: usize) -> Vec<bool> {
        let own = &*self[patch];
        let other = &*same_channel::<T>(other)[patch];
        (0..own.sample_count()).map(|sample| own.differs_at(other, sample)).collect()
    }

    fn bytes_in_memory(&self, patch: usize) -> usize {
        self[patch].bytes_in_memory()
    }

    fn sole_bytes(&self) -> usize {
        self.iter().filter(|patch| Arc::strong_count(patch) == 1).map(|patch| patch.bytes_in_memory()).sum()
    }

    fn copy_patch(&mut self, other: &dyn ChannelData, patch: usize) {
        let other = &same_channel::<T>(other)[patch];
        if !Arc::ptr_eq(&self[patch], other) {
            self[patch] = other.clone();
        }
    }

    fn take_samples(&mut self, other: &dyn ChannelData, patch: usize, is_taken: &[bool]) {
        self[patch] = self[patch].select(&same_channel::<T>(other)[patch], is_taken);
    }

    fn blend_towards(&mut self, other: &dyn ChannelData, patch: usize, weights: &[f32]) {
        self[patch] = self[patch].blend(&same_channel::<T>(other)[patch], weights);
    }

    fn rearrange(&mut self, patch: usize, indices: &[usize]) {
        self[patch] = self[patch].gather(indices);
    }

    fn patch_bytes(&self, patch: usize) -> Vec<u8> {
        self[patch].to_bytes()
    }

    fn set_patch_bytes(&mut self, patch: usize, bytes: &[u8]) {
        self[patch] = self[patch].with_bytes(bytes);
    }
}
