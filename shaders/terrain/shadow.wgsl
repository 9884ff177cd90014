// The land's depth as the sun sees it.

@group(1) @binding(0) var<uniform> cascade: vec4u;

struct Caster {
    @builtin(position) pixel: vec4f,
    @location(0) place: vec2f,
    @location(1) slab: vec3f,
    @location(2) @interpolate(flat) sheet: u32,
}

@vertex
fn cast_shadow(instance: Patch, @builtin(vertex_index) index: u32) -> Caster {
    let vertex = grid_vertex(instance, index);
    let pixel = frame.shadow_from_place[cascade.x] * vec4f(vertex.place, 1.0);
    return Caster(pixel, vertex.place.xy, vertex.slab, instance.level_materials_sheet.z);
}

@fragment
fn cut_shadow(caster: Caster) {
    if is_cut_away(caster.slab, caster.place, caster.sheet) {
        discard;
    }
}
