//! What the GPU needs of one patch, worked out from it and its neighbours.

use std::array;

use glam::{IVec2, Vec2};

use crate::error::Result;
use crate::world::{Ground, HeightField, MaterialKey, PatchCoord, SampleRect, plane_of};

/// A patch with a normal whose z is lower needs the side projections.
const TRIPLANAR_BELOW: f32 = 0.71;
/// The distances in metres over which hollowness is measured, with their weights. All are under a patch's side.
const HOLLOW_SCALES: [(f64, f32); 3] = [(2.0, 0.9), (7.0, 1.0), (20.0, 0.8)];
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
        let (side, margin) = (step.patch_side(), (HOLLOW_SCALES[2].0 / step.metres()) as i32);
        let field = ground.field(drawn.grown(margin))?;
        let hollows = hollowness(&field, patch.samples(step), margin, step.metres());
        let mut shape = Self {
            relief: Relief { lowest: f32::MAX, highest: f32::MIN, is_steep: false },
            heights: Vec::with_capacity(side * side),
            normals: Vec::with_capacity(side * side),
        };
        let map = ground.grid.samples();
        drawn.samples().for_each(|sample| {
            let (height, gradient): (f32, Vec2) = (field.at(sample), field.gradient(map.nearest(sample), 1));
            let normal = (-gradient).extend(1.0).normalize();
            shape.relief.lowest = shape.relief.lowest.min(height);
            shape.relief.highest = shape.relief.highest.max(height);
            shape.relief.is_steep |= normal.z < TRIPLANAR_BELOW;
            if sample.cmplt(drawn.max).all() {
                let texel = normal.extend(hollows[shape.heights.len()]) * 127.0 + 128.5;
                shape.normals.push(texel.to_array().map(|channel| channel as u8));
                shape.heights.push(height);
            }
        });
        Ok(shape)
    }
}

/// From −1 on a crest to 1 in a gully: how far each sample lies under the ground on opposite sides of it.
fn hollowness(field: &HeightField, owned: SampleRect, margin: i32, step: f64) -> Vec<f32> {
    let (padded, side) = (owned.grown(margin), owned.size().x as usize);
    let mut heights = Vec::with_capacity(padded.size().element_product() as usize);
    padded.samples().for_each(|sample| heights.push(field.at(sample)));
    let mut hollows = vec![0.0; side * side];
    for (y, hollows) in hollows.chunks_exact_mut(side).enumerate() {
        let row =
            |offset: IVec2| &heights[padded.index_of(owned.min + IVec2::new(0, y as i32) + offset)..][..side];
        for (metres, weight) in HOLLOW_SCALES {
            let (straight, diagonal) = ((metres / step) as i32, (0.71 * metres / step) as i32);
            let scale = weight / (4.0 * metres as f32);
            for offset in
                [(straight, 0), (0, straight), (diagonal, diagonal), (diagonal, -diagonal)].map(IVec2::from)
            {
                let around = row(offset).iter().zip(row(-offset)).zip(row(IVec2::ZERO));
                hollows
                    .iter_mut()
                    .zip(around)
                    .for_each(|(hollow, ((a, b), here))| *hollow += (a + b - 2.0 * here) * scale);
            }
        }
    }
    hollows.into_iter().map(|hollow| hollow / (1.0 + hollow.abs())).collect()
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
    /// Above a half exactly at the samples in holes, and graded so that the rim between them is round.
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
        let as_numbers =
            |patch| Ok(ground.holes(patch)?.iter().copied().map(f32::from).collect::<Vec<f32>>());
        let holes = HeightField::gather(grid, drawn.grown(1), as_numbers)?;
        makeup.holes = drawn.samples().any(|sample| holes.at(sample) > 0.0);
        let graded = |sample: IVec2| {
            let around = SampleRect { min: sample, max: sample }
                .grown(1)
                .samples()
                .map(|other| holes.at(other))
                .sum::<f32>()
                / 9.0;
            (255.0 * if holes.at(sample) > 0.0 { around.max(0.6) } else { around.min(0.4) }) as u8
        };
        Ok(Self { makeup, holes: grid.samples_of(patch).map(graded).collect() })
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
