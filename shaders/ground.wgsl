// Either sheet, lit. Alpha tells the lava pass what to add: above zero it is the share of the pixel that is lava,
// below zero how much of the lava's glow the pixel reflects.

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

// The normal at full resolution, whatever the level of detail, and how hollow the ground is, from -1 to 1.
fn ground_shape(point: GroundPoint) -> vec4f {
    let at = (point.block * f32(frame.samples_per_patch) + point.within + 0.5) / vec2f(textureDimensions(normals));
    let shape = (textureSampleLevel(normals, repeating, at, point.level_materials_sheet.z, 0.0) * 255.0 - 128.0) / 127.0;
    // On a wall, a hollow in the heights is a streak from top to bottom.
    let below = -vec4f(normalize(shape.xyz), shape.w * mix(0.3, 1.0, smoothstep(0.0, 0.6, shape.z)));
    return select(vec4f(normalize(shape.xyz), shape.w), below, point.level_materials_sheet.z == UNDERSIDE);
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
fn shade_ground(point: GroundPoint) -> @location(0) vec4f {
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
    var surface = painted_surface(Splat(weights_at(point), sheet, point.level_materials_sheet.y, point.palette), point.place, shape.xyz);
    // Hollows are damp and see less sky; crests are worn pale.
    surface.albedo *= 1.0 - 0.3 * shape.w;
    surface.openness = saturate(1.0 - 0.8 * shape.w);

    // No lava lies on the underside, but a pool below lights it.
    var shore = shore_at(point.place.xy);
    shore.lava_on_ground = select(shore.lava_on_ground, -SHORE_REACH, sheet == UNDERSIDE);
    shore.any_lava = select(shore.any_lava, min(shore.open_pools, 0.0) - 0.45 * SHORE_REACH, sheet == UNDERSIDE);
    let pixel_metres = length(fwidth(point.place.xy));
    // Lava creeps a little further between stones and tufts, so that its edge is no clean curve.
    let ragged = 0.5 - surface.height;
    let lava = saturate(0.5 + (shore.lava_on_ground + 0.6 * ragged) / clamp(pixel_metres, 0.05, 4.0));
    let scorched = 0.93 * smoothstep(-3.2, -0.3, shore.any_lava + 3.0 * ragged);
    surface.albedo = mix(surface.albedo, crust(shape.xyz).albedo, max(lava, scorched));
    let nearness = saturate(1.0 + shore.any_lava / SHORE_REACH);
    let reflectance = 0.008 + 0.8 * dot(surface.albedo, vec3f(0.5, 0.3, 0.2));
    let glow = reflectance * nearness * nearness * (0.5 + nearness * nearness) * (1.3 - surface.normal.z);
    surface.normal = normalize(mix(surface.normal, shape.xyz, lava));
    surface.roughness = mix(surface.roughness, crust(shape.xyz).roughness, lava);

    // Bumps must not catch a sun that the hillside itself has turned from.
    let sunlit = sun_visibility(point.place, shape.xyz) * past_figure(point.place) * smoothstep(-0.05, 0.12, dot(shape.xyz, frame.sun));
    return vec4f(through_haze(reflected_light(surface, point.place, sunlit), point.place), mix(-glow, 1.0, lava));
}
