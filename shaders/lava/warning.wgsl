// The warning on ground that lava is about to burn: hazard stripes inside a bright line, which fill in as it nears.

const WARNING_RED = vec3f(1.0, 0.045, 0.012);
const WARNING_AMBER = vec3f(1.0, 0.42, 0.06);
const STRIPE_METRES = 1.1;
const EDGE_METRES = 0.14;

// `inside` is the metres inside the warned area, and `urgency` runs from 0 when a warning begins to 1 when the lava
// arrives. `pixel` is a pixel's width in metres. It returns premultiplied linear light.
fn warning_at(place: vec2f, inside: f32, urgency: f32, pixel: f32) -> vec4f {
    let coverage = saturate(inside / pixel + 0.5);
    let edge = saturate((max(EDGE_METRES, 1.2 * pixel) - inside) / pixel + 0.5);
    let across = abs(fract((place.x + place.y) * 0.7071 / STRIPE_METRES) - 0.5) * STRIPE_METRES;
    // Stripes widen until they meet. Too fine to draw, they give way to their mean.
    let share = mix(0.3, 0.85, urgency * urgency);
    let sharp = saturate((0.5 * share * STRIPE_METRES - across) / pixel + 0.5);
    let stripe = mix(sharp, share, smoothstep(0.15, 0.4, pixel / STRIPE_METRES));
    let fill = mix(0.22, 0.4, urgency) + stripe * mix(0.2, 0.42, urgency);
    let body = vec4f(mix(WARNING_RED, WARNING_AMBER, 0.25 * urgency * stripe) * mix(0.3, 0.8, urgency), 1.0) * fill;
    return mix(body, vec4f(WARNING_AMBER * 1.5, 1.0) * 0.92, edge) * coverage;
}
