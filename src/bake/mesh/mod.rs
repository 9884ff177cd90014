//! A tile's release mesh.

mod boundary;
mod decimate;
mod draw_groups;
mod error_envelope;
mod glb;
mod refine;
mod triangulation;

use std::collections::HashMap;

use glam::{IVec2, Vec3, Vec3Swizzles};

pub(crate) use draw_groups::DrawGroup;

use super::{BakeKey, MapSource, SampleGrid, TerrainSamples};
use crate::error::{Error, Result};
use crate::world::{
    CAVITY_RADIUS, Ground, Material, MaterialKey, SampleRect, Sheet, TileCoord, normal_cavity_texels,
};
use boundary::{CellCoverage, SheetBoundary};
use decimate::Decimator;
use draw_groups::ShaderFeatures;
use error_envelope::{ErrorEnvelope, simplify_line};

/// Each level's error, as a factor on the finest one's.
pub(crate) const LOD_ERROR_FACTORS: [f32; 3] = [1.0, 5.0, 25.0];
/// Where the land is thin, each sheet keeps to this share of it, so that the two never cross.
const MAX_THICKNESS_FRACTION: f32 = 0.45;

/// The weights of each material that has any, by key.
type SheetWeights = Vec<(MaterialKey, SampleGrid<u8>)>;

/// What a shader reads at each of a sheet's samples.
pub(crate) struct SheetTextures {
    pub sheet: Sheet,
    pub weights: SheetWeights,
    /// As [`shape_texels`] gives it.
    pub normal_map: SampleGrid<[u8; 4]>,
}

/// A sheet at one level of detail. Places count from the tile's south-west corner, and heights from zero.
pub(crate) struct SheetMesh {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub groups: Vec<DrawGroup>,
}

/// All that a tile's mesh depends on.
pub(crate) struct MeshInputs {
    tile: TileCoord,
    max_error: f32,
    pub terrain: TerrainSamples,
    /// For each sheet that has land on the tile.
    weights: Vec<(Sheet, SheetWeights)>,
    materials: Vec<Material>,
}

fn gather_weights(rect: SampleRect, ground: Ground) -> Result<SheetWeights> {
    let mut planes = std::collections::BTreeMap::new();
    for patch in rect.patches(ground.grid.step) {
        let owned = patch.samples(ground.grid.step);
        let Some(part) = owned.intersection(rect) else { continue };
        for (material, weights) in ground.splat(patch)?.planes() {
            let (plane, width) = (
                planes.entry(*material).or_insert_with(|| SampleGrid::filled(rect, 0)),
                part.size().x as usize,
            );
            for start in (part.min.y..=part.max.y).map(|y| part.min.with_y(y)) {
                plane.row_mut(start, width).copy_from_slice(&weights[owned.index_of(start)..][..width]);
            }
        }
    }
    Ok(planes.into_iter().filter(|(_, plane)| plane.values.iter().any(|&weight| weight > 0)).collect())
}

impl MeshInputs {
    pub fn of(tile: TileCoord, source: MapSource, max_error: f32) -> Result<Self> {
        let slab = TerrainSamples::around(tile, CAVITY_RADIUS, source.ground())?;
        let has_land = slab.tile_rect.samples().any(|sample| slab.thickness(sample) > 0.0);
        let has_underside = slab.tile_rect.samples().any(|sample| slab.has_underside(sample));
        let sheets =
            Sheet::BOTH.into_iter().filter(|&sheet| has_land && (sheet == Sheet::Ground || has_underside));
        let paints: Vec<_> = sheets
            .map(|sheet| {
                Ok::<_, Error>((sheet, gather_weights(slab.tile_rect, source.ground().with_sheet(sheet))?))
            })
            .collect::<Result<_>>()?;
        for (sheet, paint) in &paints {
            paint
                .iter()
                .filter(|plane| plane.0 != sheet.default_material())
                .try_for_each(|plane| source.contents.materials.require(plane.0))?;
        }
        let is_used = |material: &&Material| {
            paints.iter().flat_map(|paint| &paint.1).any(|plane| plane.0 == material.key)
        };
        let listed = source.contents.materials.list().iter().filter(is_used);
        let materials = listed.map(|material| Material { protected: false, ..material.clone() }).collect();
        Ok(Self { tile, max_error, terrain: slab, weights: paints, materials })
    }

