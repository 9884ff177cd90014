//! Reads and writes other tools' file formats as plain data. Knows nothing of maps.

pub(crate) mod ggr;
pub(crate) mod gltf;
pub(crate) mod heightmap;
pub(crate) mod images;
pub(crate) mod mesh;
pub(crate) mod normal_map;
mod note;
pub(crate) mod palette;
pub(crate) mod points;
mod ramp_fit;
pub(crate) mod ramp_strip;
pub(crate) mod raster;
pub(crate) mod texture_set;

pub(crate) use note::ImportNote;

#[cfg(test)]
mod tests;
