//! Filters that turn a tile's channels into byte planes that deflate compresses well. Heights
//! use the planar (Lorenzo) predictor, with zigzag-coded residuals split into one plane for each byte. Splat weights
//! are delta-coded.

use std::array;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::error::{Error, Result, ensure};
use crate::store::sections::plane_indices;
use crate::world::{
    ChannelData, HEIGHT_STEPS_PER_METRE, HeightPatch, MATERIALS_PER_SAMPLE, MAX_HEIGHT, MAX_PATCH_MATERIALS,
    MaterialKey, PATCHES_PER_TILE, SampleStep, SplatPatch, Splats, Tile,
};

pub(super) const HEIGHT_PLANES: usize = 4;

/// Predicts a height as west + south - south-west. Samples outside the tile count as zero.
fn predicted(steps: &[i32], index: usize, side: usize) -> i32 {
    let back = |present: bool, distance: usize| if present { steps[index - distance] } else { 0 };
    let west = index & (side - 1) != 0;
    let south = index >= side;
    back(west, 1).wrapping_add(back(south, side)).wrapping_sub(back(west && south, side + 1))
}

pub(super) fn pack_heights(patches: &[HeightPatch], step: SampleStep) -> Vec<u8> {
    let side = step.tile_side();
    let mut steps = vec![0; side * side];
    for (patch, heights) in patches.iter().enumerate() {
        for (index, height) in plane_indices(step, patch).zip(heights.iter()) {
            steps[index] = (height * HEIGHT_STEPS_PER_METRE) as i32;
        }
    }
    let mut planes = vec![0; HEIGHT_PLANES * steps.len()];
    for index in 0..steps.len() {
        let residual = steps[index] - predicted(&steps, index, side);
        let zigzag = (residual << 1) ^ (residual >> 31);
        for (plane, byte) in zigzag.to_le_bytes().into_iter().enumerate() {
            planes[plane * steps.len() + index] = byte;
        }
    }
    planes
}

pub(super) fn unpack_heights(planes: &[u8], step: SampleStep) -> Result<[HeightPatch; PATCHES_PER_TILE]> {
    let side = step.tile_side();
    let mut steps = vec![0; side * side];
    for index in 0..steps.len() {
        let zigzag = u32::from_le_bytes(array::from_fn(|plane| planes[plane * steps.len() + index]));
        let residual = (zigzag >> 1) as i32 ^ -((zigzag & 1) as i32);
        steps[index] = predicted(&steps, index, side).wrapping_add(residual);
    }
    let limit = (MAX_HEIGHT * HEIGHT_STEPS_PER_METRE) as u32;
    ensure!(steps.iter().all(|steps| steps.unsigned_abs() <= limit), "a height is beyond ±{MAX_HEIGHT} m");
    let metres = |index: usize| steps[index] as f32 / HEIGHT_STEPS_PER_METRE;
    Ok(array::from_fn(|patch| plane_indices(step, patch).map(metres).collect()))
}

/// The maximum size of [`pack_paint`]'s output.
pub(super) fn max_paint_bytes(step: SampleStep) -> usize {
    PATCHES_PER_TILE * (1 + MAX_PATCH_MATERIALS * (1 + step.patch_samples()))
}

/// Writes, for each patch: the number of materials, their indices into `materials`, and the delta-coded weights of all
/// but the first. The first material is the commonest, and its weight is what the others leave of 255.
pub(super) fn pack_paint(splats: &Splats, materials: &[MaterialKey]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for splat in splats {
        let mut planes = Vec::from_iter(splat.planes());
        planes
            .sort_by_cached_key(|(_, weights)| Reverse(weights.iter().copied().map(u32::from).sum::<u32>()));
        bytes.push(planes.len() as u8);
        bytes
            .extend(planes.iter().map(|(material, _)| materials.partition_point(|key| key < material) as u8));
        for (_, weights) in &planes[1..] {
            bytes.push(weights[0]);
            bytes.extend(weights.windows(2).map(|pair| pair[1].wrapping_sub(pair[0])));
        }
    }
    bytes
}

