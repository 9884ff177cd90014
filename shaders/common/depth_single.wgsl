// The land's depth, where it is drawn without multisampling.

@group(1) @binding(2) var land_depth: texture_depth_2d;
