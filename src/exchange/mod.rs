//! Taking a map to other programs. Knows nothing of the GPU.

mod lava_kit;
mod translate;

pub(crate) use lava_kit::export_lava_kit;
