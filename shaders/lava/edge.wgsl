// What both modes share: how the shore and the current melt the crust, and the hot lip.

#import lava::layers::gear_at
#import lava::look::{LavaSite, flow}

// How much of a pixel lies in a crack `width` metres wide. A crack finer than the pixel dims instead of flickering.
fn in_crack(margin: f32, width: f32, pixel_metres: f32) -> f32 {
    let drawn = max(width, 0.9 * pixel_metres);
    return (1.0 - smoothstep(0.0, drawn, margin)) * sqrt(width / drawn);
}

// These run from 0 to 1.
struct Stirring {
    // 0 in the cooled rim.
    warmth: f32,
    // Just behind the rim the crust is torn open, as in real lava lakes.
    torn: f32,
    // 1 in a shape that is too small for whole plates.
    small: f32,
    // How far `steady` replaces the broad noise, which would leave some small shapes black and run across a current.
    is_steady: f32,
    steady: f32,
}

fn stirring_at(site: LavaSite, grain: f32) -> Stirring {
    let rim = min(flow.rim, 0.2 * site.breadth + 0.02 * site.breadth * site.breadth) * (1.0 - 0.5 * site.channelled);
    let inside = site.shore + (0.2 + 0.125 * rim) * grain;
    let small = (1.0 - smoothstep(3.5, 8.0, site.breadth / sqrt(flow.scale))) * (1.0 - 0.6 * site.channelled);
    let gear = gear_at(site);
    let is_steady = max(max(small, site.channelled), max(smoothstep(1.0, 2.2, gear), 1.0 - smoothstep(1.0, 5.0, inside)));
    // Crust tears open where the flow is fast, and thickens where it is slow (Stora and others).
    let steady = max(0.5 + 0.12 * min(gear, 2.5) - 0.03 * site.steepness, 0.76 * (1.0 - site.channelled) * (1.0 - smoothstep(3.0, 12.0, inside)));
    let warmth = max(smoothstep(-0.2, rim, inside), 0.7 * site.steepness);
    return Stirring(warmth, 1.0 - smoothstep(1.8 + rim, 15.0, inside), small, is_steady, steady);
}

// Cools the heat as the lava sets, and adds the lip on the burn line. `swell` widens the lip, from about -1 to 1.
fn with_lip(heat: f32, site: LavaSite, lip: f32, swell: f32, grain: f32) -> f32 {
    let width = min(lip * (0.2 + 0.3 * site.advance), 0.3 * site.breadth) * max(1.0 + 0.7 * swell, 0.35);
    let drawn = max(width, 1.5 * site.pixel_metres);
    let across = site.shore / drawn;
    let on_lip = (1.0 - smoothstep(0.45, 1.5, across)) * smoothstep(-0.8, -0.3, across) * pow(width / drawn + 1e-9, 0.22);
    let lip_heat = (0.76 + 0.18 * site.advance + 0.1 * max(grain, -0.4) + 0.1 * (0.4 - saturate(across))) * (1.0 - 0.3 * site.cooled);
    let body = heat * (1.0 - smoothstep(0.0, 1.15, site.cooled)) * (1.0 - smoothstep(0.85, 1.0, site.cooled));
    return saturate(max(body, max(on_lip, site.seam * min(lip, 0.95)) * lip_heat));
}
