//! Baked tiles on the GPU, drawn instead of the live terrain.

use std::collections::BTreeMap;
use std::ops::Range;

use bytemuck::Pod;
use glam::{DVec3, UVec2, UVec3, Vec2};
use wgpu::BindingResource::TextureView;
use wgpu::{BufferUsages, TextureFormat};

use crate::bake::mesh::{LOD_ERROR_FACTORS, SheetMesh};
use crate::bake::{BakeKey, BakedSheet, BakedTerrain, BakedTile, SampleGrid};
use crate::render::DrawStats;
use crate::render::gpu::context::GpuContext;
use crate::render::gpu::device::{Gpu, TextureSpec};
use crate::render::gpu::pipelines::{PipelineCache, PipelineKey, ShaderVariant};
use crate::render::gpu::vertex_formats::BakedGroupInstance;
use crate::view::{ActiveRegion, Bounds, Camera, CameraProjection, Frustum, Shading};
use crate::world::{MaterialKey, TileCoord};

/// A coarser LOD is used once its error covers no more than this many pixels.
const MAX_ERROR_PIXELS: f64 = 2.0;
const MAX_MATERIALS: usize = 16;

/// A sheet of a tile at one level of detail.
struct GpuBakedLod {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    groups: Vec<(Range<u32>, ShaderVariant, BakedGroupInstance)>,
    /// The range of edge indices, which follow the triangle indices.
    wireframe_indices: Range<u32>,
}

struct GpuBakedSheet {
    textures: wgpu::BindGroup,
    bounds: Bounds,
    lods: Vec<GpuBakedLod>,
}

#[derive(Default)]
pub(crate) struct BakedRenderer {
    /// Increases with every change.
    pub revision: u64,
    tiles: BTreeMap<TileCoord, ([BakeKey; 2], Vec<GpuBakedSheet>)>,
    max_error: f64,
}

