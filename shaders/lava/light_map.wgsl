// Samples the light map, which `lava/light_pyramid.wgsl` draws: the lava of the active region, blurred over tens of
// metres. It says how much lava lies round a position, and of what kind.

#import common::frame::frame
#import lava::maps::region_uv

// The left half holds the coverage (r), and that times the height above `light_datum`, the heat haze and the limit. The right
// half holds the colour times the coverage (a).
@group(3) @binding(0) var light_map: texture_2d<f32>;
@group(3) @binding(1) var light_sampler: sampler;

fn light_texel(position: vec2f, half: f32) -> vec4f {
    let edge = 0.5 / f32(textureDimensions(light_map).y);
    let uv = clamp(region_uv(position), vec2f(edge), vec2f(1.0 - edge));
    return textureSampleLevel(light_map, light_sampler, vec2f(0.5 * (uv.x + half), uv.y), 0.0);
}

struct NearbyLava {
    // 1 in open lava, and 0.5 on a straight shore.
    coverage: f32,
    // The rest are means over that lava. The height is from the eye.
    height: f32,
    heat_haze: f32,
    // The most of its light that any surface may reflect.
    limit: f32,
}

fn nearby_lava(position: vec2f) -> NearbyLava {
    let texel = light_texel(position, 0.0);
    let means = texel.yzw / max(texel.x, 1e-5);
    return NearbyLava(texel.x, means.x + (frame.light_datum - frame.eye_height), means.y, means.z);
}

fn nearby_colour(position: vec2f) -> vec3f {
    let texel = light_texel(position, 1.0);
    return texel.rgb / max(texel.a, 1e-5);
}
