mod autosave;
pub(super) mod faults;
mod merging;
mod pyramid;
mod reloading;
mod saving;
mod tile_files;

use crate::testing::{flat, tiles};
use crate::world::Tile;

const PAINTED: &str = r#"
    Stroke(brush: Raise, path: [(40, 40), (230, 200)], radius: 40),
    Stroke(brush: Paint("rock"), path: [(60, 60)], radius: 50),
    Stroke(brush: Paint("snow"), path: [(80, 60)], radius: 30),
    Lava(kind: Arena, centre: (100.3, 90), radius: 70, reach: 99, level: -2, scale: [(0, 1), (9, 0.5)]),
"#;

fn painted_tile() -> Tile {
    tiles(&flat(1, PAINTED)).remove(0)
}

fn dab(x: i32) -> String {
    format!("Stroke(brush: Raise, path: [({x}, 99)], radius: 9),")
}
