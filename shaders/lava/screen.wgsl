// The rendered scene, as the passes after it read it.

#import common::depth::scene_depth
#import common::frame::{frame, unproject}

// Lava is cold crust in it. `terrain/lighting.wgsl` says what its alpha holds.
@group(1) @binding(1) var scene_colour: texture_2d<f32>;

fn texel_at(ndc: vec2f) -> vec2i {
    return vec2i((ndc * vec2f(0.5, -0.5) + 0.5) * vec2f(textureDimensions(scene_colour)));
}

fn ndc_at(frag_position: vec4f) -> vec2f {
    return (frag_position.xy / vec2f(textureDimensions(scene_colour)) - 0.5) * vec2f(2.0, -2.0);
}

// The sky is 100 km away.
fn position_at(ndc: vec2f) -> vec3f {
    return unproject(ndc, max(textureLoad(scene_depth, texel_at(ndc), 0), 1e-6));
}

fn to_eye_from(position: vec3f) -> vec3f {
    return mix(vec3f(0.0, 0.0, 1.0), -normalize(position), frame.perspective);
}

// The metres that a pixel spans on a surface that faces the eye. Screen-space derivatives would be wrong at depth
// discontinuities.
fn pixel_width_at(position: vec3f) -> f32 {
    let clip_w = (frame.clip_from_relative * vec4f(position, 1.0)).w;
    return 2.0 * abs(clip_w) * length(frame.relative_from_clip[0].xyz) / f32(textureDimensions(scene_colour).x);
}

// How far in front of the scene a fragment lies, in metres.
fn metres_before_scene(frag_position: vec4f, position: vec3f) -> f32 {
    return dot(position - position_at(ndc_at(frag_position)), to_eye_from(position));
}
