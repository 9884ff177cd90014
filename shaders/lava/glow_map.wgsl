// Draws the glow map: cascades that say how much of the lava's light reaches a position, and from where. Props then
// darken it with soft shadows. `lava/glow.wgsl` names the channels.

#import common::frame::{frame, is_outside_active_region}
#import lava::light_map::nearby_lava
#import lava::shore::shore_at

struct GlowVaryings {
    @builtin(position) clip_position: vec4f,
    @location(0) position: vec2f,
}

// The instance is the cascade.
@vertex
fn vs_glow_map(@builtin(vertex_index) corner: u32, @builtin(instance_index) cascade: u32) -> GlowVaryings {
    let ndc = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 4.0 - 1.0;
    let square = frame.lava_squares[cascade];
    return GlowVaryings(vec4f(ndc, 0.0, 1.0), square.xy + ndc / square.z);
}

// The mean coverage round a position (x), and the direction in which it grows (yz), shorter where that is unclear.
fn coverage_and_direction(position: vec2f) -> vec3f {
    let taps = vec4f(
        nearby_lava(position + vec2f(4.0, 0.0)).coverage,
        nearby_lava(position + vec2f(0.0, 4.0)).coverage,
        nearby_lava(position - vec2f(4.0, 0.0)).coverage,
        nearby_lava(position - vec2f(0.0, 4.0)).coverage,
    );
    let mean = dot(taps, vec4f(0.25));
    let growth = (taps.xy - taps.zw) / (mean + 1e-5);
    return vec3f(mean, growth / (length(growth) + 0.05));
}

@fragment
fn fs_glow_map(in: GlowVaryings) -> @location(0) vec4f {
    let wide = coverage_and_direction(in.position);
    let shore = shore_at(in.position);
    // The light map is too coarse for the first metres.
    let close = exp(min(max(shore.any_lava, shore.open_pools), 0.0) / 2.6) * saturate(0.45 + 2.0 * wide.x);
    let amount = 0.62 * close + 0.8 * min(wide.x, 0.65) + 0.3 * max(sqrt(wide.x) - 0.04, 0.0);
    return vec4f(amount * f32(!is_outside_active_region(in.position)), wide.yz, nearby_lava(in.position).height - (frame.light_datum - frame.eye_height));
}

// Must match `OccluderInstance` in `src/render/gpu/vertex_formats.rs`.
struct OccluderInstance {
    // The middle of a prop's footprint (xy), and the direction of its x axis (zw).
    @location(0) @interpolate(flat) centre_and_axis: vec4f,
    // The footprint's half size (xy), the length of its shadow (z), and the cascade (w).
    @location(1) @interpolate(flat) sizes_and_cascade: vec4f,
}

struct OccluderVaryings {
    @builtin(position) clip_position: vec4f,
    @location(0) @interpolate(flat) centre_and_axis: vec4f,
    @location(1) @interpolate(flat) sizes_and_cascade: vec4f,
    @location(2) position: vec2f,
    @location(3) @interpolate(flat) to_lava: vec2f,
}

@vertex
fn vs_occluder(prop: OccluderInstance, @builtin(vertex_index) vertex: u32) -> OccluderVaryings {
    let centre = prop.centre_and_axis.xy;
    let wide = coverage_and_direction(centre);
    let is_lit = wide.x > 0.002 && shore_at(centre).any_lava < 1.0;
    let reach = select(0.0, length(prop.sizes_and_cascade.xy) + prop.sizes_and_cascade.z, is_lit);
    let corner = vec2f(vec2u((0x32u >> vertex) & 1u, (0x2cu >> vertex) & 1u));
    let position = centre + (2.0 * corner - 1.0) * reach;
    let square = frame.lava_squares[u32(prop.sizes_and_cascade.w)];
    let clip_position = vec4f((position - square.xy) * square.z, 0.0, 1.0);
    return OccluderVaryings(clip_position, prop.centre_and_axis, prop.sizes_and_cascade, position, wide.yz);
}

// The result multiplies the glow map. The footprint counts as an ellipse, whose shadow softens with distance, since
// lava is a broad light.
@fragment
fn fs_occluder(in: OccluderVaryings) -> @location(0) vec4f {
    let axes = mat2x2f(in.centre_and_axis.zw, vec2f(-in.centre_and_axis.w, in.centre_and_axis.z));
    let half_size = in.sizes_and_cascade.xy;
    let from_centre = (in.position - in.centre_and_axis.xy) * axes / half_size;
    let ray = normalize(in.to_lava + 1e-5) * axes / half_size;
    let metres = -dot(from_centre, ray) / dot(ray, ray);
    let miss = length(from_centre + ray * metres);
    let penumbra = 0.15 + 0.3 * max(metres, 0.0) * length(ray) * min(half_size.x, half_size.y) / max(half_size.x, half_size.y);
    let shadow = (1.0 - smoothstep(1.0 - penumbra, 1.0 + penumbra, miss)) * smoothstep(0.0, 0.4, metres * length(ray))
        * (1.0 - smoothstep(0.3, 1.0, metres / in.sizes_and_cascade.z)) * smoothstep(0.1, 0.6, length(in.to_lava));
    return vec4f(1.0 - 0.88 * shadow, 1.0, 1.0, 1.0);
}
