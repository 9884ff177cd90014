// Props, lit. Alpha is what `land.wgsl` says: below zero, how much of the lava's glow the pixel reflects.

#import common::debug_view::{MASK, SHADED}
#import common::frame::{MAX_SHORE_DISTANCE, frame}
#import common::haze::{SUNLIGHT, haze_colour, through_haze, transmittance}
#import common::light::{BOUNCED_LIGHT, SKYLIGHT, sun_visibility}
#import lava::shore::shore_at
#import props::instance::{GpuPropInstance, PropVertex, VIEWS, base_colour, base_colour_sampler, impostor, impostor_corner, impostor_normals, instances, rotated, to_world, unrotated}

// Light passes through it, and both of its sides have the same normal.
override FOLIAGE: bool = false;

const MASK_PROP = vec3f(0.0, 1.0, 0.0);
const GHOST_LIGHT = vec3f(0.03, 0.08, 0.13);
const NEAREST_LEAVES = 1.6;

struct PropPoint {
    @builtin(position) pixel: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) colour_and_opacity: vec4f,
    @location(4) openness_glow_and_lava: vec3f,
}

// How strongly lava lights a place, which is this many metres above the ground.
fn lava_light(position: vec3f, height: f32) -> f32 {
    let nearness = saturate(1.0 + (min(shore_at(position.xy).any_lava, 0.0) - abs(height)) / MAX_SHORE_DISTANCE);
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
fn vs_prop(vertex: PropVertex, instance: GpuPropInstance) -> PropPoint {
    let position = to_world(instance, vertex.position);
    let colour = vertex.colour_and_opacity * vec4f(select(vec3f(1.0), instance.tint, FOLIAGE), 1.0);
    let lava = lava_light(position, position.z - instance.position.z);
    let light = vec3f(vertex.openness_and_glow * vec2f(instance.sky_visibility, 1.0), lava);
    return PropPoint(frame.clip_from_relative * vec4f(position, 1.0), position, rotated(instance.rotation, vertex.normal), vertex.uv, colour, light);
}

fn lit_prop(point: PropPoint, texel: vec3f, is_front: bool) -> vec4f {
    let albedo = texel * texel * point.colour_and_opacity.rgb;
    let normal = normalize(point.normal) * select(-1.0, 1.0, is_front || FOLIAGE);
    let facing = dot(normal, frame.sun);
    let sky_visibility = point.openness_glow_and_lava.x;
    // A crown's shadow is cast by fewer and larger cards than are seen.
    let sunlit = sun_visibility(point.position + frame.sun * select(0.0, 0.9, FOLIAGE), normal);
    let sun = select(saturate(facing) * sunlit * saturate(4.0 * sky_visibility), sun_on_leaves(facing) * mix(0.14, 1.0, sunlit) * mix(0.45, 1.0, sky_visibility), FOLIAGE);
    let light = albedo * (SUNLIGHT * sun + sky_on(normal.z) * sky_visibility + point.openness_glow_and_lava.y);
    let glow = 0.3 * dot(albedo, vec3f(0.5, 0.3, 0.2)) * point.openness_glow_and_lava.z * (1.1 - normal.z);
    return as_viewed(vec4f(through_haze(light, point.position), -glow), facing);
}

@fragment
fn fs_prop(point: PropPoint, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    return lit_prop(point, textureSample(base_colour, base_colour_sampler, point.uv).rgb, is_front);
}

// Leaves give way just before the eye, and between it and a character.
fn is_in_the_way(position: vec3f) -> bool {
    let chest = frame.character.xyz + vec3f(0.0, 0.0, 1.2);
    let along = dot(position, chest) / max(dot(chest, chest), 1.0);
    let hides_figure = any(frame.character.xyz != vec3f(0.0)) && along < 1.0 && distance(position, chest * along) < NEAREST_LEAVES;
    return hides_figure || length(position) < NEAREST_LEAVES;
}

@fragment
fn fs_cut_prop(point: PropPoint, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let texel = textureSample(base_colour, base_colour_sampler, point.uv);
    if texel.a * point.colour_and_opacity.a < 0.5 || (FOLIAGE && is_in_the_way(point.position)) {
        discard;
    }
    return lit_prop(point, texel.rgb, is_front);
}

// The pipeline blends it with what lies behind.
@fragment
fn fs_ghost(point: PropPoint, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let texel = textureSample(base_colour, base_colour_sampler, point.uv);
    if texel.a * point.colour_and_opacity.a < 0.5 {
        discard;
    }
    return vec4f(lit_prop(point, texel.rgb, is_front).rgb + GHOST_LIGHT, 0.0);
}

// All that varies slowly across a card is worked out at its corners, because a forest's cards overlap many times.
struct ImpostorPoint {
    @builtin(position) pixel: vec4f,
    @location(0) uv_sunlit_and_lava: vec4f,
    // In the model's own axes, with 1 for foliage.
    @location(1) @interpolate(flat) sun: vec4f,
    // Both are dimmed by the air.
    @location(2) @interpolate(flat) tint: vec3f,
    @location(3) @interpolate(flat) haze: vec3f,
}

@vertex
fn vs_impostor(@builtin(vertex_index) index: u32) -> ImpostorPoint {
    let instance = instances[index / 4u];
    let centre = to_world(instance, impostor.centre);
    let corner = impostor_corner(instance, index, mix(vec3f(0.0, 0.0, 1.0), -normalize(centre), frame.perspective));
    let on_axis = to_world(instance, impostor.centre + 0.3 * corner.top + 0.55 * corner.above);
    // In front of its own shadow, which is a card too.
    let sunlit = sun_visibility(on_axis + frame.sun * 0.8 * corner.reach * instance.scale, frame.sun);
    let position = to_world(instance, impostor.centre + corner.aside + corner.above);
    let clear = transmittance(centre);
    return ImpostorPoint(
        frame.clip_from_relative * vec4f(position, 1.0),
        vec4f(corner.uv, sunlit, lava_light(centre, on_axis.z - instance.position.z)),
        vec4f(unrotated(instance.rotation, frame.sun), impostor.is_foliage),
        mix(vec3f(1.0), instance.tint, impostor.is_foliage) * clear,
        haze_colour(normalize(centre)) * (1.0 - clear),
    );
}

@fragment
fn fs_impostor(point: ImpostorPoint) -> @location(0) vec4f {
    let texel = textureSample(base_colour, base_colour_sampler, point.uv_sunlit_and_lava.xy);
    let bent = 2.0 * textureSample(impostor_normals, base_colour_sampler, point.uv_sunlit_and_lava.xy).xyz - 1.0;
    // A card only a few pixels high keeps its faint edge, or it could slip between them.
    let pixels = 1.0 / (VIEWS * fwidth(point.uv_sunlit_and_lava.y));
    if texel.a < mix(0.25, 0.5, smoothstep(3.0, 10.0, pixels)) {
        discard;
    }
    let sky_visibility = max(length(bent), 0.01);
    let facing = dot(bent, point.sun.xyz) / sky_visibility;
    // The far side of a crown lies in the shadow of the near side.
    let sunlit = point.uv_sunlit_and_lava.z;
    let on_leaves = sun_on_leaves(facing) * mix(0.14, 1.0, sunlit * smoothstep(-0.45, 0.55, facing)) * mix(0.45, 1.0, sky_visibility);
    let sun = mix(saturate(facing) * sunlit, on_leaves, point.sun.w);
    let albedo = texel.rgb * texel.rgb * point.tint;
    let glow = 0.3 * dot(albedo, vec3f(0.5, 0.3, 0.2)) * point.uv_sunlit_and_lava.w;
    return as_viewed(vec4f(albedo * (SUNLIGHT * sun + sky_on(bent.z / sky_visibility) * sky_visibility) + point.haze, -glow), facing);
}
