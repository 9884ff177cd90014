//! OpenEXR, in halves or floats.

use std::io::{BufRead, Seek};

use exr::meta::MetaData;
use exr::prelude::{ReadChannels, ReadLayers};
use glam::USizeVec2;

use super::raster::{Codes, Raster, check_size, damaged};
use crate::error::{Result, ensure};

pub(super) fn decode(mut file: impl BufRead + Seek) -> Result<Raster> {
    for header in MetaData::read_from_buffered(&mut file, false).map_err(damaged)?.headers {
        let size = USizeVec2::new(header.layer_size.0, header.layer_size.1);
        check_size(size, size_of::<f32>() * header.channels.list.len())?;
    }
    file.rewind().map_err(damaged)?;
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
    let layer = reader.first_valid_layer().all_attributes().from_buffered(file).map_err(damaged)?.layer_data;
    let all = &layer.channel_data.list;
    let named = |name: &str| all.iter().find(|channel| channel.name.eq_case_insensitive(name));
    let mut wanted = Vec::from_iter(["R", "G", "B", "A"].into_iter().map_while(named));
    if wanted.len() < 3 {
        let not_alpha = all.iter().find(|channel| !channel.name.eq_case_insensitive("A"));
        wanted = Vec::from_iter(named("Y").or(named("R")).or(not_alpha).or(all.first()));
    }
    let size = USizeVec2::new(layer.size.0, layer.size.1);
    let is_whole = wanted.iter().all(|channel| channel.sample_data.len() == size.element_product());
    ensure!(is_whole && !wanted.is_empty(), "it has no channel with a value for each pixel");
    let pixel =
        |index| wanted.iter().map(move |channel| channel.sample_data.value_by_flat_index(index).to_f32());
    Ok(Raster::new(size, Codes::Real((0..size.element_product()).flat_map(pixel).collect())))
}
