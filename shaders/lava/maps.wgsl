// The top-down maps that say whose lava lies where, and how it runs.

#import common::frame::{frame, is_outside_active_region}
#import lava::look::ramp_sampler
#import lava::shore::cascade_uv

// The cascades of `lava/lava_map.wgsl`'s second pass. `Owner` names the channels.
@group(2) @binding(0) var owners: texture_2d_array<f32>;
// Over the active region: the velocity of rivers and pours (xy) and how far a pour has cooled (z), times a weight (w).
@group(2) @binding(1) var currents: texture_2d<f32>;
// Over the whole map: the looks of the far terrain's lava.
@group(2) @binding(2) var far_looks: texture_2d<f32>;

// The map's own look, and its named ones.
const LOOKS = 16u;
// Must match `TURN_STEPS` in `src/render/drawables/lava/fans.rs`.
const TURN_STEPS = 4096.0;
// The level of lava that lies on the ground.
const NO_LEVEL: f32 = -1e6;

// Must match `LookParams` in `src/render/drawables/lava/looks.rs`.
struct LookParams {
    // The light that it casts, and the most of it that a surface may reflect.
    colour: vec3f,
    limit: f32,
    heat_haze: f32,
    rim: f32,
}

@group(2) @binding(3) var<uniform> look_params: array<LookParams, LOOKS>;

// The topmost shape or pour at a position, or else the nearest.
struct Owner {
    // How its keyframes have carried it: a turn about the active region's corner, in `TURN_STEPS`, and a shift.
    shift: vec2f,
    turn: u32,
    look: u32,
    is_pour: bool,
    // How fast its front advances, from 0 to 1.
    advance: f32,
    level: f32,
    // 1 on its border with lava that looks or moves otherwise.
    seam: f32,
}

fn owner_texel(shift: vec2f, turn: u32, look: u32, is_pour: bool, metres_a_second: f32, level: f32) -> vec4f {
    let advance = 0.99 * sqrt(saturate(metres_a_second / 1.5));
    return vec4f(shift, f32(look + LOOKS * (u32(is_pour) + 2u * turn)) + advance, level);
}

struct OwnerOutput {
    @location(0) texel: vec4f,
    @builtin(frag_depth) depth: f32,
}

// Of the owners that hold a texel, the depth test keeps the last one drawn. If none does, it keeps the nearest.
fn owner_output(texel: vec4f, metres_inside: f32) -> OwnerOutput {
    return OwnerOutput(texel, saturate(1.0 + metres_inside / 64.0));
}

fn owner_of(texel: vec4f, seam: f32) -> Owner {
    let bits = u32(texel.z);
    return Owner(texel.xy, bits / LOOKS / 2u, bits % LOOKS, bits / LOOKS % 2u == 1u, fract(texel.z), texel.w, seam);
}

// Added to a position, this gives where its lava lay before its owner moved.
fn pattern_offset(owner: Owner, position: vec2f) -> vec2f {
    let angle = 6.2831853 * f32(owner.turn) / TURN_STEPS;
    let arm = position - frame.active_region.xy;
    let turned = arm * (cos(angle) - 1.0) + vec2f(arm.y, -arm.x) * sin(angle);
    return select(turned, vec2f(0.0), owner.turn == 0u) - owner.shift;
}

fn nearest_owner(position: vec2f) -> Owner {
    let at = cascade_uv(position);
    return owner_of(textureLoad(owners, vec2u(saturate(at.xy) * (vec2f(textureDimensions(owners)) - 0.01)), u32(at.z), 0), 0.0);
}

fn is_alike(texel: vec4f, other: vec4f) -> f32 {
    return f32(all(texel.xy == other.xy) && floor(texel.z) == floor(other.z));
}

// The four nearest texels vote, which rounds the steps off a border.
fn owner_at(position: vec2f) -> Owner {
    let at = cascade_uv(position);
    let last = vec2f(textureDimensions(owners)) - 1.0;
    let texels = clamp(at.xy * (last + 1.0) - 0.5, vec2f(0.0), last - 0.01);
    let near = vec2u(round(texels));
    let far = 2u * vec2u(texels) + 1u - near;
    let share = abs(texels - round(texels));
    let nearest = textureLoad(owners, near, u32(at.z), 0);
    let opposite = textureLoad(owners, far, u32(at.z), 0);
    let beside = is_alike(nearest, textureLoad(owners, vec2u(far.x, near.y), u32(at.z), 0));
    let above = is_alike(nearest, textureLoad(owners, vec2u(near.x, far.y), u32(at.z), 0));
    let votes = mix(mix(1.0, beside, share.x), mix(above, is_alike(nearest, opposite), share.x), share.y);
    let far_texel = (position - frame.map_area.xy) / (frame.map_area.zw - frame.map_area.xy);
    let far_look = textureLoad(far_looks, vec2u(saturate(far_texel) * (vec2f(textureDimensions(far_looks)) - 0.01)), 0).r;
    if is_outside_active_region(position) {
        return Owner(vec2f(0.0), 0u, u32(255.0 * far_look + 0.5), false, 0.0, NO_LEVEL, 0.0);
    }
    return owner_of(select(opposite, nearest, votes >= 0.5), 1.0 - smoothstep(0.2, 0.5, abs(votes - 0.5)));
}

// The side of the square that `currents` and the light map cover, from the active region's south-west corner.
const REGION_METRES: f32 = 1024.0;

fn region_uv(position: vec2f) -> vec2f {
    return (position - frame.active_region.xy) / REGION_METRES;
}

// The clip position that draws at `region_uv`.
fn region_clip_position(position: vec2f) -> vec4f {
    return vec4f((2.0 * region_uv(position) - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
}

// The weight is divided out of x, y and z.
fn current_at(position: vec2f) -> vec4f {
    let texel = textureSampleLevel(currents, ramp_sampler, region_uv(position), 0.0);
    return vec4f(texel.xyz / max(texel.w, 1e-3), texel.w);
}
