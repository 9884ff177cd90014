use glam::DVec2;
use proptest::prelude::*;

use super::{any_brush, any_stroke, previewed};
use crate::edit::{Brush, Edit, Stroke, StrokeApplier, Transaction};
use crate::script::Template;
use crate::store::Document;
use crate::testing::{edited, flat, grid, height, map, seeded};

fn after(stroke: Stroke, mut document: Document) -> Document {
    Edit::Stroke(stroke).prepare(&document).unwrap().commit(&mut document).unwrap();
    document
}

fn square(radius: i32) -> impl Iterator<Item = (i32, i32)> {
    (-radius..=radius).flat_map(move |y| (-radius..=radius).map(move |x| (x, y)))
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_live_stroke_equals_its_script(stroke in any_stroke(any_brush()), pauses in prop::collection::vec(0.0..0.2, 12)) {
        let crowded = r#"Stroke(brush: Paint("ash"), path: [(256, 256)], radius: 40, strength: 0.1),
            Stroke(brush: Paint("dirt"), path: [(240, 256)], radius: 40, strength: 0.1),
            Stroke(brush: Paint("sand"), path: [(256, 240)], radius: 40, strength: 0.1)"#;
        let document = edited(map(Template::Hills, grid(1)), crowded);
        let path: Vec<DVec2> = stroke.path.iter().copied().cycle().take(pauses.len()).collect();
        let times: Vec<f64> = pauses.iter().scan(0.0, |time, pause| Some(std::mem::replace(time, *time + pause))).collect();
        let first = |points: usize| Stroke { path: path[..points].into(), times: Some(times[..points].into()), seconds: None, ..stroke.clone() };

        let mut live = Transaction::begin(&document);
        let mut applier = StrokeApplier::new(&first(1), &document.contents).unwrap();
        for points in 1..=path.len() {
            applier.advance(&first(points), &mut live).unwrap();
        }
        applier.finish(&first(path.len()), &mut live).unwrap();
        prop_assert!(previewed(&live) == previewed(&Edit::Stroke(first(path.len())).prepare(&document).unwrap()));
    }

    #[test]
    fn nothing_beyond_the_radius_moves(stroke in any_stroke(any_brush())) {
        let stroke = Stroke { path: stroke.path[..1].into(), ..stroke };
        let before = map(Template::Hills, grid(1));
        let centre = stroke.path[0];
        let radius = f64::from(stroke.radius);
        let sculpted = after(stroke, map(Template::Hills, grid(1)));
        for (x, y) in square(36).map(|(x, y)| (220 + x, 220 + y)).filter(|&(x, y)| centre.distance(DVec2::new(x.into(), y.into())) >= radius) {
            prop_assert_eq!(height(&sculpted, x, y), height(&before, x, y));
        }
    }
}

#[test]
fn patch_and_tile_borders_leave_no_seam() {
    let at = |c: i32| {
        let strokes = ["Raise", "Smooth", "Flatten(3)", "Lower"].map(|brush| {
            format!(
                "Stroke(brush: {brush}, path: [({}, {c}), ({}, {})], radius: 20, strength: 0.4),",
                c - 9,
                c + 9,
                c + 5
            )
        });
        flat(2, &strokes.concat())
    };
    let (inside, on_corner) = (at(111), at(256));
    assert!(square(40).all(|(x, y)| {
        (height(&inside, 111 + x, 111 + y) - height(&on_corner, 256 + x, 256 + y)).abs() < 0.003
    }));
    assert!(height(&inside, 111, 111).abs() > 0.5);
}

#[test]
fn the_event_rate_does_not_change_the_ground() {
    let at_rate = |events: u32| {
        let times: Vec<f64> = (0..=events).map(|event| f64::from(event) / f64::from(events)).collect();
        let path = times.iter().map(|time| DVec2::new(30.0 + 200.0 * time, 100.0)).collect();
        after(Stroke { times: Some(times), ..Stroke::new(Brush::Raise, 4.0, path) }, flat(1, ""))
    };
    let [slow, medium, fast] = [30, 60, 240].map(at_rate);
    let crest = height(&medium, 130, 100);
    assert!(crest > 0.04);
    assert!(
        (40..220).all(|x| [&slow, &medium, &fast]
            .iter()
            .all(|ridge| (height(ridge, x, 100) - crest).abs() < 0.002))
    );
}

#[test]
fn raise_is_in_proportion_to_strength_and_time() {
    for (strength, seconds) in [(0.01, 1.0), (0.1, 1.0), (0.5, 2.5), (1.0, 1.0), (0.0001, 100.0)] {
        let document = flat(
            1,
            &format!(
                "Stroke(brush: Raise, path: [(99, 99)], radius: 10, strength: {strength}, seconds: {seconds})"
            ),
        );
        assert!((height(&document, 99, 99) - 10.0 * strength * seconds).abs() < 0.002);
    }
}

#[test]
fn heights_stop_at_their_limit() {
    assert_eq!(
        height(&flat(1, "Stroke(brush: Lower, path: [(9, 9)], radius: 99, strength: 1, seconds: 200)"), 9, 9),
        -16_000.0
    );
}

#[test]
fn a_second_of_flatten_takes_the_core_all_the_way() {
    let flattened = edited(
        map(Template::Hills, grid(1)),
        "Stroke(brush: Flatten(12.5), path: [(99, 99)], radius: 30, hardness: 0.5, strength: 1)",
    );
    assert!(square(10).all(|(x, y)| height(&flattened, 99 + x, 99 + y) == 12.5));
}

#[test]
fn smooth_removes_bumps_at_any_radius_and_keeps_level_ground() {
    let bumpy = "Stroke(brush: Flatten(50), path: [(256, 256)], radius: 512, hardness: 1, strength: 1),
        Stroke(brush: Noise, path: [(256, 256)], radius: 30, size: 4, strength: 1),";
    let relief = |document: &Document| {
        square(4).map(|(x, y)| (height(document, 256 + x, 256 + y) - 50.0).abs()).fold(0.0, f64::max)
    };
    for radius in [12, 100, 500] {
        let smoothed =
            flat(2, &format!("{bumpy} Stroke(brush: Smooth, path: [(256, 256)], radius: {radius})"));
        assert!(relief(&smoothed) < relief(&flat(2, bumpy)) / 3.0, "at {radius} m");
        assert!((height(&smoothed, 256, 500) - 50.0).abs() < 0.02);
    }
}

#[test]
fn gullies_cut_slopes_and_leave_level_ground() {
    let hill = "Stroke(brush: Raise, path: [(80, 128)], radius: 60, hardness: 0, strength: 0.7),";
    let smooth = flat(1, hill);
    let cut = flat(
        1,
        &format!("{hill} Stroke(brush: Gullies, path: [(128, 128)], radius: 200, size: 20, strength: 1)"),
    );
    let change =
        |x: i32| (108..148).map(|y| (height(&cut, x, y) - height(&smooth, x, y)).abs()).fold(0.0, f64::max);
    assert!(change(110) > 1.0);
    assert_eq!(change(200), 0.0);
}
