// The baked land, drawn from nothing but what a bake writes: no morphing, no discard and no shadow map.

#import common::debug_view::WIRE
#import common::frame::{frame, repeating}
#import terrain::debug_view::{DebugValues, debug_colour}
#import terrain::lighting::{Visibility, lit_terrain, sheet_shape, shore_of_sheet}
#import terrain::splat::Splat

// The shape, and then the lightmap.
@group(2) @binding(1) var baked_maps: texture_2d_array<f32>;

const TILE_METRES = 256.0;
// The share of the sky's light that bounces into a place which sees none of it.
const BOUNCE = 0.3;

// One draw.
struct BakedGroupInstance {
    // Of its tile, in metres from the window's south-west corner.
    @location(0) corner: vec2f,
    @location(1) level_materials_sheet: vec3u,
    // A byte for each of its materials: the material's index, and the layer of its weights.
    @location(2) palette: vec4u,
    @location(3) layers: vec4u,
}

struct BakedPoint {
    @builtin(position) @invariant pixel: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(perspective, centroid) at: vec2f,
    @location(2) @interpolate(flat) level_materials_sheet: vec3u,
    @location(3) @interpolate(flat) palette: vec4u,
    @location(4) @interpolate(flat) layers: vec4u,
}

fn baked_point(group: BakedGroupInstance, local_position: vec3f) -> BakedPoint {
    // Summed in this order, a vertex that two tiles share gets the same bits from both.
    let position = vec3f(frame.active_region.xy + (group.corner + local_position.xy), local_position.z - frame.eye_height);
    let at = (local_position.xy / frame.step + 0.5) / (TILE_METRES / frame.step + 1.0);
    return BakedPoint(frame.clip_from_relative * vec4f(position, 1.0), position, at, group.level_materials_sheet, group.palette, group.layers);
}

@vertex
fn vs_baked(group: BakedGroupInstance, @location(4) local_position: vec3f) -> BakedPoint {
    return baked_point(group, local_position);
}

fn baked_shape(point: BakedPoint) -> vec4f {
    return sheet_shape((textureSampleLevel(baked_maps, repeating, point.at, 0, 0.0) * 255.0 - 128.0) / 127.0, point.level_materials_sheet.z);
}

@fragment
fn fs_baked(point: BakedPoint) -> @location(0) vec4f {
    let shape = baked_shape(point);
    let sheet = point.level_materials_sheet.z;
    let light = textureSampleLevel(baked_maps, repeating, point.at, 1, 0.0);
    // The lightmap counts the sky that a slope turns from, and so does `reflected_light`.
    let sky = mix(BOUNCE, 1.0, saturate(light.g / (0.5 + 0.5 * abs(shape.z))));
    let splat = Splat(point.at, sheet, point.level_materials_sheet.y, point.palette, point.layers);
    return lit_terrain(splat, point.position, shape, shore_of_sheet(point.position.xy, sheet), Visibility(light.r, sky, light.b));
}

@fragment
fn fs_debug_baked(point: BakedPoint) -> @location(0) vec4f {
    let marks = DebugValues(f32(point.level_materials_sheet.x), 0.0, 1.0, 1.0);
    return debug_colour(point.position, baked_shape(point).xyz, point.level_materials_sheet.z, marks);
}

// Lines get no depth bias, so they are brought a little nearer here.
@vertex
fn vs_wireframe(group: BakedGroupInstance, @location(4) local_position: vec3f) -> BakedPoint {
    var point = baked_point(group, local_position);
    point.pixel.z *= 1.0 + mix(1e-5, 4e-3, frame.perspective);
    return point;
}

@fragment
fn fs_wireframe(point: BakedPoint) -> @location(0) vec4f {
    return vec4f(WIRE * (0.68 + 0.32 * dot(baked_shape(point).xyz, frame.sun)), 0.0);
}
