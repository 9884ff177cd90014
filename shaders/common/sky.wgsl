// The background: a sky gradient, the sun's disc and thin cloud above the horizon, and darkening haze below it.

#import common::frame::{frame, material_sampler, unproject, variation}
#import common::fullscreen::FullscreenVaryings
#import common::haze::{SUNLIGHT, haze_colour}

const ZENITH = vec3f(0.08, 0.2, 0.58);
const NADIR = vec3f(0.085, 0.11, 0.165);
const CLOUD_IN_SHADE = vec3f(0.42, 0.42, 0.52);
const CLOUD_IN_SUN = vec3f(2.0, 1.55, 1.25);

fn cloud_density(uv: vec2f) -> f32 {
    let broad = textureSample(variation, material_sampler, uv).a;
    let wisps = textureSample(variation, material_sampler, uv * vec2f(2.0, 3.0) + 0.1 * broad).b;
    return 0.78 * broad + 0.22 * wisps;
}

@fragment
fn fs_sky(in: FullscreenVaryings) -> @location(0) vec4f {
    let direction = normalize(unproject(in.ndc, 0.5) - unproject(in.ndc, 1.0));
    let sunward = max(dot(direction, frame.sun), 1e-4);
    var colour = mix(haze_colour(direction), ZENITH, 1.0 - exp(-3.4 * saturate(direction.z)));
    colour = mix(colour, NADIR, 1.0 - exp(-4.0 * saturate(-direction.z)));
    colour += SUNLIGHT
        * (0.1 * pow(sunward, 40.0) + 0.35 * pow(sunward, 900.0) + 8.0 * smoothstep(0.99988, 0.99994, sunward));

    let cloud_uv = direction.xy / (abs(direction.z) + 0.14) * 0.085;
    let density = cloud_density(cloud_uv);
    // A directional derivative lights the cloud: it is sunlit where its density falls towards the sun.
    let sunlit = saturate(0.55 + 7.0 * (density - cloud_density(cloud_uv + 0.006 * frame.sun.xy)));
    let coverage = smoothstep(0.48, 0.68, density) * smoothstep(0.0, 0.1, direction.z);
    return vec4f(mix(colour, mix(CLOUD_IN_SHADE, CLOUD_IN_SUN, sunlit), 0.85 * coverage), 0.0);
}
