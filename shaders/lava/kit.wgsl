// Fragment shaders for a game. Both return linear light, before bloom and tone mapping.

#import lava::classic::classic_at
#import lava::heat::{Lava, crust_relief, lava_at, lava_emission}

// Cold crust under a plain sky.
const CRUST_LIGHT = vec3f(0.02, 0.02, 0.022);

struct LavaPoint {
    // Metres east and north of the origin that the anchors were worked out for.
    @location(0) place: vec2f,
    // Metres inside the shore; 16 or more is open lava.
    @location(1) shore: f32,
}

fn kit_colour(lava: Lava) -> vec4f {
    return vec4f(lava_emission(lava.heat) + CRUST_LIGHT * crust_relief(lava, vec2f(-0.89, -0.29)), 1.0);
}

@fragment
fn simplex_lava(at: LavaPoint) -> @location(0) vec4f {
    return kit_colour(lava_at(at.place, at.shore, length(fwidth(at.place)) * 0.7, true));
}

@fragment
fn classic_lava(at: LavaPoint) -> @location(0) vec4f {
    return kit_colour(classic_at(at.place, at.shore, length(fwidth(at.place)) * 0.7));
}
