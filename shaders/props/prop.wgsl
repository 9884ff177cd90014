// Draws lit props and their impostors. As in `terrain/lighting.wgsl`, a negative alpha is how much of the lava's glow
// the pixel reflects.

#import common::debug_view::{MASK, SHADED}
#import common::frame::frame
#import common::haze::{apply_haze, haze_colour, transmittance}
#import common::light::{BOUNCED_LIGHT, SKYLIGHT, sun_visibility}
#import common::tint::foliage_tint
#import lava::glow::glow_on
#import props::instance::{
    GpuPropInstance, PropVertex, VIEWS, base_colour, base_colour_sampler, impostor, impostor_corner, impostor_normals,
    instances, rotated, to_world, unrotated,
}

// Foliage is translucent, and has the same normal on both sides.
override FOLIAGE: bool = false;

const MASK_PROP = vec3f(0.0, 1.0, 0.0);
const GHOST_LIGHT = vec3f(0.03, 0.08, 0.13);
// In metres.
const FOLIAGE_CLIP_RADIUS = 1.6;

struct PropVaryings {
    @builtin(position) clip_position: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) colour_and_opacity: vec4f,
    @location(4) sky_and_emission: vec2f,
}

// Wrap lighting, for the sunlight that scatters around and through a tree's canopy.
fn foliage_diffuse(n_dot_l: f32) -> f32 {
    return 0.16 + 0.74 * saturate(0.72 * n_dot_l + 0.28);
}

// Hemispheric ambient light.
fn ambient_light(normal_z: f32) -> vec3f {
    return mix(1.5 * BOUNCED_LIGHT, SKYLIGHT, 0.55 + 0.45 * normal_z) * frame.ambient;
}

// In a debug view, replaces the lit colour with green for the mask and grey otherwise.
fn apply_debug_view(light: vec4f, n_dot_l: f32) -> vec4f {
    let debug = select(vec3f(0.45 + 0.25 * n_dot_l), MASK_PROP, frame.shading == MASK);
    return select(vec4f(debug, 0.0), light, frame.shading == SHADED);
}

// The mean albedo of the bound texture, from its last mip.
fn mean_albedo() -> vec3f {
    let sqrt_colour = textureSampleLevel(base_colour, base_colour_sampler, vec2f(0.5), 16.0).rgb;
    return sqrt_colour * sqrt_colour;
}

@vertex
fn vs_prop(vertex: PropVertex, instance: GpuPropInstance) -> PropVaryings {
    let position = to_world(instance, vertex.position);
    var colour = vertex.colour_and_opacity;
    if FOLIAGE {
        colour *= vec4f(instance.tint * foliage_tint(mean_albedo() * colour.rgb, instance.position.xy), 1.0);
    }
    let light = vertex.occlusion_and_emission * vec2f(instance.sky_visibility, 1.0);
    return PropVaryings(
        frame.clip_from_relative * vec4f(position, 1.0),
        position,
        rotated(instance.rotation, vertex.normal),
        vertex.uv,
        colour,
        light,
    );
}

fn lit_prop(in: PropVaryings, texel: vec3f, is_front: bool) -> vec4f {
    let albedo = texel * texel * in.colour_and_opacity.rgb;
    let normal = normalize(in.normal) * select(-1.0, 1.0, is_front || FOLIAGE);
    let n_dot_l = dot(normal, frame.sun);
    let sky_visibility = in.sky_and_emission.x;
    // Foliage is biased towards the sun, because its shadow is cast by fewer and larger leaf cards than are drawn.
    let sunlit = sun_visibility(in.position + frame.sun * select(0.0, 0.9, FOLIAGE), normal);
    let sun = select(
        saturate(n_dot_l) * sunlit * saturate(4.0 * sky_visibility),
        foliage_diffuse(n_dot_l) * mix(0.14, 1.0, sunlit) * mix(0.45, 1.0, sky_visibility),
        FOLIAGE,
    );
    let light = albedo * (frame.sunlight * sun + ambient_light(normal.z) * sky_visibility + in.sky_and_emission.y);
    let glow = dot(albedo, vec3f(0.5, 0.3, 0.2)) * glow_on(in.position + 0.4 * normal, normal) * select(0.8, 1.5, FOLIAGE);
    return apply_debug_view(vec4f(apply_haze(light, in.position), -glow), n_dot_l);
}

@fragment
fn fs_prop(in: PropVaryings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    return lit_prop(in, textureSample(base_colour, base_colour_sampler, in.uv).rgb, is_front);
}

// Whether foliage is close to the eye, or between the eye and the character, and so should be discarded.
fn blocks_view(position: vec3f) -> bool {
    let chest = frame.character.xyz + vec3f(0.0, 0.0, 1.2);
    let along = dot(position, chest) / max(dot(chest, chest), 1.0);
    let hides_character = any(frame.character.xyz != vec3f(0.0)) && along < 1.0
        && distance(position, chest * along) < FOLIAGE_CLIP_RADIUS;
    return hides_character || length(position) < FOLIAGE_CLIP_RADIUS;
}

