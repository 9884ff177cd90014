// One look's uniforms and ramp, and what the lava's pattern takes and gives.

#import common::tone_map::light_for
#import lava::noise::Anchor

const OCTAVES = 6u;
const CRUSTS = 2u;
const SHEETS = 4u;

struct Flow {
    // From the broadest to the finest; each in the skewed space of simplex noise.
    octaves: array<Anchor, OCTAVES>,
    crusts: array<Anchor, CRUSTS>,
    // The classic mode's textures.
    sheets: array<Anchor, SHEETS>,
    // The colour that the lava throws on the shore.
    glow: vec3f,
    // The rest are the look's values.
    octave_count: u32,
    scale: f32,
    warp: f32,
    crust: f32,
    rim: f32,
}

// What lava needs besides if it has a lip or a current.
struct Motion {
    // x and y place the origin, and z counts the time, for `lava/layers.wgsl`.
    carrier: Anchor,
    lip: f32,
}

@group(1) @binding(3) var<uniform> flow: Flow;
@group(1) @binding(4) var ramp: texture_2d<f32>;
@group(1) @binding(5) var ramp_sampler: sampler;
@group(1) @binding(8) var<uniform> motion: Motion;

// A point on lava. Lengths are in metres.
struct LavaSite {
    // East and north of the origin that the anchors were worked out for.
    place: vec2f,
    height: f32,
    pixel_metres: f32,
    // The unit direction to the eye.
    to_eye: vec3f,
    // How far inside the burn line it lies.
    shore: f32,
    // About the radius of the lava round it.
    breadth: f32,
    // In metres a second.
    velocity: vec2f,
    // These run from 0 to 1. `channelled` is 1 in a river or a pour, and `seam` where two kinds of lava meet.
    steepness: f32,
    channelled: f32,
    advance: f32,
    cooled: f32,
    seam: f32,
}

// A point on level lava with no current, seen from above.
fn still_site(place: vec2f, shore: f32, pixel_metres: f32) -> LavaSite {
    return LavaSite(place, 0.0, pixel_metres, vec3f(0.0, 0.0, 1.0), shore, 16.0, vec2f(0.0), 0.0, 0.0, 0.0, 0.0, 0.0);
}

struct Lava {
    // From 0 to 1.
    heat: f32,
    // The crust's rise per metre east and north.
    gradient: vec2f,
    // The share of the sky that reaches it.
    openness: f32,
}

// The ramp's linear colour (rgb) and intensity (a).
fn ramp_at(heat: f32) -> vec4f {
    let texels = f32(textureDimensions(ramp).x);
    let texel = textureSampleLevel(ramp, ramp_sampler, vec2f((heat * (texels - 1.0) + 0.5) / texels, 0.5), 0.0);
    return vec4f(texel.rgb, exp2(4.0 * texel.a));
}

// The same, but lava that has set is dark, whatever colour the ramp starts with.
fn stop_on(heat: f32, site: LavaSite) -> vec4f {
    let stop = ramp_at(heat);
    return mix(stop, vec4f(0.0, 0.0, 0.0, 1.0), smoothstep(0.85, 1.0, site.cooled) * (1.0 - saturate(4.0 * heat)));
}

// Linear light. At an intensity of 1, tone mapping turns it into the stop's own colour.
fn emission_of(stop: vec4f) -> vec3f {
    return light_for(stop.rgb) + stop.rgb * (stop.a - 1.0);
}
