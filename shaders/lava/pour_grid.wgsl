// One pour at one moment, as `PourGrid` in `src/view/lava/pour_grid.rs` has it, drawn in square blocks.

#import common::frame::frame

// Layer 0: the shares that lava covers (x) and that burn (y), and the signed distances to the edges of those (zw).
// Layer 1: the velocity (xy), how far it has cooled (z), and the speed of its front (w).
// Layer 2: its depth, which is negative in a bank (x), and 1 where there is land (y).
@group(2) @binding(0) var pour_grid: texture_2d_array<f32>;
@group(2) @binding(1) var pour_sampler: sampler;

const BLOCK_METRES: f32 = 16.0;

// Must match `PourBlockInstance` in `src/render/gpu/vertex_formats.rs`.
struct PourBlockInstance {
    // The block's south-west corner, from the active region's (xy) and from the grid's first cell (zw).
    @location(0) corners: vec4f,
    // The pour's look, and the number of quads along the block's side.
    @location(1) look_and_quads: vec2u,
}

struct PourVaryings {
    @builtin(position) clip_position: vec4f,
    @location(0) position: vec3f,
    @location(1) cell: vec2f,
    @location(2) @interpolate(flat) look: u32,
    @location(3) normal: vec3f,
}

// The caller sets the height and the clip position.
fn pour_vertex(block: PourBlockInstance, index: u32) -> PourVaryings {
    let quads = block.look_and_quads.y;
    let offset = vec2f(vec2u(index % (quads + 1u), index / (quads + 1u))) * BLOCK_METRES / f32(quads);
    let position = vec3f(frame.active_region.xy + (block.corners.xy + offset), 0.0);
    return PourVaryings(vec4f(0.0), position, block.corners.zw + offset, block.look_and_quads.x, vec3f(0.0));
}

fn pour_texel(cell: vec2f, layer: u32) -> vec4f {
    return textureSampleLevel(pour_grid, pour_sampler, (cell + 0.5) / vec2f(textureDimensions(pour_grid)), layer, 0.0);
}

// The quadratic B-spline that `is_lava` uses, from four bilinear taps.
fn smooth_pour_texel(cell: vec2f, layer: u32) -> vec4f {
    let nearest = round(cell);
    let offset = cell - nearest;
    let low = nearest - (0.5 - offset) * (0.5 - offset);
    let high = nearest + (0.5 + offset) * (0.5 + offset);
    return 0.25 * (pour_texel(low, layer) + pour_texel(vec2f(high.x, low.y), layer)
        + pour_texel(vec2f(low.x, high.y), layer) + pour_texel(high, layer));
}

// The metres inside the edge of the pour (x) and inside its burn line (y). Near an edge, they come from the shares,
// and are exact.
fn pour_distances(cell: vec2f) -> vec2f {
    let texel = smooth_pour_texel(cell, 0u);
    return mix((texel.xy - 0.5) * 1.2, texel.zw, smoothstep(vec2f(0.3), vec2f(0.5), abs(texel.xy - 0.5)));
}
