//! A file that travels with a map or a script: an image or a model.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::{Result, ensure};
use crate::math::hash;

/// Text files store only the name; their reader loads the bytes.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Attachment {
    pub name: String,
    /// The contents, or `None` if they are not loaded yet or the file is missing.
    #[serde(skip)]
    pub bytes: Option<Arc<[u8]>>,
}

impl Attachment {
    /// Names the file by a hash of its content, so that equal names mean equal files on every branch.
    fn of(bytes: Vec<u8>, extension: &str) -> Self {
        Self { name: format!("{:016x}.{extension}", hash::of_bytes(&bytes)), bytes: Some(bytes.into()) }
    }

    pub fn image(png: Vec<u8>) -> Self {
        Self::of(png, "png")
    }

    pub fn model(glb: Vec<u8>) -> Self {
        Self::of(glb, "glb")
    }

    /// Refuses a name that would lead out of the map's folder for this `kind` of file.
    pub(super) fn check(&self, kind: &str) -> Result<()> {
        let name = &self.name;
        let is_plain = !name.starts_with('.') && !name.is_empty() && !name.contains(['/', '\\', ':']);
        ensure!(is_plain, "the {kind} {name:?} must be the name of a file in the map's {kind}s folder");
        Ok(())
    }
}

impl PartialEq for Attachment {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for Attachment {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(formatter)
    }
}
