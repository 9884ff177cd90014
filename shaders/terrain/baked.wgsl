// The baked land, drawn from nothing but what a bake writes: no morphing, no discard and no shadow map.

// A layer for each material of the sheet.
@group(2) @binding(0) var baked_weights: texture_2d_array<f32>;
// The shape, and then the lightmap.
@group(2) @binding(1) var baked_maps: texture_2d_array<f32>;

const TILE_METRES = 256.0;
// The share of the sky's light that bounces into a place which sees none of it.
const BOUNCE = 0.3;

// One draw.
struct Group {
    // Of its tile, in metres from the window's south-west corner.
    @location(0) corner: vec2f,
    @location(1) level_materials_sheet: vec3u,
    // A byte for each of its materials: the material's index, and the layer of its weights.
    @location(2) palette: vec4u,
    @location(3) layers: vec4u,
}

struct BakedPoint {
    @builtin(position) @invariant pixel: vec4f,
    @location(0) place: vec3f,
    @location(1) @interpolate(perspective, centroid) at: vec2f,
    @location(2) @interpolate(flat) level_materials_sheet: vec3u,
    @location(3) @interpolate(flat) palette: vec4u,
    @location(4) @interpolate(flat) layers: vec4u,
}

fn baked_point(group: Group, position: vec3f) -> BakedPoint {
    // Summed in this order, a vertex that two tiles share gets the same bits from both.
    let place = vec3f(frame.window.xy + (group.corner + position.xy), position.z - frame.eye_height);
    let at = (position.xy / frame.step + 0.5) / (TILE_METRES / frame.step + 1.0);
    return BakedPoint(frame.clip_from_place * vec4f(place, 1.0), place, at, group.level_materials_sheet, group.palette, group.layers);
}

@vertex
fn place_baked(group: Group, @location(4) position: vec3f) -> BakedPoint {
    return baked_point(group, position);
}

fn weights_of(splat: Splat, four: u32) -> vec4f {
    var found = vec4f(0.0);
    var channel = 0u;
    loop {
        let weight = textureSampleLevel(baked_weights, repeating, splat.at, (splat.layers[four] >> (8u * channel)) & 0xffu, 0.0).r;
        found += weight * vec4f(vec4u(channel) == vec4u(0u, 1u, 2u, 3u));
        channel++;
        continuing { break if channel == 4u || 4u * four + channel >= splat.materials; }
    }
    return found;
}

fn baked_shape(point: BakedPoint) -> vec4f {
    return sheet_shape((textureSampleLevel(baked_maps, repeating, point.at, 0, 0.0) * 255.0 - 128.0) / 127.0, point.level_materials_sheet.z);
}

@fragment
fn shade_baked(point: BakedPoint) -> @location(0) vec4f {
    let shape = baked_shape(point);
    let sheet = point.level_materials_sheet.z;
    let light = textureSampleLevel(baked_maps, repeating, point.at, 1, 0.0);
    // The lightmap counts the sky that a slope turns from, and so does `reflected_light`.
    let sky = mix(BOUNCE, 1.0, saturate(light.g / (0.5 + 0.5 * abs(shape.z))));
    let splat = Splat(point.at, sheet, point.level_materials_sheet.y, point.palette, point.layers);
    return lit_land(splat, point.place, shape, shore_of_sheet(point.place.xy, sheet), Exposure(light.r, sky, light.b));
}

@fragment
fn inspect_baked(point: BakedPoint) -> @location(0) vec4f {
    let marks = Inspection(f32(point.level_materials_sheet.x), 0.0, 1.0, 1.0);
    return inspected_land(point.place, baked_shape(point).xyz, point.level_materials_sheet.z, marks);
}

// Lines get no depth bias, so they are brought a little nearer here.
@vertex
fn place_wire(group: Group, @location(4) position: vec3f) -> BakedPoint {
    var point = baked_point(group, position);
    point.pixel.z *= 1.0 + mix(1e-5, 4e-3, frame.perspective);
    return point;
}

@fragment
fn shade_wire(point: BakedPoint) -> @location(0) vec4f {
    return vec4f(WIRE * (0.68 + 0.32 * dot(baked_shape(point).xyz, frame.sun)), 0.0);
}
