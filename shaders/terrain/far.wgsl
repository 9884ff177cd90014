// The land beyond the window, from the pyramid. Nodes of different levels do not meet exactly, and neither do they
// meet the window: so each hangs a skirt from its edges, and the window a hem, down to below its neighbours.

#import common::debug_view::{LOD, MASK, MASK_LAVA, MASK_UNDERSIDE, SHADED, SLOPE, band_colour}
#import common::frame::{GROUND, UNDERSIDE, frame, material_colours, material_sampler, repeating, variation, weights}
#import common::haze::through_haze
#import common::light::{Surface, crust, reflected_light}
#import lava::shore::shore_at
#import terrain::ground_vertex::{GroundPoint, ground_point, ground_shape, weights_at}
#import terrain::material::{Footprint, SHARPEN, VARIATION_METRES, material_texel, material_uniforms, variation_tint}
#import terrain::patch::TerrainPatchInstance

const NODE_CELLS = 32u;
const NODE_TEXELS = 64.0;

// As `FarNodeInstance` in Rust has them, each in its own block.
@group(2) @binding(0) var far_corners: texture_2d<f32>;
@group(2) @binding(1) var far_texels: texture_2d_array<f32>;

struct FarNodeInstance {
    // Its south-west corner, and the metres in a cell.
    @location(0) corner_and_cell: vec3f,
    // The heights that its skirt hangs down to on the west, south, east and north.
    @location(1) skirt: vec4f,
    // The first and last of its corners that are on the map.
    @location(2) cell_bounds: vec4u,
    @location(3) block: vec2u,
    // How many cells a triangle spans, its sheet, and its level in the pyramid.
    @location(4) stride_sheet_level: vec3u,
}

struct FarPoint {
    @builtin(position) pixel: vec4f,
    @location(0) position: vec3f,
    // In cells from the node's south-west corner.
    @location(1) within: vec2f,
    // The land's thickness, and above zero where it has an underside.
    @location(2) slab: vec2f,
    @location(3) @interpolate(flat) block: vec2u,
    @location(4) @interpolate(flat) stride_sheet_level: vec3u,
}

// How far down a skirt may hang: never through the underside.
fn hung(top: f32, down_to: f32, underside: f32, has_underside: bool) -> f32 {
    return min(top, select(down_to, max(down_to, underside), has_underside));
}

// The outermost vertices of the grid are the skirt's foot.
@vertex
fn vs_far(node: FarNodeInstance, @builtin(vertex_index) index: u32) -> FarPoint {
    let stride = node.stride_sheet_level.x;
    let sheet = node.stride_sheet_level.y;
    let last = i32(NODE_CELLS / stride);
    let upright = vec2i(i32(index) % (last + 3), i32(index) / (last + 3)) - 1;
    let vertex = select(upright, upright.yx, sheet == UNDERSIDE);
    let inner = clamp(vertex, vec2i(0), vec2i(last));
    let corner = clamp(vec2u(inner) * stride, node.cell_bounds.xy, node.cell_bounds.zw);
    let found = textureLoad(far_corners, node.block * (NODE_CELLS + 1u) + corner, 0);

    let outwards = vec2f(vertex - inner);
    let feet = select(select(vec2f(found.x), node.skirt.zw, outwards > vec2f(0.0)), node.skirt.xy, outwards < vec2f(0.0));
    let height = select(hung(found.x, min(feet.x, feet.y), found.y, found.w > 0.0), found.y, sheet == UNDERSIDE);
    // It flares a little, so that no gap shows from straight above.
    let flare = outwards * 0.1 * f32(sheet == GROUND && height < found.x);
    let position = vec3f(node.corner_and_cell.xy + (vec2f(corner) + flare) * node.corner_and_cell.z, height - frame.eye_height);
    return FarPoint(frame.clip_from_relative * vec4f(position, 1.0), position, vec2f(corner), found.zw, node.block, node.stride_sheet_level);
}

fn mean_colour(material: u32) -> vec3f {
    let root = textureSampleLevel(material_colours, material_sampler, vec2f(0.5), 2u * material, 16.0).rgb;
    return max(root * root * material_uniforms[material].tint, vec3f(1e-4));
}

// As the window's ground is lit, but without cast shadows; or as one of the views that explain the land.
fn far_light(surface: Surface, normal: vec3f, position: vec3f, lava: f32, mask: f32, band: f32) -> vec4f {
    let sunlit = smoothstep(-0.05, 0.12, dot(normal, frame.sun));
    let lit = vec4f(through_haze(reflected_light(surface, position, sunlit), position), lava);
    let slope = band_colour(min(degrees(acos(saturate(abs(normal.z)))) / 15.0, 4.0));
    let plain = select(select(vec3f(0.2, 0.22, 0.26), band_colour(band), frame.shading == LOD), slope, frame.shading == SLOPE);
    let inspected = select(plain * (0.68 + 0.32 * dot(normal, frame.sun)), select(vec3f(mask), MASK_LAVA, lava > 0.5), frame.shading == MASK);
    return select(vec4f(inspected, 0.0), lit, frame.shading == SHADED);
}

