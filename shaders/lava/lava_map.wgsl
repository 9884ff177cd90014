// Renders the lava map: a cascaded, top-down signed distance field of the shore. Shapes are drawn in order, lava with
// max blending (union) and clearings with min blending (subtraction), so overlapping shapes merge. `Shore` in
// `lava/shore.wgsl` names the channels. A second pass over the same wedges draws the owners for `lava/maps.wgsl`.

#import common::cascade::cascade
#import common::frame::{GROUND, MAX_SHORE_DISTANCE, UNDERSIDE, frame, ground_gradient, is_hole, sheet_height}
#import lava::maps::{NO_LEVEL, OwnerOutput, owner_output, owner_texel}
#import lava::wedge::{CLEARING, WedgeInstance, WedgeVaryings, metres_inside, wedge_corner, wedge_varyings}

override HAS_LEVEL: bool;

@vertex
fn vs_lava_map(wedge: WedgeInstance, @builtin(vertex_index) corner: u32) -> WedgeVaryings {
    let position = wedge_corner(wedge, corner);
    let square = frame.lava_squares[cascade.x];
    return wedge_varyings(wedge, vec3f(position, 0.0), vec4f((position - square.xy) * square.z, 0.0, 1.0));
}

@fragment
fn fs_lava_map(wedge: WedgeInstance, @location(5) position: vec3f) -> @location(0) vec4f {
    let outline = metres_inside(wedge, position.xy);
    var distances = vec4f(outline, outline, -MAX_SHORE_DISTANCE, -MAX_SHORE_DISTANCE);
    if HAS_LEVEL {
        let level = wedge.depths_and_level.w;
        let ground = sheet_height(position.xy, GROUND);
        let submerged = metres_to_contour(position.xy, level - ground);
        distances = vec4f(
            min(outline, submerged),
            -MAX_SHORE_DISTANCE,
            outline,
            min(outline, max(submerged, open_air_distance(position.xy, ground, level))),
        );
    }
    distances = select(distances, vec4f(-distances.x), wedge.kind_and_look.x == CLEARING);
    return clamp(distances, vec4f(-MAX_SHORE_DISTANCE), vec4f(MAX_SHORE_DISTANCE));
}

@fragment
fn fs_owner(wedge: WedgeInstance, @location(5) position: vec3f) -> OwnerOutput {
    var inside = metres_inside(wedge, position.xy);
    let offset = position.xy - frame.active_region.xy - wedge.centre_and_lengths.xy;
    let edge = wedge.rim.zw - wedge.rim.xy;
    let along = saturate(dot(offset * length(wedge.rim.xy) / (length(offset) + 1e-6) - wedge.rim.xy, edge) / (dot(edge, edge) + 1e-12));
    let advance = mix(wedge.shift_and_advance.z, wedge.shift_and_advance.w, along);
    var level = NO_LEVEL;
    if HAS_LEVEL {
        level = wedge.depths_and_level.w;
        let ground = sheet_height(position.xy, GROUND);
        inside = min(inside, max(metres_to_contour(position.xy, level - ground), open_air_distance(position.xy, ground, level)));
    }
    return owner_output(owner_texel(wedge.shift_and_advance.xy, wedge.kind_and_look.y, false, advance, level), inside);
}

// Estimates how far a pool's shore is from its depth and the slope. So a shallow pool on level ground is open lava.
fn metres_to_contour(position: vec2f, depth: f32) -> f32 {
    return depth / clamp(length(ground_gradient(position)), select(0.15, 0.01, depth > 0.0), 1.5);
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
