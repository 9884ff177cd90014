// Fragment shaders for a game. All return linear light, before bloom and tone mapping.

#import lava::classic::classic_at
#import lava::crust::{CrustLight, crust_reflection}
#import lava::heat::lava_at
#import lava::layers::{steepness_of, velocity_on}
#import lava::look::{Lava, LavaSite, Motion, emission_of, motion, still_site, stop_on}
#import lava::warning::warning_at

struct LavaPoint {
    // Metres east and north of the origin that the anchors were worked out for.
    @location(0) place: vec2f,
    // Metres inside the shore; 16 or more is open lava.
    @location(1) shore: f32,
}

// `lava-kit.md` says what each of these is.
struct FlowPoint {
    @location(2) gradient_and_height: vec3f,
    @location(3) current_and_weight: vec3f,
    @location(4) breadth_advance_cooled: vec3f,
    @location(5) to_eye: vec3f,
}

fn site_of(at: LavaPoint) -> LavaSite {
    return still_site(at.place, at.shore, length(fwidth(at.place)) * 0.707);
}

fn flowing_site_of(at: LavaPoint, flowing: FlowPoint) -> LavaSite {
    var site = site_of(at);
    site.height = flowing.gradient_and_height.z;
    site.to_eye = normalize(flowing.to_eye);
    site.channelled = flowing.current_and_weight.z;
    site.velocity = velocity_on(flowing.gradient_and_height.xy, flowing.current_and_weight.xy, site.channelled);
    site.steepness = steepness_of(flowing.gradient_and_height.xy);
    site.breadth = flowing.breadth_advance_cooled.x;
    site.advance = flowing.breadth_advance_cooled.y;
    site.cooled = flowing.breadth_advance_cooled.z;
    return site;
}

// The crust is lit as by the editor's default sun and sky.
fn kit_colour(lava: Lava, site: LavaSite, slope: vec2f) -> vec4f {
    let light = CrustLight(
        vec3f(0.034, 0.029, 0.029),
        vec3f(-0.886, -0.288, 0.364),
        vec3f(4.1, 3.15, 2.3),
        vec3f(0.5, 0.6, 0.8),
        vec3f(0.08, 0.2, 0.58),
    );
    let stop = stop_on(lava.heat, site);
    return vec4f(emission_of(stop) + crust_reflection(lava, stop, site, slope, light), 1.0);
}

@fragment
fn simplex_lava(at: LavaPoint) -> @location(0) vec4f {
    let site = site_of(at);
    return kit_colour(lava_at(site, Motion()), site, vec2f(0.0));
}

@fragment
fn classic_lava(at: LavaPoint) -> @location(0) vec4f {
    let site = site_of(at);
    return kit_colour(classic_at(site, Motion()), site, vec2f(0.0));
}

@fragment
fn flowing_simplex_lava(at: LavaPoint, flowing: FlowPoint) -> @location(0) vec4f {
    let site = flowing_site_of(at, flowing);
    return kit_colour(lava_at(site, motion), site, flowing.gradient_and_height.xy);
}

@fragment
fn flowing_classic_lava(at: LavaPoint, flowing: FlowPoint) -> @location(0) vec4f {
    let site = flowing_site_of(at, flowing);
    return kit_colour(classic_at(site, motion), site, flowing.gradient_and_height.xy);
}

// For a decal on the ground. Here `shore` is the metres inside the warned area.
@fragment
fn lava_warning(at: LavaPoint, @location(2) urgency: f32) -> @location(0) vec4f {
    return warning_at(at.place, at.shore, urgency, max(length(fwidth(at.place)) * 0.707, 1e-4));
}
