//! A tile's heights, splat and holes as planes of small differences, which deflate packs well.

use std::array;
use std::collections::BTreeMap;
use std::sync::Arc;

use glam::IVec2;

use crate::error::{Error, Result, ensure};
use crate::world::{
    HEIGHT_STEPS_PER_METRE, HeightPatch, HolePatch, LAYERS_PER_SAMPLE, MAX_HEIGHT, MAX_PATCH_MATERIALS,
    MaterialKey, PATCHES_PER_TILE, SampleRect, SplatPatch, Splats, Step, Tile, TileCoord, plane_of,
};

pub(super) const HEIGHT_PLANES: usize = 4;
pub(super) const SPLAT_PLANES: usize = 2 * LAYERS_PER_SAMPLE;

/// For each sample that a patch owns, its index in a plane of the whole tile.
fn plane_indices(step: Step, patch: usize) -> impl Iterator<Item = usize> {
    let tile = SampleRect { min: IVec2::ZERO, max: IVec2::splat(step.tile_side() as i32 - 1) };
    TileCoord::default().patch(patch).samples(step).samples().map(move |sample| tile.index_of(sample))
}

/// Continues the plane through the samples to the west, south and south-west; those outside the tile are zero.
fn predicted(steps: &[i32], index: usize, side: usize) -> i32 {
    let back = |present: bool, distance: usize| if present { steps[index - distance] } else { 0 };
    let (west, south) = (index & (side - 1) != 0, index >= side);
    back(west, 1).wrapping_add(back(south, side)).wrapping_sub(back(west && south, side + 1))
}

pub(super) fn pack_heights(patches: &[HeightPatch], step: Step) -> Vec<u8> {
    let side = step.tile_side();
    let mut steps = vec![0; side * side];
    for (patch, heights) in patches.iter().enumerate() {
        for (index, height) in plane_indices(step, patch).zip(heights.iter()) {
            steps[index] = (height * HEIGHT_STEPS_PER_METRE) as i32;
        }
    }
    let mut planes = vec![0; HEIGHT_PLANES * steps.len()];
    for index in 0..steps.len() {
        let miss = steps[index] - predicted(&steps, index, side);
        let zigzag = (miss << 1) ^ (miss >> 31);
        for (plane, byte) in zigzag.to_le_bytes().into_iter().enumerate() {
            planes[plane * steps.len() + index] = byte;
        }
    }
    planes
}

pub(super) fn unpack_heights(planes: &[u8], step: Step) -> Result<[HeightPatch; PATCHES_PER_TILE]> {
    let side = step.tile_side();
    let mut steps = vec![0; side * side];
    for index in 0..steps.len() {
        let zigzag = u32::from_le_bytes(array::from_fn(|plane| planes[plane * steps.len() + index]));
        let miss = (zigzag >> 1) as i32 ^ -((zigzag & 1) as i32);
        steps[index] = predicted(&steps, index, side).wrapping_add(miss);
    }
    let limit = (MAX_HEIGHT * HEIGHT_STEPS_PER_METRE) as u32;
    ensure!(steps.iter().all(|steps| steps.unsigned_abs() <= limit), "a height is beyond ±{MAX_HEIGHT} m");
    let metres = |index: usize| steps[index] as f32 / HEIGHT_STEPS_PER_METRE;
    Ok(array::from_fn(|patch| plane_indices(step, patch).map(metres).collect()))
}

/// Four planes of weights, then four of indices into `materials`; each byte as its difference from the one before.
pub(super) fn pack_splat(splats: &Splats, materials: &[MaterialKey], step: Step) -> Vec<u8> {
    let samples = step.tile_side().pow(2);
    let mut planes = vec![0_u8; SPLAT_PLANES * samples];
    for (patch, splat) in splats.iter().enumerate() {
        for (within, index) in plane_indices(step, patch).enumerate() {
            for (slot, (material, weight)) in splat.layers(within).enumerate() {
                planes[slot * samples + index] = weight;
                planes[(LAYERS_PER_SAMPLE + slot) * samples + index] =
                    materials.partition_point(|&key| key < material) as u8;
            }
        }
    }
    let mut before = 0;
    for byte in &mut planes {
        (*byte, before) = (byte.wrapping_sub(before), *byte);
    }
    planes
}

pub(super) fn unpack_splat(mut planes: Vec<u8>, materials: &[MaterialKey], step: Step) -> Result<Splats> {
    let mut running = 0_u8;
    for byte in &mut planes {
        running = running.wrapping_add(*byte);
        *byte = running;
    }
    let mut splats = Tile::blank(step).ground.splats.clone();
    for (patch, splat) in splats.iter_mut().enumerate() {
        *splat = Arc::new(unpack_patch(&planes, materials, step, patch)?);
    }
    Ok(splats)
}

fn unpack_patch(planes: &[u8], materials: &[MaterialKey], step: Step, patch: usize) -> Result<SplatPatch> {
    let samples = step.tile_side().pow(2);
    let mut found: Vec<(MaterialKey, Vec<u8>)> = Vec::new();
    for (within, index) in plane_indices(step, patch).enumerate() {
        let weights: [u8; LAYERS_PER_SAMPLE] = array::from_fn(|slot| planes[slot * samples + index]);
        ensure!(weights.map(u32::from).iter().sum::<u32>() == 255, "a sample's weights do not sum to 255");
        for (slot, weight) in weights.into_iter().enumerate().filter(|&(_, weight)| weight > 0) {
            let listed = materials.get(usize::from(planes[(LAYERS_PER_SAMPLE + slot) * samples + index]));
            let material =
                *listed.ok_or_else(|| Error::new("a sample points past the tile's list of materials"))?;
            plane_of(&mut found, material, step.patch_samples())[within] += weight;
        }
        ensure!(
            found.len() <= MAX_PATCH_MATERIALS,
            "a patch holds more than {MAX_PATCH_MATERIALS} materials"
        );
    }
    Ok(SplatPatch::from_planes(found))
}

/// A byte a sample: 1 in a hole.
pub(super) fn pack_holes(holes: &[HolePatch], step: Step) -> Vec<u8> {
    let mut plane = vec![0; step.tile_side().pow(2)];
    for (patch, holes) in holes.iter().enumerate() {
        plane_indices(step, patch)
            .zip(holes.iter())
            .for_each(|(index, &is_hole)| plane[index] = is_hole.into());
    }
    plane
}

pub(super) fn unpack_holes(plane: &[u8], step: Step) -> [HolePatch; PATCHES_PER_TILE] {
    array::from_fn(|patch| plane_indices(step, patch).map(|index| plane[index] != 0).collect())
}

pub(super) fn pack_contested(contested: &BTreeMap<usize, Arc<[u8]>>, step: Step) -> Vec<u8> {
    let mut plane = vec![0; step.tile_side().pow(2)];
    for (&patch, bits) in contested {
        plane_indices(step, patch).zip(bits.iter()).for_each(|(index, &bits)| plane[index] = bits);
    }
    plane
}

pub(super) fn unpack_contested(plane: &[u8], step: Step) -> BTreeMap<usize, Arc<[u8]>> {
    let patch = |patch| (patch, plane_indices(step, patch).map(|index| plane[index]).collect::<Arc<[u8]>>());
    (0..PATCHES_PER_TILE).map(patch).filter(|(_, bits)| bits.iter().any(|&bits| bits != 0)).collect()
}
