// Props, lit. Alpha is what `land.wgsl` says: below zero, how much of the lava's glow the pixel reflects.

// Light passes through it, and both of its sides have the same normal.
override FOLIAGE: bool = false;

const SHADED = 0u;
const MASK = 5u;
const MASK_PROP = vec3f(0.0, 1.0, 0.0);
const GHOST_LIGHT = vec3f(0.03, 0.08, 0.13);
const NEAREST_LEAVES = 1.6;

struct PropPoint {
    @builtin(position) pixel: vec4f,
    @location(0) place: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) colour_and_opacity: vec4f,
    @location(4) openness_glow_and_lava: vec3f,
}

// How strongly lava lights a place, which is this many metres above the ground.
fn lava_light(place: vec3f, height: f32) -> f32 {
    let nearness = saturate(1.0 + (min(shore_at(place.xy).any_lava, 0.0) - abs(height)) / SHORE_REACH);
    return nearness * nearness * (0.5 + nearness * nearness);
}

// Sunlight reaches round a crown of leaves, and through it.
fn sun_on_leaves(facing: f32) -> f32 {
    return 0.16 + 0.74 * saturate(0.72 * facing + 0.28);
}

fn sky_on(upwards: f32) -> vec3f {
    return mix(1.5 * BOUNCED_LIGHT, SKYLIGHT, 0.55 + 0.45 * upwards);
}

// In the views that explain the land, props are green or grey.
fn as_viewed(light: vec4f, facing: f32) -> vec4f {
    let inspected = select(vec3f(0.45 + 0.25 * facing), MASK_PROP, frame.shading == MASK);
    return select(vec4f(inspected, 0.0), light, frame.shading == SHADED);
}

@vertex
fn place_prop(vertex: PropVertex, instance: Instance) -> PropPoint {
    let place = on_map(instance, vertex.position);
    let colour = vertex.colour_and_opacity * vec4f(select(vec3f(1.0), instance.tint, FOLIAGE), 1.0);
    let lava = lava_light(place, place.z - instance.place.z);
    let light = vec3f(vertex.openness_and_glow * vec2f(instance.openness, 1.0), lava);
    return PropPoint(frame.clip_from_place * vec4f(place, 1.0), place, rotated(instance.rotation, vertex.normal), vertex.uv, colour, light);
}

fn lit_prop(point: PropPoint, texel: vec3f, is_front: bool) -> vec4f {
    let albedo = texel * texel * point.colour_and_opacity.rgb;
    let normal = normalize(point.normal) * select(-1.0, 1.0, is_front || FOLIAGE);
    let facing = dot(normal, frame.sun);
    let openness = point.openness_glow_and_lava.x;
    // A crown's shadow is cast by fewer and larger cards than are seen.
    let sunlit = sun_visibility(point.place + frame.sun * select(0.0, 0.9, FOLIAGE), normal);
    let sun = select(saturate(facing) * sunlit * saturate(4.0 * openness), sun_on_leaves(facing) * mix(0.14, 1.0, sunlit) * mix(0.45, 1.0, openness), FOLIAGE);
    let light = albedo * (SUNLIGHT * sun + sky_on(normal.z) * openness + point.openness_glow_and_lava.y);
    let glow = 0.3 * dot(albedo, vec3f(0.5, 0.3, 0.2)) * point.openness_glow_and_lava.z * (1.1 - normal.z);
    return as_viewed(vec4f(through_haze(light, point.place), -glow), facing);
}

@fragment
fn shade_prop(point: PropPoint, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    return lit_prop(point, textureSample(coat, coat_sampler, point.uv).rgb, is_front);
}

// Leaves give way just before the eye, and between it and a character.
fn is_in_the_way(place: vec3f) -> bool {
    let chest = frame.figure.xyz + vec3f(0.0, 0.0, 1.2);
    let along = dot(place, chest) / max(dot(chest, chest), 1.0);
    let hides_figure = any(frame.figure.xyz != vec3f(0.0)) && along < 1.0 && distance(place, chest * along) < NEAREST_LEAVES;
    return hides_figure || length(place) < NEAREST_LEAVES;
}

