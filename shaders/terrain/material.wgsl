// Terrain materials: splat mapping with height blending, triplanar mapping on steep slopes, a far and a near (detail)
// texture for each material, and anti-tiling.
//
// Loops test at their end and run only as often as a pixel needs, because a software rasteriser runs both sides of an
// `if`, and the body of a `for` once more than it should.

#import common::frame::{frame, material_colours, material_reliefs, material_sampler, repeat_sampler, variation}
#import common::light::Surface
#import terrain::splat::{Splat, sample_weights}

// The maximum number of materials that this variant blends: 1, 4 or 16.
override MATERIALS: u32 = 16u;
override TRIPLANAR: bool = true;

// An override cannot be imported, so other files read these through functions.
fn max_materials() -> u32 {
    return MATERIALS;
}

fn is_triplanar() -> bool {
    return TRIPLANAR;
}

// Set in a helper invocation: a pixel outside the triangle that is shaded only for derivatives. It leaves loops early,
// so that it does not hold up its neighbours.
var<private> is_helper_invocation: bool;

// Must match `MaterialUniform` in `src/render/uniforms.rs`.
struct MaterialUniform {
    tint: vec3f,
    // The sharpness of height blending: the power that the material's height-scaled weight is raised to.
    exponent: f32,
    // The part of the eye's position that `frame.eye_in_textures` drops, because the material's tiling need not divide
    // that period.
    shift: vec3f,
    // The size of one repeat of the near texture.
    near_metres: f32,
}

@group(0) @binding(9) var<uniform> material_uniforms: array<MaterialUniform, 255>;

// The size of the far texture's repeat, in repeats of the near one.
const FAR_PER_NEAR = 8.0;
// The height-scaled weight of each of two equally weighted materials at their mean height.
const EVEN_BLEND_WEIGHT = 0.31;
const VARIATION_METRES: f32 = 512.0;
// The ranges that the textures encode. Both must match `src/assets/texture.rs`.
const BRIGHTEST_DETAIL = 4.0;
const STEEPEST_GRADIENT = 2.0;
// The number of anti-tiling offsets across the range of the noise.
const SHIFTS = 9.0;
// Scales the UV derivatives, as a negative mip bias does, to keep the ground sharp at grazing angles.
const DERIVATIVE_SCALE: f32 = 0.65;

struct Texel {
    colour: vec3f,
    height: f32,
    gradient: vec2f,
    roughness: f32,
}

fn add_texel(sum: Texel, texel: Texel, weight: f32) -> Texel {
    return Texel(
        sum.colour + texel.colour * weight,
        sum.height + texel.height * weight,
        sum.gradient + texel.gradient * weight,
        sum.roughness + texel.roughness * weight,
    );
}

// A position on a projection plane in metres, its screen-space derivatives, and the plane's axes.
struct Footprint {
    position: vec2f,
    ddx: vec2f,
    ddy: vec2f,
    plane: mat2x3f,
}

// Anti-tiling (after Quilez, "Texture repetition"): noise divides the terrain into bands, each with its own texture
// offset. Unlike the original, neighbouring bands are height-blended.
fn sample_anti_tiled(layer: u32, footprint: Footprint, metres: f32, noise: f32) -> Texel {
    let band = round(noise * SHIFTS);
    let band_offset = noise * SHIFTS - band;
    let other_weight = smoothstep(0.25, 0.75, abs(band_offset)) * f32(frame.high_quality);
    var shift = band;
    var weight = 1.0 - other_weight;
    var sum = Texel();
    var total = 0.0;
    loop {
        let uv = footprint.position / metres + shift * vec2f(0.618, 0.317);
        let colour = textureSampleGrad(
            material_colours,
            material_sampler,
            uv,
            layer,
            footprint.ddx / metres,
            footprint.ddy / metres,
        );
        let relief = textureSampleGrad(
            material_reliefs,
            material_sampler,
            uv,
            layer,
            footprint.ddx / metres,
            footprint.ddy / metres,
        );
        let height_weight = weight * (colour.a + 0.1);
        let gradient = (relief.rg - 128.0 / 255.0) * 2.0 * STEEPEST_GRADIENT;
        sum = add_texel(
            sum,
            Texel(colour.rgb * colour.rgb, colour.a, gradient, relief.b),
            height_weight * height_weight * height_weight,
        );
        total += height_weight * height_weight * height_weight;
        weight = select(0.0, other_weight, shift == band);
        shift = band + sign(band_offset);
        continuing { break if weight <= 0.0 || is_helper_invocation; }
    }
    return add_texel(Texel(), sum, 1.0 / total);
}

