// A puff of smoke, lit by the sky and by the lava under it.

#import common::frame::frame
#import common::light::SKYLIGHT
#import lava::light_map::{nearby_colour, nearby_lava}
#import lava::slot::slot
#import lava::sprite::{SpriteVaryings, facing_axes, sprite}

// In metres a second.
const WIND = vec2f(0.55, 0.25);

// `age` runs from 0 to 1 over 16 seconds. `lift` is 1 over open lava, and more in a plume.
fn smoke_puff(vertex: u32, source: vec3f, age: f32, random: vec3f, presence: f32, lift: f32) -> SpriteVaryings {
    let radius = (2.2 + 6.5 * age) * (0.75 + 0.5 * random.x) * (0.9 + 0.4 * slot.smoke);
    let rise = 1.0 + (10.0 + 9.0 * random.z) * (0.8 + 0.7 * slot.smoke) * lift * age;
    let centre = source + vec3f((WIND + 0.5 * (random.xy - 0.5)) * 16.0 * age * age, rise);
    // A puff that filled the view would hide the hazard, and cost much to draw.
    let is_clear_of_eye = smoothstep(1.2, 3.0, length(centre) / radius);
    let fading = (1.0 - age) * mix(1.0 - age, 1.0, 0.6 * slot.smoke);
    let opacity = slot.smoke * (0.8 + 1.4 * slot.smoke) * presence * is_clear_of_eye * smoothstep(0.0, 0.15, age) * fading;
    // Thick smoke shades itself.
    let albedo = (0.2 - 0.15 * slot.smoke) * (0.7 + 0.6 * random.y) / lift;
    let daylight = albedo * (SKYLIGHT * frame.ambient + 0.3 * frame.sunlight);
    let from_below = nearby_colour(centre.xy) * sqrt(nearby_lava(centre.xy).coverage) * (0.3 - 0.17 * slot.smoke) * frame.glow_gain;
    var out = sprite(vertex, centre, facing_axes(radius), vec4f(daylight, 1.0) * opacity, vec3f(random.xy + 0.05 * age, radius));
    // Its lower corners are nearer to the lava.
    out.colour += vec4f(from_below * opacity * exp(-max(out.position.z - source.z, 0.0) / 6.0), 0.0);
    return out;
}
