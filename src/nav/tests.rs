//! Routes on random grids, checked against Dijkstra's algorithm on the full visibility graph.

use std::fs;

use glam::{DVec2, IVec2};
use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

/// Half the side of the maze, which is centred on the corner where four tiles meet.
const HALF: i32 = 12;

fn tiles(is_walkable: &dyn Fn(IVec2) -> bool) -> Vec<NavTile> {
    let tile = |coord: TileCoord| {
        let first = IVec2::new(coord.x, coord.y) * CELLS;
        let mut cells = vec![false; (CELLS * CELLS) as usize];
        for cell in maze_cells()
            .filter(|&cell| is_walkable(cell) && cell.div_euclid(IVec2::splat(CELLS)) * CELLS == first)
        {
            cells[(cell - first).dot(IVec2::new(1, CELLS)) as usize] = true;
        }
        NavTile::new(
            coord,
            NavAgent::humanoid(45.0),
            &cells,
            NavHeights { ground: vec![0; 4], ..NavHeights::default() },
            BurnTimes::default(),
        )
    };
    TileCoord::new(-1, -1).range_to(TileCoord::new(0, 0)).map(tile).collect()
}

fn maze_cells() -> impl Iterator<Item = IVec2> {
    (0..4 * HALF * HALF).map(|index| IVec2::new(index % (2 * HALF), index / (2 * HALF)) - HALF)
}

/// Whether the four cells around a corner are walkable: south-west, south-east, north-west, north-east.
fn cells_around(corner: IVec2, is_walkable: &dyn Fn(IVec2) -> bool) -> [bool; 4] {
    [(-1, -1), (0, -1), (-1, 0), (0, 0)].map(|offset| is_walkable(corner + IVec2::from(offset)))
}

fn is_pinch(cells: [bool; 4]) -> bool {
    cells == [true, false, false, true] || cells == [false, true, true, false]
}

fn has_line_of_sight(from: DVec2, to: DVec2, is_walkable: &dyn Fn(IVec2) -> bool) -> bool {
    let crossings = (0..2).flat_map(|axis| {
        (-HALF..=HALF).map(move |line| (f64::from(line) - from[axis]) / (to[axis] - from[axis]))
    });
    let mut fractions = Vec::from_iter(crossings.filter(|t| (0.0..1.0).contains(t)).chain([0.0, 1.0]));
    fractions.sort_by(f64::total_cmp);
    let is_free = |at: DVec2| {
        [(-1, -1), (1, -1), (-1, 1), (1, 1)]
            .iter()
            .any(|&offset| is_walkable((at + IVec2::from(offset).as_dvec2() * 1e-6).floor().as_ivec2()))
    };
    let squeezes = |at: DVec2| {
        at.distance(at.round()) < 1e-9 && is_pinch(cells_around(at.round().as_ivec2(), is_walkable))
    };
    fractions
        .windows(2)
        .all(|pair| is_free(from.lerp(to, pair[0].midpoint(pair[1]))) && !squeezes(from.lerp(to, pair[0])))
}

