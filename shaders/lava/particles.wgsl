// Embers and smoke. Each cell of a grid round the view's focus may emit one particle in each cycle. A particle follows
// from a hash of its cell and cycle, with no simulated state, so any time can be drawn at once, and always the same.

#import common::frame::{GROUND, frame, is_land, is_outside_active_region, sheet_height}
#import lava::maps::{current_at, nearest_owner}
#import lava::noise::lattice_random
#import lava::shore::shore_at
#import lava::slot::{SQUARE_METRES, cycle_of, slot}
#import lava::smoke::{WIND, smoke_puff}
#import lava::sprite::{SpriteVaryings, spark}

// The cells along a grid's side. Must match `PARTICLE_GRID` in `src/render/passes/effects.rs`.
const GRID = 40u;

struct Particle {
    // The point on the lava that it rose from.
    source: vec3f,
    // From 0 to 1 over its life.
    age: f32,
    random: vec3f,
    // 0 if there is no particle. It fades towards the grid's border.
    presence: f32,
}

fn particle(index: u32, cell_metres: f32, seconds: f32, chance: f32) -> Particle {
    // The grid lies under the eye if that is near, and else where the view meets the land.
    let half_side = 0.5 * f32(GRID) * cell_metres;
    let ahead = frame.lava_squares[0].xy;
    let focus = ahead * min(1.0, (0.7 * half_side + frame.terrain_distance) / (length(ahead) + 1e-3));
    let in_square = floor((focus + slot.eye_within) / cell_metres) + vec2f(vec2u(index % GRID, index / GRID % GRID)) - 0.5 * f32(GRID);
    let seed = vec3i(slot.eye_squares * i32(SQUARE_METRES / cell_metres) + vec2i(in_square), i32(index / (GRID * GRID)));
    let cycle = cycle_of(seconds, lattice_random(seed).x);
    let draw = lattice_random(seed + vec3i(0, 0, 16 * cycle.count + 16));
    let position = (in_square + draw.xy) * cell_metres - slot.eye_within;
    let shore = shore_at(position);
    let owner = nearest_owner(position);
    let current = current_at(position);
    // More rises where the crust is torn: along the shore, and in a current.
    let inside = max(select(-1.0, shore.any_lava, is_land(position)), shore.open_pools);
    let stirred = (0.45 + 0.55 * max(1.0 - smoothstep(1.0, 9.0, inside), current.w)) * (1.0 - current.z * f32(owner.is_pour));
    let exists = inside > 0.0 && owner.look == slot.look && draw.z < chance * stirred && !is_outside_active_region(position);
    return Particle(
        vec3f(position, max(owner.level, sheet_height(position, GROUND)) - frame.eye_height),
        cycle.fraction,
        lattice_random(seed + vec3i(0, 0, 16 * cycle.count + 24)),
        select(0.0, 1.0 - smoothstep(0.65, 0.95, distance(position, focus) / half_side), exists),
    );
}

@vertex
fn vs_ember(@builtin(vertex_index) vertex: u32) -> SpriteVaryings {
    // The grid is drawn once for each ember that a cell may have.
    let ember = particle(vertex / 4u, 2.0, 4.0, min(slot.embers - f32(vertex / (4u * GRID * GRID)), 1.0));
    let seconds = 4.0 * ember.age;
    let random = ember.random;
    let lift = 0.9 + (2.0 + 0.5 * slot.embers) * random.z * random.z;
    let swirl = (1.5 + 2.0 * random.yx) * seconds + 40.0 * random.xy;
    let drift = WIND + 0.9 * (random.xy - 0.5);
    let centre = ember.source + vec3f(drift * seconds + 0.5 * ember.age * sin(swirl), lift * seconds);
    let velocity = vec3f(drift + 1.2 * ember.age * cos(swirl), lift);
    let flicker = 0.75 + 0.25 * sin(19.0 * seconds + 50.0 * random.x);
    // From afar, their small grid would show as a patch.
    let is_near = 1.0 - smoothstep(90.0, 170.0, frame.terrain_distance);
    let strength = ember.presence * is_near * flicker * (1.0 - smoothstep(0.5, 1.0, ember.age));
    return spark(vertex, centre, velocity, 0.016 + (0.035 + 0.01 * slot.embers) * random.x * random.x, 0.95 - 0.45 * ember.age, strength);
}

@vertex
fn vs_smoke(@builtin(vertex_index) vertex: u32) -> SpriteVaryings {
    let puff = particle(vertex / 4u, 8.0, 16.0, 0.45 + 0.55 * slot.smoke);
    return smoke_puff(vertex, puff.source, puff.age, puff.random, puff.presence, 1.0);
}
