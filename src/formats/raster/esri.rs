//! The ESRI grid header, found at the top of an ASCII grid or in a binary grid's `.hdr`.

use std::collections::BTreeMap;

use glam::{DAffine2, DVec2, USizeVec2};

use super::RasterMetadata;
use crate::error::{Error, Result, ensure};

/// Parses a number with a decimal point or a decimal comma.
pub(super) fn number(word: &str) -> Option<f64> {
    word.parse().or_else(|_| word.replace(',', ".").parse()).ok()
}

/// The header's values, by lower-case key.
#[derive(Default)]
pub(super) struct EsriHeader(pub BTreeMap<String, String>);

impl EsriHeader {
    /// The value of the first of these keys that is present.
    pub fn number(&self, keys: &[&str]) -> Result<Option<f64>> {
        let Some((key, text)) = keys.iter().find_map(|&key| self.0.get_key_value(key)) else {
            return Ok(None);
        };
        number(text)
            .map(Some)
            .ok_or_else(|| Error::new(format_args!("`{key}` needs a number, not `{text:.20}`")))
    }

    pub fn count(&self, key: &str) -> Result<Option<usize>> {
        let Some(count) = self.number(&[key])? else { return Ok(None) };
        ensure!(
            count.fract() == 0.0 && (0.0..4e9).contains(&count),
            "`{key}` must be a whole number, not {count}"
        );
        Ok(Some(count as usize))
    }

    pub fn size(&self) -> Result<USizeVec2> {
        let count = |key: &str| {
            self.count(key)?
                .ok_or_else(|| Error::new(format_args!("its header needs `{key}`, a whole number")))
        };
        Ok(USizeVec2::new(count("ncols")?, count("nrows")?))
    }

    pub fn metadata(&self) -> Result<RasterMetadata> {
        let cell = self.number(&["dx", "xdim", "cellsize"])?.zip(self.number(&["dy", "ydim", "cellsize"])?);
        let mut transform = None;
        if let Some(cell) = cell.map(DVec2::from) {
            ensure!(cell.is_finite() && cell.min_element() > 0.0, "its `cellsize` must be more than 0");
            // Only the latitude matters, so a cell's corner and its centre are not distinguished.
            let west = self.number(&["xllcorner", "xllcenter", "xllcentre", "ulxmap"])?.unwrap_or(0.0);
            let south = self.number(&["yllcorner", "yllcenter", "yllcentre"])?.unwrap_or(0.0);
            let north = self.number(&["ulymap"])?.unwrap_or(south + cell.y * self.size()?.y as f64);
            transform =
                Some(DAffine2::from_cols(DVec2::X * cell, DVec2::NEG_Y * cell, DVec2::new(west, north)));
        }
        Ok(RasterMetadata {
            transform,
            no_data: self.number(&["nodata_value", "nodata"])?,
            unit: self.0.get("zunits").filter(|unit| *unit != "no").cloned(),
            ..RasterMetadata::default()
        })
    }
}
