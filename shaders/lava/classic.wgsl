// The classic mode's heat: four tiling textures of Perlin noise that slide over one another. It needs `heat.wgsl`.

#import lava::heat::{Lava, flow, in_crack}

@group(1) @binding(6) var sheets: texture_2d_array<f32>;
@group(1) @binding(7) var sheet_sampler: sampler;

// From about -1 to 1.
fn sheet_at(sheet: u32, place: vec2f, pixel_metres: f32) -> f32 {
    let anchor = flow.sheets[sheet];
    let texels = pixel_metres * anchor.cells_per_metre * f32(textureDimensions(sheets).x);
    let at = place * anchor.cells_per_metre + anchor.within.xy;
    return 2.0 * textureSampleLevel(sheets, sheet_sampler, at, sheet, log2(max(texels, 1.0))).r - 1.0;
}

// Veins open where two sheets cancel, so they crawl and rejoin as the sheets slide.
fn classic_at(place: vec2f, shore: f32, pixel_metres: f32) -> Lava {
    let detail = saturate(vec3f(f32(flow.octave_count)) - vec3f(1.0, 2.0, 3.0));
    let bend = flow.warp * flow.scale;
    let currents = sheet_at(0u, place, pixel_metres);
    let eddies = sheet_at(1u, place + vec2f(9.0, -5.0) * currents * bend, pixel_metres) * detail.x;
    let plates = sheet_at(2u, place + vec2f(-1.5, 2.5) * eddies * bend, pixel_metres) * detail.y;
    let grain = sheet_at(3u, place + vec2f(0.9, 0.5) * plates * bend, pixel_metres) * detail.z;

    let inside = shore + 0.6 * grain;
    let warmth = smoothstep(-0.2, flow.rim, inside);
    let stream = 1.0 - smoothstep(0.0, 0.3, abs(currents + 0.25 * eddies));
    let torn = 1.0 - smoothstep(1.8 + flow.rim, 15.0, inside);
    let melt = saturate(0.3 + 0.55 * max(stream, 0.75 * torn) + 0.25 * eddies + 1.1 * (0.5 - flow.crust)) * mix(0.45, 1.0, warmth);
    let margin = abs(plates + 0.45 * grain + 0.3 * eddies);
    let open = in_crack(margin, 0.035 + 1.5 * melt * melt * melt * melt, 0.25 * pixel_metres / flow.scale);
    let through_crust = (0.05 + 0.24 * melt * melt) * (0.6 + exp(-5.0 * margin)) * (1.0 + 0.8 * grain);
    let molten = 0.5 + 0.24 * melt + 0.1 * stream + 0.16 * grain + 0.1 * eddies;
    return Lava(saturate(mix(through_crust, molten, open) * mix(0.6, 1.0, warmth)), 0.45 * vec2f(grain + plates, plates));
}
