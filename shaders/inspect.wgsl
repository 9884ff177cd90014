// The views that explain the land instead of lighting it. Their colours reach the screen as they are.

const SHADED = 0u;
const LOD = 1u;
const VARIANT = 2u;
const SLOPE = 3u;
const WIREFRAME = 4u;
const MASK = 5u;

const MASK_LAVA = vec3f(1.0, 0.0, 0.0);
const MASK_UNDERSIDE = 128.1 / 255.0;
const INSPECTED_LAVA = vec3f(0.5, 0.16, 0.08);

// Seven colours that are easy to tell apart, and the blends between them.
fn band_colour(band: f32) -> vec3f {
    var colours = array(
        vec3f(0.30, 0.70, 0.42), vec3f(0.92, 0.84, 0.32), vec3f(0.95, 0.55, 0.22), vec3f(0.86, 0.27, 0.30),
        vec3f(0.62, 0.36, 0.80), vec3f(0.30, 0.52, 0.92), vec3f(0.35, 0.82, 0.85),
    );
    return mix(colours[min(u32(band), 6u)], colours[min(u32(band) + 1u, 6u)], fract(band));
}

// 1 where any of the three is whole, fading over a pixel.
fn lines(at: vec3f) -> f32 {
    let pixels = abs(at - round(at)) / max(fwidth(at), vec3f(1e-6));
    return 1.0 - saturate(min(pixels.x, min(pixels.y, pixels.z)));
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
    let normal = ground_shape(point).xyz;
    let is_ground = point.level_materials_sheet.z == GROUND;
    let lava = is_ground && shore_at(point.place.xy).lava_on_ground > 0.0;
    let node = point.node_and_morph.xy;
    let triangles = lines(vec3f(node, node.x - node.y));
    let borders = 1.0 - 0.35 * lines(point.within.xyy / f32(frame.samples_per_patch));
    var colour: vec3f;
    switch frame.shading {
        case LOD: { colour = band_colour(f32(point.level_materials_sheet.x) + point.node_and_morph.z) * borders; }
        case VARIANT: { colour = band_colour(f32(firstLeadingBit(MATERIALS) / 2u + 3u * u32(TRIPLANAR))) * borders * select(1.0, 0.5, CUT); }
        case SLOPE: { colour = band_colour(min(degrees(acos(saturate(abs(normal.z)))) / 15.0, 4.0)); }
        case WIREFRAME: { colour = mix(select(vec3f(0.2, 0.22, 0.26), INSPECTED_LAVA, lava), vec3f(0.8, 0.86, 0.92), triangles); }
        default: { return vec4f(select(vec3f(select(MASK_UNDERSIDE, 1.0, is_ground)), MASK_LAVA, lava), 0.0); }
    }
    return vec4f(colour * (0.68 + 0.32 * dot(normal, frame.sun)), 0.0);
}

// Warning stripes, for a tile whose file cannot be read.
@fragment
fn mark_damage(point: GroundPoint) -> @location(0) vec4f {
    let stripe = sin(radians(360.0) * 2.0 * (point.within.x + point.within.y) / f32(frame.samples_per_patch));
    return vec4f(mix(vec3f(0.02), vec3f(0.7, 0.04, 0.35), saturate(0.5 + stripe / fwidth(stripe))), 0.0);
}
