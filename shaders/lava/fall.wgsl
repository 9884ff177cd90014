// Shades a fall, and draws the splash and the glow at its foot.

#import common::haze::apply_haze
#import lava::layers::{layer_of, layers_at, simplex_anchor}
#import lava::look::{emission_of, flow, motion, ramp_at, still_site}
#import lava::noise::{lattice_random, simplex}
#import lava::screen::{metres_before_scene, pixel_width_at}
#import lava::slot::cycle_of
#import lava::smoke::smoke_puff
#import lava::sprite::{SpriteVaryings, facing_axes, spark, sprite}
#import lava::strand::{GRAVITY, StrandInstance, StrandVaryings, point_on}

// A second of flight takes up this many metres of the pattern, which falling draws out into strings.
const PATTERN_SPEED = 3.14;

// Noise that rides down with the lava: three octaves of strings, from the broadest, and clots.
fn strings_at(in: StrandVaryings) -> vec4f {
    let heading = normalize(in.velocity_and_span.xy);
    let across = dot(in.rim_and_width.xy, vec2f(-heading.y, heading.x)) + in.across_and_seconds.x * in.rim_and_width.w;
    var site = still_site(vec2f(PATTERN_SPEED * in.across_and_seconds.y, 0.8 * across) * vec2f(flow.scale, sqrt(flow.scale)), 16.0, 0.0);
    site.velocity = vec2f(1.0, 0.0);
    site.steepness = 1.0;
    // The pattern belongs to the strand, so only the carrier's time counts.
    var carrier = motion.carrier;
    carrier.cell = vec3i(0, 0, carrier.cell.z);
    carrier.within = vec3f(0.0, 0.0, carrier.within.z);
    let layer = layer_of(layers_at(site), 2u, site, carrier, site.place);
    let fades = 1.0 - smoothstep(vec4f(0.2), vec4f(0.6), pixel_width_at(in.position) * vec4f(0.5, 1.4, 4.0, 0.7));
    return fades * vec4f(
        simplex(simplex_anchor(layer, 21, carrier), layer.place).z,
        simplex(simplex_anchor(layer, 57, carrier), layer.place).z,
        simplex(simplex_anchor(layer, 177, carrier), layer.place).z,
        simplex(simplex_anchor(layer, 129, carrier), layer.place * vec2f(1.0, 0.22)).z,
    );
}

@fragment
fn fs_strand(in: StrandVaryings) -> @location(0) vec4f {
    let seconds = in.across_and_seconds.y;
    let noise = strings_at(in);
    let strings = dot(noise, vec4f(0.55, 0.5, 0.3, 0.3));
    let core = 1.0 - in.across_and_seconds.x * in.across_and_seconds.x;
    // The crust tears open at the rim, and scraps of it ride down. Further on, the sheet cools and breaks up.
    let scraps = smoothstep(0.4, 0.9, 0.9 * flow.crust - 0.9 * strings - 0.25 * noise.w - 0.2 * noise.z + 0.04 * seconds);
    let heat = (0.64 + 0.28 * strings + 0.04 * core - 0.03 * seconds) * (1.0 - 0.72 * scraps);
    let to_head = in.velocity_and_span.w - seconds;
    let ends = min(smoothstep(0.0, 0.2, (seconds - in.velocity_and_span.z) * (1.0 + noise.x) + 0.4 * min(strings - 0.5, 0.0)), max(in.has_landed, smoothstep(0.0, 0.25 * in.velocity_and_span.w, to_head)));
    let body = smoothstep(0.0, 0.25, 1.1 * core * ends - 0.1 - 0.13 * seconds + strings * saturate(0.25 + 0.35 * seconds) * sqrt(ends * core));
    let opacity = body * smoothstep(-0.35, 0.0, metres_before_scene(in.clip_position, in.position));
    let stop = ramp_at(saturate(heat));
    let light = apply_haze(emission_of(stop), in.position);
    // Squaring keeps bright lava from filling the pixels of its soft edges.
    return vec4f(light * opacity * opacity, opacity);
}

// The first few drops are large and slow, and make the surge where the strand lands.
@vertex
fn vs_splash(strand: StrandInstance, @builtin(vertex_index) vertex: u32) -> SpriteVaryings {
    let seed = vec3i(vec2i(8.0 * strand.rim_and_width.xy), i32(vertex / 4u));
    let cycle = cycle_of(2.0, lattice_random(seed).x);
    let random = lattice_random(seed + vec3i(0, 0, 64 * cycle.count + 64));
    let seconds = select(2.0, 0.9, vertex < 24u) * cycle.fraction;
    let is_surge = vertex < 24u;
    let impact = min(2.0 + 0.3 * GRAVITY * strand.velocity_and_span.w, 8.5) * select(1.0, 0.5, is_surge);
    let thrown = vec3f(1.5 * (random.xy - 0.5) + 0.14 * strand.velocity_and_span.xy, 0.45 + 0.75 * random.z * random.z) * impact;
    let offset = (thrown - vec3f(0.0, 0.0, 0.5 * GRAVITY * seconds)) * seconds;
    let centre = point_on(strand, strand.velocity_and_span.w) + offset;
    let velocity = thrown - vec3f(0.0, 0.0, GRAVITY * seconds);
    let radius = select(0.08 + 0.24 * pow(fract(37.0 * random.x), 3.0), 1.1 * sin(radians(180.0) * cycle.fraction) + 0.01, is_surge);
    return spark(vertex, centre, velocity, radius, select(0.92, 0.8, is_surge) - 0.25 * seconds, strand.has_landed * select(1.0, 0.5, is_surge) * f32(offset.z > -1.0));
}

// Fumes that the fall lights: two puffs, of which the first hangs at the foot. The rest are a vent's plume.
@vertex
fn vs_fall_glow(strand: StrandInstance, @builtin(vertex_index) vertex: u32) -> SpriteVaryings {
    let seed = vec3i(vec2i(8.0 * strand.rim_and_width.xy), i32(vertex / 4u));
    let is_smoke = vertex >= 8u;
    let cycle = cycle_of(select(4.0, 16.0, is_smoke), lattice_random(seed).y);
    let random = lattice_random(seed + vec3i(0, 0, 64 * cycle.count + 64));
    let is_foot = vertex < 4u;
    let flight = strand.velocity_and_span.w;
    if is_smoke {
        let is_vent = strand.velocity_and_span.z == flight;
        return smoke_puff(vertex, point_on(strand, flight), cycle.fraction, random, select(0.0, 1.6 * flight, is_vent), 2.0);
    }
    let radius = (1.8 + 0.9 * flight) * (0.7 + 0.6 * cycle.fraction);
    let centre = point_on(strand, select(mix(strand.velocity_and_span.z, flight, 0.3 + 0.6 * random.z), flight, is_foot))
        + vec3f(2.0 * random.xy - 1.0, 0.5 + 2.5 * cycle.fraction);
    let strength = select(0.02, 0.28 * strand.has_landed, is_foot) * sin(radians(180.0) * cycle.fraction) * strand.rim_and_width.w;
    return sprite(vertex, centre, facing_axes(radius), vec4f(flow.glow, 1.6) * strength, vec3f(random.xy, 0.5 * radius));
}
