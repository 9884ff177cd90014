// Lighting either sheet, live or baked. Alpha tells the lava pass what to add: above zero it is the share of the
// pixel that is lava, below zero how much of the lava's glow the pixel reflects.

#import common::frame::{MAX_SHORE_DISTANCE, UNDERSIDE, frame}
#import common::haze::through_haze
#import common::light::{character_shadow, crust, reflected_light}
#import lava::shore::{Shore, shore_at}
#import terrain::material::painted_surface
#import terrain::splat::Splat

// From a texel of the normals: the normal, and how hollow the land is, from -1 to 1.
fn sheet_shape(shape: vec4f, sheet: u32) -> vec4f {
    // On a wall, a hollow in the heights is a streak from top to bottom.
    let below = -vec4f(normalize(shape.xyz), shape.w * mix(0.3, 1.0, smoothstep(0.0, 0.6, shape.z)));
    return select(vec4f(normalize(shape.xyz), shape.w), below, sheet == UNDERSIDE);
}

// No lava lies on the underside, but a pool below lights it.
fn shore_of_sheet(position: vec2f, sheet: u32) -> Shore {
    var shore = shore_at(position);
    shore.lava_on_ground = select(shore.lava_on_ground, -MAX_SHORE_DISTANCE, sheet == UNDERSIDE);
    shore.any_lava = select(shore.any_lava, min(shore.open_pools, 0.0) - 0.45 * MAX_SHORE_DISTANCE, sheet == UNDERSIDE);
    return shore;
}

// What reaches a place, each from 0 to 1.
struct Visibility {
    sun: f32,
    sky: f32,
    glow: f32,
}

fn lit_terrain(splat: Splat, position: vec3f, shape: vec4f, shore: Shore, exposure: Visibility) -> vec4f {
    var surface = painted_surface(splat, position, shape.xyz);
    // Hollows are damp; crests are worn pale.
    surface.albedo *= 1.0 - 0.3 * shape.w;
    surface.sky_visibility = exposure.sky;

    let pixel_metres = length(fwidth(position.xy));
    // Lava creeps a little further between stones and tufts, so that its edge is no clean curve.
    let ragged = 0.5 - surface.height;
    let lava = saturate(0.5 + (shore.lava_on_ground + 0.6 * ragged) / clamp(pixel_metres, 0.05, 4.0));
    let scorched = 0.93 * smoothstep(-3.2, -0.3, shore.any_lava + 3.0 * ragged);
    surface.albedo = mix(surface.albedo, crust(shape.xyz).albedo, max(lava, scorched));
    let reflectance = 0.008 + 0.8 * dot(surface.albedo, vec3f(0.5, 0.3, 0.2));
    let glow = reflectance * 1.5 * exposure.glow * (1.3 - surface.normal.z);
    surface.normal = normalize(mix(surface.normal, shape.xyz, lava));
    surface.roughness = mix(surface.roughness, crust(shape.xyz).roughness, lava);

    // Bumps must not catch a sun that the hillside itself has turned from.
    let sunlit = exposure.sun * character_shadow(position) * smoothstep(-0.05, 0.12, dot(shape.xyz, frame.sun));
    return vec4f(through_haze(reflected_light(surface, position, sunlit), position), mix(-glow, 1.0, lava));
}
