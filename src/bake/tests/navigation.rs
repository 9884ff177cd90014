use glam::DVec3;

use super::*;
use crate::bake::lava_raster::LavaRasteriser;
use crate::bake::navigation::{LazyNavBaker, NavInputs};
use crate::nav::{CELL_METRES, NavAgent, Navigation, Route};
use crate::store::{Document, MapSource};
use crate::testing::props;
use crate::world::SampleRect;

fn navigation(document: &Document, agent: NavAgent) -> Navigation {
    Navigation::from_tiles(
        document
            .contents
            .grid()
            .tiles()
            .map(|tile| NavInputs::of(tile, MapSource::of(document), agent).unwrap().bake().unwrap()),
    )
}

fn person() -> NavAgent {
    NavAgent::humanoid(45.0)
}

/// Points along a route, one every 10 cm.
fn points_along(route: &Route) -> impl Iterator<Item = DVec3> {
    route.points().windows(2).flat_map(|leg| {
        let [from, to] = [leg[0], leg[1]].map(DVec3::from);
        let count = (from.distance(to) * 10.0).ceil();
        (0..=count as u32).map(move |step| from.lerp(to, f64::from(step) / count))
    })
}

#[test]
fn a_route_keeps_its_radius_from_lava_holes_cliffs_and_the_chasm_around_an_island() {
    let script = format!(
        "Lava(kind: Puddle, centre: (60, 128), radius: 25), Stroke(brush: CutHole, path: [(130, 60), (130, 150)], radius: 5), {}{ISLAND}",
        mesa(9.0, (420, 128), 30)
    );
    let document = two_tiles(Template::Flat, SampleStep::Metre, &script);
    for radius in [0.5, 2.0] {
        let navigation = navigation(&document, NavAgent { radius, ..person() });
        let route = navigation.route([10.0, 128.0], [490.0, 128.0]).unwrap().unwrap();
        for position in points_along(&route) {
            for near in (0..12).map(|direction| {
                position.truncate()
                    + DVec2::from_angle(f64::from(direction) * 0.524) * f64::from(radius) * 0.99
            }) {
                let column = document.ground().column(near).unwrap();
                assert!(column.is_solid(), "at {near}");
                assert!(column.top.abs() < 1.5, "at {near}");
                assert!(!document.lava_query().is_lava(near, 0.0).unwrap(), "at {near}");
            }
        }
        for cut_off in [[420.0, 128.0], [250.0, 128.0]] {
            assert!(navigation.is_walkable(cut_off[0], cut_off[1]).unwrap());
            assert_eq!(navigation.route([10.0, 128.0], cut_off).unwrap(), None);
        }
    }
}

#[test]
fn a_gap_lets_a_thin_agent_through_and_a_kerb_one_that_can_step_up() {
    let wall = "Stroke(brush: CutHole, path: [(128, 0), (128, 125)], radius: 2.2), Stroke(brush: CutHole, path: [(128, 132), (128, 256)], radius: 2.2)";
    let passes = |document: &Document, agent| {
        navigation(document, agent).route([20.0, 128.0], [200.0, 128.0]).unwrap().is_some()
    };
    assert_eq!(
        [0.5, 1.1].map(|radius| passes(&flat(1, wall), NavAgent { radius, ..person() })),
        [true, false]
    );
    let kerb = flat(1, &mesa(0.4, (200, 128), 30));
    assert_eq!(
        [0.9, 0.3].map(|step_height| passes(&kerb, NavAgent { step_height, slope_limit: 10.0, ..person() })),
        [true, false]
    );
    let hill = flat(1, "Stroke(brush: Raise, path: [(200, 128)], radius: 50, strength: 0.4, hardness: 0)");
    assert_eq!(
        [45.0, 10.0].map(|slope_limit| passes(&hill, NavAgent { step_height: 0.9, slope_limit, ..person() })),
        [true, false]
    );
}

