//! The terrain beyond the active region, on the GPU. Each node keeps a block in two atlas textures while it is shown.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, UVec2, Vec4};
use wgpu::BindingResource::TextureView;
use wgpu::TextureFormat;

use super::terrain::patch_meshes::add_grid;
use crate::lava::Area;
use crate::render::Gpu;
use crate::render::gpu::context::GpuContext;
use crate::render::gpu::device::TextureSpec;
use crate::render::gpu::pipelines::{PipelineCache, PipelineKey};
use crate::render::gpu::vertex_formats::FarNodeInstance;
use crate::render::profile::RenderProfile;
use crate::store::pyramid::{CELLS, TEXELS};
use crate::view::{Bounds, FarNode, FarNodeSet, Frustum, ResidentTiles};
use crate::world::Sheet;

const BLOCKS_PER_SIDE: usize = FarNodeSet::MAX_NODES.isqrt();
/// The textures grow by this many rows of blocks.
const ATLAS_GROWTH_ROWS: usize = 2;
/// How many cells a triangle spans at full quality, and in a draft.
const STRIDES: [u32; 2] = [1, 4];
/// The height of a skirt that is not needed. It is above all terrain.
const NO_SKIRT: f32 = 1e9;
/// How far a skirt extends below its neighbours, in metres.
const SKIRT_OVERLAP: f64 = 2.0;

/// Created when far terrain first appears, which on a small map is never.
struct FarAtlas {
    blocks: usize,
    corners: wgpu::TextureView,
    texels: wgpu::TextureView,
    bind_group: wgpu::BindGroup,
    indices: wgpu::Buffer,
    /// The range of `indices` for each of [`STRIDES`].
    grids: [Range<u32>; 2],
}

struct UploadedFarNode {
    node: Arc<FarNode>,
    block: usize,
    skirt: [f32; 4],
}

#[derive(Default)]
pub(crate) struct FarRenderer {
    /// Increases whenever what is drawn changes.
    pub revision: u64,
    /// The heights down to which the active region's own skirts hang.
    pub region_skirt: Vec4,
    atlas: Option<FarAtlas>,
    nodes: Vec<UploadedFarNode>,
    /// What the skirts were computed for: the active region, the map, and the region's minimum height.
    skirt_inputs: Option<(Area, Area, Option<f64>)>,
}

fn block_corner(block: usize) -> [u32; 2] {
    [block % BLOCKS_PER_SIDE, block / BLOCKS_PER_SIDE].map(|blocks| blocks as u32)
}

impl FarAtlas {
    fn new(nodes: usize, gpu: &Gpu, pipelines: &PipelineCache) -> Self {
        let rows = nodes.div_ceil(BLOCKS_PER_SIDE).max(1).next_multiple_of(ATLAS_GROWTH_ROWS);
        let atlas = |label, side: usize, format| {
            TextureSpec::sampled(label, UVec2::new(BLOCKS_PER_SIDE as u32, rows as u32) * side as u32, format)
        };
        let corners = atlas("far corners", CELLS + 1, TextureFormat::Rgba32Float).create(gpu);
        let texels =
            TextureSpec { layers: 4, ..atlas("far texels", TEXELS, TextureFormat::Rgba8Unorm) }.create(gpu);
        let mut indices = Vec::new();
        // An extra ring of cells around the node forms its skirt.
        let grids = STRIDES.map(|stride| add_grid((CELLS as u32 / stride + 2) as u16, &mut indices));
        Self {
            bind_group: gpu
                .bind_group(&pipelines.layouts.far, &[TextureView(&corners), TextureView(&texels)]),
            indices: gpu.create_buffer("far grids", wgpu::BufferUsages::INDEX, &indices),
            blocks: rows * BLOCKS_PER_SIDE,
            corners,
            texels,
            grids,
        }
    }

    fn upload(&self, node: &FarNode, block: usize, gpu: &Gpu) {
        let origin = |side: usize, z| {
            let [x, y] = block_corner(block).map(|blocks| blocks * side as u32);
            wgpu::Origin3d { x, y, z }
        };
        let at = wgpu::TexelCopyTextureInfo {
            origin: origin(CELLS + 1, 0),
            ..self.corners.texture().as_image_copy()
        };
        gpu.write_texture(at, CELLS as u32 + 1, &node.corners);
        for (layer, texels) in (0..).zip(&node.texels).take(if node.has_underside { 4 } else { 2 }) {
            let at = wgpu::TexelCopyTextureInfo {
                origin: origin(TEXELS, layer),
                ..self.texels.texture().as_image_copy()
            };
            gpu.write_texture(at, TEXELS as u32, texels);
        }
    }
}

/// The skirt heights for the west, south, east and north sides. Each is below all the `terrain` that touches that side.
/// The map's edge has no skirt.
fn skirt_heights(area: Area, map: Area, terrain: &[(Area, f64)]) -> [f32; 4] {
    let Area { min, max } = area;
    let sides = [
        (min, max.with_x(min.x)),
        (min, max.with_y(min.y)),
        (min.with_x(max.x), max),
        (min.with_y(max.y), max),
    ];
    sides.map(|(min, max)| {
        let is_inland = map.expanded(-1.0).contains(min.midpoint(max));
        if !is_inland {
            return NO_SKIRT;
        }
        let touching = terrain
            .iter()
            .filter(|(other, _)| *other != area && other.intersection(Area { min, max }).is_some());
        touching.map(|(_, min_height)| (min_height - SKIRT_OVERLAP) as f32).fold(NO_SKIRT, f32::min)
    })
}

