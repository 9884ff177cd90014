//! The land beyond the window on the GPU. Each node has a block of two textures for as long as it is shown.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, UVec2, Vec4};
use wgpu::BindingResource::TextureView;
use wgpu::TextureFormat;

use super::terrain::patch_meshes::add_grid;
use crate::lava::Area;
use crate::render::Gpu;
use crate::render::gpu::device::TextureSpec;
use crate::render::gpu::pipelines::{PipelineCache, PipelineKey};
use crate::render::profile::RenderProfile;
use crate::render::renderer::RenderResources;
use crate::store::pyramid::{CELLS, TEXELS};
use crate::view::{Bounds, FarNode, FarNodeSet, Frustum, ResidentTiles};
use crate::world::Sheet;

const BLOCKS_PER_SIDE: usize = FarNodeSet::MAX_NODES.isqrt();
/// The textures grow by this many rows of blocks.
const ATLAS_GROWTH_ROWS: usize = 2;
/// How many cells a triangle spans in a full picture, and in a quick one.
const STRIDES: [u32; 2] = [1, 4];
/// For a skirt that is not wanted: it is above all land.
const NO_SKIRT: f32 = 1e9;
/// The metres that a skirt reaches below its neighbours.
const SKIRT_OVERLAP: f64 = 2.0;

/// `FarNode` in `shaders/far.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct FarNodeInstance {
    corner_and_cell: [f32; 3],
    skirt: [f32; 4],
    cell_bounds: [u32; 4],
    block: [u32; 2],
    stride_sheet_level: [u32; 3],
}

impl FarNodeInstance {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 5] =
        wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x4, 2 => Uint32x4, 3 => Uint32x2, 4 => Uint32x3];
}

/// Made when there is first any far land, which a small map never has.
struct FarAtlas {
    blocks: usize,
    corners: wgpu::TextureView,
    texels: wgpu::TextureView,
    bind_group: wgpu::BindGroup,
    indices: wgpu::Buffer,
    /// For each stride.
    grids: [Range<u32>; 2],
}

struct UploadedFarNode {
    node: Arc<FarNode>,
    block: usize,
    skirt: [f32; 4],
}

