//! Lava on the GPU: its shapes as triangle fans, the lava map, pools, and the flow uniform.

pub(crate) mod fan_passes;
pub(crate) mod fans;
pub(crate) mod flow;
