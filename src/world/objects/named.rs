//! A list of objects that are found by name or by id.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, ensure};
use crate::lava::{ShapeId, ShapeLabel};
use crate::world::{Collection, ItemId, MapObject};

pub(crate) trait Named: MapObject + Clone {
    /// What messages call one, in lower case.
    const NOUN: &'static str;
    const MAX: usize;

    fn id(&self) -> ShapeId;
    /// Its name, or its kind if it has none.
    fn label(&self) -> &str;
    /// The list is sorted by this, and then by id.
    fn order(&self) -> f64;
    fn check(&self) -> Result<()>;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<T>", bound(deserialize = "T: Named + Deserialize<'de>"))]
#[serde(into = "Vec<T>", bound(serialize = "T: Named + Serialize"))]
pub(crate) struct NamedList<T>(Vec<T>);

impl<T> Default for NamedList<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Named> NamedList<T> {
    pub fn list(&self) -> &[T] {
        &self.0
    }

    pub fn get(&self, id: ShapeId) -> Option<&T> {
        self.0.iter().find(|object| object.id() == id)
    }

    fn matching(&self, name: &str) -> impl Iterator<Item = &T> {
        let wanted = name.trim().to_lowercase();
        let id = ShapeId::try_from(wanted.clone()).ok().filter(|id| id.to_string() == wanted);
        self.0.iter().filter(move |object| Some(object.id()) == id || object.label().to_lowercase() == wanted)
    }

    pub fn has(&self, name: &str) -> bool {
        self.matching(name).next().is_some()
    }

    /// Finds an object by name, ignoring case, or by id.
    pub fn named(&self, name: &str) -> Result<&T> {
        let noun = T::NOUN;
        match Vec::from_iter(self.matching(name).take(2))[..] {
            [] => Err(Error::new(format_args!("there is no {noun} {name:?}"))),
            [only] => Ok(only),
            [first, ..] => Err(Error::new(format_args!(
                "several {noun}s are named {name:?}; use an id, such as \"{}\"",
                first.id()
            ))),
        }
    }

    /// Trims a new name for the object `id`, and fails if another has it.
    pub fn checked_name(&self, name: &str, id: ShapeId) -> Result<String> {
        ShapeLabel::check_name(name.trim(), 0)?;
        ensure!(
            self.matching(name).all(|other| other.id() == id),
            "there is a {} {:?} already",
            T::NOUN,
            name.trim()
        );
        Ok(name.trim().to_owned())
    }

    /// `name`, with a number if an object other than `id` has it.
    pub fn free_name(&self, name: &str, id: Option<ShapeId>) -> String {
        ShapeLabel::unique_name(name, |name| self.matching(name).all(|other| Some(other.id()) == id))
    }

    /// Adds an object, or replaces the one with its id.
    pub fn put(&mut self, object: T) -> Result<()> {
        object.check()?;
        ensure!(
            self.0.len() < T::MAX || self.get(object.id()).is_some(),
            "a map holds at most {} {}s",
            T::MAX,
            T::NOUN
        );
        self.remove(object.id());
        let index =
            self.0.partition_point(|other| (other.order(), other.id()) < (object.order(), object.id()));
        self.0.insert(index, object);
        Ok(())
    }

    /// The caller must keep the objects valid and in order.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut()
    }

    pub fn remove(&mut self, id: ShapeId) {
        self.0.retain(|object| object.id() != id);
    }
}

impl<T: Named> TryFrom<Vec<T>> for NamedList<T> {
    type Error = Error;

    fn try_from(mut list: Vec<T>) -> Result<Self> {
        ensure!(list.len() <= T::MAX, "a map holds at most {} {}s", T::MAX, T::NOUN);
        let mut ids = std::collections::HashSet::new();
        for object in &list {
            let id = object.id();
            ensure!(ids.insert(id), "two {}s have the id \"{id}\"", T::NOUN);
            object.check().map_err(|cause| cause.context(format_args!("{} \"{id}\"", T::NOUN)))?;
        }
        list.sort_by(|a, b| a.order().total_cmp(&b.order()).then(a.id().cmp(&b.id())));
        Ok(Self(list))
    }
}

impl<T> From<NamedList<T>> for Vec<T> {
    fn from(list: NamedList<T>) -> Self {
        list.0
    }
}

impl<T: Named> Collection for NamedList<T> {
    type Object = T;

    fn objects(&self) -> Vec<T> {
        self.0.clone()
    }

    fn find(&self, id: &ItemId) -> Option<T> {
        self.0.iter().find(|object| object.item_id() == *id).cloned()
    }

    fn replace(&mut self, id: &ItemId, new: Option<T>) -> Result<()> {
        self.0.retain(|object| object.item_id() != *id);
        new.map_or(Ok(()), |object| self.put(object))
    }
}
