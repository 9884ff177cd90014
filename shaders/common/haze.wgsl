// Aerial perspective: exponential distance fog that is tinted towards the sun.

#import common::frame::frame

fn haze_colour(direction: vec3f) -> vec3f {
    let sunward = 0.5 + 0.5 * dot(direction, frame.true_sun);
    return mix(frame.horizon, frame.sunlit_horizon, sunward * sunward * sunward);
}

// The fraction of the light from a position that reaches the eye (Beer-Lambert). The fog starts three quarters of the
// way to the nearest terrain, so that zooming out does not wash out the map.
fn transmittance(position: vec3f) -> f32 {
    return exp(-max(length(position) - 0.75 * frame.terrain_distance, 0.0) * frame.perspective * frame.haze);
}

fn apply_haze(colour: vec3f, position: vec3f) -> vec3f {
    return mix(haze_colour(normalize(position)), colour, transmittance(position));
}
