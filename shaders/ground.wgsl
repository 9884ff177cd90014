// The ground, lit. Alpha tells the lava pass what to add: above zero it is the share of the pixel that is lava,
// below zero how much of the lava's glow the pixel reflects.

struct GroundPoint {
    @builtin(position) @invariant pixel: vec4f,
    @location(0) place: vec3f,
    // In samples from the patch's south-west corner.
    @location(1) @interpolate(perspective, centroid) within: vec2f,
    @location(2) node_and_morph: vec3f,
    // Which block of the wrapping textures is the patch's.
    @location(3) @interpolate(flat) block: vec2f,
    @location(4) @interpolate(flat) level_and_materials: vec2u,
    @location(5) @interpolate(flat) palette: vec4u,
}

@vertex
fn place_ground(instance: Patch, @builtin(vertex_index) index: u32) -> GroundPoint {
    let vertex = grid_vertex(instance, index);
    let block = (frame.first_sample / frame.samples_per_patch + instance.corner) % (textureDimensions(heights) / frame.samples_per_patch);
    let pixel = frame.clip_from_place * vec4f(vertex.place, 1.0);
    return GroundPoint(pixel, vertex.place, vertex.within, vec3f(vertex.node, vertex.morph), vec2f(block), instance.level_and_materials, instance.palette);
}

// The normal at full resolution, whatever the level of detail, and how hollow the ground is, from -1 to 1.
fn ground_shape(point: GroundPoint) -> vec4f {
    let at = (point.block * f32(frame.samples_per_patch) + point.within + 0.5) / vec2f(textureDimensions(normals));
    let shape = (textureSampleLevel(normals, repeating, at, 0.0) * 255.0 - 128.0) / 127.0;
    return vec4f(normalize(shape.xyz), shape.w);
}

@fragment
fn shade_ground(point: GroundPoint) -> @location(0) vec4f {
    let shape = ground_shape(point);
    let side = f32(frame.samples_per_patch);
    let weights_at = (point.block * (side + 1.0) + clamp(point.within, vec2f(0.0), vec2f(side)) + 0.5) / vec2f(textureDimensions(weights));
    var surface = painted_surface(Splat(weights_at, point.level_and_materials.y, point.palette), point.place, shape.xyz);
    // Hollows are damp and see less sky; crests are worn pale.
    surface.albedo *= 1.0 - 0.3 * shape.w;
    surface.openness = saturate(1.0 - 0.8 * shape.w);

    let shore = shore_at(point.place.xy);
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
    let sunlit = sun_visibility(point.place, shape.xyz) * smoothstep(-0.05, 0.12, dot(shape.xyz, frame.sun));
    return vec4f(through_haze(reflected_light(surface, point.place, sunlit), point.place), mix(-glow, 1.0, lava));
}
