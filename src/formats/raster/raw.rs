//! Reads headerless RAW files, whose size, depth and byte order have to be inferred.

use std::fmt::{self, Display};

use glam::{USizeVec2, UVec2};

use super::samples::{NumberKind, SampleFormat};
use super::{ByteOrder, DecodedRaster, MAX_SIDE, RasterInput, RasterMetadata, RasterOptions, check_size};
use crate::error::{Error, Result};
use crate::formats::ImportNote;
use crate::formats::note::{BYTE_ORDER, RAW_SIZE};

/// The number of bytes from a file's middle that are used to guess its layout.
const EXCERPT_BYTES: u64 = 1 << 20;
/// A smaller file may by chance look smoother in the wrong byte order.
const MIN_BYTES_TO_GUESS_ORDER: usize = 512;
const CANDIDATES_PER_DEPTH: usize = 3;
/// The maximum ratio of a candidate layout's longer side to its shorter.
const MAX_ASPECT_RATIO: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RawDepth {
    U8 = 1,
    U16 = 2,
    F32 = 4,
}

impl RawDepth {
    /// Every depth, the most likely first.
    const BY_LIKELIHOOD: [Self; 3] = [Self::U16, Self::F32, Self::U8];

    pub fn bytes(self) -> usize {
        self as usize
    }

    fn bits(self) -> usize {
        8 * self.bytes()
    }

    fn sample(self, order: ByteOrder) -> Result<SampleFormat> {
        SampleFormat::new(
            if self == Self::F32 { NumberKind::Float } else { NumberKind::Unsigned },
            self.bits(),
            order,
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RawLayout {
    pub size: USizeVec2,
    pub depth: RawDepth,
}

impl Display for RawLayout {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}x{} at {} bits", self.size.x, self.size.y, self.depth.bits())
    }
}

/// Bytes from the middle of a file, since its edges are often flat sea.
struct Excerpt(Vec<u8>);

impl Excerpt {
    fn of(input: &mut RasterInput) -> Result<Self> {
        let mut bytes = vec![0; input.length.min(EXCERPT_BYTES) as usize];
        let start = (input.length - bytes.len() as u64) / 8 * 4;
        input.read_at(start, &mut bytes).and_then(|()| input.stream.rewind()).map_err(super::damaged)?;
        Ok(Self(bytes))
    }

    fn values(&self, depth: RawDepth, order: ByteOrder) -> Result<Vec<f32>> {
        let sample = depth.sample(order)?;
        Ok(self.0.chunks_exact(depth.bytes()).map(|bytes| sample.value(bytes)).collect())
    }

    /// Assumes little-endian, unless the data is far smoother as big-endian.
    fn likely_order(&self, depth: RawDepth) -> Result<ByteOrder> {
        let noise = |order| {
            let values = self.values(depth, order)?;
            // Round floats have empty low bytes, and so look smooth when swapped; but then they are also tiny.
            let odd = values.iter().filter(|value| **value != 0.0 && !(1e-9..1e9).contains(&value.abs()));
            Ok::<_, Error>(if depth == RawDepth::F32 { odd.count() as f64 } else { roughness(&values, 1) })
        };
        // 8-bit data in the high byte looks smoother when swapped, but is valid as it is.
        let has_both_bytes =
            self.0.iter().step_by(2).any(|&byte| byte != 0) && self.0.len() >= MIN_BYTES_TO_GUESS_ORDER;
        let may_be_big = depth == RawDepth::F32 || has_both_bytes;
        let (big, little) = (noise(ByteOrder::Big)?, noise(ByteOrder::Little)?);
        Ok(if may_be_big && little > 4.0 * big { ByteOrder::Big } else { ByteOrder::Little })
    }

