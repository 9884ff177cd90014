// Heat haze: the hot air over lava shifts the picture behind it.

#import common::depth::scene_depth
#import common::frame::{frame, repeat_sampler, variation}
#import common::fullscreen::FullscreenVaryings
#import lava::light_map::nearby_lava
#import lava::screen::{position_at, texel_at}
#import lava::slot::{ROUND_SECONDS, slot}

@group(2) @binding(0) var picture: texture_2d<f32>;
@group(2) @binding(1) var picture_sampler: sampler;

// The largest shift, as a share of the picture's height.
const MAX_SHIFT = 0.012;

fn heat_at(position: vec3f) -> f32 {
    let lava = nearby_lava(position.xy);
    return lava.heat_haze * smoothstep(0.0, 0.7, sqrt(lava.coverage) - 0.08) * exp(-max(position.z - lava.height, 0.0) / 4.0);
}

@fragment
fn fs_heat_haze(in: FullscreenVaryings) -> @location(0) vec4f {
    let uv = in.ndc * vec2f(0.5, -0.5) + 0.5;
    let position = position_at(in.ndc);
    let distance = length(position);
    // The air just before the scene, and the air near the eye. It takes some metres of either to bend the light.
    let direction = position / distance;
    let heat = max(heat_at(position - direction * min(4.0, 0.5 * distance)), heat_at(direction * min(0.5 * distance, 22.0)));
    let amount = heat * smoothstep(1.0, 14.0, distance) * mix(0.25, 40.0 / (40.0 + frame.terrain_distance), frame.perspective);

    // Two sheets of noise rise at different speeds, each by a whole number of repeats in a round.
    let size = vec2f(textureDimensions(picture));
    let at = uv * vec2f(size.x / size.y, 1.6);
    let time = slot.seconds / ROUND_SECONDS;
    let ripple = textureSampleLevel(variation, repeat_sampler, 0.5 * at + vec2f(1.0, 7.0) * time, 0.0).ab
        - textureSampleLevel(variation, repeat_sampler, 0.8 * at + vec2f(-2.0, 15.0) * time, 0.0).ba;
    let shifted = clamp(uv + ripple * amount * MAX_SHIFT * vec2f(size.y / size.x, 1.0), 0.5 / size, 1.0 - 0.5 / size);

    // What stands in front of the hot air must not bleed into it.
    let depth = textureLoad(scene_depth, texel_at(in.ndc), 0);
    let is_nearer = textureLoad(scene_depth, vec2i(shifted * size), 0) > 1.5 * depth + 0.004;
    return textureSampleLevel(picture, picture_sampler, select(shifted, uv, is_nearer), 0.0);
}
