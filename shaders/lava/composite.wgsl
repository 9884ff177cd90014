// The lava pass. It adds heat and glow to the picture of the land, which therefore need not be drawn again
// while only the lava moves or its look changes.

#import common::depth::scene_depth
#import common::frame::{MAX_SHORE_DISTANCE, frame, is_outside_active_region, unproject}
#import common::fullscreen::FullscreenPoint
#import common::haze::{haze_colour, transmittance}
#import lava::classic::classic_at
#import lava::heat::{Lava, crust_relief, flow, lava_at, lava_emission}
#import lava::shore::{seamless_shore, shore_at}

override CLASSIC: bool;

@group(1) @binding(1) var scene_colour: texture_2d<f32>;

struct Seen {
    cold: vec4f,
    position: vec3f,
    lava: Lava,
}

fn seen_at(clip: vec2f) -> Seen {
    let size = vec2f(textureDimensions(scene_colour));
    let pixel = vec2i((clip * vec2f(0.5, -0.5) + 0.5) * size);
    let cold = textureLoad(scene_colour, pixel, 0);
    let depth = max(textureLoad(scene_depth, pixel, 0), 1e-6);
    let position = unproject(clip, depth);

    // Worked out, not taken from the neighbours' places, which may lie on a hill in front.
    let beside = distance(position, unproject(clip + vec2f(2.0 / size.x, 0.0), depth));
    let pixel_metres = beside * mix(1.0, pow(max(abs(normalize(position).z), 0.04), -0.85), frame.perspective);
    var shore = seamless_shore(position.xy, flow.rim, cold.a > 0.0);
    shore = select(shore, max(shore, shore_at(position.xy).open_pools), cold.a > 1.01);
    shore = select(shore, MAX_SHORE_DISTANCE, is_outside_active_region(position.xy));
    if CLASSIC {
        return Seen(cold, position, classic_at(position.xy, shore, pixel_metres));
    }
    return Seen(cold, position, lava_at(position.xy, shore, pixel_metres, cold.a > 0.0));
}

@fragment
fn fs_lava(screen: FullscreenPoint) -> @location(0) vec4f {
    let seen = seen_at(screen.clip);
    let cover = saturate(seen.cold.a);
    let clear = transmittance(seen.position);
    let haze = haze_colour(normalize(seen.position)) * (1.0 - clear);
    let crust = haze + max(seen.cold.rgb - haze, vec3f(0.0)) * crust_relief(seen.lava, frame.sun.xy);
    let emitted = lava_emission(seen.lava.heat) * cover + flow.glow * max(-seen.cold.a, 0.0);
    return vec4f(mix(seen.cold.rgb, crust, cover) + emitted * clear, 1.0);
}

// The heat, and how much of the pixel is lava.
@fragment
fn fs_heat(screen: FullscreenPoint) -> @location(0) vec4f {
    let seen = seen_at(screen.clip);
    return vec4f(seen.lava.heat, seen.cold.a, 0.0, 1.0);
}
