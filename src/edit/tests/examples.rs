//! An example of every edit and brush. The tests here find the variants that have none.

use std::collections::BTreeSet;
use std::sync::Arc;

use strum::VariantNames;

use crate::edit::brush::kinds::BrushMethod;
use crate::edit::{Brush, Edit, History, ImportMaterial, Stroke};
use crate::error::Error;
use crate::formats::gltf::tests::TestModel;
use crate::formats::heightmap;
use crate::lava::Colour;
use crate::script::Template;
use crate::store::{Document, FORMAT, RonFiles, text};
use crate::testing::{edited, edits, grid, map, merged, png16, props, tiles};
use crate::world::{Attachment, BASE_LAYER, Channel, Contents, DamagedFile, ItemChange, MapPart};

/// Edits that apply in any order. `ID` stands for the topmost shape, and `SPAWN`, `SPLINE`, `POUR`, `MODEL`, `PROP`
/// and `LANDFORM` for the first of each.
pub(super) const EXAMPLES: &[&str] = &[
    "Lava(kind: Puddle, centre: (250.3, 250), radius: 9)",
    "Lava(kind: Arena, centre: (20, 25), radius: 90, level: 3, reach: 200, scale: [(0, 1), (5, 0.1)])",
    "MoveLava(id: ID, to: (1.1, 2))",
    "ResizeLava(id: ID, radius: 33)",
    "RerollLava(id: ID, seed: 5)",
    "LevelLava(id: ID, level: -4)",
    "RemoveLava(ID)",
    r#"AddLava(name: "a \"pair\"", shapes: [(kind: Puddle, centre: (1, 2), size: 5, rotation: 9, radii: [255, 9, 99, 200, 200, 70]), (kind: Clearing, centre: (1, 2), size: 2, rotation: 0, radii: [1, 2, 3, 4, 5, 6])])"#,
    "SetLava(id: ID, shape: (kind: Arena, centre: (7, 7), size: 50, rotation: 1, radii: [255, 90, 99, 200, 200, 70], level: 1, shift: [(3, (1, 2), Hold)], rise: [(1, 2, In)], pulls: {2: [(9, 0.5)]}, ends: 40))",
    r#"LabelLava(ids: [ID], name: "вулкан", hidden: true)"#,
    "Together([GroupLava([ID]), Spawn(at: (5, 5))])",
    "UngroupLava([ID])",
    "OrderLava(ids: [ID])",
    "Together([Spawn(at: (1, 1)), MoveSpawn(id: SPAWN, to: (9.01, 9))])",
    "Together([Spawn(at: (2, 2)), RemoveSpawn(SPAWN)])",
    r#"Lava(name: "rotor", kind: Puddle, centre: (60, 50), radius: 3, turn: [(0, 0), (9, 360)], pivot: (50, 50), repeat: 9, warning: 2, symmetry: Fold(centre: (50, 50), count: 3))"#,
    r#"Marker(kind: "сундук", name: "a \"b\"", at: (30, 30), radius: 4, teams: ["red", "blue"], properties: {"n": 1.5, "t": "x", "b": true}, symmetry: Mirror(centre: (50, 50)))"#,
    r#"SetMarker(marker: SPAWN, kind: "zone", outline: [(1, 1), (9, 1), (5, 9)], team: "red")"#,
    "RemoveMarker(SPAWN)",
    r##"MarkerKind(name: "door", icon: Door, colour: "#123456", properties: {"open": false})"##,
    r#"Together([MarkerKind(name: "a"), RenameMarkerKind(kind: "a", name: "b"), RemoveMarkerKind("b")])"#,
    "Label(ids: [ID, SPAWN, POUR, SPLINE, LANDFORM], hidden: true, locked: true)",
    "Symmetry(layout: Mirror(centre: (9, 9), degrees: 30), on: false)",
    "TimelineLength(300)",
    r#"Phase(name: "фаза", start: 30)"#,
    r#"Together([Phase(name: "a", start: 1), SetPhase(phase: "a", name: "b", start: 2), RemovePhase("b")])"#,
    "Play(run_speed: 11, bots: 3)",
    r#"Prop(model: "wall", name: "gate", size: (9, 1, 3), at: (220, 240), properties: {"hp": 9}, symmetry: Fold(centre: (210, 230), count: 3))"#,
    r##"Look(crust: 0.9, ramp: [(0.1, "#123456", 3, Smooth, Oklab)])"##,
    r##"Ramp([(0.1, "#123456")])"##,
    r##"Together([Look(name: "кислота", smoke: 0.5, ramp: [(0, "#0f0")]), UseLook(ids: [ID], look: "кислота")])"##,
    r##"Together([Look(name: "a", ramp: [(0, "#00f")]), RenameLook(look: "a", name: "b"), RemoveLook("b")])"##,
    "Pour(at: (225, 222), rate: 5, seconds: 20, runs_on: 30, cools: 9)",
    "SetPour(pour: POUR, seconds: 9, start: 3)",
    "RemovePour(POUR)",
    "Solidify(POUR)",
    r#"Protect(material: "dirt", protected: true)"#,
    "Mountain(outline: [(200, 200), (300, 190), (240, 230), (230, 290)], height: 30, style: Mesa, seed: 4)",
    "Island(outline: [(200, 200), (250, 200), (240, 250)], depth: 20, gap: 9)",
    "Chasm(outline: [(220, 220), (290, 230), (240, 280)], seed: 2)",
    "CopyLand(outline: [(200, 200), (255, 200), (240, 250)], to: (190, 230), turn: 33)",
    "Stroke(brush: Stamp(9), tip: Crater, rotation: 20, jitter: 0.5, sheet: Underside, path: [(230, 230)], radius: 20)",
    "Stroke(brush: Ramp, path: [(200, 230), (250, 240)], radius: 6)",
    "Road(path: [(180, 200), (230, 240), (260, 230)], width: 5)",
    "River(path: [(240, 180), (220, 256)], width: 7, lava: true)",
    "MovePoint(spline: SPLINE, index: 1, to: (210, 215))",
    "Together([AddPoint(spline: SPLINE, index: 1, at: (199, 230)), RemovePoint(spline: SPLINE, index: 0)])",
    r#"SetSpline(spline: SPLINE, index: 0, width: 11, material: "snow")"#,
    "Remove(SPLINE)",
    r##"Together([SetMaterial(material: "rock", scale: 9, tint: "#ff8080"), MaterialLimit(8)])"##,
    r#"Rules([(material: "sand", slope: (5, 20), patchy: (9, 0.5))])"#,
    "Daylight(azimuth: 10, elevation: 50, haze: 3)",
    r#"Bookmark(name: "вид", eye: (1, 2, 3), target: (4, 5, 6))"#,
    r#"Prop(model: "house", at: (230, 230), turn: 30, fit_ground: true)"#,
    r#"Prop(model: "cave", at: (240, 210), fit_ground: true)"#,
    r#"Scatter(mix: [("tree", 2), ("boulder", 1)], spacing: 6, radius: 30, path: [(200, 220), (250, 240)])"#,
    "ClearProps(outline: [(200, 200), (255, 200), (240, 250)])",
    r#"SetProp(id: PROP, model: "inn", at: (256, 100), scale: 1.5, stance: Leaning, fit_ground: true)"#,
    "RemoveProp(id: PROP)",
    r#"Together([Prop(model: "bridge", at: (220, 220)), SetProp(id: PROP, offset: 2)])"#,
    "SlopeLimit(30)",
    r#"Together([RenameModel(model: MODEL, name: "щит"), ScaleModel(model: "щит", scale: 3), Prop(model: "щит", at: (210, 230))])"#,
    "RemoveModel(MODEL)",
    r#"ImportLand(file: "dune.png", at: (200.5, 190), cell: 2.5, heights: (-5, 40), auto_paint: true)"#,
    "Grow(west: 1)",
    "Within(area: (192, 192, 256, 224), edit: Stroke(brush: Raise, path: [(200, 220)], radius: 30))",
    "Budgets(props_per_tile: 5, heights: (-9, 90))",
    "Evict(near: (9, 9))",
    "Stamp(shape: Butte, at: (240, 220), radius: 30, height: 12, turn: 20, blend: RaiseOnly)",
    r#"Pad(outline: [(220, 200), (262, 205), (240, 250)], smooth: true, material: "sand")"#,
    "SetLandform(landform: LANDFORM, seed: 9, scale: 0.9)",
    "FoliageTint(0.5)",
];

