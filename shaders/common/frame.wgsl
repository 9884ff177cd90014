// The per-frame uniform and the terrain textures that the passes share. Rendering is camera-relative: positions are in
// metres from the eye, with z up, so they are as precise at 60 km as at the origin. Heights are absolute.

const CASCADES = 3u;
// The lava map's signed distances are clamped to this many metres.
const MAX_SHORE_DISTANCE: f32 = 16.0;

// Must match `FrameUniform` in `src/render/uniforms.rs`.
struct FrameUniform {
    clip_from_relative: mat4x4f,
    relative_from_clip: mat4x4f,
    shadow_from_relative: array<mat4x4f, CASCADES>,
    // Each shadow cascade's normal-offset bias, in metres.
    shadow_bias: vec4f,
    // For each cascade of the lava map: its centre (xy) and the reciprocal of its half width (z).
    lava_squares: array<vec4f, CASCADES>,
    // The south-west (xy) and north-east (zw) corners of the active region, which is drawn in full detail.
    active_region: vec4f,
    // The height of the bottom of the active region's skirt on the west, south, east and north.
    skirt: vec4f,
    // xyz: the position of the character's feet, or zero if there is none. w: 1 if the shadow map omits the character.
    character: vec4f,
    // The corners of the whole map.
    map_area: vec4f,
    // The light of the sun or, at night, of the moon.
    sunlight: vec3f,
    // From 0 by day to 1 at night.
    night: f32,
    // A factor on the light from the sky and the ground, which is 1 by day.
    ambient: vec3f,
    // A factor on the light that lava casts. The eye adapts to the dark, so it is greater at night.
    glow_gain: f32,
    // The colours of the sky: on the horizon, on the horizon under the sun, overhead, and of a sunlit cloud.
    horizon: vec3f,
    // The height that the lava's light map counts from, which keeps its 16-bit floats precise.
    light_datum: f32,
    sunlit_horizon: vec3f,
    zenith: vec3f,
    sunlit_cloud: vec3f,
    // The directions to the sun, which may have set, and to the moon.
    true_sun: vec3f,
    moon: vec3f,
    // The eye's world position modulo 512 m, the period of the texture coordinates.
    eye_in_textures: vec3f,
    eye_height: f32,
    // The direction to the light that casts shadows: the sun or, at night, the moon.
    sun: vec3f,
    // The distance from the eye to the nearest terrain.
    terrain_distance: f32,
    // The texel of `heights` that holds the active region's south-west corner.
    first_sample: vec2u,
    samples_per_patch: u32,
    // The metres between samples.
    step: f32,
    // 1 for a perspective projection, 0 for an orthographic one.
    perspective: f32,
    // `SHADED` or a debug view, from `common/debug_view.wgsl`.
    shading: u32,
    shadow_cascades: u32,
    // 1 to take extra texture samples for soft shadows and for blending the anti-tiling offsets.
    high_quality: u32,
    // The height of an unsculpted underside, and 1 if the terrain has no underside where it is at that height.
    floor: f32,
    floor_is_absent: u32,
    // The haze's extinction coefficient, per metre.
    haze: f32,
    // How much foliage takes the tint under it. It is negative if the active region has no tint.
    foliage_tint: f32,
}

// The terrain's two sheets, or heightfields: its top and its bottom.
const GROUND = 0u;
const UNDERSIDE = 1u;

@group(0) @binding(0) var<uniform> frame: FrameUniform;
// The terrain textures are addressed toroidally, so moving the active region uploads only the patches that enter it.
@group(0) @binding(1) var heights: texture_2d_array<f32>;
@group(0) @binding(2) var normals: texture_2d_array<f32>;
@group(0) @binding(3) var weights: texture_2d_array<f32>;
@group(0) @binding(4) var material_colours: texture_2d_array<f32>;
@group(0) @binding(5) var material_reliefs: texture_2d_array<f32>;
@group(0) @binding(6) var variation: texture_2d<f32>;
@group(0) @binding(7) var repeat_sampler: sampler;
@group(0) @binding(8) var material_sampler: sampler;
// Binding 9 is in `terrain/material.wgsl`. The plain channels follow it, in the order of `Channel` in Rust.
@group(0) @binding(10) var holes: texture_2d<f32>;
@group(0) @binding(11) var tints: texture_2d<f32>;

