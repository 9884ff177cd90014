//! TIFF, and what GeoTIFF's and GDAL's tags say of its cells and heights.

use std::io::{BufRead, Seek};

use glam::{DVec2, UVec2};
use tiff::TiffError;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

use super::raster::{Codes, Raster, Scale, check_size, damaged};
use super::relief::{CELL, HEIGHTS};
use super::{Note, geo};
use crate::error::{Error, Result, ensure};

const GDAL_METADATA: Tag = Tag::Unknown(42112);
const MODEL_TYPE: u16 = 1024;
const GEOGRAPHIC: u16 = 2;
const PROJECTION: u16 = 3072;
const WEB_MERCATOR: u16 = 3857;
const LINEAR_UNIT: u16 = 3076;
const VERTICAL_UNIT: u16 = 4099;
const FOOT: f64 = 0.3048;
const SURVEY_FOOT: f64 = 1200.0 / 3937.0;

fn unreadable(cause: TiffError) -> Error {
    match cause {
        TiffError::UnsupportedError(cause) => Error::new(format_args!(
            "this kind of TIFF cannot be read ({cause}); save it uncompressed, or with LZW or deflate"
        )),
        cause => damaged(cause),
    }
}

pub(super) fn decode(file: impl BufRead + Seek) -> Result<Raster> {
    let mut limits = Limits::default();
    // `check_size` is the limit on these.
    (limits.decoding_buffer_size, limits.intermediate_buffer_size) = (usize::MAX, usize::MAX);
    let mut decoder = Decoder::new(file).map_err(unreadable)?;
    let size = UVec2::from(decoder.dimensions().map_err(unreadable)?).as_usizevec2();
    let colour = decoder.colortype().map_err(unreadable)?;
    check_size(size, usize::from(colour.num_samples()) * usize::from(colour.bit_depth()).div_ceil(8))?;
    let bits = colour.bit_depth();
    ensure!(bits.is_multiple_of(8), "its samples have {bits} bits, not 8, 16, 32 or 64");
    // The decoder would take the file's header for the blocks that are left out.
    let is_sparse = [Tag::StripByteCounts, Tag::TileByteCounts].into_iter().any(|tag| {
        decoder
            .find_tag_unsigned_vec::<u64>(tag)
            .is_ok_and(|counts| counts.is_some_and(|counts| counts.contains(&0)))
    });
    ensure!(!is_sparse, "it is a sparse TIFF, which leaves out blocks; save it with all of them");
    let tags = Tags::of(&mut decoder);

    fn reals<T>(codes: Vec<T>, real: impl Fn(T) -> f32) -> Codes {
        Codes::Real(codes.into_iter().map(real).collect())
    }
    let signed = |codes, full| Raster { full, scale: Some(Scale::METRES), ..Raster::new(size, codes) };
    let mut raster = match decoder.with_limits(limits).read_image().map_err(unreadable)? {
        DecodingResult::U8(codes) => Raster::new(size, Codes::Byte(codes)),
        DecodingResult::U16(codes) => Raster::new(size, Codes::Word(codes)),
        DecodingResult::U32(codes) => {
            Raster { full: u32::MAX.into(), ..Raster::new(size, reals(codes, |code| code as f32)) }
        }
        DecodingResult::U64(codes) => signed(reals(codes, |code| code as f32), u64::MAX as f64),
        DecodingResult::I8(codes) => signed(reals(codes, f32::from), i8::MAX.into()),
        DecodingResult::I16(codes) => signed(reals(codes, f32::from), i16::MAX.into()),
        DecodingResult::I32(codes) => signed(reals(codes, |code| code as f32), i32::MAX.into()),
        DecodingResult::I64(codes) => signed(reals(codes, |code| code as f32), i64::MAX as f64),
        DecodingResult::F16(codes) => Raster::new(size, reals(codes, f32::from)),
        DecodingResult::F32(codes) => Raster::new(size, Codes::Real(codes)),
        DecodingResult::F64(codes) => Raster::new(size, reals(codes, |code| code as f32)),
    };
    tags.apply(&mut raster);
    Ok(raster)
}

struct Tags {
    /// Where the first sample lies, and the way to the next column and row.
    frame: Option<[DVec2; 3]>,
    keys: Vec<u16>,
    citation: String,
    metadata: String,
    no_data: Option<f64>,
}