/// Edits that apply only once, to [`furnished_map`].
const ONE_OFF_EXAMPLES: &[&str] = &[
    r#"RemoveBookmark("start")"#,
    "LayAgain(SPLINE)",
    "Crop(east: 1)",
    "PourAgain",
    r#"AddLayer(name: "слой")"#,
    r#"SetLayer(layer: "detail", name: "fine", opacity: 0.5)"#,
    r#"OnLayer(layer: "detail", edit: Stroke(brush: Lower, path: [(9, 9)], radius: 9))"#,
    r#"RemoveLayer("detail")"#,
    r#"MergeDown("detail")"#,
    "CopyLandform(landform: LANDFORM, shift: (20, 0))",
    r#"SetScatter(scatter: "copse", density: 0.5, mix: [("pine", 1)])"#,
    r#"ListMaterial(key: "00000000000000aa", name: "lost")"#,
];

pub(super) fn brushes() -> Vec<Brush> {
    vec![
        Brush::Raise,
        Brush::Lower,
        Brush::Smooth,
        Brush::Flatten(7.5),
        Brush::Noise,
        Brush::Gullies,
        Brush::Terrace(3.0),
        Brush::Sharpen,
        Brush::Erode,
        Brush::Thermal(9.0),
        Brush::CutHole,
        Brush::AutoPaint,
        Brush::Erase("grass".into()),
        Brush::Replace("grass".into(), "snow".into()),
        Brush::FillHole,
        Brush::Stamp(5.0),
        Brush::Ramp,
        Brush::Paint("ash".into()),
        Brush::Tint(Colour([200, 90, 30])),
        Brush::EraseTint,
        Brush::EraseLayer,
    ]
}