fn shortest(start: DVec2, goal: DVec2, is_walkable: &dyn Fn(IVec2) -> bool) -> Option<f64> {
    let corners = maze_cells().filter(|&corner| {
        cells_around(corner, is_walkable).iter().filter(|&&is_walkable| is_walkable).count() == 3
    });
    let mut unvisited = Vec::from_iter(
        corners.map(|corner| (f64::MAX, corner.as_dvec2())).chain([(0.0, start), (f64::MAX, goal)]),
    );
    loop {
        unvisited.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (cost, at) = unvisited.pop().filter(|next| next.0 < f64::MAX)?;
        if at == goal {
            return Some(cost);
        }
        for other in unvisited.iter_mut().filter(|other| {
            cost + at.distance(other.1) < other.0 && has_line_of_sight(at, other.1, is_walkable)
        }) {
            other.0 = cost + at.distance(other.1);
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_route_stays_on_walkable_cells_and_is_nearly_the_shortest(seed: u64, density in 0.05..0.42_f32, ends in [[-HALF..HALF, -HALF..HALF], [-HALF..HALF, -HALF..HALF]]) {
        let ends = ends.map(IVec2::from);
        let is_walkable = |cell: IVec2| {
            cell.min_element() >= -HALF && cell.max_element() < HALF && (ends.contains(&cell) || crate::math::hash::unit_float(crate::math::hash::of_cell(cell, seed), 0) > density)
        };
        let [start, goal] = ends.map(|cell| cell.as_dvec2() + 0.5);
        let route = Navigation::from_tiles(tiles(&is_walkable)).route((start * CELL_METRES).into(), (goal * CELL_METRES).into()).unwrap();
        let best = shortest(start, goal, &is_walkable);
        prop_assert_eq!(route.is_some(), best.is_some());
        if let Some((route, best)) = route.zip(best) {
            let points = Vec::from_iter(route.points().iter().map(|&[x, y, _]| DVec2::new(x, y) / CELL_METRES));
            prop_assert_eq!([points[0], points[points.len() - 1]], [start, goal]);
            prop_assert!(points.windows(2).all(|leg| has_line_of_sight(leg[0], leg[1], &is_walkable)), "{points:?}");
            prop_assert!(route.length() / CELL_METRES <= 1.02 * best + 1e-6, "{} against {best}", route.length() / CELL_METRES);
        }
    }
}

fn written(tiles: &[NavTile]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join(FOLDER)).unwrap();
    for tile in tiles {
        fs::write(folder.path().join(file_name(tile.coord)), tile.encode().unwrap()).unwrap();
    }
    folder
}

#[test]
fn files_give_the_same_routes_and_a_damaged_one_is_named() {
    let tiles = tiles(&|cell| cell.x != 0 || cell.y > 8);
    let folder = written(&tiles);
    let ends = ([-2.0, -2.0], [2.0, -2.0]);
    let route = || Navigation::open(folder.path())?.route(ends.0, ends.1);
    assert_eq!(
        route().unwrap().unwrap(),
        Navigation::from_tiles(tiles).route(ends.0, ends.1).unwrap().unwrap()
    );

    let file = folder.path().join("nav/0_-1.nav");
    let intact = fs::read(&file).unwrap();
    for at in 0..intact.len() {
        // An empty section's checksum is never read.
        if (36..40).contains(&at) {
            continue;
        }
        let mut flipped = intact.clone();
        flipped[at] ^= 0x10;
        for damaged in [&intact[..at], &flipped[..]] {
            fs::write(&file, damaged).unwrap();
            assert!(route().unwrap_err().to_string().contains("0_-1.nav"), "at byte {at}");
        }
    }
    fs::remove_file(file).unwrap();
    assert_eq!(route().unwrap(), None);
}

#[test]
fn tiles_for_different_agents_are_not_joined() {
    let mut tiles = tiles(&|_| true);
    tiles[2].agent.radius = 2.0;
    assert!(Navigation::open(written(&tiles).path()).err().unwrap().to_string().contains("another agent"));
    assert!(Navigation::open(written(&[]).path()).err().unwrap().to_string().contains("no navigation data"));
}

#[test]
fn the_first_version_of_the_format_still_opens() {
    let navigation = Navigation::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/nav-1")).unwrap();
    assert!(!navigation.is_walkable(110.0, 128.0).unwrap());
    assert!(navigation.is_walkable(110.0, 160.0).unwrap());
    assert!((9.0..15.0).contains(&navigation.first_burn(110.0, 160.0).unwrap().unwrap()));
    assert_eq!(navigation.first_burn(10.0, 10.0).unwrap(), None);
    let [early, late] = [0.0, 30.0].map(|seconds| {
        navigation.at_time(seconds).unwrap().route([20.0, 128.0], [200.0, 128.0]).unwrap().unwrap()
    });
    assert!(late.length() > early.length() + 10.0);
    assert_eq!(early.points()[0], [20.0, 128.0, 3.0]);
}
