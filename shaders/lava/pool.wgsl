// A level pool's flat surface, which the depth test hides wherever the ground is higher, and the wall of crust that
// holds it where its outline crosses lower ground.

#import common::debug_view::{DEBUG_LAVA, MASK, MASK_LAVA, SHADED}
#import common::frame::{GROUND, frame, sheet_height}
#import common::haze::through_haze
#import common::light::{crust, reflected_light, sun_visibility}
#import lava::shore::{POOL_COVER, shore_at}
#import lava::wedge::{ARENA, WedgeInstance, WedgePoint, metres_inside, wedge_corner, wedge_point}

// Ground exactly at the level is dry.
const SINK = 0.01;
// How far the wall goes into the ground, which may dip between its corners.
const FOOTING = 2.0;

// A wedge's first three vertices are the surface, and the next six the wall.
@vertex
fn vs_pool(wedge: WedgeInstance, @builtin(vertex_index) vertex: u32) -> WedgePoint {
    var height = wedge.depths_and_level.w - SINK;
    var at = wedge_corner(wedge, vertex);
    if vertex > 2u {
        at = frame.active_region.xy + wedge.centre_and_lengths.xy + select(wedge.rim.xy, wedge.rim.zw, vertex % 2u == 0u);
        height = select(height, min(height, sheet_height(at, GROUND) - FOOTING), vertex > 4u && vertex < 8u);
    }
    let position = vec3f(at, height - frame.eye_height);
    var point = wedge_point(wedge, position, frame.clip_from_relative * vec4f(position, 1.0));
    point.is_wall = u32(vertex > 2u);
    return point;
}

@fragment
fn fs_pool(wedge: WedgeInstance, @location(4) position: vec3f, @location(5) @interpolate(flat) is_wall: u32) -> @location(0) vec4f {
    let at = position.xy;
    let in_pools = shore_at(at).pools;
    // A wall stands on the very outline, so only a clearing or an arena's reach takes it away.
    let inside = select(min(metres_inside(wedge, at), in_pools), in_pools + 1.0, is_wall == 1u);
    // A pixel whose centre is just outside may still have samples inside, and would leave a gap above the wall.
    let slack = select(0.0, length(fwidth(at)), frame.shading == SHADED);
    if any(at < frame.active_region.xy) || any(at > frame.active_region.zw) || inside < -min(slack, 0.5) {
        discard;
    }
    if frame.shading != SHADED {
        return vec4f(select(DEBUG_LAVA, MASK_LAVA, frame.shading == MASK), 0.0);
    }
    let outwards = vec3f(normalize(wedge.rim.xy + wedge.rim.zw) * select(1.0, -1.0, wedge.kind == ARENA), 0.0);
    let normal = select(vec3f(0.0, 0.0, 1.0), outwards, is_wall == 1u);
    return vec4f(through_haze(reflected_light(crust(normal), position, sun_visibility(position, normal)), position), POOL_COVER);
}
