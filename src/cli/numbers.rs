//! Parsers for numbers on the command line.

use std::ffi::OsString;

use crate::error::{Error, Result, ensure};
use crate::lava::Area;

/// The limit on any number: far beyond any map, but small enough to stay precise.
const MAX_MAGNITUDE: f64 = 1e9;

/// Parses comma-separated numbers, such as `12,-3.5`.
pub(super) fn list<const N: usize>(text: &str) -> Result<[f64; N]> {
    let text = text.trim();
    let numbers: Option<Vec<f64>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    let expected =
        if N == 1 { "a number".to_owned() } else { format!("{N} numbers with commas between them") };
    let numbers: [f64; N] = numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or_else(|| Error::new(format_args!("{text:?} is not {expected}")))?;
    ensure!(
        numbers.iter().all(|number| number.abs() <= MAX_MAGNITUDE),
        "{text:?} is not within ±{MAX_MAGNITUDE}"
    );
    Ok(numbers)
}

pub(super) fn single(text: &str) -> Result<f64> {
    list(text).map(|[number]| number)
}

/// Parses a rectangle given as two opposite corners.
pub(super) fn area(text: &str) -> Result<Area> {
    let [x0, y0, x1, y1] = list(text)?;
    ensure!(x0 != x1 && y0 != y1, "{text:?} encloses no area");
    Ok(Area::from_points([(x0, y0).into(), (x1, y1).into()]))
}

/// Parses a size such as `4x4`.
pub(super) fn size(text: &str) -> Result<[u32; 2]> {
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([width.trim().parse().ok()?, height.trim().parse().ok()?]));
    sides.ok_or_else(|| Error::new(format_args!("{text:?} is not a size such as 4x4")))
}

/// Puts a space before an argument such as `-5,10`, which would otherwise be taken for an option.
pub(super) fn escape_negative_lists(
    arguments: impl Iterator<Item = OsString>,
) -> impl Iterator<Item = OsString> {
    let is_negative_list = |text: &str| {
        text.starts_with('-')
            && text.contains(',')
            && text.split(',').all(|part| part.trim().parse::<f64>().is_ok())
    };
    arguments.map(move |argument| match argument.to_str() {
        Some(text) if is_negative_list(text) => format!(" {text}").into(),
        _ => argument,
    })
}
