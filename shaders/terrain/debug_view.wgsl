// The terrain's colour in each debug view.

#import common::debug_view::{LOD, SLOPE, VARIANT, WIREFRAME, DEBUG_LAVA, MASK_LAVA, MASK_UNDERSIDE, WIRE, band_colour}
#import common::frame::{GROUND, frame}
#import lava::shore::shore_at
#import terrain::material::{max_materials, is_triplanar}

struct DebugValues {
    level: f32,
    // 1 on a triangle's edge.
    wire: f32,
    // Factors that darken the borders of patches, and the variants that discard.
    borders: f32,
    cut: f32,
}

fn debug_colour(position: vec3f, normal: vec3f, sheet: u32, marks: DebugValues) -> vec4f {
    let lava = sheet == GROUND && shore_at(position.xy).lava_on_ground > 0.0;
    var colour: vec3f;
    switch frame.shading {
        case LOD: { colour = band_colour(marks.level) * marks.borders; }
        case VARIANT: { colour = band_colour(f32(firstLeadingBit(max_materials()) / 2u + 3u * u32(is_triplanar()))) * marks.borders * marks.cut; }
        case SLOPE: { colour = band_colour(min(degrees(acos(saturate(abs(normal.z)))) / 15.0, 4.0)); }
        case WIREFRAME: { colour = mix(select(vec3f(0.2, 0.22, 0.26), DEBUG_LAVA, lava), WIRE, marks.wire); }
        default: { return vec4f(select(vec3f(select(MASK_UNDERSIDE, 1.0, sheet == GROUND)), MASK_LAVA, lava), 0.0); }
    }
    return vec4f(colour * (0.68 + 0.32 * dot(normal, frame.sun)), 0.0);
}
