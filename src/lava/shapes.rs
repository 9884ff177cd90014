//! A map's ordered stack of lava shapes, and the point query on it.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::placed_shape::ShapeRecord;
use super::spatial_index::ShapeIndex;
use super::wire::{Message, MessageBody};
use super::{Kind, PlacedShape, Shape, ShapeId, ShapeLabel};
use crate::error::{Error, Result, ensure, within};

const MAX_SHAPES: usize = 2000;

/// The shapes, sorted by order and then by id. Clones share them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "Vec<ShapeRecord>", into = "Vec<ShapeRecord>")]
pub(crate) struct LavaShapes {
    list: Vec<Arc<PlacedShape>>,
    /// Built lazily by the first query after a change.
    index: OnceLock<Arc<ShapeIndex>>,
}

impl PartialEq for LavaShapes {
    fn eq(&self, other: &Self) -> bool {
        self.list == other.list
    }
}

impl LavaShapes {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &PlacedShape> + ExactSizeIterator + Clone {
        self.list.iter().map(Arc::as_ref)
    }

    pub fn get(&self, id: ShapeId) -> Option<&PlacedShape> {
        self.iter().find(|placed| placed.id == id)
    }

    pub fn require(&self, id: ShapeId) -> Result<&PlacedShape> {
        Ok(&self.list[self.index_of(id)?])
    }

    pub fn is_lava(&self, point: DVec2, ground: f64, seconds: f64) -> bool {
        self.lava_shape_at(point, ground, seconds).is_some()
    }

    /// The shape whose lava lies at a point. The topmost shape that covers the point decides.
    pub fn lava_shape_at(&self, point: DVec2, ground: f64, seconds: f64) -> Option<&PlacedShape> {
        let index = self.index.get_or_init(|| Arc::new(ShapeIndex::of(&self.list)));
        let topmost = index.topmost(point, seconds, |shape| self.list[shape].covers(point, ground, seconds));
        topmost.map(|shape| &*self.list[shape]).filter(|placed| placed.shape.kind != Kind::Clearing)
    }

    /// The time after which nothing new happens, though shapes may go on repeating. It is never negative.
    pub fn end_time(&self) -> f64 {
        self.iter().map(|placed| placed.shape.end_time()).fold(0.0, f64::max)
    }

    pub fn any_repeats(&self) -> bool {
        self.iter().any(|placed| placed.shape.repeat.is_some())
    }

    /// The shapes that pass a filter, in the same order.
    pub fn filtered(&self, filter: impl Fn(&PlacedShape) -> bool) -> Self {
        let list = self.list.iter().filter(|placed| filter(placed)).cloned().collect();
        Self { list, index: OnceLock::new() }
    }

    /// Adds a shape at the top of the stack.
    pub fn add(&mut self, shape: Shape) -> Result<ShapeId> {
        let shape = shape.normalised()?;
        let id = ShapeId::from_hash(&shape.to_wire(), |id| self.get(id).is_some());
        let order = self.list.last().map_or(1.0, |top| top.order.floor() + 1.0);
        self.insert(ShapeRecord { id, order, label: ShapeLabel::default(), shape })?;
        Ok(id)
    }

    pub fn insert(&mut self, record: ShapeRecord) -> Result<()> {
        ensure!(self.list.len() < MAX_SHAPES, "a map holds at most {MAX_SHAPES} lava shapes");
        ensure!(self.get(record.id).is_none(), "there is a lava shape \"{}\" already", record.id);
        self.insert_sorted(PlacedShape::new(record)?);
        Ok(())
    }

    fn insert_sorted(&mut self, placed: Arc<PlacedShape>) {
        let index = self.list.partition_point(|other| (other.order, other.id) < (placed.order, placed.id));
        self.list.insert(index, placed);
        self.index.take();
    }

