// Draws the live (unbaked) terrain: the ground or the underside.

#import common::debug_view::grid_lines
#import common::frame::frame
#import common::light::sun_visibility
#import terrain::debug_view::{DebugValues, debug_colour}
#import terrain::ground_vertex::{GroundVaryings, ground_normal_cavity, ground_varyings, splat_uv}
#import terrain::lighting::{Visibility, lit_terrain, shore_of_sheet}
#import terrain::material::{is_helper_invocation, max_materials}
#import terrain::patch::{TerrainPatchInstance, may_discard, should_discard}
#import terrain::splat::Splat

@vertex
fn vs_ground(instance: TerrainPatchInstance, @builtin(vertex_index) index: u32) -> GroundVaryings {
    return ground_varyings(instance, index);
}

// Only the `cut` entry points call this, because a shader that can discard loses early depth testing.
fn discard_if_cut(in: GroundVaryings) {
    if should_discard(in.thickness_and_flags, in.position.xy, in.level_materials_sheet.z) {
        discard;
    }
}

@fragment
fn fs_ground(in: GroundVaryings, @builtin(sample_mask) sample_mask: u32) -> @location(0) vec4f {
    is_helper_invocation = sample_mask == 0u && max_materials() <= 4u;
    return shade_ground(in);
}

@fragment
fn fs_cut_ground(in: GroundVaryings) -> @location(0) vec4f {
    let colour = shade_ground(in);
    discard_if_cut(in);
    return colour;
}

fn shade_ground(in: GroundVaryings) -> vec4f {
    let normal_cavity = ground_normal_cavity(in);
    let sheet = in.level_materials_sheet.z;
    let shore = shore_of_sheet(in.position.xy, sheet);
    // Cavity stands in for ambient occlusion.
    let visibility =
        Visibility(sun_visibility(in.position, normal_cavity.xyz), saturate(1.0 - 0.8 * normal_cavity.w), -1.0);
    let splat = Splat(splat_uv(in), sheet, in.level_materials_sheet.y, in.palette, vec4u());
    return lit_terrain(splat, in.position, normal_cavity, shore, visibility);
}

@fragment
fn fs_debug_ground(in: GroundVaryings) -> @location(0) vec4f {
    return debug_ground(in);
}

@fragment
fn fs_debug_cut_ground(in: GroundVaryings) -> @location(0) vec4f {
    let colour = debug_ground(in);
    discard_if_cut(in);
    return colour;
}

fn debug_ground(in: GroundVaryings) -> vec4f {
    let grid_index = in.grid_index_and_morph.xy;
    let level = f32(in.level_materials_sheet.x) + in.grid_index_and_morph.z;
    let borders = 1.0 - 0.35 * grid_lines(in.patch_position.xyy / f32(frame.samples_per_patch));
    let values = DebugValues(
        level,
        grid_lines(vec3f(grid_index, grid_index.x - grid_index.y)),
        borders,
        select(1.0, 0.5, may_discard()),
    );
    return debug_colour(in.position, ground_normal_cavity(in).xyz, in.level_materials_sheet.z, values);
}

// Draws warning stripes on a tile whose file cannot be read.
@fragment
fn fs_damaged(in: GroundVaryings) -> @location(0) vec4f {
    let stripe = sin(radians(360.0) * 2.0 * (in.patch_position.x + in.patch_position.y) / f32(frame.samples_per_patch));
    return vec4f(mix(vec3f(0.02), vec3f(0.7, 0.04, 0.35), saturate(0.5 + stripe / fwidth(stripe))), 0.0);
}
