//! Reads a TIFF's georeferencing and height scale from GeoTIFF keys and GDAL's tags.

use glam::{DAffine2, DVec2};
use tiff_reader::Ifd;

use super::crs::{Crs, Ellipsoid, HorizontalCrs, VerticalCrs};
use super::esri::number;
use super::xml::parse_xml;
use super::{RasterMetadata, unit};
use crate::formats::ImportNote;
use crate::formats::note::CELL;

const PIXEL_SCALE: u16 = 33550;
const TIE_POINTS: u16 = 33922;
const TRANSFORMATION: u16 = 34264;
const KEY_DIRECTORY: u16 = 34735;
const KEY_NUMBERS: u16 = 34736;
const KEY_TEXTS: u16 = 34737;
const GDAL_METADATA: u16 = 42112;
const GDAL_NO_DATA: u16 = 42113;

/// The keys of OGC GeoTIFF 1.1.
mod key {
    pub const MODEL_TYPE: u16 = 1024;
    pub const CITATION: u16 = 1026;
    pub const GEODETIC_CRS: u16 = 2048;
    pub const ANGULAR_UNIT: u16 = 2054;
    pub const SEMI_MAJOR_AXIS: u16 = 2057;
    pub const SEMI_MINOR_AXIS: u16 = 2058;
    pub const INVERSE_FLATTENING: u16 = 2059;
    pub const PROJECTED_CRS: u16 = 3072;
    pub const PROJECTED_CITATION: u16 = 3073;
    pub const METHOD: u16 = 3075;
    pub const LINEAR_UNIT: u16 = 3076;
    pub const LINEAR_UNIT_SIZE: u16 = 3077;
    pub const STANDARD_PARALLEL: u16 = 3078;
    pub const FALSE_EASTING: u16 = 3082;
    pub const FALSE_NORTHING: u16 = 3083;
    pub const CENTRE_LATITUDE: u16 = 3089;
    pub const SCALE_AT_ORIGIN: u16 = 3092;
    pub const VERTICAL_CRS: u16 = 4096;
    pub const VERTICAL_CITATION: u16 = 4097;
    pub const VERTICAL_UNIT: u16 = 4099;
}

const PROJECTED: u16 = 1;
const GEOGRAPHIC: u16 = 2;
const USER_DEFINED: u16 = 32767;
const MERCATOR: u16 = 7;
const EQUIRECTANGULAR: u16 = 17;

/// One item of GDAL's per-band metadata.
struct GdalMetadataItem {
    band: usize,
    role: String,
    text: String,
}

pub(super) struct GeoTiffTags<'a> {
    image: &'a Ifd,
    items: Vec<GdalMetadataItem>,
}

fn text_in(image: &Ifd, tag: u16) -> &str {
    image.tag(tag).and_then(|tag| tag.value.as_str()).unwrap_or_default().trim_end_matches('\0')
}

impl<'a> GeoTiffTags<'a> {
    pub fn of(image: &'a Ifd) -> Self {
        let item = |node: roxmltree::Node| {
            Some(GdalMetadataItem {
                band: node.attribute("sample").unwrap_or("0").parse().ok()?,
                role: node.attribute("role").or(node.attribute("name"))?.to_lowercase(),
                text: node.text()?.trim().into(),
            })
        };
        let xml = parse_xml(text_in(image, GDAL_METADATA));
        Self { image, items: xml.map_or(Vec::new(), |xml| xml.descendants().filter_map(item).collect()) }
    }

    fn numbers(&self, tag: u16) -> Vec<f64> {
        self.image.tag(tag).and_then(|tag| tag.value.as_f64_vec()).unwrap_or_default()
    }

    /// A key's directory entry: the tag that holds its value, the count, and the value or its offset in that tag.
    fn entry(&self, key: u16) -> Option<[u16; 3]> {
        let directory = self.image.tag(KEY_DIRECTORY)?.value.as_u16_slice()?;
        let [_, rest @ ..] = directory.as_chunks::<4>().0.iter().skip(1).find(|entry| entry[0] == key)?;
        Some(*rest)
    }

    fn code(&self, key: u16) -> Option<u16> {
        self.entry(key).filter(|&[tag, _, code]| tag == 0 && code != 0).map(|[.., code]| code)
    }

