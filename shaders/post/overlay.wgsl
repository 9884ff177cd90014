// Editor overlays, drawn over the finished frame. Positions are reconstructed from the depth buffer, so changing an
// overlay does not redraw the terrain.

#import common::depth::scene_depth
#import common::frame::{
    GROUND, UNDERSIDE, frame, is_outside_active_region, normals, repeat_sampler, sample_uv, sheet_height, unproject,
}
#import common::fullscreen::FullscreenVaryings

// Must match `OverlayUniform` in `src/render/drawables/overlay.rs`. Each of the first four is 1 to show that overlay.
struct OverlayUniform {
    contours: f32,
    slope: f32,
    grid: f32,
    has_area: f32,
    // The work area's minimum (xy) and maximum (zw) corners, in metres from the active region's south-west corner.
    area: vec4f,
    // A point of the snapping grid, in the same metres, and its spacing, which is 0 while it is off.
    snap_origin: vec2f,
    snap_metres: f32,
    // 1 if `overlay_texture` applies to undersides too.
    covers_undersides: f32,
}

// Every so many lines of the snapping grid, one is stronger. Must match `SnapGrid` in `src/view/overlays.rs`.
const MAJOR_LINES = 4.0;

@group(2) @binding(0) var<uniform> overlay: OverlayUniform;
// Covers the active region. Its alpha is premultiplied.
@group(2) @binding(1) var overlay_texture: texture_2d<f32>;

// The coverage of antialiased isolines, `spacing` apart and about `width_pixels` wide. They fade out where they would
// be dense enough to alias, as at a silhouette.
fn isolines(value: f32, spacing: f32, width_pixels: f32) -> f32 {
    let per_pixel = max(fwidth(value), 1e-5);
    let distance_pixels = abs(value - spacing * round(value / spacing)) / per_pixel;
    return saturate(0.5 + 0.5 * width_pixels - distance_pixels) * smoothstep(3.0, 9.0, spacing / per_pixel);
}

// The Porter-Duff "over" operator. `under` and the result are premultiplied.
fn over(under: vec4f, colour: vec3f, opacity: f32) -> vec4f {
    return mix(under, vec4f(colour, 1.0), opacity);
}

// Green on easily walkable slopes, yellow at 30°, red at 45° and violet on cliffs.
fn slope_colour(slope: f32) -> vec3f {
    let walkable = mix(vec3f(0.2, 0.75, 0.4), vec3f(0.98, 0.85, 0.2), smoothstep(12.0, 30.0, slope));
    return mix(
        mix(walkable, vec3f(0.92, 0.2, 0.18), smoothstep(32.0, 45.0, slope)),
        vec3f(0.55, 0.25, 0.85),
        smoothstep(52.0, 65.0, slope),
    );
}

@fragment
fn fs_overlay(in: FullscreenVaryings) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(scene_depth));
    let pixel = vec2i((in.ndc * vec2f(0.5, -0.5) + 0.5) * size);
    let depth = textureLoad(scene_depth, pixel, 0);
    let position = unproject(in.ndc, max(depth, 1e-6));
    let ground = sheet_height(position.xy, GROUND);
    let height = position.z + frame.eye_height;
    let is_underside = abs(sheet_height(position.xy, UNDERSIDE) - height) < abs(ground - height);
    let normal = normalize(
        textureSampleLevel(normals, repeat_sampler, sample_uv(position.xy), u32(is_underside), 0.0).xyz - 128.0 / 255.0,
    );
    let slope = degrees(acos(saturate(normal.z)));
    let region_xy = position.xy - frame.active_region.xy;

    var colour = over(vec4f(0.0), slope_colour(slope), 0.5 * overlay.slope);
    let texel = textureSampleLevel(
        overlay_texture,
        repeat_sampler,
        region_xy / (frame.active_region.zw - frame.active_region.xy),
        0.0,
    ) * select(1.0, overlay.covers_undersides, is_underside);
    colour = texel + colour * (1.0 - texel.a);
    // The offset stops flat ground that lies exactly at a contour's height from being filled in.
    let contour_height = select(ground, height, is_underside) + 0.02;
    let contour = max(
        0.3 * isolines(contour_height, 2.0, 1.0),
        max(0.55 * isolines(contour_height, 10.0, 1.2), 0.85 * isolines(contour_height, 50.0, 2.0)),
    );
    colour = over(colour, vec3f(1.0, 0.93, 0.78), contour * overlay.contours);
    colour = over(
        colour,
        vec3f(0.85, 0.93, 1.0),
        0.45 * max(isolines(region_xy.x, 32.0, 1.0), isolines(region_xy.y, 32.0, 1.0)) * overlay.grid,
    );
    colour = over(
        colour,
        vec3f(0.35, 0.8, 1.0),
        0.9 * max(isolines(region_xy.x, 256.0, 1.8), isolines(region_xy.y, 256.0, 1.8)) * overlay.grid,
    );
    let snap_xy = region_xy - overlay.snap_origin;
    let spacing = max(overlay.snap_metres, 1e-3);
    let snap_lines = max(
        0.2 * max(isolines(snap_xy.x, spacing, 1.0), isolines(snap_xy.y, spacing, 1.0)),
        0.42 * max(isolines(snap_xy.x, MAJOR_LINES * spacing, 1.0), isolines(snap_xy.y, MAJOR_LINES * spacing, 1.0)),
    );
    let is_ground = abs(ground - height) < 0.15 + 0.004 * length(position);
    colour = over(colour, vec3f(0.85, 0.93, 1.0), snap_lines * f32(overlay.snap_metres > 0.0 && is_ground));
    colour *= f32(!is_outside_active_region(position.xy));

    // Dims everything outside the work area. Its border glows inwards over the width of the brushes' falloff.
    let edge_distances = min(region_xy - overlay.area.xy, overlay.area.zw - region_xy);
    let inside_metres = min(edge_distances.x, edge_distances.y);
    let inside_pixels = inside_metres / clamp(fwidth(inside_metres), 1e-4, 0.02 * length(position));
    colour = over(colour, vec3f(0.03, 0.04, 0.07), 0.42 * saturate(0.5 - inside_pixels) * overlay.has_area);
    let glow = 0.3 * f32(inside_metres > 0.0) * pow(1.0 - saturate(inside_metres / 16.0), 2.0);
    colour = over(colour, vec3f(0.44, 0.85, 1.0), max(glow, saturate(1.7 - abs(inside_pixels))) * overlay.has_area);
    return colour * f32(depth > 0.0);
}
