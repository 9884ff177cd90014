//! Reads GIMP gradients (`.ggr`). Each segment has two colours, a midpoint, a blend function and a colour mode.

use std::f64::consts::PI;

use glam::DVec3;

use super::ramp_fit::{GradientSample, fit_ramp};
use crate::error::{Error, Result, ensure, within};
use crate::lava::Ramp;

const MAX_SEGMENTS: usize = 4096;
/// GIMP writes six decimals.
const ROUNDING: f64 = 1e-5;
const SAMPLES_ACROSS: f64 = 512.0;
/// A curve is subdivided until it is within this distance of its chords.
const CHORD_ERROR: f64 = 0.05 / 255.0;
const NARROWEST: f64 = 1e-6;
const STEP: u8 = 5;

pub(super) struct GgrSegment {
    left: f64,
    middle: f64,
    right: f64,
    colours: [DVec3; 2],
    /// From 0: linear, curved, sine, sphere increasing, sphere decreasing, step.
    blend: u8,
    /// From 0: RGB, HSV with the hue rising, HSV with the hue falling.
    colouring: u8,
}

pub(crate) fn is_ggr(text: &str) -> bool {
    text.trim_start().lines().next().is_some_and(|title| title.trim().eq_ignore_ascii_case("GIMP Gradient"))
}

pub(crate) fn read(text: &str) -> Result<Ramp> {
    fit_ramp(&segments(text)?.iter().flat_map(GgrSegment::samples).collect::<Vec<_>>())
}

pub(super) fn segments(text: &str) -> Result<Vec<GgrSegment>> {
    let on_line = |number: usize| move |cause: Error| Error::new(format_args!("line {number}: {cause}"));
    let mut lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty()).peekable();
    let (number, _) = lines.next().unwrap_or((1, ""));
    ensure!(is_ggr(text), "line {number}: a gradient begins with \"GIMP Gradient\"");
    lines.next_if(|(_, line)| line.to_lowercase().starts_with("name:"));
    let (mut last, count) = lines.next().unwrap_or((text.lines().count() + 1, ""));
    let count: usize = count
        .parse()
        .map_err(|_| Error::new(format_args!("line {last}: expected the number of segments")))?;
    within("number of segments", count, 1..=MAX_SEGMENTS).map_err(on_line(last))?;

    let mut segments: Vec<GgrSegment> = Vec::new();
    for (number, line) in lines {
        ensure!(segments.len() < count, "line {number}: it follows the last of {count} segments");
        segments.push(
            GgrSegment::parse(line, segments.last().map_or(0.0, |before| before.right))
                .map_err(on_line(number))?,
        );
        last = number;
    }
    ensure!(
        segments.len() == count,
        "line {}: the file ends after {} of {count} segments",
        last + 1,
        segments.len()
    );
    ensure!(segments[count - 1].right > 1.0 - ROUNDING, "line {last}: the last segment must end at 1");
    Ok(segments)
}

impl GgrSegment {
    fn parse(line: &str, start: f64) -> Result<Self> {
        // Some versions of GIMP wrote the decimal comma of their locale.
        let number = |word: &str| {
            let number = word.replace(',', ".").parse::<f64>().ok().filter(|number| number.is_finite());
            number.ok_or_else(|| Error::new(format_args!("{word:?} is not a number")))
        };
        let numbers: Vec<f64> = line.split_whitespace().map(number).collect::<Result<_>>()?;
        ensure!(
            [11, 13, 15].contains(&numbers.len()),
            "a segment has 13 or 15 numbers, not {}",
            numbers.len()
        );
        let [left, middle, right] = [0, 1, 2].map(|index| numbers[index]);
        ensure!((left - start).abs() < ROUNDING, "the segment begins at {left}, but must begin at {start}");
        within("right end", right, left - ROUNDING..=1.0 + ROUNDING)?;
        within("midpoint", middle, left - ROUNDING..=right + ROUNDING)?;
        let choice = |field: &str, index: usize, last: u8| {
            let number = numbers.get(index).copied().unwrap_or(0.0);
            ensure!(number.fract() == 0.0, "`{field}` is {number}, but must be a whole number");
            within(field, number as i64, 0..=last.into())?;
            Ok::<_, Error>(number as u8)
        };
        let right = right.clamp(start, 1.0);
        Ok(Self {
            left: start,
            middle: middle.clamp(start, right),
            right,
            colours: [3, 7].map(|first| DVec3::from_slice(&numbers[first..]).clamp(DVec3::ZERO, DVec3::ONE)),
            blend: choice("blend", 11, STEP)?,
            colouring: choice("colour mode", 12, 2)?,
        })
    }

