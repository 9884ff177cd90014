//! Baked tiles on the GPU, drawn in place of the live land.

use std::collections::BTreeMap;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, UVec2, UVec3, Vec2};
use wgpu::BindingResource::TextureView;
use wgpu::{BufferUsages, TextureFormat};

use super::terrain::lod::Variant;
use crate::bake::mesh::{COARSENESS, SheetMesh};
use crate::bake::{BakedLand, BakedSheet, BakedTile, Key, Plane};
use crate::render::gpu::device::{Gpu, TextureSpec};
use crate::render::gpu::pipelines::{Pipeline, Pipelines};
use crate::render::renderer::{Shared, Work};
use crate::view::{Bounds, Camera, Frustum, Lens, Shading, Window};
use crate::world::{MaterialKey, TileCoord};

/// A coarser level serves once its error covers no more than this many pixels.
const TOLERATED_PIXELS: f64 = 2.0;
const MOST_MATERIALS: usize = 16;

/// `Group` in `shaders/baked.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Instance {
    corner: Vec2,
    level_materials_sheet: UVec3,
    palette: [u8; MOST_MATERIALS],
    layers: [u8; MOST_MATERIALS],
}

impl Instance {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 4] =
        wgpu::vertex_attr_array![0 => Float32x2, 1 => Uint32x3, 2 => Uint32x4, 3 => Uint32x4];
}

pub(crate) const POSITION: [wgpu::VertexAttribute; 1] = wgpu::vertex_attr_array![4 => Float32x3];

/// A sheet of a tile at one level of detail.
struct Level {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    groups: Vec<(Range<u32>, Variant, Instance)>,
    /// The indices of its edges, which follow those of its triangles.
    wires: Range<u32>,
}

struct Sheet {
    textures: wgpu::BindGroup,
    bounds: Bounds,
    levels: Vec<Level>,
}

#[derive(Default)]
pub(crate) struct Baked {
    /// Counts its changes.
    pub revision: u64,
    tiles: BTreeMap<TileCoord, ([Key; 2], Vec<Sheet>)>,
    max_error: f64,
}

fn layered<T: Pod>(planes: &[&Plane<T>], format: TextureFormat, gpu: &Gpu) -> wgpu::TextureView {
    let side = planes[0].width() as u32;
    // With a single layer it would not be taken for an array.
    let view = TextureSpec {
        layers: planes.len().max(2) as u32,
        ..TextureSpec::uploaded("baked", UVec2::splat(side), format)
    }
    .create(gpu);
    for (z, plane) in (0..).zip(planes) {
        gpu.write(
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x: 0, y: 0, z },
                ..view.texture().as_image_copy()
            },
            side,
            &plane.values,
        );
    }
    view
}

impl Sheet {
    fn of(
        baked: &BakedSheet,
        tile: &BakedTile,
        materials: &[MaterialKey],
        gpu: &Gpu,
        pipelines: &Pipelines,
    ) -> Option<Self> {
        let (coat, corner) = (&baked.coat, tile.coord.south_west().extend(0.0));
        let weights =
            layered(&Vec::from_iter(coat.weights.iter().map(|plane| &plane.1)), TextureFormat::R8Unorm, gpu);
        let maps = layered(
            &[&coat.shape, tile.lightmaps[coat.sheet as usize].as_ref()?],
            TextureFormat::Rgba8Unorm,
            gpu,
        );
        let places = baked
            .levels
            .iter()
            .flat_map(|level| &level.positions)
            .map(|position| corner + position.as_dvec3());
        let bounds = places.map(|place| Bounds::round(place, 0.0)).reduce(Bounds::union)?;
        let level = |(number, mesh): (u32, &SheetMesh)| {
            let (mut indices, mut groups) = (Vec::<u32>::new(), Vec::new());
            for group in &mesh.groups {
                let (first, count) = (indices.len() as u32, group.materials.len().min(MOST_MATERIALS));
                indices.extend(group.triangles.as_flattened());
                let layers: [u8; MOST_MATERIALS] =
                    std::array::from_fn(|slot| group.materials.get(slot).copied().unwrap_or(0));
                let texture = |layer: u8| {
                    materials.iter().position(|&key| key == coat.weights[usize::from(layer)].0).unwrap_or(0)
                        as u8
                };
                let level_materials_sheet = UVec3::new(number, count as u32, coat.sheet as u32);
                let instance = Instance {
                    corner: Vec2::ZERO,
                    level_materials_sheet,
                    palette: layers.map(texture),
                    layers,
                };
                groups.push((
                    first..indices.len() as u32,
                    Variant::painted(count, group.is_triplanar, false),
                    instance,
                ));
            }
            let first_wire = indices.len() as u32;
            indices.extend(
                mesh.groups
                    .iter()
                    .flat_map(|group| &group.triangles)
                    .flat_map(|&[a, b, c]| [a, b, b, c, c, a]),
            );
            Level {
                vertices: gpu.buffer("baked vertices", BufferUsages::VERTEX, &mesh.positions),
                indices: gpu.buffer("baked indices", BufferUsages::INDEX, &indices),
                groups,
                wires: first_wire..indices.len() as u32,
            }
        };
        let textures = gpu.bind(&pipelines.layouts.baked, &[TextureView(&weights), TextureView(&maps)]);
        Some(Self { textures, bounds, levels: (0..).zip(&baked.levels).map(level).collect() })
    }
}

