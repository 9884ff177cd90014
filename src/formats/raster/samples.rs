//! A file's raw sample values, before they are interpreted as heights or weights.

use std::io::Read;

use exr::prelude::f16;
use glam::USizeVec2;

use super::{ByteOrder, HeightScale, Raster, check_size, damaged};
use crate::error::{Error, Result, ensure};

/// Samples kept in the file's own width, since a large heightmap dominates an import's memory use.
#[derive(Clone)]
pub(in crate::formats) enum SampleBuffer {
    U8(Vec<u8>),
    U16(Vec<u16>),
    /// Voids are NaN.
    F32(Vec<f32>),
}

impl SampleBuffer {
    pub fn len(&self) -> usize {
        match self {
            Self::U8(values) => values.len(),
            Self::U16(values) => values.len(),
            Self::F32(values) => values.len(),
        }
    }

    pub fn at(&self, index: usize) -> f32 {
        match self {
            Self::U8(values) => values[index].into(),
            Self::U16(values) => values[index].into(),
            Self::F32(values) => values[index],
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = f32> {
        (0..self.len()).map(|index| self.at(index))
    }

    /// Collects values into a new buffer of the same type as this one.
    pub fn collect_same_type(&self, values: impl Iterator<Item = f32>) -> Self {
        match self {
            Self::U8(_) => Self::U8(values.map(|value| (value + 0.5) as u8).collect()),
            Self::U16(_) => Self::U16(values.map(|value| (value + 0.5) as u16).collect()),
            Self::F32(_) => Self::F32(values.collect()),
        }
    }

    /// The minimum and maximum, ignoring voids.
    pub fn range(&self) -> (f32, f32) {
        if let Self::U16(words) = self {
            let (min, max) =
                words.iter().fold((u16::MAX, 0), |(low, high), &word| (low.min(word), high.max(word)));
            return (min.into(), max.into());
        }
        self.iter().fold((f32::MAX, f32::MIN), |(min, max), value| (min.min(value), max.max(value)))
    }
}

pub(super) fn out_of_memory(bytes: usize) -> Error {
    Error::new(format_args!("there is no memory for its {} MB of samples", bytes >> 20))
}

/// Reserves memory without touching it, so a header that overstates its size costs nothing.
fn try_with_capacity<T>(count: usize) -> Result<Vec<T>> {
    let mut buffer = Vec::new();
    buffer.try_reserve_exact(count).map_err(|_| out_of_memory(count * size_of::<T>()))?;
    Ok(buffer)
}

/// Like [`try_with_capacity`], but zeroed, for a decoder that writes in any order.
pub(super) fn try_zeroed<T: bytemuck::Zeroable>(count: usize) -> Result<Vec<T>> {
    bytemuck::allocation::try_zeroed_vec(count).map_err(|()| out_of_memory(count * size_of::<T>()))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NumberKind {
    Unsigned,
    Signed,
    Float,
}

/// How a file stores one sample.
#[derive(Clone, Copy, Debug)]
pub(super) struct SampleFormat {
    number: NumberKind,
    pub bytes: usize,
    order: ByteOrder,
}

impl SampleFormat {
    pub fn new(number: NumberKind, bits: usize, order: ByteOrder) -> Result<Self> {
        let min = if number == NumberKind::Float { 16 } else { 8 };
        ensure!(
            bits.is_power_of_two() && (min..=64).contains(&bits),
            "its samples have {bits} bits, not 8, 16, 32 or 64"
        );
        Ok(Self { number, bytes: bits / 8, order })
    }

    fn bits(self, bytes: &[u8]) -> u64 {
        let join = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        match self.order {
            ByteOrder::Big => bytes.iter().fold(0, join),
            ByteOrder::Little => bytes.iter().rfold(0, join),
        }
    }

    pub fn value(self, bytes: &[u8]) -> f32 {
        let bits = self.bits(bytes);
        let unused_bits = 64 - 8 * self.bytes;
        match (self.number, self.bytes) {
            (NumberKind::Unsigned, _) => bits as f32,
            (NumberKind::Signed, _) => ((bits << unused_bits).cast_signed() >> unused_bits) as f32,
            (NumberKind::Float, 2) => f16::from_bits(bits as u16).to_f32(),
            (NumberKind::Float, 4) => f32::from_bits(bits as u32),
            (NumberKind::Float, _) => f64::from_bits(bits) as f32,
        }
    }

    /// An empty raster with capacity for its samples. Signed integers are heights, since no image uses them.
    pub fn allocate_raster(self, size: USizeVec2, channels: usize) -> Result<Raster> {
        let count = size.element_product() * channels;
        let is_narrow = self.number == NumberKind::Unsigned && self.bytes <= 2;
        check_size(size, channels * if is_narrow { self.bytes } else { size_of::<f32>() })?;
        let values = match self.bytes {
            1 if is_narrow => SampleBuffer::U8(try_with_capacity(count)?),
            2 if is_narrow => SampleBuffer::U16(try_with_capacity(count)?),
            _ => SampleBuffer::F32(try_with_capacity(count)?),
        };
        let largest = u64::MAX >> (64 - 8 * self.bytes);
        let (full_scale, scale) = match self.number {
            NumberKind::Unsigned => (largest as f64, None),
            NumberKind::Signed => ((largest / 2) as f64, Some(HeightScale::METRES)),
            NumberKind::Float => (1.0, None),
        };
        Ok(Raster { full_scale, scale, ..Raster::new(size, values) })
    }

    pub fn append<'a>(self, samples: impl Iterator<Item = &'a [u8]>, values: &mut SampleBuffer) {
        match values {
            SampleBuffer::U8(values) => values.extend(samples.map(|bytes| bytes[0])),
            SampleBuffer::U16(values) => values.extend(samples.map(|bytes| self.bits(bytes) as u16)),
            SampleBuffer::F32(values) => values.extend(samples.map(|bytes| self.value(bytes))),
        }
    }

    /// Reads a single channel with no padding between rows.
    pub fn read(self, size: USizeVec2, mut file: impl Read) -> Result<Raster> {
        check_size(size, self.bytes)?;
        let mut raster = self.allocate_raster(size, 1)?;
        let mut row = vec![0; size.x * self.bytes];
        for _ in 0..size.y {
            file.read_exact(&mut row).map_err(damaged)?;
            self.append(row.chunks_exact(self.bytes), &mut raster.values);
        }
        Ok(raster)
    }
}
