// The colour that the Tint brush lays over the ground's materials, and over the foliage that stands on them.

#import common::frame::{frame, repeat_sampler, sample_uv, tints}

const LUMINANCE = vec3f(0.2126, 0.7152, 0.0722);

// The tint at a position: its sRGB colour times its strength, and then its strength.
fn tint_at(position: vec2f) -> vec4f {
    return textureSampleLevel(tints, repeat_sampler, sample_uv(position), 0.0);
}

// Gives an albedo the tint's hue and saturation. It keeps most of its own brightness, so the texture still shows. Must
// match `Tint::apply` in `src/world/terrain/tint.rs`.
fn tinted(albedo: vec3f, tint: vec4f) -> vec3f {
    let colour = pow(max(tint.rgb / max(tint.a, 1e-4), vec3f(1e-6)), vec3f(2.2));
    let brightness = pow(max(dot(albedo, LUMINANCE), 1e-6) / max(dot(colour, LUMINANCE), 0.02), 0.75);
    return mix(albedo, min(colour * brightness, vec3f(1.0)), tint.a);
}

// The factor that tints foliage whose mean albedo is `mean`, and which stands at `position`.
fn foliage_tint(mean: vec3f, position: vec2f) -> vec3f {
    if frame.foliage_tint <= 0.0 {
        return vec3f(1.0);
    }
    let albedo = max(mean, vec3f(0.004));
    return tinted(albedo, tint_at(position) * frame.foliage_tint) / albedo;
}
