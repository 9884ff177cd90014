//! One small grid of triangles for each level of detail. Patches are instances of them.

use std::ops::Range;

use super::lod::{self, PatchDraw};
use crate::render::gpu::context::GpuContext;
use crate::render::gpu::pipelines::{PipelineKey, ShaderVariant};
use crate::render::{DrawStats, Gpu};
use crate::world::SampleStep;

pub(crate) struct PatchMeshes {
    indices: wgpu::Buffer,
    levels: Vec<Range<u32>>,
    /// The number of cells along a side of the finest grid.
    cells: u16,
}

/// Adds the triangles of a square grid of cells, and returns their range in `indices`.
pub(crate) fn add_grid(cells: u16, indices: &mut Vec<u16>) -> Range<u32> {
    let start = indices.len() as u32;
    for south_west in (0..cells).flat_map(|y| (0..cells).map(move |x| y * (cells + 1) + x)) {
        let north_east = south_west + cells + 2;
        indices.extend([south_west, south_west + 1, north_east, south_west, north_east, north_east - 1]);
    }
    start..indices.len() as u32
}

fn batches(draws: &[PatchDraw]) -> impl Iterator<Item = &[PatchDraw]> {
    draws.chunk_by(|a, b| (a.level, a.variant) == (b.level, b.variant))
}

fn set_instances(draws: &[PatchDraw], context: &GpuContext, pass: &mut wgpu::RenderPass) {
    let instances: Vec<_> = draws.iter().map(|draw| draw.instance).collect();
    context.set_instances(&instances, pass);
}

impl PatchMeshes {
    pub fn new(gpu: &Gpu, step: SampleStep) -> Self {
        let mut indices = Vec::new();
        let cells = step.patch_side() as u16;
        let levels =
            (0..lod::level_count(step)).map(|level| add_grid(cells >> level, &mut indices)).collect();
        Self { indices: gpu.create_buffer("grids", wgpu::BufferUsages::INDEX, &indices), levels, cells }
    }

    pub fn draw_stats(&self, draws: &[PatchDraw]) -> DrawStats {
        DrawStats {
            triangles: draws.iter().map(|draw| self.levels[draw.level].len() / 3).sum(),
            draw_calls: batches(draws).count(),
        }
    }

    /// Draws the skirts under these patches' edges. The caller sets the pipeline.
    pub fn draw_skirts(&self, context: &GpuContext, pass: &mut wgpu::RenderPass, draws: &[PatchDraw]) {
        set_instances(draws, context, pass);
        for (index, draw) in (0..).zip(draws) {
            pass.draw(0..4 * 6 * u32::from(self.cells >> draw.level), index..index + 1);
        }
    }

    /// Returns the number of triangles.
    pub fn draw(
        &self,
        context: &GpuContext,
        pass: &mut wgpu::RenderPass,
        draws: &[PatchDraw],
        pipeline_for: impl Fn(ShaderVariant) -> PipelineKey,
    ) -> usize {
        if draws.is_empty() {
            return 0;
        }
        set_instances(draws, context, pass);
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        let mut first = 0;
        let mut triangles = 0;
        for batch in batches(draws) {
            let indices = self.levels[batch[0].level].clone();
            triangles += batch.len() * indices.len() / 3;
            pass.set_pipeline(&context.pipelines.get(pipeline_for(batch[0].variant)));
            pass.draw_indexed(indices, 0, first..first + batch.len() as u32);
            first += batch.len() as u32;
        }
        triangles
    }
}
