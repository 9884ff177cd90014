// The lava pass: a deferred, full-screen pass that adds the lava's emission and glow to the rendered scene. The terrain
// need not be redrawn while only the lava's animation or look changes. `terrain/lighting.wgsl` says what the scene's
// alpha holds.

#import common::depth::scene_depth
#import common::frame::{MAX_SHORE_DISTANCE, frame, is_outside_active_region, unproject}
#import common::fullscreen::FullscreenVaryings
#import common::haze::{haze_colour, transmittance}
#import lava::classic::classic_at
#import lava::heat::{Lava, crust_relief, flow, lava_at, lava_emission}
#import lava::shore::{seamless_shore, shore_at}

override CLASSIC: bool;

@group(1) @binding(1) var scene_colour: texture_2d<f32>;

struct LavaPixel {
    // The scene's colour, in which lava is unheated crust.
    scene: vec4f,
    position: vec3f,
    lava: Lava,
}

fn lava_pixel(ndc: vec2f) -> LavaPixel {
    let size = vec2f(textureDimensions(scene_colour));
    let texel = vec2i((ndc * vec2f(0.5, -0.5) + 0.5) * size);
    let scene = textureLoad(scene_colour, texel, 0);
    let depth = max(textureLoad(scene_depth, texel, 0), 1e-6);
    let position = unproject(ndc, depth);

    // The pixel's footprint is computed analytically. Screen-space derivatives would be wrong at depth discontinuities.
    let pixel_width = distance(position, unproject(ndc + vec2f(2.0 / size.x, 0.0), depth));
    let pixel_metres = pixel_width * mix(1.0, pow(max(abs(normalize(position).z), 0.04), -0.85), frame.perspective);
    var shore = seamless_shore(position.xy, flow.rim, scene.a > 0.0);
    shore = select(shore, max(shore, shore_at(position.xy).open_pools), scene.a > 1.01);
    shore = select(shore, MAX_SHORE_DISTANCE, is_outside_active_region(position.xy));
    if CLASSIC {
        return LavaPixel(scene, position, classic_at(position.xy, shore, pixel_metres));
    }
    return LavaPixel(scene, position, lava_at(position.xy, shore, pixel_metres, scene.a > 0.0));
}

@fragment
fn fs_lava(in: FullscreenVaryings) -> @location(0) vec4f {
    let pixel = lava_pixel(in.ndc);
    let coverage = saturate(pixel.scene.a);
    let transmitted = transmittance(pixel.position);
    let haze = haze_colour(normalize(pixel.position)) * (1.0 - transmitted);
    let crust = haze + max(pixel.scene.rgb - haze, vec3f(0.0)) * crust_relief(pixel.lava, frame.sun.xy);
    let emitted = lava_emission(pixel.lava.heat) * coverage + flow.glow * max(-pixel.scene.a, 0.0);
    return vec4f(mix(pixel.scene.rgb, crust, coverage) + emitted * transmitted, 1.0);
}

// Writes the heat to red and the lava's coverage to green.
@fragment
fn fs_heat(in: FullscreenVaryings) -> @location(0) vec4f {
    let pixel = lava_pixel(in.ndc);
    return vec4f(pixel.lava.heat, pixel.scene.a, 0.0, 1.0);
}
