// Shades the lava in every frame, from its G-buffer. It runs once for each look in view. The terrain need not be
// redrawn while only the lava's pattern or look changes.

#import common::frame::frame
#import common::fullscreen::FullscreenVaryings
#import common::haze::{haze_colour, transmittance}
#import common::light::{CRUST_ALBEDO, SKYLIGHT}
#import common::tone_map::{light_for, tone_mapped}
#import lava::classic::classic_at
#import lava::crust::{CrustLight, crust_reflection}
#import lava::gbuffer::{LavaTexel, depth_of, unpack_lava}
#import lava::heat::lava_at
#import lava::look::{Lava, LavaSite, emission_of, motion, stop_on}
#import lava::screen::{pixel_width_at, position_at, scene_colour, texel_at, to_eye_from}
#import lava::slot::slot

override CLASSIC: bool = false;

@group(2) @binding(0) var gbuffer: texture_2d_array<u32>;

@vertex
fn vs_lava(@builtin(vertex_index) corner: u32) -> FullscreenVaryings {
    let ndc = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 4.0 - 1.0;
    return FullscreenVaryings(vec4f(ndc, depth_of(slot.look), 1.0), ndc);
}

fn lava_texel(ndc: vec2f) -> LavaTexel {
    return unpack_lava(textureLoad(gbuffer, texel_at(ndc), 0, 0), textureLoad(gbuffer, texel_at(ndc), 1, 0));
}

fn site_of(texel: LavaTexel, position: vec3f) -> LavaSite {
    let to_eye = to_eye_from(position);
    let facing = abs(dot(to_eye, normalize(vec3f(-texel.slope, 1.0))));
    return LavaSite(
        position.xy + texel.offset,
        position.z + frame.eye_height,
        pixel_width_at(position) * pow(max(facing, 0.04), -0.85),
        to_eye,
        texel.shore,
        texel.breadth,
        texel.velocity,
        texel.steepness,
        texel.channelled,
        texel.advance,
        texel.cooled,
        texel.seam,
    );
}

fn lava_in_mode(site: LavaSite) -> Lava {
    if CLASSIC {
        return classic_at(site, motion);
    }
    return lava_at(site, motion);
}

// The scene has smooth crust here, whose brightness tells how much of the sun reaches it.
fn light_on_crust(diffuse: vec3f, slope: vec2f) -> CrustLight {
    let sunlight = frame.sunlight.r * max(dot(normalize(vec3f(-slope, 1.0)), frame.sun), 0.1);
    let sunlit = saturate((diffuse.r / CRUST_ALBEDO.r - SKYLIGHT.r * frame.ambient.r) / (sunlight + 1e-3));
    return CrustLight(diffuse, frame.sun, frame.sunlight * sunlit, frame.horizon, frame.zenith);
}

// The alpha is for the bloom in `post/post.wgsl`.
@fragment
fn fs_lava(in: FullscreenVaryings) -> @location(0) vec4f {
    let scene = textureLoad(scene_colour, texel_at(in.ndc), 0);
    let coverage = saturate(scene.a);
    let position = position_at(in.ndc);
    let texel = lava_texel(in.ndc);
    let site = site_of(texel, position);
    let lava = lava_in_mode(site);
    let stop = stop_on(lava.heat * mix(0.7, 1.0, coverage), site);
    let transmitted = transmittance(position);
    let haze = haze_colour(normalize(position)) * (1.0 - transmitted);
    let light = light_on_crust(max(scene.rgb - haze, vec3f(0.0)) / max(transmitted, 0.01), texel.slope);
    let colour = haze + (emission_of(stop) + crust_reflection(lava, stop, site, texel.slope, light)) * transmitted;
    // An edge is blended after tone mapping, or any share of bright lava would fill its pixel.
    let blended = light_for(mix(tone_mapped(scene.rgb), tone_mapped(colour), coverage));
    return vec4f(select(blended, colour, coverage > 0.99), coverage * stop.a);
}

// Writes the heat to red, and to green the coverage of this look's lava.
@fragment
fn fs_heat(in: FullscreenVaryings) -> @location(0) vec4f {
    let texel = lava_texel(in.ndc);
    let coverage = textureLoad(scene_colour, texel_at(in.ndc), 0).a * f32(texel.look == slot.look);
    return vec4f(lava_in_mode(site_of(texel, position_at(in.ndc))).heat, coverage, 0.0, 1.0);
}
