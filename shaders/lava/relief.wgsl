// Crust from a few metres away: plates with rounded edges and ropes, standing above the melt in their cracks.

#import lava::look::{Lava, LavaSite, flow}
#import lava::noise::{Anchor, Sites, simplex}

// Lengths are in metres, at a scale of 1.
const PLATE_THICKNESS = 0.15;
const ROPE_SPACING = 0.17;

struct Crack {
    // The distance to its middle.
    margin: f32,
    width: f32,
    // The margin's gradient.
    inwards: vec2f,
}

// The distance from a crack's wall, negative in the crack, at an offset from where the crack was measured.
fn wall_distance(crack: Crack, offset: vec2f) -> f32 {
    return abs(crack.margin + dot(crack.inwards, offset)) - 0.6 * crack.width;
}

// Noise that is a whole number of times finer than an anchor's. It fades out before it would alias.
fn finer_noise(anchor: Anchor, times: i32, place: vec2f, pixel_metres: f32) -> vec3f {
    let finer = Anchor(anchor.cell * times, anchor.cells_per_metre * f32(times), anchor.within * f32(times));
    return simplex(finer, place) * (1.0 - smoothstep(0.15, 0.5, finer.cells_per_metre * pixel_metres));
}

// The folds of pahoehoe, in arcs that bow downstream: their gradient (xy) and height (z).
fn ropes(site: LavaSite, plates: Sites, wobble: f32, pixel: f32) -> vec3f {
    let heading = normalize(plates.random.xy - 0.499 + 3.0 * site.velocity);
    let from_centre = 5.0 * heading - 5.5 * plates.to_nearest;
    let phase = (length(from_centre) + 0.3 * wobble) / (ROPE_SPACING * (0.8 + 0.7 * plates.random.y));
    // Round crests between sharp creases.
    let across = 2.0 * fract(phase + 0.25 * sin(1.7 * phase)) - 1.0;
    let fade = 1.0 - smoothstep(0.2, 0.55, pixel / ROPE_SPACING);
    return vec3f(-normalize(from_centre) * across * 0.75, 0.67 - across * across) * fade;
}

// `heats` holds the heat through the crust and of the melt, the share of that in a flake's crack, and how bare of
// crust the lava is.
fn close_up(
    site: LavaSite,
    finest: Anchor,
    place: vec2f,
    axes: mat2x2f,
    plates: Sites,
    plate: Crack,
    flake: Crack,
    heats: vec4f,
    grain: f32,
) -> Lava {
    let pixel = site.pixel_metres / flow.scale;
    let coarse = finer_noise(finest, 3, place, site.pixel_metres);
    let fine = finer_noise(finest, 8, place, site.pixel_metres);
    let roughness = coarse + 0.55 * fine;
    let folded = smoothstep(-0.1, 0.45, 0.5 * grain + plates.random.x - 0.3);
    let rope = ropes(site, plates, grain + 0.07 * coarse.z, pixel) * folded;

    // Parallax: a ray that enters a crack may meet the far wall before it is down at the melt.
    let ragged = 0.016 * roughness.z + 0.02 * rope.z;
    let sinking = -site.to_eye.xy / max(site.to_eye.z, 0.3) * PLATE_THICKNESS;
    let at_top = vec2f(wall_distance(plate, vec2f(0.0)), wall_distance(flake, vec2f(0.0)));
    let at_melt = vec2f(wall_distance(plate, sinking), wall_distance(flake, 0.4 * sinking));
    let gaps = at_top + ragged * min(vec2f(plate.width, flake.width) * 12.0, vec2f(1.0));
    let depths = saturate(-gaps / max(at_melt - at_top, vec2f(1e-4)));
    let is_open = smoothstep(vec2f(-pixel), vec2f(pixel), -gaps);
    // Each wall glows more towards its foot, and the melt is coolest beside it.
    let in_melt = smoothstep(vec2f(0.0), vec2f(0.02) + 0.3 * vec2f(plate.width, flake.width), -at_melt - ragged);
    let cracks = is_open * (0.3 + 0.48 * depths * depths + 0.22 * in_melt * depths) * vec2f(1.0, heats.z);
    let open = mix(max(cracks.x, cracks.y), 1.0, heats.w);
    let solid = (1.0 - is_open.x) * (1.0 - heats.w);

    let shoulders = 1.0 - smoothstep(vec2f(0.0), vec2f(0.16, 0.07), gaps);
    let bevel = plate.inwards * 1.3 * shoulders.x * shoulders.x + flake.inwards * 0.8 * shoulders.y * shoulders.y;
    // Crust is thinnest in its creases and at its edges. The melt has a wrinkled skin, torn by veins.
    let through_crust = heats.x * max(0.8 - 0.75 * rope.z - 0.35 * roughness.z + 0.9 * shoulders.x * shoulders.x, 0.0);
    let veins = 1.0 - smoothstep(0.0, 0.55, abs(grain + 0.3 * coarse.z + 0.1 * fine.z + 0.1));
    let skin = smoothstep(-0.1, 0.6, -grain - 0.3 * roughness.z + 0.35 * rope.z - 0.5 * veins + 0.25);
    let molten = heats.y + 0.05 * veins * veins - 0.04 * roughness.z - 0.05 * rope.z - skin * (0.2 + 0.1 * rope.z + 0.06 * roughness.z);
    return Lava(
        mix(through_crust, molten, open),
        (bevel + rope.xy) * solid + axes * (0.055 * coarse.xy + 0.07 * fine.xy),
        saturate(0.85 + 0.6 * rope.z + 0.15 * roughness.z) * (1.0 - 0.8 * max(is_open.x, is_open.y)),
    );
}
