// Whatever is not land: sky and thin cloud above the horizon, deepening haze below it.

#import common::frame::{frame, material_sampler, unproject, variation}
#import common::fullscreen::FullscreenPoint
#import common::haze::{SUNLIGHT, haze_colour}

const ZENITH = vec3f(0.08, 0.2, 0.58);
const DEPTHS = vec3f(0.085, 0.11, 0.165);
const CLOUD_IN_SHADE = vec3f(0.42, 0.42, 0.52);
const CLOUD_IN_SUN = vec3f(2.0, 1.55, 1.25);

fn cloud_density(at: vec2f) -> f32 {
    let broad = textureSample(variation, material_sampler, at).a;
    let wisps = textureSample(variation, material_sampler, at * vec2f(2.0, 3.0) + 0.1 * broad).b;
    return 0.78 * broad + 0.22 * wisps;
}

@fragment
fn fs_sky(screen: FullscreenPoint) -> @location(0) vec4f {
    let direction = normalize(unproject(screen.clip, 0.5) - unproject(screen.clip, 1.0));
    let sunward = max(dot(direction, frame.sun), 1e-4);
    var colour = mix(haze_colour(direction), ZENITH, 1.0 - exp(-3.4 * saturate(direction.z)));
    colour = mix(colour, DEPTHS, 1.0 - exp(-4.0 * saturate(-direction.z)));
    colour += SUNLIGHT * (0.1 * pow(sunward, 40.0) + 0.35 * pow(sunward, 900.0) + 8.0 * smoothstep(0.99988, 0.99994, sunward));

    let overhead = direction.xy / (abs(direction.z) + 0.14) * 0.085;
    let density = cloud_density(overhead);
    // Cloud that thins towards the sun faces it.
    let facing = saturate(0.55 + 7.0 * (density - cloud_density(overhead + 0.006 * frame.sun.xy)));
    let cover = smoothstep(0.48, 0.68, density) * smoothstep(0.0, 0.1, direction.z);
    return vec4f(mix(colour, mix(CLOUD_IN_SHADE, CLOUD_IN_SUN, facing), 0.85 * cover), 0.0);
}
