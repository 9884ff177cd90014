//! The edits of a map's looks.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, ensure};
use crate::lava::{Look, LookFields, NamedLook, ShapeId};
use crate::world::Contents;

/// Replaces or adds the look with this name. An empty name stands for the map's own look.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "LookFields", into = "LookFields")]
pub(crate) struct SetLook {
    pub name: String,
    pub look: Look,
}

impl TryFrom<LookFields> for SetLook {
    type Error = Error;

    /// An edit's colours are drawn as they are typed. It may have a `format`, so that a file's text can be pasted in.
    fn try_from(mut fields: LookFields) -> Result<Self> {
        let name = std::mem::take(&mut fields.name);
        Ok(Self { name, look: if fields.format.is_some() { fields.try_into()? } else { fields.into_look() } })
    }
}

impl From<SetLook> for LookFields {
    fn from(SetLook { name, look }: SetLook) -> Self {
        let mut fields = Self::of(look);
        fields.name = name;
        fields
    }
}

impl SetLook {
    /// Replaces the map's own look.
    pub fn own(look: Look) -> Self {
        Self { name: String::new(), look }
    }

    pub fn is_own(&self) -> bool {
        self.name.trim().is_empty()
    }

    pub(in crate::edit) fn apply(&self, contents: &mut Contents) -> Result<()> {
        if self.is_own() {
            contents.look = Arc::new(self.look.clone());
            return Ok(());
        }
        Arc::make_mut(&mut contents.looks).set(&self.name, self.look.clone())
    }
}

pub(in crate::edit) fn rename(look: &str, name: &str, contents: &mut Contents) -> Result<()> {
    let renamed = NamedLook { name: name.trim().into(), ..contents.looks.named(look)?.clone() };
    Arc::make_mut(&mut contents.looks).put(renamed)
}

pub(in crate::edit) fn remove(name: &str, contents: &mut Contents) -> Result<()> {
    let id = contents.looks.named(name)?.id;
    ensure!(
        contents.look_uses().all(|used| used != id),
        "the look {name:?} is in use; give its shapes, rivers and pours another look first"
    );
    Arc::make_mut(&mut contents.looks).remove(id);
    Ok(())
}

/// Gives shapes the look with this name.
pub(in crate::edit) fn assign(ids: &[ShapeId], name: &str, contents: &mut Contents) -> Result<()> {
    let look = contents.looks.id_of(name)?;
    for &id in ids {
        Arc::make_mut(&mut contents.lava).change(id, |shape| shape.look = look)?;
    }
    Ok(())
}

/// Refuses a shape's look if the map does not list it.
pub(in crate::edit) fn require_listed(look: Option<ShapeId>, contents: &Contents) -> Result<()> {
    match look {
        Some(id) if contents.looks.get(id).is_none() => {
            Err(Error::new(format_args!("there is no look \"{id}\"")))
        }
        _ => Ok(()),
    }
}
