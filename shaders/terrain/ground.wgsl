// Either sheet of the live land.

struct GroundPoint {
    @builtin(position) @invariant pixel: vec4f,
    @location(0) place: vec3f,
    // In samples from the patch's south-west corner.
    @location(1) @interpolate(perspective, centroid) within: vec2f,
    @location(2) node_and_morph: vec3f,
    // Which block of the wrapping textures is the patch's.
    @location(3) @interpolate(flat) block: vec2f,
    @location(4) @interpolate(flat) level_materials_sheet: vec3u,
    @location(5) @interpolate(flat) palette: vec4u,
    @location(6) slab: vec3f,
}

@vertex
fn place_ground(instance: Patch, @builtin(vertex_index) index: u32) -> GroundPoint {
    return ground_point(instance, index);
}

fn ground_point(instance: Patch, index: u32) -> GroundPoint {
    let vertex = grid_vertex(instance, index);
    let block = (frame.first_sample / frame.samples_per_patch + instance.corner) % (textureDimensions(heights) / frame.samples_per_patch);
    let pixel = frame.clip_from_place * vec4f(vertex.place, 1.0);
    return GroundPoint(pixel, vertex.place, vertex.within, vec3f(vertex.node, vertex.morph), vec2f(block), instance.level_materials_sheet, instance.palette, vertex.slab);
}

// At full resolution, whatever the level of detail.
fn ground_shape(point: GroundPoint) -> vec4f {
    let at = (point.block * f32(frame.samples_per_patch) + point.within + 0.5) / vec2f(textureDimensions(normals));
    let sheet = point.level_materials_sheet.z;
    return sheet_shape((textureSampleLevel(normals, repeating, at, sheet, 0.0) * 255.0 - 128.0) / 127.0, sheet);
}

fn weights_of(splat: Splat, four: u32) -> vec4f {
    return textureSampleLevel(weights, repeating, splat.at, 4u * splat.sheet + four, 0.0);
}

fn weights_at(point: GroundPoint) -> vec2f {
    let side = f32(frame.samples_per_patch);
    return (point.block * (side + 1.0) + clamp(point.within, vec2f(0.0), vec2f(side)) + 0.5) / vec2f(textureDimensions(weights));
}

// Each fragment shader has a twin that calls this, because one that merely could discard loses early depth tests.
fn cut(point: GroundPoint) {
    if is_cut_away(point.slab, point.place.xy, point.level_materials_sheet.z) {
        discard;
    }
}

@fragment
fn shade_ground(point: GroundPoint, @builtin(sample_mask) covered: u32) -> @location(0) vec4f {
    is_uncovered = covered == 0u && MATERIALS <= 4u;
    return shaded(point);
}

@fragment
fn shade_cut_ground(point: GroundPoint) -> @location(0) vec4f {
    let colour = shaded(point);
    cut(point);
    return colour;
}

fn shaded(point: GroundPoint) -> vec4f {
    let shape = ground_shape(point);
    let sheet = point.level_materials_sheet.z;
    let shore = shore_of_sheet(point.place.xy, sheet);
    let nearness = saturate(1.0 + shore.any_lava / SHORE_REACH);
    let glow = nearness * nearness * (0.5 + nearness * nearness) / 1.5;
    // Hollows see less sky.
    let exposure = Exposure(sun_visibility(point.place, shape.xyz), saturate(1.0 - 0.8 * shape.w), glow);
    let splat = Splat(weights_at(point), sheet, point.level_materials_sheet.y, point.palette, vec4u());
    return lit_land(splat, point.place, shape, shore, exposure);
}

@fragment
fn inspect_ground(point: GroundPoint) -> @location(0) vec4f {
    return inspected(point);
}

@fragment
fn inspect_cut_ground(point: GroundPoint) -> @location(0) vec4f {
    let colour = inspected(point);
    cut(point);
    return colour;
}

fn inspected(point: GroundPoint) -> vec4f {
    let node = point.node_and_morph.xy;
    let level = f32(point.level_materials_sheet.x) + point.node_and_morph.z;
    let borders = 1.0 - 0.35 * lines(point.within.xyy / f32(frame.samples_per_patch));
    let marks = Inspection(level, lines(vec3f(node, node.x - node.y)), borders, select(1.0, 0.5, CUT));
    return inspected_land(point.place, ground_shape(point).xyz, point.level_materials_sheet.z, marks);
}

// Warning stripes, for a tile whose file cannot be read.
@fragment
fn mark_damage(point: GroundPoint) -> @location(0) vec4f {
    let stripe = sin(radians(360.0) * 2.0 * (point.within.x + point.within.y) / f32(frame.samples_per_patch));
    return vec4f(mix(vec3f(0.02), vec3f(0.7, 0.04, 0.35), saturate(0.5 + stripe / fwidth(stripe))), 0.0);
}
