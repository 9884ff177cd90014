// The lava's work in screen space that holds until the scene or a look changes. `fs_glow` lights the land and marks
// the lava's pixels, and `fs_gbuffer` fills the G-buffer for those.

#import common::frame::{
    GROUND, MAX_SHORE_DISTANCE, frame, is_outside_active_region, precise_ground_gradient, sheet_height,
}
#import common::fullscreen::FullscreenVaryings
#import common::haze::transmittance
#import common::tone_map::peak
#import lava::gbuffer::{HAZE_SCALE, LavaTexel, PackedLava, depth_of, pack_lava}
#import lava::layers::{steepness_of, velocity_on}
#import lava::light_map::{NearbyLava, nearby_colour, nearby_lava}
#import lava::maps::{current_at, look_params, owner_at, pattern_offset}
#import lava::screen::{position_at, scene_colour, texel_at}
#import lava::shore::{seamless_shore, shore_at}
#import lava::slot::slot

// Whether the slot's look is the only one in view.
override HAS_ONE_LOOK: bool = false;

fn hot_air(position: vec3f, lava: NearbyLava) -> f32 {
    return lava.heat_haze * smoothstep(0.0, 0.7, sqrt(lava.coverage) - 0.08) * exp(-max(position.z - lava.height, 0.0) / 4.0);
}

// From the air over a position, and the air near the eye. It takes some metres of either to bend the light.
fn heat_haze_before(position: vec3f, nearby: NearbyLava) -> f32 {
    let distance = length(position);
    let near_eye = position * min(0.5, 22.0 / distance);
    let heat = max(hot_air(position, nearby), hot_air(near_eye, nearby_lava(near_eye.xy)));
    return heat * smoothstep(1.0, 14.0, distance) * mix(0.25, 40.0 / (40.0 + frame.terrain_distance), frame.perspective);
}

struct GlowOutput {
    // The alpha holds the heat haze.
    @location(0) colour: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn fs_glow(in: FullscreenVaryings) -> GlowOutput {
    let scene = textureLoad(scene_colour, texel_at(in.ndc), 0);
    let position = position_at(in.ndc);
    let nearby = nearby_lava(position.xy);
    let glow = nearby_colour(position.xy) * max(-scene.a, 0.0) * frame.glow_gain;
    // However pale the ground and strong the glow, it stays dimmer than the lava.
    let colour = scene.rgb + glow / (1.0 + peak(glow) / max(nearby.limit, 1e-4)) * transmittance(position);
    var look = slot.look;
    if !HAS_ONE_LOOK {
        look = owner_at(position.xy).look;
    }
    return GlowOutput(vec4f(colour, -heat_haze_before(position, nearby) / HAZE_SCALE), select(0.0, depth_of(look), scene.a > 0.0));
}

// Lava follows the lie of the land, and not every bump, except on a cliff.
fn smoothed_gradient(position: vec2f, local: vec2f) -> vec2f {
    let around = precise_ground_gradient(position + vec2f(3.2, 0.0))
        + precise_ground_gradient(position + vec2f(-1.6, 2.8)) + precise_ground_gradient(position + vec2f(-1.6, -2.8));
    let mean = 0.25 * (local + around);
    return mix(mean * min(1.0, (length(local) + 0.25) / (length(mean) + 1e-4)), local, steepness_of(local));
}

// From the differences of a distance field. It is shorter where they vanish.
fn direction_of(differences: vec2f) -> vec2f {
    return differences / max(length(differences), 0.1);
}

// The light map tells a lake from a pond, but takes a group of vents for one. A probe that crosses a small shape
// measures that shape alone.
fn breadth_at(position: vec2f, shore: f32, inwards: vec2f) -> f32 {
    let radius = 0.5 * (6.0 + shore_at(position + inwards * max(6.0 - shore, 0.0)).any_lava);
    return min(20.0 * sqrt(nearby_lava(position).coverage), radius + 16.0 * smoothstep(3.5, 5.8, radius));
}

@fragment
fn fs_gbuffer(in: FullscreenVaryings) -> PackedLava {
    let is_pool = textureLoad(scene_colour, texel_at(in.ndc), 0).a > 1.01;
    let position = position_at(in.ndc);
    let owner = owner_at(position.xy);
    let height = position.z + frame.eye_height;
    let shores = shore_at(position.xy);
    let is_near = !is_outside_active_region(position.xy);
    let current = current_at(position.xy) * f32(is_near);

    // A pool is level, but for the bank where it stands above the ground. The pattern is unrolled down that.
    let east = shore_at(position.xy + vec2f(0.3, 0.0));
    let north = shore_at(position.xy + vec2f(0.0, 0.3));
    let inwards = direction_of(vec2f(east.pools, north.pools) - shores.pools);
    let drop = select(0.0, max(owner.level - height - 0.03, 0.0), is_pool && shores.pools < 3.0);
    // A deep pour hides the slope of its bed, and has its own velocity wherever it is not falling.
    let thickness = max(height - sheet_height(position.xy, GROUND), 0.0);
    let is_level = smoothstep(0.5, 0.8, abs(normalize(cross(dpdx(position), dpdy(position)) + 1e-12).z));
    let bed = precise_ground_gradient(position.xy)
        * (1.0 - smoothstep(0.1, 0.6, thickness) * is_level * f32(owner.is_pour));
    let slope = select(bed, 1.5 * sqrt(min(drop, 2.0)) * inwards, is_pool) * f32(is_near);
    let downhill = select(smoothed_gradient(position.xy, slope), vec2f(0.0), is_pool || !is_near)
        * select(1.0, steepness_of(slope), owner.is_pour);
    // On a low bank, the lip reaches over the top, so that it shows from every side.
    let above_ground = max(thickness - 0.2, 0.0) * saturate(8.0 * drop);

    var shore = seamless_shore(position.xy, shores.any_lava, look_params[owner.look].rim);
    shore = select(shore, max(shore, shores.open_pools) + min(above_ground, 0.5 + 0.3 * above_ground), is_pool);
    shore = select(MAX_SHORE_DISTANCE, shore, is_near);
    let cooled = min(current.z * f32(owner.is_pour), select(1.0, 0.8, shore > 0.1));
    let is_moving = 1.0 - smoothstep(0.0, 0.35, cooled);
    // Crust that has stopped on a cliff is projected from the side, as in triplanar mapping.
    let unrolled = select(vec2f(0.0, height), vec2f(height, 0.0), abs(slope.x) > abs(slope.y))
        * f32(steepness_of(slope) > 0.7 && is_moving < 0.5);
    return pack_lava(LavaTexel(
        unrolled + pattern_offset(owner, position.xy) - inwards * drop * drop / (drop + 0.5),
        slope,
        owner.look,
        shore,
        max(shore, breadth_at(position.xy, shores.any_lava, direction_of(vec2f(east.any_lava, north.any_lava) - shores.any_lava))),
        velocity_on(downhill, current.xy, current.w) * max(is_moving, 0.01),
        steepness_of(slope) * is_moving * f32(!is_pool),
        // Only a pour is wholly channelled, and so can come to rest.
        select(min(current.w, 0.98), 1.0, owner.is_pour),
        owner.advance,
        cooled,
        owner.seam * is_moving * smoothstep(0.0, 0.3, shore),
    ));
}
