// A level pool's flat surface, which the depth test hides wherever the ground is higher.

// Ground exactly at the level is dry.
const SINK = 0.01;

@vertex
fn place_pool(wedge: Wedge, @builtin(vertex_index) corner: u32) -> WedgePoint {
    let place = vec3f(wedge_corner(wedge, corner), wedge.depths_and_level.w - frame.eye_height - SINK);
    return wedge_point(wedge, place, frame.clip_from_place * vec4f(place, 1.0));
}

@fragment
fn shade_pool(wedge: Wedge, @location(4) place: vec3f) -> @location(0) vec4f {
    let at = place.xy;
    if any(at < frame.window.xy) || any(at > frame.window.zw) || min(metres_inside(wedge, at), shore_at(at).pools) < 0.0 {
        discard;
    }
    if frame.shading != SHADED {
        return vec4f(select(INSPECTED_LAVA, MASK_LAVA, frame.shading == MASK), 0.0);
    }
    let up = vec3f(0.0, 0.0, 1.0);
    return vec4f(through_haze(reflected_light(crust(up), place, sun_visibility(place, up)), place), 1.0);
}