@fragment
fn shade_cut_prop(point: PropPoint, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let texel = textureSample(coat, coat_sampler, point.uv);
    if texel.a * point.colour_and_opacity.a < 0.5 || (FOLIAGE && is_in_the_way(point.place)) {
        discard;
    }
    return lit_prop(point, texel.rgb, is_front);
}

// The pipeline blends it with what lies behind.
@fragment
fn shade_ghost(point: PropPoint, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let texel = textureSample(coat, coat_sampler, point.uv);
    if texel.a * point.colour_and_opacity.a < 0.5 {
        discard;
    }
    return vec4f(lit_prop(point, texel.rgb, is_front).rgb + GHOST_LIGHT, 0.0);
}

// All that varies slowly across a card is worked out at its corners, because a forest's cards overlap many times.
struct CardPoint {
    @builtin(position) pixel: vec4f,
    @location(0) uv_sunlit_and_lava: vec4f,
    // In the model's own axes, with 1 for foliage.
    @location(1) @interpolate(flat) sun: vec4f,
    // Both are dimmed by the air.
    @location(2) @interpolate(flat) tint: vec3f,
    @location(3) @interpolate(flat) haze: vec3f,
}

@vertex
fn place_card(@builtin(vertex_index) index: u32) -> CardPoint {
    let instance = instances[index / 4u];
    let centre = on_map(instance, impostor.centre);
    let corner = card_corner(instance, index, mix(vec3f(0.0, 0.0, 1.0), -normalize(centre), frame.perspective));
    let on_axis = on_map(instance, impostor.centre + 0.3 * corner.top + 0.55 * corner.above);
    // In front of its own shadow, which is a card too.
    let sunlit = sun_visibility(on_axis + frame.sun * 0.8 * corner.reach * instance.scale, frame.sun);
    let place = on_map(instance, impostor.centre + corner.aside + corner.above);
    let clear = transmittance(centre);
    return CardPoint(
        frame.clip_from_place * vec4f(place, 1.0),
        vec4f(corner.uv, sunlit, lava_light(centre, on_axis.z - instance.place.z)),
        vec4f(unrotated(instance.rotation, frame.sun), impostor.is_foliage),
        mix(vec3f(1.0), instance.tint, impostor.is_foliage) * clear,
        haze_colour(normalize(centre)) * (1.0 - clear),
    );
}

@fragment
fn shade_card(point: CardPoint) -> @location(0) vec4f {
    let texel = textureSample(coat, coat_sampler, point.uv_sunlit_and_lava.xy);
    let bent = 2.0 * textureSample(card_normals, coat_sampler, point.uv_sunlit_and_lava.xy).xyz - 1.0;
    // A card only a few pixels high keeps its faint edge, or it could slip between them.
    let pixels = 1.0 / (VIEWS * fwidth(point.uv_sunlit_and_lava.y));
    if texel.a < mix(0.25, 0.5, smoothstep(3.0, 10.0, pixels)) {
        discard;
    }
    let openness = max(length(bent), 0.01);
    let facing = dot(bent, point.sun.xyz) / openness;
    // The far side of a crown lies in the shadow of the near side.
    let sunlit = point.uv_sunlit_and_lava.z;
    let on_leaves = sun_on_leaves(facing) * mix(0.14, 1.0, sunlit * smoothstep(-0.45, 0.55, facing)) * mix(0.45, 1.0, openness);
    let sun = mix(saturate(facing) * sunlit, on_leaves, point.sun.w);
    let albedo = texel.rgb * texel.rgb * point.tint;
    let glow = 0.3 * dot(albedo, vec3f(0.5, 0.3, 0.2)) * point.uv_sunlit_and_lava.w;
    return as_viewed(vec4f(albedo * (SUNLIGHT * sun + sky_on(bent.z / openness) * openness) + point.haze, -glow), facing);
}
