// A prop's instance transform, and the billboard impostor that replaces its mesh in the distance.

// The impostor atlas has this many azimuths, and this many elevations from the horizon to the zenith. Must match
// `IMPOSTOR_VIEWS` in `src/assets/props/impostor.rs`.
const VIEWS: f32 = 8.0;
const TAU = 6.2831853;

// Must match `GpuPropInstance` in `src/render/gpu/vertex_formats.rs`.
struct GpuPropInstance {
    // The position of the model's origin.
    @location(8) position: vec3f,
    @location(9) scale: f32,
    // A unit quaternion.
    @location(10) rotation: vec4f,
    // Multiplies the colour of foliage.
    @location(11) tint: vec3f,
    // Ambient occlusion for the whole instance: the fraction of the sky that reaches it.
    @location(12) sky_visibility: f32,
}

// Must match `Vertex` in `src/formats/mesh.rs`.
struct PropVertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) colour_and_opacity: vec4f,
    @location(4) occlusion_and_emission: vec2f,
}

// Must match `ImpostorUniform` in `src/render/drawables/props/model_cache.rs`.
struct ImpostorUniform {
    // For each elevation, the half width (x) and half height (y) of its views.
    half_sizes: array<vec4f, 8>,
    centre: vec3f,
    is_foliage: f32,
}

// The square root of the colour (gamma 2), and opacity.
@group(2) @binding(0) var base_colour: texture_2d<f32>;
@group(2) @binding(1) var base_colour_sampler: sampler;
@group(2) @binding(2) var impostor_normals: texture_2d<f32>;
@group(2) @binding(3) var<uniform> impostor: ImpostorUniform;
// Impostors use vertex pulling, because a software rasteriser has a high cost per instance in an instanced draw.
@group(3) @binding(0) var<storage> instances: array<GpuPropInstance>;

fn rotated(rotation: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

fn unrotated(rotation: vec4f, vector: vec3f) -> vec3f {
    return rotated(vec4f(-rotation.xyz, rotation.w), vector);
}

fn to_world(instance: GpuPropInstance, local_position: vec3f) -> vec3f {
    return instance.position + rotated(instance.rotation, local_position * instance.scale);
}

struct ImpostorCorner {
    // The corner's offsets from the model's centre along the billboard's two axes, in model space.
    right_offset: vec3f,
    up_offset: vec3f,
    uv: vec2f,
    // The billboard's half width, and the offset of the middle of its top edge.
    half_width: f32,
    top: vec3f,
}

// One corner of a billboard that faces the viewer and shows the nearest view in the atlas.
fn impostor_corner(instance: GpuPropInstance, index: u32, towards_viewer: vec3f) -> ImpostorCorner {
    let local_view = unrotated(instance.rotation, towards_viewer);
    let azimuth = atan2(local_view.y, local_view.x + 1e-6);
    let column = round(azimuth / TAU * VIEWS);
    let row = round(asin(saturate(local_view.z)) / TAU * 4.0 * (VIEWS - 1.0));
    // Seen from above, a billboard that turned with the viewer would spin the model, so it keeps its view's heading.
    let heading = mix(azimuth, column * TAU / VIEWS, saturate(local_view.z));
    let up = normalize(cross(local_view, vec3f(-sin(heading), cos(heading), 0.0)));
    let corner = vec2f(f32(index & 1u), f32((index >> 1u) & 1u));
    let half_size = impostor.half_sizes[u32(row)].xy;
    let offset = (2.0 * corner - 1.0) * half_size;
    let uv = (vec2f((column + VIEWS) % VIEWS, row) + vec2f(corner.x, 1.0 - corner.y)) / VIEWS;
    return ImpostorCorner(cross(up, local_view) * offset.x, up * offset.y, uv, half_size.x, up * half_size.y);
}