    fn number(&self, key: u16) -> Option<f64> {
        let [.., index] = self.entry(key).filter(|entry| entry[0] == KEY_NUMBERS)?;
        self.numbers(KEY_NUMBERS).get(usize::from(index)).copied().filter(|number| number.is_finite())
    }

    fn text(&self, key: u16) -> Option<&str> {
        let [_, count, start] = self.entry(key).filter(|entry| entry[0] == KEY_TEXTS)?.map(usize::from);
        let rest = text_in(self.image, KEY_TEXTS).get(start..)?;
        Some(rest.get(..count).unwrap_or(rest).trim_end_matches('|'))
    }

    fn item(&self, band: usize, role: &str) -> Option<&str> {
        let item = self.items.iter().find(|item| item.band == band && item.role == role)?;
        Some(item.text.as_str()).filter(|text| !text.is_empty())
    }

    pub fn description(&self, band: usize) -> Option<String> {
        self.item(band, "description").map(Into::into)
    }

    pub fn is_georeferenced(&self) -> bool {
        self.transform().is_some()
    }

    fn transform(&self) -> Option<DAffine2> {
        let [scale, tie, matrix] = [PIXEL_SCALE, TIE_POINTS, TRANSFORMATION].map(|tag| self.numbers(tag));
        let columns = match (&scale[..], &tie[..], &matrix[..]) {
            (&[east, south, ..], &[column, row, _, x, y, ..], _) => {
                [(east, 0.0), (0.0, -south), (x - column * east, y + row * south)]
            }
            (.., &[xx, yx, _, x, xy, yy, _, y, ..]) => [(xx, xy), (yx, yy), (x, y)],
            (&[east, south, ..], ..) => [(east, 0.0), (0.0, -south), (0.0, 0.0)],
            _ => return None,
        };
        let [across, down, corner] = columns.map(DVec2::from);
        Some(DAffine2::from_cols(across, down, corner))
    }

    fn epsg(&self, key: u16) -> Option<Crs> {
        Crs::from_epsg(self.code(key)?.into())
    }

    fn citations(&self) -> impl Iterator<Item = &str> {
        [key::PROJECTED_CITATION, key::CITATION].into_iter().filter_map(|key| self.text(key))
    }

    /// The CRS that ArcGIS writes into a citation when the keys cannot express it.
    fn esri(&self) -> Option<Crs> {
        self.citations().find_map(|citation| Crs::parse(citation.split_once("ESRI PE String = ")?.1))
    }

    fn ellipsoid(&self) -> Ellipsoid {
        let explicit = self.number(key::SEMI_MAJOR_AXIS).map(|semi_major| {
            let flattened =
                || Ellipsoid::flattened(semi_major, self.number(key::INVERSE_FLATTENING).unwrap_or(0.0));
            self.number(key::SEMI_MINOR_AXIS)
                .map_or_else(flattened, |semi_minor| Ellipsoid { semi_major, semi_minor })
        });
        let coded = || match self.epsg(key::GEODETIC_CRS)?.horizontal? {
            HorizontalCrs::Geographic { ellipsoid, .. } => Some(ellipsoid),
            HorizontalCrs::Projected { .. } => None,
        };
        explicit.or_else(coded).unwrap_or(Ellipsoid::WGS_84)
    }

    /// A user-defined projection, if it is cylindrical and so distorts the terrain's size.
    fn cylindrical_projection(&self, metres: f64) -> Option<HorizontalCrs> {
        let parallel = self.number(key::STANDARD_PARALLEL);
        let Ellipsoid { semi_major, semi_minor } = self.ellipsoid();
        let number = |key| self.number(key).unwrap_or(0.0);
        let method = match (self.code(key::METHOD)?, parallel) {
            (MERCATOR, Some(parallel)) => format!("merc +lat_ts={parallel}"),
            (MERCATOR, None) => format!("merc +k={}", self.number(key::SCALE_AT_ORIGIN).unwrap_or(1.0)),
            (EQUIRECTANGULAR, _) => {
                format!(
                    "eqc +lat_ts={} +lat_0={}",
                    number(key::STANDARD_PARALLEL),
                    number(key::CENTRE_LATITUDE)
                )
            }
            _ => return None,
        };
        let [east, north] = [key::FALSE_EASTING, key::FALSE_NORTHING].map(|key| number(key) * metres);
        let text = format!(
            "+proj={method} +x_0={east} +y_0={north} +a={semi_major} +b={semi_minor} +to_meter={metres}"
        );
        Crs::parse(&text)?.horizontal
    }

