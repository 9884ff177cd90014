// What is drawn where land is missing.

#import common::debug_view::lines
#import common::frame::{GROUND, UNDERSIDE, frame, holes, is_hole, repeating, sample_uv, sheet_height}
#import common::haze::through_haze
#import terrain::ground_vertex::GroundPoint

// How far into a hole one can see: at the least, and where the view stays under the ground.
const MIN_INTERIOR_DEPTH = 40.0;
const MAX_INTERIOR_DEPTH = 400.0;
const WALL_LIGHT = 0.045;
const GUIDE_SPACING = 8.0;
const GUIDE_LIGHT = vec3f(0.1, 0.125, 0.15);

// How far the view goes on from an opening before it comes out of the ground, and at least MIN_INTERIOR_DEPTH.
fn interior_depth(opening: vec3f, away: vec3f) -> f32 {
    var metres = MIN_INTERIOR_DEPTH;
    for (; metres < MAX_INTERIOR_DEPTH * frame.perspective; metres *= 1.15) {
        let at = opening + away * metres * 1.15;
        if at.z + frame.eye_height > sheet_height(at.xy, GROUND) {
            break;
        }
    }
    return metres;
}

// How bright the shaft's wall is where the view meets it; below zero if the view comes out on the other side.
fn shaft_wall(opening: vec3f, away: vec3f) -> f32 {
    // The drawn sheets stray from the true ones, most of all on a crag.
    let stray = 1.0 + max(sheet_height(opening.xy, UNDERSIDE) - opening.z - frame.eye_height, 0.0);
    for (var metres = 0.3; metres < 800.0; metres = metres * 1.12 + 0.3) {
        let at = opening + away * metres;
        let height = at.z + frame.eye_height;
        let underside = sheet_height(at.xy, UNDERSIDE);
        if frame.floor_is_absent == 1u && abs(underside - frame.floor) < 0.01 {
            break;
        }
        if height < underside - 2.0 * stray || height > sheet_height(at.xy, GROUND) + 1.0 {
            return -1.0;
        }
        if !is_hole(at.xy) {
            return WALL_LIGHT * exp(-abs(at.z - opening.z) / 14.0);
        }
    }
    return 0.0;
}

struct HoleInterior {
    @location(0) colour: vec4f,
    @builtin(frag_depth) depth: f32,
}

// A hole opens on the dark inside of the land. The darkness lies well behind the opening, which leaves room for
// whatever stands or flows in it. Its depth is found for each pixel: a triangle's corners may lie beside the eye.
@fragment
fn fs_hole_interior(point: GroundPoint) -> HoleInterior {
    // A little wider than the hole, so that no sky shows along its rim.
    let is_missing = point.slab.x <= 0.0 || (point.level_materials_sheet.z == UNDERSIDE && point.slab.y <= 0.0);
    if textureSampleLevel(holes, repeating, sample_uv(point.position.xy), 0.0).r < 0.1 || is_missing {
        discard;
    }
    let away = mix(vec3f(0.0, 0.0, -1.0), normalize(point.position), frame.perspective);
    let wall = shaft_wall(point.position, away);
    if wall < 0.0 {
        discard;
    }
    let behind = frame.clip_from_relative * vec4f(point.position + away * interior_depth(point.position, away), 1.0);
    let colour = through_haze(0.002 + wall * vec3f(1.0, 0.85, 0.7), point.position);
    return HoleInterior(vec4f(colour, 0.0), max(behind.z / behind.w, 1e-9));
}

// A faint grid on the ground's sheet, added to the picture, for a brush to aim at.
@fragment
fn fs_guide(point: GroundPoint) -> @location(0) vec4f {
    let at = point.within * frame.step / GUIDE_SPACING;
    let cells_per_pixel = length(fwidth(at));
    let fine = lines(at.xyy) * (1.0 - smoothstep(0.05, 0.2, cells_per_pixel));
    let coarse = lines(at.xyy / 4.0) * (1.0 - smoothstep(0.3, 1.2, cells_per_pixel));
    return vec4f(GUIDE_LIGHT * (0.4 * fine + 0.6 * coarse) * f32(point.slab.x <= 0.0), 0.0);
}