/// Returns `None` if the map lacks an object that the script refers to.
pub(super) fn parse_example(script: &str, document: &Document) -> Option<Edit> {
    let contents = &document.contents;
    let first_prop = || props(document).first().map(|(prop, _)| prop.id.to_string());
    let placeholders: [(&str, &dyn Fn() -> Option<String>); 7] = [
        ("ID", &|| contents.lava.iter().next_back().map(|shape| shape.id.to_string())),
        ("SPAWN", &|| contents.spawns.list().first().map(|spawn| spawn.id.to_string())),
        ("SPLINE", &|| contents.splines.list().first().map(|spline| spline.id.to_string())),
        ("POUR", &|| contents.pours.list().first().map(|pour| pour.id.to_string())),
        ("MODEL", &|| contents.models.list().first().map(|model| model.name.clone())),
        ("PROP", &first_prop),
        ("LANDFORM", &|| contents.landforms.list().first().map(|landform| landform.id.to_string())),
    ];
    let mut script = script.to_owned();
    for (placeholder, value) in placeholders {
        if script.contains(placeholder) {
            script = script.replace(placeholder, &format!("{:?}", value()?));
        }
    }
    edits(&script).pop()
}

pub(super) fn record(mut edit: Edit, history: &mut History, document: &mut Document) {
    if let Some(import) = edit.land_import_mut() {
        let png = png16(30, 20, |x, y| (x * y * 100) as u16);
        import.sources.heightmap =
            Some(heightmap::tests::read(&import.file, &png, import.heightmap_options()).unwrap().into());
    }
    let transaction = edit.prepare(document).unwrap();
    history.commit(edit, transaction, document).unwrap();
}

pub(super) fn model_file() -> Attachment {
    Attachment::model(TestModel::square().glb())
}

pub(super) fn import_model() -> Edit {
    Edit::ImportModel { name: "sign".into(), file: model_file() }
}

/// Hills with something for every example to act on.
fn furnished_map() -> Document {
    let mut document = edited(map(Template::Hills, grid(1)), "Grow(east: 1)");
    record(import_model(), &mut History::default(), &mut document);
    edited(
        document,
        r##"Lava(kind: Puddle, centre: (9, 9), radius: 3), Lava(kind: Puddle, centre: (29, 9), radius: 3),
        Pour(at: (60, 180), rate: 5, seconds: 20),
        Spawn(at: (50, 50)), Bookmark(name: "start", eye: (1, 2, 3), target: (4, 5, 6)),
        Road(path: [(150, 210), (200, 215), (250, 225)], width: 4),
        Stroke(brush: Raise, path: [(200, 215)], radius: 9), Stroke(brush: Raise, path: [(400, 100)], radius: 9),
        Stroke(brush: Paint("snow"), path: [(100, 100)], radius: 9),
        Stroke(brush: CutHole, path: [(100, 140)], radius: 3),
        Mountain(outline: [(300, 20), (360, 20), (330, 80)], height: 9), AddLayer(name: "detail"),
        OnLayer(layer: "detail", edit: Stroke(brush: Raise, path: [(100, 70)], radius: 9)),
        Stroke(brush: Tint("#123456"), path: [(100, 100)], radius: 9),
        Scatter(name: "copse", model: "birch", spacing: 9, outline: [(420, 180), (490, 180), (450, 240)]),
        Prop(model: "sign", at: (225, 215)), Prop(model: "tree", at: (230, 215))"##,
    )
}