    /// A change that fails leaves the shape as it was.
    pub fn change_record(&mut self, id: ShapeId, change: impl FnOnce(&mut ShapeRecord)) -> Result<()> {
        let index = self.index_of(id)?;
        let mut record = self.list[index].to_record();
        change(&mut record);
        let changed = PlacedShape::new(record)?;
        self.list.remove(index);
        self.insert_sorted(changed);
        Ok(())
    }

    pub fn change(&mut self, id: ShapeId, change: impl FnOnce(&mut Shape)) -> Result<()> {
        self.change_record(id, |record| change(&mut record.shape))
    }

    pub fn relabel(&mut self, id: ShapeId, change: impl FnOnce(&mut ShapeLabel)) -> Result<()> {
        self.change_record(id, |record| change(&mut record.label))
    }

    /// Puts exactly these shapes in one group. A single shape is ungrouped instead.
    pub fn group(&mut self, ids: &[ShapeId]) -> Result<()> {
        let is_used =
            |key| self.iter().any(|other| other.label.group == Some(key) && !ids.contains(&other.id));
        let group = ids.get(1).map(|member| ShapeId::from_hash(&member.0.to_le_bytes(), is_used));
        for &id in ids {
            self.relabel(id, |label| label.group = group)?;
        }
        Ok(())
    }

    /// Moves a shape to just above `over`, or to the bottom if that is `None`.
    pub fn reorder(&mut self, id: ShapeId, over: Option<ShapeId>) -> Result<()> {
        let next = over.map_or(Ok(0), |below| self.index_of(below).map(|index| index + 1))?;
        if over == Some(id) || self.index_of(id)? == next {
            return Ok(());
        }
        let [low, high] = [next.checked_sub(1), Some(next)].map(|index| Some(self.list.get(index?)?.order));
        let order = match (low, high) {
            (Some(low), Some(high)) => low.midpoint(high),
            (Some(low), None) => low.floor() + 1.0,
            (None, high) => high.unwrap_or(1.0).ceil() - 1.0,
        };
        if ![low, high].contains(&Some(order)) {
            return self.change_record(id, |record| record.order = order);
        }
        // No `f32` lies between the two orders, so renumber the stack and try again.
        let renumbered = (1_u16..)
            .zip(self.iter())
            .map(|(order, placed)| ShapeRecord { order: order.into(), ..placed.to_record() });
        *self = Self::try_from(renumbered.collect::<Vec<_>>())?;
        self.reorder(id, over)
    }

    pub fn remove(&mut self, id: ShapeId) -> Result<()> {
        self.list.remove(self.index_of(id)?);
        self.index.take();
        Ok(())
    }

    pub fn apply(&mut self, Message { id, body }: &Message) -> Result<()> {
        match body.clone() {
            None => self.remove(*id),
            Some(MessageBody { replaces: false, order, shape }) => {
                self.insert(ShapeRecord { id: *id, order, label: ShapeLabel::default(), shape })
            }
            Some(MessageBody { order, shape, .. }) => self.change_record(*id, |record| {
                record.order = order;
                record.shape = shape;
            }),
        }
    }

    fn index_of(&self, id: ShapeId) -> Result<usize> {
        let index = self.iter().position(|placed| placed.id == id);
        index.ok_or_else(|| Error::new(format_args!("there is no lava shape \"{id}\"")))
    }
}

impl TryFrom<Vec<ShapeRecord>> for LavaShapes {
    type Error = Error;

    fn try_from(records: Vec<ShapeRecord>) -> Result<Self> {
        within("number of shapes", records.len(), 0..=MAX_SHAPES)?;
        let mut shapes = Self::default();
        let mut ids = HashSet::new();
        for record in records {
            let id = record.id;
            ensure!(ids.insert(id), "two shapes have the id \"{id}\"");
            shapes.insert_sorted(
                PlacedShape::new(record).map_err(|cause| cause.context(format_args!("shape \"{id}\"")))?,
            );
        }
        Ok(shapes)
    }
}

impl From<LavaShapes> for Vec<ShapeRecord> {
    fn from(shapes: LavaShapes) -> Self {
        shapes.iter().map(PlacedShape::to_record).collect()
    }
}
