// The lava pass. It adds heat and glow to the picture of the land, which therefore need not be drawn again
// while only the lava moves or its ramp changes.

@group(1) @binding(1) var land: texture_2d<f32>;

@fragment
fn shade_lava(screen: Screen) -> @location(0) vec4f {
    let pixel = vec2i(screen.pixel.xy);
    let cold = textureLoad(land, pixel, 0);
    let depth = max(textureLoad(land_depth, pixel, 0), 1e-6);
    let place = place_at(screen.clip, depth);
    let cover = saturate(cold.a);

    // Worked out, not taken from the neighbours' places, which may lie on a hill in front.
    let beside = distance(place, place_at(screen.clip + vec2f(2.0 / f32(textureDimensions(land).x), 0.0), depth));
    let pixel_metres = beside * mix(1.0, pow(max(abs(normalize(place).z), 0.04), -0.85), frame.perspective);
    let lava = lava_at(place.xy, shore_at(place.xy).any_lava, pixel_metres, cover > 0.0);

    let clear = transmittance(place);
    let relief = max(1.0 - 1.5 * dot(lava.gradient, frame.sun.xy), 0.3) * (1.0 - smoothstep(0.2, 0.6, lava.heat));
    let haze = haze_colour(normalize(place)) * (1.0 - clear);
    let crust = haze + max(cold.rgb - haze, vec3f(0.0)) * relief;
    let emitted = lava_emission(lava.heat) * cover + flow.glow * max(-cold.a, 0.0);
    return vec4f(mix(cold.rgb, crust, cover) + emitted * clear, 1.0);
}
