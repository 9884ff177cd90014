// The props' depth as the sun sees it.

@group(1) @binding(0) var<uniform> cascade: vec4u;

struct PropCaster {
    @builtin(position) pixel: vec4f,
    @location(0) uv_and_opacity: vec3f,
}

fn caster(place: vec3f, uv: vec2f, opacity: f32) -> PropCaster {
    return PropCaster(frame.shadow_from_place[cascade.x] * vec4f(place, 1.0), vec3f(uv, opacity));
}

@vertex
fn place_prop(vertex: PropVertex, instance: Instance) -> PropCaster {
    return caster(on_map(instance, vertex.position), vertex.uv, vertex.colour_and_opacity.a);
}

@vertex
fn place_card(@builtin(vertex_index) index: u32) -> PropCaster {
    let instance = instances[index / 4u];
    let corner = card_corner(instance, index, frame.sun);
    return caster(on_map(instance, impostor.centre + corner.aside + corner.above), corner.uv, 1.0);
}

@fragment
fn cut_shadow(caster: PropCaster) {
    if textureSample(coat, coat_sampler, caster.uv_and_opacity.xy).a * caster.uv_and_opacity.z < 0.5 {
        discard;
    }
}
