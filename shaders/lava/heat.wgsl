// The lava's heat and colour. This file needs no other.
//
// Heat is a slice through 3D simplex noise (Perlin; Gustavson) that drifts and sinks with time. Voronoi plates of
// crust ride on it, and melt where it is hot.

const OCTAVES = 6u;
const CRUSTS = 2u;
const SHEETS = 4u;

// Where the origin of `place` lies in one lattice. The caller works that out in double precision and splits it,
// so the lava is as smooth after a week, or 60 km out, as at the start.
struct Anchor {
    cell: vec3i,
    cells_per_metre: f32,
    within: vec3f,
}

struct Flow {
    // From the broadest to the finest; each in the skewed space of simplex noise.
    octaves: array<Anchor, OCTAVES>,
    crusts: array<Anchor, CRUSTS>,
    // The classic mode's textures.
    sheets: array<Anchor, SHEETS>,
    // The colour that the lava throws on the shore.
    glow: vec3f,
    // The rest are the look's values.
    octave_count: u32,
    scale: f32,
    warp: f32,
    crust: f32,
    rim: f32,
}

@group(1) @binding(3) var<uniform> flow: Flow;
@group(1) @binding(4) var ramp: texture_2d<f32>;
@group(1) @binding(5) var ramp_sampler: sampler;

// Three numbers from 0 to 1.
fn lattice_random(cell: vec3i) -> vec3f {
    let bits = bitcast<vec3u>(cell) * vec3u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);
    var hash = bits.x ^ bits.y ^ bits.z;
    hash = (hash ^ (hash >> 15u)) * 0x2c1b3c6du;
    hash ^= hash >> 13u;
    return vec3f(vec3i((vec3u(hash) >> vec3u(0u, 10u, 20u)) & vec3u(1023u))) / 1023.0;
}

// One corner's share of the noise: its slope east and north, and its value.
fn simplex_corner(cell: vec3i, corner: vec3f, within: vec3f) -> vec3f {
    let skewed = within - corner;
    let offset = skewed - dot(skewed, vec3f(1.0 / 6.0));
    let gradient = lattice_random(cell + vec3i(corner)) - 0.5;
    let near = max(0.5 - dot(offset, offset), 0.0);
    let along = dot(gradient, offset);
    return near * near * vec3f(near * gradient.xy - 6.0 * along * offset.xy, near * along);
}

// The slope, per cell, and a value from about -1 to 1.
fn simplex(anchor: Anchor, place: vec2f) -> vec3f {
    let at = vec3f(place * anchor.cells_per_metre, 0.0);
    let skewed = at + dot(at, vec3f(1.0 / 3.0)) + anchor.within;
    let cell = anchor.cell + vec3i(floor(skewed));
    let within = fract(skewed);
    let rank = vec3f(within.xxy >= within.yzz);
    let beaten = vec3f(rank.x + rank.y, 1.0 - rank.x + rank.z, 2.0 - rank.y - rank.z);
    return 62.0 * (simplex_corner(cell, vec3f(0.0), within) + simplex_corner(cell, step(vec3f(1.5), beaten), within)
        + simplex_corner(cell, step(vec3f(0.5), beaten), within) + simplex_corner(cell, vec3f(1.0), within));
}

struct Plate {
    // About how many metres it is to the plate's edge, at a scale of 1.
    margin: f32,
    random: vec3f,
}

fn plate_at(anchor: Anchor, place: vec2f, wanted: bool) -> Plate {
    let at = place * anchor.cells_per_metre + anchor.within.xy;
    let cell = anchor.cell + vec3i(vec2i(floor(at)), 0);
    var nearest = vec2f(9.0);
    var random = vec3f(0.0);
    var neighbour = 0;
    loop {
        let offset = vec2i(neighbour % 3, neighbour / 3) - 1;
        let site = lattice_random(cell + vec3i(offset, 0));
        let to_site = vec2f(offset) + site.xy - fract(at);
        let distance = dot(to_site, to_site);
        random = select(random, site, distance < nearest.x);
        nearest = vec2f(min(nearest.x, distance), clamp(distance, nearest.x, nearest.y));
        neighbour++;
        continuing { break if neighbour == 9 || !wanted; }
    }
    return Plate((sqrt(nearest.y) - sqrt(nearest.x)) * 0.55 / (anchor.cells_per_metre * flow.scale), random);
}

// How much of a pixel lies in a crack `width` metres wide. A crack finer than the pixel dims instead of flickering.
fn in_crack(margin: f32, width: f32, pixel_metres: f32) -> f32 {
    let drawn = max(width, 0.9 * pixel_metres);
    return (1.0 - smoothstep(0.0, drawn, margin)) * sqrt(width / drawn);
}

