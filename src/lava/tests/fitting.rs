use std::f64::consts::TAU;

use super::*;

fn curve(count: u32, point: impl Fn(f64) -> DVec2) -> Vec<DVec2> {
    (0..=count).map(|step| point(f64::from(step) / f64::from(count))).collect()
}

/// Fits shapes to the region, and checks every cell further than `slack` from its edge.
fn fitted(region: &FreehandRegion, kind: Kind, slack: f64) -> LavaShapes {
    let shapes = shapes(fit_shapes(region, kind).unwrap());
    for (cell, &depth) in region.depths.iter().enumerate().filter(|(_, depth)| depth.abs() > slack) {
        assert_eq!(
            shapes.is_lava(region.cell_position(cell), 0.0, 0.0),
            (depth > 0.0) != (kind == Kind::Arena),
            "at {}, {depth} m inside",
            region.cell_position(cell)
        );
    }
    shapes
}

#[test]
fn an_outline_that_one_shape_can_fill_gets_one() {
    let oval = curve(90, |t| Vec2::new(60.0, 20.0).as_dvec2() * DVec2::from_angle(TAU * t));
    let clover = curve(200, |t| DVec2::from_angle(-TAU * t) * (40.0 + 12.0 * (5.0 * TAU * t).sin()));
    let square = [(0.0, 0.0), (50.0, 0.0), (50.0, 50.0), (0.0, 50.0)].map(DVec2::from).to_vec();
    assert_eq!(
        [oval, clover, square].map(|outline| fitted(
            &FreehandRegion::from_outline(&outline),
            Kind::Puddle,
            1.5
        )
        .iter()
        .len()),
        [1; 3]
    );
}

#[test]
fn a_crescent_becomes_a_few_shapes_of_either_kind() {
    let arc = |t: f64, bulge: f64| DVec2::from_angle(4.6 * t) * (50.0 + bulge * (t * TAU / 2.0).sin());
    let crescent = [curve(60, |t| arc(t, 12.0)), curve(60, |t| arc(1.0 - t, -12.0))].concat();
    for kind in [Kind::Puddle, Kind::Arena] {
        let count = fitted(&FreehandRegion::from_outline(&crescent), kind, 1.6).iter().len();
        assert!((2..14).contains(&count), "{count}");
    }
}

#[test]
fn a_winding_stream_has_no_seams_down_its_middle() {
    let path = curve(200, |t| DVec2::new(250.0 * t, 30.0 * (2.5 * TAU * t).sin()));
    let shapes = fitted(&FreehandRegion::from_stroke(&path, 10.0).unwrap(), Kind::Puddle, 1.4);
    assert!(shapes.iter().len() < 40, "{}", shapes.iter().len());
    for position in path {
        assert!(
            shapes
                .iter()
                .any(|placed| placed.outline(0.0).depth_inside(position - placed.shape.centre) > 1.2),
            "at {position}"
        );
    }
}

#[test]
fn a_line_that_encloses_nothing_or_is_too_long_is_refused() {
    let line = curve(9, |t| DVec2::splat(t * 50.0));
    assert!(
        [&line[..1], &line]
            .iter()
            .all(|line| fit_shapes(&FreehandRegion::from_outline(line), Kind::Puddle).is_err())
    );
    assert!(
        FreehandRegion::from_stroke(&[DVec2::ZERO, DVec2::splat(3000.0)], 1.0)
            .is_err_and(|error| error.to_string().contains("wider"))
    );
}
