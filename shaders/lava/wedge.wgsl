// One triangle of a lava shape's fan, stretched past the outline so that distances are known on both sides of it.

#import common::frame::{MAX_SHORE_DISTANCE, frame}

const PUDDLE = 0u;
const ARENA = 1u;
const CLEARING = 2u;

struct WedgeInstance {
    // The centre, from the window's south-west corner; how far the wedge is drawn past the outline, or for an
    // arena past the centre; and an arena's reach.
    @location(0) @interpolate(flat) centre_and_lengths: vec4f,
    // Its two points of the outline, from the centre.
    @location(1) @interpolate(flat) rim: vec4f,
    // The centre's distance from the outline's tangent at each of the two, the mean of those, and the level.
    @location(2) @interpolate(flat) depths_and_level: vec4f,
    @location(3) @interpolate(flat) kind: u32,
}

// A vertex's output, which cannot nest the wedge. A fragment takes it apart again as a `WedgeInstance` and a place.
struct WedgePoint {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat) centre_and_lengths: vec4f,
    @location(1) @interpolate(flat) rim: vec4f,
    @location(2) @interpolate(flat) depths_and_level: vec4f,
    @location(3) @interpolate(flat) kind: u32,
    @location(4) position: vec3f,
    @location(5) @interpolate(flat) is_wall: u32,
}

fn wedge_point(wedge: WedgeInstance, position: vec3f, pixel: vec4f) -> WedgePoint {
    return WedgePoint(pixel, wedge.centre_and_lengths, wedge.rim, wedge.depths_and_level, wedge.kind, position, 0u);
}

fn wedge_corner(wedge: WedgeInstance, corner: u32) -> vec2f {
    let rim = select(wedge.rim.xy, wedge.rim.zw, corner == 2u);
    let far = select(rim, vec2f(0.0), wedge.kind == ARENA) + normalize(rim) * wedge.centre_and_lengths.z;
    return frame.active_region.xy + wedge.centre_and_lengths.xy + select(far, vec2f(0.0), corner == 0u);
}

fn perp_dot(a: vec2f, b: vec2f) -> f32 {
    return a.x * b.y - a.y * b.x;
}

// Metres inside the area that the shape covers, its level aside; negative outside it.
fn metres_inside(wedge: WedgeInstance, position: vec2f) -> f32 {
    let offset = position - frame.active_region.xy - wedge.centre_and_lengths.xy;
    let shares = vec2f(perp_dot(offset, wedge.rim.zw), perp_dot(wedge.rim.xy, offset)) / perp_dot(wedge.rim.xy, wedge.rim.zw);
    let outwards = shares.x + shares.y;
    let depths = wedge.depths_and_level;
    let depth = mix(depths.x, depths.y, saturate(shares.y / max(outwards, 1e-6)));
    // Near the outline, distance is measured square to it. Further out it becomes the way straight from the centre,
    // which lets the wedge end there; further in it becomes the mean, as all the wedges must agree at the centre.
    let radius = length(offset) / max(outwards, 1e-6);
    let leaned = mix(depth, radius, saturate((outwards - 1.0) * radius / MAX_SHORE_DISTANCE));
    let inside = (1.0 - outwards) * mix(depths.z, leaned, saturate(outwards));
    return select(inside, min(-inside, wedge.centre_and_lengths.w - length(offset)), wedge.kind == ARENA);
}
