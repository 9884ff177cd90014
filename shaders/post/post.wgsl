// Bloom and tone mapping: from light to the pixels of a screen.

#import common::fullscreen::FullscreenPoint

const EXPOSURE = 0.6;
const BLOOM = 0.055;
// The contrasts at which an edge begins to be smoothed, and is so fully. Lower ones would blur the ground.
const EDGE_CONTRAST = vec2f(0.2, 0.42);

override ANTIALIAS: bool = false;

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var clamped: sampler;
@group(1) @binding(0) var bloom: texture_2d<f32>;

fn uv_of(screen: FullscreenPoint) -> vec2f {
    return screen.clip * vec2f(0.5, -0.5) + 0.5;
}

// Four filtered reads cover four texels each way.
fn blurred(screen: FullscreenPoint) -> vec3f {
    let texel = 1.0 / vec2f(textureDimensions(source));
    let uv = uv_of(screen);
    return 0.25 * (textureSampleLevel(source, clamped, uv + texel, 0.0).rgb
        + textureSampleLevel(source, clamped, uv - texel, 0.0).rgb
        + textureSampleLevel(source, clamped, uv + vec2f(texel.x, -texel.y), 0.0).rgb
        + textureSampleLevel(source, clamped, uv - vec2f(texel.x, -texel.y), 0.0).rgb);
}

@fragment
fn fs_bloom_prefilter(screen: FullscreenPoint) -> @location(0) vec4f {
    let light = min(blurred(screen), vec3f(8.0));
    return vec4f(light * smoothstep(0.2, 1.6, max(light.r, max(light.g, light.b))), 1.0);
}

@fragment
fn fs_blur(screen: FullscreenPoint) -> @location(0) vec4f {
    return vec4f(blurred(screen), 1.0);
}

// Narkowicz's fit of the ACES film curve, then the sRGB transfer function.
fn displayed(light: vec3f) -> vec3f {
    let film = saturate(light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14));
    return select(1.055 * pow(film, vec3f(1.0 / 2.4)) - 0.055, 12.92 * film, film < vec3f(0.0031308));
}

fn light_at(uv: vec2f) -> vec3f {
    return textureSampleLevel(source, clamped, uv, 0.0).rgb;
}

fn brightness_at(uv: vec2f) -> f32 {
    return sqrt(min(dot(light_at(uv), vec3f(0.3, 0.6, 0.1)), 2.0));
}

// Blurs along an edge and not across it, which is the idea of Lottes's FXAA.
fn smoothed(uv: vec2f) -> vec3f {
    let texel = 1.0 / vec2f(textureDimensions(source));
    let corners = mat2x2f(0.5 * texel, vec2f(0.5, -0.5) * texel);
    let falling = brightness_at(uv + corners[0]) - brightness_at(uv - corners[0]);
    let rising = brightness_at(uv + corners[1]) - brightness_at(uv - corners[1]);
    let along = vec2f(rising - falling, rising + falling);
    let contrast = max(length(along), 1e-4);
    let reach = 0.7 * texel * along / contrast * smoothstep(EDGE_CONTRAST.x, EDGE_CONTRAST.y, contrast);
    return 0.5 * (light_at(uv + reach) + light_at(uv - reach));
}

@fragment
fn fs_tone_map(screen: FullscreenPoint) -> @location(0) vec4f {
    let uv = uv_of(screen);
    var light = BLOOM * textureSampleLevel(bloom, clamped, uv, 0.0).rgb;
    if ANTIALIAS {
        light += smoothed(uv);
    } else {
        light += light_at(uv);
    }
    // Half a step of noise keeps the sky free of bands.
    let dither = (fract(dot(screen.pixel.xy, vec2f(0.7548777, 0.5698403))) - 0.5) / 255.0;
    return vec4f(displayed(light * EXPOSURE) + dither, 1.0);
}

@fragment
fn fs_copy(screen: FullscreenPoint) -> @location(0) vec4f {
    return vec4f(light_at(uv_of(screen)), 1.0);
}
