// Lays the warning on the ground, in screen space.

#import common::frame::{GROUND, frame, is_outside_active_region, sheet_height}
#import common::fullscreen::FullscreenVaryings
#import lava::screen::{pixel_width_at, position_at, scene_colour, texel_at, to_eye_from}
#import lava::shore::cascade_uv
#import lava::warning::warning_at

@group(2) @binding(0) var warning_map: texture_2d<f32>;
@group(2) @binding(1) var warning_sampler: sampler;

// The three cascades lie side by side.
const CASCADES = 3.0;

@fragment
fn fs_warning(in: FullscreenVaryings) -> @location(0) vec4f {
    let position = position_at(in.ndc);
    let at = cascade_uv(position.xy);
    let warning = textureSampleLevel(warning_map, warning_sampler, vec2f((at.x + at.z) / CASCADES, at.y), 0.0);
    let pixel = pixel_width_at(position) / sqrt(max(abs(to_eye_from(position).z), 0.1));
    if warning.r < -pixel || is_outside_active_region(position.xy) {
        discard;
    }
    // Distant terrain is drawn with fewer triangles, so it strays further from its heights.
    let above_ground = abs(position.z + frame.eye_height - sheet_height(position.xy, GROUND));
    let is_ground = 1.0 - smoothstep(0.1, 0.2, above_ground - 1.5 * pixel);
    let is_dry = 1.0 - saturate(textureLoad(scene_colour, texel_at(in.ndc), 0).a);
    let colour = warning_at(position.xy - frame.active_region.xy, warning.r, saturate(warning.g), pixel);
    return colour * is_ground * is_dry;
}
