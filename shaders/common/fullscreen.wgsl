// A full-screen triangle on the far plane, which is at depth 0 with reverse Z.

struct FullscreenVaryings {
    @builtin(position) clip_position: vec4f,
    @location(0) ndc: vec2f,
}

@vertex
fn vs_fullscreen(@builtin(vertex_index) corner: u32) -> FullscreenVaryings {
    let ndc = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 4.0 - 1.0;
    return FullscreenVaryings(vec4f(ndc, 0.0, 1.0), ndc);
}
