//! Converts a ramp from before format 6 so that it looks the same. Those formats multiplied a stop's light by
//! 1 + 4 heat² and tone-mapped it, and all that was bright enough bloomed.

use glam::Vec3;

use crate::lava::{Colour, ColourSpace, Ramp, RampInterpolation, Stop};
use crate::math::interpolate::smoothstep;

/// Stops are added until no colour on the screen is further off than this, out of 255.
const TOLERANCE: f32 = 4.0;
/// A span narrower than this is not split.
const MIN_SPAN: f32 = 0.004;

// These three follow `shaders/common/tone_map.wgsl` and `shaders/post/post.wgsl`.
const EXPOSURE: f32 = 0.6;
const BLOOM_PER_INTENSITY: f32 = 2.0;

fn tone_map(light: Vec3) -> Vec3 {
    let x = light * EXPOSURE;
    (x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14)).min(Vec3::ONE)
}

/// The light that a stop emits today. Tone mapping turns it into the stop's colour, if the intensity is 1.
fn emission(colour: Vec3, intensity: f32) -> Vec3 {
    let (a, b) = (2.51 - 2.43 * colour, 0.03 - 0.59 * colour);
    ((b * b + 0.56 * a * colour).map(f32::sqrt) - b) / (2.0 * a * EXPOSURE) + colour * (intensity - 1.0)
}

fn old_emission(stop: Stop) -> Vec3 {
    stop.colour.to_linear() * stop.intensity * (1.0 + 4.0 * stop.heat * stop.heat)
}

/// The stop that emits and blooms as the old one did.
fn converted(old: Stop) -> Stop {
    let light = old_emission(old);
    let peak = light.max_element().min(8.0);
    let bloom = peak * smoothstep(0.2, 1.6, peak);
    let shown = tone_map(light).max_element().max(1e-3);
    let intensity = ((1.0 + bloom / (BLOOM_PER_INTENSITY * shown * shown)) * 100.0).round() / 100.0;
    let channel = |wanted: f32| {
        let error = |&level: &u8| (emission(Colour([level; 3]).to_linear(), intensity).x - wanted).abs();
        (0..=u8::MAX).min_by(|a, b| error(a).total_cmp(&error(b))).unwrap_or(0)
    };
    Stop { colour: Colour(light.to_array().map(channel)), intensity, ..old }
}

/// The largest difference on the screen between the old ramp and the new span from `low` to `high`.
fn span_error(old: &Ramp, low: Stop, high: Stop) -> f32 {
    let on_screen = |light| Colour::from_linear(tone_map(light)).to_unit() * 255.0;
    let error = |fraction: f32| {
        let new = low.towards(high, low.heat + (high.heat - low.heat) * fraction);
        let shown = on_screen(emission(new.colour.to_linear(), new.intensity));
        (shown - on_screen(old_emission(old.evaluate(new.heat)))).abs().max_element()
    };
    if high.heat - low.heat < MIN_SPAN {
        return 0.0;
    }
    [0.1, 0.3, 0.5, 0.7, 0.9].map(error).into_iter().fold(0.0, f32::max)
}

pub(super) fn with_typed_colours(old: &Ramp) -> Ramp {
    let gradual = |stop: Stop| Stop { blend: RampInterpolation::Linear, space: ColourSpace::Srgb, ..stop };
    let given = old.stops();
    let mut stops = given.to_vec();
    // The old light grew with heat even where the colour held: before the first stop, after the last, and in a band.
    let mut room = Ramp::MAX_STOPS - stops.len();
    let last = given[given.len() - 1];
    if room > 0 && last.heat < 1.0 {
        stops[given.len() - 1] = gradual(last);
        stops.push(gradual(Stop { heat: 1.0, ..last }));
        room -= 1;
    }
    for (index, pair) in given.windows(2).enumerate().rev() {
        if room > 0 && pair[0].blend == RampInterpolation::Constant && pair[1].heat > pair[0].heat {
            stops[index] = gradual(pair[0]);
            stops.insert(index + 1, gradual(Stop { heat: pair[1].heat, ..pair[0] }));
            room -= 1;
        }
    }
    if room > 0 && given[0].heat > 0.0 {
        stops.insert(0, gradual(Stop { heat: 0.0, ..given[0] }));
    }
    let mut stops = Vec::from_iter(stops.into_iter().map(converted));
    let mut errors = Vec::from_iter(stops.windows(2).map(|pair| span_error(old, pair[0], pair[1])));
    while stops.len() < Ramp::MAX_STOPS
        && let Some(worst) = (0..errors.len()).max_by(|&a, &b| errors[a].total_cmp(&errors[b]))
        && errors[worst] > TOLERANCE
    {
        let heat = (stops[worst].heat.midpoint(stops[worst + 1].heat) * 1000.0).round() / 1000.0;
        stops[worst] = gradual(stops[worst]);
        stops.insert(worst + 1, gradual(converted(old.evaluate(heat))));
        errors.splice(
            worst..=worst,
            [worst, worst + 1].map(|span| span_error(old, stops[span], stops[span + 1])),
        );
    }
    Ramp::try_from(stops).expect("the stops are within their limits")
}
