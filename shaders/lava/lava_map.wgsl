// Renders the lava map: a cascaded, top-down signed distance field of the shore. Shapes are drawn in order, lava with
// max blending (union) and clearings with min blending (subtraction), so overlapping shapes merge. `Shore` in
// `lava/shore.wgsl` names the channels. A second pass over the same wedges draws the owners for `lava/maps.wgsl`.

#import common::cascade::cascade
#import common::frame::{GROUND, MAX_SHORE_DISTANCE, UNDERSIDE, frame, ground_gradient, is_hole, sheet_height}
#import lava::maps::{NO_LEVEL, OwnerOutput, owner_output, owner_texel}
#import lava::wedge::{CLEARING, WedgeInstance, WedgeVaryings, metres_inside, wedge_corner, wedge_varyings}

override HAS_LEVEL: bool;

// Must match `WARNING_MARGIN` in `src/render/drawables/lava/warnings.rs`.
const WARNING_MARGIN = 2.0;

@vertex
fn vs_lava_map(wedge: WedgeInstance, @builtin(vertex_index) corner: u32) -> WedgeVaryings {
    let position = wedge_corner(wedge, corner);
    let square = frame.lava_squares[cascade.x];
    return wedge_varyings(wedge, vec3f(position, 0.0), vec4f((position - square.xy) * square.z, 0.0, 1.0));
}

@fragment
fn fs_lava_map(wedge: WedgeInstance, @location(6) position: vec3f) -> @location(0) vec4f {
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
fn fs_owner(wedge: WedgeInstance, @location(6) position: vec3f) -> OwnerOutput {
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
    return owner_output(owner_texel(wedge.shift_and_advance.xy, u32(wedge.turn_and_urgency.x), wedge.kind_and_look.y, false, advance, level), inside);
}

// The warning map, from the fans of the moments to come. Red is the signed distance to the edge of all that they cover,
// and green is how soon.
@fragment
fn fs_warning_map(wedge: WedgeInstance, @location(6) position: vec3f) -> @location(0) vec4f {
    var inside = metres_inside(wedge, position.xy);
    if HAS_LEVEL {
        inside = min(inside, metres_to_contour(position.xy, wedge.depths_and_level.w - sheet_height(position.xy, GROUND)));
    }
    if wedge.kind_and_look.x == CLEARING {
        return vec4f(max(-inside, -WARNING_MARGIN), 1.0, 0.0, 0.0);
    }
    // The front reached a place inside this fan at some time since the fan before it.
    let timing = wedge.turn_and_urgency.yzw;
    let urgency = timing.x + timing.y * clamp(inside / timing.z, -1.0, 1.0);
    return vec4f(clamp(inside, -WARNING_MARGIN, WARNING_MARGIN), urgency * saturate(1.0 + inside), 0.0, 0.0);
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
