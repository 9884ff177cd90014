// A model's place on the map, and the card that stands in for it far away.

// Views round a model, and from the horizon up to the zenith, as in `assets/props/impostor.rs`.
const VIEWS: f32 = 8.0;
const TAU = 6.2831853;

struct GpuPropInstance {
    // Of the model's origin.
    @location(8) position: vec3f,
    @location(9) scale: f32,
    @location(10) rotation: vec4f,
    // It multiplies the colour of leaves.
    @location(11) tint: vec3f,
    // How much of the sky reaches it at all.
    @location(12) sky_visibility: f32,
}

struct PropVertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) colour_and_opacity: vec4f,
    @location(4) openness_and_glow: vec2f,
}

struct ImpostorUniform {
    // For each elevation: how far its views reach aside and up.
    half_sizes: array<vec4f, 8>,
    centre: vec3f,
    is_foliage: f32,
}

// The root of the colour, and opacity.
@group(2) @binding(0) var base_colour: texture_2d<f32>;
@group(2) @binding(1) var base_colour_sampler: sampler;
@group(2) @binding(2) var impostor_normals: texture_2d<f32>;
@group(2) @binding(3) var<uniform> impostor: ImpostorUniform;
// Cards fetch their own instance: a software rasteriser pays dearly for each one of an instanced draw.
@group(3) @binding(0) var<storage> instances: array<GpuPropInstance>;

fn rotated(rotation: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

fn unrotated(rotation: vec4f, vector: vec3f) -> vec3f {
    return rotated(vec4f(-rotation.xyz, rotation.w), vector);
}

fn to_world(instance: GpuPropInstance, own: vec3f) -> vec3f {
    return instance.position + rotated(instance.rotation, own * instance.scale);
}

struct ImpostorCorner {
    // From the model's centre, in its own axes.
    aside: vec3f,
    above: vec3f,
    uv: vec2f,
    // The card's half width, and the middle of its top edge.
    reach: f32,
    top: vec3f,
}

// The card faces the viewer, and shows the nearest of the model's views.
fn impostor_corner(instance: GpuPropInstance, index: u32, towards_viewer: vec3f) -> ImpostorCorner {
    let own = unrotated(instance.rotation, towards_viewer);
    let azimuth = atan2(own.y, own.x + 1e-6);
    let column = round(azimuth / TAU * VIEWS);
    let row = round(asin(saturate(own.z)) / TAU * 4.0 * (VIEWS - 1.0));
    // From above, turning the card with the viewer would turn the model, so it keeps the heading of its view.
    let heading = mix(azimuth, column * TAU / VIEWS, saturate(own.z));
    let up = normalize(cross(own, vec3f(-sin(heading), cos(heading), 0.0)));
    let corner = vec2f(f32(index & 1u), f32((index >> 1u) & 1u));
    let half_size = impostor.half_sizes[u32(row)].xy;
    let offset = (2.0 * corner - 1.0) * half_size;
    let uv = (vec2f((column + VIEWS) % VIEWS, row) + vec2f(corner.x, 1.0 - corner.y)) / VIEWS;
    return ImpostorCorner(cross(up, own) * offset.x, up * offset.y, uv, half_size.x, up * half_size.y);
}
