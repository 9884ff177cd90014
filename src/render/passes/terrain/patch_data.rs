//! What the GPU needs of one patch, worked out from it and its neighbours.

use std::array;

use glam::IVec2;

use crate::error::Result;
use crate::world::{
    CAVITY_RADIUS, Ground, HeightField, MaterialKey, PatchCoord, SampleRect, hole_coverage, is_steep,
    normal_cavity_texels, plane_or_insert,
};

pub(super) const WEIGHT_LAYERS: usize = 4;
const PALETTE_SIZE: usize = 4 * WEIGHT_LAYERS;
/// The most levels of detail that a patch has besides its finest.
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
    /// About how many metres each coarser level strays from the finest.
    pub lod_errors: [f32; COARSER_LEVELS],
    pub is_steep: bool,
}

pub(crate) struct PatchGeometry {
    pub stats: PatchHeightStats,
    pub heights: Vec<f32>,
    /// The normal, and how hollow the ground is.
    pub normals: Vec<[u8; 4]>,
}

impl PatchGeometry {
    /// An underside that is not drawn. The other sheet's shaders still read its heights.
    pub fn hidden_underside(ground: Ground) -> Self {
        let heights = vec![ground.grid.floor.height(); ground.grid.step.patch_samples()];
        Self { stats: PatchHeightStats::default(), heights, normals: Vec::new() }
    }

    pub fn of(patch: PatchCoord, ground: Ground) -> Result<Self> {
        let (step, drawn) = (ground.grid.step, drawn_samples(patch, ground));
        let field = ground.heightfield(drawn.expanded((CAVITY_RADIUS / step.metres()) as i32))?;
        let (texels, side) = (normal_cavity_texels(&field, drawn, step), step.patch_side());
        let is_steep = texels.iter().copied().any(is_steep);
        let row = |y: i32| (drawn.min.x..=drawn.max.x).map(move |x| IVec2::new(x, y));
        let heights =
            Vec::from_iter((drawn.min.y..=drawn.max.y).flat_map(row).map(|sample| field.at(sample)));
        let [lowest, highest] =
            [f32::min, f32::max].map(|pick| heights.iter().copied().fold(heights[0], pick));
        Ok(Self {
            stats: PatchHeightStats {
                min_height: lowest,
                max_height: highest,
                lod_errors: compute_lod_errors(&heights, side),
                is_steep,
            },
            heights: owned_samples(&heights, side),
            normals: owned_samples(&texels, side),
        })
    }
}

/// Of the samples that a patch is drawn from, those that it owns.
fn owned_samples<T: Copy>(drawn: &[T], side: usize) -> Vec<T> {
    Vec::from_iter(drawn.chunks(side + 1).take(side).map(|row| &row[..side])).concat()
}

/// Each level leaves out the middles of the edges and diagonals of its cells. How far those lie from their edges adds
/// to the error of the level before, as a root mean square.
fn compute_lod_errors(heights: &[f32], side: usize) -> [f32; COARSER_LEVELS] {
    let mut squared = 0.0;
    array::from_fn(|finer| {
        let half = 1 << finer;
        let (nodes, share) = ((0..=side).step_by(half), 1.0 / (side / half + 1).pow(2) as f32);
        for y in nodes.clone().filter(|_| half < side) {
            for x in nodes.clone() {
                let (middle, aside) = (y * (side + 1) + x, (y & half) * (side + 1) + (x & half));
                squared += share
                    * (heights[middle] - (heights[middle - aside] + heights[middle + aside]) / 2.0).powi(2);
            }
        }
        f32::sqrt(squared)
    })
}

/// What is found among the samples that a patch is drawn from.
#[derive(Clone, Copy, Default)]
pub(crate) struct PatchFlags {
    pub has_land: bool,
    pub has_gaps: bool,
    pub has_underside: bool,
    pub has_underside_gaps: bool,
    pub has_holes: bool,
}

pub(super) struct HoleMask {
    pub flags: PatchFlags,
    /// As [`graded_hole`] gives them.
    pub holes: Vec<u8>,
}

impl HoleMask {
    pub fn of(patch: PatchCoord, ground: Ground) -> Result<Self> {
        let (grid, drawn) = (ground.grid, drawn_samples(patch, ground));
        let (tops, offsets) = (
            ground.heightfield(drawn)?,
            HeightField::gather(grid, drawn, |patch| ground.underside_offsets(patch))?,
        );
        let mut makeup = PatchFlags::default();
        for (&top, &offset) in tops.heights.iter().zip(&offsets.heights) {
            let (is_land, shows) =
                (grid.floor.thickness(top, offset) > 0.0, grid.floor.has_underside(offset));
            (makeup.has_land, makeup.has_gaps) = (makeup.has_land | is_land, makeup.has_gaps | !is_land);
            (makeup.has_underside, makeup.has_underside_gaps) =
                (makeup.has_underside | shows, makeup.has_underside_gaps | !shows);
        }
        let has_holes = |other: PatchCoord| {
            grid.stores_patch(other)
                && ground.holes(other).is_ok_and(|holes| holes.iter().fold(false, |any, hole| any | hole))
        };
        if !patch.neighbourhood().any(has_holes) {
            return Ok(Self { flags: makeup, holes: vec![0; grid.step.patch_samples()] });
        }
        let holes = ground.hole_mask(drawn.expanded(1))?;
        makeup.has_holes = drawn.samples().any(|sample| holes.at(sample) > 0.0);
        Ok(Self {
            flags: makeup,
            holes: grid.clamped_samples(patch).map(|sample| hole_coverage(&holes, sample)).collect(),
        })
    }
}

/// The materials that a patch draws, as indices of their textures.
#[derive(Clone, Copy, Default)]
pub(crate) struct PatchPalette {
    pub count: usize,
    pub textures: [u8; PALETTE_SIZE],
}

pub(crate) struct PatchSplatMap {
    pub palette: PatchPalette,
    /// For each four materials of the palette, the weights of all the samples that the patch is drawn from.
    pub layers: Vec<Vec<[u8; 4]>>,
}

impl PatchSplatMap {
    /// A material's texture is its place among `keys`.
    pub fn of(patch: PatchCoord, ground: Ground, keys: &[MaterialKey]) -> Result<Self> {
        let (step, drawn) = (ground.grid.step, drawn_samples(patch, ground));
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
                starts()
                    .for_each(|start| plane[drawn.index_of(start)..][..width].copy_from_slice(row(start)));
            }
        }
        // The patch's own come first, so only a neighbour's could ever be left out.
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
