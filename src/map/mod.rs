//! The public API through which a game queries a map.

mod marker;
mod prop;

use std::path::Path;
use std::sync::Arc;

use glam::DVec2;
pub use marker::Marker;
pub use prop::Prop;

use crate::error::{Error, ensure};
use crate::lava::{Area, Colour, LavaShapes, Message, Shape, ShapeId};
use crate::math::area::finite_position;
use crate::store::Document;
use crate::world::{LavaQuery, MapPart, Phase, PlaySettings, TileCoord};

/// An open map. Positions are in metres: x east, y north. Changes to its shapes never reach its files.
///
/// Tiles load on first use and pass through a bounded cache, so a query can wait for the disk, and fails if the
/// tile that it needs is damaged. Outside the map, height and materials are those of the nearest point inside it.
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
    /// Opens the map in a folder. A [damaged file](Self::damaged_files) stops only the queries that need it.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let document = Document::open(folder.as_ref())?;
        document.tiles.read_finished_land_only();
        Ok(Self { document })
    }

    /// The error for each of the map's lists and settings files that could not be read. Lava queries fail while
    /// `lava.ron` or `pours.ron` is among them. [`shapes`](Self::shapes), [`snapshot`](Self::snapshot),
    /// [`spawn_points`](Self::spawn_points), [`markers`](Self::markers) and [`phases`](Self::phases) cannot fail, and return the entries that could still be read.
    pub fn damaged_files(&self) -> impl Iterator<Item = &Error> {
        self.document.contents.damaged.values().map(|damage| &damage.cause)
    }

    fn lava_query(&self) -> Result<LavaQuery<'_>, Error> {
        self.document.contents.require(&MapPart::LAVA)?;
        Ok(self.document.lava_query())
    }

    /// Whether a position lies on the map, edges included.
    pub fn contains(&self, x: f64, y: f64) -> bool {
        self.document.contents.grid().contains(DVec2::new(x, y))
    }

    /// The height of the ground, on the triangles that the editor draws.
    pub fn height(&self, x: f64, y: f64) -> Result<f64, Error> {
        self.document.ground().height(finite_position(x, y)?)
    }

    /// Whether there is land to stand on: false in a hole, in a chasm and between islands.
    pub fn is_solid(&self, x: f64, y: f64) -> Result<bool, Error> {
        Ok(self.document.ground().column(finite_position(x, y)?)?.is_solid())
    }

    /// The height of the terrain's underside, or `None` where it has none.
    pub fn underside(&self, x: f64, y: f64) -> Result<Option<f64>, Error> {
        Ok(self.document.ground().column(finite_position(x, y)?)?.bottom)
    }

    /// The names and weights of the nearest sample's materials, heaviest first. The weights sum to 255.
    pub fn materials(&self, x: f64, y: f64) -> Result<Vec<(&str, u8)>, Error> {
        let materials = &self.document.contents.materials;
        let weights = self.document.ground().splat_weights(finite_position(x, y)?)?;
        Ok(weights.into_iter().map(|(key, weight)| (materials.name_of(key), weight)).collect())
    }

    /// The nearest sample's tint, as sRGB and a strength from 1 to 255, or `None` where the ground has none.
    pub fn tint(&self, x: f64, y: f64) -> Result<Option<[u8; 4]>, Error> {
        let tint = self.document.ground().tint(finite_position(x, y)?)?;
        Ok(tint.colour().map(|Colour([red, green, blue])| [red, green, blue, tint.strength]))
    }

    /// Whether lava covers a position, `seconds` after the arena's start. There is none outside the map.
    pub fn is_lava(&self, x: f64, y: f64, seconds: f64) -> Result<bool, Error> {
        self.lava_query()?.is_lava(finite_position(x, y)?, seconds)
    }

    /// The seconds until lava reaches a position, if it does not burn now, and a shape will burn it within that
    /// shape's [warning](Shape::with_warning).
    ///
    /// ```
    /// use caldera::{Kind, Map, Shape};
    ///
    /// let mut map = Map::open("maps/arena")?;
    /// map.add_shape(Shape::new(Kind::Puddle, 512.0, 512.0, 4.0).appearing_at(10.0).with_warning(3.0))?;
    /// assert_eq!(map.lava_warning(512.0, 512.0, 6.0)?, None);
    /// assert_eq!(map.lava_warning(512.0, 512.0, 8.0)?, Some(2.0));
    /// # Ok::<(), caldera::Error>(())
    /// ```
    pub fn lava_warning(&self, x: f64, y: f64, seconds: f64) -> Result<Option<f64>, Error> {
        self.lava_query()?.warning(finite_position(x, y)?, seconds)
    }

    /// The depth of molten lava at a position, in metres. It is 0 where there is none and where a shape lies on the
    /// ground, and infinite where a pool has no land under it.
    pub fn lava_depth(&self, x: f64, y: f64, seconds: f64) -> Result<f64, Error> {
        self.lava_query()?.lava_depth(finite_position(x, y)?, seconds)
    }

    /// The thickness of poured lava that has cooled to a crust, in metres. A character stands this far above
    /// [`height`](Self::height).
    pub fn crust_depth(&self, x: f64, y: f64, seconds: f64) -> Result<f64, Error> {
        let poured = self.lava_query()?.poured(finite_position(x, y)?, seconds)?;
        Ok(if poured.burns { 0.0 } else { poured.depth.into() })
    }

    /// The horizontal distance to the nearest lava in metres, accurate to half a metre: 0 in lava, and `None` if none
    /// is nearer than `limit`. The limit may be infinite, but a small one is faster.
    pub fn distance_to_lava(&self, x: f64, y: f64, seconds: f64, limit: f64) -> Result<Option<f64>, Error> {
        self.lava_query()?.distance_to_lava(finite_position(x, y)?, seconds, limit)
    }

    /// The players' spawn points, as x and y.
    pub fn spawn_points(&self) -> Vec<[f64; 2]> {
        self.document.contents.spawns.list().iter().map(|spawn| spawn.at.into()).collect()
    }

    /// The markers: the spawn points in order of player number, and then the others in order of id.
    pub fn markers(&self) -> impl Iterator<Item = Marker<'_>> {
        let contents = &self.document.contents;
        contents.all_markers().map(|placed| Marker { placed, contents })
    }

    /// The markers whose circles or outlines hold a position. It allocates nothing, and takes about as long among ten
    /// thousand markers as among a hundred. It fails while a file of markers is damaged.
    pub fn zones(&self, x: f64, y: f64) -> Result<impl Iterator<Item = Marker<'_>>, Error> {
        let contents = &self.document.contents;
        contents.require(&MapPart::MARKERS)?;
        Ok(contents.zones_at(finite_position(x, y)?).map(|placed| Marker { placed, contents }))
    }

    /// The named phases of the timeline, in order.
    pub fn phases(&self) -> Vec<&Phase> {
        self.document.contents.arena.phases_in_order()
    }

    /// The phase that has started last by this time, if any has.
    pub fn phase_at(&self, seconds: f64) -> Option<&Phase> {
        self.document.contents.arena.phase_at(seconds)
    }

    /// The length of the timeline in seconds. It reaches at least to the last keyframe and the last phase.
    pub fn timeline_length(&self) -> f64 {
        self.document.contents.timeline_length()
    }

    /// The speeds, health and damage that the map was play-tested with.
    pub fn play_settings(&self) -> PlaySettings {
        self.document.contents.arena.play
    }

    /// The steepest ground that a character can stand on, in degrees.
    pub fn slope_limit(&self) -> f64 {
        self.document.contents.header.slope_limit.into()
    }

    /// The props whose origins lie between two corners, edges included. Only the tiles there are read, and the
    /// corners may be infinite.
    ///
    /// ```
    /// let map = caldera::Map::open("maps/landscape")?;
    /// let props = map.props([256.0, 256.0], [768.0, 768.0])?;
    /// let house = props.iter().find(|prop| prop.model() == "house").unwrap();
    /// let [x, y, z] = house.position();
    /// assert_eq!(z, map.height(x, y)?);
    /// # Ok::<(), caldera::Error>(())
    /// ```
    pub fn props(&self, corner: [f64; 2], opposite: [f64; 2]) -> Result<Vec<Prop>, Error> {
        ensure!(!corner.iter().chain(&opposite).any(|metres| metres.is_nan()), "a corner is not a number");
        let document = &self.document;
        document.contents.require(&[MapPart::Layers])?;
        let area = Area::from_points([corner.into(), opposite.into()]);
        let ground = document.ground();
        let models = &document.contents.models;
        let mut found = Vec::new();
        let [first, last] =
            [area.min, area.max].map(|corner| TileCoord::containing(ground.grid.nearest_point(corner)));
        for coord in first.range_to(last) {
            for prop in ground.tiles.tile(coord)?.props.clone()?.iter().filter(|prop| area.contains(prop.at))
            {
                found.push(Prop {
                    id: prop.id,
                    model: models.name_of(prop.model),
                    file: models.get(prop.model).and_then(|model| document.model_file(&model.file)),
                    transform: prop.transform(ground)?,
                    details: prop.details.clone(),
                });
            }
        }
        Ok(found)
    }

    /// The lava shapes, from the bottom up. The topmost that covers a position decides whether it is lava.
    pub fn shapes(&self) -> impl Iterator<Item = (ShapeId, &Shape)> {
        self.document.contents.lava.iter().map(|placed| (placed.id, &placed.shape))
    }

    /// The name of a shape's look, or `None` if it has the map's own.
    pub fn look_of(&self, shape: &Shape) -> Option<&str> {
        shape.look.and_then(|id| self.document.contents.looks.get(id)).map(|named| named.name.as_str())
    }

    /// Gives a shape one of the map's named looks, or for an empty name the map's own.
    pub fn with_look(&self, shape: Shape, name: &str) -> Result<Shape, Error> {
        Ok(Shape { look: self.document.contents.looks.id_of(name)?, ..shape })
    }

    /// Adds a shape on top. The returned message holds its new id, and repeats the change on another copy of the map.
    ///
    /// ```
    /// use caldera::{Ease, Kind, Map, Message, Shape};
    ///
    /// let (mut server, mut client) = (Map::open("maps/arena")?, Map::open("maps/arena")?);
    /// let spell = Shape::new(Kind::Puddle, 512.0, 512.0, 6.0)
    ///     .with_scale_key(10.0, 0.0, Ease::Out)
    ///     .with_scale_key(12.0, 1.0, Ease::Linear);
    /// let bytes = server.add_shape(spell)?.encode();
    /// client.apply(&Message::decode(&bytes)?)?;
    /// assert!(!client.is_lava(512.0, 515.0, 10.0)? && client.is_lava(512.0, 515.0, 12.0)?);
    /// # Ok::<(), caldera::Error>(())
    /// ```
    pub fn add_shape(&mut self, shape: Shape) -> Result<Message, Error> {
        let id = self.shapes_mut().add(shape)?;
        self.document.contents.lava.require(id).map(Message::adding)
    }

    /// Replaces a shape, keeping its id.
    pub fn replace_shape(&mut self, id: ShapeId, shape: Shape) -> Result<Message, Error> {
        self.shapes_mut().change(id, |old| *old = shape)?;
        self.document.contents.lava.require(id).map(Message::replacing)
    }

    /// Removes a shape.
    pub fn remove_shape(&mut self, id: ShapeId) -> Result<Message, Error> {
        self.shapes_mut().remove(id)?;
        Ok(Message::removing(id))
    }

    /// Removes all shapes, as a client does before it applies a [`snapshot`](Self::snapshot).
    pub fn clear_shapes(&mut self) {
        self.document.contents.lava = Arc::default();
        Arc::make_mut(&mut self.document.contents.damaged).remove(&MapPart::Lava);
    }

    /// A message that adds each shape, for a peer that joins late.
    pub fn snapshot(&self) -> Vec<Message> {
        self.document.contents.lava.iter().map(Message::adding).collect()
    }

    /// Applies a message. It fails, and changes nothing, if the message adds an id that is in use, replaces or
    /// removes one that is not, or would take the map over 2,000 shapes.
    pub fn apply(&mut self, message: &Message) -> Result<(), Error> {
        self.shapes_mut().apply(message)
    }

    fn shapes_mut(&mut self) -> &mut LavaShapes {
        Arc::make_mut(&mut self.document.contents.lava)
    }
}
