//! The layouts of the vertex and instance buffers.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, UVec3, Vec2, Vec3};

/// `TerrainPatchInstance` in `shaders/terrain/patch.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct TerrainPatchInstance {
    pub corner: UVec2,
    pub corner_levels: [f32; 4],
    pub level_materials_sheet: UVec3,
    pub palette: [u8; 16],
}

impl TerrainPatchInstance {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 4] =
        wgpu::vertex_attr_array![0 => Uint32x2, 1 => Float32x4, 2 => Uint32x3, 3 => Uint32x4];
}

/// `WedgeInstance` in `shaders/lava/wedge.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct WedgeInstance {
    pub centre_and_lengths: [f32; 4],
    pub rim: [f32; 4],
    pub depths_and_level: [f32; 4],
    pub kind_and_look: [u32; 2],
    pub shift_and_advance: [f32; 4],
    pub turn_and_urgency: [f32; 4],
}

impl WedgeInstance {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 6] = wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Uint32x2, 4 => Float32x4, 5 => Float32x4];
}

/// `RiverInstance` in `shaders/lava/river.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct RiverInstance {
    pub positions: [Vec2; 2],
    pub velocities: [Vec2; 2],
    pub half_widths_and_weights: [f32; 4],
}

impl RiverInstance {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 3] =
        wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4];
}

/// `PourBlockInstance` in `shaders/lava/pour_grid.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct PourBlockInstance {
    pub corners: [Vec2; 2],
    pub look_and_quads: [u32; 2],
}

impl PourBlockInstance {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 2] =
        wgpu::vertex_attr_array![0 => Float32x4, 1 => Uint32x2];
}

/// `StrandInstance` in `shaders/lava/strand.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct StrandInstance {
    pub rim_and_width: [f32; 4],
    pub velocity_and_span: [f32; 4],
    pub has_landed: f32,
}

impl StrandInstance {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 3] =
        wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32];
}

/// `OccluderInstance` in `shaders/lava/glow_map.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct OccluderInstance {
    pub centre_and_axis: [Vec2; 2],
    pub sizes_and_cascade: [f32; 4],
}

impl OccluderInstance {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 2] =
        wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4];
}

/// `FarNodeInstance` in `shaders/terrain/far.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct FarNodeInstance {
    pub corner_and_cell: [f32; 3],
    pub skirt: [f32; 4],
    pub cell_bounds: [u32; 4],
    pub block: [u32; 2],
    pub stride_sheet_level: [u32; 3],
}

impl FarNodeInstance {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 5] =
        wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x4, 2 => Uint32x4, 3 => Uint32x2, 4 => Uint32x3];
}

/// `BakedGroupInstance` in `shaders/terrain/baked.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct BakedGroupInstance {
    pub corner: Vec2,
    pub level_materials_sheet: UVec3,
    pub palette: [u8; 16],
    pub layers: [u8; 16],
}

impl BakedGroupInstance {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 4] =
        wgpu::vertex_attr_array![0 => Float32x2, 1 => Uint32x3, 2 => Uint32x4, 3 => Uint32x4];
}

/// `GpuPropInstance` in `shaders/props/instance.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct GpuPropInstance {
    pub position: Vec3,
    pub scale: f32,
    pub rotation: [f32; 4],
    pub tint: Vec3,
    pub sky_visibility: f32,
}

impl GpuPropInstance {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 5] = wgpu::vertex_attr_array![8 => Float32x3, 9 => Float32, 10 => Float32x4, 11 => Float32x3, 12 => Float32];
}

/// A prop's vertex.
pub(crate) const PROP_VERTEX_ATTRIBUTES: [wgpu::VertexAttribute; 5] =
    wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4, 4 => Float32x2];

/// A baked mesh's vertex.
pub(crate) const BAKED_VERTEX_ATTRIBUTES: [wgpu::VertexAttribute; 1] =
    wgpu::vertex_attr_array![4 => Float32x3];