fn upload_texture_array<T: Pod>(
    planes: &[&SampleGrid<T>],
    format: TextureFormat,
    gpu: &Gpu,
) -> wgpu::TextureView {
    let side = planes[0].width() as u32;
    // wgpu would not give a single layer an array view.
    let view = TextureSpec {
        layers: planes.len().max(2) as u32,
        ..TextureSpec::sampled("baked", UVec2::splat(side), format)
    }
    .create(gpu);
    for (z, plane) in (0..).zip(planes) {
        gpu.write_texture(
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

impl GpuBakedSheet {
    fn upload(
        baked: &BakedSheet,
        tile: &BakedTile,
        materials: &[MaterialKey],
        gpu: &Gpu,
        pipelines: &PipelineCache,
    ) -> Option<Self> {
        let sheet_textures = &baked.textures;
        let corner = tile.coord.south_west().extend(0.0);
        let weights = upload_texture_array(
            &Vec::from_iter(sheet_textures.weights.iter().map(|plane| &plane.1)),
            TextureFormat::R8Unorm,
            gpu,
        );
        let maps = upload_texture_array(
            &[&sheet_textures.normal_map, tile.lightmaps[sheet_textures.sheet as usize].as_ref()?],
            TextureFormat::Rgba8Unorm,
            gpu,
        );
        let positions =
            baked.lods.iter().flat_map(|lod| &lod.positions).map(|position| corner + position.as_dvec3());
        let bounds = positions.map(|position| Bounds::from_sphere(position, 0.0)).reduce(Bounds::union)?;
        let upload_lod = |(level, mesh): (u32, &SheetMesh)| {
            let mut indices = Vec::<u32>::new();
            let mut groups = Vec::new();
            for group in &mesh.groups {
                let first = indices.len() as u32;
                let count = group.materials.len().min(MAX_MATERIALS);
                indices.extend(group.triangles.as_flattened());
                let layers: [u8; MAX_MATERIALS] =
                    std::array::from_fn(|slot| group.materials.get(slot).copied().unwrap_or(0));
                let texture = |layer: u8| {
                    materials
                        .iter()
                        .position(|&key| key == sheet_textures.weights[usize::from(layer)].0)
                        .unwrap_or(0) as u8
                };
                let level_materials_sheet = UVec3::new(level, count as u32, sheet_textures.sheet as u32);
                let instance = BakedGroupInstance {
                    corner: Vec2::ZERO,
                    level_materials_sheet,
                    palette: layers.map(texture),
                    layers,
                };
                groups.push((
                    first..indices.len() as u32,
                    ShaderVariant::painted(count, group.is_triplanar, false),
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
            GpuBakedLod {
                vertices: gpu.create_buffer("baked vertices", BufferUsages::VERTEX, &mesh.positions),
                indices: gpu.create_buffer("baked indices", BufferUsages::INDEX, &indices),
                groups,
                wireframe_indices: first_wire..indices.len() as u32,
            }
        };
        let textures = gpu.bind_group(&pipelines.layouts.baked, &[TextureView(&weights), TextureView(&maps)]);
        Some(Self { textures, bounds, lods: (0..).zip(&baked.lods).map(upload_lod).collect() })
    }
}

/// The viewpoint that baked LODs are chosen for.
#[derive(Clone, Copy)]
pub(crate) struct BakedView {
    pub camera: Camera,
    /// The viewport's height in pixels.
    pub height: u32,
    pub region: ActiveRegion,
}

impl BakedRenderer {
    /// Uploads the tiles that lie in the active region, and drops the rest.
    pub fn update(
        &mut self,
        baked: Option<&BakedTerrain>,
        region: ActiveRegion,
        materials: &[MaterialKey],
        gpu: &Gpu,
        pipelines: &PipelineCache,
    ) {
        let mut before = std::mem::take(&mut self.tiles);
        for tile in
            baked.iter().flat_map(|baked| &baked.tiles).filter(|tile| region.contains(tile.coord.centre()))
        {
            let uploaded =
                before.remove(&tile.coord).filter(|kept| kept.0 == tile.keys).unwrap_or_else(|| {
                    self.revision += 1;
                    (
                        tile.keys,
                        tile.sheets
                            .iter()
                            .filter_map(|sheet| GpuBakedSheet::upload(sheet, tile, materials, gpu, pipelines))
                            .collect(),
                    )
                });
            self.tiles.insert(tile.coord, uploaded);
        }
        self.revision += before.len() as u64;
        self.max_error = baked.map_or(0.0, |baked| baked.max_error.into());
    }

    pub fn has_tile(&self, tile: TileCoord) -> bool {
        self.tiles.contains_key(&tile)
    }

    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    /// The visible sheets, nearest first, each with its LOD.
    fn visible_sheets(
        &self,
        BakedView { camera, height, .. }: BakedView,
        frustum: &Frustum,
    ) -> Vec<(TileCoord, &GpuBakedSheet, &GpuBakedLod)> {
        let distance = |sheet: &GpuBakedSheet| DVec3::length(sheet.bounds.offset_from(camera.eye));
        let sheets = self
            .tiles
            .iter()
            .flat_map(|(&coord, (_, sheets))| sheets.iter().map(move |sheet| (coord, sheet)));
        let mut visible = Vec::from_iter(sheets.filter(|(_, sheet)| frustum.intersects(sheet.bounds)).map(
            |(coord, sheet)| {
                let pixel = match camera.projection {
                    CameraProjection::Perspective => distance(sheet) / Camera::focal_length(height as f32),
                    CameraProjection::TopDown(size) => size.y / f64::from(height),
                };
                let coarser = LOD_ERROR_FACTORS[1..]
                    .iter()
                    .filter(|&&factor| self.max_error * f64::from(factor) <= MAX_ERROR_PIXELS * pixel);
                (coord, sheet, &sheet.lods[coarser.count()])
            },
        ));
        visible.sort_by(|a, b| distance(a.1).total_cmp(&distance(b.1)));
        visible
    }

    pub fn draw_stats(&self, view: BakedView, frustum: &Frustum) -> DrawStats {
        let lods = || self.visible_sheets(view, frustum).into_iter().map(|visible| visible.2);
        DrawStats {
            triangles: lods().map(|lod| lod.wireframe_indices.start as usize / 3).sum(),
            draw_calls: lods().map(|lod| lod.groups.len()).sum(),
        }
    }

    /// Returns the number of triangles.
    pub fn draw(
        &self,
        view: BakedView,
        frustum: &Frustum,
        shading: Shading,
        samples: u32,
        context: &GpuContext,
        pass: &mut wgpu::RenderPass,
    ) -> usize {
        let visible = self.visible_sheets(view, frustum);
        let instances = Vec::from_iter(visible.iter().flat_map(|(coord, _, lod)| {
            let corner = (coord.south_west() - view.region.south_west()).as_vec2();
            lod.groups.iter().map(move |group| BakedGroupInstance { corner, ..group.2 })
        }));
        if instances.is_empty() {
            return 0;
        }
        context.set_instances(&instances, pass);
        let mut instance = 0;
        let mut triangles = 0;
        for (_, sheet, lod) in visible {
            pass.set_bind_group(2, &sheet.textures, &[]);
            pass.set_vertex_buffer(1, lod.vertices.slice(..));
            pass.set_index_buffer(lod.indices.slice(..), wgpu::IndexFormat::Uint32);
            for (indices, variant, _) in &lod.groups {
                pass.set_pipeline(&context.pipelines.get(PipelineKey::Baked {
                    variant: *variant,
                    is_debug_view: shading != Shading::Shaded,
                    samples,
                }));
                pass.draw_indexed(indices.clone(), 0, instance..instance + 1);
                instance += 1;
                triangles += indices.len() / 3;
            }
            if shading == Shading::Wireframe {
                pass.set_pipeline(&context.pipelines.get(PipelineKey::BakedWireframe { samples }));
                pass.draw_indexed(lod.wireframe_indices.clone(), 0, instance - 1..instance);
            }
        }
        triangles
    }
}
