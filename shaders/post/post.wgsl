// Post-processing: bloom, FXAA-style antialiasing, tone mapping and dithering, from HDR colour to the display.

#import common::fullscreen::FullscreenVaryings
#import common::tone_map::{peak, tone_mapped}

const BLOOM_STRENGTH = 0.055;
// How much white lava blooms for each unit of intensity above 1.
const BLOOM_PER_INTENSITY = 2.0;
// The luma contrasts at which antialiasing starts and reaches full strength. Lower ones would blur ground textures.
const EDGE_CONTRAST = vec2f(0.2, 0.42);

override ANTIALIAS: bool = false;

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var clamp_sampler: sampler;
@group(1) @binding(0) var bloom: texture_2d<f32>;

fn screen_uv(in: FullscreenVaryings) -> vec2f {
    return in.ndc * vec2f(0.5, -0.5) + 0.5;
}

// A 4 by 4 box filter, from four bilinear taps.
fn box_blur(in: FullscreenVaryings) -> vec4f {
    let texel = 1.0 / vec2f(textureDimensions(source));
    let uv = screen_uv(in);
    return 0.25 * (textureSampleLevel(source, clamp_sampler, uv + texel, 0.0)
        + textureSampleLevel(source, clamp_sampler, uv - texel, 0.0)
        + textureSampleLevel(source, clamp_sampler, uv + vec2f(texel.x, -texel.y), 0.0)
        + textureSampleLevel(source, clamp_sampler, uv - vec2f(texel.x, -texel.y), 0.0));
}

// All that is bright enough blooms, except lava, which blooms by its intensity. The alpha is that times its coverage.
@fragment
fn fs_bloom_prefilter(in: FullscreenVaryings) -> @location(0) vec4f {
    let blurred = box_blur(in);
    let brightest = peak(blurred.rgb);
    let shown = peak(tone_mapped(blurred.rgb));
    let of_lava = BLOOM_PER_INTENSITY * shown * shown * max(blurred.a - 1.0, 0.0);
    let strength = mix(min(brightest, 8.0) * smoothstep(0.2, 1.6, brightest), of_lava, saturate(16.0 * blurred.a));
    return vec4f(blurred.rgb / max(brightest, 1e-4) * strength, 1.0);
}

@fragment
fn fs_blur(in: FullscreenVaryings) -> @location(0) vec4f {
    return box_blur(in);
}

fn srgb_of(mapped: vec3f) -> vec3f {
    return select(1.055 * pow(mapped, vec3f(1.0 / 2.4)) - 0.055, 12.92 * mapped, mapped < vec3f(0.0031308));
}

fn colour_at(uv: vec2f) -> vec3f {
    return textureSampleLevel(source, clamp_sampler, uv, 0.0).rgb;
}

fn luma_at(uv: vec2f) -> f32 {
    return sqrt(min(dot(colour_at(uv), vec3f(0.3, 0.6, 0.1)), 2.0));
}

// FXAA-style antialiasing (after Lottes): finds an edge's direction from four diagonal luma taps, and blurs along it.
fn antialiased(uv: vec2f) -> vec3f {
    let texel = 1.0 / vec2f(textureDimensions(source));
    let diagonals = mat2x2f(0.5 * texel, vec2f(0.5, -0.5) * texel);
    let falling = luma_at(uv + diagonals[0]) - luma_at(uv - diagonals[0]);
    let rising = luma_at(uv + diagonals[1]) - luma_at(uv - diagonals[1]);
    let edge_direction = vec2f(rising - falling, rising + falling);
    let contrast = max(length(edge_direction), 1e-4);
    let offset = 0.7 * texel * edge_direction / contrast * smoothstep(EDGE_CONTRAST.x, EDGE_CONTRAST.y, contrast);
    return 0.5 * (colour_at(uv + offset) + colour_at(uv - offset));
}

@fragment
fn fs_tone_map(in: FullscreenVaryings) -> @location(0) vec4f {
    let uv = screen_uv(in);
    var colour = BLOOM_STRENGTH * textureSampleLevel(bloom, clamp_sampler, uv, 0.0).rgb;
    if ANTIALIAS {
        colour += antialiased(uv);
    } else {
        colour += colour_at(uv);
    }
    // Dithering by half an 8-bit step, from the R2 low-discrepancy sequence, prevents banding in the sky.
    let dither = (fract(dot(in.clip_position.xy, vec2f(0.7548777, 0.5698403))) - 0.5) / 255.0;
    return vec4f(srgb_of(tone_mapped(colour)) + dither, 1.0);
}

@fragment
fn fs_copy(in: FullscreenVaryings) -> @location(0) vec4f {
    return vec4f(colour_at(screen_uv(in)), 1.0);
}