// `sample` counts from the active region's south-west corner.
fn sample_height(sample: vec2u, sheet: u32) -> f32 {
    return textureLoad(heights, (frame.first_sample + sample) % textureDimensions(heights), sheet, 0).r;
}

// x: the terrain's thickness, from the underside up to the ground. y: 1 if it has an underside. z: 1 if it is solid,
// which is where the thickness is positive.
fn sample_thickness(sample: vec2u) -> vec3f {
    let underside = sample_height(sample, UNDERSIDE);
    let thickness = sample_height(sample, GROUND) - underside;
    return select(
        vec3f(thickness, 1.0, f32(thickness > 0.0)),
        vec3f(max(thickness, 1.0), 0.0, 1.0),
        frame.floor_is_absent == 1u && underside == frame.floor,
    );
}

// Whether the sample nearest to a position has land.
fn is_land(position: vec2f) -> bool {
    let on_region = clamp(position, frame.active_region.xy, frame.active_region.zw) - frame.active_region.xy;
    return sample_thickness(vec2u(on_region / frame.step + 0.5)).z > 0.0;
}

// The UV of a position in the textures that have one texel per sample.
fn sample_uv(position: vec2f) -> vec2f {
    return (vec2f(frame.first_sample) + (position - frame.active_region.xy) / frame.step + 0.5)
        / vec2f(textureDimensions(holes));
}

// The ground's rise per metre east and north, from its smooth normal.
fn ground_gradient(position: vec2f) -> vec2f {
    let on_land = clamp(position, frame.active_region.xy, frame.active_region.zw - frame.step);
    let normal = textureSampleLevel(normals, repeat_sampler, sample_uv(on_land), GROUND, 0.0).xyz - 128.0 / 255.0;
    return -normal.xy / max(normal.z, 0.03);
}

// The same without steps, which a software adapter leaves because it filters 8-bit texels to 8 bits.
fn precise_ground_gradient(position: vec2f) -> vec2f {
    let on_land = clamp(position, frame.active_region.xy, frame.active_region.zw - frame.step);
    let size = vec2f(textureDimensions(normals));
    let texel = sample_uv(on_land) * size - 0.5;
    let corner = (floor(texel) + 1.0) / size;
    let share = fract(texel);
    let weights = vec4f(1.0 - share.x, share.xx, 1.0 - share.x) * vec4f(share.yy, 1.0 - share.yy);
    let normal = vec3f(
        dot(weights, textureGather(0, normals, repeat_sampler, corner, GROUND)),
        dot(weights, textureGather(1, normals, repeat_sampler, corner, GROUND)),
        dot(weights, textureGather(2, normals, repeat_sampler, corner, GROUND)),
    ) - 128.0 / 255.0;
    return -normal.xy / max(normal.z, 0.03);
}

fn is_hole(position: vec2f) -> bool {
    return textureSampleLevel(holes, repeat_sampler, sample_uv(position), 0.0).r > 0.5;
}

// Allows a metre of tolerance, because rounding may put the region's own edge slightly outside it.
fn is_outside_active_region(position: vec2f) -> bool {
    return any(position < frame.active_region.xy - 1.0) || any(position > frame.active_region.zw + 1.0);
}

fn unproject(ndc: vec2f, depth: f32) -> vec3f {
    let position = frame.relative_from_clip * vec4f(ndc, depth, 1.0);
    return position.xyz / position.w;
}

// A sheet's height, interpolated barycentrically over the full-resolution triangle that holds the position.
fn sheet_height(position: vec2f, sheet: u32) -> f32 {
    let samples = (clamp(position, frame.active_region.xy, frame.active_region.zw - 0.01) - frame.active_region.xy)
        / frame.step;
    let corner = vec2u(samples);
    let fraction = fract(samples);
    let side = select(vec2u(0u, 1u), vec2u(1u, 0u), fraction.x > fraction.y);
    let low = min(fraction.x, fraction.y);
    let high = max(fraction.x, fraction.y);
    return sample_height(corner, sheet) * (1.0 - high) + sample_height(corner + side, sheet) * (high - low)
        + sample_height(corner + 1u, sheet) * low;
}
