// A terrain patch's vertices, with CDLOD geomorphing (Strugar). The morph factor comes from a fractional LOD at each
// patch corner instead of from each vertex's distance. `src/render/drawables/terrain/corner_lods.rs` sets those.

#import common::frame::{UNDERSIDE, frame, is_hole, sample_height, sample_thickness}

// Whether this variant may discard pixels. Only a patch with holes, or in which a sheet ends, needs to.
override CUT: bool = false;

fn may_discard() -> bool {
    return CUT;
}

// The range of the LOD's fractional part over which vertices morph to the next level.
const MORPH_RANGE = vec2f(0.5, 0.99);

// Must match `TerrainPatchInstance` in `src/render/gpu/vertex_formats.rs`.
struct TerrainPatchInstance {
    // The patch's south-west corner, in patches from the active region's.
    @location(0) corner: vec2u,
    // The fractional LOD at the south-west, south-east, north-west and north-east corners.
    @location(1) corner_levels: vec4f,
    // The patch's LOD, its number of materials, and its sheet.
    @location(2) level_materials_sheet: vec3u,
    // The material index of each splat channel, one byte each.
    @location(3) palette: vec4u,
}

struct GridVertex {
    position: vec3f,
    // In samples from the patch's south-west corner.
    patch_position: vec2f,
    // The vertex's column and row in this LOD's grid.
    grid_index: vec2f,
    morph: f32,
    // See `sample_thickness` in `common/frame.wgsl`.
    thickness_and_flags: vec3f,
}

fn grid_vertex(instance: TerrainPatchInstance, index: u32) -> GridVertex {
    let level = instance.level_materials_sheet.x;
    let sheet = instance.level_materials_sheet.z;
    let vertices_per_row = (frame.samples_per_patch >> level) + 1u;
    // Transposing the grid reverses the winding, so the underside's triangles face down.
    let untransposed = vec2u(index % vertices_per_row, index / vertices_per_row);
    let grid_index = select(untransposed, untransposed.yx, sheet == UNDERSIDE);
    let first = instance.corner * frame.samples_per_patch;
    let fine = first + (grid_index << vec2u(level));
    // Odd vertices collapse along an edge onto their even neighbour, which leaves exactly the next LOD's triangles.
    let coarse = first + ((grid_index & vec2u(~1u)) << vec2u(level));

    // Both interpolations are written out, because `mix` need not be exact at 1, and any error would open a crack.
    let fraction = vec2f(fine - first) / f32(frame.samples_per_patch);
    let south_and_north = instance.corner_levels.xz * (1.0 - fraction.x) + instance.corner_levels.yw * fraction.x;
    let lod = south_and_north.x * (1.0 - fraction.y) + south_and_north.y * fraction.y;
    let morph = saturate((lod - f32(level) - MORPH_RANGE.x) / (MORPH_RANGE.y - MORPH_RANGE.x));
    let start = vec3f(vec2f(fine), sample_height(fine, sheet));
    let end = vec3f(vec2f(coarse), sample_height(coarse, sheet));
    let morphed = select(start + (end - start) * morph, end, morph >= 1.0);
    let position = vec3f(frame.active_region.xy + morphed.xy * frame.step, morphed.z - frame.eye_height);
    var thickness_and_flags = vec3f(1.0);
    if CUT {
        thickness_and_flags = mix(sample_thickness(fine), sample_thickness(coarse), morph);
    }
    return GridVertex(position, morphed.xy - vec2f(first), vec2f(grid_index), morph, thickness_and_flags);
}

// Whether to discard a pixel. Both sheets interpolate the same thickness, so they end on the same line at any LOD. Each
// extends half a pixel past that line, so that no MSAA sample falls between them. A triangle with no solid vertex is
// discarded whole.
fn should_discard(thickness_and_flags: vec3f, position: vec2f, sheet: u32) -> bool {
    let tolerance = 0.5 * min(fwidth(thickness_and_flags.x), 2.0);
    let is_solid = thickness_and_flags.x + tolerance > 0.0 && thickness_and_flags.z != 0.0;
    return !is_solid || (sheet == UNDERSIDE && thickness_and_flags.y <= 0.0) || is_hole(position);
}
