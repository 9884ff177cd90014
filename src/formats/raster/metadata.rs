//! The georeferencing and height metadata of a file and its sidecars, and its conversion to metres.

use std::ops::RangeInclusive;

use glam::{DAffine2, DMat2, DVec2};

use super::crs::{self, Crs, HorizontalCrs};
use super::{HeightScale, Raster, Unit, unit};
use crate::formats::ImportNote;
use crate::formats::note::{CELL, HEIGHTS, VERTICAL_UNIT};

/// In metres. An image whose values would be higher is treated as greyscale instead of as heights.
pub(in crate::formats) const HIGHEST_LAND: f64 = 9000.0;

/// In metres. Any other cell size is treated as corrupt and ignored.
const VALID_CELL_SIZES: RangeInclusive<f64> = 1e-6..=1e7;

#[derive(Default)]
pub(super) struct RasterMetadata {
    /// The zero-based index of the band that was read.
    pub band: usize,
    /// Maps a column and a row to CRS coordinates.
    pub transform: Option<DAffine2>,
    pub crs: Crs,
    pub no_data: Option<f64>,
    /// Together with `offset`, maps a raw value to the vertical unit.
    pub scale: Option<f64>,
    pub offset: Option<f64>,
    /// The unit that the band declares.
    pub unit: Option<String>,
}

impl RasterMetadata {
    pub fn or(self, other: Self) -> Self {
        Self {
            band: self.band,
            transform: self.transform.or(other.transform),
            crs: self.crs.or(other.crs),
            no_data: self.no_data.or(other.no_data),
            scale: self.scale.or(other.scale),
            offset: self.offset.or(other.offset),
            unit: self.unit.or(other.unit),
        }
    }

    pub fn apply(&self, raster: &mut Raster) {
        if let Some(transform) = self.transform {
            let middle = transform.transform_point2(raster.size.as_dvec2() / 2.0);
            let metres = self.ground_metres(transform.matrix2, middle, &mut raster.notes);
            let axes = DMat2::from_diagonal(metres) * transform.matrix2;
            let is_valid =
                [axes.x_axis, axes.y_axis].iter().all(|axis| VALID_CELL_SIZES.contains(&axis.length()));
            raster.axes = (is_valid && axes.determinant().is_normal()).then_some(axes);
        }
        self.apply_heights(raster);
    }

    /// The metres in a unit east and a unit north, at the raster's `middle`.
    fn ground_metres(&self, axes: DMat2, middle: DVec2, notes: &mut Vec<ImportNote>) -> DVec2 {
        let mut add_note = |text: String| notes.push(ImportNote::with_option(CELL, text));
        // No real DEM has cells under 2 cm and also lies this near its origin, so these must be degrees.
        let seems_degrees = axes.x_axis.length().max(axes.y_axis.length()) < 0.02
            && middle.abs().cmplt(DVec2::new(360.0, 90.0)).all();
        let guess = if seems_degrees { HorizontalCrs::DEGREES } else { HorizontalCrs::plane(1.0) };
        if seems_degrees && self.crs.horizontal.is_none() {
            add_note(format!("Its cell size is assumed to be in degrees, at latitude {:.1}", middle.y));
        }
        match *self.crs.horizontal.as_ref().unwrap_or(&guess) {
            HorizontalCrs::Geographic { radians, ellipsoid } => {
                crs::metres_per_angular_unit(radians, ellipsoid, middle.y).unwrap_or_else(|| {
                    add_note(
                        "It is said to be in degrees, but lies beyond the pole, so metres are assumed".into(),
                    );
                    DVec2::ONE
                })
            }
            HorizontalCrs::Projected { metres, stretch: None } => DVec2::splat(metres),
            HorizontalCrs::Projected { metres, stretch: Some(ref stretch) } => {
                let name = stretch.name;
                let scale = stretch.ground_scale(middle * metres);
                match scale.map(|scale| scale.x.recip()) {
                    Some(factor) if (factor - 1.0).abs() < 0.01 => {}
                    Some(factor) => add_note(format!(
                        "Its {name} projection shows it {factor:.2} times as wide as it is, which is corrected"
                    )),
                    None => add_note(format!(
                        "Its {name} projection stretches it, by a factor that could not be found"
                    )),
                }
                scale.unwrap_or(DVec2::ONE) * metres
            }
        }
    }