    /// The blend factor, from 0 at the left colour to 1 at the right.
    fn factor(&self, position: f64, is_past_middle: bool) -> f64 {
        let [along, middle] =
            [position, self.middle].map(|at| ((at - self.left) / (self.right - self.left)).clamp(0.0, 1.0));
        let linear =
            if is_past_middle { 0.5 + 0.5 * (along - middle) / (1.0 - middle) } else { 0.5 * along / middle };
        match self.blend {
            0 => linear,
            1 => libm::pow(along, libm::log(0.5) / libm::log(middle.clamp(1e-10, 1.0 - 1e-10))),
            2 => (1.0 - libm::cos(PI * linear)) / 2.0,
            3 => (1.0 - (1.0 - linear).powi(2)).sqrt(),
            4 => 1.0 - (1.0 - linear.min(1.0).powi(2)).sqrt(),
            _ => is_past_middle.into(),
        }
    }

    pub fn colour_on_side(&self, position: f64, is_past_middle: bool) -> DVec3 {
        let factor = self.factor(position, is_past_middle);
        let [from, to] = self.colours;
        if self.colouring == 0 {
            return from.lerp(to, factor);
        }
        let (from, mut to) = (to_hsv(from), to_hsv(to));
        // Equal hues make a full turn of the colour wheel.
        match self.colouring {
            1 if to.x <= from.x => to.x += 1.0,
            2 if to.x >= from.x => to.x -= 1.0,
            _ => {}
        }
        from_hsv(from.lerp(to, factor))
    }

    /// Samples both ends of each half, so a discontinuity appears as two samples at one position.
    fn samples(&self) -> Vec<GradientSample> {
        let mut samples = Vec::new();
        for (from, to, is_past_middle) in [(self.left, self.middle, false), (self.middle, self.right, true)] {
            if to > from {
                let colour = |position| self.colour_on_side(position, is_past_middle);
                samples.push(GradientSample::new(from, colour(from)));
                sample_adaptively(from, to, &colour, &mut samples);
            }
        }
        samples
    }
}

fn sample_adaptively(from: f64, to: f64, colour: &impl Fn(f64) -> DVec3, samples: &mut Vec<GradientSample>) {
    let middle = from.midpoint(to);
    let width = to - from;
    let deviates = (colour(middle) - colour(from).midpoint(colour(to))).abs().max_element() > CHORD_ERROR;
    if width * SAMPLES_ACROSS > 1.0 || (deviates && width > NARROWEST) {
        sample_adaptively(from, middle, colour, samples);
        sample_adaptively(middle, to, colour, samples);
    } else {
        samples.push(GradientSample::new(to, colour(to)));
    }
}

/// The hue is in turns.
fn to_hsv(colour: DVec3) -> DVec3 {
    let value = colour.max_element();
    let largest = colour.max_position();
    let chroma = value - colour.min_element();
    if chroma == 0.0 {
        return DVec3::Z * value;
    }
    let sixths = 2.0 * largest as f64 + (colour[(largest + 1) % 3] - colour[(largest + 2) % 3]) / chroma;
    DVec3::new((sixths / 6.0).rem_euclid(1.0), chroma / value, value)
}

fn from_hsv(DVec3 { x: hue, y: saturation, z: value }: DVec3) -> DVec3 {
    DVec3::new(0.0, 2.0, 4.0).map(|primary| {
        let sixths_away = ((hue * 6.0 - primary + 3.0).rem_euclid(6.0) - 3.0).abs();
        value * (1.0 - saturation * (sixths_away - 1.0).clamp(0.0, 1.0))
    })
}
