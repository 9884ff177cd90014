// The cascade that a shadow or lava map pass draws. Its index is in `x`.

@group(1) @binding(0) var<uniform> cascade: vec4u;
