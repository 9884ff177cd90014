// The simplex mode's heat: slices through 3D simplex noise, with Voronoi plates of crust that ride on it and melt
// where it is hot.

#import lava::edge::{in_crack, stirring_at, with_lip}
#import lava::layers::{layer_of, layers_at, simplex_anchor, square_anchor}
#import lava::look::{Lava, LavaSite, Motion, flow}
#import lava::noise::{Anchor, Sites, no_sites, simplex, with_sites}
#import lava::relief::{Crack, close_up}

// An octave that would alias fades out.
fn octave_at(anchor: Anchor, octave: u32, place: vec2f, pixel_metres: f32) -> vec3f {
    let fade = 1.0 - smoothstep(0.15, 0.4, anchor.cells_per_metre * pixel_metres);
    return simplex(anchor, place) * select(0.0, fade, octave < flow.octave_count);
}

// Moving along the noise's contours swirls the finer octaves, and the crust, without tearing them.
fn swirl(noise: vec3f, anchor: Anchor) -> vec2f {
    return vec2f(-noise.y, noise.x) * flow.warp / anchor.cells_per_metre;
}

// The layers' patterns, blended.
struct Pattern {
    eddies: f32,
    grain: f32,
    gradient: vec2f,
    plates: Sites,
    flakes: Sites,
    // The finest octave of the layer that the plate belongs to, and the place in it.
    finest: Anchor,
    place: vec2f,
    axes: mat2x2f,
    // 1 where layers meet. The cracks between them are thinner than their margins say.
    mixing: f32,
}

fn pattern_at(site: LavaSite, carrier: Anchor, drifted: vec2f) -> Pattern {
    let blend = layers_at(site);
    var cells_per_block = array(6, 21, 57, 177);
    var pattern = Pattern();
    pattern.plates = no_sites();
    pattern.flakes = no_sites();
    pattern.mixing = saturate(20.0 * (dot(blend.weights, vec4f(1.0)) - 1.0));
    var mask = blend.mask;
    loop {
        let layer = layer_of(blend, firstTrailingBit(mask), site, carrier, drifted);
        // This weight keeps the noise's contrast.
        let weight = layer.weight / length(blend.weights);
        let pixel_metres = site.pixel_metres * length(layer.axes[1]);
        var bent = layer.place;
        var octave = 2u;
        var is_last = false;
        loop {
            let anchor = simplex_anchor(layer, cells_per_block[octave - 2u], flow.octaves[octave]);
            let noise = octave_at(anchor, octave, bent, pixel_metres);
            bent += 0.016 * swirl(noise, anchor);
            pattern.eddies += select(0.0, weight * noise.z, octave == 2u);
            pattern.grain += weight * noise.z * exp2(1.0 - 0.5 * f32(octave));
            pattern.gradient += weight * 0.075 * (layer.axes * noise.xy);
            octave++;
            is_last = octave >= flow.octave_count || anchor.cells_per_metre * pixel_metres > 0.14;
            continuing { break if is_last; }
        }
        let handicap = 1.0 - layer.weight;
        let nearest = pattern.plates.distances.x;
        pattern.plates = with_sites(pattern.plates, square_anchor(layer, 12, flow.crusts[0]), bent, layer.axes, handicap);
        pattern.flakes = with_sites(pattern.flakes, square_anchor(layer, 51, flow.crusts[1]), bent, layer.axes, handicap);
        if pattern.plates.distances.x < nearest {
            pattern.finest = simplex_anchor(layer, 177, flow.octaves[5]);
            pattern.place = bent;
            pattern.axes = layer.axes;
        }
        mask &= mask - 1u;
        continuing { break if mask == 0u; }
    }
    return pattern;
}

// The crack between two sites of a lattice whose cells are so many metres wide.
fn crack_between(sites: Sites, cell_metres: f32, width: f32) -> Crack {
    let distances = sqrt(sites.distances) + 1e-5;
    let inwards = sites.to_nearest / distances.x - sites.to_second / distances.y;
    return Crack((distances.y - distances.x) * 0.55 * cell_metres, width, 0.55 * inwards);
}

