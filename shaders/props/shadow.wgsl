// Renders props and their impostors into one cascade of the shadow map.

#import common::cascade::cascade
#import common::frame::frame
#import props::instance::{
    GpuPropInstance, PropVertex, base_colour, base_colour_sampler, impostor, impostor_corner, instances, to_world,
}

struct ShadowVaryings {
    @builtin(position) clip_position: vec4f,
    @location(0) uv_and_opacity: vec3f,
}

fn shadow_varyings(position: vec3f, uv: vec2f, opacity: f32) -> ShadowVaryings {
    return ShadowVaryings(frame.shadow_from_relative[cascade.x] * vec4f(position, 1.0), vec3f(uv, opacity));
}

@vertex
fn vs_prop(vertex: PropVertex, instance: GpuPropInstance) -> ShadowVaryings {
    return shadow_varyings(to_world(instance, vertex.position), vertex.uv, vertex.colour_and_opacity.a);
}

@vertex
fn vs_impostor(@builtin(vertex_index) index: u32) -> ShadowVaryings {
    let instance = instances[index / 4u];
    let corner = impostor_corner(instance, index, frame.sun);
    return shadow_varyings(
        to_world(instance, impostor.centre + corner.right_offset + corner.up_offset),
        corner.uv,
        1.0,
    );
}

@fragment
fn fs_cut_shadow(in: ShadowVaryings) {
    if textureSample(base_colour, base_colour_sampler, in.uv_and_opacity.xy).a * in.uv_and_opacity.z < 0.5 {
        discard;
    }
}
