//! The free properties of a marker or a prop, which only the game gives a meaning.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::{Result, ensure, within};

/// Every whole number up to this is exact in an `f64`, and so in JSON.
const MAX_EXACT_INTEGER: u64 = 1 << 53;

/// The value of a marker's or a prop's property.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Property {
    /// Yes or no.
    Bool(bool),
    /// A finite number.
    Number(f64),
    /// Any text.
    Text(String),
}

impl Property {
    pub(crate) const MAX_TEXT_CHARS: usize = 1000;

    /// The value, if it is yes or no.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = *self { Some(value) } else { None }
    }

    /// The value, if it is a number.
    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(value) = *self { Some(value) } else { None }
    }

    /// The value, if it is text.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(value) = self { Some(value) } else { None }
    }
}

impl Display for Property {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(formatter),
            Self::Number(value) => value.fmt(formatter),
            Self::Text(value) => write!(formatter, "{value:?}"),
        }
    }
}

impl Serialize for Property {
    /// A whole number is written without a fraction, so that a game can read it as an integer.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Bool(value) => serializer.serialize_bool(value),
            Self::Number(value) if value.fract() == 0.0 && value.abs() <= MAX_EXACT_INTEGER as f64 => {
                serializer.serialize_i64(value as i64)
            }
            Self::Number(value) => serializer.serialize_f64(value),
            Self::Text(ref value) => serializer.serialize_str(value),
        }
    }
}

struct PropertyVisitor;

impl Visitor<'_> for PropertyVisitor {
    type Value = Property;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a number, text in quotes, true or false")
    }

    fn visit_bool<E>(self, value: bool) -> Result<Property, E> {
        Ok(Property::Bool(value))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Property, E> {
        self.visit_u64::<E>(value.unsigned_abs())?;
        Ok(Property::Number(value as f64))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Property, E> {
        if value > MAX_EXACT_INTEGER {
            return Err(E::custom(
                "the number has too many digits to be kept exactly; write it in quotes, as text",
            ));
        }
        Ok(Property::Number(value as f64))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Property, E> {
        Ok(Property::Number(value))
    }

    fn visit_str<E>(self, value: &str) -> Result<Property, E> {
        Ok(Property::Text(value.into()))
    }
}

impl<'de> Deserialize<'de> for Property {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PropertyVisitor)
    }
}

/// Properties by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub(crate) struct Properties(pub BTreeMap<String, Property>);

impl Properties {
    pub const MAX: usize = 32;
    pub const MAX_NAME_CHARS: usize = 64;

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Property)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }

    /// These, and each of `defaults` that they do not set.
    pub fn over(&self, defaults: &Self) -> Self {
        Self(defaults.0.iter().chain(&self.0).map(|(name, value)| (name.clone(), value.clone())).collect())
    }

    pub fn check(&self) -> Result<()> {
        within("number of properties", self.0.len(), 0..=Self::MAX)?;
        for (name, value) in &self.0 {
            within(
                "number of characters in a property's name",
                name.chars().count(),
                1..=Self::MAX_NAME_CHARS,
            )?;
            ensure!(
                value.as_number().is_none_or(f64::is_finite),
                "the property {name:?} is not a finite number"
            );
            ensure!(
                value.as_text().is_none_or(|text| text.chars().count() <= Property::MAX_TEXT_CHARS),
                "the property {name:?} is longer than {} characters",
                Property::MAX_TEXT_CHARS
            );
        }
        Ok(())
    }
}

struct PropertiesVisitor;

impl<'de> Visitor<'de> for PropertiesVisitor {
    type Value = Properties;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(r#"properties, such as {"heal": 25}"#)
    }

    /// A plain map would silently keep the last of two values with one name.
    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Properties, A::Error> {
        let mut properties = BTreeMap::new();
        while let Some((name, value)) = entries.next_entry::<String, Property>()? {
            if properties.insert(name.clone(), value).is_some() {
                return Err(de::Error::custom(format_args!("the property {name:?} is given twice")));
            }
        }
        Ok(Properties(properties))
    }
}

impl<'de> Deserialize<'de> for Properties {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(PropertiesVisitor)
    }
}
