// Overlays, laid on the finished picture from its depth, so that changing them redraws no land.

#import common::depth::scene_depth
#import common::frame::{GROUND, UNDERSIDE, frame, is_outside_active_region, normals, repeating, sample_uv, sheet_height, unproject}
#import common::fullscreen::FullscreenPoint

struct OverlayUniform {
    contours: f32,
    slope: f32,
    grid: f32,
    has_area: f32,
    // The work area's corners, from the window's south-west one.
    area: vec4f,
    // 1 if the overlay_texture lies on undersides too.
    covers_undersides: vec4f,
}

@group(2) @binding(0) var<uniform> overlay: OverlayUniform;
// Premultiplied colours that cover the window.
@group(2) @binding(1) var overlay_texture: texture_2d<f32>;

// 1 on lines `spacing` apart and about `pixels` wide. They fade where they would crowd, as at a skyline.
fn ruled(value: f32, spacing: f32, pixels: f32) -> f32 {
    let per_pixel = max(fwidth(value), 1e-5);
    let away = abs(value - spacing * round(value / spacing)) / per_pixel;
    return saturate(0.5 + 0.5 * pixels - away) * smoothstep(3.0, 9.0, spacing / per_pixel);
}

fn over(under: vec4f, colour: vec3f, opacity: f32) -> vec4f {
    return mix(under, vec4f(colour, 1.0), opacity);
}

// Green where one walks with ease, yellow at 30°, red at 45° and violet on cliffs.
fn slope_colour(slope: f32) -> vec3f {
    let walked = mix(vec3f(0.2, 0.75, 0.4), vec3f(0.98, 0.85, 0.2), smoothstep(12.0, 30.0, slope));
    return mix(mix(walked, vec3f(0.92, 0.2, 0.18), smoothstep(32.0, 45.0, slope)), vec3f(0.55, 0.25, 0.85), smoothstep(52.0, 65.0, slope));
}

@fragment
fn fs_overlay(screen: FullscreenPoint) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(scene_depth));
    let pixel = vec2i((screen.clip * vec2f(0.5, -0.5) + 0.5) * size);
    let depth = textureLoad(scene_depth, pixel, 0);
    let seen = unproject(screen.clip, max(depth, 1e-6));
    let ground = sheet_height(seen.xy, GROUND);
    let height = seen.z + frame.eye_height;
    let is_underside = abs(sheet_height(seen.xy, UNDERSIDE) - height) < abs(ground - height);
    let normal = normalize(textureSampleLevel(normals, repeating, sample_uv(seen.xy), u32(is_underside), 0.0).xyz - 128.0 / 255.0);
    let slope = degrees(acos(saturate(normal.z)));
    let within = seen.xy - frame.active_region.xy;

    var colour = over(vec4f(0.0), slope_colour(slope), 0.5 * overlay.slope);
    let washed = textureSampleLevel(overlay_texture, repeating, within / (frame.active_region.zw - frame.active_region.xy), 0.0)
        * select(1.0, overlay.covers_undersides.x, is_underside);
    colour = washed + colour * (1.0 - washed.a);
    // Level ground may lie exactly on a contour.
    let level = select(ground, height, is_underside) + 0.02;
    let contour = max(0.3 * ruled(level, 2.0, 1.0), max(0.55 * ruled(level, 10.0, 1.2), 0.85 * ruled(level, 50.0, 2.0)));
    colour = over(colour, vec3f(1.0, 0.93, 0.78), contour * overlay.contours);
    colour = over(colour, vec3f(0.85, 0.93, 1.0), 0.45 * max(ruled(within.x, 32.0, 1.0), ruled(within.y, 32.0, 1.0)) * overlay.grid);
    colour = over(colour, vec3f(0.35, 0.8, 1.0), 0.9 * max(ruled(within.x, 256.0, 1.8), ruled(within.y, 256.0, 1.8)) * overlay.grid);
    colour *= f32(!is_outside_active_region(seen.xy));

    // What lies outside the work area is dimmed, and its border glows inwards as far as brushes ease off.
    let sides = min(within - overlay.area.xy, overlay.area.zw - within);
    let inside = min(sides.x, sides.y);
    let pixels = inside / clamp(fwidth(inside), 1e-4, 0.02 * length(seen));
    colour = over(colour, vec3f(0.03, 0.04, 0.07), 0.42 * saturate(0.5 - pixels) * overlay.has_area);
    let glow = 0.3 * f32(inside > 0.0) * pow(1.0 - saturate(inside / 16.0), 2.0);
    colour = over(colour, vec3f(0.44, 0.85, 1.0), max(glow, saturate(1.7 - abs(pixels))) * overlay.has_area);
    return colour * f32(depth > 0.0);
}
