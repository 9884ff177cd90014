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
use crate::render::gpu::pipelines::{Pipeline, Pipelines};
use crate::render::profile::Profile;
use crate::render::renderer::Shared;
use crate::store::pyramid::{CELLS, TEXELS};
use crate::view::{Bounds, FarLand, FarNode, Frustum, Resident};
use crate::world::Sheet;

const BLOCKS_PER_SIDE: usize = FarLand::MOST_NODES.isqrt();
/// The textures grow by this many rows of blocks.
const ROWS_AT_ONCE: usize = 2;
/// How many cells a triangle spans in a full picture, and in a quick one.
const STRIDES: [u32; 2] = [1, 4];
/// For a skirt that is not wanted: it is above all land.
const NO_SKIRT: f32 = 1e9;
/// The metres that a skirt reaches below its neighbours.
const OVERLAP: f64 = 2.0;

/// `FarNode` in `shaders/far.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Instance {
    corner_and_cell: [f32; 3],
    skirt: [f32; 4],
    on_the_map: [u32; 4],
    block: [u32; 2],
    stride_sheet_level: [u32; 3],
}

impl Instance {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 5] =
        wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x4, 2 => Uint32x4, 3 => Uint32x2, 4 => Uint32x3];
}

/// Made when there is first any far land, which a small map never has.
struct Textures {
    blocks: usize,
    corners: wgpu::TextureView,
    texels: wgpu::TextureView,
    group: wgpu::BindGroup,
    indices: wgpu::Buffer,
    /// For each stride.
    grids: [Range<u32>; 2],
}

struct Shown {
    node: Arc<FarNode>,
    block: usize,
    skirt: [f32; 4],
}

#[derive(Default)]
pub(crate) struct Far {
    /// Counts the changes of what is drawn.
    pub revision: u64,
    /// What the window's own edges hang down to.
    pub hem: Vec4,
    textures: Option<Textures>,
    shown: Vec<Shown>,
    /// The window, the map and the window's lowest land that the skirts are cut for.
    fitted: Option<(Area, Area, Option<f64>)>,
}

fn block_corner(block: usize) -> [u32; 2] {
    [block % BLOCKS_PER_SIDE, block / BLOCKS_PER_SIDE].map(|blocks| blocks as u32)
}

