// Either sheet of the live land.

#import common::debug_view::lines
#import common::frame::{MAX_SHORE_DISTANCE, frame}
#import common::light::sun_visibility
#import terrain::debug_view::{DebugValues, debug_colour}
#import terrain::ground_vertex::{GroundPoint, ground_point, ground_shape, weights_at}
#import terrain::lighting::{Visibility, lit_terrain, shore_of_sheet}
#import terrain::material::{max_materials, is_uncovered}
#import terrain::patch::{may_discard, TerrainPatchInstance, is_cut_away}
#import terrain::splat::Splat

@vertex
fn vs_ground(instance: TerrainPatchInstance, @builtin(vertex_index) index: u32) -> GroundPoint {
    return ground_point(instance, index);
}

// Each fragment shader has a twin that calls this, because one that merely could discard loses early depth tests.
fn cut(point: GroundPoint) {
    if is_cut_away(point.slab, point.position.xy, point.level_materials_sheet.z) {
        discard;
    }
}

@fragment
fn fs_ground(point: GroundPoint, @builtin(sample_mask) covered: u32) -> @location(0) vec4f {
    is_uncovered = covered == 0u && max_materials() <= 4u;
    return shaded(point);
}

@fragment
fn fs_cut_ground(point: GroundPoint) -> @location(0) vec4f {
    let colour = shaded(point);
    cut(point);
    return colour;
}

fn shaded(point: GroundPoint) -> vec4f {
    let shape = ground_shape(point);
    let sheet = point.level_materials_sheet.z;
    let shore = shore_of_sheet(point.position.xy, sheet);
    let nearness = saturate(1.0 + shore.any_lava / MAX_SHORE_DISTANCE);
    let glow = nearness * nearness * (0.5 + nearness * nearness) / 1.5;
    // Hollows see less sky.
    let exposure = Visibility(sun_visibility(point.position, shape.xyz), saturate(1.0 - 0.8 * shape.w), glow);
    let splat = Splat(weights_at(point), sheet, point.level_materials_sheet.y, point.palette, vec4u());
    return lit_terrain(splat, point.position, shape, shore, exposure);
}

@fragment
fn fs_debug_ground(point: GroundPoint) -> @location(0) vec4f {
    return inspected(point);
}

@fragment
fn fs_debug_cut_ground(point: GroundPoint) -> @location(0) vec4f {
    let colour = inspected(point);
    cut(point);
    return colour;
}

fn inspected(point: GroundPoint) -> vec4f {
    let node = point.node_and_morph.xy;
    let level = f32(point.level_materials_sheet.x) + point.node_and_morph.z;
    let borders = 1.0 - 0.35 * lines(point.within.xyy / f32(frame.samples_per_patch));
    let marks = DebugValues(level, lines(vec3f(node, node.x - node.y)), borders, select(1.0, 0.5, may_discard()));
    return debug_colour(point.position, ground_shape(point).xyz, point.level_materials_sheet.z, marks);
}

// Warning stripes, for a tile whose file cannot be read.
@fragment
fn fs_damaged(point: GroundPoint) -> @location(0) vec4f {
    let stripe = sin(radians(360.0) * 2.0 * (point.within.x + point.within.y) / f32(frame.samples_per_patch));
    return vec4f(mix(vec3f(0.02), vec3f(0.7, 0.04, 0.35), saturate(0.5 + stripe / fwidth(stripe))), 0.0);
}
