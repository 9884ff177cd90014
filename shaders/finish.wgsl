// Bloom and tone mapping: from light to the pixels of a screen.

const EXPOSURE = 0.6;
const BLOOM = 0.055;

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var clamped: sampler;
@group(1) @binding(0) var bloom: texture_2d<f32>;

fn uv_of(screen: Screen) -> vec2f {
    return screen.clip * vec2f(0.5, -0.5) + 0.5;
}

// Four filtered reads cover four texels each way.
fn blurred(screen: Screen) -> vec3f {
    let texel = 1.0 / vec2f(textureDimensions(source));
    let uv = uv_of(screen);
    return 0.25 * (textureSampleLevel(source, clamped, uv + texel, 0.0).rgb
        + textureSampleLevel(source, clamped, uv - texel, 0.0).rgb
        + textureSampleLevel(source, clamped, uv + vec2f(texel.x, -texel.y), 0.0).rgb
        + textureSampleLevel(source, clamped, uv - vec2f(texel.x, -texel.y), 0.0).rgb);
}

@fragment
fn gather_bright(screen: Screen) -> @location(0) vec4f {
    let light = min(blurred(screen), vec3f(8.0));
    return vec4f(light * smoothstep(0.2, 1.6, max(light.r, max(light.g, light.b))), 1.0);
}

@fragment
fn blur(screen: Screen) -> @location(0) vec4f {
    return vec4f(blurred(screen), 1.0);
}

// Narkowicz's fit of the ACES film curve, then the sRGB transfer function.
fn displayed(light: vec3f) -> vec3f {
    let film = saturate(light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14));
    return select(1.055 * pow(film, vec3f(1.0 / 2.4)) - 0.055, 12.92 * film, film < vec3f(0.0031308));
}

@fragment
fn tone_map(screen: Screen) -> @location(0) vec4f {
    let uv = uv_of(screen);
    let light = textureSampleLevel(source, clamped, uv, 0.0).rgb + BLOOM * textureSampleLevel(bloom, clamped, uv, 0.0).rgb;
    // Half a step of noise keeps the sky free of bands.
    let dither = (fract(dot(screen.pixel.xy, vec2f(0.7548777, 0.5698403))) - 0.5) / 255.0;
    return vec4f(displayed(light * EXPOSURE) + dither, 1.0);
}

@fragment
fn copy(screen: Screen) -> @location(0) vec4f {
    return vec4f(textureSampleLevel(source, clamped, uv_of(screen), 0.0).rgb, 1.0);
}