/// What a picture is seen from.
#[derive(Clone, Copy)]
pub(crate) struct Viewpoint {
    pub camera: Camera,
    /// In pixels.
    pub height: u32,
    pub window: Window,
}

impl Baked {
    /// Keeps the tiles that lie in the window.
    pub fn update(
        &mut self,
        land: Option<&BakedLand>,
        window: Window,
        materials: &[MaterialKey],
        gpu: &Gpu,
        pipelines: &Pipelines,
    ) {
        let mut before = std::mem::take(&mut self.tiles);
        for tile in
            land.iter().flat_map(|land| &land.tiles).filter(|tile| window.contains(tile.coord.centre()))
        {
            let uploaded =
                before.remove(&tile.coord).filter(|kept| kept.0 == tile.keys).unwrap_or_else(|| {
                    self.revision += 1;
                    (
                        tile.keys,
                        tile.sheets
                            .iter()
                            .filter_map(|sheet| Sheet::of(sheet, tile, materials, gpu, pipelines))
                            .collect(),
                    )
                });
            self.tiles.insert(tile.coord, uploaded);
        }
        self.revision += before.len() as u64;
        self.max_error = land.map_or(0.0, |land| land.max_error.into());
    }

    pub fn holds(&self, tile: TileCoord) -> bool {
        self.tiles.contains_key(&tile)
    }

    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    /// The sheets in sight, nearest first, each at its level.
    fn seen(
        &self,
        Viewpoint { camera, height, .. }: Viewpoint,
        frustum: &Frustum,
    ) -> Vec<(TileCoord, &Sheet, &Level)> {
        let distance = |sheet: &Sheet| DVec3::length(sheet.bounds.offset_from(camera.eye));
        let sheets = self
            .tiles
            .iter()
            .flat_map(|(&coord, (_, sheets))| sheets.iter().map(move |sheet| (coord, sheet)));
        let mut seen =
            Vec::from_iter(sheets.filter(|(_, sheet)| frustum.sees(sheet.bounds)).map(|(coord, sheet)| {
                let pixel = match camera.lens {
                    Lens::Perspective => distance(sheet) / Camera::focal_length(height as f32),
                    Lens::Top(size) => size.y / f64::from(height),
                };
                let coarser = COARSENESS[1..]
                    .iter()
                    .filter(|&&factor| self.max_error * f64::from(factor) <= TOLERATED_PIXELS * pixel);
                (coord, sheet, &sheet.levels[coarser.count()])
            }));
        seen.sort_by(|a, b| distance(a.1).total_cmp(&distance(b.1)));
        seen
    }

    pub fn work(&self, viewpoint: Viewpoint, frustum: &Frustum) -> Work {
        let levels = || self.seen(viewpoint, frustum).into_iter().map(|seen| seen.2);
        Work {
            triangles: levels().map(|level| level.wires.start as usize / 3).sum(),
            draws: levels().map(|level| level.groups.len()).sum(),
        }
    }

    /// Returns the number of triangles.
    pub fn draw(
        &self,
        viewpoint: Viewpoint,
        frustum: &Frustum,
        shading: Shading,
        samples: u32,
        shared: &Shared,
        pass: &mut wgpu::RenderPass,
    ) -> usize {
        let seen = self.seen(viewpoint, frustum);
        let instances = Vec::from_iter(seen.iter().flat_map(|(coord, _, level)| {
            let corner = (coord.south_west() - viewpoint.window.south_west()).as_vec2();
            level.groups.iter().map(move |group| Instance { corner, ..group.2 })
        }));
        if instances.is_empty() {
            return 0;
        }
        pass.set_vertex_buffer(
            0,
            shared.gpu.buffer("baked groups", BufferUsages::VERTEX, &instances).slice(..),
        );
        let (mut instance, mut triangles) = (0, 0);
        for (_, sheet, level) in seen {
            pass.set_bind_group(2, &sheet.textures, &[]);
            pass.set_vertex_buffer(1, level.vertices.slice(..));
            pass.set_index_buffer(level.indices.slice(..), wgpu::IndexFormat::Uint32);
            for (indices, variant, _) in &level.groups {
                pass.set_pipeline(&shared.pipelines.get(Pipeline::Baked {
                    variant: *variant,
                    inspected: shading != Shading::Shaded,
                    samples,
                }));
                pass.draw_indexed(indices.clone(), 0, instance..instance + 1);
                (instance, triangles) = (instance + 1, triangles + indices.len() / 3);
            }
            if shading == Shading::Wireframe {
                pass.set_pipeline(&shared.pipelines.get(Pipeline::Wires { samples }));
                pass.draw_indexed(level.wires.clone(), 0, instance - 1..instance);
            }
        }
        triangles
    }
}
