// Sun, shadow and sky on a surface.

#import common::frame::frame
#import common::haze::SUNLIGHT

const SKYLIGHT = vec3f(0.52, 0.66, 0.95);
const BOUNCED_LIGHT = vec3f(0.26, 0.21, 0.16);
const LIGHT_FROM_THE_VOID = vec3f(0.75, 0.68, 0.66);

@group(1) @binding(1) var shadow_map: texture_depth_2d_array;
@group(1) @binding(2) var shadow_sampler: sampler_comparison;

// 1 in the sun, 0 in shadow.
fn sun_visibility(position: vec3f, normal: vec3f) -> f32 {
    var cascade = 0u;
    var seen: vec3f;
    loop {
        let lifted = position + (normal + 0.5 * frame.sun) * frame.shadow_bias[cascade];
        seen = (frame.shadow_from_relative[cascade] * vec4f(lifted, 1.0)).xyz;
        cascade++;
        continuing { break if cascade == frame.shadow_cascades || all(abs(seen.xy) < vec2f(0.99)); }
    }
    let taps = 1u + 3u * frame.high_quality;
    var offset = vec2f(0.9, 0.4) * f32(frame.high_quality) / vec2f(textureDimensions(shadow_map));
    var lit = 0.0;
    var tap = 0u;
    loop {
        lit += textureSampleCompareLevel(shadow_map, shadow_sampler, seen.xy * vec2f(0.5, -0.5) + 0.5 + offset, cascade - 1u, seen.z);
        offset = vec2f(-offset.y, offset.x);
        tap++;
        continuing { break if tap == taps; }
    }
    return smoothstep(0.0, 1.0, lit / f32(taps));
}

// The shadow of an upright capsule, where the shadow map is too coarse to hold a character.
fn character_shadow(position: vec3f) -> f32 {
    let from_feet = position - frame.character.xyz;
    let nearest = from_feet + frame.sun * max(-dot(from_feet.xy, frame.sun.xy) / dot(frame.sun.xy, frame.sun.xy), 0.0);
    return max(smoothstep(0.15, 0.42, length(vec3f(nearest.xy, nearest.z - clamp(nearest.z, 0.1, 1.6)))), 1.0 - frame.character.w);
}

struct Surface {
    albedo: vec3f,
    normal: vec3f,
    roughness: f32,
    // Of the texture, from 0 in its hollows to 1.
    height: f32,
    // How much of the sky the land round it leaves.
    sky_visibility: f32,
}

// Lambert's diffuse term, and a Blinn-Phong highlight with Schlick's Fresnel term.
fn reflected_light(surface: Surface, position: vec3f, sunlit: f32) -> vec3f {
    let halfway = normalize(frame.sun - normalize(position));
    let gloss = exp2(10.0 - 9.0 * surface.roughness);
    let fresnel = 0.025 + 0.25 * pow(1.0 - saturate(dot(halfway, frame.sun)), 5.0);
    let highlight = fresnel * (gloss + 2.0) / 8.0 * pow(max(dot(surface.normal, halfway), 1e-4), gloss);
    let sun = SUNLIGHT * sunlit * saturate(dot(surface.normal, frame.sun));
    // Under an overhang there is open air and not dark ground, and a wall in shade faces one in the sun.
    let is_overhang = smoothstep(0.0, 0.1, -surface.normal.z);
    let from_across = 0.2 * SUNLIGHT * saturate(-dot(surface.normal.xy, frame.sun.xy));
    let below = mix(BOUNCED_LIGHT, LIGHT_FROM_THE_VOID + from_across, is_overhang);
    let ambient = mix(below, SKYLIGHT, 0.5 + 0.5 * surface.normal.z) * surface.sky_visibility;
    return surface.albedo * (sun + ambient) + highlight * (1.0 - surface.roughness) * 2.0 * sun;
}

// Lava as it would look cold. The lava pass adds its plates and its heat.
fn crust(normal: vec3f) -> Surface {
    return Surface(vec3f(0.017, 0.016, 0.016), normal, 0.9, 0.5, 1.0);
}
