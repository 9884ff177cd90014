// Samples the glow map, which `lava/glow_map.wgsl` draws.

#import common::frame::{frame, repeat_sampler}
#import lava::shore::cascade_uv

// r: the amount of light. gb: the direction to the lava. a: the lava's height above `light_datum`.
@group(1) @binding(3) var glow_map: texture_2d_array<f32>;

// How much of the lava's light falls on a surface. The lava pass gives it its colour.
fn glow_on(position: vec3f, normal: vec3f) -> f32 {
    let at = cascade_uv(position.xy);
    let glow = textureSampleLevel(glow_map, repeat_sampler, at.xy, u32(at.z), 0.0);
    let above = position.z + (frame.eye_height - frame.light_datum) - glow.a;
    // The fumes over lava glow too, so level ground gets some light. The further off the lava is, the lower it lies.
    let distance = 3.0 + 3.5 / (glow.r + 0.08);
    let to_lava = normalize(vec3f(glow.gb * distance, 2.0 - above));
    let wrapped = saturate((dot(normal, to_lava) + 0.6) / 1.2);
    // With lava all round, no side is in the dark.
    let all_round = 0.5 * smoothstep(0.25, 0.8, glow.r) * (1.0 - normal.z * normal.z);
    let amount = glow.r * max(wrapped * wrapped, all_round * (1.0 - 0.7 * length(glow.gb))) * 2.6 / (1.0 + above * above / (2.0 * distance * distance + 60.0));
    // A wall beside lava would otherwise be too bright to show its texture.
    return amount / (1.0 + 0.8 * amount);
}
