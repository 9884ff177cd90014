// The light that crust reflects. Fresh basalt is nearly black, under a skin of glass.

#import common::tone_map::peak
#import lava::look::{Lava, LavaSite, flow}

struct CrustLight {
    // What smooth crust would reflect diffusely.
    diffuse: vec3f,
    // The direction to the sun, and its light after shadows.
    sun: vec3f,
    sunlight: vec3f,
    horizon: vec3f,
    zenith: vec3f,
}

// `stop` is the ramp at the lava's heat, and `slope` the gradient of the ground under it.
fn crust_reflection(lava: Lava, stop: vec4f, site: LavaSite, slope: vec2f, light: CrustLight) -> vec3f {
    let relief = max(1.0 - 1.5 * dot(lava.gradient, light.sun.xy), 0.3);
    let normal = normalize(vec3f(-slope - lava.gradient, 1.0));
    // From afar the facets average out, and old crust has weathered.
    let gloss = (1.0 - smoothstep(0.02, 0.3, site.pixel_metres / flow.scale)) * (1.0 - 0.5 * site.cooled);
    let shininess = mix(12.0, 70.0, gloss);
    let highlight = pow(max(dot(normal, normalize(light.sun + site.to_eye)), 1e-4), shininess) * (shininess + 2.0) / 26.0;
    let mirrored = reflect(-site.to_eye, normal);
    let sky = mix(light.horizon, light.zenith, saturate(0.8 * mirrored.z)) * vec3f(0.9, 0.85, 0.7) * smoothstep(-0.05, 0.25, mirrored.z);
    let fresnel = 0.03 + 0.12 * pow(1.0 - saturate(dot(normal, site.to_eye)), 5.0);
    // What faces sideways catches the light of the cracks.
    let from_cracks = flow.glow * 0.0105 * smoothstep(0.1, 1.2, length(lava.gradient)) * (1.0 - site.cooled);
    let sheen = fresnel * (sky + highlight * light.sunlight * saturate(dot(normal, light.sun))) + from_cracks;
    let weathering = 1.0 + 1.1 * site.cooled;
    // Melt outshines what it reflects, so it keeps the ramp's colour.
    let cold = (1.0 - smoothstep(0.2, 0.6, lava.heat)) * (1.0 - smoothstep(0.05, 0.4, peak(stop.rgb)));
    return (light.diffuse * relief * (1.0 - 0.4 * gloss) * weathering + sheen * gloss) * lava.openness * cold;
}
