//! Writing splat weights within the material limit, and the edits of the material list.

pub(super) mod eviction;
pub(super) mod materials;
pub(super) mod operation;
pub(super) mod terrain_attributes;
