// Draws the far terrain, outside the active region, from the nodes of the LOD pyramid. Nodes do not exactly meet nodes
// of other levels or the active region, so skirts hide the cracks, as in chunked LOD: each node and the region itself
// has one that reaches below its neighbours.

#import common::debug_view::{LOD, MASK, MASK_LAVA, MASK_UNDERSIDE, SHADED, SLOPE, band_colour}
#import common::frame::{
    GROUND, UNDERSIDE, frame, material_colours, material_sampler, repeat_sampler, variation, weights,
}
#import common::haze::apply_haze
#import common::light::{Surface, crust, reflected_light}
#import common::tint::{tint_at, tinted}
#import lava::shore::shore_at
#import terrain::ground_vertex::{GroundVaryings, ground_normal_cavity, ground_varyings, splat_uv}
#import terrain::material::{
    DERIVATIVE_SCALE, Footprint, VARIATION_METRES, material_texel, material_uniforms, variation_tint,
}
#import terrain::patch::TerrainPatchInstance

const NODE_CELLS = 32u;
const NODE_TEXELS = 64.0;

// Atlases with one block per node. `FarNode` in `src/view/far/node.rs` describes their channels.
@group(2) @binding(0) var far_corners: texture_2d<f32>;
@group(2) @binding(1) var far_texels: texture_2d_array<f32>;

// Must match `FarNodeInstance` in `src/render/gpu/vertex_formats.rs`.
struct FarNodeInstance {
    // The node's south-west corner (xy), and the size of a cell in metres (z).
    @location(0) corner_and_cell: vec3f,
    // The height of the bottom of the skirt on the west, south, east and north.
    @location(1) skirt: vec4f,
    // The first (xy) and last (zw) grid corners that are on the map.
    @location(2) cell_bounds: vec4u,
    @location(3) block: vec2u,
    // The number of cells that a triangle spans, the sheet, and the node's level in the pyramid.
    @location(4) stride_sheet_level: vec3u,
}

struct FarVaryings {
    @builtin(position) clip_position: vec4f,
    @location(0) position: vec3f,
    // In cells from the node's south-west corner.
    @location(1) node_position: vec2f,
    // x: the terrain's thickness. y: positive where it has an underside.
    @location(2) thickness_and_flags: vec2f,
    @location(3) @interpolate(flat) block: vec2u,
    @location(4) @interpolate(flat) stride_sheet_level: vec3u,
}

// The height of a skirt's bottom edge, clamped so that it never passes through the underside.
fn skirt_bottom(top: f32, wanted_bottom: f32, underside: f32, has_underside: bool) -> f32 {
    return min(top, select(wanted_bottom, max(wanted_bottom, underside), has_underside));
}

// The grid's outermost ring of vertices is the bottom of the skirt.
@vertex
fn vs_far(node: FarNodeInstance, @builtin(vertex_index) index: u32) -> FarVaryings {
    let stride = node.stride_sheet_level.x;
    let sheet = node.stride_sheet_level.y;
    let last = i32(NODE_CELLS / stride);
    let untransposed = vec2i(i32(index) % (last + 3), i32(index) / (last + 3)) - 1;
    let vertex = select(untransposed, untransposed.yx, sheet == UNDERSIDE);
    let inner = clamp(vertex, vec2i(0), vec2i(last));
    let corner = clamp(vec2u(inner) * stride, node.cell_bounds.xy, node.cell_bounds.zw);
    let corner_texel = textureLoad(far_corners, node.block * (NODE_CELLS + 1u) + corner, 0);

    let outwards = vec2f(vertex - inner);
    let bottoms = select(
        select(vec2f(corner_texel.x), node.skirt.zw, outwards > vec2f(0.0)),
        node.skirt.xy,
        outwards < vec2f(0.0),
    );
    let height = select(
        skirt_bottom(corner_texel.x, min(bottoms.x, bottoms.y), corner_texel.y, corner_texel.w > 0.0),
        corner_texel.y,
        sheet == UNDERSIDE,
    );
    // The skirt flares out slightly, so that no crack shows from straight above.
    let flare = outwards * 0.1 * f32(sheet == GROUND && height < corner_texel.x);
    let position =
        vec3f(node.corner_and_cell.xy + (vec2f(corner) + flare) * node.corner_and_cell.z, height - frame.eye_height);
    return FarVaryings(
        frame.clip_from_relative * vec4f(position, 1.0),
        position,
        vec2f(corner),
        corner_texel.zw,
        node.block,
        node.stride_sheet_level,
    );
}