#[derive(Default)]
pub(crate) struct FarRenderer {
    /// Counts the changes of what is drawn.
    pub revision: u64,
    /// What the window's own edges hang down to.
    pub region_skirt: Vec4,
    atlas: Option<FarAtlas>,
    nodes: Vec<UploadedFarNode>,
    /// The window, the map and the window's lowest land that the skirts are cut for.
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
        // A ring of cells round the node's own is its skirt.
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

/// For the west, south, east and north: below all the `land` that touches that side, if it is not the map's edge.
fn skirt_heights(area: Area, map: Area, land: &[(Area, f64)]) -> [f32; 4] {
    let Area { min, max } = area;
    let sides = [
        (min, max.with_x(min.x)),
        (min, max.with_y(min.y)),
        (min.with_x(max.x), max),
        (min.with_y(max.y), max),
    ];
    sides.map(|(min, max)| {
        let touching = land
            .iter()
            .filter(|(other, _)| *other != area && other.intersection(Area { min, max }).is_some());
        let is_inland = map.expanded(-1.0).contains(min.midpoint(max));
        touching
            .map(|(_, lowest)| (lowest - SKIRT_OVERLAP) as f32)
            .filter(|_| is_inland)
            .fold(NO_SKIRT, f32::min)
    })
}

impl FarRenderer {
    /// A node stands in for a tile of the window until that is loaded. `lowest` is the window's land's.
    pub fn update(
        &mut self,
        far: Option<&FarNodeSet>,
        land: &ResidentTiles,
        lowest: Option<f64>,
        gpu: &Gpu,
        pipelines: &PipelineCache,
    ) {
        let (window, map) = (land.region.area(), land.grid.area());
        let is_awaited = |node: &FarNode| {
            node.id.level == 0
                && node
                    .id
                    .first
                    .neighbourhood()
                    .any(|tile| land.grid.stores_tile(tile) && land.get(tile).is_none())
        };
        let nodes = far
            .iter()
            .flat_map(|far| &far.nodes)
            .filter(|node| node.has_land && map.contains_area(node.area()));
        let nodes = Vec::from_iter(
            nodes.filter(|node| !node.id.intersects(window) || is_awaited(node)).take(FarNodeSet::MAX_NODES),
        );
        let lowest = lowest.map(|lowest| (lowest / 16.0).floor() * 16.0);
        let is_same = nodes
            .iter()
            .map(|node| Arc::as_ptr(node))
            .eq(self.nodes.iter().map(|shown| Arc::as_ptr(&shown.node)));
        if is_same && (nodes.is_empty() || self.skirt_inputs == Some((window, map, lowest))) {
            return;
        }
        if self.atlas.take_if(|textures| textures.blocks < nodes.len()).is_some() {
            self.nodes.clear();
        }
        let textures = self.atlas.get_or_insert_with(|| FarAtlas::new(nodes.len(), gpu, pipelines));
        let kept = Vec::from_iter(nodes.iter().map(|node| {
            self.nodes.iter().find(|shown| Arc::ptr_eq(&shown.node, node)).map(|shown| shown.block)
        }));
        let mut free = (0..textures.blocks).filter(|&block| !kept.contains(&Some(block)));
        let all_land = Vec::from_iter(
            nodes
                .iter()
                .map(|node| (node.area(), node.bounds.min.z))
                .chain(lowest.map(|lowest| (window, lowest))),
        );
        let show = |(node, kept): (&&Arc<FarNode>, &Option<usize>)| {
            let block = kept.or_else(|| free.next().inspect(|&block| textures.upload(node, block, gpu)))?;
            Some(UploadedFarNode {
                node: Arc::clone(node),
                block,
                skirt: skirt_heights(node.area(), map, &all_land),
            })
        };
        self.nodes = nodes.iter().zip(&kept).filter_map(show).collect();
        (self.region_skirt, self.skirt_inputs) =
            (skirt_heights(window, map, &all_land).into(), Some((window, map, lowest)));
        self.revision += 1;
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    pub fn has_visible_lava(&self, frustum: &Frustum) -> bool {
        self.nodes.iter().any(|UploadedFarNode { node, .. }| node.has_lava && frustum.intersects(node.bounds))
    }

    /// Returns the number of triangles.
    pub fn draw(
        &self,
        eye: DVec3,
        frustum: &Frustum,
        profile: &RenderProfile,
        RenderResources { gpu, pipelines, .. }: &RenderResources,
        pass: &mut wgpu::RenderPass,
    ) -> usize {
        let (Some(textures), samples, detail) =
            (&self.atlas, profile.msaa_samples, usize::from(!profile.high_quality))
        else {
            return 0;
        };
        let instance = |UploadedFarNode { node, block, skirt }: &UploadedFarNode, sheet: Sheet| {
            let (corner, cell) = (node.id.area().min, node.id.side_metres() / CELLS as f64);
            let [first, last] =
                [node.area().min, node.area().max].map(|place| ((place - corner) / cell).as_uvec2());
            FarNodeInstance {
                corner_and_cell: (corner - eye.truncate()).extend(cell).as_vec3().into(),
                skirt: *skirt,
                cell_bounds: [first.x, first.y, last.x, last.y],
                block: block_corner(*block),
                stride_sheet_level: [STRIDES[detail], sheet as u32, node.id.level],
            }
        };
        let is_seen = |UploadedFarNode { node, skirt, .. }: &&UploadedFarNode| {
            let lowest = skirt.iter().fold(node.bounds.min.z, |lowest, &foot| lowest.min(foot.into()));
            frustum.intersects(Bounds { min: node.bounds.min.with_z(lowest), ..node.bounds })
        };
        let (mut whole, mut cut) = (Vec::new(), Vec::new());
        for shown in self.nodes.iter().filter(is_seen) {
            if shown.node.has_gaps { &mut cut } else { &mut whole }.push(instance(shown, Sheet::Ground));
            cut.extend(shown.node.has_underside.then(|| instance(shown, Sheet::Underside)));
        }
        pass.set_bind_group(2, &textures.bind_group, &[]);
        pass.set_index_buffer(textures.indices.slice(..), wgpu::IndexFormat::Uint16);
        for (cut, instances) in
            [(false, &whole), (true, &cut)].into_iter().filter(|(_, instances)| !instances.is_empty())
        {
            pass.set_pipeline(&pipelines.get(PipelineKey::Far { cut, samples }));
            pass.set_vertex_buffer(
                0,
                gpu.create_buffer("far nodes", wgpu::BufferUsages::VERTEX, instances).slice(..),
            );
            pass.draw_indexed(textures.grids[detail].clone(), 0, 0..instances.len() as u32);
        }
        (whole.len() + cut.len()) * textures.grids[detail].len() / 3
    }
}
