// Heat haze: the hot air over lava shifts the picture behind it.

#import common::depth::scene_depth
#import common::fullscreen::FullscreenVaryings
#import lava::gbuffer::HAZE_SCALE
#import lava::screen::texel_at
#import lava::slot::{ROUND_SECONDS, slot}

@group(2) @binding(0) var picture: texture_2d<f32>;
@group(2) @binding(1) var picture_sampler: sampler;
@group(3) @binding(0) var lit_scene: texture_2d<f32>;

// The largest shift, as a share of the picture's height.
const MAX_SHIFT = 0.0035;

@fragment
fn fs_heat_haze(in: FullscreenVaryings) -> @location(0) vec4f {
    let uv = in.ndc * vec2f(0.5, -0.5) + 0.5;
    let amount = -textureLoad(lit_scene, texel_at(in.ndc), 0).a * HAZE_SCALE;

    // Waves that rise and bend one another. Each makes a whole number of turns in a round.
    let size = vec2f(textureDimensions(picture));
    let at = uv * vec2f(size.x / size.y, 1.0);
    let turns = radians(360.0) * slot.seconds / ROUND_SECONDS;
    let broad = sin(vec2f(47.0, -29.0) * at.x + vec2f(31.0, 59.0) * at.y + vec2f(37.0, 53.0) * turns);
    let ripple = sin(vec2f(23.0, 67.0) * at.x + vec2f(131.0, 83.0) * at.y + 2.3 * broad + 1.4 * broad.yx + vec2f(109.0, 71.0) * turns);
    let shifted = clamp(uv + ripple * amount * MAX_SHIFT * vec2f(size.y / size.x, 1.0), 0.5 / size, 1.0 - 0.5 / size);

    // What stands in front of the hot air must not bleed into it.
    let depth = textureLoad(scene_depth, texel_at(in.ndc), 0);
    let is_nearer = textureLoad(scene_depth, vec2i(shifted * size), 0) > 1.5 * depth + 0.004;
    return textureSampleLevel(picture, picture_sampler, select(shifted, uv, is_nearer), 0.0);
}
