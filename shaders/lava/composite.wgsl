// The lava pass: a deferred pass that adds the lava's emission and glow to the rendered scene. The terrain need not be
// redrawn while only the lava's animation or look changes.
//
// `fs_glow` lights the land, and writes each lava pixel's look as a depth. `fs_lava` then runs once for each look, and
// the depth test confines it to that look's pixels. The alpha that both write is for the bloom in `post/post.wgsl`.

#import common::frame::{
    GROUND, MAX_SHORE_DISTANCE, frame, ground_gradient, is_outside_active_region, sheet_height,
}
#import common::fullscreen::FullscreenVaryings
#import common::haze::{haze_colour, transmittance}
#import common::light::{CRUST_ALBEDO, SKYLIGHT}
#import common::tone_map::{light_for, peak, tone_mapped}
#import lava::classic::classic_at
#import lava::crust::{CrustLight, crust_reflection}
#import lava::heat::lava_at
#import lava::layers::{steepness_of, velocity_on}
#import lava::light_map::{nearby_colour, nearby_lava}
#import lava::look::{Lava, LavaSite, emission_of, flow, motion, ramp_at, still_site}
#import lava::maps::{Owner, current_at, owner_at}
#import lava::screen::{pixel_width_at, position_at, scene_colour, texel_at, to_eye_from}
#import lava::shore::{seamless_shore, shore_at}
#import lava::slot::slot

override CLASSIC: bool = false;

fn depth_of(look: u32) -> f32 {
    return f32(look + 1u) / 32.0;
}

struct GlowOutput {
    @location(0) colour: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn fs_glow(in: FullscreenVaryings) -> GlowOutput {
    let scene = textureLoad(scene_colour, texel_at(in.ndc), 0);
    let position = position_at(in.ndc);
    let glow = nearby_colour(position.xy) * max(-scene.a, 0.0) * frame.glow_gain;
    // However pale the ground and strong the glow, it stays dimmer than the lava.
    let excess = peak(glow) / max(nearby_lava(position.xy).limit, 1e-4);
    let colour = scene.rgb + glow / (1.0 + excess) * transmittance(position);
    return GlowOutput(vec4f(colour, 0.0), select(0.0, depth_of(owner_at(position.xy).look), scene.a > 0.0));
}

@vertex
fn vs_lava(@builtin(vertex_index) corner: u32) -> FullscreenVaryings {
    let ndc = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 4.0 - 1.0;
    return FullscreenVaryings(vec4f(ndc, depth_of(slot.look), 1.0), ndc);
}

// Lava follows the lie of the land, and not every bump, except on a cliff.
fn smoothed_gradient(position: vec2f, local: vec2f) -> vec2f {
    let around = ground_gradient(position + vec2f(3.2, 0.0)) + ground_gradient(position + vec2f(-1.6, 2.8))
        + ground_gradient(position + vec2f(-1.6, -2.8));
    let mean = 0.25 * (local + around);
    return mix(mean * min(1.0, (length(local) + 0.25) / (length(mean) + 1e-4)), local, steepness_of(local));
}

struct LavaPixel {
    site: LavaSite,
    // The gradient of its surface.
    slope: vec2f,
    look: u32,
}

fn lava_pixel(position: vec3f, is_pool: bool) -> LavaPixel {
    let owner = owner_at(position.xy);
    let height = position.z + frame.eye_height;
    let shores = shore_at(position.xy);
    let is_near = !is_outside_active_region(position.xy);
    let current = current_at(position.xy) * f32(is_near);

    // A pool is level, but for the bank where it stands above the ground. The pattern is unrolled down that.
    let ahead = vec2f(shore_at(position.xy + vec2f(0.3, 0.0)).pools, shore_at(position.xy + vec2f(0.0, 0.3)).pools);
    let inwards = (ahead - shores.pools) / max(length(ahead - shores.pools), 0.1);
    let drop = select(0.0, max(owner.level - height - 0.03, 0.0), is_pool && shores.pools < 3.0);
    let slope = select(ground_gradient(position.xy), 1.5 * sqrt(min(drop, 2.0)) * inwards, is_pool) * f32(is_near);
    let downhill = select(smoothed_gradient(position.xy, slope), vec2f(0.0), is_pool || !is_near);
    let above_ground = max(height - sheet_height(position.xy, GROUND), 0.0) * saturate(8.0 * drop);

    var shore = seamless_shore(position.xy, shores.any_lava, flow.rim);
    shore = select(shore, max(shore, shores.open_pools) + min(above_ground, 0.5 + 0.3 * above_ground), is_pool);
    shore = select(MAX_SHORE_DISTANCE, shore, is_near);
    let to_eye = to_eye_from(position);
    let facing = abs(dot(to_eye, normalize(vec3f(-slope, 1.0))));
    let place = position.xy - owner.shift - inwards * drop * drop / (drop + 0.5);
    var site = still_site(place, shore, pixel_width_at(position) * pow(max(facing, 0.04), -0.85));
    site.height = height;
    site.to_eye = to_eye;
    site.breadth = max(shore, 20.0 * sqrt(nearby_lava(position.xy).coverage));
    site.channelled = select(min(current.w, 0.98), 1.0, owner.is_pour);
    site.cooled = min(current.z * f32(owner.is_pour), select(1.0, 0.8, shore > 0.1));
    let is_moving = 1.0 - smoothstep(0.0, 0.35, site.cooled);
    site.velocity = velocity_on(downhill, current.xy, current.w) * max(is_moving, 0.01);
    site.steepness = steepness_of(slope) * is_moving * f32(!is_pool);
    site.advance = owner.advance;
    site.seam = owner.seam * is_moving;
    return LavaPixel(site, slope, owner.look);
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

@fragment
fn fs_lava(in: FullscreenVaryings) -> @location(0) vec4f {
    let scene = textureLoad(scene_colour, texel_at(in.ndc), 0);
    let position = position_at(in.ndc);
    let pixel = lava_pixel(position, scene.a > 1.01);
    let lava = lava_in_mode(pixel.site);
    let coverage = saturate(scene.a);
    let stop = ramp_at(lava.heat * mix(0.7, 1.0, coverage)) * vec4f(vec3f(1.0 - smoothstep(0.85, 1.0, pixel.site.cooled) * (1.0 - saturate(4.0 * lava.heat))), 1.0);
    let transmitted = transmittance(position);
    let haze = haze_colour(normalize(position)) * (1.0 - transmitted);
    let light = light_on_crust(max(scene.rgb - haze, vec3f(0.0)) / max(transmitted, 0.01), pixel.slope);
    let colour = haze + (emission_of(stop) + crust_reflection(lava, stop, pixel.site, pixel.slope, light)) * transmitted;
    // An edge is blended after tone mapping, or any share of bright lava would fill its pixel.
    let blended = light_for(mix(tone_mapped(scene.rgb), tone_mapped(colour), coverage));
    return vec4f(select(blended, colour, coverage > 0.99), coverage * stop.a);
}

// Writes the heat to red, and to green the coverage of this look's lava.
@fragment
fn fs_heat(in: FullscreenVaryings) -> @location(0) vec4f {
    let coverage = textureLoad(scene_colour, texel_at(in.ndc), 0).a;
    let pixel = lava_pixel(position_at(in.ndc), coverage > 1.01);
    return vec4f(lava_in_mode(pixel.site).heat, coverage * f32(pixel.look == slot.look), 0.0, 1.0);
}
