// Renders the lava map: a cascaded, top-down signed distance field of the shore. Shapes are drawn in order, lava with
// max blending (union) and clearings with min blending (subtraction), so overlapping shapes merge. `Shore` in
// `lava/shore.wgsl` names the channels.

#import common::cascade::cascade
#import common::frame::{GROUND, MAX_SHORE_DISTANCE, UNDERSIDE, frame, is_hole, sheet_height}
#import lava::wedge::{CLEARING, WedgeInstance, WedgeVaryings, metres_inside, wedge_corner, wedge_varyings}

// Converts a pool's depth to a shore distance: at this depth it is as hot as ground lava a metre from its edge.
const DEPTH_PER_METRE_OF_SHORE = 0.4;

override HAS_LEVEL: bool;

@vertex
fn vs_lava_map(wedge: WedgeInstance, @builtin(vertex_index) corner: u32) -> WedgeVaryings {
    let position = wedge_corner(wedge, corner);
    let square = frame.lava_squares[cascade.x];
    return wedge_varyings(wedge, vec3f(position, 0.0), vec4f((position - square.xy) * square.z, 0.0, 1.0));
}

@fragment
fn fs_lava_map(wedge: WedgeInstance, @location(4) position: vec3f) -> @location(0) vec4f {
    let outline = metres_inside(wedge, position.xy);
    var distances = vec4f(outline, outline, -MAX_SHORE_DISTANCE, -MAX_SHORE_DISTANCE);
    if HAS_LEVEL {
        let level = wedge.depths_and_level.w;
        let ground = sheet_height(position.xy, GROUND);
        let submerged = (level - ground) / DEPTH_PER_METRE_OF_SHORE;
        distances = vec4f(
            min(outline, submerged),
            -MAX_SHORE_DISTANCE,
            outline,
            min(outline, max(submerged, open_air_distance(position.xy, ground, level))),
        );
    }
    distances = select(distances, vec4f(-distances.x), wedge.kind == CLEARING);
    return clamp(distances, vec4f(-MAX_SHORE_DISTANCE), vec4f(MAX_SHORE_DISTANCE));
}

// Positive where the terrain is not solid at `level` even if the ground is higher: under an overhang, or in a gap or a
// hole.
fn open_air_distance(position: vec2f, ground: f32, level: f32) -> f32 {
    let underside = sheet_height(position, UNDERSIDE);
    let is_absent = frame.floor_is_absent == 1u && abs(underside - frame.floor) < 0.01;
    let gap =
        select(select(underside - level, MAX_SHORE_DISTANCE, underside >= ground), -MAX_SHORE_DISTANCE, is_absent);
    return select(gap, MAX_SHORE_DISTANCE, is_hole(position));
}
