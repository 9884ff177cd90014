// The props' depth as the sun sees it.

#import common::cascade::cascade
#import common::frame::frame
#import props::instance::{GpuPropInstance, PropVertex, base_colour, base_colour_sampler, impostor, impostor_corner, instances, to_world}

struct PropCaster {
    @builtin(position) pixel: vec4f,
    @location(0) uv_and_opacity: vec3f,
}

fn caster(position: vec3f, uv: vec2f, opacity: f32) -> PropCaster {
    return PropCaster(frame.shadow_from_relative[cascade.x] * vec4f(position, 1.0), vec3f(uv, opacity));
}

@vertex
fn vs_prop(vertex: PropVertex, instance: GpuPropInstance) -> PropCaster {
    return caster(to_world(instance, vertex.position), vertex.uv, vertex.colour_and_opacity.a);
}

@vertex
fn vs_impostor(@builtin(vertex_index) index: u32) -> PropCaster {
    let instance = instances[index / 4u];
    let corner = impostor_corner(instance, index, frame.sun);
    return caster(to_world(instance, impostor.centre + corner.aside + corner.above), corner.uv, 1.0);
}

@fragment
fn fs_cut_shadow(caster: PropCaster) {
    if textureSample(base_colour, base_colour_sampler, caster.uv_and_opacity.xy).a * caster.uv_and_opacity.z < 0.5 {
        discard;
    }
}