    /// The vertical unit in metres, and any warning. It is the band's unit, or else the vertical CRS's, or else the
    /// horizontal one.
    fn vertical_unit(&self) -> (f64, Option<String>) {
        let name =
            |metres: f64| Unit::of(metres).map_or(format!("units of {metres} m"), |unit| unit.name().into());
        let name = |metres: f64| name(metres).to_lowercase().replace("us ", "US ");
        let crs_unit = self.crs.vertical.map(|vertical| vertical.metres).filter(|metres| metres.is_normal());
        let cell_unit = match self.crs.horizontal {
            // Heights are never in a grid's kilometres or chains.
            Some(HorizontalCrs::Projected { metres, .. }) if (0.3..0.31).contains(&metres) => metres,
            _ => 1.0,
        };
        let assumed = crs_unit.unwrap_or(cell_unit);
        match self.unit.as_deref().map(|text| (text, unit::metres_of_name(text))) {
            Some((_, Some(metres))) => {
                let other = crs_unit.filter(|other| (other / metres - 1.0).abs() > 1e-3).map(name);
                let message = |other| {
                    format!(
                        "Its heights are taken in its band's {}, though its vertical system has {other}",
                        name(metres)
                    )
                };
                (metres, other.map(message))
            }
            Some((text, None)) => (
                assumed,
                Some(format!("Its unit {text:?} is no known length, so {} are assumed", name(assumed))),
            ),
            None => {
                let message = "Its cells are in feet, so its heights are assumed to be too";
                (assumed, (crs_unit.is_none() && assumed != 1.0).then(|| message.into()))
            }
        }
    }

    fn apply_heights(&self, raster: &mut Raster) {
        let band_scale = HeightScale {
            factor: self.scale.filter(|scale| scale.is_normal()).unwrap_or(1.0),
            offset: self.offset.filter(|offset| offset.is_finite()).unwrap_or(0.0),
        };
        let is_described = self.transform.is_some() || self.unit.is_some();
        if raster.scale.is_none() && band_scale == HeightScale::METRES && !is_described {
            return;
        }
        let (unit, warning) = self.vertical_unit();
        // An image with a sidecar may be a DEM, or may have been stretched from black to white.
        if raster.scale.is_none() && band_scale == HeightScale::METRES {
            if raster.full_scale == 1.0 {
                let (min, max) = raster.range();
                if Raster::is_normalised_range(min, max) {
                    return;
                }
            } else {
                // White may mark voids.
                let values = raster.visible(0).filter(|&value| f64::from(value) < raster.full_scale);
                let max = f64::from(values.fold(0.0, f32::max)) * unit;
                if raster.full_scale <= 255.0
                    || raster.colour_channels() > 1
                    || max == 0.0
                    || max > HIGHEST_LAND
                {
                    return;
                }
                let assumed =
                    "Its values are low enough to be heights, and are taken as those, not as greyscale";
                raster.notes.push(ImportNote::with_option(HEIGHTS, assumed));
            }
        }
        if let Some(warning) = warning {
            raster.notes.push(ImportNote::with_option(VERTICAL_UNIT, warning));
        }
        let mut scale = band_scale.times(unit);
        // Many files with a depth axis hold elevations all the same, and those are negative.
        if self.crs.vertical.is_some_and(|vertical| vertical.is_depth)
            && raster
                .channel(0)
                .map(|value| scale.to_metres(value))
                .filter(|depth| depth.abs() < 12e3)
                .sum::<f64>()
                > 0.0
        {
            raster.notes.push(ImportNote::new("It holds depths, which become heights below 0"));
            scale = scale.times(-1.0);
        }
        raster.scale = Some(scale);
        raster.unit = unit;
    }
}

impl Raster {
    /// Whether floats in this range are normalised instead of metres. Erosion and filters overshoot 0 to 1 a little.
    pub(in crate::formats) fn is_normalised_range(min: f32, max: f32) -> bool {
        min >= -0.25 && max <= 1.25
    }
}
