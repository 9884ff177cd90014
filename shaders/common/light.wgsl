// Surface lighting: a directional sun with cascaded shadow maps, and hemispheric ambient light.

#import common::frame::frame

const SKYLIGHT = vec3f(0.52, 0.66, 0.95);
const BOUNCED_LIGHT = vec3f(0.26, 0.21, 0.16);
const OVERHANG_LIGHT = vec3f(0.75, 0.68, 0.66);
const CRUST_ALBEDO = vec3f(0.017, 0.016, 0.016);

@group(1) @binding(1) var shadow_map: texture_depth_2d_array;
@group(1) @binding(2) var shadow_sampler: sampler_comparison;

// Returns 1 in sunlight and 0 in shadow. Samples the finest cascade that holds the position, with a normal-offset bias.
// The percentage-closer filter (PCF) takes one tap, or four on a rotated grid at high quality.
fn sun_visibility(position: vec3f, normal: vec3f) -> f32 {
    var cascade = 0u;
    var shadow_position: vec3f;
    loop {
        let biased = position + (normal + 0.5 * frame.sun) * frame.shadow_bias[cascade];
        shadow_position = (frame.shadow_from_relative[cascade] * vec4f(biased, 1.0)).xyz;
        cascade++;
        continuing { break if cascade == frame.shadow_cascades || all(abs(shadow_position.xy) < vec2f(0.99)); }
    }
    let taps = 1u + 3u * frame.high_quality;
    var offset = vec2f(0.9, 0.4) * f32(frame.high_quality) / vec2f(textureDimensions(shadow_map));
    var lit = 0.0;
    var tap = 0u;
    loop {
        lit += textureSampleCompareLevel(
            shadow_map,
            shadow_sampler,
            shadow_position.xy * vec2f(0.5, -0.5) + 0.5 + offset,
            cascade - 1u,
            shadow_position.z,
        );
        offset = vec2f(-offset.y, offset.x);
        tap++;
        continuing { break if tap == taps; }
    }
    return smoothstep(0.0, 1.0, lit / f32(taps));
}

// An analytic shadow of an upright capsule, for when the shadow map omits the character. Returns 1 in sunlight.
fn character_shadow(position: vec3f) -> f32 {
    let from_feet = position - frame.character.xyz;
    let nearest = from_feet + frame.sun * max(-dot(from_feet.xy, frame.sun.xy) / dot(frame.sun.xy, frame.sun.xy), 0.0);
    return max(
        smoothstep(0.15, 0.42, length(vec3f(nearest.xy, nearest.z - clamp(nearest.z, 0.1, 1.6)))),
        1.0 - frame.character.w,
    );
}

struct Surface {
    albedo: vec3f,
    normal: vec3f,
    roughness: f32,
    // The material's height map, from 0 in its crevices to 1.
    height: f32,
    // Ambient occlusion: the fraction of the sky that the surrounding terrain leaves visible.
    sky_visibility: f32,
}

// Lambertian diffuse, Blinn-Phong specular with Schlick's Fresnel approximation, and hemispheric ambient light.
fn reflected_light(surface: Surface, position: vec3f, sunlit: f32) -> vec3f {
    let half_vector = normalize(frame.sun - normalize(position));
    let shininess = exp2(10.0 - 9.0 * surface.roughness);
    let fresnel = 0.025 + 0.25 * pow(1.0 - saturate(dot(half_vector, frame.sun)), 5.0);
    let specular = fresnel * (shininess + 2.0) / 8.0 * pow(max(dot(surface.normal, half_vector), 1e-4), shininess);
    let sun = frame.sunlight * sunlit * saturate(dot(surface.normal, frame.sun));
    // Overhangs get brighter light from below: they face open air instead of dark ground, and a shaded wall gets bounce
    // light from the sunlit wall opposite.
    let overhang = smoothstep(0.0, 0.1, -surface.normal.z);
    let wall_bounce = 0.2 * frame.sunlight * saturate(-dot(surface.normal.xy, frame.sun.xy));
    let below = mix(BOUNCED_LIGHT, OVERHANG_LIGHT, overhang) * frame.ambient + wall_bounce * overhang;
    let ambient = mix(below, SKYLIGHT * frame.ambient, 0.5 + 0.5 * surface.normal.z) * surface.sky_visibility;
    return surface.albedo * (sun + ambient) + specular * (1.0 - surface.roughness) * 2.0 * sun;
}

// The surface of cold lava. The lava pass adds the relief of its plates and its emission.
fn crust(normal: vec3f) -> Surface {
    return Surface(CRUST_ALBEDO, normal, 0.9, 0.5, 1.0);
}
