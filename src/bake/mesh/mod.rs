//! Bakes a tile's mesh: greedy insertion and then decimation, within a maximum vertical error, at three LODs.

mod boundary;
mod decimate;
mod draw_groups;
mod error_envelope;
mod glb;
mod refine;
mod textures;
mod triangulation;

use std::collections::HashMap;

use glam::{IVec2, Vec3, Vec3Swizzles};

use super::{BakeKey, SampleGrid, TerrainSamples};
use crate::error::{Error, Result};
use crate::store::MapSource;
use crate::world::{
    CAVITY_RADIUS, Ground, Material, SampleRect, Sheet, TileCoord, Tint, normal_cavity_texels,
};
use boundary::{CellCoverage, SheetBoundary};
use decimate::Decimator;
use draw_groups::ShaderFeatures;
use error_envelope::{ErrorEnvelope, simplify_line};
use textures::SheetWeights;

pub(crate) use draw_groups::DrawGroup;
pub(crate) use textures::SheetTextures;

/// Each LOD's maximum error, as a multiple of the finest one's.
pub(crate) const LOD_ERROR_FACTORS: [f32; 3] = [1.0, 5.0, 25.0];
/// Where the land is thin, each sheet's error is limited to this fraction of the thickness, so the two never cross.
const MAX_THICKNESS_FRACTION: f32 = 0.45;

/// A sheet at one level of detail. X and Y are relative to the tile's south-west corner, and heights are absolute.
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
    /// One entry for each sheet that has land on the tile.
    weights: Vec<(Sheet, SheetWeights)>,
    tint: Option<SampleGrid<Tint>>,
    materials: Vec<Material>,
}

fn gather_weights(rect: SampleRect, ground: Ground) -> Result<SheetWeights> {
    let mut planes = std::collections::BTreeMap::new();
    for patch in rect.patches(ground.grid.step) {
        let patch_rect = patch.samples(ground.grid.step);
        let Some(part) = patch_rect.intersection(rect) else { continue };
        for (material, weights) in ground.splat(patch)?.planes() {
            let plane = planes.entry(*material).or_insert_with(|| SampleGrid::filled(rect, 0));
            let width = part.size().x as usize;
            for start in (part.min.y..=part.max.y).map(|y| part.min.with_y(y)) {
                plane.row_mut(start, width).copy_from_slice(&weights[patch_rect.index_of(start)..][..width]);
            }
        }
    }
    Ok(planes.into_iter().filter(|(_, plane)| plane.values.iter().any(|&weight| weight > 0)).collect())
}

fn gather_tint(rect: SampleRect, ground: Ground) -> Result<Option<SampleGrid<Tint>>> {
    let mut tint = None;
    for patch in rect.patches(ground.grid.step) {
        let tints = ground.tints(patch)?;
        let samples = patch.samples(ground.grid.step).samples().zip(&*tints);
        for (sample, &own) in samples.filter(|&(sample, own)| own.strength > 0 && rect.contains(sample)) {
            tint.get_or_insert_with(|| SampleGrid::filled(rect, Tint::NONE)).values[rect.index_of(sample)] =
                own;
        }
    }
    Ok(tint)
}

impl MeshInputs {
    pub fn of(tile: TileCoord, source: MapSource, max_error: f32) -> Result<Self> {
        let terrain = TerrainSamples::around(tile, CAVITY_RADIUS, source.ground())?;
        let has_land = terrain.tile_rect.samples().any(|sample| terrain.thickness(sample) > 0.0);
        let has_underside = terrain.tile_rect.samples().any(|sample| terrain.has_underside(sample));
        let sheets =
            Sheet::BOTH.into_iter().filter(|&sheet| has_land && (sheet == Sheet::Ground || has_underside));
        let weights: Vec<_> = sheets
            .map(|sheet| {
                Ok::<_, Error>((sheet, gather_weights(terrain.tile_rect, source.ground().with_sheet(sheet))?))
            })
            .collect::<Result<_>>()?;
        for (sheet, sheet_weights) in &weights {
            for (material, _) in sheet_weights {
                if *material != sheet.default_material() {
                    source.contents.materials.require(*material)?;
                }
            }
        }
        let is_used = |material: &&Material| {
            weights.iter().flat_map(|(_, planes)| planes).any(|plane| plane.0 == material.key)
        };
        let listed = source.contents.materials.list().iter().filter(is_used);
        let materials = listed.map(|material| Material { protected: false, ..material.clone() }).collect();
        Ok(Self {
            tile,
            max_error,
            tint: gather_tint(terrain.tile_rect, source.ground())?,
            terrain,
            weights,
            materials,
        })
    }

