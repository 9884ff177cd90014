// The scene's depth buffer, for the full-screen passes that follow the scene pass.

#ifdef MULTISAMPLED
@group(1) @binding(2) var scene_depth: texture_depth_multisampled_2d;
#else
@group(1) @binding(2) var scene_depth: texture_depth_2d;
#endif
