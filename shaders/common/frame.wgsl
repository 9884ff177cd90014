// What every pass knows. Places are relative to the eye, so that they are as precise at 60 km as at 0,0.

const CASCADES = 3u;
// The lava map holds distances to the shore up to this many metres.
const MAX_SHORE_DISTANCE: f32 = 16.0;

struct FrameUniform {
    clip_from_relative: mat4x4f,
    relative_from_clip: mat4x4f,
    shadow_from_relative: array<mat4x4f, CASCADES>,
    // For each shadow cascade, the metres that a receiver steps off the ground.
    shadow_bias: vec4f,
    // For each cascade of the lava map: its centre, and the inverse of its half width.
    lava_squares: array<vec4f, CASCADES>,
    // The south-west and north-east corners of the land that is drawn in full.
    active_region: vec4f,
    // The heights that the window's hem hangs down to on the west, south, east and north.
    skirt: vec4f,
    // The feet of a character, or zero; and 1 if the shadow map leaves it out.
    character: vec4f,
    // The eye's place within the 512 m after which every texture repeats.
    eye_in_textures: vec3f,
    eye_height: f32,
    sun: vec3f,
    // The eye's distance from the nearest land.
    terrain_distance: f32,
    // The sample of the height texture at the window's south-west corner.
    first_sample: vec2u,
    samples_per_patch: u32,
    step: f32,
    // 1 with perspective, 0 without.
    perspective: f32,
    shading: u32,
    shadow_cascades: u32,
    // 1 to spend more reads on soft shadows and on hiding where textures shift.
    high_quality: u32,
    // The height of an untouched underside, and 1 if that counts as absent.
    floor: f32,
    floor_is_absent: u32,
    // The share of light that each metre of air takes.
    haze: f32,
    padding: f32,
}

const GROUND = 0u;
const UNDERSIDE = 1u;

@group(0) @binding(0) var<uniform> frame: FrameUniform;
// These wrap round, so that moving the window rewrites only the patches that come into it.
@group(0) @binding(1) var heights: texture_2d_array<f32>;
@group(0) @binding(2) var normals: texture_2d_array<f32>;
@group(0) @binding(3) var weights: texture_2d_array<f32>;
@group(0) @binding(4) var material_colours: texture_2d_array<f32>;
@group(0) @binding(5) var material_reliefs: texture_2d_array<f32>;
@group(0) @binding(6) var variation: texture_2d<f32>;
@group(0) @binding(7) var repeating: sampler;
@group(0) @binding(8) var material_sampler: sampler;
// The plain channels follow the materials' uniform, in the order of `Channel` in Rust.
@group(0) @binding(10) var holes: texture_2d<f32>;

// Samples count from the window's south-west corner.
fn sample_height(sample: vec2u, sheet: u32) -> f32 {
    return textureLoad(heights, (frame.first_sample + sample) % textureDimensions(heights), sheet, 0).r;
}

// From the underside up to the ground, 1 where there is an underside, and 1 on land: where the first is above zero.
fn sample_slab(sample: vec2u) -> vec3f {
    let underside = sample_height(sample, UNDERSIDE);
    let between = sample_height(sample, GROUND) - underside;
    return select(vec3f(between, 1.0, f32(between > 0.0)), vec3f(max(between, 1.0), 0.0, 1.0), frame.floor_is_absent == 1u && underside == frame.floor);
}

// Where a place lies in the textures that have a texel for each sample.
fn sample_uv(position: vec2f) -> vec2f {
    return (vec2f(frame.first_sample) + (position - frame.active_region.xy) / frame.step + 0.5) / vec2f(textureDimensions(holes));
}

fn is_hole(position: vec2f) -> bool {
    return textureSampleLevel(holes, repeating, sample_uv(position), 0.0).r > 0.5;
}

// Rounding may put the window's own edge a little outside it.
fn is_outside_active_region(position: vec2f) -> bool {
    return any(position < frame.active_region.xy - 1.0) || any(position > frame.active_region.zw + 1.0);
}

fn unproject(clip: vec2f, depth: f32) -> vec3f {
    let position = frame.relative_from_clip * vec4f(clip, depth, 1.0);
    return position.xyz / position.w;
}

fn sheet_height(position: vec2f, sheet: u32) -> f32 {
    let at = (clamp(position, frame.active_region.xy, frame.active_region.zw - 0.01) - frame.active_region.xy) / frame.step;
    let corner = vec2u(at);
    let within = fract(at);
    let side = select(vec2u(0u, 1u), vec2u(1u, 0u), within.x > within.y);
    let low = min(within.x, within.y);
    let high = max(within.x, within.y);
    return sample_height(corner, sheet) * (1.0 - high) + sample_height(corner + side, sheet) * (high - low) + sample_height(corner + 1u, sheet) * low;
}
