use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::world::PatchData;
use proptest::prelude::*;

use super::{any_brush, any_stroke, height_difference, hills, look_alike, refusal, weight};
use crate::edit::{Brush, Edit, History, Stroke, StrokeApplier, StrokePreview, Transaction};
use crate::lava::Colour;
use crate::store::Document;
use crate::testing::{edited, edits, flat, height, props, same_map, saved, seeded, tiles};
use crate::world::{
    BASE_LAYER, Channel, MaterialKey, PatchSet, SampleStep, StackPosition, TileCoord, TileSource,
};

pub(super) fn on(layer: &str, edit: &str) -> String {
    format!(r#"OnLayer(layer: "{layer}", edit: {edit}),"#)
}

pub(super) fn paint(material: &str, x: i32, y: i32, radius: i32) -> String {
    format!(
        r#"Stroke(brush: Paint("{material}"), path: [({x}, {y})], radius: {radius}, strength: 1, hardness: 0.8, seconds: 2)"#
    )
}

/// Work of every kind around the corner of four tiles.
fn detail() -> String {
    let edits = [
        "Stroke(brush: Noise, path: [(256, 256)], radius: 40)",
        "Stroke(brush: Flatten(5), path: [(250, 250)], radius: 9, strength: 1, seconds: 3)",
        "Stroke(brush: CutHole, path: [(270, 250)], radius: 3)",
        "Stroke(brush: Lower, sheet: Underside, path: [(240, 270)], radius: 9)",
        r##"Stroke(brush: Tint("#d06020"), path: [(256, 260)], radius: 20)"##,
        &paint("basalt", 254, 250, 6),
        &paint("sand", 262, 246, 5),
        r#"Prop(model: "house", at: (280, 230), fit_ground: true)"#,
        "ClearProps(path: [(230, 230)], radius: 9)",
        "Mountain(outline: [(240, 270), (330, 280), (280, 350)], height: 20)",
        "Road(path: [(180, 205), (256, 200), (330, 260)], width: 4)",
    ];
    r#"AddLayer(name: "detail"),"#.to_owned() + &edits.map(|edit| on("detail", edit)).concat()
}

fn crowded() -> String {
    let paints = [("snow", 232, 232), ("ash", 248, 232), ("dirt", 232, 248), ("gravel", 250, 244)]
        .map(|(name, x, y)| paint(name, x, y, 5));
    paints.join(",") + r#", Prop(model: "boulder", at: (230, 230)), Prop(model: "tree", at: (281, 231)),"#
}

#[test]
fn a_hidden_or_removed_layer_leaves_no_trace_and_a_shown_one_comes_back() {
    let (bare, whole) = (hills(&crowded()), hills(&(crowded() + &detail())));
    assert!((height(&whole, 250, 250) - 5.0).abs() < 0.01);
    assert_eq!(weight(&whole, "basalt", 254, 250), 255);
    let hidden = edited(hills(&(crowded() + &detail())), r#"SetLayer(layer: "detail", visible: false)"#);
    assert!(look_alike(&hidden, &bare));
    let (folder, _) = saved(hidden);
    let reopened = Document::open(folder.path()).unwrap();
    assert!(look_alike(&reopened, &bare));
    let shown = edited(reopened, r#"SetLayer(layer: "detail", visible: true)"#);
    assert!(same_map(&shown, &whole));
    assert!(same_map(&edited(shown, r#"RemoveLayer("detail")"#), &bare));
}

#[test]
fn paint_goes_over_what_is_below_whatever_that_becomes() {
    let script = [
        r#"AddLayer(name: "a"), AddLayer(name: "b"),"#,
        &on("a", &paint("grass", 50, 50, 9)),
        &paint("rock", 50, 50, 30),
    ]
    .concat();
    let document = flat(1, &script);
    assert_eq!([weight(&document, "grass", 50, 50), weight(&document, "rock", 65, 50)], [255, 255]);
    let document = edited(document, &on("b", &paint("snow", 50, 50, 9)));
    assert_eq!(weight(&document, "snow", 50, 50), 255);
    let document = edited(document, r#"SetLayer(layer: "b", opacity: 0.4)"#);
    assert_eq!([weight(&document, "snow", 50, 50), weight(&document, "grass", 50, 50)], [102, 153]);
    assert_eq!(weight(&edited(document, r#"SetLayer(layer: "b", over: "Base")"#), "grass", 50, 50), 255);
}

#[test]
fn the_newest_of_many_materials_shows_unless_higher_layers_fill_the_patch() {
    let mut document =
        flat(1, r#"AddLayer(name: "a"), Mountain(outline: [(9, 9), (120, 9), (60, 120)], height: 40)"#);
    for (number, material) in (0..).zip(["sand", "ash", "snow", "gravel", "basalt", "dirt"].repeat(2)) {
        let (x, y) = (38 + 6 * (number % 4), 38 + 7 * (number / 4));
        document =
            edited(document, &on(if number % 3 == 0 { "Base" } else { "a" }, &paint(material, x, y, 3)));
        let is_covered = number % 3 == 0 && number > 0;
        let uncovered = format!(r#"SetLayer(layer: "a", visible: {})"#, !is_covered);
        document = edited(document, &uncovered);
        assert_eq!(weight(&document, material, x, y), 255, "stroke {number}");
        document = edited(document, r#"SetLayer(layer: "a", visible: true)"#);
        assert!(tiles(&document)[0].ground.splats.iter().all(|splat| splat.materials().len() <= 4));
    }
}

#[test]
fn a_brush_on_a_faded_layer_does_what_it_is_seen_to_do() {
    let flatten = on("a", "Stroke(brush: Flatten(5), path: [(99, 99)], radius: 9, strength: 1, seconds: 3)");
    let document = hills(&format!(r#"AddLayer(name: "a"), SetLayer(layer: "a", opacity: 0.5), {flatten}"#));
    assert!((height(&document, 99, 99) - 5.0).abs() < 0.01);
}

#[test]
fn merging_down_keeps_the_look_and_ends_with_plain_tiles() {
    let whole = hills(&(crowded() + &detail()));
    let merged = edited(hills(&(crowded() + &detail())), r#"MergeDown("detail")"#);
    assert_eq!(height_difference(&merged, &whole), 0.0);
    assert_eq!((props(&merged).len(), weight(&merged, "basalt", 254, 250)), (props(&whole).len(), 255));
    assert_eq!(merged.ground().tint((256.0, 260.0).into()), whole.ground().tint((256.0, 260.0).into()));
    assert!(
        merged.contents.layers.list().is_empty() && merged.contents.landforms.list()[0].layer == BASE_LAYER
    );
    let raise = "Stroke(brush: Raise, path: [(256, 256)], radius: 20)";
    assert!(same_map(
        &hills(&format!(r#"AddLayer(name: "a"), {} MergeDown("a")"#, on("a", raise))),
        &hills(raise)
    ));
}

#[test]
fn erasing_a_layer_uncovers_what_is_below_and_keeps_its_objects() {
    let erase = on("detail", "Stroke(brush: EraseLayer, everywhere: true, radius: 9, strength: 1)");
    let document = hills(&(crowded() + &detail() + &erase + r#"Remove("Mountain"), Remove("Road")"#));
    assert!(tiles(&document) == tiles(&hills(&crowded())));
    assert!(document.contents.layers.list()[0].tiles.is_empty());
    assert!(
        refusal(&document, "Stroke(brush: EraseLayer, path: [(9, 9)], radius: 9)").contains("base layer")
    );
}

#[test]
fn a_locked_or_hidden_layer_refuses_edits_by_name() {
    for (setting, word) in [("locked: true", "locked"), ("visible: false", "hidden")] {
        let document = hills(&format!(r#"{} SetLayer(layer: "detail", {setting})"#, detail()));
        let edits = [
            on("detail", "Stroke(brush: Raise, path: [(9, 9)], radius: 9)"),
            on("detail", r#"Prop(model: "tree", at: (9, 9))"#),
            r#"SetLandform(landform: "Mountain", height: 3)"#.into(),
            r#"MovePoint(spline: "Road", index: 0, to: (9, 9))"#.into(),
            r#"Remove("Mountain")"#.into(),
            r#"MergeDown("detail")"#.into(),
        ];
        for edit in edits {
            assert_eq!(refusal(&document, &edit), format!(r#"the layer "detail" is {word}"#), "{edit}");
        }
    }
    let document = flat(1, r#"SetLayer(layer: "Base", locked: true), AddLayer(name: "a")"#);
    assert_eq!(
        refusal(&document, "Stroke(brush: Raise, path: [(9, 9)], radius: 9)"),
        r#"the layer "Base" is locked"#
    );
    assert!(
        height(&edited(document, &on("a", "Stroke(brush: Raise, path: [(9, 9)], radius: 9)")), 9, 9) > 1.0
    );
}

#[test]
fn layers_are_limited_and_their_names_are_unique() {
    let document =
        flat(1, &String::from_iter((0..64).map(|number| format!(r#"AddLayer(name: "{number}"),"#))));
    assert!(refusal(&document, r#"AddLayer(name: "more")"#).contains("at most 64 layers"));
    assert!(refusal(&document, r#"SetLayer(layer: "1", name: "2")"#).contains("already"));
    assert!(refusal(&document, &on("1", "SlopeLimit(9)")).contains("goes on no layer"));
}

#[test]
fn growing_continues_each_layer_so_that_hiding_one_leaves_no_step() {
    let work =
        format!(r#"AddLayer(name: "a"), {}"#, on("a", "Stroke(brush: Raise, path: [(510, 99)], radius: 40)"));
    let grown = hills(&format!("{work} Grow(east: 1)"));
    assert!((height(&grown, 513, 99) - height(&grown, 512, 99)).abs() < 0.5);
    assert!(look_alike(&edited(grown, r#"SetLayer(layer: "a", visible: false)"#), &hills("Grow(east: 1)")));
}

#[test]
fn a_stroke_is_previewed_as_it_will_be_committed() {
    let covering = [
        on("b", &paint("snow", 99, 99, 9)),
        on("b", "Pad(outline: [(90, 90), (110, 90), (99, 110)], height: 3)"),
    ]
    .concat();
    let document = flat(1, &format!(r#"AddLayer(name: "a"), AddLayer(name: "b"), {covering}"#));
    for brush in [Brush::Raise, Brush::Paint("ash".into()), Brush::Tint(Colour([9, 99, 9]))] {
        let stroke = Stroke {
            times: Some(vec![0.0, 2.0, 2.01]),
            strength: 1.0,
            ..Stroke::new(brush, 30.0, vec![(99.0, 99.0).into(); 3])
        };
        let mut transaction = Transaction::begin(&document);
        transaction.layer = document.contents.layers.list()[0].id;
        let mut applier = StrokeApplier::new(&stroke, &document.contents).unwrap();
        applier.advance(&stroke, &mut transaction).unwrap();
        let mut preview = StrokePreview::default();
        preview.update(&transaction).unwrap();
        let shown = preview.tiles().unwrap().peek(TileCoord::default()).unwrap();
        applier.finish(&stroke, &mut transaction).unwrap();
        let committed = transaction.tile(TileCoord::default()).unwrap();
        let (patch, sample) = SampleStep::Metre.locate((99, 99).into());
        let index = patch.index_in_tile();
        assert_eq!(
            (shown.ground.heights[index][sample], shown.tint[index][sample]),
            (3.0, committed.tint[index][sample])
        );
        assert!(!shown.ground.splats[index].differs_at(&committed.ground.splats[index], sample));
    }
}

#[test]
fn a_hidden_layers_river_has_no_lava_until_it_is_shown() {
    let river = on("l", "River(path: [(20, 100), (200, 100)], width: 10, lava: true)");
    let shown = flat(1, &format!(r#"AddLayer(name: "l"), {river}"#));
    let contents = shown.contents.clone();
    let (folder, _) = saved(edited(shown, r#"SetLayer(layer: "l", visible: false)"#));
    let hidden = Document::open(folder.path()).unwrap();
    assert!(hidden.contents.lava.iter().next().is_none() && contents.lava.iter().next().is_some());
    assert!(edited(hidden, r#"SetLayer(layer: "l", visible: true)"#).contents == contents);
}

#[test]
fn a_layer_that_is_recovered_from_its_tiles_can_be_removed_whole() {
    let work = on("l", "Stroke(brush: Raise, path: [(256, 256)], radius: 20)")
        + &on("l", r#"Prop(model: "tree", at: (9, 9))"#);
    let (folder, document) = saved(flat(2, &format!(r#"AddLayer(name: "l"), {work}"#)));
    std::fs::remove_file(folder.path().join("layers.ron")).unwrap();
    let id = document.contents.layers.list()[0].id;
    let script = format!(r#"AddLayer(name: "l", id: "{id}", recover: true), RemoveLayer("l")"#);
    assert!(same_map(&edited(Document::open(folder.path()).unwrap(), &script), &flat(2, "")));
}

/// Edits that may be refused, as when their layer is hidden.
const STEPS: &[&str] = &[
    r#"SetLayer(layer: "a", visible: false)"#,
    r#"SetLayer(layer: "a", visible: true)"#,
    r#"SetLayer(layer: "b", visible: false)"#,
    r#"SetLayer(layer: "b", visible: true, opacity: 0.6)"#,
    r#"SetLayer(layer: "b", opacity: 1)"#,
    r#"SetLayer(layer: "a", over: "b")"#,
    r#"SetLayer(layer: "b", over: "a")"#,
    r#"Together([RemoveLayer("a"), AddLayer(name: "a", id: "00000009")])"#,
    r#"MergeDown("b")"#,
    r#"AddLayer(name: "b")"#,
    r#"Mountain(name: "peak", outline: [(220, 220), (300, 230), (250, 300)], height: 30)"#,
    r#"SetLandform(landform: "peak", shift: (13, -7))"#,
    r#"SetLandform(landform: "peak", shift: (-9.3, 7), turn: 30, height: 20)"#,
    r#"Remove("peak")"#,
    r#"Pad(name: "pad", outline: [(240, 240), (270, 240), (255, 270)], material: "gravel")"#,
    r#"SetLandform(landform: "pad", shift: (-11, 5))"#,
    r#"Chasm(name: "gap", outline: [(280, 200), (300, 200), (290, 320)])"#,
    r#"Remove("gap")"#,
    r#"Road(name: "lane", path: [(190, 250), (256, 260), (340, 245)], width: 4)"#,
    r#"MovePoint(spline: "lane", index: 1, to: (250, 235))"#,
    r#"Remove("lane")"#,
    r#"Scatter(name: "wood", model: "tree", spacing: 7, slope: (0, 35), outline: [(210, 210), (300, 215), (250, 300)])"#,
    r#"SetScatter(scatter: "wood", density: 0.6)"#,
    r#"Prop(model: "house", at: (250, 230), fit_ground: true)"#,
    "ClearProps(path: [(245, 240)], radius: 12)",
    "Stroke(brush: EraseLayer, path: [(256, 250)], radius: 20)",
];

/// Generates every landform and wood again, and composites every patch.
fn from_scratch(document: &Document) -> Transaction {
    let contents = &document.contents;
    let mut transaction = Transaction::begin(document);
    transaction.restack.forced.extend(contents.landforms.list().iter().map(|landform| landform.id));
    transaction.restack.forced.extend(contents.woods.list().iter().map(|wood| wood.id));
    for (coord, channel) in
        contents.grid().stored_tiles().flat_map(|coord| Channel::all().map(move |channel| (coord, channel)))
    {
        transaction.restack.mark(coord, channel, PatchSet::ALL, StackPosition::BOTTOM);
    }
    transaction.settle(contents).unwrap();
    transaction
}

fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = ["", "tiles", "props"]
        .iter()
        .flat_map(|name| std::fs::read_dir(folder.join(name)).into_iter().flatten().flatten());
    entries.filter_map(|entry| Some((entry.path(), std::fs::read(entry.path()).ok()?))).collect()
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn step_by_step_equals_from_scratch_and_undoes_to_the_starting_bytes(
        steps in prop::collection::vec((0..3_usize, prop_oneof![
            3 => prop::sample::select(STEPS).prop_map(|script| edits(script).remove(0)),
            2 => any_stroke(any_brush()).prop_map(Edit::Stroke),
        ]), 30),
    ) {
        let (folder, mut document) = saved(hills(&(crowded() + r#"AddLayer(name: "a"), AddLayer(name: "b")"#)));
        let start = files(folder.path());
        let mut history = History::default();
        for (layer, edit) in steps {
            let edit = edit.on_layer(document.contents.layers.find(["Base", "a", "b"][layer]).map_or(BASE_LAYER, |layer| layer.id));
            let Ok(transaction) = edit.prepare(&document) else { continue };
            history.commit(edit.clone(), transaction, &mut document).unwrap();
            let scratch = from_scratch(&document);
            for coord in document.contents.grid().stored_tiles() {
                let [stepped, scratch] = [document.tiles.tile(coord).unwrap(), scratch.tile(coord).unwrap()];
                let differing = Vec::from_iter(Channel::all().filter(|&channel| !stepped.channel(channel).differing_patches(scratch.channel(channel)).is_empty()));
                prop_assert!(differing.is_empty(), "{differing:?} of {coord} after {edit:?}");
                let [stepped_props, scratch_props] = [&stepped, &scratch].map(|tile| Vec::from_iter(tile.props.as_ref().unwrap().iter().cloned()));
                prop_assert!(stepped_props == scratch_props, "the props of {coord} after {edit:?}");
                prop_assert!(stepped.ground.splats.iter().all(|splat| splat.materials().len() <= 4 && !splat.contains(MaterialKey::BELOW)));
            }
        }
        document.save().unwrap();
        prop_assert!(same_map(&Document::open(folder.path()).unwrap(), &document));
        history.jump_to(0, &mut document).unwrap();
        document.save().unwrap();
        let end = files(folder.path());
        // A file that a save has made stays, empty, so that merges see what was removed.
        let differing = Vec::from_iter(end.keys().filter(|&file| start.get(file).map_or(end[file].len() > 24, |bytes| *bytes != end[file])));
        prop_assert!(differing.is_empty(), "{differing:?}");
    }
}
