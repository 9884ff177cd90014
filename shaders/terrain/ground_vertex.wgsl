// The live terrain's vertex stage, and the lookups of its normal map and splat map.

#import common::frame::{frame, heights, normals, repeat_sampler, weights}
#import terrain::lighting::sheet_normal_cavity
#import terrain::patch::{TerrainPatchInstance, grid_vertex}

struct GroundVaryings {
    @builtin(position) @invariant clip_position: vec4f,
    @location(0) position: vec3f,
    // In samples from the patch's south-west corner.
    @location(1) @interpolate(perspective, centroid) patch_position: vec2f,
    @location(2) grid_index_and_morph: vec3f,
    // The patch's block in the toroidally addressed textures.
    @location(3) @interpolate(flat) block: vec2f,
    @location(4) @interpolate(flat) level_materials_sheet: vec3u,
    @location(5) @interpolate(flat) palette: vec4u,
    @location(6) thickness_and_flags: vec3f,
}

fn ground_varyings(instance: TerrainPatchInstance, index: u32) -> GroundVaryings {
    let vertex = grid_vertex(instance, index);
    let block = (frame.first_sample / frame.samples_per_patch + instance.corner)
        % (textureDimensions(heights) / frame.samples_per_patch);
    let clip_position = frame.clip_from_relative * vec4f(vertex.position, 1.0);
    return GroundVaryings(
        clip_position,
        vertex.position,
        vertex.patch_position,
        vec3f(vertex.grid_index, vertex.morph),
        vec2f(block),
        instance.level_materials_sheet,
        instance.palette,
        vertex.thickness_and_flags,
    );
}

// The normal (xyz) and cavity (w), sampled at full resolution whatever the LOD.
fn ground_normal_cavity(in: GroundVaryings) -> vec4f {
    let uv = (in.block * f32(frame.samples_per_patch) + in.patch_position + 0.5) / vec2f(textureDimensions(normals));
    let sheet = in.level_materials_sheet.z;
    return sheet_normal_cavity(
        (textureSampleLevel(normals, repeat_sampler, uv, sheet, 0.0) * 255.0 - 128.0) / 127.0,
        sheet,
    );
}

// Each block of the splat atlas has one more texel than the patch has cells, so filtering stays within the block.
fn splat_uv(in: GroundVaryings) -> vec2f {
    let side = f32(frame.samples_per_patch);
    return (in.block * (side + 1.0) + clamp(in.patch_position, vec2f(0.0), vec2f(side)) + 0.5)
        / vec2f(textureDimensions(weights));
}
