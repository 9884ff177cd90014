// Draws baked terrain from the bake's output alone: no geomorphing, no discard and no shadow map.

#import common::debug_view::WIRE
#import common::frame::{frame, repeat_sampler}
#import terrain::debug_view::{DebugValues, debug_colour}
#import terrain::lighting::{Visibility, lit_terrain, sheet_normal_cavity, shore_of_sheet}
#import terrain::splat::Splat

// Layer 0 holds the normal and cavity. Layer 1 is the lightmap: sun (r), sky (g) and lava glow (b).
@group(2) @binding(1) var baked_maps: texture_2d_array<f32>;

const TILE_METRES = 256.0;
// The fraction of the sky's light that bounces into a fully occluded position.
const BOUNCE = 0.3;

// The data of one draw call. Must match `BakedGroupInstance` in `src/render/gpu/vertex_formats.rs`.
struct BakedGroupInstance {
    // The tile's south-west corner, in metres from the active region's.
    @location(0) corner: vec2f,
    @location(1) level_materials_sheet: vec3u,
    // One byte for each of the group's materials: its index in `palette`, and the layer of its weights in `layers`.
    @location(2) palette: vec4u,
    @location(3) layers: vec4u,
}

struct BakedVaryings {
    @builtin(position) @invariant clip_position: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(perspective, centroid) uv: vec2f,
    @location(2) @interpolate(flat) level_materials_sheet: vec3u,
    @location(3) @interpolate(flat) palette: vec4u,
    @location(4) @interpolate(flat) layers: vec4u,
}

fn baked_varyings(group: BakedGroupInstance, local_position: vec3f) -> BakedVaryings {
    // With this order of addition, a vertex that two tiles share is bit-identical in both.
    let position =
        vec3f(frame.active_region.xy + (group.corner + local_position.xy), local_position.z - frame.eye_height);
    let uv = (local_position.xy / frame.step + 0.5) / (TILE_METRES / frame.step + 1.0);
    return BakedVaryings(
        frame.clip_from_relative * vec4f(position, 1.0),
        position,
        uv,
        group.level_materials_sheet,
        group.palette,
        group.layers,
    );
}

@vertex
fn vs_baked(group: BakedGroupInstance, @location(4) local_position: vec3f) -> BakedVaryings {
    return baked_varyings(group, local_position);
}

fn baked_normal_cavity(in: BakedVaryings) -> vec4f {
    return sheet_normal_cavity(
        (textureSampleLevel(baked_maps, repeat_sampler, in.uv, 0, 0.0) * 255.0 - 128.0) / 127.0,
        in.level_materials_sheet.z,
    );
}

@fragment
fn fs_baked(in: BakedVaryings) -> @location(0) vec4f {
    let normal_cavity = baked_normal_cavity(in);
    let sheet = in.level_materials_sheet.z;
    let lightmap = textureSampleLevel(baked_maps, repeat_sampler, in.uv, 1, 0.0);
    // Divides out the sky that a slope faces away from, which both the lightmap and `reflected_light` account for.
    let sky = mix(BOUNCE, 1.0, saturate(lightmap.g / (0.5 + 0.5 * abs(normal_cavity.z))));
    let splat = Splat(in.uv, sheet, in.level_materials_sheet.y, in.palette, in.layers);
    return lit_terrain(
        splat,
        in.position,
        normal_cavity,
        shore_of_sheet(in.position.xy, sheet),
        Visibility(lightmap.r, sky, lightmap.b),
    );
}

@fragment
fn fs_debug_baked(in: BakedVaryings) -> @location(0) vec4f {
    let values = DebugValues(f32(in.level_materials_sheet.x), 0.0, 1.0, 1.0);
    return debug_colour(in.position, baked_normal_cavity(in).xyz, in.level_materials_sheet.z, values);
}

// Depth bias does not apply to lines, so this moves them slightly towards the eye.
@vertex
fn vs_wireframe(group: BakedGroupInstance, @location(4) local_position: vec3f) -> BakedVaryings {
    var out = baked_varyings(group, local_position);
    out.clip_position.z *= 1.0 + mix(1e-5, 4e-3, frame.perspective);
    return out;
}

@fragment
fn fs_wireframe(in: BakedVaryings) -> @location(0) vec4f {
    return vec4f(WIRE * (0.68 + 0.32 * dot(baked_normal_cavity(in).xyz, frame.sun)), 0.0);
}
