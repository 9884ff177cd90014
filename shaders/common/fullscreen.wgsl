// One triangle that covers the viewport, at the greatest distance.

struct Screen {
    @builtin(position) pixel: vec4f,
    @location(0) clip: vec2f,
}

@vertex
fn cover_screen(@builtin(vertex_index) corner: u32) -> Screen {
    let clip = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 4.0 - 1.0;
    return Screen(vec4f(clip, 0.0, 1.0), clip);
}
