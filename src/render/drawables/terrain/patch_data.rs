//! Builds one patch's GPU data from the patch and its neighbours.

use std::array;

use glam::IVec2;

use crate::error::Result;
use crate::world::ChannelData;
use crate::world::{
    CAVITY_RADIUS, Channel, Ground, HeightField, MaterialKey, PatchCoord, SampleRect, Tile, hole_coverage,
    is_steep, normal_cavity_texels, plane_or_insert,
};

pub(super) const WEIGHT_LAYERS: usize = 4;
const PALETTE_SIZE: usize = 4 * WEIGHT_LAYERS;
/// The maximum number of LODs that a patch has besides its finest.
pub(super) const COARSER_LEVELS: usize = 6;

/// The samples that a patch is drawn from: its own, and its north and east edges.
fn drawn_samples(patch: PatchCoord, ground: Ground) -> SampleRect {
    let SampleRect { min, max } = patch.samples(ground.grid.step);
    SampleRect { min, max: max + 1 }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct PatchHeightStats {
    pub min_height: f32,
    pub max_height: f32,
    /// The approximate error of each coarser LOD against the finest, in metres.
    pub lod_errors: [f32; COARSER_LEVELS],
    pub is_steep: bool,
}

pub(crate) struct PatchGeometry {
    pub stats: PatchHeightStats,
    pub heights: Vec<f32>,
    /// The normal and the cavity of each sample.
    pub normals: Vec<[u8; 4]>,
}

impl PatchGeometry {
    /// Geometry for an underside that is not drawn. The ground's shaders still read its heights.
    pub fn hidden_underside(ground: Ground) -> Self {
        let heights = vec![ground.grid.floor.height(); ground.grid.step.patch_samples()];
        Self { stats: PatchHeightStats::default(), heights, normals: Vec::new() }
    }

    pub fn of(patch: PatchCoord, ground: Ground) -> Result<Self> {
        let step = ground.grid.step;
        let drawn = drawn_samples(patch, ground);
        let field = ground.heightfield(drawn.expanded((CAVITY_RADIUS / step.metres()) as i32))?;
        let texels = normal_cavity_texels(&field, drawn, step);
        let side = step.patch_side();
        let is_steep = texels.iter().copied().any(is_steep);
        let row = |y: i32| (drawn.min.x..=drawn.max.x).map(move |x| IVec2::new(x, y));
        let heights =
            Vec::from_iter((drawn.min.y..=drawn.max.y).flat_map(row).map(|sample| field.at(sample)));
        let [min_height, max_height] =
            [f32::min, f32::max].map(|pick| heights.iter().copied().fold(heights[0], pick));
        Ok(Self {
            stats: PatchHeightStats {
                min_height,
                max_height,
                lod_errors: compute_lod_errors(&heights, side),
                is_steep,
            },
            heights: owned_samples(&heights, side),
            normals: owned_samples(&texels, side),
        })
    }
}

/// Crops the north and east edges from the samples that a patch is drawn from.
fn owned_samples<T: Copy>(drawn: &[T], side: usize) -> Vec<T> {
    Vec::from_iter(drawn.chunks(side + 1).take(side).map(|row| &row[..side])).concat()
}

/// Each LOD drops the midpoints of its cells' edges and diagonals. Their root mean square distance from those edges is
/// added in quadrature to the previous LOD's error.
fn compute_lod_errors(heights: &[f32], side: usize) -> [f32; COARSER_LEVELS] {
    let mut squared = 0.0;
    array::from_fn(|finer| {
        let half = 1 << finer;
        let nodes = (0..=side).step_by(half);
        let weight = 1.0 / (side / half + 1).pow(2) as f32;
        if half < side {
            for y in nodes.clone() {
                for x in nodes.clone() {
                    let middle = y * (side + 1) + x;
                    let offset = (y & half) * (side + 1) + (x & half);
                    squared += weight
                        * (heights[middle] - (heights[middle - offset] + heights[middle + offset]) / 2.0)
                            .powi(2);
                }
            }
        }
        f32::sqrt(squared)
    })
}

/// What occurs among the samples that a patch is drawn from.
#[derive(Clone, Copy, Default)]
pub(crate) struct PatchFlags {
    pub has_land: bool,
    pub has_gaps: bool,
    pub has_underside: bool,
    pub has_underside_gaps: bool,
    pub has_holes: bool,
}

impl PatchFlags {
    pub(super) fn of(patch: PatchCoord, ground: Ground) -> Result<Self> {
        let grid = ground.grid;
        let drawn = drawn_samples(patch, ground);
        let tops = ground.heightfield(drawn)?;
        let offsets = HeightField::gather(grid, drawn, |patch| ground.underside_offsets(patch))?;
        let mut flags = Self::default();
        for (&top, &offset) in tops.heights.iter().zip(&offsets.heights) {
            let is_land = grid.floor.thickness(top, offset) > 0.0;
            let has_underside = grid.floor.has_underside(offset);
            flags.has_land |= is_land;
            flags.has_gaps |= !is_land;
            flags.has_underside |= has_underside;
            flags.has_underside_gaps |= !has_underside;
        }
        if is_near_holes(patch, ground) {
            let holes = ground.hole_mask(drawn)?;
            flags.has_holes = drawn.samples().any(|sample| holes.at(sample) > 0.0);
        }
        Ok(flags)
    }
}

pub(super) fn has_tint(tile: &Tile, patch: usize) -> bool {
    tile.tint.differs_in(&Tile::blank(tile.step()).tint, patch)
}

fn is_near_holes(patch: PatchCoord, ground: Ground) -> bool {
    let has_holes = |other: PatchCoord| {
        ground.grid.stores_patch(other)
            && ground.holes(other).is_ok_and(|holes| holes.iter().fold(false, |any, hole| any | hole))
    };
    patch.neighbourhood().any(has_holes)
}

/// The bytes of a patch's texels in a plain channel. These are its samples, except that the rims of holes are graded
/// and tint is premultiplied.
pub(super) fn plain_texels(channel: Channel, patch: PatchCoord, ground: Ground) -> Result<Vec<u8>> {
    let grid = ground.grid;
    if channel == Channel::Holes && is_near_holes(patch, ground) {
        let holes = ground.hole_mask(drawn_samples(patch, ground).expanded(1))?;
        return Ok(grid.clamped_samples(patch).map(|sample| hole_coverage(&holes, sample)).collect());
    }
    let tile = if grid.stores_patch(patch) {
        ground.tiles.tile(patch.tile())?
    } else {
        Tile::blank(grid.step).clone()
    };
    let index = patch.index_in_tile();
    if channel == Channel::Tint && has_tint(&tile, index) {
        return Ok(tile.tint[index].iter().flat_map(|tint| tint.premultiplied_bytes()).collect());
    }
    Ok(tile.channel(channel).patch_bytes(index))
}

/// The materials that a patch draws, as indices of their textures.
#[derive(Clone, Copy, Default)]
pub(crate) struct PatchPalette {
    pub count: usize,
    pub textures: [u8; PALETTE_SIZE],
}

pub(crate) struct PatchSplatMap {
    pub palette: PatchPalette,
    /// One layer for every four materials of the palette, with the weights of all the samples that the patch is drawn
    /// from.
    pub layers: Vec<Vec<[u8; 4]>>,
}

impl PatchSplatMap {
    /// A material's texture index is its index in `keys`.
    pub fn of(patch: PatchCoord, ground: Ground, keys: &[MaterialKey]) -> Result<Self> {
        let step = ground.grid.step;
        let drawn = drawn_samples(patch, ground);
        let samples = drawn.size().element_product() as usize;
        let mut planes: Vec<(MaterialKey, Vec<u8>)> = Vec::new();
        for owner in drawn.patches(step).filter(|&owner| ground.grid.stores_patch(owner)) {
            let owned = owner.samples(step);
            let Some(part) = owned.intersection(drawn) else { continue };
            let width = part.size().x as usize;
            let starts = || (part.min.y..=part.max.y).map(|y| IVec2::new(part.min.x, y));
            for (material, weights) in ground.splat(owner)?.planes() {
                let row = |start: IVec2| &weights[owned.index_of(start)..][..width];
                if starts().flat_map(row).all(|&weight| weight == 0) {
                    continue;
                }
                let plane = plane_or_insert(&mut planes, *material, samples);
                for start in starts() {
                    plane[drawn.index_of(start)..][..width].copy_from_slice(row(start));
                }
            }
        }
        // The patch's own materials come first, so only a neighbour's can be dropped.
        planes.truncate(PALETTE_SIZE);
        let texture = |slot: usize| {
            planes.get(slot).and_then(|plane| keys.iter().position(|&key| key == plane.0)).unwrap_or(0) as u8
        };
        let interleave = |four: &[(MaterialKey, Vec<u8>)]| {
            (0..samples)
                .map(|sample| array::from_fn(|channel| four.get(channel).map_or(0, |plane| plane.1[sample])))
                .collect()
        };
        let layers = if planes.len() > 1 { planes.chunks(4).map(interleave).collect() } else { Vec::new() };
        Ok(Self { palette: PatchPalette { count: planes.len(), textures: array::from_fn(texture) }, layers })
    }
}
