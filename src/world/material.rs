//! The materials that a map lists.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Attachment, Collection, Contents, Item, ItemId, MapObject};
use crate::error::{Error, Result, ensure, within};
use crate::lava::{Colour, ShapeLabel};
use crate::math::hash;

/// A material's permanent identity, written as sixteen hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct MaterialKey(pub u64);

impl MaterialKey {
    /// The ground material of a blank tile.
    pub const GRASS: Self = Self::built_in("grass");

    /// The material of an unedited underside.
    pub const ROCK: Self = Self::built_in("rock");

    /// In a layer's paint, the share of what lies below that still shows. It is never in the finished land.
    pub const BELOW: Self = Self(0);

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
        let invalid = |_| Error::new(format_args!("{text:?} is not a material key of 16 hexadecimal digits"));
        u64::from_str_radix(&text, 16).map(Self).map_err(invalid)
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
    /// The display name. It can change without touching a tile.
    pub name: String,
    /// A protected material is evicted from a full patch only when every other material there is protected too.
    #[serde(default)]
    pub protected: bool,
    #[serde(default, skip_serializing_if = "super::is_default")]
    pub finish: MaterialParams,
    /// The imported textures, or `None` for a built-in material.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub images: Option<MaterialImages>,
}

/// How a material's textures are mapped and blended on the terrain.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct MaterialParams {
    /// The tiling period of its textures, in metres.
    pub scale: f32,
    pub tint: Colour,
    /// Ranges from 0, a long blend with other materials, to 1, a crisp edge.
    pub sharpness: f32,
}

impl MaterialParams {
    pub const SCALE: RangeInclusive<f32> = 0.25..=64.0;
}

impl Default for MaterialParams {
    fn default() -> Self {
        Self { scale: 4.0, tint: Colour([u8::MAX; 3]), sharpness: 0.5 }
    }
}

/// The direction of a normal map's green channel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum NormalMapConvention {
    /// Up.
    #[default]
    OpenGl,
    /// Down.
    DirectX,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MaterialImages {
    pub colour: Attachment,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub normal: Option<Attachment>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub height: Option<Attachment>,
    #[serde(default)]
    pub normals: NormalMapConvention,
}

impl Material {
    pub fn built_in(name: &str) -> Self {
        Self {
            key: MaterialKey::built_in(name),
            name: name.into(),
            protected: false,
            finish: MaterialParams::default(),
            images: None,
        }
    }

    /// The name under which a material is listed when only its key is known.
    pub fn placeholder_name(key: MaterialKey) -> String {
        format!("lost {key}")
    }

    pub fn is_placeholder(&self) -> bool {
        self.name == Self::placeholder_name(self.key)
    }

    pub fn image_files(&self) -> impl Iterator<Item = &Attachment> {
        self.images
            .iter()
            .flat_map(|images| [Some(&images.colour), images.normal.as_ref(), images.height.as_ref()])
            .flatten()
    }

    fn check(&self) -> Result<()> {
        within("scale", self.finish.scale, MaterialParams::SCALE)?;
        within("sharpness", self.finish.sharpness, 0.0..=1.0)?;
        self.image_files().try_for_each(|image| image.check("image"))
    }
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

    /// Fails unless a material that a tile uses is listed. A merge may have removed it.
    pub fn require(&self, key: MaterialKey) -> Result<()> {
        ensure!(
            self.get(key).is_some(),
            "the land uses the material \"{key}\", which materials.ron does not list; `caldera check` says more"
        );
        Ok(())
    }

    pub fn name_of(&self, key: MaterialKey) -> &str {
        self.get(key).map_or("unlisted", |material| &material.name)
    }

    /// Finds a material by name, ignoring case.
    pub fn named(&self, name: &str) -> Result<&Material> {
        let wanted = name.trim().to_lowercase();
        self.0.iter().find(|material| material.name.to_lowercase() == wanted).ok_or_else(|| {
            let names: Vec<&str> = self.0.iter().map(|material| material.name.as_str()).collect();
            Error::new(format_args!("there is no material {name:?}; this map has {}", names.join(", ")))
        })
    }

    /// A change that fails leaves the list as it was.
    pub fn change(&mut self, name: &str, change: impl FnOnce(&mut Material)) -> Result<()> {
        let key = self.named(name)?.key;
        let mut list = self.0.clone();
        if let Some(material) = list.iter_mut().find(|material| material.key == key) {
            change(material);
        }
        *self = Self::try_from(list)?;
        Ok(())
    }

    pub fn add(&mut self, material: Material) -> Result<()> {
        ensure!(self.0.len() < Self::MAX, "a map holds at most {} materials", Self::MAX);
        ensure!(material.key != MaterialKey::BELOW, "the material key \"{}\" is reserved", material.key);
        ensure!(self.get(material.key).is_none(), "two materials have the key \"{}\"", material.key);
        ensure!(self.named(&material.name).is_err(), "two materials are named {:?}", material.name);
        material.check()?;
        self.0.push(material);
        Ok(())
    }

    pub fn remove(&mut self, key: MaterialKey) {
        self.0.retain(|material| material.key != key);
    }

    pub fn image_files_mut(&mut self) -> impl Iterator<Item = &mut Attachment> {
        let images = self.0.iter_mut().filter_map(|material| material.images.as_mut());
        images
            .flat_map(|images| [Some(&mut images.colour), images.normal.as_mut(), images.height.as_mut()])
            .flatten()
    }
}

impl TryFrom<Vec<Material>> for Materials {
    type Error = Error;

    fn try_from(list: Vec<Material>) -> Result<Self> {
        within("number of materials", list.len(), 1..=Self::MAX)?;
        let mut materials = Self(Vec::new());
        for material in list {
            materials.add(material)?;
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

impl MapObject for Material {
    fn item_id(&self) -> ItemId {
        ItemId::Material(self.key)
    }

    fn describe(&self) -> String {
        format!("the material {:?}", self.name)
    }

    fn renamed_if_taken(&self, contents: &Contents) -> Option<Item> {
        let is_free =
            |name: &String| !contents.materials.named(name).is_ok_and(|other| other.key != self.key);
        Some(Item::Material(Self { name: ShapeLabel::unique_name(&self.name, is_free), ..self.clone() }))
    }

    fn into_item(self) -> Item {
        Item::Material(self)
    }

    fn from_item(item: Item) -> Option<Self> {
        if let Item::Material(object) = item { Some(object) } else { None }
    }
}

impl Collection for Materials {
    type Object = Material;

    fn objects(&self) -> Vec<Material> {
        self.list().to_vec()
    }
}
