// Draws the currents of rivers for `lava/maps.wgsl`, as a ribbon along each bed.

#import common::frame::frame
#import lava::maps::region_clip_position

// Must match `RiverInstance` in `src/render/gpu/vertex_formats.rs`. It is one stretch, from a start to an end.
struct RiverInstance {
    // From the active region's south-west corner.
    @location(0) positions: vec4f,
    // In the middle of the river.
    @location(1) velocities: vec4f,
    @location(2) half_widths_and_weights: vec4f,
}

// The ribbon reaches this many metres past the bed, and fades out over the last half of that.
const OVERLAP = 3.0;

struct RiverVaryings {
    @builtin(position) clip_position: vec4f,
    @location(0) velocity: vec2f,
    // The metres from the middle, the half width, and the weight.
    @location(1) across: vec3f,
}

@vertex
fn vs_river(stretch: RiverInstance, @builtin(vertex_index) vertex: u32) -> RiverVaryings {
    let is_end = ((0x2cu >> vertex) & 1u) == 1u;
    let velocity = select(stretch.velocities.xy, stretch.velocities.zw, is_end);
    let sizes = select(stretch.half_widths_and_weights.xz, stretch.half_widths_and_weights.yw, is_end);
    let across = (1.1 * sizes.x + OVERLAP) * (2.0 * f32((0x32u >> vertex) & 1u) - 1.0);
    let position = frame.active_region.xy + select(stretch.positions.xy, stretch.positions.zw, is_end)
        + normalize(vec2f(-velocity.y, velocity.x)) * across;
    return RiverVaryings(region_clip_position(position), velocity, vec3f(across, sizes));
}

@fragment
fn fs_river(in: RiverVaryings) -> @location(0) vec4f {
    let share = min(abs(in.across.x) / in.across.y, 1.0);
    // The banks drag on it.
    let speed = mix(length(in.velocity), 0.36, share * share * share);
    let weight = in.across.z * (1.0 - smoothstep(0.5 * OVERLAP, OVERLAP, abs(in.across.x) - 1.1 * in.across.y));
    return vec4f(normalize(in.velocity) * speed, 0.0, 1.0) * weight;
}
