// A patch's vertices, morphing between levels of detail as in Strugar's CDLOD. `render/levels.rs` sets the levels.

#import common::frame::{UNDERSIDE, frame, is_hole, sample_height, sample_slab}

// Whether this variant may discard: only a patch with holes, or where a sheet ends, needs to.
override CUT: bool = false;

fn may_discard() -> bool {
    return CUT;
}

// The part of a level over which its vertices morph.
const MORPH = vec2f(0.5, 0.99);

struct TerrainPatchInstance {
    // In patches from the window's south-west corner.
    @location(0) corner: vec2u,
    // The level of detail, whole or not, at its south-west, south-east, north-west and north-east corners.
    @location(1) corner_levels: vec4f,
    // Its level of detail, how many materials it draws, and its sheet.
    @location(2) level_materials_sheet: vec3u,
    // A byte for each channel of its weights: the material's index.
    @location(3) palette: vec4u,
}

struct GridVertex {
    position: vec3f,
    // In samples from the patch's south-west corner.
    within: vec2f,
    // Which vertex of the level's grid it is.
    node: vec2f,
    morph: f32,
    // As `sample_slab` gives it.
    slab: vec3f,
}

fn grid_vertex(instance: TerrainPatchInstance, index: u32) -> GridVertex {
    let level = instance.level_materials_sheet.x;
    let sheet = instance.level_materials_sheet.z;
    let nodes_per_row = (frame.samples_per_patch >> level) + 1u;
    // Mirrored in the diagonal, the same triangles face down.
    let upright = vec2u(index % nodes_per_row, index / nodes_per_row);
    let node = select(upright, upright.yx, sheet == UNDERSIDE);
    let first = instance.corner * frame.samples_per_patch;
    let fine = first + (node << vec2u(level));
    // Odd vertices slide along an edge to their even neighbour, which leaves exactly the next level's triangles.
    let coarse = first + ((node & vec2u(~1u)) << vec2u(level));

    // Both blends are written out, because `mix` need not be exact at 1, and the least miss would open a crack.
    let share = vec2f(fine - first) / f32(frame.samples_per_patch);
    let south_and_north = instance.corner_levels.xz * (1.0 - share.x) + instance.corner_levels.yw * share.x;
    let wanted = south_and_north.x * (1.0 - share.y) + south_and_north.y * share.y;
    let morph = saturate((wanted - f32(level) - MORPH.x) / (MORPH.y - MORPH.x));
    let start = vec3f(vec2f(fine), sample_height(fine, sheet));
    let end = vec3f(vec2f(coarse), sample_height(coarse, sheet));
    let moved = select(start + (end - start) * morph, end, morph >= 1.0);
    let position = vec3f(frame.active_region.xy + moved.xy * frame.step, moved.z - frame.eye_height);
    var slab = vec3f(1.0);
    if CUT {
        slab = mix(sample_slab(fine), sample_slab(coarse), morph);
    }
    return GridVertex(position, moved.xy - vec2f(first), vec2f(node), morph, slab);
}

// Both sheets interpolate the same thickness, so they end on the same line at any level of detail. Each goes half a
// pixel past it, which leaves no sample of a pixel between them. A triangle with no corner on land stays empty.
fn is_cut_away(slab: vec3f, position: vec2f, sheet: u32) -> bool {
    let slack = 0.5 * min(fwidth(slab.x), 2.0);
    let is_land = slab.x + slack > 0.0 && slab.z != 0.0;
    return !is_land || (sheet == UNDERSIDE && slab.y <= 0.0) || is_hole(position);
}
