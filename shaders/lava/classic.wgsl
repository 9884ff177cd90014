// The classic mode's heat: four tiling textures of Perlin noise that slide over one another.

#import lava::edge::{in_crack, stirring_at, with_lip}
#import lava::layers::{BLOCK_METRES, Layer, layer_of, layers_at}
#import lava::look::{Lava, LavaSite, Motion, flow}

@group(1) @binding(6) var sheets: texture_2d_array<f32>;
@group(1) @binding(7) var sheet_sampler: sampler;

// From about -1 to 1. In a layer that does not drift, the sheet repeats so many times in two blocks.
fn sheet_at(sheet: u32, layer: Layer, repeats: f32, offset: vec2f, pixel_metres: f32) -> f32 {
    let anchor = flow.sheets[sheet];
    let per_metre = select(repeats / (2.0 * BLOCK_METRES * flow.scale), anchor.cells_per_metre, layer.drifts);
    let start = 0.5 * repeats * vec2f(layer.blocks.xy & vec2i(1)) + fract(f32(layer.blocks.z % 101) * vec2f(0.618, 0.317));
    let at = (layer.place + offset) * per_metre + select(start, anchor.within.xy, layer.drifts);
    let texels = pixel_metres * per_metre * f32(textureDimensions(sheets).x);
    return 2.0 * textureSampleLevel(sheets, sheet_sampler, at, sheet, log2(max(texels, 1.0))).r - 1.0;
}

// The eddies, plates and grain of the layers, blended.
fn sheets_at(site: LavaSite, moving: Motion, currents: f32) -> vec3f {
    let detail = saturate(vec3f(f32(flow.octave_count)) - vec3f(1.0, 2.0, 3.0));
    let bend = flow.warp * flow.scale;
    let blend = layers_at(site);
    var sum = vec3f(0.0);
    var mask = blend.mask;
    loop {
        let layer = layer_of(blend, firstTrailingBit(mask), site, moving.carrier, site.place);
        let pixel = site.pixel_metres * length(layer.axes[1]);
        let eddies = sheet_at(1u, layer, 1.0, vec2f(9.0, -5.0) * currents * bend * f32(layer.drifts), pixel) * detail.x;
        let plates = sheet_at(2u, layer, 3.0, vec2f(-1.5, 2.5) * eddies * bend, pixel) * detail.y;
        let grain = sheet_at(3u, layer, 7.0, vec2f(0.9, 0.5) * plates * bend, pixel) * detail.z;
        sum += layer.weight * vec3f(eddies, plates, grain);
        mask &= mask - 1u;
        continuing { break if mask == 0u; }
    }
    return sum / length(blend.weights);
}

// Veins open where two sheets cancel, so they crawl and rejoin as the sheets slide.
fn classic_at(site: LavaSite, moving: Motion) -> Lava {
    let drifting = Layer(true, vec3i(0), site.place, mat2x2f(), 1.0);
    let currents = sheet_at(0u, drifting, 1.0, vec2f(0.0), site.pixel_metres);
    let blended = sheets_at(site, moving, currents);
    let grain = blended.z;
    let stirring = stirring_at(site, 1.7 * grain);
    // A small shape lies within one eddy or plate.
    let eddies = blended.x * (1.0 - 0.9 * stirring.small);
    let plates = blended.y * (1.0 - 0.9 * stirring.small);
    let stream = (1.0 - smoothstep(0.0, 0.3, abs(currents + 0.25 * eddies))) * (1.0 - stirring.is_steady);
    let stirred = mix(0.3 + 0.55 * max(stream, 0.75 * stirring.torn), stirring.steady - 0.04, stirring.is_steady);
    let melt = saturate(stirred + 0.25 * eddies + 1.1 * (0.5 - flow.crust) * (1.0 - 0.75 * stirring.small))
        * mix(0.45, 1.0, stirring.warmth) * (1.0 - 0.7 * site.cooled);
    let margin = abs(plates + mix(0.45, 1.6, stirring.small) * grain + 0.3 * eddies);
    let vein_width = 0.035 + 1.5 * melt * melt * melt * melt + 0.35 * melt * stirring.small;
    let open = in_crack(margin, vein_width, 0.25 * site.pixel_metres / flow.scale);
    let through_crust = (0.05 + 0.24 * melt * melt) * (0.6 + exp(-5.0 * margin)) * (1.0 + 0.8 * grain);
    let molten = 0.5 + 0.24 * melt + 0.1 * stream + 0.16 * grain + 0.1 * eddies;
    let heat = mix(through_crust, molten, open) * mix(0.6, 1.0, stirring.warmth);
    return Lava(with_lip(heat, site, moving.lip, 1.5 * grain, grain), 0.45 * vec2f(grain + plates, plates), 1.0);
}
