// One triangle that covers the viewport, at the greatest distance.

struct FullscreenPoint {
    @builtin(position) pixel: vec4f,
    @location(0) clip: vec2f,
}

@vertex
fn vs_fullscreen(@builtin(vertex_index) corner: u32) -> FullscreenPoint {
    let clip = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 4.0 - 1.0;
    return FullscreenPoint(vec4f(clip, 0.0, 1.0), clip);
}
