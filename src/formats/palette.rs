//! Palettes as ramps: GIMP's `.gpl`, and lists of hexadecimal colours. The colours are spaced evenly, in order.

use crate::error::{Error, Result, ensure};
use crate::lava::{Colour, Ramp, Stop};

const GPL_TITLE: &str = "gimp palette";

pub(crate) fn is_gpl(text: &str) -> bool {
    text.trim_start().lines().next().is_some_and(|title| title.trim().eq_ignore_ascii_case(GPL_TITLE))
}

fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}

fn evenly(colours: impl Iterator<Item = Result<Colour>>) -> Result<Ramp> {
    let colours: Vec<Colour> = colours.take(Ramp::MAX_STOPS + 1).collect::<Result<_>>()?;
    ensure!(!colours.is_empty(), "it has no colours");
    ensure!(
        colours.len() <= Ramp::MAX_STOPS,
        "it has more colours than the limit of {} stops",
        Ramp::MAX_STOPS
    );
    let last = (colours.len() - 1).max(1) as f32;
    let stop = |(index, &colour): (usize, &Colour)| Stop::plain(index as f32 / last, colour);
    Vec::from_iter(colours.iter().enumerate().map(stop)).try_into()
}

pub(crate) fn read_gpl(text: &str) -> Result<Ramp> {
    ensure!(is_gpl(text), "line 1: a palette begins with \"GIMP Palette\"");
    let is_heading = |line: &str| {
        line.starts_with('#')
            || line.split_once(':').is_some_and(|(key, _)| key.chars().all(char::is_alphabetic))
    };
    evenly(lines(text).skip(1).filter(|(_, line)| !is_heading(line)).map(|(number, line)| {
        let levels: Option<Vec<u8>> =
            line.split_whitespace().take(3).map(|word| word.parse::<u8>().ok()).collect();
        levels.and_then(|levels| <[u8; 3]>::try_from(levels).ok()).map(Colour).ok_or_else(|| {
            Error::new(format_args!(
                "line {number}: a colour is three whole numbers from 0 to 255, not {line:.40}"
            ))
        })
    }))
}

fn hex_words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_comment = |line: &str| line.starts_with(';') || line.starts_with("//") || line.starts_with("# ");
    lines(text).filter(move |(_, line)| !is_comment(line)).flat_map(|(number, line)| {
        let words = line.split(|letter: char| letter.is_whitespace() || ",;\"'[]".contains(letter));
        words.filter(|word| !word.is_empty()).map(move |word| (number, word))
    })
}

fn digits(word: &str) -> &str {
    word.trim_start_matches('#').trim_start_matches("0x")
}

/// Whether the text is a list of hex colours. Three-digit colours do not count, since a table of numbers could consist
/// entirely of those.
pub(crate) fn is_hex(text: &str) -> bool {
    let is_colour = |word: &str| {
        matches!(digits(word).len(), 6 | 8) && digits(word).bytes().all(|digit| digit.is_ascii_hexdigit())
    };
    hex_words(text).next().is_some() && hex_words(text).all(|(_, word)| is_colour(word))
}

pub(crate) fn read_hex(text: &str) -> Result<Ramp> {
    // Paint.NET puts alpha first and CSS puts it last. Alpha is taken to be the pair that is `ff` in every colour.
    let is_opaque_at = |start: usize| {
        let mut long = hex_words(text).map(|(_, word)| digits(word)).filter(|digits| digits.len() == 8);
        long.all(|digits| digits.get(start..start + 2).is_some_and(|pair| pair.eq_ignore_ascii_case("ff")))
    };
    let colour_at = match (is_opaque_at(0), is_opaque_at(6)) {
        (true, false) => Some(2..8),
        (false, true) => Some(0..6),
        _ => None,
    };
    evenly(hex_words(text).map(|(number, word)| {
        let mut digits = digits(word);
        if digits.len() == 8 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            let unclear = format!(
                "line {number}: {word} could have its opacity first or last. Write it with six digits"
            );
            digits = &digits[colour_at.clone().ok_or_else(|| Error::new(unclear))?];
        }
        Colour::try_from(digits.to_owned()).map_err(|_| {
            Error::new(format_args!("line {number}: `{word:.40}` is not a colour such as d02800"))
        })
    }))
}
