// Reading a splat map, four weights at a time: from the live terrain's atlas, or from a baked tile's layers.

#import common::frame::{repeating, weights}

// Where a pixel finds its weights, and which materials they belong to.
struct Splat {
    at: vec2f,
    sheet: u32,
    materials: u32,
    palette: vec4u,
    layers: vec4u,
}

#ifdef BAKED
// A layer for each material of the sheet.
@group(2) @binding(0) var baked_weights: texture_2d_array<f32>;

fn weights_of(splat: Splat, four: u32) -> vec4f {
    var found = vec4f(0.0);
    var channel = 0u;
    loop {
        let weight = textureSampleLevel(baked_weights, repeating, splat.at, (splat.layers[four] >> (8u * channel)) & 0xffu, 0.0).r;
        found += weight * vec4f(vec4u(channel) == vec4u(0u, 1u, 2u, 3u));
        channel++;
        continuing { break if channel == 4u || 4u * four + channel >= splat.materials; }
    }
    return found;
}
#else
fn weights_of(splat: Splat, four: u32) -> vec4f {
    return textureSampleLevel(weights, repeating, splat.at, 4u * splat.sheet + four, 0.0);
}
#endif