impl FarRenderer {
    /// A node stands in for a tile of the active region until that tile is loaded. `min_height` is that of the region's
    /// terrain.
    pub fn update(
        &mut self,
        far: Option<&FarNodeSet>,
        resident: &ResidentTiles,
        min_height: Option<f64>,
        gpu: &Gpu,
        pipelines: &PipelineCache,
    ) {
        let region = resident.region.area();
        let map = resident.grid.area();
        let is_stand_in = |node: &FarNode| {
            node.id.level == 0
                && node
                    .id
                    .south_west_tile
                    .neighbourhood()
                    .any(|tile| resident.grid.stores_tile(tile) && resident.get(tile).is_none())
        };
        let nodes = far
            .iter()
            .flat_map(|far| &far.nodes)
            .filter(|node| node.has_land && map.contains_area(node.area()));
        let nodes = Vec::from_iter(
            nodes.filter(|node| !node.id.intersects(region) || is_stand_in(node)).take(FarNodeSet::MAX_NODES),
        );
        let min_height = min_height.map(|min_height| (min_height / 16.0).floor() * 16.0);
        let is_same = nodes
            .iter()
            .map(|node| Arc::as_ptr(node))
            .eq(self.nodes.iter().map(|uploaded| Arc::as_ptr(&uploaded.node)));
        if is_same && (nodes.is_empty() || self.skirt_inputs == Some((region, map, min_height))) {
            return;
        }
        if self.atlas.take_if(|atlas| atlas.blocks < nodes.len()).is_some() {
            self.nodes.clear();
        }
        let atlas = self.atlas.get_or_insert_with(|| FarAtlas::new(nodes.len(), gpu, pipelines));
        let kept = Vec::from_iter(nodes.iter().map(|node| {
            self.nodes
                .iter()
                .find(|uploaded| Arc::ptr_eq(&uploaded.node, node))
                .map(|uploaded| uploaded.block)
        }));
        let mut free = (0..atlas.blocks).filter(|&block| !kept.contains(&Some(block)));
        let all_terrain = Vec::from_iter(
            nodes
                .iter()
                .map(|node| (node.area(), node.bounds.min.z))
                .chain(min_height.map(|min_height| (region, min_height))),
        );
        let assign_block = |(node, kept): (&&Arc<FarNode>, &Option<usize>)| {
            let block = kept.or_else(|| free.next().inspect(|&block| atlas.upload(node, block, gpu)))?;
            Some(UploadedFarNode {
                node: Arc::clone(node),
                block,
                skirt: skirt_heights(node.area(), map, &all_terrain),
            })
        };
        self.nodes = nodes.iter().zip(&kept).filter_map(assign_block).collect();
        self.region_skirt = skirt_heights(region, map, &all_terrain).into();
        self.skirt_inputs = Some((region, map, min_height));
        self.revision += 1;
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    pub fn nodes(&self) -> impl Iterator<Item = &FarNode> {
        self.nodes.iter().map(|uploaded| &*uploaded.node)
    }

    /// Returns the number of triangles.
    pub fn draw(
        &self,
        eye: DVec3,
        frustum: &Frustum,
        profile: &RenderProfile,
        context: &GpuContext,
        pass: &mut wgpu::RenderPass,
    ) -> usize {
        let Some(atlas) = &self.atlas else { return 0 };
        let samples = profile.msaa_samples;
        let detail = usize::from(!profile.high_quality);
        let instance = |UploadedFarNode { node, block, skirt }: &UploadedFarNode, sheet: Sheet| {
            let corner = node.id.area().min;
            let cell = node.id.side_metres() / CELLS as f64;
            let [first, last] =
                [node.area().min, node.area().max].map(|position| ((position - corner) / cell).as_uvec2());
            FarNodeInstance {
                corner_and_cell: (corner - eye.truncate()).extend(cell).as_vec3().into(),
                skirt: *skirt,
                cell_bounds: [first.x, first.y, last.x, last.y],
                block: block_corner(*block),
                stride_sheet_level: [STRIDES[detail], sheet as u32, node.id.level],
            }
        };
        let is_visible = |UploadedFarNode { node, skirt, .. }: &&UploadedFarNode| {
            let min_height =
                skirt.iter().fold(node.bounds.min.z, |min_height, &foot| min_height.min(foot.into()));
            frustum.intersects(Bounds { min: node.bounds.min.with_z(min_height), ..node.bounds })
        };
        let mut whole = Vec::new();
        let mut cut = Vec::new();
        for uploaded in self.nodes.iter().filter(is_visible) {
            let list = if uploaded.node.has_gaps { &mut cut } else { &mut whole };
            list.push(instance(uploaded, Sheet::Ground));
            if uploaded.node.has_underside {
                cut.push(instance(uploaded, Sheet::Underside));
            }
        }
        pass.set_bind_group(2, &atlas.bind_group, &[]);
        pass.set_index_buffer(atlas.indices.slice(..), wgpu::IndexFormat::Uint16);
        for (cut, instances) in
            [(false, &whole), (true, &cut)].into_iter().filter(|(_, instances)| !instances.is_empty())
        {
            pass.set_pipeline(&context.pipelines.get(PipelineKey::Far { cut, samples }));
            context.set_instances(instances, pass);
            pass.draw_indexed(atlas.grids[detail].clone(), 0, 0..instances.len() as u32);
        }
        (whole.len() + cut.len()) * atlas.grids[detail].len() / 3
    }
}
