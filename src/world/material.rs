//! The materials that a map lists.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, ensure, within};
use crate::hash;

/// A material's permanent identity, written as sixteen hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct MaterialKey(pub u64);

impl MaterialKey {
    /// Covers the blank tile.
    pub const GRASS: Self = Self::built_in("grass");

    pub const fn built_in(name: &str) -> Self {
        Self(hash::of_bytes(name.as_bytes()))
    }
}

impl Display for MaterialKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

impl TryFrom<String> for MaterialKey {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        let refusal = |_| Error::new(format_args!("{text:?} is not a material key of 16 hexadecimal digits"));
        u64::from_str_radix(&text, 16).map(Self).map_err(refusal)
    }
}

impl From<MaterialKey> for String {
    fn from(key: MaterialKey) -> Self {
        key.to_string()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Material {
    pub key: MaterialKey,
    /// A label: it can change without touching a tile.
    pub name: String,
    /// Evicted from a full patch only when every other material there is protected too.
    #[serde(default)]
    pub protected: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Material>", into = "Vec<Material>")]
pub(crate) struct Materials(Vec<Material>);

impl Materials {
    /// A tile refers to its materials by one byte.
    pub const MAX: usize = 255;

    pub fn list(&self) -> &[Material] {
        &self.0
    }

    pub fn get(&self, key: MaterialKey) -> Option<&Material> {
        self.0.iter().find(|material| material.key == key)
    }

    pub fn name_of(&self, key: MaterialKey) -> &str {
        self.get(key).map_or("unlisted", |material| &material.name)
    }

    /// Finds a material by its name in any letter case.
    pub fn named(&self, name: &str) -> Result<&Material> {
        let wanted = name.trim().to_lowercase();
        self.0.iter().find(|material| material.name.to_lowercase() == wanted).ok_or_else(|| {
            let names: Vec<&str> = self.0.iter().map(|material| material.name.as_str()).collect();
            Error::new(format_args!("there is no material {name:?}; this map has {}", names.join(", ")))
        })
    }

    pub fn protect(&mut self, name: &str, protected: bool) -> Result<()> {
        let key = self.named(name)?.key;
        for material in self.0.iter_mut().filter(|material| material.key == key) {
            material.protected = protected;
        }
        Ok(())
    }
}

impl TryFrom<Vec<Material>> for Materials {
    type Error = Error;

    fn try_from(list: Vec<Material>) -> Result<Self> {
        within("number of materials", list.len(), 1..=Self::MAX)?;
        let mut materials = Self(Vec::new());
        for material in list {
            ensure!(materials.get(material.key).is_none(), "two materials have the key \"{}\"", material.key);
            ensure!(materials.named(&material.name).is_err(), "two materials are named {:?}", material.name);
            materials.0.push(material);
        }
        let grass = MaterialKey::GRASS;
        ensure!(
            materials.get(grass).is_some(),
            "grass (key \"{grass}\") must be listed: it covers blank tiles"
        );
        Ok(materials)
    }
}

impl From<Materials> for Vec<Material> {
    fn from(materials: Materials) -> Self {
        materials.0
    }
}
