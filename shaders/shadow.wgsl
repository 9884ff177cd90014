// The land's depth as the sun sees it.

@group(1) @binding(0) var<uniform> cascade: vec4u;

@vertex
fn cast_shadow(instance: Patch, @builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return frame.shadow_from_place[cascade.x] * vec4f(grid_vertex(instance, index).place, 1.0);
}
