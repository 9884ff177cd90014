// The index, in `x`, of the cascade that a shadow pass or a lava map pass renders.

@group(1) @binding(0) var<uniform> cascade: vec4u;
