// The tone curve, and its inverse, which lets lava be drawn in exactly the colours of its ramp.

const EXPOSURE = 0.6;

// Narkowicz's fit of the ACES filmic curve. The result is linear, from 0 to 1.
fn tone_mapped(light: vec3f) -> vec3f {
    let x = light * EXPOSURE;
    return saturate(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14));
}

// The light that `tone_mapped` turns into this colour.
fn light_for(colour: vec3f) -> vec3f {
    let a = 2.51 - 2.43 * colour;
    let b = 0.03 - 0.59 * colour;
    return (sqrt(b * b + 0.56 * a * colour) - b) / (2.0 * a * EXPOSURE);
}

fn peak(colour: vec3f) -> f32 {
    return max(colour.r, max(colour.g, colour.b));
}
