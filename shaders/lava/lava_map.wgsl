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
    var distances = vec4f(outline, outline, -SHORE_REACH, -SHORE_REACH);
    if HAS_LEVEL {
        let level = wedge.depths_and_level.w;
        let ground = sheet_height(place.xy, GROUND);
        let submerged = (level - ground) / DEPTH_PER_METRE_OF_SHORE;
        distances = vec4f(min(outline, submerged), -SHORE_REACH, outline, min(outline, max(submerged, open_air(place.xy, ground, level))));
    }
    distances = select(distances, vec4f(-distances.x), wedge.kind == CLEARING);
    return clamp(distances, vec4f(-SHORE_REACH), vec4f(SHORE_REACH));
}

// Above zero where no land stands at this level, although the ground may be higher.
fn open_air(place: vec2f, ground: f32, level: f32) -> f32 {
    let underside = sheet_height(place, UNDERSIDE);
    let is_absent = frame.floor_is_absent == 1u && abs(underside - frame.floor) < 0.01;
    let gap = select(select(underside - level, SHORE_REACH, underside >= ground), -SHORE_REACH, is_absent);
    return select(gap, SHORE_REACH, is_hole(place));
}
