// The land's depth as the sun sees it.

#import common::cascade::cascade
#import common::frame::frame
#import terrain::patch::{TerrainPatchInstance, grid_vertex, is_cut_away}

struct Caster {
    @builtin(position) pixel: vec4f,
    @location(0) position: vec2f,
    @location(1) slab: vec3f,
    @location(2) @interpolate(flat) sheet: u32,
}

@vertex
fn vs_shadow(instance: TerrainPatchInstance, @builtin(vertex_index) index: u32) -> Caster {
    let vertex = grid_vertex(instance, index);
    let pixel = frame.shadow_from_relative[cascade.x] * vec4f(vertex.position, 1.0);
    return Caster(pixel, vertex.position.xy, vertex.slab, instance.level_materials_sheet.z);
}

@fragment
fn fs_cut_shadow(caster: Caster) {
    if is_cut_away(caster.slab, caster.position, caster.sheet) {
        discard;
    }
}
