// Moves the lava's pattern along a velocity field.
//
// Velocities are rounded to 16 headings and a few gears. Each of those has its own layer of the pattern, which slides
// as one rigid piece for ever, and a point blends the layers nearest to its velocity. Unlike the two phases of a flow
// map, nothing is stretched over time or reset, so nothing smears or pulses. A plate of crust lasts until the current
// under it turns or speeds up, and tears there, as real crust does.

#import lava::look::{LavaSite, flow}
#import lava::noise::Anchor

const HEADINGS: f32 = 16.0;
// The speed of the first gear, in metres a second. Each of the next two doubles it, and the last is for cliffs.
const FIRST_GEAR_SPEED: f32 = 0.4;
const CLIFF_GEAR: f32 = 4.0;
// A layer's coordinates are whole blocks and a remainder, which keeps them exact. The carrier's cell is 16 blocks.
const BLOCK_METRES: f32 = 64.0;

// The velocity of lava on a slope with this gradient. `current` is a river's or a pour's, with a weight from 0 to 1.
fn velocity_on(gradient: vec2f, current: vec2f, weight: f32) -> vec2f {
    let slope = length(gradient) + 1e-6;
    let downhill = -gradient / slope * min(1.9 * sqrt(slope), 7.0 * slope);
    let descent = max(-dot(gradient, current) / (length(current) + 1e-6), 0.0);
    return mix(downhill, current * min(1.0 + 6.0 * descent, 2.4), weight * (1.0 - smoothstep(1.0, 2.0, slope)));
}

fn steepness_of(gradient: vec2f) -> f32 {
    return smoothstep(0.8, 1.8, length(gradient));
}

// From 0 to `CLIFF_GEAR`, with a fraction.
fn gear_at(site: LavaSite) -> f32 {
    let speed = length(site.velocity) / FIRST_GEAR_SPEED;
    return mix(select(min(1.0 + log2(max(speed, 1.0)), 3.0), speed, speed < 1.0), CLIFF_GEAR, site.steepness);
}

// The four layers round a velocity.
struct LayerBlend {
    // The first one's heading and gear. Bit 0 of an index adds a heading, and bit 1 a gear.
    first: vec2i,
    // The largest is 1.
    weights: vec4f,
    // A bit for each one that has any weight.
    mask: u32,
    // In a river or a pour, the gear 0 rests. Elsewhere it drifts in the look's direction.
    rests: bool,
}

fn layers_at(site: LavaSite) -> LayerBlend {
    let heading = atan2(site.velocity.y, site.velocity.x + 1e-9) * HEADINGS / radians(360.0) + HEADINGS;
    let at = vec2f(heading, min(gear_at(site), CLIFF_GEAR - 0.01));
    // Most velocities have one layer to themselves.
    let share = saturate((fract(at) - 0.27) / 0.46);
    let rests = site.channelled > 0.99;
    let turn = select(share.x, 0.0, at.y < 1.0 && !rests);
    let weights = vec4f(vec2f(1.0 - turn, turn) * (1.0 - share.y), vec2f(1.0 - share.x, share.x) * share.y);
    // GLSL 4.30 has no `mix` of integers, which `select` would become.
    let bits = vec4u(1u, 2u, 4u, 8u) * vec4u(weights > vec4f(0.0));
    let largest = max(max(weights.x, weights.y), max(weights.z, weights.w));
    return LayerBlend(vec2i(at), weights / largest, max(bits.x | bits.y | bits.z | bits.w, 1u), rests);
}

struct Layer {
    // The drifting layer is placed by the anchors in `flow`, and not by `blocks`.
    drifts: bool,
    // x and y are along the current and across it. z tells the layer from the others.
    blocks: vec3i,
    place: vec2f,
    // The directions of x and y on the map, each as long as the layer is compressed along it.
    axes: mat2x2f,
    weight: f32,
}

// `drifted` is the place for the drifting layer.
fn layer_of(blend: LayerBlend, index: u32, site: LavaSite, carrier: Anchor, drifted: vec2f) -> Layer {
    let heading = (blend.first.x + i32(index & 1u)) % i32(HEADINGS);
    let gear = blend.first.y + i32(index >> 1u);
    // In 16ths: the scale along and across the current, how much a metre of height counts along it, and the speed.
    // Fast lava is drawn out into streaks. The height projects the pattern onto cliffs, as in triplanar mapping.
    var gears = array(
        vec4f(16.0, 18.0, 0.0, 0.0), vec4f(16.0, 18.0, 0.0, 6.0), vec4f(12.0, 23.0, 0.0, 10.0),
        vec4f(9.0, 28.0, 4.0, 15.0), vec4f(7.0, 30.0, 7.0, 22.0),
    );
    let shape = gears[gear];
    let angle = f32(heading) * radians(360.0) / HEADINGS;
    let direction = vec2f(cos(angle), sin(angle));
    // Whole numbers, so that they map the carrier's cells to whole blocks.
    let along = vec3f(round(direction * shape.x), -shape.w);
    let across = vec3f(round(vec2f(-direction.y, direction.x) * shape.y), 0.0);
    let fraction = vec2f(dot(along, carrier.within), dot(across, carrier.within));
    let blocks = vec2i(dot(vec3i(along), carrier.cell), dot(vec3i(across), carrier.cell)) + vec2i(floor(fraction));
    let axes = mat2x2f(along.xy / 16.0, across.xy / 16.0);
    let place = fract(fraction) * BLOCK_METRES * flow.scale + site.place * axes - vec2f(shape.z / 16.0 * site.height, 0.0);
    let drifts = gear == 0 && !blend.rests;
    return Layer(
        drifts,
        vec3i(blocks, 977 * (heading + 16 * gear)),
        select(place, drifted, drifts),
        mat2x2f(select(axes[0], vec2f(1.0, 0.0), drifts), select(axes[1], vec2f(0.0, 1.0), drifts)),
        blend.weights[index],
    );
}

// A layer's anchor in a square lattice with so many cells to a block, unless it drifts with `drifting`.
fn square_anchor(layer: Layer, cells: i32, drifting: Anchor) -> Anchor {
    return Anchor(
        select(layer.blocks * cells, drifting.cell, layer.drifts),
        select(f32(cells) / (BLOCK_METRES * flow.scale), drifting.cells_per_metre, layer.drifts),
        select(vec3f(0.1, 0.2, 0.45), drifting.within, layer.drifts),
    );
}

// The same for simplex noise, whose skew needs a multiple of 3 cells.
fn simplex_anchor(layer: Layer, cells: i32, drifting: Anchor) -> Anchor {
    var anchor = square_anchor(layer, cells, drifting);
    anchor.cell += select((layer.blocks.x + layer.blocks.y) * (cells / 3), 0, layer.drifts);
    return anchor;
}