// A material's mean colour, from the last mip of its far texture.
fn mean_colour(material: u32) -> vec3f {
    let sqrt_colour = textureSampleLevel(material_colours, material_sampler, vec2f(0.5), 2u * material, 16.0).rgb;
    return max(sqrt_colour * sqrt_colour * material_uniforms[material].tint, vec3f(1e-4));
}

// Lights a surface as in the active region, but without shadows. In a debug view it returns that view's colour.
fn light_far(surface: Surface, normal: vec3f, position: vec3f, lava: f32, mask: f32, band: f32) -> vec4f {
    let sunlit = smoothstep(-0.05, 0.12, dot(normal, frame.sun));
    let lit = vec4f(apply_haze(reflected_light(surface, position, sunlit), position), lava);
    let slope = band_colour(min(degrees(acos(saturate(abs(normal.z)))) / 15.0, 4.0));
    let false_colour =
        select(select(vec3f(0.2, 0.22, 0.26), band_colour(band), frame.shading == LOD), slope, frame.shading == SLOPE);
    let debug = select(
        false_colour * (0.68 + 0.32 * dot(normal, frame.sun)),
        select(vec3f(mask), MASK_LAVA, lava > 0.5),
        frame.shading == MASK,
    );
    return select(vec4f(debug, 0.0), lit, frame.shading == SHADED);
}

fn shade_far(in: FarVaryings) -> vec4f {
    let sheet = in.stride_sheet_level.y;
    let texel = vec2f(in.block) * NODE_TEXELS
        + clamp(in.node_position * NODE_TEXELS / f32(NODE_CELLS), vec2f(0.5), vec2f(NODE_TEXELS - 0.5));
    let uv = texel / vec2f(textureDimensions(far_texels));
    let colour_and_lava = textureSampleLevel(far_texels, repeat_sampler, uv, 2u * sheet, 0.0);
    let normal_xy = (textureSampleLevel(far_texels, repeat_sampler, uv, 2u * sheet + 1u, 0.0).xy * 255.0 - 128.0)
        / 127.0;
    let normal = normalize(vec3f(normal_xy, sqrt(max(1.0 - dot(normal_xy, normal_xy), 0.01))))
        * select(1.0, -1.0, sheet == UNDERSIDE);

    // The dominant material adds its texture detail to the pre-blended colour, to hide the seam with the active region.
    let material = u32(textureLoad(far_texels, vec2u(texel), 2u * sheet + 1u, 0).z * 255.0 + 0.5);
    let plane = mat2x3f(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0));
    let footprint = Footprint(
        (in.position + frame.eye_in_textures).xy,
        dpdx(in.position).xy * DERIVATIVE_SCALE,
        dpdy(in.position).xy * DERIVATIVE_SCALE,
        plane,
    );
    let noise = textureSampleLevel(variation, repeat_sampler, footprint.position / VARIATION_METRES, 0.0);
    let detail = material_texel(material, material_uniforms[material], footprint, noise);
    let flatness = smoothstep(0.35, 0.6, abs(normal.z));
    // The macro variation fades with distance, where its tiling would show.
    let tint = mix(
        vec3f(1.0),
        variation_tint(noise),
        1.0 - 0.75 * smoothstep(
            800.0,
            2500.0,
            distance(in.position.xy, 0.5 * (frame.active_region.xy + frame.active_region.zw)),
        ),
    );
    let albedo = colour_and_lava.rgb * colour_and_lava.rgb
        * mix(vec3f(1.0), detail.colour / mean_colour(material), flatness) * tint;

    let lava = smoothstep(0.4, 0.6, colour_and_lava.a);
    let bumped_normal = normalize(mix(normal - vec3f(detail.gradient * flatness, 0.0), vec3f(0.0, 0.0, 1.0), lava));
    let surface = Surface(
        mix(albedo, crust(normal).albedo, smoothstep(0.0, 0.5, colour_and_lava.a)),
        bumped_normal,
        detail.roughness,
        0.5,
        1.0,
    );
    let band = f32(firstLeadingBit(in.stride_sheet_level.x) + in.stride_sheet_level.z + 3u);
    return light_far(surface, normal, in.position, lava, select(1.0, MASK_UNDERSIDE, sheet == UNDERSIDE), band);
}