    pub fn key(&self) -> BakeKey {
        let mut key = BakeKey::new();
        self.terrain.hash_into(&mut key);
        key.add(&[self.max_error]);
        for (material, weights) in self.weights.iter().flat_map(|paint| &paint.1) {
            key.add(self.material_entry(*material).to_string().as_bytes());
            key.add(&weights.values);
        }
        key
    }

    pub fn sheet_textures(&self) -> Vec<SheetTextures> {
        let TerrainSamples { tops, underside_offsets: offsets, tile_rect: own, grid, .. } = &self.terrain;
        let coat = |&(sheet, ref weights): &(Sheet, Vec<_>)| {
            let values = normal_cavity_texels([tops, offsets][sheet as usize], *own, grid.step);
            SheetTextures { sheet, weights: weights.clone(), normal_map: SampleGrid { rect: *own, values } }
        };
        self.weights.iter().map(coat).collect()
    }

    /// The finest level.
    pub fn mesh(&self, coat: &SheetTextures) -> SheetMesh {
        SheetMesher::of(self, coat).mesh(LOD_ERROR_FACTORS[0])
    }

    /// From the finest to the coarsest.
    pub fn lods(&self, coat: &SheetTextures) -> [SheetMesh; LOD_ERROR_FACTORS.len()] {
        let sketch = SheetMesher::of(self, coat);
        LOD_ERROR_FACTORS.map(|coarseness| sketch.mesh(coarseness))
    }
}

/// What all of a sheet's levels have in common: their border and their rims.
struct SheetMesher<'a> {
    inputs: &'a MeshInputs,
    textures: &'a SheetTextures,
    boundary: SheetBoundary<'a>,
    features: SampleGrid<ShaderFeatures>,
    /// The heights count from this, to keep their precision on a high plateau.
    base_height: f32,
    heights: Vec<f32>,
    pinned: Vec<bool>,
}

impl<'a> SheetMesher<'a> {
    fn of(land: &'a MeshInputs, coat: &'a SheetTextures) -> Self {
        let (rim, own) = (SheetBoundary::of(&land.terrain, coat.sheet), land.terrain.tile_rect);
        let datum = rim.height(own.min);
        let heights = SampleGrid::from_fn(own, |sample| rim.height(sample) - datum).values;
        let pins = SampleGrid::from_fn(own, |sample| rim.touches(sample)).values;
        let mut sketch = Self {
            inputs: land,
            textures: coat,
            boundary: rim,
            features: ShaderFeatures::per_cell(coat),
            base_height: datum,
            heights,
            pinned: pins,
        };
        let (side, room) = (own.size().x as usize, sketch.tolerances(1.0));
        for (first, stride) in borders(side) {
            fn line<T: Copy>(values: &[T], first: usize, stride: usize) -> Vec<T> {
                values[first..].iter().step_by(stride).take(values.len().isqrt()).copied().collect()
            }
            let (heights, pins) = (line(&sketch.heights, first, stride), line(&sketch.pinned, first, stride));
            for kept in simplify_line(&heights, &line(&room, first, stride), &pins) {
                sketch.pinned[first + kept * stride] = true;
            }
        }
        sketch
    }

    fn tolerances(&self, coarseness: f32) -> Vec<f32> {
        /// Leaves a little for the rounding of whoever measures.
        const SAFETY: f32 = 0.998;
        let (slab, error) = (&self.inputs.terrain, self.inputs.max_error * coarseness * SAFETY);
        let room = |sample: IVec2| match (self.boundary.is_drawn(sample), slab.has_underside(sample)) {
            (false, _) => f32::INFINITY,
            (true, false) => error,
            (true, true) => error.min(MAX_THICKNESS_FRACTION * slab.thickness(sample)),
        };
        SampleGrid::from_fn(slab.tile_rect, room).values
    }

