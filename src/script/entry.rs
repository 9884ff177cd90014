//! One entry of a script: an edit, or the name of a file that one is read from.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::de::value::EnumAccessDeserializer;
use serde::de::{DeserializeSeed, EnumAccess, IntoDeserializer, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{heightmap_file, image_file, look_file, model_file};
use crate::edit::Edit;
use crate::error::Result;
use crate::progress::Progress;

pub(super) enum ScriptEntry {
    Edit(Box<Edit>),
    /// A GIMP gradient, or the ramp of a look.
    RampFile(PathBuf),
    LookFile(PathBuf),
}

impl ScriptEntry {
    /// Converts the entry to an edit, and loads the files that it names, relative to `folder`.
    pub fn into_edit(self, folder: &Path) -> Result<Edit> {
        match self {
            Self::Edit(mut edit) => {
                image_file::load_images(&mut edit, folder)?;
                heightmap_file::load_sources(&mut edit, folder, &Progress::default())?;
                model_file::load_models(&mut edit, folder)?;
                Ok(*edit)
            }
            Self::RampFile(name) => look_file::read(&folder.join(name)).map(|edit| match edit {
                Edit::Look(set) => Edit::Ramp(set.look.ramp),
                ramp => ramp,
            }),
            Self::LookFile(name) => look_file::read(&folder.join(name)),
        }
    }
}

// An untagged enum would lose the line and the cause of an error, so the variant's name is read here and,
// unless it is one of ours, handed on to `Edit`.
impl<'de> Deserialize<'de> for ScriptEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_enum("Edit", &[], ScriptEntryVisitor)
    }
}

struct ScriptEntryVisitor;

impl<'de> Visitor<'de> for ScriptEntryVisitor {
    type Value = ScriptEntry;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an edit")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<ScriptEntry, A::Error> {
        let (VariantName::Any(name), fields) = access.variant()?;
        match name.as_str() {
            "RampFile" => fields.newtype_variant().map(ScriptEntry::RampFile),
            "LookFile" => fields.newtype_variant().map(ScriptEntry::LookFile),
            _ => Box::deserialize(EnumAccessDeserializer::new(ForwardedVariant { name, fields }))
                .map(ScriptEntry::Edit),
        }
    }
}

/// Any variant's name.
#[derive(Deserialize)]
#[serde(field_identifier)]
enum VariantName {
    Any(String),
}

struct ForwardedVariant<V> {
    name: String,
    fields: V,
}

impl<'de, V: VariantAccess<'de>> EnumAccess<'de> for ForwardedVariant<V> {
    type Error = V::Error;
    type Variant = V;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, V), V::Error> {
        Ok((seed.deserialize(IntoDeserializer::<V::Error>::into_deserializer(self.name))?, self.fields))
    }
}
