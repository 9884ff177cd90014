// A pool of lava at a fixed level: its flat surface, which the depth test hides wherever the ground is higher, and a
// bank of rounded lobes where its outline crosses lower ground.

#import common::debug_view::{DEBUG_LAVA, MASK, MASK_LAVA, SHADED}
#import common::frame::{GROUND, frame, sheet_height}
#import common::haze::apply_haze
#import common::light::{crust, reflected_light, sun_visibility}
#import lava::noise::{Anchor, no_sites, with_sites}
#import lava::shore::{POOL_ALPHA, shore_at}
#import lava::wedge::{ARENA, WedgeInstance, WedgeVaryings, metres_inside, wedge_corner, wedge_varyings}

// Lowers the surface, in metres, so that ground exactly at the pool's level stays dry.
const SURFACE_OFFSET = 0.01;
// The metres that the bank extends into the ground, which may dip between its vertices.
const FOOTING = 2.0;
// The foot of the bank stays this far above the ground, which would otherwise hide it.
const TOE_HEIGHT = 0.03;
const MAX_BANK_WIDTH = 2.5;
// The rows of quads from the top of the bank to its footing. Must match `BANK_ROWS` in `fan_passes.rs`.
const BANK_ROWS = 8u;
const LOBE_METRES = 2.6;

// For a pool that is far off, which has only the rows 0, 4, 7 and 8.
override IS_COARSE: bool = false;

// The bank runs from the outline to the outline scaled by this.
fn top_scale(wedge: WedgeInstance) -> f32 {
    return 1.0 + min(0.4, MAX_BANK_WIDTH / wedge.depths_and_level.z) * select(-1.0, 1.0, wedge.kind_and_look.x == ARENA);
}

fn pool_varyings(wedge: WedgeInstance, xy: vec2f, height: f32) -> WedgeVaryings {
    let position = vec3f(xy, height - SURFACE_OFFSET - frame.eye_height);
    return wedge_varyings(wedge, position, frame.clip_from_relative * vec4f(position, 1.0));
}

@vertex
fn vs_pool(wedge: WedgeInstance, @builtin(vertex_index) vertex: u32) -> WedgeVaryings {
    return pool_varyings(wedge, wedge_corner(wedge, vertex), wedge.depths_and_level.w);
}

// From 0 in the crease between two lobes to about 1 on one.
fn lobe_at(position: vec2f) -> f32 {
    let anchor = Anchor(vec3i(0), 1.0 / LOBE_METRES, vec3f(0.0));
    let sites = with_sites(no_sites(), anchor, position - frame.active_region.xy, mat2x2f(), 0.0);
    return sqrt(1.0 - sites.distances.x / max(sites.distances.y, 1e-4));
}

// The bank lies inside the outline, so the lava is drawn nowhere that it does not burn.
@vertex
fn vs_bank(wedge: WedgeInstance, @builtin(vertex_index) vertex: u32) -> WedgeVaryings {
    let room = length(select(wedge.rim.xy, wedge.rim.zw, ((0x32u >> (vertex % 6u)) & 1u) == 1u)) * abs(top_scale(wedge) - 1.0);
    let step = vertex / 6u + ((0x2cu >> (vertex % 6u)) & 1u);
    let row = select(step, min((7u * step + 1u) / 2u, BANK_ROWS), IS_COARSE);
    let rim = select(wedge.rim.xy, wedge.rim.zw, ((0x32u >> (vertex % 6u)) & 1u) == 1u);
    let outwards = normalize(rim) * select(1.0, -1.0, wedge.kind_and_look.x == ARENA);
    let foot = frame.active_region.xy + wedge.centre_and_lengths.xy + rim;
    let level = wedge.depths_and_level.w;
    let ground = min(sheet_height(foot, GROUND), level);
    // Where another pool carries on, there is no bank.
    let depth = max(level - ground - TOE_HEIGHT, 0.0) * (1.0 - smoothstep(0.5, 1.5, shore_at(foot).pools));
    let width = min(room, 0.15 + 2.0 * depth);
    let lobe = lobe_at(foot);
    let sideways = vec2f(-outwards.y, outwards.x);
    let turn = (lobe - lobe_at(foot + 0.1 * sideways)) * 7.0 * width;

    // Row 0 meets the flat surface. A quarter of an ellipse follows, then a toe out to the outline, and the footing.
    let angle = saturate(f32(max(row, 1u) - 1u) / f32(BANK_ROWS - 3u)) * radians(90.0);
    let recess = 0.8 * (1.0 - lobe) * width;
    let inset = select(select(mix(width, recess, sin(angle)), 0.0, row >= BANK_ROWS - 1u), 1.1 * room, row == 0u);
    let drop = min(depth, 1.5 * width + 0.5 * depth) * mix(1.0 - cos(angle), sin(angle), 0.7 * (1.0 - lobe)) * 0.94;
    let height = select(select(level - drop, level - 0.97 * depth, row == BANK_ROWS - 1u), level - depth - FOOTING * saturate(9.0 * depth), row == BANK_ROWS);
    var out = pool_varyings(wedge, foot - outwards * inset, height - select(0.0, 0.004, row == 0u));
    out.normal = vec3f((outwards + sideways * clamp(turn, -1.5, 1.5)) * sin(angle) * saturate(2.0 * depth), cos(angle) + 0.2);
    return out;
}

fn shade_pool(position: vec3f, normal: vec3f, inside: f32) -> vec4f {
    let xy = position.xy;
    // With MSAA, a pixel whose centre is just outside may have samples inside. Discarding it would leave a gap.
    let tolerance = select(0.0, length(fwidth(xy)), frame.shading == SHADED);
    if any(xy < frame.active_region.xy) || any(xy > frame.active_region.zw) || inside < -min(tolerance, 0.5) {
        discard;
    }
    if frame.shading != SHADED {
        return vec4f(select(DEBUG_LAVA, MASK_LAVA, frame.shading == MASK), 0.0);
    }
    return vec4f(
        apply_haze(reflected_light(crust(normal), position, sun_visibility(position, normal)), position),
        POOL_ALPHA,
    );
}

@fragment
fn fs_pool(wedge: WedgeInstance, @location(6) position: vec3f) -> @location(0) vec4f {
    let centre = frame.active_region.xy + wedge.centre_and_lengths.xy;
    let inside = min(metres_inside(wedge, centre + (position.xy - centre) / top_scale(wedge)), shore_at(position.xy).pools);
    return shade_pool(position, vec3f(0.0, 0.0, 1.0), inside);
}

// Only a clearing or an arena's reach may clip the bank, whose foot lies exactly on the outline.
@fragment
fn fs_bank(wedge: WedgeInstance, @location(6) position: vec3f, @location(7) normal: vec3f) -> @location(0) vec4f {
    let slack = saturate(1.0 - metres_inside(wedge, position.xy));
    return shade_pool(position, normalize(normal), shore_at(position.xy).pools + slack);
}