    /// The triangles of the land that no rim crosses, as the corners of each.
    fn simplified(&self, coarseness: f32) -> Vec<[Vec3; 3]> {
        let (own, mut room) = (self.inputs.terrain.tile_rect, self.tolerances(coarseness));
        let (side, step) = (own.size().x, self.inputs.terrain.grid.step.metres() as f32);
        for (first, stride) in borders(side as usize) {
            room[first..]
                .iter_mut()
                .step_by(stride)
                .take(side as usize)
                .for_each(|room| *room = f32::INFINITY);
        }
        let corridor = ErrorEnvelope { side, heights: &self.heights, tolerance: room, pinned: &self.pinned };
        let Decimator { mesh, heights, .. } = Decimator::run(&corridor, refine::greedy_insertion(&corridor));
        let is_kept = |triangle: &[u32; 3]| {
            self.boundary.cell(own.min + triangle.iter().map(|&node| mesh.position(node)).sum::<IVec2>() / 3)
                == CellCoverage::Whole
        };
        let position = |node: u32| {
            (mesh.position(node).as_vec2() * step).extend(self.base_height + heights[node as usize])
        };
        mesh.triangles().filter(is_kept).map(|triangle| triangle.map(position)).collect()
    }

    fn mesh(&self, coarseness: f32) -> SheetMesh {
        let (mut positions, mut indices) = (Vec::new(), HashMap::new());
        let mut index_of = |position: Vec3| {
            *indices.entry(position.xy().to_array().map(f32::to_bits)).or_insert_with(|| {
                positions.push(position);
                positions.len() as u32 - 1
            })
        };
        let corners = self.simplified(coarseness).into_iter().chain(self.boundary.triangles());
        let triangles = corners.map(|corners| corners.map(&mut index_of)).collect();
        let step = self.inputs.terrain.grid.step.metres() as f32;
        let mut groups =
            draw_groups::group_by_shader(triangles, &mut positions, &self.features, step, coarseness);
        if self.textures.sheet == Sheet::Underside {
            groups.iter_mut().flat_map(|group| &mut group.triangles).for_each(|triangle| triangle.reverse());
        }
        let positions = draw_groups::optimise_vertex_order(&mut groups, &positions);
        SheetMesh { normals: self.normals(&positions, &groups), positions, groups }
    }

    /// Weighted by area, so that a plain stays level beside a bump. On the border they are the ground's own, which
    /// the neighbour has too.
    fn normals(&self, positions: &[Vec3], groups: &[DrawGroup]) -> Vec<Vec3> {
        let (shape, step) = (&self.textures.normal_map, self.inputs.terrain.grid.step.metres() as f32);
        let (mut sums, outwards) =
            (vec![Vec3::ZERO; positions.len()], [1.0, -1.0][self.textures.sheet as usize]);
        for triangle in groups.iter().flat_map(|group| &group.triangles) {
            let [a, b, c] = triangle.map(|index| positions[index as usize]);
            triangle.iter().for_each(|&index| sums[index as usize] += (b - a).cross(c - a));
        }
        let normal = |(position, sum): (&Vec3, Vec3)| {
            let at = position.xy() / step;
            let is_on_border = at.min_element() == 0.0 || at.max_element() == (shape.width() - 1) as f32;
            let [x, y, z, _] =
                shape.at(shape.rect.min + at.round().as_ivec2()).map(|code| f32::from(code) - 128.0);
            if is_on_border { Vec3::new(x, y, z) * outwards } else { sum }.normalize_or(Vec3::Z * outwards)
        };
        positions.iter().zip(sums).map(normal).collect()
    }
}

/// For each side of a square of samples: the index of its first, and the stride to the next.
fn borders(side: usize) -> [(usize, usize); 4] {
    [(0, 1), (side * (side - 1), 1), (0, side), (side - 1, side)]
}
