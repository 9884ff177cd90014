// Samples the lava map, the cascaded signed distance field that `lava/lava_map.wgsl` renders.

#import common::frame::{frame, repeat_sampler}

@group(1) @binding(0) var lava_map: texture_2d_array<f32>;

// Signed distances to the shore, in metres: positive in lava and negative outside it.
struct Shore {
    any_lava: f32,
    // This includes poured lava that has set.
    lava_on_ground: f32,
    // The distance to the pools' outlines, ignoring the terrain inside them.
    pools: f32,
    // The distance to the edge of the pools' surfaces, which continue through gaps and holes and under overhangs.
    open_pools: f32,
}

// The alpha that a pool's surface writes, by which the lava pass tells it from lava on the ground.
const POOL_ALPHA: f32 = 1.25;

// A position's UV (xy) in the finest cascade (z) that holds it.
fn cascade_uv(position: vec2f) -> vec3f {
    let near = (position - frame.lava_squares[0].xy) * frame.lava_squares[0].z;
    let middle = (position - frame.lava_squares[1].xy) * frame.lava_squares[1].z;
    var ndc_and_cascade = vec3f((position - frame.lava_squares[2].xy) * frame.lava_squares[2].z, 2.0);
    ndc_and_cascade = select(ndc_and_cascade, vec3f(middle, 1.0), all(abs(middle) < vec2f(0.99)));
    ndc_and_cascade = select(ndc_and_cascade, vec3f(near, 0.0), all(abs(near) < vec2f(0.99)));
    return vec3f(ndc_and_cascade.xy * vec2f(0.5, -0.5) + 0.5, ndc_and_cascade.z);
}

fn shore_at(position: vec2f) -> Shore {
    let at = cascade_uv(position);
    let distances = textureSampleLevel(lava_map, repeat_sampler, at.xy, u32(at.z), 0.0);
    return Shore(distances.r, distances.g, distances.b, distances.a);
}

// The shore distance without seams between shapes. A union by maximum underestimates the distance where two shapes
// barely overlap, so a cooled rim would show along the join. There the distance is greater on both sides, which is
// never so at a real shore, so this probes pairs of opposite points in four directions.
fn seamless_shore(position: vec2f, centre: f32, rim: f32) -> f32 {
    let rim_limit = rim + 1.8;
    let directions = select(0, 4, centre > 0.0 && centre < rim_limit);
    var offset = vec2f(1.0 + 1.6 * rim, 0.0);
    var max_distance = centre;
    for (var direction = 0; direction < directions; direction++) {
        let both_sides = min(shore_at(position + offset).any_lava, shore_at(position - offset).any_lava);
        // The limit keeps the rim unbroken around the notch where the two shores meet.
        max_distance = max(max_distance, min(both_sides, min(6.0 * centre, rim_limit)));
        offset = vec2f(offset.x - offset.y, offset.x + offset.y) * 0.7071;
    }
    return max_distance;
}
