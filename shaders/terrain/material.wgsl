// A patch's materials, blended by height and projected from one side or three.
//
// Loops test at their end and run only as often as a pixel needs: a software rasteriser runs both sides of an `if`,
// and the body of a `for` once more than it should.

#import common::frame::{frame, material_colours, material_reliefs, material_sampler, repeating, variation}
#import common::light::Surface
#import terrain::splat::{Splat, weights_of}

// The most materials that this variant blends: 1, 4 or 16.
override MATERIALS: u32 = 16u;
override TRIPLANAR: bool = true;

// An override cannot be imported, so other files read these through functions.
fn max_materials() -> u32 {
    return MATERIALS;
}

fn is_triplanar() -> bool {
    return TRIPLANAR;
}

// A pixel that its triangle does not cover is shaded all the same, and should not keep its neighbours in a loop.
var<private> is_uncovered: bool;

// As `MaterialUniform` in Rust, for each material.
struct MaterialUniform {
    tint: vec3f,
    // Of its claim, where materials meet.
    exponent: f32,
    // What `eye_in_textures` leaves out, because the material's repeat need not divide that period.
    shift: vec3f,
    near_metres: f32,
}

@group(0) @binding(9) var<uniform> material_uniforms: array<MaterialUniform, 255>;

const FAR_PER_NEAR = 8.0;
// The claim of each of two equal materials at their mean height.
const EVEN_CLAIM = 0.31;
const VARIATION_METRES: f32 = 512.0;
const BRIGHTEST_DETAIL = 4.0;
const STEEPEST_GRADIENT = 2.0;
const SHIFTS = 9.0;
// Reads a little finer than a pixel, which keeps ground seen at a low angle crisp.
const SHARPEN: f32 = 0.65;

struct Texel {
    colour: vec3f,
    height: f32,
    gradient: vec2f,
    roughness: f32,
}

fn add_texel(sum: Texel, texel: Texel, share: f32) -> Texel {
    return Texel(
        sum.colour + texel.colour * share,
        sum.height + texel.height * share,
        sum.gradient + texel.gradient * share,
        sum.roughness + texel.roughness * share,
    );
}

// A place on a plane of projection, in metres, and how it changes from pixel to pixel.
struct Footprint {
    at: vec2f,
    across: vec2f,
    down: vec2f,
    plane: mat2x3f,
}

// Hides the repeat: noise divides the land into bands, each with the texture shifted its own way, and where two
// bands meet the higher texel wins (after Quilez, "Texture repetition").
fn unrepeated(layer: u32, footprint: Footprint, metres: f32, noise: f32) -> Texel {
    let band = round(noise * SHIFTS);
    let aside = noise * SHIFTS - band;
    let other_share = smoothstep(0.25, 0.75, abs(aside)) * f32(frame.high_quality);
    var shift = band;
    var share = 1.0 - other_share;
    var sum = Texel();
    var total = 0.0;
    loop {
        let at = footprint.at / metres + shift * vec2f(0.618, 0.317);
        let colour = textureSampleGrad(material_colours, material_sampler, at, layer, footprint.across / metres, footprint.down / metres);
        let relief = textureSampleGrad(material_reliefs, material_sampler, at, layer, footprint.across / metres, footprint.down / metres);
        let claim = share * (colour.a + 0.1);
        let gradient = (relief.rg - 128.0 / 255.0) * 2.0 * STEEPEST_GRADIENT;
        sum = add_texel(sum, Texel(colour.rgb * colour.rgb, colour.a, gradient, relief.b), claim * claim * claim);
        total += claim * claim * claim;
        share = select(0.0, other_share, shift == band);
        shift = band + sign(aside);
        continuing { break if share <= 0.0 || is_uncovered; }
    }
    return add_texel(Texel(), sum, 1.0 / total);
}

// The far texture gives the colour, and the near one its detail for as long as that can be seen.
fn material_texel(material: u32, finish: MaterialUniform, seen: Footprint, noise: vec4f) -> Texel {
    let footprint = Footprint(seen.at + finish.shift * seen.plane, seen.across, seen.down, seen.plane);
    let pixel_metres = sqrt(length(footprint.across) * length(footprint.down));
    let detail = 1.0 - smoothstep(0.0125, 0.04, pixel_metres / finish.near_metres);
    var texel: Texel;
    var near = 0u;
    loop {
        let found = unrepeated(2u * material + near, footprint, finish.near_metres * select(FAR_PER_NEAR, 1.0, near == 1u), noise[near]);
        if near == 0u {
            texel = found;
        } else {
            texel.colour *= mix(vec3f(1.0), found.colour * BRIGHTEST_DETAIL, detail);
            texel.height = saturate(texel.height + (found.height - 0.5) * detail * 0.7);
            texel.gradient += found.gradient * detail;
        }
        near++;
        continuing { break if near == 2u || detail <= 0.0 || is_uncovered; }
    }
    texel.colour *= finish.tint;
    return texel;
}

