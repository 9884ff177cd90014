// Billboards that are drawn over the lava pass, with premultiplied alpha: sparks, and puffs of smoke or light.

#import common::frame::{frame, repeat_sampler, variation}
#import common::haze::transmittance
#import lava::look::{emission_of, ramp_at}
#import lava::screen::{metres_before_scene, pixel_width_at, to_eye_from}

struct SpriteVaryings {
    @builtin(position) clip_position: vec4f,
    @location(0) position: vec3f,
    // From -1 to 1.
    @location(1) corner: vec2f,
    @location(2) colour: vec4f,
    // xy: where a puff's shape lies in the noise. z: the metres over which it fades as it meets the scene.
    @location(3) @interpolate(flat) noise_and_softness: vec3f,
}

// A sprite has four vertices. One without a colour has no area.
fn sprite(vertex: u32, centre: vec3f, axes: mat2x3f, colour: vec4f, noise_and_softness: vec3f) -> SpriteVaryings {
    let corner = 2.0 * vec2f(vec2u(vertex & 1u, (vertex >> 1u) & 1u)) - 1.0;
    let position = centre + axes * corner * f32(any(colour > vec4f(0.002)));
    let clip_position = frame.clip_from_relative * vec4f(position, 1.0);
    return SpriteVaryings(clip_position, position, corner, colour * transmittance(centre), noise_and_softness);
}

fn facing_axes(radius: f32) -> mat2x3f {
    return mat2x3f(normalize(frame.relative_from_clip[0].xyz), normalize(frame.relative_from_clip[1].xyz)) * radius;
}

// A glowing drop, blurred along its motion. One under a pixel wide dims instead of flickering.
fn spark(vertex: u32, centre: vec3f, velocity: vec3f, radius: f32, heat: f32, strength: f32) -> SpriteVaryings {
    let drawn = max(radius, 1.1 * pixel_width_at(centre));
    let side = normalize(cross(to_eye_from(centre), velocity) + 1e-5);
    let along = cross(side, to_eye_from(centre));
    let axes = mat2x3f(side * drawn, along * (drawn + 0.035 * abs(dot(velocity, along))));
    // It hides what is behind it, or a blue sky would turn it pink.
    let colour = vec4f(min(emission_of(ramp_at(heat)), vec3f(6.0)), 1.4) * strength * pow(radius / drawn, 1.2);
    return sprite(vertex, centre, axes, colour, vec3f(0.0, 0.0, radius));
}

fn visible_share(in: SpriteVaryings) -> f32 {
    return saturate(metres_before_scene(in.clip_position, in.position) / in.noise_and_softness.z);
}

@fragment
fn fs_spark(in: SpriteVaryings) -> @location(0) vec4f {
    let core = saturate(1.0 - dot(in.corner, in.corner));
    let colour = in.colour * core * core * core * visible_share(in);
    return vec4f(colour.rgb, min(colour.a, 1.0));
}

@fragment
fn fs_puff(in: SpriteVaryings) -> @location(0) vec4f {
    let at = in.noise_and_softness.xy + 0.11 * in.corner;
    let noise = textureSampleLevel(variation, repeat_sampler, at, 0.0);
    let wisps = textureSampleLevel(variation, repeat_sampler, 2.7 * at + 0.12 * noise.ab - in.noise_and_softness.yx, 0.0).b;
    let core = saturate(1.0 - dot(in.corner, in.corner));
    let colour = in.colour * core * smoothstep(0.0, 1.1, 0.8 * core + 2.2 * noise.b + 1.5 * wisps - 2.1) * visible_share(in);
    return colour / max(colour.a, 1.0);
}
