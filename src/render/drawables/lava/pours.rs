//! The pours in the active region at one moment: a texture for each, drawn through a mesh of square blocks.

use std::ops::Range;

use glam::{DVec3, IVec2, UVec2};
use half::f16;
use half::slice::HalfFloatSliceExt;
use wgpu::BindingResource::{Sampler, TextureView};

use crate::lava::{Area, BLOCK_SIDE, Pour};
use crate::render::drawables::terrain::patch_meshes::add_grid;
use crate::render::gpu::context::GpuContext;
use crate::render::gpu::device::TextureSpec;
use crate::render::gpu::pipelines::{HDR_FORMAT, PipelineKey};
use crate::render::gpu::vertex_formats::PourBlockInstance;
use crate::render::{Gpu, Scene};
use crate::view::{ActiveRegion, Bounds, Camera, Frustum, PourGrid};

/// The quads along a block's side, at each level of detail. The maps use the first.
const QUADS: [u16; 5] = [1, 4, 8, 16, 48];
/// A quad of the surface spans about this many pixels.
const QUAD_PIXELS: f64 = 7.0;
/// A texture grows by this many texels at a time.
const GROWTH: u32 = 128;
/// No pour stands higher above the ground, in metres.
const MAX_DEPTH: f64 = 32.0;

struct GpuPour {
    /// What it shows: the pour, the time, the index of its look, and the terrain's revision.
    source: (Pour, f64, usize, u64),
    texture: wgpu::TextureView,
    bind_group: wgpu::BindGroup,
    /// The texture's first cell.
    corner: IVec2,
    /// Each block's south-west cell, and the ground's height there if it has a surface to draw.
    blocks: Vec<(IVec2, Option<f64>)>,
}

pub(crate) struct GpuPours {
    /// Increases whenever they change.
    pub revision: u64,
    list: Vec<GpuPour>,
    indices: wgpu::Buffer,
    grids: [Range<u32>; QUADS.len()],
}

fn block_area(corner: IVec2) -> Area {
    Area { min: corner.as_dvec2(), max: (corner + BLOCK_SIDE).as_dvec2() }
}

impl GpuPour {
    fn new(
        source: (Pour, f64, usize, u64),
        old: Option<Self>,
        scene: &Scene,
        context: &GpuContext,
    ) -> Option<Self> {
        let GpuContext { gpu, samplers, pipelines, .. } = context;
        let ground = scene.resident.ground();
        let grid = PourGrid::of(&source.0, source.1, scene.resident.region.area(), ground)?;
        let size = grid.size.as_uvec2();
        let fits =
            |old: &Self| old.texture.texture().width() >= size.x && old.texture.texture().height() >= size.y;
        let (texture, bind_group) =
            old.filter(fits).map(|old| (old.texture, old.bind_group)).unwrap_or_else(|| {
                let size = UVec2::map(size, |texels| texels.next_multiple_of(GROWTH));
                let texture =
                    TextureSpec { layers: 3, ..TextureSpec::sampled("pour", size, HDR_FORMAT) }.create(gpu);
                let resources = [TextureView(&texture), Sampler(&samplers.clamped)];
                (texture.clone(), gpu.bind_group(&pipelines.layouts.pour, &resources))
            });
        let mut halves = vec![f16::ZERO; 4 * size.element_product() as usize];
        for (z, layer) in (0..).zip(&grid.layers) {
            halves.convert_from_f32_slice(bytemuck::cast_slice(layer));
            let origin = wgpu::Origin3d { x: 0, y: 0, z };
            gpu.write_texture(
                wgpu::TexelCopyTextureInfo { origin, ..texture.texture().as_image_copy() },
                size.x,
                &halves,
            );
        }
        let height =
            |block| ground.height(block_area(block).centre()).ok().filter(|_| grid.has_surface(block));
        let blocks = grid.blocks.iter().map(|&block| (block, height(block))).collect();
        Some(Self { source, texture, bind_group, corner: grid.corner, blocks })
    }

    fn instance(&self, block: IVec2, level: usize, region: ActiveRegion) -> PourBlockInstance {
        PourBlockInstance {
            corners: [(block.as_dvec2() - region.south_west()).as_vec2(), (block - self.corner).as_vec2()],
            look_and_quads: [self.source.2 as u32, QUADS[level].into()],
        }
    }
}