    fn likely_values(&self, depth: RawDepth) -> Result<Vec<f32>> {
        self.values(depth, self.likely_order(depth)?)
    }
}

/// The mean difference between values `stride` apart. Terrain changes little from one row to the next.
fn roughness(values: &[f32], stride: usize) -> f64 {
    let steps =
        values.iter().zip(values.iter().skip(stride)).map(|(one, next)| f64::from((one - next).abs()));
    steps.filter(|step| *step < 1e6).sum::<f64>() / values.len().saturating_sub(stride).max(1) as f64
}

/// The layouts that match the file's length exactly, sorted by smoothness and then by squareness.
fn fitting_layouts(length: u64, depth: RawDepth, excerpt: &Excerpt) -> Result<Vec<RawLayout>> {
    let count = length as usize / depth.bytes();
    let values = excerpt.likely_values(depth)?;
    let sizes = (2..=MAX_SIDE).map(|columns| USizeVec2::new(columns, count / columns)).filter(|size| {
        (size.element_product() * depth.bytes()) as u64 == length
            && (2..=MAX_SIDE).contains(&size.y)
            && size.max_element() <= MAX_ASPECT_RATIO * size.min_element()
    });
    let mut sizes = Vec::from_iter(sizes.map(|size| (roughness(&values, size.x), size)));
    sizes.sort_by(|one, other| {
        one.0.total_cmp(&other.0).then(one.1.max_element().cmp(&other.1.max_element()))
    });
    Ok(sizes.into_iter().take(CANDIDATES_PER_DEPTH).map(|(_, size)| RawLayout { size, depth }).collect())
}

/// The likely layouts of a file at this depth, or at any depth if `None`.
pub(crate) fn candidate_layouts(depth: Option<RawDepth>, input: &mut RasterInput) -> Result<Vec<RawLayout>> {
    let excerpt = Excerpt::of(input)?;
    let depths =
        RawDepth::BY_LIKELIHOOD.into_iter().filter(|other| depth.is_none_or(|depth| depth == *other));
    Ok(depths
        .map(|depth| fitting_layouts(input.length, depth, &excerpt))
        .collect::<Result<Vec<_>>>()?
        .concat())
}

fn size_error(cause: &str, depth: Option<RawDepth>, input: &mut RasterInput) -> Result<Error> {
    let (same_depth, others): (Vec<RawLayout>, _) = candidate_layouts(None, input)?
        .into_iter()
        .partition(|candidate| depth.is_none_or(|depth| depth == candidate.depth));
    let list =
        |candidates: &[RawLayout]| Vec::from_iter(candidates.iter().map(RawLayout::to_string)).join(", ");
    Ok(Error::with_flag_hints(|flag| {
        let mut message = format!("{cause}. Unless it is truncated, give its size{}", flag(RAW_SIZE));
        if !same_depth.is_empty() {
            message += &format!(". These would fit: {}", list(&same_depth));
        }
        if !others.is_empty() {
            message += &format!(". Renamed to .raw, it could be {}", list(&others));
        }
        message
    }))
}

fn layout(depth: Option<RawDepth>, input: &mut RasterInput, given: Option<(u32, u32)>) -> Result<RawLayout> {
    let length = input.length;
    let depths = match depth {
        Some(depth) => &[depth][..],
        // An 8-bit square of even side is also a square of floats, and a truncated 16-bit file may be one too.
        None if given.is_none() && length.is_multiple_of(2) => &[RawDepth::U16],
        None => &RawDepth::BY_LIKELIHOOD,
    };
    let given = given.map(|size| UVec2::from(size).as_usizevec2());
    if let Some(size) = given {
        check_size(size, 1)?;
    }
    let square = |depth: RawDepth| USizeVec2::splat((length as usize / depth.bytes()).isqrt());
    let mut layouts = depths.iter().map(|&depth| RawLayout { size: given.unwrap_or(square(depth)), depth });
    if let Some(found) = layouts
        .find(|candidate| (candidate.size.element_product() * candidate.depth.bytes()) as u64 == length)
    {
        return Ok(found);
    }
    let bits = depths[0].bits();
    let cause = match given {
        None => format!("its {length} bytes are not a square of {bits}-bit samples"),
        Some(USizeVec2 { x, y }) => {
            format!("it has {length} bytes, but {x}×{y} samples of {bits} bits take {}", x * y * bits / 8)
        }
    };
    Err(size_error(&cause, depth, input)?)
}

pub(super) fn decode(
    depth: Option<RawDepth>,
    mut input: RasterInput,
    options: RasterOptions,
) -> Result<DecodedRaster> {
    let RawLayout { size, depth } = layout(depth, &mut input, options.raw_size)?;
    let excerpt = Excerpt::of(&mut input)?;
    let length = input.length;
    let order = options.byte_order.map_or_else(|| excerpt.likely_order(depth), Ok)?;
    let mut raster = depth.sample(order)?.read(size, input.stream)?;
    if options.raw_size.is_none() {
        let mut assumed =
            format!("It is assumed to be {}×{} samples of {} bits", size.x, size.y, depth.bits());
        let values = excerpt.likely_values(depth)?;
        let is_better =
            |other: &&RawLayout| 4.0 * roughness(&values, other.size.x) < roughness(&values, size.x);
        if let Some(better) = fitting_layouts(length, depth, &excerpt)?.first().filter(is_better) {
            assumed += &format!(", but its rows join far better as {better}");
        }
        raster.notes.push(ImportNote::with_option(RAW_SIZE, assumed));
    }
    if options.byte_order.is_none() && depth != RawDepth::U8 {
        let text = if order == ByteOrder::Big {
            "It is read as big-endian, since as little-endian it would be noise"
        } else {
            "It is read as little-endian"
        };
        raster.notes.push(ImportNote::with_option(BYTE_ORDER, text));
        raster.assumed_order = Some(order);
    }
    Ok((raster, RasterMetadata::default()))
}
