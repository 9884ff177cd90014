//! The models that props are instances of: built in, or imported and listed by the map.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, ensure, within};
use crate::lava::ShapeLabel;
use crate::math::hash;
use crate::world::Attachment;
use crate::world::contents::Contents;
use crate::world::contents::item::{Item, ItemId};
use crate::world::contents::part::{Collection, MapObject};

const KEY_BYTES: usize = 16;
/// The limits on the scale of a model or a prop.
pub(super) const SCALE_RANGE: RangeInclusive<f32> = 0.001..=100.0;

pub(super) fn default_scale() -> f32 {
    1.0
}

/// A model's permanent identity: a built-in model's name, or an imported one's sixteen hexadecimal digits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct ModelKey([u8; KEY_BYTES]);

impl ModelKey {
    /// Makes a key from text of at most sixteen bytes.
    pub const fn of(text: &str) -> Self {
        let mut bytes = [0; KEY_BYTES];
        bytes.split_at_mut(text.len()).0.copy_from_slice(text.as_bytes());
        Self(bytes)
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default().trim_end_matches('\0')
    }
}

impl Display for ModelKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}

impl fmt::Debug for ModelKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}", self.as_str())
    }
}

impl TryFrom<String> for ModelKey {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        let key = text.trim().to_lowercase();
        ensure!(
            (1..=KEY_BYTES).contains(&key.len()),
            "{text:?} is not a model's key of 1 to {KEY_BYTES} characters"
        );
        Ok(Self::of(&key))
    }
}

impl From<ModelKey> for String {
    fn from(key: ModelKey) -> Self {
        key.to_string()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ImportedModel {
    pub key: ModelKey,
    /// The display name. It can change without touching a prop.
    pub name: String,
    pub file: Attachment,
    /// The minimum and maximum corners of its bounding box, stored so that no edit needs to load its file.
    pub bounds: [Vec3; 2],
    /// The initial scale of new props, since few models are authored in metres.
    #[serde(default = "default_scale")]
    pub scale: f32,
}

impl ImportedModel {
    /// The limit on a model's bounds, in metres from its origin.
    pub const MAX_EXTENT: f32 = 10_000.0;

    fn check(&self) -> Result<()> {
        ShapeLabel::check_name(&self.name, 1)?;
        for metres in self.bounds.iter().flat_map(Vec3::to_array) {
            within("bounds", metres, -Self::MAX_EXTENT..=Self::MAX_EXTENT)?;
        }
        ensure!(self.bounds[0].cmple(self.bounds[1]).all(), "the minimum corner of `bounds` must come first");
        within("scale", self.scale, SCALE_RANGE)?;
        self.file.check("model")
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<ImportedModel>")]
pub(crate) struct Models(Vec<ImportedModel>);

impl Models {
    pub const MAX: usize = 500;

    pub fn list(&self) -> &[ImportedModel] {
        &self.0
    }

    pub fn get(&self, key: ModelKey) -> Option<&ImportedModel> {
        self.0.iter().find(|model| model.key == key)
    }

    /// Finds a model by name, ignoring case.
    pub fn named(&self, name: &str) -> Option<&ImportedModel> {
        let wanted = name.trim().to_lowercase();
        self.0.iter().find(|model| model.name.to_lowercase() == wanted)
    }

    pub fn name_of(&self, key: ModelKey) -> String {
        self.get(key).map_or_else(|| key.to_string(), |model| model.name.clone())
    }

    pub fn import(&mut self, name: &str, file: Attachment, bounds: [Vec3; 2]) -> Result<()> {
        let mut hash = hash::of_bytes(format!("{name}/{}", file.name).as_bytes());
        let name = name.trim().to_owned();
        let key_of = |hash: u64| ModelKey::of(&format!("{hash:016x}"));
        while self.get(key_of(hash)).is_some() {
            hash = hash::mix(hash);
        }
        self.add(ImportedModel { key: key_of(hash), name, file, bounds, scale: 1.0 })
    }

    fn add(&mut self, model: ImportedModel) -> Result<()> {
        ensure!(self.0.len() < Self::MAX, "a map holds at most {} imported models", Self::MAX);
        ensure!(self.get(model.key).is_none(), "two models have the key \"{}\"", model.key);
        ensure!(self.named(&model.name).is_none(), "two models are named {:?}", model.name);
        model.check()?;
        self.0.push(model);
        Ok(())
    }

    /// A change that fails leaves the list as it was.
    pub fn change(&mut self, key: ModelKey, change: impl Fn(&mut ImportedModel)) -> Result<()> {
        let mut list = self.0.clone();
        for model in &mut list {
            if model.key == key {
                change(model);
            }
        }
        *self = Self::try_from(list)?;
        Ok(())
    }

    pub fn remove(&mut self, key: ModelKey) {
        self.0.retain(|model| model.key != key);
    }

    pub fn files_mut(&mut self) -> impl Iterator<Item = &mut Attachment> {
        self.0.iter_mut().map(|model| &mut model.file)
    }
}

impl TryFrom<Vec<ImportedModel>> for Models {
    type Error = Error;

    fn try_from(list: Vec<ImportedModel>) -> Result<Self> {
        let mut models = Self::default();
        for model in list {
            models.add(model)?;
        }
        Ok(models)
    }
}

impl MapObject for ImportedModel {
    fn item_id(&self) -> ItemId {
        ItemId::Model(self.key)
    }

    fn describe(&self) -> String {
        format!("the model {:?}", self.name)
    }

    fn renamed_if_taken(&self, contents: &Contents) -> Option<Item> {
        let is_free = |name: &String| contents.models.named(name).is_none_or(|other| other.key == self.key);
        Some(Item::Model(Self { name: ShapeLabel::unique_name(&self.name, is_free), ..self.clone() }))
    }

    fn into_item(self) -> Item {
        Item::Model(self)
    }

    fn from_item(item: Item) -> Option<Self> {
        if let Item::Model(object) = item { Some(object) } else { None }
    }
}

impl Collection for Models {
    type Object = ImportedModel;

    fn objects(&self) -> Vec<ImportedModel> {
        self.list().to_vec()
    }
}