impl GpuPours {
    pub fn new(gpu: &Gpu) -> Self {
        let mut indices = Vec::new();
        let grids = QUADS.map(|quads| add_grid(quads, &mut indices));
        let indices = gpu.create_buffer("pour grids", wgpu::BufferUsages::INDEX, &indices);
        Self { revision: 0, list: Vec::new(), indices, grids }
    }

    pub fn update(&mut self, scene: &Scene, terrain_revision: u64, context: &GpuContext) {
        let mut old = std::mem::take(&mut self.list);
        let mut has_changed = false;
        for pour in scene.pours_in(scene.resident.region.area()) {
            // Its front goes on dimming for a moment after it has stopped.
            let seconds = scene.arena_seconds.min(pour.end_time() + PourGrid::SETTLING_SECONDS);
            let source = (pour.clone(), seconds, scene.contents.look_index(pour.look), terrain_revision);
            let before = old.iter().position(|old| old.source.0.id == pour.id).map(|index| old.remove(index));
            if before.as_ref().is_some_and(|before| before.source == source) {
                self.list.extend(before);
            } else {
                has_changed |= before.is_some();
                self.list
                    .extend(GpuPour::new(source, before, scene, context).inspect(|_| has_changed = true));
            }
        }
        self.revision += u64::from(has_changed || !old.is_empty());
    }

    /// The look and the bounds of each block that has lava.
    pub fn bounds(&self, terrain: Bounds) -> impl Iterator<Item = (usize, Bounds)> {
        self.list.iter().flat_map(move |pour| {
            pour.blocks.iter().filter(|(_, height)| height.is_some()).map(move |&(block, _)| {
                let Area { min, max } = block_area(block);
                (
                    pour.source.2,
                    Bounds { min: min.extend(terrain.min.z), max: max.extend(terrain.max.z + MAX_DEPTH) },
                )
            })
        })
    }

    /// Draws every block as one quad, for a top-down map.
    pub fn draw_flat(
        &self,
        pipeline: PipelineKey,
        region: ActiveRegion,
        context: &GpuContext,
        pass: &mut wgpu::RenderPass,
    ) {
        self.draw(pipeline, |_, _| Some(0), region, context, pass);
    }

    /// The level of detail of a block's surface in a view so many pixels high, or `None` if it is out of view.
    pub fn surface_level(
        camera: Camera,
        rows: u32,
        frustum: &Frustum,
        terrain: Bounds,
    ) -> impl Fn(IVec2, Option<f64>) -> Option<usize> {
        move |block, height| {
            let area = block_area(block);
            let nearest: DVec3 = camera.eye.truncate().clamp(area.min, area.max).extend(height?);
            let quads = f64::from(BLOCK_SIDE) / (QUAD_PIXELS * camera.pixel_metres(nearest, rows));
            let bounds = Bounds {
                min: area.min.extend(terrain.min.z),
                max: area.max.extend(terrain.max.z + MAX_DEPTH),
            };
            let level = QUADS.iter().position(|&count| f64::from(count) >= quads).unwrap_or(QUADS.len() - 1);
            frustum.intersects(bounds).then_some(level.max(1))
        }
    }

    pub fn draw(
        &self,
        pipeline: PipelineKey,
        level_of: impl Fn(IVec2, Option<f64>) -> Option<usize>,
        region: ActiveRegion,
        context: &GpuContext,
        pass: &mut wgpu::RenderPass,
    ) {
        for pour in &self.list {
            let mut blocks = Vec::from_iter(
                pour.blocks.iter().filter_map(|&(block, height)| Some((level_of(block, height)?, block))),
            );
            blocks.sort_by_key(|&(level, _)| level);
            for batch in blocks.chunk_by(|a, b| a.0 == b.0) {
                pass.set_pipeline(&context.pipelines.get(pipeline));
                pass.set_bind_group(2, &pour.bind_group, &[]);
                pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
                context.set_instances(
                    &Vec::from_iter(batch.iter().map(|&(level, block)| pour.instance(block, level, region))),
                    pass,
                );
                pass.draw_indexed(self.grids[batch[0].0].clone(), 0, 0..batch.len() as u32);
            }
        }
    }
}
