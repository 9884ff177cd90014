//! Growing and cropping, and edits that do not fit in memory.

use super::refusal;
use crate::edit::History;
use crate::script::Template;
use crate::store::Document;
use crate::testing::{edited, edits, flat, grid, height, map, props, same_map, saved};

const FURNISHED: &str = r#"
    Prop(model: "tree", at: (20, 20)), Prop(model: "tree", at: (400, 400)),
    Lava(kind: Puddle, centre: (100, 100), radius: 9),
    Road(name: "lane", path: [(30, 200), (450, 230)], width: 6),
"#;

fn hills() -> Document {
    edited(map(Template::Hills, grid(2)), FURNISHED)
}

#[test]
fn growing_moves_nothing_and_the_new_land_meets_the_old_without_a_step() {
    let old = hills();
    let (folder, _) = saved(edited(hills(), "Grow(west: 1, east: 2, south: 1, north: 1)"));
    let new = Document::open(folder.path()).unwrap();
    assert_eq!(
        (new.contents.grid().size, new.contents.grid().south_west()),
        ((5, 4).into(), (-256.0, -256.0).into())
    );
    assert!(props(&new) == props(&old));
    assert!(new.contents.lava == old.contents.lava);
    for along in (0..=512).step_by(4) {
        for (edge, outwards) in [(0, -1), (512, 1)] {
            for [(x, y), (out_x, out_y)] in
                [[(edge, along), (edge + outwards, along)], [(along, edge), (along, edge + outwards)]]
            {
                let position = (f64::from(x), f64::from(y)).into();
                assert_eq!(height(&new, x, y), height(&old, x, y));
                assert!(new.ground().splat_weights(position) == old.ground().splat_weights(position));
                assert!((height(&new, out_x, out_y) - height(&new, x, y)).abs() < 0.5, "{x},{y}");
            }
        }
    }
    let cropped = edited(new, "Crop(west: 1, east: 2, south: 1, north: 1)");
    let unmarked = crate::testing::tiles(&cropped).into_iter().map(|mut tile| {
        tile.cropped = None;
        std::sync::Arc::make_mut(tile.props.as_mut().unwrap()).cropped = None;
        tile
    });
    assert!(cropped.contents == old.contents);
    assert!(unmarked.eq(crate::testing::tiles(&old)));
}

#[test]
fn a_crop_is_undone_even_after_a_save() {
    let (folder, mut document) = saved(hills());
    let mut history = History::default();
    let crop = edits("Crop(west: 1, north: 1)").remove(0);
    history.commit(crop.clone(), crop.prepare(&document).unwrap(), &mut document).unwrap();
    document.save().unwrap();
    let cropped = Document::open(folder.path()).unwrap();
    assert!(cropped.contents.grid().size == (1, 1).into());
    assert!(props(&cropped).is_empty());
    assert_eq!(height(&cropped, 300, 256), height(&hills(), 300, 256));
    history.undo(&mut document).unwrap();
    document.save().unwrap();
    assert!(same_map(&Document::open(folder.path()).unwrap(), &hills()));
}

#[test]
fn a_size_that_a_map_cannot_have_is_refused() {
    for (script, cause) in [
        ("Crop(west: 1, east: 1)", "whole map"),
        ("Grow(east: 255)", "256"),
        ("Crop(north: -2147483648)", "north"),
    ] {
        assert!(refusal(&flat(2, ""), script).contains(cause), "{script}");
    }
}

#[test]
fn painting_block_by_block_gives_what_painting_at_once_does() {
    let paint = |outline: &str| {
        let stroke = |brush: &str| format!("Stroke(brush: {brush}, radius: 1, strength: 0.4, {outline}),");
        let crowded = ["sand", "ash", "snow"].map(|name| {
            format!("Stroke(brush: Paint({name:?}), path: [(1024, 1024)], radius: 50, strength: 0.2),")
        });
        let document = flat(
            7,
            &format!("Stroke(brush: Stamp(60), path: [(1024, 1024)], radius: 60), {}", crowded.concat()),
        );
        let document = edited(document, &stroke("AutoPaint"));
        Vec::from_iter(
            super::samples_between((960, 960), (1090, 1090))
                .map(|(x, y)| document.ground().splat_weights((f64::from(x), f64::from(y)).into()).unwrap()),
        )
    };
    assert!(
        paint("everywhere: true") == paint("outline: [(800, 800), (1250, 800), (1250, 1250), (800, 1250)]")
    );
}

#[test]
fn a_stroke_that_comes_back_from_afar_adds_to_what_it_did() {
    for brush in ["Raise", "Smooth", r#"Paint("sand")"#] {
        let after = |far: i32| {
            let path = format!(
                "path: [(300, 300), (300, 700), ({far}, 700), ({far}, 1600), (300, 1600), (300, 300)], times: [0, 1, 3, 4, 6, 8]"
            );
            let script = format!(
                "Stroke(brush: Stamp(50), path: [(300, 300)], radius: 30), Stroke(brush: {brush}, radius: 150, strength: 0.1, {path})"
            );
            let document = flat(20, &script);
            (height(&document, 300, 300), super::weight(&document, "sand", 300, 300))
        };
        assert_eq!(after(5000), after(900), "{brush}");
    }
}

#[test]
fn a_wide_scatter_keeps_its_spacing_across_tiles() {
    let document = flat(
        6,
        r#"Scatter(model: "bush", spacing: 20, outline: [(0, 0), (1536, 0), (1536, 1536), (0, 1536)])"#,
    );
    let positions = Vec::from_iter(props(&document).into_iter().map(|(prop, _)| prop.at));
    let is_apart = |(index, position): (usize, &glam::DVec2)| {
        positions[..index].iter().all(|other| other.distance(*position) >= 20.0)
    };
    assert!(positions.len() > 3000);
    assert!(positions.iter().enumerate().all(is_apart));
}