fn lava_at(site: LavaSite, moving: Motion) -> Lava {
    let broadest = octave_at(flow.octaves[0], 0u, site.place, site.pixel_metres);
    let bent = site.place + 0.026 * swirl(broadest, flow.octaves[0]);
    let broad = octave_at(flow.octaves[1], 1u, bent, site.pixel_metres);
    let pattern = pattern_at(site, moving.carrier, bent + 0.026 * swirl(broad, flow.octaves[1]));
    let grain = pattern.grain;
    let pixel = site.pixel_metres / flow.scale;
    let stirring = stirring_at(site, grain);
    let warmth = stirring.warmth;

    // Streams wind along the broadest noise's zero line.
    let stream = 1.0 - smoothstep(0.02, 0.42, abs(broadest.z + 0.406 * broad.z));
    let eddies = (pattern.eddies + broad.z * (1.0 - stirring.is_steady)) * (1.0 - 0.7 * stirring.small);
    let in_lake = max(0.34 + 0.56 * stream, 0.34 + 0.42 * stirring.torn + 0.12 * stream);
    let stirred = mix(in_lake, stirring.steady, stirring.is_steady) + 0.16 * eddies;
    let thaw = 1.0 - 2.0 * flow.crust;
    let whole = 1.0 - stirring.small;
    let melt = saturate(stirred + 0.42 * thaw * mix(0.3, 1.0, whole) + 0.2 * (pattern.plates.random.z - 0.5) * whole)
        * mix(0.45, 1.0, warmth) * (1.0 - 0.7 * site.cooled);
    let widening = melt * melt * melt * melt;
    let rift_width = 0.05 + (1.9 * widening + 3.0 * widening * widening * widening) * mix(0.04, 1.0, whole);
    let plate = crack_between(pattern.plates, 5.5, rift_width);
    let flake = crack_between(pattern.flakes, 1.25, 0.015 + 0.3 * widening + 0.3 * melt * stirring.small);
    let flake_heat = mix(0.72 * smoothstep(0.25, 0.8, melt), 1.0, stirring.small);
    let bare = smoothstep(0.3, 1.0, thaw) * warmth * (1.0 - site.cooled) * mix(0.25, 1.0, whole);
    let rift = in_crack(plate.margin, plate.width, max(pixel, min(1.5 * fwidth(plate.margin), 4.0) * pattern.mixing));
    let open = mix(max(rift, flake_heat * in_crack(flake.margin, flake.width, pixel)), 1.0, bare);
    let through_crust = (0.04 + 0.26 * widening) * (0.6 + exp(-plate.margin * 1.3)) * (1.0 + 0.5 * grain);
    // A thin skin forms even on open lava, and tears where the flakes would.
    let skin = (1.0 - in_crack(flake.margin, 0.45, pixel)) * (1.0 - bare);
    let mottling = mix(0.07, 0.13, whole) * grain + 0.07 * eddies;
    let molten = mix(0.56 + 0.23 * melt, 0.24 + 0.62 * stirred, bare) + mottling - 0.13 * skin;
    let tilt = (pattern.plates.random.xy - 0.5) * 0.3 + (pattern.flakes.random.xy - 0.5) * 0.35 * saturate(1.5 - pixel);
    var lava = Lava(mix(through_crust, molten, open), pattern.gradient + tilt, 1.0);
    // Once the cracks are dark, they show as shade, and plates differ in tone.
    let clefts = max(rift, 0.6 * in_crack(flake.margin, 0.06, pixel));
    lava.openness -= site.cooled * max(0.85 * clefts, 0.4 * pattern.plates.random.z - 0.15 * grain);
    var lip_grain = grain;

    let nearness = 1.0 - smoothstep(0.025, 0.11, pixel);
    if nearness > 0.0 {
        let near = close_up(
            site, pattern.finest, pattern.place, pattern.axes, pattern.plates, plate, flake,
            vec4f(through_crust, molten, flake_heat, bare), grain,
        );
        lava = Lava(
            mix(lava.heat, near.heat, nearness),
            lava.gradient * (1.0 - 0.4 * nearness) + near.gradient * nearness,
            lava.openness * mix(1.0, near.openness, nearness),
        );
        lip_grain += nearness * 3.0 * (near.openness - 0.85) * step(0.5, near.openness);
    }
    let swell = 0.8 * grain + 0.6 - 3.5 * min(flake.margin, 0.3);
    lava.heat = with_lip(lava.heat * mix(0.6, 1.0, warmth), site, moving.lip, swell, lip_grain);
    return lava;
}
