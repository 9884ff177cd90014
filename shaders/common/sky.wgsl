// The background: a sky gradient, the sun, the moon, stars and thin cloud above the horizon, and darkening haze below.

#import common::frame::{frame, material_sampler, repeat_sampler, unproject, variation}
#import common::fullscreen::FullscreenVaryings
#import common::haze::haze_colour
#import lava::noise::lattice_random

override IS_NIGHT: bool = false;

const NADIR = vec3f(0.085, 0.11, 0.165);
const CLOUD_IN_SHADE = vec3f(0.42, 0.42, 0.52);
// In radians.
const MOON_RADIUS = 0.02;
// The cells of the star field from the centre of a cube's face to its edge.
const STAR_CELLS = 70.0;

fn cloud_density(uv: vec2f) -> f32 {
    let broad = textureSample(variation, material_sampler, uv).a;
    let wisps = textureSample(variation, material_sampler, uv * vec2f(2.0, 3.0) + 0.1 * broad).b;
    return 0.78 * broad + 0.22 * wisps;
}

// Each cell on the faces of a cube holds one star, and few are bright. A star is about a pixel wide at any size.
fn stars(direction: vec3f) -> vec3f {
    let on_cube = direction / max(abs(direction.x), max(abs(direction.y), abs(direction.z))) * (STAR_CELLS - 0.5);
    let random = lattice_random(vec3i(floor(on_cube)));
    let star = normalize(floor(on_cube) + 0.3 + 0.4 * random);
    let pixel = length(fwidth(direction));
    let radius = min(0.7 * pixel, 0.003);
    let brightness = 0.12 * pow(random.x, 12.0) + 2.2 * pow(fract(91.0 * random.z + random.y), 42.0);
    let tint = mix(vec3f(0.7, 0.82, 1.0), vec3f(1.0, 0.86, 0.7), random.y * random.y);
    return tint * brightness * (1.0 - smoothstep(0.0, radius, distance(direction, star)));
}

fn moon(direction: vec3f) -> vec3f {
    let offset = (direction - frame.moon) / MOON_RADIUS;
    let radius = length(offset);
    let seas = smoothstep(0.35, 0.62, textureSampleLevel(variation, repeat_sampler, 0.3 + 0.09 * vec2f(offset.x + offset.y, offset.z), 0.0).a);
    let disc = (1.0 - smoothstep(0.94, 1.0, radius)) * (0.75 + 1.1 * seas) * (1.0 - 0.3 * radius * radius);
    return vec3f(1.0, 1.02, 1.05) * disc + vec3f(0.07, 0.1, 0.17) / (1.0 + 0.2 * radius * radius);
}

@fragment
fn fs_sky(in: FullscreenVaryings) -> @location(0) vec4f {
    let direction = normalize(unproject(in.ndc, 0.5) - unproject(in.ndc, 1.0));
    var colour = mix(haze_colour(direction), frame.zenith, 1.0 - exp(-3.4 * saturate(direction.z)));
    colour = mix(colour, NADIR * frame.ambient, 1.0 - exp(-4.0 * saturate(-direction.z)));
    let sunward = max(dot(direction, frame.true_sun), 1e-4);
    let disc = smoothstep(0.99988, 0.99994, sunward) * smoothstep(-0.004, 0.0, direction.z);
    colour += frame.sunlight * (0.1 * pow(sunward, 40.0) + 0.35 * pow(sunward, 900.0) + 8.0 * disc) * (1.0 - frame.night);
    if IS_NIGHT {
        colour += (stars(direction) * smoothstep(0.0, 0.3, direction.z) + moon(direction)) * frame.night;
    }

    let cloud_uv = direction.xy / (abs(direction.z) + 0.14) * 0.085;
    let density = cloud_density(cloud_uv);
    // A directional derivative lights the cloud: it is sunlit where its density falls towards the sun.
    let sunlit = saturate(0.55 + 7.0 * (density - cloud_density(cloud_uv + 0.006 * frame.sun.xy)));
    let coverage = smoothstep(0.48, 0.68, density) * smoothstep(0.0, 0.1, direction.z)
        * (1.0 - frame.night * smoothstep(0.97, 0.999, dot(direction, frame.moon)));
    let cloud = mix(CLOUD_IN_SHADE * frame.ambient * (1.0 - 0.6 * frame.night), frame.sunlit_cloud, sunlit);
    return vec4f(mix(colour, cloud, 0.85 * coverage), 0.0);
}