fn far_shaded(point: FarPoint) -> vec4f {
    let sheet = point.stride_sheet_level.y;
    let texel = vec2f(point.block) * NODE_TEXELS + clamp(point.within * NODE_TEXELS / f32(NODE_CELLS), vec2f(0.5), vec2f(NODE_TEXELS - 0.5));
    let at = texel / vec2f(textureDimensions(far_texels));
    let paint = textureSampleLevel(far_texels, repeating, at, 2u * sheet, 0.0);
    let tilt = (textureSampleLevel(far_texels, repeating, at, 2u * sheet + 1u, 0.0).xy * 255.0 - 128.0) / 127.0;
    let normal = normalize(vec3f(tilt, sqrt(max(1.0 - dot(tilt, tilt), 0.01)))) * select(1.0, -1.0, sheet == UNDERSIDE);

    // The commonest material lends its grain to the blended colour, so that the join with the window does not show.
    let material = u32(textureLoad(far_texels, vec2u(texel), 2u * sheet + 1u, 0).z * 255.0 + 0.5);
    let plane = mat2x3f(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0));
    let footprint = Footprint((point.position + frame.eye_in_textures).xy, dpdx(point.position).xy * SHARPEN, dpdy(point.position).xy * SHARPEN, plane);
    let noise = textureSampleLevel(variation, repeating, footprint.at / VARIATION_METRES, 0.0);
    let grain = material_texel(material, material_uniforms[material], footprint, noise);
    let is_level = smoothstep(0.35, 0.6, abs(normal.z));
    // The variation repeats, which shows where many of its squares are in view.
    let varied = mix(vec3f(1.0), variation_tint(noise), 1.0 - 0.75 * smoothstep(800.0, 2500.0, distance(point.position.xy, 0.5 * (frame.active_region.xy + frame.active_region.zw))));
    let albedo = paint.rgb * paint.rgb * mix(vec3f(1.0), grain.colour / mean_colour(material), is_level) * varied;

    let lava = smoothstep(0.4, 0.6, paint.a);
    let bent = normalize(mix(normal - vec3f(grain.gradient * is_level, 0.0), vec3f(0.0, 0.0, 1.0), lava));
    let surface = Surface(mix(albedo, crust(normal).albedo, smoothstep(0.0, 0.5, paint.a)), bent, grain.roughness, 0.5, 1.0);
    let band = f32(firstLeadingBit(point.stride_sheet_level.x) + point.stride_sheet_level.z + 3u);
    return far_light(surface, normal, point.position, lava, select(1.0, MASK_UNDERSIDE, sheet == UNDERSIDE), band);
}

@fragment
fn fs_far(point: FarPoint) -> @location(0) vec4f {
    return far_shaded(point);
}

@fragment
fn fs_cut_far(point: FarPoint) -> @location(0) vec4f {
    let colour = far_shaded(point);
    let slack = 0.5 * min(fwidth(point.slab.x), 2.0);
    if point.slab.x + slack <= 0.0 || (point.stride_sheet_level.y == UNDERSIDE && point.slab.y <= 0.0) {
        discard;
    }
    return colour;
}

// Two triangles under each edge of a patch's grid, going anticlockwise round it from its south-west corner. Those
// that do not lie on the window's edge have no height.
@vertex
fn vs_skirt(instance: TerrainPatchInstance, @builtin(vertex_index) index: u32) -> GroundPoint {
    let cells = frame.samples_per_patch >> instance.level_materials_sheet.x;
    let side = index / (6u * cells);
    let is_foot = index % 6u == 1u || index % 6u == 2u || index % 6u == 4u;
    let along = index / 6u % cells + u32(index % 6u == 2u || index % 6u > 3u);
    var nodes = array(vec2u(along, 0u), vec2u(cells, along), vec2u(cells - along, cells), vec2u(0u, cells - along));
    var point = ground_point(instance, nodes[side].y * (cells + 1u) + nodes[side].x);

    let last = vec2u(round((frame.active_region.zw - frame.active_region.xy) / (f32(frame.samples_per_patch) * frame.step))) - 1u;
    let is_outer = vec4(instance.corner.y == 0u, instance.corner.x == last.x, instance.corner.y == last.y, instance.corner.x == 0u);
    let top = point.position.z + frame.eye_height;
    let foot = hung(top, frame.skirt[(side + 1u) % 4u], top - point.slab.x, point.slab.y > 0.0);
    if is_foot && is_outer[side] && foot < top {
        point.position.z = foot - frame.eye_height;
        point.pixel = frame.clip_from_relative * vec4f(point.position, 1.0);
    }
    return point;
}

// Little of it ever shows, so the materials' mean colours will do.
@fragment
fn fs_skirt(point: GroundPoint) -> @location(0) vec4f {
    let normal = ground_shape(point).xyz;
    let is_plain = point.level_materials_sheet.y == 1u;
    let shares = select(textureSampleLevel(weights, repeating, weights_at(point), 0u, 0.0), vec4f(1.0, 0.0, 0.0, 0.0), is_plain);
    var albedo = vec3f(0.0);
    for (var channel = 0u; channel < 4u; channel++) {
        albedo += shares[channel] * mean_colour((point.palette.x >> (8u * channel)) & 0xffu);
    }
    let lava = f32(shore_at(point.position.xy).lava_on_ground > 0.0);
    return far_light(Surface(mix(albedo, crust(normal).albedo, lava), normal, 0.9, 0.5, 1.0), normal, point.position, lava, 1.0, 3.0);
}
