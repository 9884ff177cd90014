// Shared by the debug views. Their colours are written to the screen without tone mapping.

// The values of `frame.shading`: `Shading` in `src/view/mod.rs`.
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

// A false-colour ramp of seven distinct colours. A fractional band blends two of them.
fn band_colour(band: f32) -> vec3f {
    var colours = array(
        vec3f(0.30, 0.70, 0.42), vec3f(0.92, 0.84, 0.32), vec3f(0.95, 0.55, 0.22), vec3f(0.86, 0.27, 0.30),
        vec3f(0.62, 0.36, 0.80), vec3f(0.30, 0.52, 0.92), vec3f(0.35, 0.82, 0.85),
    );
    return mix(colours[min(u32(band), 6u)], colours[min(u32(band) + 1u, 6u)], fract(band));
}

// Antialiased grid lines: 1 where any coordinate is an integer, fading to 0 over one pixel.
fn grid_lines(coordinates: vec3f) -> f32 {
    let pixels = abs(coordinates - round(coordinates)) / max(fwidth(coordinates), vec3f(1e-6));
    return 1.0 - saturate(min(pixels.x, min(pixels.y, pixels.z)));
}
