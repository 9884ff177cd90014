//! Other tools' files, to and from plain data. Knows nothing of maps.

mod fewest_stops;
pub(crate) mod ggr;
pub(crate) mod gltf;
pub(crate) mod heightmap;
pub(crate) mod images;
pub(crate) mod mesh;
pub(crate) mod texture_set;

#[cfg(test)]
mod tests;
