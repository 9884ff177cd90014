//! Two looks to flip between.

use std::sync::Arc;

use crate::lava::Look;

/// A flip is an edit, and can be undone. So both looks are kept, and the other one is whichever is not being worn.
pub(crate) struct LookComparison {
    kept: Arc<Look>,
    /// What the last flip put on.
    flipped_to: Arc<Look>,
}

impl LookComparison {
    pub fn with(look: &Arc<Look>) -> Self {
        Self { kept: look.clone(), flipped_to: look.clone() }
    }

    pub fn other(&self, worn: &Look) -> &Arc<Look> {
        if *self.kept == *worn { &self.flipped_to } else { &self.kept }
    }

    /// Returns the look to put on.
    pub(super) fn flip(&mut self, worn: &Arc<Look>) -> Look {
        *self = Self { flipped_to: self.other(worn).clone(), kept: worn.clone() };
        Look::clone(&self.flipped_to)
    }
}
