// A level pool's flat surface, which the depth test hides wherever the ground is higher.

// Ground exactly at the level is dry.
const SINK = 0.01;

struct PoolPoint {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat) centre_and_lengths: vec4f,
    @location(1) @interpolate(flat) rim: vec4f,
    @location(2) @interpolate(flat) depths_and_level: vec4f,
    @location(3) @interpolate(flat) kind_and_has_level: vec2u,
    @location(4) place: vec3f,
}

@vertex
fn place_pool(wedge: Wedge, @builtin(vertex_index) corner: u32) -> PoolPoint {
    let place = vec3f(wedge_corner(wedge, corner), wedge.depths_and_level.w - frame.eye_height - SINK);
    let pixel = frame.clip_from_place * vec4f(place, 1.0);
    return PoolPoint(pixel, wedge.centre_and_lengths, wedge.rim, wedge.depths_and_level, wedge.kind_and_has_level, place);
}

@fragment
fn shade_pool(point: PoolPoint) -> @location(0) vec4f {
    let wedge = Wedge(point.centre_and_lengths, point.rim, point.depths_and_level, point.kind_and_has_level);
    let at = point.place.xy;
    if any(at < frame.window.xy) || any(at > frame.window.zw) || min(metres_inside(wedge, at), shore_at(at).pools) < 0.0 {
        discard;
    }
    if frame.shading != SHADED {
        return vec4f(select(INSPECTED_LAVA, MASK_LAVA, frame.shading == MASK), 0.0);
    }
    let up = vec3f(0.0, 0.0, 1.0);
    return vec4f(through_haze(reflected_light(crust(up), point.place, sun_visibility(point.place, up)), point.place), 1.0);
}
