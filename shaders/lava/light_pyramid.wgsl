// Draws the light map, whose layout `lava/light_map.wgsl` gives. The lava's light is blurred down a pyramid and summed
// on the way up, as bloom is, which gives a falloff with a long tail in a few taps.

#import common::frame::{GROUND, frame, is_outside_active_region, sheet_height}
#import common::fullscreen::FullscreenVaryings
#import lava::light_map::{light_map, light_sampler}
#import lava::maps::{REGION_METRES, current_at, look_params, nearest_owner}
#import lava::shore::shore_at

fn uv_of(in: FullscreenVaryings) -> vec2f {
    return in.ndc * vec2f(0.5, -0.5) + 0.5;
}

@fragment
fn fs_light_source(in: FullscreenVaryings) -> @location(0) vec4f {
    let uv = uv_of(in);
    let centre = frame.active_region.xy + vec2f(fract(2.0 * uv.x), uv.y) * REGION_METRES;
    var coverage = 0.0;
    var wettest = vec3f(centre, -99.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let position = centre + 4.0 * vec2f(vec2u(corner & 1u, corner >> 1u)) - 2.0;
        let shore = shore_at(position);
        let inside = max(shore.any_lava, shore.open_pools);
        coverage += 0.25 * smoothstep(-2.6, 2.6, inside);
        wettest = select(wettest, vec3f(position, inside), inside > wettest.z);
    }
    coverage *= f32(!is_outside_active_region(centre));
    let owner = nearest_owner(wettest.xy);
    let light = look_params[owner.look];
    let current = current_at(wettest.xy);
    // A current tears the crust open.
    let brightness = (1.0 - 0.85 * current.z * f32(owner.is_pour)) * (1.0 + 0.35 * min(length(current.xy) * current.w, 1.5));
    let height = max(owner.level, sheet_height(wettest.xy, GROUND));
    let amounts = vec4f(1.0, height - frame.light_datum, light.heat_haze * brightness, light.limit * brightness);
    return select(amounts, vec4f(light.colour * 0.3 * brightness, 1.0), uv.x > 0.5) * coverage;
}

// A blur of four bilinear taps, which keeps the two halves apart.
@fragment
fn fs_light_blur(in: FullscreenVaryings) -> @location(0) vec4f {
    let uv = uv_of(in);
    let texel = 1.0 / vec2f(textureDimensions(light_map));
    let left = 0.5 * floor(2.0 * uv.x) + 0.5 * texel.x;
    var sum = vec4f(0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let tap = uv + 0.65 * texel * (2.0 * vec2f(vec2u(corner & 1u, corner >> 1u)) - 1.0);
        sum += textureSampleLevel(light_map, light_sampler, vec2f(clamp(tap.x, left, left + 0.5 - texel.x), tap.y), 0.0);
    }
    return 0.25 * sum;
}
