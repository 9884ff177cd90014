// The terrain's colour in each debug view.

#import common::debug_view::{DEBUG_LAVA, LOD, MASK_LAVA, MASK_UNDERSIDE, SLOPE, VARIANT, WIRE, WIREFRAME, band_colour}
#import common::frame::{GROUND, frame}
#import lava::shore::shore_at
#import terrain::material::{is_triplanar, max_materials}

struct DebugValues {
    level: f32,
    // 1 on a triangle's edge.
    wire: f32,
    // Brightness factors that darken the borders of patches, and the variants that may discard.
    borders: f32,
    cut: f32,
}

fn debug_colour(position: vec3f, normal: vec3f, sheet: u32, values: DebugValues) -> vec4f {
    let shore = shore_at(position.xy);
    let is_lava = sheet == GROUND && min(shore.lava_on_ground, shore.any_lava) > 0.0;
    var colour: vec3f;
    switch frame.shading {
        case LOD: { colour = band_colour(values.level) * values.borders; }
        case VARIANT: {
            colour = band_colour(f32(firstLeadingBit(max_materials()) / 2u + 3u * u32(is_triplanar()))) * values.borders
                * values.cut;
        }
        case SLOPE: { colour = band_colour(min(degrees(acos(saturate(abs(normal.z)))) / 15.0, 4.0)); }
        case WIREFRAME: { colour = mix(select(vec3f(0.2, 0.22, 0.26), DEBUG_LAVA, is_lava), WIRE, values.wire); }
        default: { return vec4f(select(vec3f(select(MASK_UNDERSIDE, 1.0, sheet == GROUND)), MASK_LAVA, is_lava), 0.0); }
    }
    return vec4f(colour * (0.68 + 0.32 * dot(normal, frame.sun)), 0.0);
}