#[test]
fn a_bridge_replaces_the_lava_or_the_gap_under_it() {
    for under in [
        r#"River(path: [(256, 0), (256, 256)], width: 7, depth: 3, lava: true)"#,
        "Stroke(brush: CutHole, path: [(256, 0), (256, 256)], radius: 4)",
    ] {
        let document = two_tiles(Template::Flat, SampleStep::Metre, under);
        let route =
            |document: &Document| navigation(document, person()).route([200.0, 60.0], [300.0, 60.0]).unwrap();
        assert_eq!(route(&document), None);
        let document = edited(document, r#"Prop(model: "bridge", at: (256, 128), turn: 90)"#);
        assert!(
            points_along(&route(&document).unwrap())
                .any(|position| position.truncate().distance(DVec2::new(256.0, 128.0)) < 2.0)
        );
        let onto = navigation(&document, person()).route([200.0, 128.0], [256.0, 128.0]).unwrap().unwrap();
        assert!(onto.points().last().unwrap()[2] > props(&document)[0].1.position.z + 0.1);
    }
}

#[test]
fn a_house_and_a_trunk_are_left_out_but_not_the_ground_under_a_crown() {
    let navigation = navigation(
        &flat(1, r#"Prop(model: "house", at: (60, 60), turn: 25), Prop(model: "tree", at: (160, 160))"#),
        person(),
    );
    let walkable = [(60.0, 60.0), (72.0, 60.0), (160.3, 160.0), (162.0, 160.0)]
        .map(|(x, y)| navigation.is_walkable(x, y).unwrap());
    assert_eq!(walkable, [false, true, false, true]);
}

#[test]
fn symmetric_ground_gives_symmetric_data() {
    let script = "Stroke(brush: Raise, path: [(128, 128)], radius: 40, seconds: 2), Stroke(brush: CutHole, path: [(128, 128)], radius: 60.3),
        Stroke(brush: FillHole, path: [(128, 128)], radius: 50.3)";
    let navigation = navigation(&flat(1, script), person());
    let is_open = |cell: IVec2| {
        navigation.row(cell.y).unwrap().iter().any(|run| (run.start..run.end).contains(&cell.x))
    };
    let quarter = SampleRect { min: IVec2::ZERO, max: IVec2::splat(511) };
    assert!(quarter.samples().all(|cell| {
        [cell.with_x(1023 - cell.x), cell.with_y(1023 - cell.y), IVec2::new(cell.y, cell.x)].map(is_open)
            == [is_open(cell); 3]
    }));
    assert_eq!([1, 2, 290, 330, 410].map(|x| is_open(IVec2::new(x, 512))), [false, true, false, true, false]);
}

const MOVING_LAVA: &str = "Lava(kind: Arena, centre: (128, 128), radius: 100, scale: [(0, 1.0), (20, 0.3)]),
    Lava(kind: Clearing, centre: (50, 128), radius: 12), Lava(kind: Puddle, centre: (128, 128), radius: 8, level: 1, scale: [(5, 0.0), (6, 1.0)]),";

#[test]
fn rasterised_lava_agrees_with_point_queries() {
    let document = flat(
        1,
        &format!(
            "{MOVING_LAVA}{} Stroke(brush: CutHole, path: [(30, 30)], radius: 9)",
            mesa(3.0, (133, 128), 4)
        ),
    );
    let terrain = TerrainSamples::around(ORIGIN, 1.0, document.ground()).unwrap();
    let shapes = crate::bake::lava_raster::shapes_overlapping(&document.contents.lava, ORIGIN.area(), 30.0);
    let rasteriser = LavaRasteriser::new(
        SampleRect { min: IVec2::ZERO, max: IVec2::splat(350) },
        DVec2::splat(0.13),
        0.7,
        |position| terrain.surface_height(position),
    );
    for seconds in [0.0, 5.5, 30.0] {
        let burning = rasteriser.rasterise(&shapes, seconds);
        assert!(burning.rect.samples().all(|point| burning.at(point)
            == document.lava_query().is_lava(0.13 + point.as_dvec2() * 0.7, seconds).unwrap()));
    }
}

#[test]
fn a_cell_burns_a_little_before_the_lava_comes_and_never_after() {
    let document = flat(1, MOVING_LAVA);
    let navigation = navigation(&document, person());
    for position in
        [(128.0, 190.0), (170.0, 110.0), (130.0, 131.0), (140.0, 140.0), (50.0, 128.0)].map(DVec2::from)
    {
        let baked = navigation.first_burn(position.x, position.y).unwrap();
        let exact = document.lava_query().first_burn(position).unwrap();
        assert_eq!(baked.is_some(), exact.is_some(), "at {position}");
        assert!(
            baked
                .zip(exact)
                .is_none_or(|(baked, exact)| (0.0..0.4 + 2.0 * CELL_METRES).contains(&(exact - baked))),
            "{baked:?} against {exact:?}"
        );
    }
    let to_the_clearing = |seconds| {
        navigation.at_time(seconds).unwrap().route([140.0, 140.0], [50.0, 128.0]).unwrap().is_some()
    };
    assert_eq!([0.0, 20.0].map(to_the_clearing), [true, false]);
}

#[test]
fn the_lazy_baker_goes_around_a_long_wall_and_stops_at_a_closed_one() {
    let positions = [DVec2::new(200.0, 100.0), DVec2::new(320.0, 100.0)];
    for (end, are_joined) in [(600, true), (768, false)] {
        let document = flat(3, &format!("Stroke(brush: CutHole, path: [(280, 0), (280, {end})], radius: 3)"));
        let found = LazyNavBaker::default()
            .bake_as_needed(MapSource::of(&document), person(), &[], &positions, &mut || true)
            .unwrap()
            .unwrap();
        let [one, other] = positions.map(|position| found.region_at(position).unwrap().unwrap());
        assert_eq!(one == other, are_joined);
    }
}

#[test]
fn a_hazard_closes_only_what_it_burns_at_that_moment_in_any_cycle() {
    let script = "Lava(kind: Puddle, centre: (256, 128), radius: 9, repeat: 20, appears: 15, ends: 20),
        Lava(kind: Puddle, centre: (100, 128), radius: 5, pivot: (80, 128), turn: [(0, 0), (8, 360)], repeat: 8)";
    let navigation = navigation(&two_tiles(Template::Flat, SampleStep::Metre, script), person());
    for start in [0.0, 40.0, 604_800.0] {
        let [calm, erupting] = [4.0, 16.0].map(|seconds| navigation.at_time(start + seconds).unwrap());
        let across = |navigation: &Navigation| {
            navigation.route([236.0, 128.0], [276.0, 128.0]).unwrap().unwrap().length()
        };
        assert!(across(&calm) < 40.1 && across(&erupting) > 43.0, "after {start} s");
        let sides =
            |navigation: &Navigation| [60.0, 100.0].map(|x| navigation.is_walkable(x, 128.0).unwrap());
        assert_eq!([sides(&calm), sides(&erupting)], [[false, true], [true, false]], "after {start} s");
    }
}