@fragment
fn fs_cut_prop(in: PropVaryings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let texel = textureSample(base_colour, base_colour_sampler, in.uv);
    if texel.a * in.colour_and_opacity.a < 0.5 || (FOLIAGE && blocks_view(in.position)) {
        discard;
    }
    return lit_prop(in, texel.rgb, is_front);
}

// A translucent preview of a prop. The pipeline's blend constant sets its opacity.
@fragment
fn fs_ghost(in: PropVaryings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let texel = textureSample(base_colour, base_colour_sampler, in.uv);
    if texel.a * in.colour_and_opacity.a < 0.5 {
        discard;
    }
    return vec4f(lit_prop(in, texel.rgb, is_front).rgb + GHOST_LIGHT, 0.0);
}

// Whatever varies slowly across an impostor is computed per vertex, because a forest has heavy overdraw.
struct ImpostorVaryings {
    @builtin(position) clip_position: vec4f,
    @location(0) uv_sunlit_and_lava: vec4f,
    // xyz: the direction to the sun, in model space. w: 1 for foliage.
    @location(1) @interpolate(flat) sun: vec4f,
    // The haze is already applied: the tint is scaled by its transmittance, and `haze` is the in-scattered light.
    @location(2) @interpolate(flat) tint: vec3f,
    // rgb: the factor that the ground's tint gives leaves. w: their ratio of green to red.
    @location(3) @interpolate(flat) ground_tint: vec4f,
    @location(4) @interpolate(flat) haze: vec3f,
}

@vertex
fn vs_impostor(@builtin(vertex_index) index: u32) -> ImpostorVaryings {
    let instance = instances[index / 4u];
    let centre = to_world(instance, impostor.centre);
    let corner = impostor_corner(instance, index, mix(vec3f(0.0, 0.0, 1.0), -normalize(centre), frame.perspective));
    let on_axis = to_world(instance, impostor.centre + 0.3 * corner.top + 0.55 * corner.up_offset);
    // The lookup is moved towards the sun, so that the impostor's own shadow billboard does not shadow it.
    let sunlit = sun_visibility(on_axis + frame.sun * 0.8 * corner.half_width * instance.scale, frame.sun);
    let position = to_world(instance, impostor.centre + corner.right_offset + corner.up_offset);
    let transmitted = transmittance(centre);
    let leaves = mean_albedo();
    return ImpostorVaryings(
        frame.clip_from_relative * vec4f(position, 1.0),
        vec4f(corner.uv, sunlit, glow_on(on_axis, normalize(vec3f(-centre.xy, -1e-3)))),
        vec4f(unrotated(instance.rotation, frame.sun), impostor.is_foliage),
        mix(vec3f(1.0), instance.tint, impostor.is_foliage) * transmitted,
        vec4f(mix(vec3f(1.0), foliage_tint(leaves, instance.position.xy), impostor.is_foliage), leaves.g / max(leaves.r, 1e-4)),
        haze_colour(normalize(centre)) * (1.0 - transmitted),
    );
}

@fragment
fn fs_impostor(in: ImpostorVaryings) -> @location(0) vec4f {
    let texel = textureSample(base_colour, base_colour_sampler, in.uv_sunlit_and_lava.xy);
    let scaled_normal = 2.0 * textureSample(impostor_normals, base_colour_sampler, in.uv_sunlit_and_lava.xy).xyz - 1.0;
    // The alpha-test threshold is lower for an impostor a few pixels high, which could otherwise vanish between pixels.
    let height_pixels = 1.0 / (VIEWS * fwidth(in.uv_sunlit_and_lava.y));
    if texel.a < mix(0.25, 0.5, smoothstep(3.0, 10.0, height_pixels)) {
        discard;
    }
    let sky_visibility = max(length(scaled_normal), 0.01);
    let n_dot_l = dot(scaled_normal, in.sun.xyz) / sky_visibility;
    // The side of a canopy that faces away from the sun is self-shadowed.
    let sunlit = in.uv_sunlit_and_lava.z;
    let foliage_sun = foliage_diffuse(n_dot_l) * mix(0.14, 1.0, sunlit * smoothstep(-0.45, 0.55, n_dot_l))
        * mix(0.45, 1.0, sky_visibility);
    let sun = mix(saturate(n_dot_l) * sunlit, foliage_sun, in.sun.w);
    let colour = texel.rgb * texel.rgb;
    // Bark is told from leaves by being far redder than they are.
    let is_leaf = smoothstep(0.5, 0.7, colour.g / max(colour.r * in.ground_tint.w, 1e-5));
    let albedo = colour * in.tint * mix(vec3f(1.0), in.ground_tint.rgb, is_leaf);
    let glow = 1.3 * dot(albedo, vec3f(0.5, 0.3, 0.2)) * in.uv_sunlit_and_lava.w;
    return apply_debug_view(
        vec4f(
            albedo * (frame.sunlight * sun + ambient_light(scaled_normal.z / sky_visibility) * sky_visibility) + in.haze,
            -glow,
        ),
        n_dot_l,
    );
}
