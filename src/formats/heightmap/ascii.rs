//! ESRI's ASCII grid.

use std::collections::BTreeMap;
use std::io::Read;

use glam::DVec2;

use super::geo;
use super::raster::{Codes, Raster, Scale, check_size, damaged};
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

fn number(word: &str) -> Option<f64> {
    word.parse().or_else(|_| word.replace(',', ".").parse()).ok()
}

fn not_a_number(line: usize, word: &str) -> Error {
    Error::new(format_args!("line {line}: `{word:.20}` is neither a number nor a key of the header"))
}

pub(super) fn decode(length: u64, mut file: impl Read) -> Result<Raster> {
    ensure!(length <= MAX_GIGABYTES << 30, "it is larger than the limit of {MAX_GIGABYTES} GB");
    let mut bytes = Vec::with_capacity(length as usize);
    file.read_to_end(&mut bytes).map_err(damaged)?;
    let text = text::decode(&bytes);
    drop(bytes);
    let lines = (1..).zip(text.lines());
    let mut words =
        lines.flat_map(|(line, text)| text.split_whitespace().map(move |word| (line, word))).peekable();

    let mut header = BTreeMap::new();
    while let Some((line, word)) = words.next_if(|(_, word)| number(word).is_none()) {
        let key = KEYS.into_iter().find(|key| key.eq_ignore_ascii_case(word));
        let key = key.ok_or_else(|| not_a_number(line, word))?;
        let value = words.next().and_then(|(_, word)| number(word));
        let value = value.ok_or_else(|| Error::new(format_args!("line {line}: `{key}` needs a number")))?;
        ensure!(header.insert(key, value).is_none(), "line {line}: `{key}` is given twice");
    }
    let given = |keys: &[&str]| keys.iter().find_map(|key| header.get(key).copied());
    let count = |key: &str| {
        let count = given(&[key]).filter(|count| count.fract() == 0.0);
        count.ok_or_else(|| Error::new(format_args!("its header needs `{key}`, a whole number")))
    };
    let size = DVec2::new(count("ncols")?, count("nrows")?).as_usizevec2();
    check_size(size, size_of::<f32>())?;

    let height =
        |(line, word)| number(word).map(|height| height as f32).ok_or_else(|| not_a_number(line, word));
    let heights: Vec<f32> = words.map(height).collect::<Result<_>>()?;
    let (found, (width, rows)) = (heights.len(), size.into());
    ensure!(found >= width * rows, "it is truncated: it has {found} of its {width}×{rows} heights");
    ensure!(found == width * rows, "it has {found} heights, which is more than its header's {width}×{rows}");

    let mut raster = Raster { scale: Some(Scale::METRES), ..Raster::new(size, Codes::Real(heights)) };
    if let Some(no_data) = given(&["nodata_value"]) {
        raster.mark_voids(no_data);
    }
    if let Some(cell) = given(&["dx", "cellsize"]).zip(given(&["dy", "cellsize"])).map(DVec2::from) {
        ensure!(cell.is_finite() && cell.min_element() > 0.0, "its `cellsize` must be more than 0");
        let corner = [["xllcorner", "xllcenter", "xllcentre"], ["yllcorner", "yllcenter", "yllcentre"]];
        let corner = DVec2::from(corner.map(|keys| given(&keys).unwrap_or(0.0)));
        raster.cell = Some(geo::guess_cell(cell, corner + cell * size.as_dvec2() / 2.0, &mut raster.notes));
    }
    Ok(raster)
}
