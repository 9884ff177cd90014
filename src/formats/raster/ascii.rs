//! Reads ESRI's ASCII grid (`.asc`).

use std::io::Read;

use super::esri::{EsriHeader, number};
use super::input::needs_converting;
use super::{DecodedRaster, HeightScale, Raster, RasterInput, SampleBuffer, check_size, damaged};
use crate::error::{Error, Result, ensure};
use crate::store::text;

const MAX_GIGABYTES: u64 = 2;
const KEYS: [&str; 12] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "xllcentre",
    "yllcentre",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];

fn key(word: &str) -> Option<&'static str> {
    KEYS.into_iter().find(|key| key.eq_ignore_ascii_case(word))
}

pub(super) fn is_header(start: &str) -> bool {
    let mut words = start.split_whitespace();
    words.next().and_then(key).is_some() && words.next().and_then(number).is_some()
}

fn not_a_number(line: usize, word: &str) -> Error {
    Error::new(format_args!("line {line}: `{word:.20}` is neither a number nor a key of the header"))
}

pub(super) fn decode(mut input: RasterInput) -> Result<DecodedRaster> {
    ensure!(input.length <= MAX_GIGABYTES << 30, "it is larger than the limit of {MAX_GIGABYTES} GB");
    if text::decode(&input.peek(1024)?).split_whitespace().next().and_then(key).is_none() {
        return Err(needs_converting(
            &input.path,
            "it does not begin with an ESRI grid's `ncols` and `nrows`",
        ));
    }
    let mut bytes = Vec::with_capacity(input.length as usize);
    input.stream.read_to_end(&mut bytes).map_err(damaged)?;
    let text = text::decode(&bytes);
    drop(bytes);
    let lines = (1..).zip(text.lines());
    let mut words =
        lines.flat_map(|(line, text)| text.split_whitespace().map(move |word| (line, word))).peekable();

    let mut header = EsriHeader::default();
    while let Some((line, word)) = words.next_if(|(_, word)| number(word).is_none()) {
        let key = key(word).ok_or_else(|| not_a_number(line, word))?;
        let value = words.next().map(|(_, word)| word).filter(|word| number(word).is_some());
        let value = value.ok_or_else(|| Error::new(format_args!("line {line}: `{key}` needs a number")))?;
        ensure!(header.0.insert(key.into(), value.into()).is_none(), "line {line}: `{key}` is given twice");
    }
    let size = header.size()?;
    check_size(size, size_of::<f32>())?;

    let height =
        |(line, word)| number(word).map(|height| height as f32).ok_or_else(|| not_a_number(line, word));
    let heights: Vec<f32> = words.map(height).collect::<Result<_>>()?;
    let found = heights.len();
    let (width, rows) = size.into();
    ensure!(found >= width * rows, "it is truncated: it has {found} of its {width}×{rows} heights");
    ensure!(found == width * rows, "it has {found} heights, which is more than its header's {width}×{rows}");
    Ok((
        Raster { scale: Some(HeightScale::METRES), ..Raster::new(size, SampleBuffer::F32(heights)) },
        header.metadata()?,
    ))
}
