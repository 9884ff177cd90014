// A vertex of the live terrain, and where its fragments find their normals and weights.

#import common::frame::{frame, heights, normals, repeating, weights}
#import terrain::lighting::sheet_shape
#import terrain::patch::{TerrainPatchInstance, grid_vertex}

struct GroundPoint {
    @builtin(position) @invariant pixel: vec4f,
    @location(0) position: vec3f,
    // In samples from the patch's south-west corner.
    @location(1) @interpolate(perspective, centroid) within: vec2f,
    @location(2) node_and_morph: vec3f,
    // Which block of the wrapping textures is the patch's.
    @location(3) @interpolate(flat) block: vec2f,
    @location(4) @interpolate(flat) level_materials_sheet: vec3u,
    @location(5) @interpolate(flat) palette: vec4u,
    @location(6) slab: vec3f,
}

fn ground_point(instance: TerrainPatchInstance, index: u32) -> GroundPoint {
    let vertex = grid_vertex(instance, index);
    let block = (frame.first_sample / frame.samples_per_patch + instance.corner) % (textureDimensions(heights) / frame.samples_per_patch);
    let pixel = frame.clip_from_relative * vec4f(vertex.position, 1.0);
    return GroundPoint(pixel, vertex.position, vertex.within, vec3f(vertex.node, vertex.morph), vec2f(block), instance.level_materials_sheet, instance.palette, vertex.slab);
}

// At full resolution, whatever the level of detail.
fn ground_shape(point: GroundPoint) -> vec4f {
    let at = (point.block * f32(frame.samples_per_patch) + point.within + 0.5) / vec2f(textureDimensions(normals));
    let sheet = point.level_materials_sheet.z;
    return sheet_shape((textureSampleLevel(normals, repeating, at, sheet, 0.0) * 255.0 - 128.0) / 127.0, sheet);
}

fn weights_at(point: GroundPoint) -> vec2f {
    let side = f32(frame.samples_per_patch);
    return (point.block * (side + 1.0) + clamp(point.within, vec2f(0.0), vec2f(side)) + 0.5) / vec2f(textureDimensions(weights));
}