fn variation_tint(noise: vec4f) -> vec3f {
    return (0.62 + 0.76 * noise.b) * (1.0 + (noise.a - 0.5) * vec3f(0.4, 0.16, -0.1));
}

// Weights are filtered against the patch's palette, so no index is ever interpolated.
fn blend_materials(splat: Splat, footprint: Footprint) -> Texel {
    let noise = textureSampleLevel(variation, repeating, footprint.at / VARIATION_METRES, 0.0);
    var sum = Texel();
    var total = 1e-30;
    var layer = 0u;
    loop {
        var left = vec4f(1.0, 0.0, 0.0, 0.0);
        if MATERIALS > 1u {
            // A patch of one material has no weights, and only brute force draws it with this variant.
            left = select(weights_of(splat, layer), left, MATERIALS > 4u && splat.materials == 1u);
        }
        loop {
            let channel = select(select(select(3u, 2u, left.z > 0.0), 1u, left.y > 0.0), 0u, left.x > 0.0);
            let chosen = vec4f(vec4u(channel) == vec4u(0u, 1u, 2u, 3u));
            let material = (splat.palette[layer] >> (8u * channel)) & 0xffu;
            let finish = material_uniforms[material];
            let texel = material_texel(material, finish, footprint, noise);
            // High texels show through first; multiplying keeps a weight of zero at zero.
            let claim = dot(left, chosen) * (texel.height + 0.12);
            let share = select(pow(max(claim / EVEN_CLAIM, 1e-20), finish.exponent), 1.0, MATERIALS == 1u);
            sum = add_texel(sum, texel, share);
            total += share;
            left *= 1.0 - chosen;
            continuing { break if MATERIALS == 1u || all(left <= vec4f(0.0)) || is_uncovered; }
        }
        layer++;
        continuing { break if MATERIALS <= 4u || 4u * layer >= splat.materials; }
    }
    var blended = add_texel(Texel(), sum, 1.0 / total);
    blended.colour *= variation_tint(noise);
    return blended;
}

// The shares of the projections along x, y and z. The sides have none until the slope passes 45°,
// so a patch that lacks them matches a neighbour that has them.
fn projection_shares(normal: vec3f) -> vec3f {
    let side = 1.0 - smoothstep(0.56, 0.70, abs(normal.z));
    let east = smoothstep(0.42, 0.58, abs(normal.x) / max(abs(normal.x) + abs(normal.y), 1e-4));
    return vec3f(side * east, side * (1.0 - east), 1.0 - side);
}

fn painted_surface(splat: Splat, position: vec3f, normal: vec3f) -> Surface {
    let at = position + frame.eye_in_textures;
    let across = dpdx(position) * SHARPEN;
    let down = dpdy(position) * SHARPEN;
    var left = select(vec3f(0.0, 0.0, 1.0), projection_shares(normal), TRIPLANAR);
    var sum = Texel();
    var gradient = vec3f(0.0);
    loop {
        let axis = select(select(vec3f(0.0, 0.0, 1.0), vec3f(0.0, 1.0, 0.0), left.y > 0.0), vec3f(1.0, 0.0, 0.0), left.x > 0.0);
        let plane = mat2x3f(vec3f(1.0 - axis.x, axis.x, 0.0), vec3f(0.0, axis.z, 1.0 - axis.z));
        let texel = blend_materials(splat, Footprint(at * plane, across * plane, down * plane, plane));
        sum = add_texel(sum, texel, dot(left, axis));
        gradient += plane * texel.gradient * dot(left, axis);
        left *= 1.0 - axis;
        continuing { break if !TRIPLANAR || all(left <= vec3f(0.0)) || is_uncovered; }
    }
    // Mikkelsen's surface gradient: only the part that lies along the ground bends its normal.
    let bent = normalize(normal - (gradient - normal * dot(gradient, normal)));
    return Surface(sum.colour, bent, sum.roughness, sum.height, 1.0);
}