    fn horizontal(&self, notes: &mut Vec<ImportNote>) -> Option<HorizontalCrs> {
        let model = self.code(key::MODEL_TYPE);
        let code = self.code(key::PROJECTED_CRS);
        if model == Some(GEOGRAPHIC)
            || (model, code) == (None, None) && self.code(key::GEODETIC_CRS).is_some()
        {
            let coded = || match self.epsg(key::GEODETIC_CRS)?.horizontal? {
                HorizontalCrs::Geographic { radians, .. } => Some(radians),
                HorizontalCrs::Projected { .. } => None,
            };
            let radians = self.code(key::ANGULAR_UNIT).and_then(unit::radians_of_code).or_else(coded);
            let radians = radians.unwrap_or(1_f64.to_radians());
            return Some(HorizontalCrs::Geographic { radians, ellipsoid: self.ellipsoid() });
        }
        let stated = self.code(key::LINEAR_UNIT).and_then(unit::metres_of_code);
        let stated = stated.or(self.number(key::LINEAR_UNIT_SIZE).filter(|&metres| metres > 0.0));
        match self.epsg(key::PROJECTED_CRS).or_else(|| self.esri()).and_then(|crs| crs.horizontal) {
            // An explicit unit overrides that of the EPSG code.
            Some(HorizontalCrs::Projected { metres, stretch }) => {
                return Some(HorizontalCrs::Projected { metres: stated.unwrap_or(metres), stretch });
            }
            Some(geographic) => return Some(geographic),
            None => {}
        }
        let metres = stated.or_else(|| self.citations().find_map(unit::feet_mentioned));
        if let (None, Some(code)) = (metres, code.filter(|&code| code != USER_DEFINED)) {
            let assumed =
                format!("EPSG:{code} is not a known system, so its cells are assumed to be in metres");
            notes.push(ImportNote::with_option(CELL, assumed));
        }
        let metres = metres.or((model == Some(PROJECTED)).then_some(1.0))?;
        self.cylindrical_projection(metres).or(Some(HorizontalCrs::Projected { metres, stretch: None }))
    }

    fn vertical(&self) -> Option<VerticalCrs> {
        let coded =
            [key::VERTICAL_CRS, key::PROJECTED_CRS].into_iter().find_map(|key| self.epsg(key)?.vertical);
        let known = coded.or_else(|| self.esri()?.vertical);
        let metres = (self.code(key::VERTICAL_UNIT).and_then(unit::metres_of_code))
            .or(known.map(|known| known.metres))
            .or_else(|| unit::feet_mentioned(self.text(key::VERTICAL_CITATION)?))?;
        Some(VerticalCrs { metres, is_depth: known.is_some_and(|known| known.is_depth) })
    }

    /// With a vertical CRS, GDAL stores a band's scale and offset in the z of the pixel scale and tie point.
    fn scale_and_offset(&self) -> Option<(f64, f64)> {
        self.entry(key::VERTICAL_CRS).or(self.entry(key::VERTICAL_UNIT))?;
        match (&self.numbers(PIXEL_SCALE)[..], &self.numbers(TIE_POINTS)[..]) {
            (&[_, _, scale], &[_, _, value, _, _, height]) if scale != 0.0 => {
                Some((scale, height - value * scale))
            }
            _ => None,
        }
    }

    pub fn metadata(&self, band: usize, notes: &mut Vec<ImportNote>) -> RasterMetadata {
        let (scale, offset) = match ["scale", "offset"].map(|role| self.item(band, role).and_then(number)) {
            [None, None] => self.scale_and_offset().unzip(),
            [scale, offset] => (scale, offset),
        };
        RasterMetadata {
            band,
            transform: self.transform(),
            crs: Crs { horizontal: self.horizontal(notes), vertical: self.vertical() },
            no_data: number(text_in(self.image, GDAL_NO_DATA).trim()),
            scale,
            offset,
            // A band that came from NetCDF has `units`.
            unit: ["unittype", "units", "unit", "vertical_units"]
                .iter()
                .find_map(|role| self.item(band, role))
                .map(Into::into),
        }
    }
}
