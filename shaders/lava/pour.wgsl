// The surface of a pour. The ground under it is drawn as lava too, so its edge is the burn line at any level of detail.

#import common::debug_view::{DEBUG_LAVA, MASK, MASK_LAVA, SHADED}
#import common::frame::{GROUND, frame, ground_gradient, sheet_height}
#import common::haze::apply_haze
#import common::light::{character_shadow, crust, reflected_light, sun_visibility}
#import lava::pour_grid::{PourBlockInstance, PourVaryings, pour_distances, pour_grid, pour_vertex, smooth_pour_texel}
#import lava::shore::shore_at

// A quadratic B-spline through the cells' surface heights: its gradient (xy) and its height (z). Smoothing the depths
// alone would print a pond's bed on its surface. w is the greatest of the depths.
fn smooth_surface(position: vec2f, cell: vec2f) -> vec4f {
    let offset = cell - round(cell);
    var weights = array(0.5 * (0.5 - offset) * (0.5 - offset), 0.75 - offset * offset, 0.5 * (0.5 + offset) * (0.5 + offset));
    var slopes = array(offset - 0.5, -2.0 * offset, offset + 0.5);
    var surface = vec3f(0.0);
    var deepest = 0.0;
    for (var tap = 0u; tap < 9u; tap++) {
        let x = tap % 3u;
        let y = tap / 3u;
        let to_tap = vec2f(vec2u(x, y)) - 1.0 - offset;
        let depth = textureLoad(pour_grid, vec2i(round(cell + to_tap)), 2, 0).x;
        let height = sheet_height(position + to_tap, GROUND) - frame.eye_height + depth;
        surface += height * vec3f(slopes[x].x * weights[y].y, weights[x].x * slopes[y].y, weights[x].x * weights[y].y);
        deepest = max(deepest, depth);
    }
    return vec4f(surface, deepest);
}

// The share of the depth that is drawn. The front curves down to the ground.
fn rounding(inside: f32) -> f32 {
    let from_top = 1.0 - saturate(inside / 1.1);
    return sqrt(1.0 - from_top * from_top);
}

@vertex
fn vs_pour(block: PourBlockInstance, @builtin(vertex_index) index: u32) -> PourVaryings {
    var out = pour_vertex(block, index);
    let surface = smooth_surface(out.position.xy, out.cell);
    let inside = vec3f(
        pour_distances(out.cell + vec2f(0.3, 0.0)).x,
        pour_distances(out.cell + vec2f(0.0, 0.3)).x,
        pour_distances(out.cell).x,
    );
    // The limit keeps a thin flow from bridging the foot of a cliff.
    let ground = sheet_height(out.position.xy, GROUND) - frame.eye_height;
    let depth = min(surface.z - ground, surface.w + 0.1);
    // Against a bank there is no front. Outside the edge, the surface is sunk.
    let bank = saturate(dot(ground_gradient(out.position.xy), inside.z - inside.xy) / 0.15 - 0.4);
    let sag = max(depth, 0.0) * (1.0 - bank) * (1.0 - vec3f(rounding(inside.x), rounding(inside.y), rounding(inside.z)))
        - 0.6 * min(inside, vec3f(0.0));
    out.normal = vec3f((sag.xy - sag.z) / 0.3 - surface.xy, 1.0);
    out.position.z = ground + depth - sag.z;
    out.clip_position = frame.clip_from_relative * vec4f(out.position, 1.0);
    return out;
}

@fragment
fn fs_pour(in: PourVaryings) -> @location(0) vec4f {
    let shore = shore_at(in.position.xy);
    if shore.lava_on_ground < 0.0 || smooth_pour_texel(in.cell, 2u).y < 0.5 {
        discard;
    }
    if frame.shading != SHADED {
        return vec4f(select(DEBUG_LAVA, select(vec3f(1.0), MASK_LAVA, shore.any_lava > 0.0), frame.shading == MASK), 0.0);
    }
    let normal = normalize(in.normal);
    let sunlit = sun_visibility(in.position, normal) * character_shadow(in.position);
    return vec4f(apply_haze(reflected_light(crust(normal), in.position, sunlit), in.position), 1.0);
}
