// A fall is a row of strands. Each is a ribbon on a ballistic arc, which turns about the arc to face the eye.

#import common::debug_view::{DEBUG_LAVA, MASK, MASK_LAVA}
#import common::frame::frame

const GRAVITY: f32 = 9.81;
// Must match `STRAND_QUADS` in `src/render/drawables/lava/falls.rs`.
const STRAND_QUADS = 14u;

// Must match `StrandInstance` in `src/render/gpu/vertex_formats.rs`.
struct StrandInstance {
    // Where it leaves the rim, from the active region's south-west corner (xy) and as a height (z); and its width.
    @location(0) rim_and_width: vec4f,
    // Its horizontal velocity (xy), and the seconds of flight to its tail (z) and to its head (w).
    @location(1) velocity_and_span: vec4f,
    // 1 if its head has landed.
    @location(2) has_landed: f32,
}

struct StrandVaryings {
    @builtin(position) clip_position: vec4f,
    @location(0) position: vec3f,
    // x: from -1 to 1 across it. y: the seconds of flight.
    @location(1) across_and_seconds: vec2f,
    @location(2) @interpolate(flat) rim_and_width: vec4f,
    @location(3) @interpolate(flat) velocity_and_span: vec4f,
    @location(4) @interpolate(flat) has_landed: f32,
}

fn point_on(strand: StrandInstance, seconds: f32) -> vec3f {
    let rim = vec3f(frame.active_region.xy + strand.rim_and_width.xy, strand.rim_and_width.z - frame.eye_height);
    return rim + vec3f(strand.velocity_and_span.xy, -0.5 * GRAVITY * max(seconds, 0.0)) * seconds;
}

@vertex
fn vs_strand(strand: StrandInstance, @builtin(vertex_index) vertex: u32) -> StrandVaryings {
    let along = f32(vertex / 6u + ((0x2cu >> (vertex % 6u)) & 1u)) / f32(STRAND_QUADS);
    let across = 2.0 * f32((0x32u >> (vertex % 6u)) & 1u) - 1.0;
    let velocity = strand.velocity_and_span.xy;
    let seconds = mix(strand.velocity_and_span.z, strand.velocity_and_span.w, along * (0.35 + 0.65 * along));
    let centre = point_on(strand, seconds);
    let to_eye = mix(vec3f(0.0, 0.0, 1.0), -normalize(centre), frame.perspective);
    // At the rim it lies flat on the lava that feeds it.
    let level = normalize(vec3f(-velocity.y, velocity.x, 0.0));
    let facing = normalize(cross(to_eye, vec3f(velocity, -GRAVITY * max(seconds, 0.0))) + 1e-4 * level);
    let side = normalize(mix(level, facing * select(-1.0, 1.0, dot(facing, level) > 0.0), smoothstep(0.1, 0.7, seconds)));
    let position = centre + side * across * strand.rim_and_width.w * (0.85 + 0.09 * seconds);
    return StrandVaryings(
        frame.clip_from_relative * vec4f(position, 1.0),
        position,
        vec2f(across, seconds),
        strand.rim_and_width,
        strand.velocity_and_span,
        strand.has_landed,
    );
}

// The lava that feeds it is drawn already.
@fragment
fn fs_debug_strand(in: StrandVaryings) -> @location(0) vec4f {
    if in.across_and_seconds.y < 0.1 {
        discard;
    }
    return vec4f(select(DEBUG_LAVA, MASK_LAVA, frame.shading == MASK), 0.0);
}