    pub fn key(&self) -> BakeKey {
        let mut key = BakeKey::new();
        self.terrain.hash_into(&mut key);
        key.add(&[self.max_error]);
        if let Some(tint) = &self.tint {
            key.add(&tint.map(Tint::to_rgba).values);
        }
        for (material, weights) in self.weights.iter().flat_map(|(_, planes)| planes) {
            key.add(self.material_entry(*material).to_string().as_bytes());
            key.add(&weights.values);
        }
        key
    }

    pub fn sheet_textures(&self) -> Vec<SheetTextures> {
        let TerrainSamples { tops, underside_offsets, tile_rect, grid, .. } = &self.terrain;
        let textures_of = |&(sheet, ref weights): &(Sheet, Vec<_>)| {
            let values =
                normal_cavity_texels([tops, underside_offsets][sheet as usize], *tile_rect, grid.step);
            SheetTextures {
                sheet,
                weights: weights.clone(),
                tint: self.tint.clone().filter(|_| sheet == Sheet::Ground),
                normal_map: SampleGrid { rect: *tile_rect, values },
            }
        };
        self.weights.iter().map(textures_of).collect()
    }

    /// Builds only the finest LOD.
    pub fn mesh(&self, textures: &SheetTextures) -> SheetMesh {
        SheetMesher::of(self, textures).mesh(LOD_ERROR_FACTORS[0])
    }

    /// Builds every LOD, from the finest to the coarsest.
    pub fn lods(&self, textures: &SheetTextures) -> [SheetMesh; LOD_ERROR_FACTORS.len()] {
        let mesher = SheetMesher::of(self, textures);
        LOD_ERROR_FACTORS.map(|error_factor| mesher.mesh(error_factor))
    }
}

/// Meshes one sheet. All its LODs share the vertices of the tile's border and of the sheet's boundary.
struct SheetMesher<'a> {
    inputs: &'a MeshInputs,
    textures: &'a SheetTextures,
    boundary: SheetBoundary<'a>,
    features: SampleGrid<ShaderFeatures>,
    /// `heights` are relative to this, to keep their precision on a high plateau.
    base_height: f32,
    heights: Vec<f32>,
    pinned: Vec<bool>,
}

impl<'a> SheetMesher<'a> {
    fn of(inputs: &'a MeshInputs, textures: &'a SheetTextures) -> Self {
        let boundary = SheetBoundary::of(&inputs.terrain, textures.sheet);
        let tile_rect = inputs.terrain.tile_rect;
        let base_height = boundary.height(tile_rect.min);
        let heights = SampleGrid::from_fn(tile_rect, |sample| boundary.height(sample) - base_height).values;
        let pinned = SampleGrid::from_fn(tile_rect, |sample| boundary.touches_cut_cell(sample)).values;
        let mut mesher = Self {
            inputs,
            textures,
            boundary,
            features: ShaderFeatures::per_cell(textures),
            base_height,
            heights,
            pinned,
        };
        let side = tile_rect.size().x as usize;
        let tolerances = mesher.tolerances(1.0);
        for (first, stride) in borders(side) {
            fn line<T: Copy>(values: &[T], first: usize, stride: usize) -> Vec<T> {
                values[first..].iter().step_by(stride).take(values.len().isqrt()).copied().collect()
            }
            let heights = line(&mesher.heights, first, stride);
            let pinned = line(&mesher.pinned, first, stride);
            for kept in simplify_line(&heights, &line(&tolerances, first, stride), &pinned) {
                mesher.pinned[first + kept * stride] = true;
            }
        }
        mesher
    }

    fn tolerances(&self, error_factor: f32) -> Vec<f32> {
        /// Leaves a margin for rounding in whatever measures the error.
        const SAFETY: f32 = 0.998;
        let terrain = &self.inputs.terrain;
        let error = self.inputs.max_error * error_factor * SAFETY;
        let tolerance_at =
            |sample: IVec2| match (self.boundary.is_drawn(sample), terrain.has_underside(sample)) {
                (false, _) => f32::INFINITY,
                (true, false) => error,
                (true, true) => error.min(MAX_THICKNESS_FRACTION * terrain.thickness(sample)),
            };
        SampleGrid::from_fn(terrain.tile_rect, tolerance_at).values
    }

