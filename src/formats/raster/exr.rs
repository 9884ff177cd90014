//! OpenEXR, of any number of parts, layers and channels. Only the chosen channels are kept in memory.

use exr::block::reader::ChunksReader;
use exr::meta::attribute::SampleType;
use exr::meta::header::Header;
use exr::prelude::{Error as ExrError, Vec2, f16};
use glam::USizeVec2;

use super::input::needs_converting;
use super::samples::try_zeroed;
use super::{
    BandRequest, DecodedRaster, Raster, RasterInput, RasterMetadata, SampleBuffer, bands, check_size, damaged,
};
use crate::error::{Result, ensure};

/// Each channel's part, its index in that part, and its full name.
fn channels(headers: &[Header]) -> Vec<(usize, usize, String)> {
    let mut channels = Vec::new();
    for (part, header) in headers.iter().enumerate().filter(|(_, header)| !header.deep) {
        let layer = if headers.len() > 1 { header.own_attributes.layer_name.as_ref() } else { None };
        for (index, channel) in header.channels.list.iter().enumerate() {
            let channel_name = channel.name.to_string();
            let name = match layer {
                Some(layer) if !channel_name.contains('.') => format!("{layer}.{channel_name}"),
                _ => channel_name,
            };
            channels.push((part, index, name));
        }
    }
    channels
}

pub(super) fn decode(input: RasterInput, request: BandRequest) -> Result<DecodedRaster> {
    let convert_error = |cause| match cause {
        ExrError::NotSupported(_) => needs_converting(&input.path, cause),
        cause => damaged(cause),
    };
    let reader = exr::block::read(input.stream, false).map_err(convert_error)?;
    let all = channels(reader.headers());
    ensure!(!all.is_empty(), "it has no channel with a value for each pixel");
    let mut selection = bands::choose(all.iter().map(|(.., name)| name.clone()).collect(), request)?;
    let part = all[selection.kept[0]].0;
    selection.kept.retain(|&band| all[band].0 == part);
    let kept = Vec::from_iter(selection.kept.iter().map(|&band| all[band].1));
    let header = reader.headers()[part].clone();
    let size = USizeVec2::new(header.layer_size.0, header.layer_size.1);
    check_size(size, size_of::<f32>() * kept.len())?;
    let block = header.max_block_pixel_size();
    check_size(USizeVec2::new(block.0, block.1), header.channels.bytes_per_pixel)?;

    let chunks = reader.filter_chunks(false, |_, _, block| block.layer == part && block.level == Vec2(0, 0));
    let chunks = chunks.map_err(convert_error)?;
    let mut filled = 0;
    let mut samples = try_zeroed::<f32>(size.element_product() * kept.len())?;
    let decompressed = chunks.decompress_sequential(false, |_, block| {
        if block.index.layer != part {
            return Ok(());
        }
        for line in block.lines(&header.channels) {
            let Some(slot) = kept.iter().position(|&channel| channel == line.location.channel) else {
                continue;
            };
            let start = (line.location.position.1 * size.x + line.location.position.0) * kept.len() + slot;
            let row = samples.iter_mut().skip(start).step_by(kept.len());
            let values: Result<Vec<f32>, _> = match header.channels.list[line.location.channel].sample_type {
                SampleType::F16 => line.read_samples::<f16>().map(|value| value.map(f16::to_f32)).collect(),
                SampleType::F32 => line.read_samples::<f32>().collect(),
                SampleType::U32 => {
                    line.read_samples::<u32>().map(|value| value.map(|value| value as f32)).collect()
                }
            };
            filled += row.zip(values?).map(|(sample, value)| *sample = value).count();
        }
        Ok(())
    });
    decompressed.map_err(convert_error)?;
    ensure!(filled == samples.len(), "it is truncated: it has {filled} of its {} values", samples.len());
    let mut raster = Raster::new(size, SampleBuffer::F32(samples));
    selection.apply_to(&mut raster);
    Ok((raster, RasterMetadata::default()))
}