impl Tags {
    fn of(decoder: &mut Decoder<impl BufRead + Seek>) -> Self {
        let [scale, tie, matrix] =
            [Tag::ModelPixelScaleTag, Tag::ModelTiepointTag, Tag::ModelTransformationTag]
                .map(|tag| decoder.get_tag_f64_vec(tag).unwrap_or_default());
        let frame = match (&scale[..], &tie[..], &matrix[..]) {
            (&[east, south, ..], &[column, row, _, x, y, ..], _) => {
                Some([(x - column * east, y + row * south), (east, 0.0), (0.0, -south)])
            }
            (&[east, south, ..], ..) => Some([(0.0, 0.0), (east, 0.0), (0.0, -south)]),
            (.., &[xx, yx, _, x, xy, yy, _, y, ..]) => Some([(x, y), (xx, xy), (yx, yy)]),
            _ => None,
        };
        let [citation, metadata, no_data] = [Tag::GeoAsciiParamsTag, GDAL_METADATA, Tag::GdalNodata]
            .map(|tag| decoder.get_tag_ascii_string(tag).unwrap_or_default());
        Self {
            frame: frame.map(|frame| frame.map(DVec2::from)),
            keys: decoder.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default(),
            citation,
            metadata,
            no_data: no_data.trim().replace(',', ".").parse().ok().filter(|value: &f64| value.is_finite()),
        }
    }

    fn key(&self, key: u16) -> Option<u16> {
        self.keys.as_chunks::<4>().0.iter().skip(1).find(|entry| entry[..2] == [key, 0]).map(|entry| entry[3])
    }

    /// In metres.
    fn unit(&self, key: u16) -> Option<f64> {
        match self.key(key)? {
            9001 => Some(1.0),
            9002 => Some(FOOT),
            9003 => Some(SURVEY_FOOT),
            _ => None,
        }
    }

    /// What GDAL notes of the first band.
    fn item(&self, role: &str) -> Option<String> {
        let metadata = roxmltree::Document::parse(&self.metadata).ok()?;
        let item = metadata.descendants().find(|item| item.attribute("role") == Some(role))?;
        Some(item.text()?.trim().to_lowercase())
    }

    /// The length of the map's unit, which newer files give only in the projection's name.
    fn linear_unit(&self) -> f64 {
        let named = [("(ftUS)", SURVEY_FOOT), ("(ft)", FOOT)];
        let named = named.into_iter().find(|(name, _)| self.citation.contains(name));
        self.unit(LINEAR_UNIT).or(named.map(|(_, metres)| metres)).unwrap_or(1.0)
    }

    fn apply(&self, raster: &mut Raster) {
        if let Some(no_data) = self.no_data {
            raster.mark_voids(no_data);
        }
        let [each, zero] = ["scale", "offset"].map(|role| self.item(role)?.parse::<f64>().ok());
        if self.frame.is_some() || each.is_some() || zero.is_some() {
            let unit = self.height_unit(&mut raster.notes);
            raster.scale = Some(Scale { each: unit * each.unwrap_or(1.0), zero: unit * zero.unwrap_or(0.0) });
        }
        if let Some(frame) = self.frame {
            self.place(frame, raster);
        }
    }

    fn height_unit(&self, notes: &mut Vec<Note>) -> f64 {
        let is_feet = |name: String| ["ft", "foot", "feet"].iter().any(|word| name.contains(word));
        let named = self.item("unittype").map(|name| if is_feet(name) { FOOT } else { 1.0 });
        self.unit(VERTICAL_UNIT).or(named).unwrap_or_else(|| {
            if self.linear_unit() != 1.0 {
                let assumed = "Its cells are in feet, so its heights are assumed to be too";
                notes.push(Note::settled_by(HEIGHTS, assumed));
            }
            self.linear_unit()
        })
    }

    fn place(&self, [first, across, down]: [DVec2; 3], raster: &mut Raster) {
        let half = raster.size.as_dvec2() / 2.0;
        let (cell, middle) =
            (DVec2::new(across.length(), down.length()), first + across * half.x + down * half.y);
        let cell = match self.key(MODEL_TYPE) {
            Some(GEOGRAPHIC) => geo::metres(cell, middle.y),
            None => geo::guess_cell(cell, middle, &mut raster.notes),
            Some(_) => cell * self.linear_unit(),
        };
        raster.cell = (cell.is_finite() && cell.min_element() > 0.0).then_some(cell);
        if self.key(PROJECTION) == Some(WEB_MERCATOR) {
            let true_cell = cell.x / libm::cosh(middle.y / 6_378_137.0);
            let stretched = format!("Web Mercator stretches it: on the ground a cell is {true_cell:.2} m");
            raster.notes.push(Note::settled_by(CELL, stretched));
        }
        if down.y > 0.0 {
            let row = raster.size.x * raster.channels();
            let rows = (0..raster.size.y).rev().flat_map(|y| y * row..(y + 1) * row);
            raster.codes = raster.codes.like(rows.map(|index| raster.codes.at(index)));
        }
    }
}
