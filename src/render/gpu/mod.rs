//! The device, pipelines, material textures and samplers that every pass uses.

pub(super) mod device;
pub(super) mod materials;
pub(super) mod pipelines;
