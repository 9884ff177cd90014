// A pool of lava at a fixed level: its flat surface, which the depth test hides wherever the ground is higher, and a
// wall of crust where its outline crosses lower ground.

#import common::debug_view::{DEBUG_LAVA, MASK, MASK_LAVA, SHADED}
#import common::frame::{GROUND, frame, sheet_height}
#import common::haze::apply_haze
#import common::light::{crust, reflected_light, sun_visibility}
#import lava::shore::{POOL_ALPHA, shore_at}
#import lava::wedge::{ARENA, WedgeInstance, WedgeVaryings, metres_inside, wedge_corner, wedge_varyings}

// Lowers the surface, in metres, so that ground exactly at the pool's level stays dry.
const SURFACE_OFFSET = 0.01;
// The metres that the wall extends into the ground, which may dip between the wall's vertices.
const WALL_DEPTH = 2.0;

// A wedge's first three vertices are the surface, and the next six the wall.
@vertex
fn vs_pool(wedge: WedgeInstance, @builtin(vertex_index) vertex: u32) -> WedgeVaryings {
    var height = wedge.depths_and_level.w - SURFACE_OFFSET;
    var xy = wedge_corner(wedge, vertex);
    if vertex > 2u {
        xy = frame.active_region.xy + wedge.centre_and_lengths.xy
            + select(wedge.rim.xy, wedge.rim.zw, vertex % 2u == 0u);
        height = select(height, min(height, sheet_height(xy, GROUND) - WALL_DEPTH), vertex > 4u && vertex < 8u);
    }
    let position = vec3f(xy, height - frame.eye_height);
    var out = wedge_varyings(wedge, position, frame.clip_from_relative * vec4f(position, 1.0));
    out.is_wall = u32(vertex > 2u);
    return out;
}

@fragment
fn fs_pool(
    wedge: WedgeInstance,
    @location(4) position: vec3f,
    @location(5) @interpolate(flat) is_wall: u32,
) -> @location(0) vec4f {
    let xy = position.xy;
    let pool_distance = shore_at(xy).pools;
    // A wall lies exactly on the outline, so only a clearing or an arena's reach may clip it.
    let inside = select(min(metres_inside(wedge, xy), pool_distance), pool_distance + 1.0, is_wall == 1u);
    // With MSAA, a pixel whose centre is just outside may have samples inside. Discarding it would leave a gap above
    // the wall.
    let tolerance = select(0.0, length(fwidth(xy)), frame.shading == SHADED);
    if any(xy < frame.active_region.xy) || any(xy > frame.active_region.zw) || inside < -min(tolerance, 0.5) {
        discard;
    }
    if frame.shading != SHADED {
        return vec4f(select(DEBUG_LAVA, MASK_LAVA, frame.shading == MASK), 0.0);
    }
    let outwards = vec3f(normalize(wedge.rim.xy + wedge.rim.zw) * select(1.0, -1.0, wedge.kind == ARENA), 0.0);
    let normal = select(vec3f(0.0, 0.0, 1.0), outwards, is_wall == 1u);
    return vec4f(
        apply_haze(reflected_light(crust(normal), position, sun_visibility(position, normal)), position),
        POOL_ALPHA,
    );
}
