//! The device, pipelines, material textures and samplers that every pass uses.

pub(super) mod buffer_pool;
pub(super) mod context;
pub(super) mod device;
pub(super) mod materials;
pub(super) mod pipelines;
pub(super) mod shader_composer;
pub(super) mod vertex_formats;
