// The views that explain the land instead of lighting it. Their colours reach the screen as they are.

const SHADED = 0u;
const LOD = 1u;
const VARIANT = 2u;
const SLOPE = 3u;
const WIREFRAME = 4u;
const MASK = 5u;

const MASK_LAVA = vec3f(1.0, 0.0, 0.0);
const MASK_UNDERSIDE: f32 = 128.1 / 255.0;
const WIRE = vec3f(0.8, 0.86, 0.92);
const DEBUG_LAVA = vec3f(0.5, 0.16, 0.08);

// Seven colours that are easy to tell apart, and the blends between them.
fn band_colour(band: f32) -> vec3f {
    var colours = array(
        vec3f(0.30, 0.70, 0.42), vec3f(0.92, 0.84, 0.32), vec3f(0.95, 0.55, 0.22), vec3f(0.86, 0.27, 0.30),
        vec3f(0.62, 0.36, 0.80), vec3f(0.30, 0.52, 0.92), vec3f(0.35, 0.82, 0.85),
    );
    return mix(colours[min(u32(band), 6u)], colours[min(u32(band) + 1u, 6u)], fract(band));
}

// 1 where any of the three is whole, fading over a pixel.
fn lines(at: vec3f) -> f32 {
    let pixels = abs(at - round(at)) / max(fwidth(at), vec3f(1e-6));
    return 1.0 - saturate(min(pixels.x, min(pixels.y, pixels.z)));
}
