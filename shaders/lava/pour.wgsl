// The surface of a pour. The ground under it is drawn as lava too, so its edge is the burn line at any level of detail.

#import common::debug_view::{DEBUG_LAVA, MASK, MASK_LAVA, SHADED}
#import common::frame::{GROUND, frame, ground_gradient, sheet_height}
#import common::haze::apply_haze
#import common::light::{character_shadow, crust, reflected_light, sun_visibility}
#import lava::pour_grid::{PourBlockInstance, PourVaryings, pour_distances, pour_vertex, smooth_pour_texel}
#import lava::shore::shore_at

// The front curves down to the ground, and outside it the surface is sunk.
fn thickness_at(cell: vec2f) -> f32 {
    let inside = pour_distances(cell).x;
    let from_top = 1.0 - saturate(inside / 1.1);
    return smooth_pour_texel(cell, 2u).x * sqrt(1.0 - from_top * from_top) + 0.6 * min(inside, 0.0);
}

@vertex
fn vs_pour(block: PourBlockInstance, @builtin(vertex_index) index: u32) -> PourVaryings {
    var out = pour_vertex(block, index);
    let thickness = thickness_at(out.cell);
    let rise = vec2f(thickness_at(out.cell + vec2f(0.3, 0.0)), thickness_at(out.cell + vec2f(0.0, 0.3))) - thickness;
    out.normal = vec3f(-ground_gradient(out.position.xy) - rise / 0.3, 1.0);
    out.position.z = sheet_height(out.position.xy, GROUND) + thickness - frame.eye_height;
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