impl Textures {
    fn new(nodes: usize, gpu: &Gpu, pipelines: &Pipelines) -> Self {
        let rows = nodes.div_ceil(BLOCKS_PER_SIDE).max(1).next_multiple_of(ROWS_AT_ONCE);
        let atlas = |label, side: usize, format| {
            TextureSpec::uploaded(
                label,
                UVec2::new(BLOCKS_PER_SIDE as u32, rows as u32) * side as u32,
                format,
            )
        };
        let corners = atlas("far corners", CELLS + 1, TextureFormat::Rgba32Float).create(gpu);
        let texels =
            TextureSpec { layers: 4, ..atlas("far texels", TEXELS, TextureFormat::Rgba8Unorm) }.create(gpu);
        let mut indices = Vec::new();
        // A ring of cells round the node's own is its skirt.
        let grids = STRIDES.map(|stride| add_grid((CELLS as u32 / stride + 2) as u16, &mut indices));
        Self {
            group: gpu.bind(&pipelines.layouts.far, &[TextureView(&corners), TextureView(&texels)]),
            indices: gpu.buffer("far grids", wgpu::BufferUsages::INDEX, &indices),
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
        gpu.write(at, CELLS as u32 + 1, &node.corners);
        for (layer, texels) in (0..).zip(&node.texels).take(if node.has_underside { 4 } else { 2 }) {
            let at = wgpu::TexelCopyTextureInfo {
                origin: origin(TEXELS, layer),
                ..self.texels.texture().as_image_copy()
            };
            gpu.write(at, TEXELS as u32, texels);
        }
    }
}

/// For the west, south, east and north: below all the `land` that touches that side, if it is not the map's edge.
fn skirt_of(area: Area, map: Area, land: &[(Area, f64)]) -> [f32; 4] {
    let Area { min, max } = area;
    let sides = [
        (min, max.with_x(min.x)),
        (min, max.with_y(min.y)),
        (min.with_x(max.x), max),
        (min.with_y(max.y), max),
    ];
    sides.map(|(min, max)| {
        let touching =
            land.iter().filter(|(other, _)| *other != area && other.overlap(Area { min, max }).is_some());
        let is_inland = map.grown(-1.0).contains(min.midpoint(max));
        touching.map(|(_, lowest)| (lowest - OVERLAP) as f32).filter(|_| is_inland).fold(NO_SKIRT, f32::min)
    })
}

impl Far {
    /// A node stands in for a tile of the window until that is loaded. `lowest` is the window's land's.
    pub fn update(
        &mut self,
        far: Option<&FarLand>,
        land: &Resident,
        lowest: Option<f64>,
        gpu: &Gpu,
        pipelines: &Pipelines,
    ) {
        let (window, map) = (land.window.area(), land.grid.area());
        let is_awaited = |node: &FarNode| {
            node.id.level == 0
                && node
                    .id
                    .first
                    .neighbourhood()
                    .any(|tile| land.grid.stores_tile(tile) && land.get(tile).is_none())
        };
        let nodes =
            far.iter().flat_map(|far| &far.nodes).filter(|node| node.has_land && map.holds(node.area()));
        let nodes = Vec::from_iter(
            nodes.filter(|node| !node.id.reaches(window) || is_awaited(node)).take(FarLand::MOST_NODES),
        );
        let lowest = lowest.map(|lowest| (lowest / 16.0).floor() * 16.0);
        let is_same = nodes
            .iter()
            .map(|node| Arc::as_ptr(node))
            .eq(self.shown.iter().map(|shown| Arc::as_ptr(&shown.node)));
        if is_same && (nodes.is_empty() || self.fitted == Some((window, map, lowest))) {
            return;
        }
        if self.textures.take_if(|textures| textures.blocks < nodes.len()).is_some() {
            self.shown.clear();
        }
        let textures = self.textures.get_or_insert_with(|| Textures::new(nodes.len(), gpu, pipelines));
        let kept = Vec::from_iter(nodes.iter().map(|node| {
            self.shown.iter().find(|shown| Arc::ptr_eq(&shown.node, node)).map(|shown| shown.block)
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
            Some(Shown { node: Arc::clone(node), block, skirt: skirt_of(node.area(), map, &all_land) })
        };
        self.shown = nodes.iter().zip(&kept).filter_map(show).collect();
        (self.hem, self.fitted) = (skirt_of(window, map, &all_land).into(), Some((window, map, lowest)));
        self.revision += 1;
    }

    pub fn is_empty(&self) -> bool {
        self.shown.is_empty()
    }

    pub fn shows_lava(&self, frustum: &Frustum) -> bool {
        self.shown.iter().any(|Shown { node, .. }| node.has_lava && frustum.sees(node.bounds))
    }

    /// Returns the number of triangles.
    pub fn draw(
        &self,
        eye: DVec3,
        frustum: &Frustum,
        profile: &Profile,
        Shared { gpu, pipelines, .. }: &Shared,
        pass: &mut wgpu::RenderPass,
    ) -> usize {
        let (Some(textures), samples, detail) = (&self.textures, profile.samples, usize::from(!profile.fine))
        else {
            return 0;
        };
        let instance = |Shown { node, block, skirt }: &Shown, sheet: Sheet| {
            let (corner, cell) = (node.id.area().min, node.id.metres() / CELLS as f64);
            let [first, last] =
                [node.area().min, node.area().max].map(|place| ((place - corner) / cell).as_uvec2());
            Instance {
                corner_and_cell: (corner - eye.truncate()).extend(cell).as_vec3().into(),
                skirt: *skirt,
                on_the_map: [first.x, first.y, last.x, last.y],
                block: block_corner(*block),
                stride_sheet_level: [STRIDES[detail], sheet as u32, node.id.level],
            }
        };
        let is_seen = |Shown { node, skirt, .. }: &&Shown| {
            let lowest = skirt.iter().fold(node.bounds.min.z, |lowest, &foot| lowest.min(foot.into()));
            frustum.sees(Bounds { min: node.bounds.min.with_z(lowest), ..node.bounds })
        };
        let (mut whole, mut cut) = (Vec::new(), Vec::new());
        for shown in self.shown.iter().filter(is_seen) {
            if shown.node.has_gaps { &mut cut } else { &mut whole }.push(instance(shown, Sheet::Ground));
            cut.extend(shown.node.has_underside.then(|| instance(shown, Sheet::Underside)));
        }
        pass.set_bind_group(2, &textures.group, &[]);
        pass.set_index_buffer(textures.indices.slice(..), wgpu::IndexFormat::Uint16);
        for (cut, instances) in
            [(false, &whole), (true, &cut)].into_iter().filter(|(_, instances)| !instances.is_empty())
        {
            pass.set_pipeline(&pipelines.get(Pipeline::Far { cut, samples }));
            pass.set_vertex_buffer(
                0,
                gpu.buffer("far nodes", wgpu::BufferUsages::VERTEX, instances).slice(..),
            );
            pass.draw_indexed(textures.grids[detail].clone(), 0, 0..instances.len() as u32);
        }
        (whole.len() + cut.len()) * textures.grids[detail].len() / 3
    }
}
