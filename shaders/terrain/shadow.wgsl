// Renders the terrain into one cascade of the shadow map.

#import common::cascade::cascade
#import common::frame::frame
#import terrain::patch::{TerrainPatchInstance, grid_vertex, should_discard}

struct ShadowVaryings {
    @builtin(position) clip_position: vec4f,
    @location(0) position: vec2f,
    @location(1) thickness_and_flags: vec3f,
    @location(2) @interpolate(flat) sheet: u32,
}

@vertex
fn vs_shadow(instance: TerrainPatchInstance, @builtin(vertex_index) index: u32) -> ShadowVaryings {
    let vertex = grid_vertex(instance, index);
    let clip_position = frame.shadow_from_relative[cascade.x] * vec4f(vertex.position, 1.0);
    return ShadowVaryings(
        clip_position,
        vertex.position.xy,
        vertex.thickness_and_flags,
        instance.level_materials_sheet.z,
    );
}

@fragment
fn fs_cut_shadow(in: ShadowVaryings) {
    if should_discard(in.thickness_and_flags, in.position, in.sheet) {
        discard;
    }
}
