// Reading the lava map.

#import common::frame::{frame, repeating}

@group(1) @binding(0) var lava_map: texture_2d_array<f32>;

// Metres from the shore: positive in the lava, negative on land.
struct Shore {
    any_lava: f32,
    lava_on_ground: f32,
    // Of the pools' outlines, whatever the ground inside them does.
    pools: f32,
    // Of the pools' surfaces, which go on where the land is missing or hangs above them.
    open_pools: f32,
}

// A pool's surface gives the lava pass this alpha, to tell it from lava on the ground.
const POOL_COVER: f32 = 1.25;

fn shore_at(position: vec2f) -> Shore {
    let near = (position - frame.lava_squares[0].xy) * frame.lava_squares[0].z;
    let middle = (position - frame.lava_squares[1].xy) * frame.lava_squares[1].z;
    var found = vec3f((position - frame.lava_squares[2].xy) * frame.lava_squares[2].z, 2.0);
    found = select(found, vec3f(middle, 1.0), all(abs(middle) < vec2f(0.99)));
    found = select(found, vec3f(near, 0.0), all(abs(near) < vec2f(0.99)));
    let distances = textureSampleLevel(lava_map, repeating, found.xy * vec2f(0.5, -0.5) + 0.5, u32(found.z), 0.0);
    return Shore(distances.r, distances.g, distances.b, distances.a);
}

// The map holds the greatest of the shapes' distances, which sags where two only just overlap, and a rim would show
// along that seam. There the lava is deeper to both sides, which it never is at a true shore.
fn seamless_shore(position: vec2f, rim: f32, wanted: bool) -> f32 {
    let own = shore_at(position).any_lava;
    let past_the_rim = rim + 1.8;
    let turns = select(0, 4, wanted && own > 0.0 && own < past_the_rim);
    var aside = vec2f(1.0 + 1.6 * rim, 0.0);
    var deepest = own;
    for (var turn = 0; turn < turns; turn++) {
        let both = min(shore_at(position + aside).any_lava, shore_at(position - aside).any_lava);
        // The limit keeps the rim whole round the notch where the two shores meet.
        deepest = max(deepest, min(both, min(6.0 * own, past_the_rim)));
        aside = vec2f(aside.x - aside.y, aside.x + aside.y) * 0.7071;
    }
    return deepest;
}