/// The examples that a script alone cannot set up, each with its map.
fn examples_with_own_maps() -> Vec<(Edit, Document)> {
    let mut import: ImportMaterial = text::from_ron(r#"(name: "clay", colour: "clay.png")"#).unwrap();
    import.colour = Attachment::image(png16(8, 8, |x, _| x as u16 * 999));
    let mut with_clay = map(Template::Flat, grid(1));
    record(Edit::ImportMaterial(import.clone()), &mut History::default(), &mut with_clay);
    let with_clay = edited(with_clay, r#"Stroke(brush: Paint("clay"), path: [(50, 50)], radius: 9)"#);
    let stroke = |brush| format!("Stroke(brush: {brush}, path: [(50, 50)], radius: 9)");
    let conflicted = merged("", &stroke("Raise"), &stroke("Lower"));
    let mut damaged = furnished_map();
    let damage = DamagedFile { cause: Error::new("damaged"), bytes: [0].into() };
    Arc::make_mut(&mut damaged.contents.damaged).insert(MapPart::Lava, damage);
    vec![
        (import_model(), map(Template::Flat, grid(1))),
        (Edit::ImportMaterial(import), map(Template::Flat, grid(1))),
        (edits("Resolve(conflict: Land(at: (50, 50)), take: Theirs)").remove(0), conflicted),
        (Edit::RemoveMaterial("clay".into()), with_clay),
        (Edit::Salvage("lava.ron".into()), damaged),
    ]
}

fn variant_names(edit: &Edit, names: &mut BTreeSet<&'static str>) {
    names.insert(edit.into());
    if let Edit::Together(edits) = edit {
        for edit in edits {
            variant_names(edit, names);
        }
    }
}

/// Checks that a change to the contents survives their files, and that their items hold all of it.
fn assert_saved_and_diffed(old: &Contents, new: &Contents, name: &str) {
    let mut patched = old.clone();
    for change in ItemChange::between(old, new) {
        patched.set(&change.id, change.new).unwrap();
    }
    for part in MapPart::all() {
        let reread = RonFiles::from_part(part, &part.encode(new, FORMAT).unwrap()).unwrap();
        assert!(!reread.contents.differs_in(part, new), "{name} is not saved in {part:?}");
        assert!(!patched.differs_in(part, new), "{name} is not an item of {part:?}");
    }
}

#[test]
fn every_edit_has_an_example_that_does_what_its_scope_says_and_undoes() {
    let mut names = BTreeSet::new();
    let mut check = |edit: Edit, document: &mut Document| {
        variant_names(&edit, &mut names);
        let name: &str = (&edit).into();
        let old_contents = document.contents.clone();
        let old_tiles = tiles(document);
        // The map is within its material limit, and a pour only reads tiles.
        let is_idle = matches!(edit, Edit::Evict { .. } | Edit::Pour(_) | Edit::SetPour(_) | Edit::PourAgain);
        let changes_tiles = edit.may_change_tiles() && !is_idle;
        let mut history = History::default();
        record(edit, &mut history, document);
        assert_eq!(tiles(document) != old_tiles, changes_tiles, "{name}");
        assert_saved_and_diffed(&old_contents, &document.contents, name);
        if history.edits().count() > 0 {
            history.undo(document).unwrap();
        }
        assert!(document.contents == old_contents, "{name}");
        assert!(tiles(document) == old_tiles, "{name}");
    };
    let mut document = furnished_map();
    for script in EXAMPLES.iter().chain(ONE_OFF_EXAMPLES) {
        check(parse_example(script, &document).expect(script), &mut document);
    }
    for (edit, mut document) in examples_with_own_maps() {
        check(edit, &mut document);
    }
    let missing = Vec::from_iter(Edit::VARIANTS.iter().filter(|name| !names.contains(*name)));
    assert!(missing.is_empty(), "add an example of {missing:?}");
}

#[test]
fn every_brush_has_an_example_that_changes_only_its_own_channel() {
    let names = BTreeSet::from_iter(brushes().iter().map(<&str>::from));
    assert_eq!(names, BTreeSet::from_iter(Brush::VARIANTS.iter().copied()), "add an example of each brush");
    let mut document = furnished_map();
    let old = tiles(&document).remove(0);
    for brush in brushes() {
        let stroke = Stroke::new(brush.clone(), 40.0, vec![(100.0, 100.0).into(), (100.0, 140.0).into()]);
        let mut history = History::default();
        let layer =
            if brush == Brush::EraseLayer { document.contents.layers.list()[0].id } else { BASE_LAYER };
        record(Edit::Stroke(stroke).on_layer(layer), &mut history, &mut document);
        let new = tiles(&document).remove(0);
        let is_changed =
            |&channel: &Channel| !old.channel(channel).differing_patches(new.channel(channel)).is_empty();
        let changed = Vec::from_iter(Channel::all().filter(is_changed));
        let expected = match brush.method() {
            BrushMethod::Displace | BrushMethod::Filter | BrushMethod::Smooth | BrushMethod::Erode => {
                Channel::Ground
            }
            BrushMethod::EraseLayer => Channel::Ground,
            BrushMethod::Tint(_) => Channel::Tint,
            BrushMethod::Holes { .. } => Channel::Holes,
            BrushMethod::Paint(_) | BrushMethod::Repaint => Channel::Paint,
        };
        assert_eq!(changed, [expected], "{brush:?}");
        history.undo(&mut document).unwrap();
    }
}
