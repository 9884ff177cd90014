// Draws what shows where there is no terrain: the interiors of holes, and a guide grid across gaps.

#import common::debug_view::grid_lines
#import common::frame::{GROUND, UNDERSIDE, frame, holes, is_hole, repeat_sampler, sample_uv, sheet_height}
#import common::haze::apply_haze
#import terrain::ground_vertex::GroundVaryings

// The range of a hole interior's depth, in metres. The maximum applies where the view ray stays underground.
const MIN_INTERIOR_DEPTH = 40.0;
const MAX_INTERIOR_DEPTH = 400.0;
const WALL_LIGHT = 0.045;
const GUIDE_SPACING = 8.0;
const GUIDE_LIGHT = vec3f(0.1, 0.125, 0.15);

// Ray-marches from a hole's opening, and returns how far the view ray stays underground, or `MIN_INTERIOR_DEPTH` if
// that is greater.
fn interior_depth(opening: vec3f, direction: vec3f) -> f32 {
    var metres = MIN_INTERIOR_DEPTH;
    for (; metres < MAX_INTERIOR_DEPTH * frame.perspective; metres *= 1.15) {
        let position = opening + direction * metres * 1.15;
        if position.z + frame.eye_height > sheet_height(position.xy, GROUND) {
            break;
        }
    }
    return metres;
}

// Ray-marches to the wall of a hole's shaft and returns its brightness, or a negative value if the ray leaves the
// terrain first.
fn shaft_wall_brightness(opening: vec3f, direction: vec3f) -> f32 {
    // The rendered sheets deviate from the full-resolution heights, most of all on cliffs.
    let tolerance = 1.0 + max(sheet_height(opening.xy, UNDERSIDE) - opening.z - frame.eye_height, 0.0);
    for (var metres = 0.3; metres < 800.0; metres = metres * 1.12 + 0.3) {
        let position = opening + direction * metres;
        let height = position.z + frame.eye_height;
        let underside = sheet_height(position.xy, UNDERSIDE);
        if frame.floor_is_absent == 1u && abs(underside - frame.floor) < 0.01 {
            break;
        }
        if height < underside - 2.0 * tolerance || height > sheet_height(position.xy, GROUND) + 1.0 {
            return -1.0;
        }
        if !is_hole(position.xy) {
            return WALL_LIGHT * exp(-abs(position.z - opening.z) / 14.0);
        }
    }
    return 0.0;
}

struct HoleInterior {
    @location(0) colour: vec4f,
    @builtin(frag_depth) depth: f32,
}

// Draws the terrain's dark interior through a hole. Its depth is pushed well behind the opening, to leave room for
// props and lava inside. The depth is computed per pixel, because a triangle's vertices may lie beside the eye.
@fragment
fn fs_hole_interior(in: GroundVaryings) -> HoleInterior {
    // The interior is slightly wider than the hole, so that no sky shows along the rim.
    let is_missing = in.thickness_and_flags.x <= 0.0
        || (in.level_materials_sheet.z == UNDERSIDE && in.thickness_and_flags.y <= 0.0);
    if textureSampleLevel(holes, repeat_sampler, sample_uv(in.position.xy), 0.0).r < 0.1 || is_missing {
        discard;
    }
    let direction = mix(vec3f(0.0, 0.0, -1.0), normalize(in.position), frame.perspective);
    let wall = shaft_wall_brightness(in.position, direction);
    if wall < 0.0 {
        discard;
    }
    let interior_clip = frame.clip_from_relative
        * vec4f(in.position + direction * interior_depth(in.position, direction), 1.0);
    let colour = apply_haze((0.002 + wall * vec3f(1.0, 0.85, 0.7)) * frame.ambient, in.position);
    return HoleInterior(vec4f(colour, 0.0), max(interior_clip.z / interior_clip.w, 1e-9));
}

// A faint grid on the ground sheet across gaps, blended additively, for the user to aim a brush at.
@fragment
fn fs_guide(in: GroundVaryings) -> @location(0) vec4f {
    let cells = in.patch_position * frame.step / GUIDE_SPACING;
    let cells_per_pixel = length(fwidth(cells));
    let fine = grid_lines(cells.xyy) * (1.0 - smoothstep(0.05, 0.2, cells_per_pixel));
    let coarse = grid_lines(cells.xyy / 4.0) * (1.0 - smoothstep(0.3, 1.2, cells_per_pixel));
    return vec4f(GUIDE_LIGHT * (0.4 * fine + 0.6 * coarse) * f32(in.thickness_and_flags.x <= 0.0), 0.0);
}
