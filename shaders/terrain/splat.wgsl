// Samples a splat map four weights at a time, from the live terrain's atlas or from a baked tile's layers.

#import common::frame::{repeat_sampler, weights}

// A pixel's UV in the splat map, and the materials that its weights belong to.
struct Splat {
    uv: vec2f,
    sheet: u32,
    material_count: u32,
    // The material index of each channel, one byte each.
    palette: vec4u,
    // The layer of `baked_weights` for each channel, one byte each. The live terrain does not use it.
    layers: vec4u,
}

#ifdef BAKED
// One layer for each material of the sheet.
@group(2) @binding(0) var baked_weights: texture_2d_array<f32>;

fn sample_weights(splat: Splat, group_index: u32) -> vec4f {
    var sampled = vec4f(0.0);
    var channel = 0u;
    loop {
        let weight = textureSampleLevel(
            baked_weights,
            repeat_sampler,
            splat.uv,
            (splat.layers[group_index] >> (8u * channel)) & 0xffu,
            0.0,
        ).r;
        sampled += weight * vec4f(vec4u(channel) == vec4u(0u, 1u, 2u, 3u));
        channel++;
        continuing { break if channel == 4u || 4u * group_index + channel >= splat.material_count; }
    }
    return sampled;
}
#else
fn sample_weights(splat: Splat, group_index: u32) -> vec4f {
    return textureSampleLevel(weights, repeat_sampler, splat.uv, 4u * splat.sheet + group_index, 0.0);
}
#endif
