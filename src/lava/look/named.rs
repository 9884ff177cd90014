//! The looks that a map has besides its own. Shapes and pours refer to them by id, so renaming one changes no other
//! file.

use serde::{Deserialize, Serialize};

use super::Look;
use crate::error::{Error, Result, ensure};
use crate::lava::{ShapeId, ShapeLabel};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct NamedLook {
    pub id: ShapeId,
    pub name: String,
    pub look: Look,
}

/// Names are unique, ignoring case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<NamedLook>", into = "Vec<NamedLook>")]
pub(crate) struct NamedLooks(Vec<NamedLook>);

impl NamedLooks {
    pub const MAX: usize = 15;

    pub fn list(&self) -> &[NamedLook] {
        &self.0
    }

    pub fn get(&self, id: ShapeId) -> Option<&NamedLook> {
        self.0.iter().find(|named| named.id == id)
    }

    pub fn named(&self, name: &str) -> Result<&NamedLook> {
        let wanted = name.trim().to_lowercase();
        self.0.iter().find(|named| named.name.to_lowercase() == wanted).ok_or_else(|| {
            let names = Vec::from_iter(self.0.iter().map(|named| format!("{:?}", named.name)));
            let known = if names.is_empty() { "only its own".into() } else { names.join(", ") };
            Error::new(format_args!("there is no look {name:?}; this map has {known}"))
        })
    }

    /// The id of the look with this name. An empty name stands for the map's own look, which has none.
    pub fn id_of(&self, name: &str) -> Result<Option<ShapeId>> {
        if name.trim().is_empty() { Ok(None) } else { Ok(Some(self.named(name)?.id)) }
    }

    /// The inverse of [`Self::id_of`].
    pub fn name_of(&self, id: Option<ShapeId>) -> &str {
        id.and_then(|id| self.get(id)).map_or("", |named| &named.name)
    }

    /// Replaces the look of this name, or adds one.
    pub fn set(&mut self, name: &str, look: Look) -> Result<()> {
        let name = name.trim();
        let new_id = || ShapeId::from_hash(name.to_lowercase().as_bytes(), |id| self.get(id).is_some());
        let (id, name) = self.named(name).map_or_else(|_| (new_id(), name), |old| (old.id, &old.name));
        self.put(NamedLook { id, name: name.to_owned(), look })
    }

    /// Replaces the look with its id, or adds it.
    pub fn put(&mut self, new: NamedLook) -> Result<()> {
        ShapeLabel::check_name(new.name.trim(), 1)?;
        let is_taken = self.named(&new.name).is_ok_and(|other| other.id != new.id);
        ensure!(!is_taken, "there is a look {:?} already", new.name);
        if let Some(old) = self.0.iter_mut().find(|old| old.id == new.id) {
            *old = new;
            return Ok(());
        }
        ensure!(self.0.len() < Self::MAX, "a map holds at most {} looks besides its own", Self::MAX);
        self.0.push(new);
        Ok(())
    }

    pub fn remove(&mut self, id: ShapeId) {
        self.0.retain(|named| named.id != id);
    }
}

impl TryFrom<Vec<NamedLook>> for NamedLooks {
    type Error = Error;

    fn try_from(list: Vec<NamedLook>) -> Result<Self> {
        let mut looks = Self::default();
        for named in list {
            ensure!(looks.get(named.id).is_none(), "two looks have the id \"{}\"", named.id);
            looks.put(named)?;
        }
        Ok(looks)
    }
}

impl From<NamedLooks> for Vec<NamedLook> {
    fn from(looks: NamedLooks) -> Self {
        looks.0
    }
}
