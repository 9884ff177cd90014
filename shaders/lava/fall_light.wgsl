// The light that a fall throws on the rock round it: a few point lights along some of its strands, each drawn as a
// sprite over the pixels that it reaches.

#import common::frame::frame
#import common::light::SKYLIGHT
#import common::tone_map::peak
#import lava::look::flow
#import lava::screen::{ndc_at, position_at, scene_colour, texel_at}
#import lava::sprite::{SpriteVaryings, facing_axes, sprite}
#import lava::strand::{StrandInstance, point_on}

// Must match `FALL_LIGHTS` in `src/render/passes/effects.rs`.
const LIGHTS = 6.0;
const REACH = 36.0;

// The sprite's last field holds the light's position.
@vertex
fn vs_fall_light(strand: StrandInstance, @builtin(vertex_index) vertex: u32) -> SpriteVaryings {
    let span = max(strand.velocity_and_span.zw, vec2f(0.0));
    let drops = span * span;
    let along = (f32(vertex / 4u) + 0.5) / LIGHTS;
    let centre = point_on(strand, sqrt(mix(drops.x, drops.y, along)));
    let strength = 0.005 * (drops.y - drops.x) * max(1.0 - along * along, strand.has_landed);
    // A sprite cannot cover a light's reach from within it.
    let is_clear_of_eye = smoothstep(0.15, 0.5, length(centre) / REACH);
    return sprite(vertex, centre, facing_axes(REACH), vec4f(flow.glow * frame.glow_gain * strength * is_clear_of_eye, 0.0), centre);
}

@fragment
fn fs_fall_light(in: SpriteVaryings) -> @location(0) vec4f {
    let ndc = ndc_at(in.clip_position);
    let scene = textureLoad(scene_colour, texel_at(ndc), 0);
    let offset = (position_at(ndc) - in.noise_and_softness) / REACH;
    let falloff = saturate(1.0 - max(dot(offset, offset), dot(in.corner, in.corner)));
    // The lit scene stands in for the albedo.
    let albedo = min(peak(scene.rgb) / peak(SKYLIGHT * frame.ambient + 0.2 * frame.sunlight), 0.2);
    return in.colour * albedo * falloff * falloff / (1.0 + 5.0 * dot(offset, offset)) * f32(scene.a <= 0.0);
}