struct Lava {
    // From 0 to 1.
    heat: f32,
    // The crust's rise per metre east and north.
    gradient: vec2f,
}

// `shore` is the distance to land. Where the lava is not `wanted`, the loops end at once.
fn lava_at(place: vec2f, shore: f32, pixel_metres: f32, wanted: bool) -> Lava {
    var bent = place;
    var currents = 0.0;
    var eddies = 0.0;
    var grain = 0.0;
    var gradient = vec2f(0.0);
    var octave = 0u;
    loop {
        let anchor = flow.octaves[octave];
        let cells_per_pixel = anchor.cells_per_metre * pixel_metres;
        let noise = simplex(anchor, bent) * (1.0 - smoothstep(0.15, 0.4, cells_per_pixel));
        let broad = octave < 2u;
        // Moving along the noise's contours swirls the finer octaves, and the crust, without tearing them.
        bent += vec2f(-noise.y, noise.x) * select(0.016, 0.026, broad) * flow.warp / anchor.cells_per_metre;
        currents += select(0.0, noise.z * exp2(-1.3 * f32(octave)), broad);
        eddies += select(0.0, noise.z, octave == 1u || octave == 2u);
        grain += select(noise.z * exp2(1.0 - 0.5 * f32(octave)), 0.0, broad);
        gradient += select(noise.xy * 0.075, vec2f(0.0), broad);
        octave++;
        continuing { break if octave == flow.octave_count || cells_per_pixel > 0.14 || !wanted; }
    }
    let plate = plate_at(flow.crusts[0], bent, wanted);
    let flake = plate_at(flow.crusts[1], bent, wanted);
    let pixel = pixel_metres / flow.scale;

    // The very edge has cooled. Just inside it the crust is torn open, as in real lava lakes.
    let inside = shore + (0.2 + 0.125 * flow.rim) * grain;
    let warmth = smoothstep(-0.2, flow.rim, inside);
    let torn = 1.0 - smoothstep(1.8 + flow.rim, 15.0, inside);
    // Streams wind along the broadest noise's zero line.
    let stream = 1.0 - smoothstep(0.02, 0.42, abs(currents));
    let stirred = max(0.34 + 0.56 * stream, 0.34 + 0.42 * torn + 0.12 * stream) + 0.16 * eddies;
    let thaw = 1.0 - 2.0 * flow.crust;
    let melt = saturate(stirred + 0.42 * thaw + 0.2 * (plate.random.z - 0.5)) * mix(0.45, 1.0, warmth);
    let widening = melt * melt * melt * melt;
    let rift = in_crack(plate.margin, 0.05 + 1.9 * widening + 3.0 * widening * widening * widening, pixel);
    let hairline = in_crack(flake.margin, 0.015 + 0.3 * widening, pixel) * smoothstep(0.25, 0.8, melt);
    let through_crust = (0.04 + 0.26 * widening) * (0.6 + exp(-plate.margin * 1.3)) * (1.0 + 0.5 * grain);
    let bare = smoothstep(0.3, 1.0, thaw) * warmth;
    let open = mix(max(rift, 0.72 * hairline), 1.0, bare);
    // A thin skin forms even on open lava, and tears where the flakes would.
    let skin = (1.0 - in_crack(flake.margin, 0.45, pixel)) * (1.0 - bare);
    let molten = mix(0.56 + 0.23 * melt, 0.24 + 0.62 * stirred, bare) + 0.13 * grain + 0.07 * eddies - 0.13 * skin;
    let tilt = (plate.random.xy - 0.5) * 0.3 + (flake.random.xy - 0.5) * 0.35 * saturate(1.5 - pixel);
    return Lava(saturate(mix(through_crust, molten, open) * mix(0.6, 1.0, warmth)), gradient + tilt);
}

// A factor on the light that cold crust reflects, under a sun in this direction.
fn crust_relief(lava: Lava, sun: vec2f) -> f32 {
    return max(1.0 - 1.5 * dot(lava.gradient, sun), 0.3) * (1.0 - smoothstep(0.2, 0.6, lava.heat));
}

// Linear light: the ramp's colour at its intensity, and brighter where it is hotter.
fn lava_emission(heat: f32) -> vec3f {
    let texels = f32(textureDimensions(ramp).x);
    let texel = textureSampleLevel(ramp, ramp_sampler, vec2f((heat * (texels - 1.0) + 0.5) / texels, 0.5), 0.0);
    return texel.rgb * exp2(4.0 * texel.a) * (1.0 + 4.0 * heat * heat);
}
