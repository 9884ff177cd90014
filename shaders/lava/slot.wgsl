// What the editor's lava passes know of the look that they draw, beyond what the kit has.

// Must match `SlotUniform` in `src/render/drawables/lava/looks.rs`.
struct SlotUniform {
    // The eye's position as whole squares of `SQUARE_METRES`, and the metres left over.
    eye_squares: vec2i,
    eye_within: vec2f,
    // The time as whole rounds of `ROUND_SECONDS`, and the seconds left over.
    rounds: i32,
    seconds: f32,
    look: u32,
    // How many rise from each cell at a time.
    embers: f32,
    smoke: f32,
}

const SQUARE_METRES: f32 = 64.0;
const ROUND_SECONDS: f32 = 64.0;

@group(1) @binding(9) var<uniform> slot: SlotUniform;

// Which repeat of a cycle it is, and how far through.
struct Cycle {
    count: i32,
    fraction: f32,
}

// The cycle's seconds must divide `ROUND_SECONDS`.
fn cycle_of(seconds: f32, phase: f32) -> Cycle {
    let cycles = slot.seconds / seconds + phase;
    return Cycle(slot.rounds * i32(ROUND_SECONDS / seconds) + i32(floor(cycles)), fract(cycles));
}
