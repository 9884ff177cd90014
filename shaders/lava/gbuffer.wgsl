// The lava's G-buffer: what its pattern needs to know of a pixel, and that does not change while the scene stands still.

struct LavaTexel {
    // Added to the position, it gives the place in the pattern.
    offset: vec2f,
    // The gradient of the lava's surface.
    slope: vec2f,
    look: u32,
    // The rest are as in `LavaSite`.
    shore: f32,
    breadth: f32,
    velocity: vec2f,
    steepness: f32,
    channelled: f32,
    advance: f32,
    cooled: f32,
    seam: f32,
}

// The limits of what is stored in fixed point.
const RANGE = 32.0;
const MAX_SPEED = 4.0;

struct PackedLava {
    @location(0) first: vec4u,
    @location(1) second: vec4u,
}

fn pack_lava(texel: LavaTexel) -> PackedLava {
    return PackedLava(
        vec4u(bitcast<vec2u>(texel.offset), pack2x16snorm(texel.slope / RANGE), pack2x16snorm(texel.velocity / max(MAX_SPEED, length(texel.velocity)))),
        vec4u(
            pack2x16snorm(vec2f(texel.shore, texel.breadth) / RANGE),
            pack2x16unorm(vec2f(texel.steepness, texel.cooled)),
            pack4x8unorm(vec4f(texel.channelled, texel.advance, texel.seam, 0.0)),
            texel.look,
        ),
    );
}

fn unpack_lava(first: vec4u, second: vec4u) -> LavaTexel {
    let lengths = unpack2x16snorm(second.x) * RANGE;
    let fine = unpack2x16unorm(second.y);
    let coarse = unpack4x8unorm(second.z);
    return LavaTexel(
        bitcast<vec2f>(first.xy),
        unpack2x16snorm(first.z) * RANGE,
        second.w,
        lengths.x,
        lengths.y,
        unpack2x16snorm(first.w) * MAX_SPEED,
        fine.x,
        coarse.x,
        coarse.y,
        fine.y,
        coarse.z,
    );
}

// Each lava pixel's look is kept as a depth too, so that the depth test can confine a pass to one look's pixels.
fn depth_of(look: u32) -> f32 {
    return f32(look + 1u) / 32.0;
}

// The lit scene's alpha is the heat haze, negated and divided by this, so that the bloom does not take it for lava.
const HAZE_SCALE: f32 = 64.0;
