use std::collections::BTreeSet;

use proptest::prelude::*;

use super::{any_paint, any_stroke};
use crate::edit::Edit;
use crate::store::Document;
use crate::testing::{edited, flat, seeded, tiles};
use crate::world::{MaterialKey, PatchCoord};

fn weight(document: &Document, name: &str, x: i32, y: i32) -> u8 {
    let weights = document.ground().splat_weights((x.into(), y.into()).into()).unwrap();
    weights.iter().find(|entry| entry.0 == MaterialKey::built_in(name)).map_or(0, |entry| entry.1)
}

fn patch_materials(document: &Document, x: i32, y: i32) -> BTreeSet<&str> {
    let splat = document.ground().splat(PatchCoord::new(x, y)).unwrap();
    splat.materials().map(|key| document.contents.materials.name_of(key)).collect()
}

fn dab(name: &str, x: i32, y: i32, radius: i32) -> String {
    format!(
        r#"Stroke(brush: Paint("{name}"), path: [({x}, {y})], radius: {radius}, strength: 1, hardness: 0.9),"#
    )
}

/// A map whose patch 1,1 is at the material limit. Its least used material is a strip of the snow that covers the patch
/// to its east.
fn full_patch() -> Document {
    let snow = r#"Stroke(brush: Paint("snow"), path: [(80, 0), (80, 96)], radius: 19, strength: 1, hardness: 1, seconds: 9),"#;
    flat(1, &[snow.into(), dab("dirt", 40, 40, 7), dab("sand", 40, 55, 7)].concat())
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn no_painting_breaks_a_limit(strokes in prop::collection::vec(any_stroke(any_paint()), 30), limit in prop_oneof![Just(4), 5..=8_usize], side in 1..=2) {
        let mut document = flat(side, "");
        document.contents.header.material_limit = limit;
        for stroke in strokes {
            Edit::Stroke(stroke).prepare(&document).unwrap().commit(&mut document).unwrap();
            prop_assert!(tiles(&document).iter().flat_map(|tile| &tile.ground.splats).all(|splat| splat.materials().len() <= limit));
        }
        for splat in tiles(&document).iter().flat_map(|tile| &tile.ground.splats) {
            prop_assert!((0..1024).all(|i| splat.weights_at(i).count() <= 4 && splat.weights_at(i).map(|entry| u32::from(entry.1)).sum::<u32>() == 255));
        }
        prop_assert_eq!(weight(&edited(document, &dab("snow", 255, 255, 3)), "snow", 255, 255), 255);
    }
}

#[test]
fn strengths_differ_and_a_weak_stroke_adds_up() {
    let painted = |strength: f32, seconds: f32| {
        let script = format!(
            r#"Stroke(brush: Paint("ROCK"), path: [(9, 9)], radius: 5, strength: {strength}, seconds: {seconds})"#
        );
        weight(&flat(1, &script), "rock", 9, 9)
    };
    let weights = [0.01, 0.1, 0.5, 1.0].map(|strength| painted(strength, 1.0));
    assert!(weights.is_sorted_by(|a, b| a + 20 < *b), "{weights:?}");
    assert!(weights[0] > 0, "{weights:?}");
    assert_eq!(weights[3], 255, "{weights:?}");
    assert!(painted(0.001, 100.0).abs_diff(weights[1]) <= 1);
}

#[test]
fn a_fifth_material_evicts_the_least_used_and_fades_it_irregularly_in_the_next_patch() {
    let document = edited(full_patch(), &dab("rock", 53, 48, 2));
    assert_eq!(patch_materials(&document, 1, 1), ["dirt", "grass", "rock", "sand"].into());
    assert_eq!(weight(&document, "grass", 62, 48), 255, "an emptied sample takes the nearest mix");
    let fade_width = |y| (64..80).find(|&x| weight(&document, "snow", x, y) == 255).unwrap() - 63;
    let widths: BTreeSet<i32> = (32..64).map(fade_width).collect();
    assert!(widths.len() >= 3, "{widths:?}");
    assert!(widths.iter().all(|width| (4..=8).contains(width)), "{widths:?}");
    assert!((32..64).all(|y| weight(&document, "snow", 64, y) < 45));
    let rim: Vec<_> = (32..64).map(|y| (64..80).find(|&x| weight(&document, "snow", x, y) > 127)).collect();
    assert!(rim.chunk_by(PartialEq::eq).all(|straight| straight.len() <= 8), "{rim:?}");
}

#[test]
fn a_protected_material_is_evicted_last() {
    let document = edited(
        full_patch(),
        &format!(r#"Protect(material: "snow", protected: true), {}"#, dab("rock", 53, 48, 2)),
    );
    assert!(patch_materials(&document, 1, 1).is_superset(&["snow", "rock", "grass"].into()));
}

#[test]
fn a_fringe_too_faint_to_see_evicts_nothing() {
    let document = edited(
        full_patch(),
        r#"Stroke(brush: Paint("rock"), path: [(15, 48)], radius: 18, hardness: 0, strength: 1)"#,
    );
    assert!(patch_materials(&document, 0, 1).contains("rock"));
    assert_eq!(patch_materials(&document, 1, 1), patch_materials(&full_patch(), 1, 1));
}

#[test]
fn a_fade_never_evicts() {
    let dabs = [dab("ash", 88, 38, 3), dab("basalt", 88, 48, 3), dab("gravel", 88, 58, 3)].concat();
    let document = edited(full_patch(), &(dabs + &dab("rock", 53, 48, 2)));
    assert_eq!(patch_materials(&document, 2, 1), ["ash", "basalt", "gravel", "snow"].into());
    assert_eq!(weight(&document, "snow", 64, 48) / 64, 0);
}

#[test]
fn a_slope_mask_fades() {
    let hill = "Stroke(brush: Raise, path: [(128, 128)], radius: 100, hardness: 0, strength: 0.8),";
    let document = flat(
        1,
        &format!(
            r#"{hill} Stroke(brush: Paint("rock"), path: [(128, 128)], radius: 200, hardness: 1, strength: 1, seconds: 9, slope: (35, 90))"#
        ),
    );
    let across: Vec<u8> = (128..240).map(|x| weight(&document, "rock", x, 128)).collect();
    assert_eq!([across[0], across[50], across[110]], [0, 255, 0]);
    assert!(across.windows(2).all(|pair| pair[0].abs_diff(pair[1]) < 70));
}
