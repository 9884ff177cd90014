//! What a game asks of a map.

use std::path::Path;

use glam::DVec2;

use crate::error::Error;
use crate::store::Document;

/// A map opened for reading. Places are in metres: x east, y north.
///
/// Tiles load on first use and pass through a bounded cache, so a query can wait for the disk, and fails if the
/// tile that it needs is damaged. Outside the map, height and materials are those of the nearest place inside it.
///
/// ```
/// let map = caldera::Map::open("maps/arena")?;
/// assert!(map.height(512.0, 512.0)? > 0.0);
/// assert!(!map.is_lava(512.0, 512.0, 0.0)?);
/// # Ok::<(), caldera::Error>(())
/// ```
pub struct Map {
    pub(crate) document: Document,
}

impl Map {
    /// Opens the map in a folder.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self { document: Document::open(folder.as_ref())? })
    }

    /// Whether a place lies on the map, edges included.
    pub fn contains(&self, x: f64, y: f64) -> bool {
        self.document.contents.grid().contains(DVec2::new(x, y))
    }

    /// The height of the ground, on the triangles that the editor draws.
    pub fn height(&self, x: f64, y: f64) -> Result<f64, Error> {
        self.document.ground().height(place(x, y)?)
    }

    /// The names and weights of the nearest sample's materials, heaviest first. The weights sum to 255.
    pub fn materials(&self, x: f64, y: f64) -> Result<Vec<(&str, u8)>, Error> {
        let materials = &self.document.contents.materials;
        let layers = self.document.ground().layers(place(x, y)?)?;
        Ok(layers.into_iter().map(|(key, weight)| (materials.name_of(key), weight)).collect())
    }

    /// Whether lava covers a place, `seconds` after the arena's start. There is none outside the map.
    pub fn is_lava(&self, x: f64, y: f64, seconds: f64) -> Result<bool, Error> {
        let ground = self.height(x, y)?;
        Ok(self.contains(x, y) && self.document.contents.lava.burns(DVec2::new(x, y), ground, seconds))
    }
}

fn place(x: f64, y: f64) -> Result<DVec2, Error> {
    let place = DVec2::new(x, y);
    if place.is_finite() { Ok(place) } else { Err(Error::new(format_args!("{x},{y} is not a place"))) }
}