    /// The corners of the simplified triangles, leaving out the cells that the boundary cuts.
    fn simplified(&self, error_factor: f32) -> Vec<[Vec3; 3]> {
        let tile_rect = self.inputs.terrain.tile_rect;
        let mut tolerances = self.tolerances(error_factor);
        let side = tile_rect.size().x;
        let step = self.inputs.terrain.grid.step.metres() as f32;
        for (first, stride) in borders(side as usize) {
            for tolerance in tolerances[first..].iter_mut().step_by(stride).take(side as usize) {
                *tolerance = f32::INFINITY;
            }
        }
        let envelope =
            ErrorEnvelope { side, heights: &self.heights, tolerance: tolerances, pinned: &self.pinned };
        let Decimator { mesh, heights, .. } = Decimator::run(&envelope, refine::greedy_insertion(&envelope));
        let is_kept = |triangle: &[u32; 3]| {
            self.boundary
                .cell(tile_rect.min + triangle.iter().map(|&vertex| mesh.position(vertex)).sum::<IVec2>() / 3)
                == CellCoverage::Whole
        };
        let position = |vertex: u32| {
            (mesh.position(vertex).as_vec2() * step).extend(self.base_height + heights[vertex as usize])
        };
        mesh.triangles().filter(is_kept).map(|triangle| triangle.map(position)).collect()
    }

    fn mesh(&self, error_factor: f32) -> SheetMesh {
        let mut positions = Vec::new();
        let mut indices = HashMap::new();
        let mut index_of = |position: Vec3| {
            *indices.entry(position.xy().to_array().map(f32::to_bits)).or_insert_with(|| {
                positions.push(position);
                positions.len() as u32 - 1
            })
        };
        let corners = self.simplified(error_factor).into_iter().chain(self.boundary.triangles());
        let triangles = corners.map(|corners| corners.map(&mut index_of)).collect();
        let step = self.inputs.terrain.grid.step.metres() as f32;
        let mut groups =
            draw_groups::group_by_shader(triangles, &mut positions, &self.features, step, error_factor);
        if self.textures.sheet == Sheet::Underside {
            for triangle in groups.iter_mut().flat_map(|group| &mut group.triangles) {
                triangle.reverse();
            }
        }
        let positions = draw_groups::optimise_vertex_order(&mut groups, &positions);
        SheetMesh { normals: self.normals(&positions, &groups), positions, groups }
    }

    /// Area-weighted normals, so that a plain stays level beside a bump. On the tile's border they come from the normal
    /// map, so that they match the neighbour's.
    fn normals(&self, positions: &[Vec3], groups: &[DrawGroup]) -> Vec<Vec3> {
        let normal_map = &self.textures.normal_map;
        let step = self.inputs.terrain.grid.step.metres() as f32;
        let mut sums = vec![Vec3::ZERO; positions.len()];
        let outwards = [1.0, -1.0][self.textures.sheet as usize];
        for triangle in groups.iter().flat_map(|group| &group.triangles) {
            let [a, b, c] = triangle.map(|index| positions[index as usize]);
            for &index in triangle {
                sums[index as usize] += (b - a).cross(c - a);
            }
        }
        let normal = |(position, sum): (&Vec3, Vec3)| {
            let at = position.xy() / step;
            let is_on_border = at.min_element() == 0.0 || at.max_element() == (normal_map.width() - 1) as f32;
            let [x, y, z, _] = normal_map
                .at(normal_map.rect.min + at.round().as_ivec2())
                .map(|code| f32::from(code) - 128.0);
            if is_on_border { Vec3::new(x, y, z) * outwards } else { sum }.normalize_or(Vec3::Z * outwards)
        };
        positions.iter().zip(sums).map(normal).collect()
    }
}

/// For each side of a square of samples: the index of its first sample, and the stride to the next.
fn borders(side: usize) -> [(usize, usize); 4] {
    [(0, 1), (side * (side - 1), 1), (0, side), (side - 1, side)]
}