// Detail mapping: the far texture gives the base colour, and the near one adds detail that fades with distance.
fn material_texel(material: u32, params: MaterialUniform, unshifted: Footprint, noise: vec4f) -> Texel {
    let footprint =
        Footprint(unshifted.position + params.shift * unshifted.plane, unshifted.ddx, unshifted.ddy, unshifted.plane);
    let pixel_metres = sqrt(length(footprint.ddx) * length(footprint.ddy));
    let detail = 1.0 - smoothstep(0.0125, 0.04, pixel_metres / params.near_metres);
    var texel: Texel;
    var near = 0u;
    loop {
        let sampled = sample_anti_tiled(
            2u * material + near,
            footprint,
            params.near_metres * select(FAR_PER_NEAR, 1.0, near == 1u),
            noise[near],
        );
        if near == 0u {
            texel = sampled;
        } else {
            texel.colour *= mix(vec3f(1.0), sampled.colour * BRIGHTEST_DETAIL, detail);
            texel.height = saturate(texel.height + (sampled.height - 0.5) * detail * 0.7);
            texel.gradient += sampled.gradient * detail;
        }
        near++;
        continuing { break if near == 2u || detail <= 0.0 || is_helper_invocation; }
    }
    texel.colour *= params.tint;
    return texel;
}

// Macro variation: a large-scale change in brightness and hue.
fn variation_tint(noise: vec4f) -> vec3f {
    return (0.62 + 0.76 * noise.b) * (1.0 + (noise.a - 0.5) * vec3f(0.4, 0.16, -0.1));
}

// Height-blends the materials on one projection plane. The splat map holds a weight for each entry of the patch's
// palette, so filtering never interpolates a material index.
fn blend_materials(splat: Splat, footprint: Footprint) -> Texel {
    let noise = textureSampleLevel(variation, repeat_sampler, footprint.position / VARIATION_METRES, 0.0);
    var sum = Texel();
    var total = 1e-30;
    var layer = 0u;
    loop {
        var remaining = vec4f(1.0, 0.0, 0.0, 0.0);
        if MATERIALS > 1u {
            // A patch of one material has no splat map. Only the brute-force mode draws it with this variant.
            remaining = select(sample_weights(splat, layer), remaining, MATERIALS > 4u && splat.material_count == 1u);
        }
        loop {
            let channel =
                select(select(select(3u, 2u, remaining.z > 0.0), 1u, remaining.y > 0.0), 0u, remaining.x > 0.0);
            let channel_mask = vec4f(vec4u(channel) == vec4u(0u, 1u, 2u, 3u));
            let material = (splat.palette[layer] >> (8u * channel)) & 0xffu;
            let params = material_uniforms[material];
            let texel = material_texel(material, params, footprint, noise);
            // Height blending: high texels show through first. Multiplying keeps a weight of zero at zero.
            let height_weight = dot(remaining, channel_mask) * (texel.height + 0.12);
            let weight =
                select(pow(max(height_weight / EVEN_BLEND_WEIGHT, 1e-20), params.exponent), 1.0, MATERIALS == 1u);
            sum = add_texel(sum, texel, weight);
            total += weight;
            remaining *= 1.0 - channel_mask;
            continuing { break if MATERIALS == 1u || all(remaining <= vec4f(0.0)) || is_helper_invocation; }
        }
        layer++;
        continuing { break if MATERIALS <= 4u || 4u * layer >= splat.material_count; }
    }
    var blended = add_texel(Texel(), sum, 1.0 / total);
    blended.colour *= variation_tint(noise);
    return blended;
}

// The triplanar weights of the projections along x, y and z. The side projections have no weight until the slope passes
// 45°, so a patch drawn without triplanar mapping matches a neighbour drawn with it.
fn triplanar_weights(normal: vec3f) -> vec3f {
    let side = 1.0 - smoothstep(0.56, 0.70, abs(normal.z));
    let east = smoothstep(0.42, 0.58, abs(normal.x) / max(abs(normal.x) + abs(normal.y), 1e-4));
    return vec3f(side * east, side * (1.0 - east), 1.0 - side);
}

fn painted_surface(splat: Splat, position: vec3f, normal: vec3f) -> Surface {
    let texture_position = position + frame.eye_in_textures;
    let ddx = dpdx(position) * DERIVATIVE_SCALE;
    let ddy = dpdy(position) * DERIVATIVE_SCALE;
    var remaining = select(vec3f(0.0, 0.0, 1.0), triplanar_weights(normal), TRIPLANAR);
    var sum = Texel();
    var gradient = vec3f(0.0);
    loop {
        let axis = select(
            select(vec3f(0.0, 0.0, 1.0), vec3f(0.0, 1.0, 0.0), remaining.y > 0.0),
            vec3f(1.0, 0.0, 0.0),
            remaining.x > 0.0,
        );
        let plane = mat2x3f(vec3f(1.0 - axis.x, axis.x, 0.0), vec3f(0.0, axis.z, 1.0 - axis.z));
        let texel = blend_materials(splat, Footprint(texture_position * plane, ddx * plane, ddy * plane, plane));
        sum = add_texel(sum, texel, dot(remaining, axis));
        gradient += plane * texel.gradient * dot(remaining, axis);
        remaining *= 1.0 - axis;
        continuing { break if !TRIPLANAR || all(remaining <= vec3f(0.0)) || is_helper_invocation; }
    }
    // Mikkelsen's surface gradient bump mapping: only the gradient's tangential part perturbs the normal.
    let bumped_normal = normalize(normal - (gradient - normal * dot(gradient, normal)));
    return Surface(sum.colour, bumped_normal, sum.roughness, sum.height, 1.0);
}
