// A wedge is one triangle of a lava shape's fan. It extends past the outline, so that the signed distance is rendered
// on both sides of it.

#import common::frame::{MAX_SHORE_DISTANCE, frame}

const PUDDLE = 0u;
const ARENA = 1u;
const CLEARING = 2u;

// Must match `WedgeInstance` in `src/render/gpu/vertex_formats.rs`.
struct WedgeInstance {
    // xy: the shape's centre, from the active region's south-west corner. z: how far the wedge extends past the
    // outline, or for an arena past the centre. w: an arena's reach.
    @location(0) @interpolate(flat) centre_and_lengths: vec4f,
    // The wedge's two outline points, relative to the centre.
    @location(1) @interpolate(flat) rim: vec4f,
    // xy: the distance from the centre to the outline's tangent at each of the two points. z: the mean of that distance
    // over the whole outline. w: a pool's level.
    @location(2) @interpolate(flat) depths_and_level: vec4f,
    @location(3) @interpolate(flat) kind_and_look: vec2u,
    // xy: the `shift` of its `Owner`. zw: the metres a second that its lava gains at the two points.
    @location(4) @interpolate(flat) shift_and_advance: vec4f,
    // x: the `turn` of its `Owner`. The rest is for a warning: its urgency at the outline, and how much more it has (z)
    // so many metres inside (w).
    @location(5) @interpolate(flat) turn_and_urgency: vec4f,
}

// Repeats the fields of `WedgeInstance`, because inter-stage structs cannot nest. Fragment shaders read the same
// locations as a `WedgeInstance` and a position.
struct WedgeVaryings {
    @builtin(position) clip_position: vec4f,
    @location(0) @interpolate(flat) centre_and_lengths: vec4f,
    @location(1) @interpolate(flat) rim: vec4f,
    @location(2) @interpolate(flat) depths_and_level: vec4f,
    @location(3) @interpolate(flat) kind_and_look: vec2u,
    @location(4) @interpolate(flat) shift_and_advance: vec4f,
    @location(5) @interpolate(flat) turn_and_urgency: vec4f,
    @location(6) position: vec3f,
    @location(7) normal: vec3f,
}

fn wedge_varyings(wedge: WedgeInstance, position: vec3f, clip_position: vec4f) -> WedgeVaryings {
    return WedgeVaryings(
        clip_position,
        wedge.centre_and_lengths,
        wedge.rim,
        wedge.depths_and_level,
        wedge.kind_and_look,
        wedge.shift_and_advance,
        wedge.turn_and_urgency,
        position,
        vec3f(0.0, 0.0, 1.0),
    );
}

fn wedge_corner(wedge: WedgeInstance, corner: u32) -> vec2f {
    let rim = select(wedge.rim.xy, wedge.rim.zw, corner == 2u);
    let far = select(rim, vec2f(0.0), wedge.kind_and_look.x == ARENA) + normalize(rim) * wedge.centre_and_lengths.z;
    return frame.active_region.xy + wedge.centre_and_lengths.xy + select(far, vec2f(0.0), corner == 0u);
}

fn perp_dot(a: vec2f, b: vec2f) -> f32 {
    return a.x * b.y - a.y * b.x;
}

// The signed distance in metres to the edge of the shape's area, positive inside. It ignores a pool's level.
fn metres_inside(wedge: WedgeInstance, position: vec2f) -> f32 {
    let offset = position - frame.active_region.xy - wedge.centre_and_lengths.xy;
    let barycentric = vec2f(perp_dot(offset, wedge.rim.zw), perp_dot(wedge.rim.xy, offset))
        / perp_dot(wedge.rim.xy, wedge.rim.zw);
    let radial_fraction = barycentric.x + barycentric.y;
    let depths = wedge.depths_and_level;
    let depth = mix(depths.x, depths.y, saturate(barycentric.y / max(radial_fraction, 1e-6)));
    // Near the outline, distance is measured perpendicular to it. Further out it blends to the radial distance, which
    // lets the wedge end there. Further in it blends to the mean, because all wedges must agree at the centre.
    let radius = length(offset) / max(radial_fraction, 1e-6);
    let outer_depth = mix(depth, radius, saturate((radial_fraction - 1.0) * radius / MAX_SHORE_DISTANCE));
    let inside = (1.0 - radial_fraction) * mix(depths.z, outer_depth, saturate(radial_fraction));
    return select(inside, min(-inside, wedge.centre_and_lengths.w - length(offset)), wedge.kind_and_look.x == ARENA);
}
