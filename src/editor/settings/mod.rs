//! What the editor keeps between runs, for every map.

pub(super) mod folders;
pub(super) mod preferences;
pub(super) mod presets;