@fragment
fn fs_far(in: FarVaryings) -> @location(0) vec4f {
    return shade_far(in);
}

@fragment
fn fs_cut_far(in: FarVaryings) -> @location(0) vec4f {
    let colour = shade_far(in);
    let tolerance = 0.5 * min(fwidth(in.thickness_and_flags.x), 2.0);
    if in.thickness_and_flags.x + tolerance <= 0.0
        || (in.stride_sheet_level.y == UNDERSIDE && in.thickness_and_flags.y <= 0.0)
    {
        discard;
    }
    return colour;
}

// The active region's skirt: a quad under each edge segment of a patch's grid, anticlockwise from its south-west
// corner. Quads that are not on the region's border are degenerate.
@vertex
fn vs_skirt(instance: TerrainPatchInstance, @builtin(vertex_index) index: u32) -> GroundVaryings {
    let cells = frame.samples_per_patch >> instance.level_materials_sheet.x;
    let side = index / (6u * cells);
    let is_bottom = index % 6u == 1u || index % 6u == 2u || index % 6u == 4u;
    let along = index / 6u % cells + u32(index % 6u == 2u || index % 6u > 3u);
    var grid_indices =
        array(vec2u(along, 0u), vec2u(cells, along), vec2u(cells - along, cells), vec2u(0u, cells - along));
    var out = ground_varyings(instance, grid_indices[side].y * (cells + 1u) + grid_indices[side].x);

    let last = vec2u(
        round((frame.active_region.zw - frame.active_region.xy) / (f32(frame.samples_per_patch) * frame.step)),
    ) - 1u;
    let is_outer = vec4(
        instance.corner.y == 0u,
        instance.corner.x == last.x,
        instance.corner.y == last.y,
        instance.corner.x == 0u,
    );
    let top = out.position.z + frame.eye_height;
    let bottom = skirt_bottom(
        top,
        frame.skirt[(side + 1u) % 4u],
        top - out.thickness_and_flags.x,
        out.thickness_and_flags.y > 0.0,
    );
    if is_bottom && is_outer[side] && bottom < top {
        out.position.z = bottom - frame.eye_height;
        out.clip_position = frame.clip_from_relative * vec4f(out.position, 1.0);
    }
    return out;
}

// Little of the skirt is ever visible, so the materials' mean colours are enough.
@fragment
fn fs_skirt(in: GroundVaryings) -> @location(0) vec4f {
    let normal = ground_normal_cavity(in).xyz;
    let has_one_material = in.level_materials_sheet.y == 1u;
    let splat_weights = select(
        textureSampleLevel(weights, repeat_sampler, splat_uv(in), 0u, 0.0),
        vec4f(1.0, 0.0, 0.0, 0.0),
        has_one_material,
    );
    var albedo = vec3f(0.0);
    for (var channel = 0u; channel < 4u; channel++) {
        albedo += splat_weights[channel] * mean_colour((in.palette.x >> (8u * channel)) & 0xffu);
    }
    let lava = f32(shore_at(in.position.xy).lava_on_ground > 0.0);
    return light_far(
        Surface(mix(tinted(albedo, tint_at(in.position.xy)), crust(normal).albedo, lava), normal, 0.9, 0.5, 1.0),
        normal,
        in.position,
        lava,
        1.0,
        3.0,
    );
}
