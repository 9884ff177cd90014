// The lava pass. It adds heat and glow to the picture of the land, which therefore need not be drawn again
// while only the lava moves or its look changes.

override CLASSIC: bool;

@group(1) @binding(1) var land: texture_2d<f32>;

struct Seen {
    cold: vec4f,
    place: vec3f,
    lava: Lava,
}

fn seen_at(clip: vec2f) -> Seen {
    let size = vec2f(textureDimensions(land));
    let pixel = vec2i((clip * vec2f(0.5, -0.5) + 0.5) * size);
    let cold = textureLoad(land, pixel, 0);
    let depth = max(textureLoad(land_depth, pixel, 0), 1e-6);
    let place = place_at(clip, depth);

    // Worked out, not taken from the neighbours' places, which may lie on a hill in front.
    let beside = distance(place, place_at(clip + vec2f(2.0 / size.x, 0.0), depth));
    let pixel_metres = beside * mix(1.0, pow(max(abs(normalize(place).z), 0.04), -0.85), frame.perspective);
    var shore = seamless_shore(place.xy, flow.rim, cold.a > 0.0);
    shore = select(shore, max(shore, shore_at(place.xy).open_pools), cold.a > 1.01);
    shore = select(shore, SHORE_REACH, is_beyond_the_window(place.xy));
    if CLASSIC {
        return Seen(cold, place, classic_at(place.xy, shore, pixel_metres));
    }
    return Seen(cold, place, lava_at(place.xy, shore, pixel_metres, cold.a > 0.0));
}

@fragment
fn shade_lava(screen: Screen) -> @location(0) vec4f {
    let seen = seen_at(screen.clip);
    let cover = saturate(seen.cold.a);
    let clear = transmittance(seen.place);
    let haze = haze_colour(normalize(seen.place)) * (1.0 - clear);
    let crust = haze + max(seen.cold.rgb - haze, vec3f(0.0)) * crust_relief(seen.lava, frame.sun.xy);
    let emitted = lava_emission(seen.lava.heat) * cover + flow.glow * max(-seen.cold.a, 0.0);
    return vec4f(mix(seen.cold.rgb, crust, cover) + emitted * clear, 1.0);
}

// The heat, and how much of the pixel is lava.
@fragment
fn measure_heat(screen: Screen) -> @location(0) vec4f {
    let seen = seen_at(screen.clip);
    return vec4f(seen.lava.heat, seen.cold.a, 0.0, 1.0);
}
