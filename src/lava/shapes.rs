//! A map's shapes in order, and the question that they answer: is there lava here?

use std::fmt::{self, Display};
use std::sync::Arc;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::outline::Outline;
use super::{Kind, Shape};
use crate::error::{Error, Result, ensure, within};
use crate::hash;

const MAX_SHAPES: usize = 2000;

/// Written as eight hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct ShapeId(pub(super) u32);

impl Display for ShapeId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:08x}", self.0)
    }
}

impl TryFrom<String> for ShapeId {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        let refusal =
            |_| Error::new(format_args!("{text:?} is not a shape's id of eight hexadecimal digits"));
        u32::from_str_radix(&text, 16).map(Self).map_err(refusal)
    }
}

impl From<ShapeId> for String {
    fn from(id: ShapeId) -> Self {
        id.to_string()
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Record {
    id: ShapeId,
    order: f32,
    shape: Shape,
}

/// A shape in a map.
#[derive(Debug, PartialEq)]
pub(crate) struct Placed {
    pub id: ShapeId,
    /// Fractional, so that a shape can go between two others without renumbering them.
    pub order: f32,
    pub shape: Shape,
    pub outline: Outline,
}

impl Placed {
    fn new(Record { id, order, shape }: Record) -> Result<Arc<Self>> {
        within("order", order, f32::MIN..=f32::MAX)?;
        let shape = shape.normalised()?;
        Ok(Arc::new(Self { id, order, outline: Outline::of(&shape), shape }))
    }

    pub fn outline_at(&self, seconds: f64) -> impl ExactSizeIterator<Item = DVec2> {
        let scale = self.shape.scale_at(seconds);
        self.outline.points.iter().map(move |point| self.shape.centre + point * scale)
    }

    pub fn encloses(&self, point: DVec2, seconds: f64) -> bool {
        let scale = self.shape.scale_at(seconds);
        scale > 0.0 && self.outline.contains((point - self.shape.centre) / scale)
    }

    /// Whether this shape has a say at a point whose ground is at height `ground`.
    pub fn covers(&self, point: DVec2, ground: f64, seconds: f64) -> bool {
        let Shape { kind, centre, level, reach, .. } = self.shape;
        level.is_none_or(|level| ground < level)
            && match kind {
                Kind::Puddle | Kind::Clearing => self.encloses(point, seconds),
                Kind::Arena => {
                    reach.is_none_or(|reach| point.distance(centre) < reach) && !self.encloses(point, seconds)
                }
            }
    }
}

/// Sorted by order, then id. Clones share the shapes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Record>", into = "Vec<Record>")]
pub(crate) struct Shapes(Vec<Arc<Placed>>);

impl Shapes {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Placed> + ExactSizeIterator {
        self.0.iter().map(Arc::as_ref)
    }

    pub fn get(&self, id: ShapeId) -> Option<&Placed> {
        self.iter().find(|placed| placed.id == id)
    }

    /// The last shape that covers the point decides.
    pub fn burns(&self, point: DVec2, ground: f64, seconds: f64) -> bool {
        let deciding = self.iter().rfind(|placed| placed.covers(point, ground, seconds));
        deciding.is_some_and(|placed| placed.shape.kind != Kind::Clearing)
    }

    /// Puts a shape on top. Its id is a hash of it, so that designers working apart do not collide.
    pub fn add(&mut self, shape: Shape) -> Result<ShapeId> {
        ensure!(self.0.len() < MAX_SHAPES, "a map holds at most {MAX_SHAPES} lava shapes");
        let shape = shape.normalised()?;
        let mut hash = hash::of_bytes(&shape.to_wire());
        while self.get(ShapeId(hash as u32)).is_some() {
            hash = hash::mix(hash);
        }
        let id = ShapeId(hash as u32);
        let order = self.0.last().map_or(1.0, |top| top.order.floor() + 1.0);
        self.0.push(Placed::new(Record { id, order, shape })?);
        Ok(id)
    }

    pub fn change(&mut self, id: ShapeId, change: impl FnOnce(&mut Shape)) -> Result<()> {
        let index = self.index_of(id)?;
        let mut shape = self.0[index].shape.clone();
        change(&mut shape);
        self.0[index] = Placed::new(Record { id, order: self.0[index].order, shape })?;
        Ok(())
    }

    pub fn remove(&mut self, id: ShapeId) -> Result<()> {
        self.0.remove(self.index_of(id)?);
        Ok(())
    }

    fn index_of(&self, id: ShapeId) -> Result<usize> {
        let index = self.iter().position(|placed| placed.id == id);
        index.ok_or_else(|| Error::new(format_args!("there is no lava shape \"{id}\"")))
    }
}

impl TryFrom<Vec<Record>> for Shapes {
    type Error = Error;

    fn try_from(mut records: Vec<Record>) -> Result<Self> {
        within("number of shapes", records.len(), 0..=MAX_SHAPES)?;
        records.sort_by(|a, b| a.order.total_cmp(&b.order).then(a.id.cmp(&b.id)));
        let mut shapes = Self::default();
        for record in records {
            let id = record.id;
            ensure!(shapes.get(id).is_none(), "two shapes have the id \"{id}\"");
            shapes.0.push(
                Placed::new(record).map_err(|cause| Error::new(format_args!("shape \"{id}\": {cause}")))?,
            );
        }
        Ok(shapes)
    }
}

impl From<Shapes> for Vec<Record> {
    fn from(shapes: Shapes) -> Self {
        shapes
            .iter()
            .map(|placed| Record { id: placed.id, order: placed.order, shape: placed.shape.clone() })
            .collect()
    }
}