pub(crate) fn unpack_paint(mut bytes: &[u8], materials: &[MaterialKey], step: SampleStep) -> Result<Splats> {
    let mut splats = Tile::blank(step).ground.splats.clone();
    let damaged = || Error::new("the tile's paint is damaged");
    for splat in &mut splats {
        *splat = Arc::new(take_paint(&mut bytes, materials, step.patch_samples()).ok_or_else(damaged)?);
    }
    if bytes.is_empty() { Ok(splats) } else { Err(damaged()) }
}

fn take_paint(bytes: &mut &[u8], materials: &[MaterialKey], samples: usize) -> Option<SplatPatch> {
    let count = usize::from(*bytes.split_off_first()?);
    let indices = bytes.split_off(..count)?;
    if count > MAX_PATCH_MATERIALS {
        return None;
    }
    let keys: Vec<MaterialKey> =
        indices.iter().map(|&index| materials.get(usize::from(index)).copied()).collect::<Option<_>>()?;
    let mut planes = Vec::new();
    let mut remaining = vec![i16::from(u8::MAX); samples];
    let mut material_counts = vec![0_u8; samples];
    for &key in keys.get(1..)? {
        let mut weights = bytes.split_off(..samples)?.to_vec();
        let mut running = 0_u8;
        for (weight, (remaining, material_counts)) in
            weights.iter_mut().zip(remaining.iter_mut().zip(&mut material_counts))
        {
            running = running.wrapping_add(*weight);
            *weight = running;
            *remaining -= i16::from(running);
            *material_counts += u8::from(running > 0);
        }
        planes.push((key, weights));
    }
    let fits = |(&remaining, material_counts): (&i16, u8)| {
        remaining >= 0 && usize::from(material_counts) + usize::from(remaining > 0) <= MATERIALS_PER_SAMPLE
    };
    let is_valid =
        remaining.iter().zip(material_counts).all(fits) && BTreeSet::from_iter(&keys).len() == count;
    planes.push((keys[0], remaining.into_iter().map(|remaining| remaining as u8).collect()));
    is_valid.then(|| SplatPatch::from_planes(planes))
}

/// One plane for each byte of a sample.
pub(super) fn pack_plain(channel: &dyn ChannelData, step: SampleStep) -> Vec<u8> {
    let plane_length = step.tile_side().pow(2);
    let sample_size = channel.patch_bytes(0).len() / step.patch_samples();
    let mut planes = vec![0; sample_size * plane_length];
    for patch in 0..PATCHES_PER_TILE {
        for (index, sample) in
            plane_indices(step, patch).zip(channel.patch_bytes(patch).chunks_exact(sample_size))
        {
            for (plane, &byte) in sample.iter().enumerate() {
                planes[plane * plane_length + index] = byte;
            }
        }
    }
    planes
}

pub(super) fn unpack_plain(planes: &[u8], step: SampleStep, channel: &mut dyn ChannelData) {
    let plane_length = step.tile_side().pow(2);
    for patch in 0..PATCHES_PER_TILE {
        let sample_bytes = |index: usize| planes[index..].iter().step_by(plane_length).copied();
        channel.set_patch_bytes(patch, &Vec::from_iter(plane_indices(step, patch).flat_map(sample_bytes)));
    }
}

pub(super) fn pack_conflict_mask(mask: &BTreeMap<usize, Arc<[u8]>>, step: SampleStep) -> Vec<u8> {
    let mut plane = vec![0; step.tile_side().pow(2)];
    for (&patch, bits) in mask {
        for (index, &bits) in plane_indices(step, patch).zip(bits.iter()) {
            plane[index] = bits;
        }
    }
    plane
}

pub(super) fn unpack_conflict_mask(plane: &[u8], step: SampleStep) -> BTreeMap<usize, Arc<[u8]>> {
    let patch = |patch| (patch, plane_indices(step, patch).map(|index| plane[index]).collect::<Arc<[u8]>>());
    (0..PATCHES_PER_TILE).map(patch).filter(|(_, bits)| bits.iter().any(|&bits| bits != 0)).collect()
}
