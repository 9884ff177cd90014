// The scene's depth, for the passes that follow it.

#ifdef MULTISAMPLED
@group(1) @binding(2) var scene_depth: texture_depth_multisampled_2d;
#else
@group(1) @binding(2) var scene_depth: texture_depth_2d;
#endif
