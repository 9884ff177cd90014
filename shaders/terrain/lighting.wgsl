// Lights either sheet of the terrain, live or baked. The output's alpha tells the lava pass what to add: a positive
// value is the pixel's lava coverage, and a negative one is how much of the lava's glow the pixel reflects.

#import common::frame::{MAX_SHORE_DISTANCE, UNDERSIDE, frame}
#import common::haze::apply_haze
#import common::light::{character_shadow, crust, reflected_light}
#import common::tint::{tint_at, tinted}
#import lava::glow::glow_on
#import lava::shore::{Shore, shore_at}
#import terrain::material::painted_surface
#import terrain::splat::Splat

// Turns a signed texel of the normal map into the sheet's unit normal (xyz) and its cavity (w), from -1 on a ridge to 1
// in a hollow.
fn sheet_normal_cavity(texel: vec4f, sheet: u32) -> vec4f {
    // The underside's cavity fades on walls, where it would stretch into vertical streaks.
    let underside = -vec4f(normalize(texel.xyz), texel.w * mix(0.3, 1.0, smoothstep(0.0, 0.6, texel.z)));
    return select(vec4f(normalize(texel.xyz), texel.w), underside, sheet == UNDERSIDE);
}

// The shore distances for a sheet. No lava lies on the underside.
fn shore_of_sheet(position: vec2f, sheet: u32) -> Shore {
    var shore = shore_at(position);
    shore.lava_on_ground = select(shore.lava_on_ground, -MAX_SHORE_DISTANCE, sheet == UNDERSIDE);
    shore.any_lava = select(shore.any_lava, -MAX_SHORE_DISTANCE, sheet == UNDERSIDE);
    return shore;
}

// How much of each light source reaches a position, from 0 to 1.
struct Visibility {
    sun: f32,
    sky: f32,
    // Negative where the terrain is not baked.
    baked_glow: f32,
}

fn lit_terrain(splat: Splat, position: vec3f, normal_cavity: vec4f, shore: Shore, visibility: Visibility) -> vec4f {
    var surface = painted_surface(splat, position, normal_cavity.xyz);
    if frame.foliage_tint >= 0.0 {
        surface.albedo = tinted(surface.albedo, tint_at(position.xy) * f32(splat.sheet != UNDERSIDE));
    }
    // Darkens hollows, as if damp, and lightens ridges, as if worn.
    surface.albedo *= 1.0 - 0.3 * normal_cavity.w;
    surface.sky_visibility = visibility.sky;

    let pixel_metres = length(fwidth(position.xy));
    // The material's height offsets the shore, so that stones and tufts are scorched last and the edge is irregular.
    let shore_offset = 0.5 - surface.height;
    let lava = saturate(0.5 + (shore.lava_on_ground + 0.08 * shore_offset) / clamp(pixel_metres, 0.01, 4.0));
    let scorched = 0.93 * smoothstep(-3.2, -0.3, max(shore.any_lava, shore.lava_on_ground) + 3.0 * shore_offset);
    surface.albedo = mix(surface.albedo, crust(normal_cavity.xyz).albedo, max(lava, scorched));
    let reflectance = 0.035 + 0.42 * dot(surface.albedo, vec3f(0.5, 0.3, 0.2));
    let baked_glow = visibility.baked_glow * (1.4 - surface.normal.z) * 1.3;
    let glow = reflectance * select(glow_on(position, surface.normal), baked_glow, visibility.baked_glow >= 0.0);
    surface.normal = normalize(mix(surface.normal, normal_cavity.xyz, lava));
    surface.roughness = mix(surface.roughness, crust(normal_cavity.xyz).roughness, lava);

    // The last factor stops bump mapping from lighting a slope that faces away from the sun.
    let sunlit = visibility.sun * character_shadow(position)
        * smoothstep(-0.05, 0.12, dot(normal_cavity.xyz, frame.sun));
    return vec4f(apply_haze(reflected_light(surface, position, sunlit), position), select(-glow, lava, lava > 0.02));
}
