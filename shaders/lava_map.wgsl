// The lava seen from above, as distances to the shore. Lava is blended in by maximum and clearings by minimum,
// in the shapes' order, so overlapping shapes join. `shore.wgsl` names the channels.

// A pool is as hot at this depth as lava on the ground is a metre from its edge.
const DEPTH_PER_METRE_OF_SHORE = 0.4;

@group(1) @binding(0) var<uniform> cascade: vec4u;

@vertex
fn map_wedge(wedge: Wedge, @builtin(vertex_index) corner: u32) -> WedgePoint {
    let place = wedge_corner(wedge, corner);
    let square = frame.lava_squares[cascade.x];
    return wedge_point(wedge, vec3f(place, 0.0), vec4f((place - square.xy) * square.z, 0.0, 1.0));
}

fn ground_height(place: vec2f) -> f32 {
    let at = (clamp(place, frame.window.xy, frame.window.zw - 0.01) - frame.window.xy) / frame.step;
    let corner = vec2u(at);
    let within = fract(at);
    let side = select(vec2u(0u, 1u), vec2u(1u, 0u), within.x > within.y);
    let low = min(within.x, within.y);
    let high = max(within.x, within.y);
    return sample_height(corner) * (1.0 - high) + sample_height(corner + side) * (high - low) + sample_height(corner + 1u) * low;
}

@fragment
fn map_distances(wedge: Wedge, @location(4) place: vec3f) -> @location(0) vec4f {
    let has_level = wedge.kind_and_has_level.y == 1u;
    let outline = metres_inside(wedge, place.xy);
    let submerged = (wedge.depths_and_level.w - ground_height(place.xy)) / DEPTH_PER_METRE_OF_SHORE;
    let covered = select(outline, min(outline, submerged), has_level);
    var distances = select(vec3f(covered, covered, -SHORE_REACH), vec3f(covered, -SHORE_REACH, outline), has_level);
    if wedge.kind_and_has_level.x == CLEARING {
        distances = vec3f(-covered);
    }
    return vec4f(clamp(distances, vec3f(-SHORE_REACH), vec3f(SHORE_REACH)), 0.0);
}
