// The lava seen from above, as distances to the shore. Lava is blended in by maximum and clearings by minimum,
// in the shapes' order, so overlapping shapes join. `shore.wgsl` names the channels.

// A pool is as hot at this depth as lava on the ground is a metre from its edge.
const DEPTH_PER_METRE_OF_SHORE = 0.4;

override HAS_LEVEL: bool;

@group(1) @binding(0) var<uniform> cascade: vec4u;

@vertex
fn map_wedge(wedge: Wedge, @builtin(vertex_index) corner: u32) -> WedgePoint {
    let place = wedge_corner(wedge, corner);
    let square = frame.lava_squares[cascade.x];
    return wedge_point(wedge, vec3f(place, 0.0), vec4f((place - square.xy) * square.z, 0.0, 1.0));
}

@fragment
fn map_distances(wedge: Wedge, @location(4) place: vec3f) -> @location(0) vec4f {
    let outline = metres_inside(wedge, place.xy);
    var distances = vec3f(outline, outline, -SHORE_REACH);
    if HAS_LEVEL {
        let submerged = (wedge.depths_and_level.w - ground_height(place.xy)) / DEPTH_PER_METRE_OF_SHORE;
        distances = vec3f(min(outline, submerged), -SHORE_REACH, outline);
    }
    distances = select(distances, vec3f(-distances.x), wedge.kind == CLEARING);
    return vec4f(clamp(distances, vec3f(-SHORE_REACH), vec3f(SHORE_REACH)), 0.0);
}
