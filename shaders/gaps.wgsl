// What is drawn where land is missing.

// How far into a hole one can see.
const THROAT_METRES = 40.0;
const GUIDE_SPACING = 8.0;
const GUIDE_LIGHT = vec3f(0.1, 0.125, 0.15);

// Where the ground has no underside it is solid all the way down, so a hole opens on darkness and not on the sky.
// The darkness lies well behind the opening, which leaves room for whatever stands or flows in it.
@vertex
fn place_throat(instance: Patch, @builtin(vertex_index) index: u32) -> GroundPoint {
    var point = ground_point(instance, index);
    let away = mix(vec3f(0.0, 0.0, -1.0), normalize(point.place), frame.perspective);
    let behind = frame.clip_from_place * vec4f(point.place + away * THROAT_METRES, 1.0);
    point.pixel.z = min(behind.z / max(behind.w, 1.0) * point.pixel.w, point.pixel.z);
    return point;
}

@fragment
fn shade_throat(point: GroundPoint) -> @location(0) vec4f {
    // A little wider than the hole, so that no sky shows along its rim.
    if textureSampleLevel(holes, repeating, among_samples(point.place.xy), 0.0).r < 0.1 || point.slab.x <= 0.0 {
        discard;
    }
    return vec4f(through_haze(vec3f(0.002), point.place), 0.0);
}

// A faint grid on the ground's sheet, added to the picture, for a brush to aim at.
@fragment
fn shade_guide(point: GroundPoint) -> @location(0) vec4f {
    let at = point.within * frame.step / GUIDE_SPACING;
    let cells_per_pixel = length(fwidth(at));
    let fine = lines(at.xyy) * (1.0 - smoothstep(0.05, 0.2, cells_per_pixel));
    let coarse = lines(at.xyy / 4.0) * (1.0 - smoothstep(0.3, 1.2, cells_per_pixel));
    return vec4f(GUIDE_LIGHT * (0.4 * fine + 0.6 * coarse) * f32(point.slab.x <= 0.0), 0.0);
}
