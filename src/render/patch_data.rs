//! What the GPU needs of one patch, worked out from it and its neighbours.

use std::array;

use glam::IVec2;

use crate::error::Result;
use crate::world::{
    Ground, HOLLOW_REACH, HeightField, MaterialKey, PatchCoord, SampleRect, graded_hole, is_steep, plane_of,
    shape_texels,
};

pub(super) const WEIGHT_LAYERS: usize = 4;
const PALETTE_SIZE: usize = 4 * WEIGHT_LAYERS;

/// The samples that a patch is drawn from: its own, and its north and east edges.
fn drawn_samples(patch: PatchCoord, ground: Ground) -> SampleRect {
    let SampleRect { min, max } = patch.samples(ground.grid.step);
    SampleRect { min, max: max + 1 }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Relief {
    pub lowest: f32,
    pub highest: f32,
    pub is_steep: bool,
}

pub(super) struct Shape {
    pub relief: Relief,
    pub heights: Vec<f32>,
    /// The normal, and how hollow the ground is.
    pub normals: Vec<[u8; 4]>,
}

impl Shape {
    /// An underside that is not drawn. The other sheet's shaders still read its heights.
    pub fn unseen(ground: Ground) -> Self {
        let heights = vec![ground.grid.floor.height(); ground.grid.step.patch_samples()];
        Self { relief: Relief::default(), heights, normals: Vec::new() }
    }

    pub fn of(patch: PatchCoord, ground: Ground) -> Result<Self> {
        let (step, drawn) = (ground.grid.step, drawn_samples(patch, ground));
        let field = ground.field(drawn.grown((HOLLOW_REACH / step.metres()) as i32))?;
        let (texels, side) = (shape_texels(&field, drawn, step), step.patch_side());
        let is_steep = texels.iter().copied().any(is_steep);
        let mut shape = Self {
            relief: Relief { lowest: f32::MAX, highest: f32::MIN, is_steep },
            heights: Vec::with_capacity(side * side),
            normals: texels.chunks(side + 1).take(side).flat_map(|row| &row[..side]).copied().collect(),
        };
        drawn.samples().for_each(|sample| {
            let height = field.at(sample);
            shape.relief.lowest = shape.relief.lowest.min(height);
            shape.relief.highest = shape.relief.highest.max(height);
            shape.heights.extend(sample.cmplt(drawn.max).all().then_some(height));
        });
        Ok(shape)
    }
}

/// What is found among the samples that a patch is drawn from.
#[derive(Clone, Copy, Default)]
pub(super) struct Makeup {
    pub land: bool,
    pub no_land: bool,
    pub underside: bool,
    pub no_underside: bool,
    pub holes: bool,
}

pub(super) struct Cutting {
    pub makeup: Makeup,
    /// As [`graded_hole`] gives them.
    pub holes: Vec<u8>,
}

impl Cutting {
    pub fn of(patch: PatchCoord, ground: Ground) -> Result<Self> {
        let (grid, drawn) = (ground.grid, drawn_samples(patch, ground));
        let (tops, offsets) =
            (ground.field(drawn)?, HeightField::gather(grid, drawn, |patch| ground.offsets(patch))?);
        let mut makeup = Makeup::default();
        for (&top, &offset) in tops.heights.iter().zip(&offsets.heights) {
            let (is_land, shows) = (grid.floor.thickness(top, offset) > 0.0, grid.floor.shows(offset));
            (makeup.land, makeup.no_land) = (makeup.land | is_land, makeup.no_land | !is_land);
            (makeup.underside, makeup.no_underside) =
                (makeup.underside | shows, makeup.no_underside | !shows);
        }
        let has_holes = |other: PatchCoord| {
            grid.stores(other)
                && ground.holes(other).is_ok_and(|holes| holes.iter().fold(false, |any, hole| any | hole))
        };
        if !patch.neighbourhood().any(has_holes) {
            return Ok(Self { makeup, holes: vec![0; grid.step.patch_samples()] });
        }
        let holes = ground.hole_field(drawn.grown(1))?;
        makeup.holes = drawn.samples().any(|sample| holes.at(sample) > 0.0);
        Ok(Self { makeup, holes: grid.samples_of(patch).map(|sample| graded_hole(&holes, sample)).collect() })
    }
}

/// The materials that a patch draws, as indices of their textures.
#[derive(Clone, Copy, Default)]
pub(super) struct Palette {
    pub count: usize,
    pub textures: [u8; PALETTE_SIZE],
}

pub(super) struct Paint {
    pub palette: Palette,
    /// For each four materials of the palette, the weights of all the samples that the patch is drawn from.
    pub layers: Vec<Vec<[u8; 4]>>,
}

impl Paint {
    /// A material's texture is its place among `keys`.
    pub fn of(patch: PatchCoord, ground: Ground, keys: &[MaterialKey]) -> Result<Self> {
        let (step, drawn) = (ground.grid.step, drawn_samples(patch, ground));
        let samples = drawn.size().element_product() as usize;
        let mut planes: Vec<(MaterialKey, Vec<u8>)> = Vec::new();
        for owner in drawn.patches(step).filter(|&owner| ground.grid.stores(owner)) {
            let owned = owner.samples(step);
            let Some(part) = owned.overlap(drawn) else { continue };
            let width = part.size().x as usize;
            let starts = || (part.min.y..=part.max.y).map(|y| IVec2::new(part.min.x, y));
            for (material, weights) in ground.splat(owner)?.planes() {
                let row = |start: IVec2| &weights[owned.index_of(start)..][..width];
                if starts().flat_map(row).all(|&weight| weight == 0) {
                    continue;
                }
                let plane = plane_of(&mut planes, *material, samples);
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
        Ok(Self { palette: Palette { count: planes.len(), textures: array::from_fn(texture) }, layers })
    }
}
