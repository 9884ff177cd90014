//! An image that a material or a brush uses.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::hash;

/// Text files hold only the name; whoever reads them fetches the bytes.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct ImageFile {
    pub name: String,
    /// None until it is fetched, or if its file is missing.
    #[serde(skip)]
    pub png: Option<Arc<[u8]>>,
}

impl ImageFile {
    /// Named by its content, so that equal names mean equal images, on every branch.
    pub fn of(png: Vec<u8>) -> Self {
        Self { name: format!("{:016x}.png", hash::of_bytes(&png)), png: Some(png.into()) }
    }
}

impl PartialEq for ImageFile {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for ImageFile {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(formatter)
    }
}
