//! The test oracle: a map reduced to named items with text fields, and a reference three-way merge of those items.
//! Where the items are too coarse to predict the whole result, it checks only that neither side's work is lost.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use caldera::Map;
use serde_json::Value;

/// Where terrain is edited and sampled: at the corners and edges of every size that the map can have, on tile borders,
/// and inside tiles. The points are further apart than the feather around a resolved conflict.
pub const TEST_POINTS: [[i32; 2]; 16] = [
    [0, 0],
    [0, 256],
    [0, 512],
    [60, 60],
    [200, 512],
    [256, 0],
    [256, 256],
    [262, 420],
    [400, 128],
    [400, 256],
    [512, 60],
    [512, 512],
    [640, 300],
    [768, 768],
    [-128, 128],
    [128, 640],
];
/// The centre of the area that landforms and broad brushes change.
pub const LANDFORM_CENTRE: [i32; 2] = [160, 70];

/// The ground that every layer raises, on a tile border between the road's lane and the river's.
pub const LAYERED_POINT: [i32; 2] = [130, 256];
/// Each layer raises it by 1 to 15 of its own steps, so one height tells what both have done.
pub const LAYER_STEPS: [(&str, f64); 2] = [("fine", 0.25), ("coarse", 4.0)];

/// The one material that is imported and removed.
pub const MOSS: &str = "material moss";

/// Prefixes the name of a hash of the rest of an item, such as the terrain around a test point. The hash only shows
/// which sides changed it.
const HASH_OF: &str = "hash of ";

/// Prefixes each field of an item that one merge base removed and another changed. If both sides kept the item, these
/// fields are its base.
const IF_KEPT: &str = "?kept ";

/// A map's items by name, each with its fields. An item that is absent, or as on a blank map, is left out.
#[derive(Clone, Debug)]
pub struct Snapshot(pub BTreeMap<String, Vec<String>>);

/// Merges one value, and returns `None` for a conflict.
fn three_way<T: PartialEq>([base, ours, theirs]: [T; 3]) -> Option<T> {
    if theirs == base || theirs == ours { Some(ours) } else { (ours == base).then_some(theirs) }
}

/// Compares heights with a tolerance: taking a side up to a tile's border may move the next tile by millimetres.
fn is_nearly_equal_height(name: &str, actual: &[String], expected: &[String]) -> bool {
    let metres = |fields: &[String]| fields[0].parse::<f64>().unwrap();
    name.ends_with(" height") && (metres(actual) - metres(expected)).abs() < 0.02
}

fn hash(text: &str) -> Vec<String> {
    vec![crc32fast::hash(text.as_bytes()).to_string()]
}

/// The values that follow a field's name in a RON text.
fn ron_values(text: &str, field: &str) -> Vec<String> {
    let uncommented = String::from_iter(text.lines().filter(|line| !line.starts_with("//")));
    let value = |rest: &str| rest.split([',', ')']).next().unwrap().to_owned();
    uncommented.split(&format!("{field}: ")).skip(1).map(value).collect()
}

impl Snapshot {
    /// Reads a map, given the output of `caldera info --json` for it. Every tile must be readable.
    pub fn read(folder: &Path, info: &Value) -> Self {
        let map = Map::open(folder).unwrap();
        let mut snapshot = Self(BTreeMap::new());
        assert_eq!(map.damaged_files().next(), None);
        let mut insert = |name: String, fields: Vec<String>| {
            assert_eq!(snapshot.0.insert(name.clone(), fields), None, "{name} is there twice")
        };
        let [origin, tiles] =
            ["origin", "tiles"].map(|field| [0, 1].map(|axis| info[field][axis].as_i64().unwrap()));
        insert(
            "size".into(),
            [origin[0], origin[0] + tiles[0], origin[1] + tiles[1]].map(|edge| edge.to_string()).into(),
        );
        for [x, y] in
            TEST_POINTS.map(|point| point.map(f64::from)).into_iter().filter(|&[x, y]| map.contains(x, y))
        {
            let facts = [
                ("height", map.height(x, y).unwrap().to_string(), "0"),
                ("underside", format!("{:?}", map.underside(x, y).unwrap()), "None"),
                // Taking a side may bring in paint whose material `vcs resolve` has yet to restore.
                (
                    "paint",
                    format!("{:?}", map.materials(x, y).unwrap()).replace("unlisted", "moss"),
                    r#"[("grass", 255)]"#,
                ),
                ("solid", map.is_solid(x, y).unwrap().to_string(), "true"),
            ];
            for (what, value, _) in facts.into_iter().filter(|(_, value, blank)| value != blank) {
                insert(format!("point {x},{y} {what}"), vec![value]);
            }
            let around =
                || (0..25 * 25).map(|i| (x + f64::from(i % 25 * 2 - 24), y + f64::from(i / 25 * 2 - 24)));
            let heights = Vec::from_iter(around().map(|(x, y)| map.height(x, y)));
            let paint = Vec::from_iter(around().map(|(x, y)| map.materials(x, y)));
            insert(format!("{HASH_OF}point {x},{y} height"), hash(&format!("{heights:?}")));
            insert(
                format!("{HASH_OF}point {x},{y} paint"),
                hash(&format!("{paint:?}").replace("unlisted", "moss")),
            );
        }
        let samples = (0..81 * 81)
            .map(|i| [LANDFORM_CENTRE[0] - 40 + i % 81, LANDFORM_CENTRE[1] - 40 + i / 81].map(f64::from));
        let samples = samples.map(|[x, y]| {
            format!("{:?}", (map.height(x, y), map.underside(x, y), map.materials(x, y), map.is_solid(x, y)))
        });
        insert("landforms".into(), hash(&String::from_iter(samples)));
        for offset in [-9, 0, 12] {
            let height = map.height((LANDFORM_CENTRE[0] + offset).into(), LANDFORM_CENTRE[1].into()).unwrap();
            insert(format!("landforms {offset}"), vec![height.to_string()]);
        }
        for prop in map.props([f64::MIN; 2], [f64::MAX; 2]).unwrap() {
            let [x, y, _] = prop.position();
            let rotation = format!("{:.3?}", prop.rotation());
            insert(
                format!("prop {:016x}", prop.id()),
                vec![format!("{x},{y}"), prop.scale().to_string(), rotation],
            );
        }
        let listed = |list: &str| {
            info[list].as_array().unwrap().iter().map(|entry| (entry["id"].as_str().unwrap(), entry))
        };
        // Every other shape belongs to a river.
        for (id, shape) in listed("lava").filter(|(_, shape)| shape["kind"] == "Clearing") {
            insert(
                format!("shape {id}"),
                ["centre", "level", "name"].map(|field| shape[field].to_string()).into(),
            );
        }
        for (id, landform) in listed("landforms") {
            insert(format!("object {id}"), vec![landform["at"].to_string()]);
        }
        for (id, spawn) in listed("spawns") {
            insert(format!("spawn {id}"), vec![spawn["at"].to_string()]);
        }
        let text = |name: &str| fs::read_to_string(folder.join(name)).unwrap_or_default();
        let widths = ron_values(&text("splines.ron"), "width");
        for ((id, spline), widths) in listed("splines").zip(widths.chunks(3)) {
            let splines = text("splines.ron");
            let entry = splines.split("id: ").find(|entry| entry[1..].starts_with(id)).unwrap();
            insert(
                format!("{HASH_OF}spline {id}"),
                hash(&String::from_iter(entry.chars().filter(char::is_ascii_alphanumeric))),
            );
            let points = spline["path"].as_array().unwrap().iter().map(Value::to_string);
            insert(
                format!("spline {id}"),
                points.chain([spline["name"].to_string(), widths[0].clone()]).collect(),
            );
        }
        if info["materials"].as_array().unwrap().contains(&"moss".into()) {
            insert(MOSS.into(), Vec::new());
        }
        if !info["models"].as_array().unwrap().is_empty() {
            insert("model hut".into(), vec![ron_values(&text("models.ron"), "scale").concat()]);
        }
        let environment = text("outlook.ron");
        for (name, eye) in ron_values(&environment, "name").iter().zip(ron_values(&environment, "eye")) {
            insert(format!("bookmark {}", name.trim_matches('"')), vec![eye]);
        }
        insert("slope limit".into(), vec![info["slope_limit"].to_string()]);
        insert(
            "look".into(),
            ["speed", "glow"].map(|field| ron_values(&text("look.ron"), field).concat()).into(),
        );
        insert("sun".into(), ron_values(&text("outlook.ron"), "azimuth"));
        insert("budget".into(), vec![ron_values(&text("budgets.ron"), "lava_shapes").concat()]);
        snapshot
    }

    /// Adds the layers. `shown` is the map with all of them visible.
    pub fn read_layers(&mut self, [folder, shown]: [&Path; 2], info: &Value) {
        let [x, y] = LAYERED_POINT.map(f64::from);
        let [height, whole] = [folder, shown].map(|map| Map::open(map).unwrap().height(x, y).unwrap());
        let list = fs::read_to_string(folder.join("layers.ron")).unwrap_or_default();
        let mut expected = 0.0;
        for (layer, order) in info["layers"].as_array().unwrap().iter().zip(ron_values(&list, "order")) {
            let (name, step) = LAYER_STEPS.into_iter().find(|(name, _)| layer["name"] == *name).unwrap();
            let steps = (whole / step).floor() % 16.0;
            expected += if layer["visible"] == true { steps * step } else { 0.0 };
            self.0.insert(
                format!("layer {name}"),
                vec![layer["visible"].to_string(), steps.to_string(), order],
            );
        }
        assert_eq!(height, expected, "the land is not that of its visible layers");
    }

    /// The ids of the items of one kind.
    pub fn ids(&self, kind: &str) -> Vec<&str> {
        self.0.keys().filter_map(|name| name.strip_prefix(kind)?.strip_prefix(' ')).collect()
    }

    /// The map's west, east and north edges, in tiles.
    pub fn edges(&self) -> [i32; 3] {
        [0, 1, 2].map(|edge| self.0["size"][edge].parse().unwrap())
    }

    pub fn contains(&self, [x, y]: [f64; 2]) -> bool {
        let [west, east, north] = self.edges().map(|edge| f64::from(edge) * 256.0);
        (west..=east).contains(&x) && y <= north
    }

    /// The position of a test point or a prop. Other items have none.
    fn position(name: &str, fields: &[String]) -> Option<[f64; 2]> {
        let position = if name.starts_with("prop") {
            &fields[0]
        } else {
            name.strip_prefix("point ")?.split(' ').next()?
        };
        let (x, y) = position.split_once(',')?;
        Some([x, y].map(|metres| metres.parse().unwrap()))
    }

    pub fn differences(&self, other: &Self) -> Vec<String> {
        let names = BTreeSet::from_iter(self.0.keys().chain(other.0.keys()));
        let differing = names
            .into_iter()
            .filter(|name| !name.starts_with(HASH_OF) && self.0.get(*name) != other.0.get(*name));
        differing.map(|name| format!("{name}: {:?}, not {:?}", self.0.get(name), other.0.get(name))).collect()
    }
}

/// The reference model of one three-way merge.
#[derive(Clone)]
pub struct Merge {
    /// The base, ours and theirs.
    pub versions: [Snapshot; 3],
    /// Whether the oracle can predict the whole result. Otherwise it knows only what each side must get back.
    pub is_exact: bool,
    /// Whether terrain that is restored after a crop comes from one of the two sides. In Subversion it comes from each
    /// file's last revision, which the oracle does not know.
    pub restores_crops_from_a_side: bool,
}

impl Merge {
    pub fn new(versions: [Snapshot; 3]) -> Self {
        let mut merge = Self { versions, is_exact: true, restores_crops_from_a_side: false };
        let has_one_size = merge.versions.iter().all(|version| version.edges() == merge.versions[0].edges());
        merge.is_exact = has_one_size && !merge.changed_by_both().any(|name| merge.is_unpredictable(name));
        merge
    }

    /// Whether merging an item that both sides changed depends on more than a snapshot holds.
    fn is_unpredictable(&self, name: &str) -> bool {
        let only_the_hash_conflicts =
            name.strip_prefix(HASH_OF).is_some_and(|item| three_way(self.item(item)).is_some());
        let is_added_twice = name.starts_with("layer ") && self.item(name)[0].is_none();
        name == "landforms" || name == MOSS || only_the_hash_conflicts || is_added_twice
    }

    fn names(&self) -> BTreeSet<&String> {
        self.versions.iter().flat_map(|version| version.0.keys()).collect()
    }

    fn item(&self, name: &str) -> [Option<&Vec<String>>; 3] {
        self.versions.each_ref().map(|version| version.0.get(name))
    }

    pub fn changed_by_both(&self) -> impl Iterator<Item = &String> {
        self.names().into_iter().filter(|name| three_way(self.item(name)).is_none())
    }

    /// The expected result of taking one side in every conflict: 1 for ours, or 2 for theirs.
    pub fn taking(&self, side: usize) -> Snapshot {
        let merged = |name: &String| {
            let fields = match (three_way(self.item(name)), self.item(name)) {
                (Some(fields), _) => fields.cloned(),
                (None, [Some(a), Some(b), Some(c)]) => {
                    let field = |i: usize| {
                        let versions = [a[i].strip_prefix(IF_KEPT).unwrap_or(&a[i]), &b[i], &c[i]];
                        three_way(versions).unwrap_or(versions[side]).to_owned()
                    };
                    Some((0..a.len().min(b.len()).min(c.len())).map(field).collect())
                }
                (None, versions) => versions[side].cloned(),
            };
            Some((name.clone(), fields?))
        };
        Snapshot(self.names().into_iter().filter_map(merged).collect())
    }

    /// The result as a virtual base for a later merge. Each conflict becomes a sentinel value that matches no side.
    pub fn as_virtual_base(&self) -> Snapshot {
        let mut ours = self.taking(1);
        let theirs = self.taking(2);
        for name in self.names().into_iter().filter(|name| *name != "size") {
            match (ours.0.get_mut(name), theirs.0.get(name)) {
                (Some(own), Some(other)) => {
                    for (field, other_field) in own.iter_mut().zip(other) {
                        if *field != *other_field {
                            *field = "?".into();
                        }
                    }
                }
                (None, None) => {}
                (own, other) => {
                    let fields = own
                        .map(|own| &*own)
                        .or(other)
                        .unwrap()
                        .iter()
                        .map(|field| format!("{IF_KEPT}{field}"));
                    let fields = Vec::from_iter(fields.chain(["?".into()]));
                    ours.0.insert(name.clone(), fields);
                }
            }
        }
        ours
    }

    /// Whether one side has edited terrain that the other has cropped away.
    fn has_cropped_work(&self) -> bool {
        [(1, 2), (2, 1)].into_iter().any(|(worker, cropper)| {
            self.versions[worker].0.iter().any(|(name, fields)| {
                let is_cropped = |position| {
                    self.versions[0].contains(position) && !self.versions[cropper].contains(position)
                };
                let old = self.versions[0].0.get(name);
                let kept = self.versions[cropper].0.get(name);
                // A prop that the cropper has moved out first takes the other side's changes with it.
                let is_moved_out =
                    name.starts_with("prop") && kept.is_some() && old.is_some_and(|old| old[0] == fields[0]);
                old != Some(fields)
                    && !is_moved_out
                    && Snapshot::position(name, fields).is_some_and(is_cropped)
            })
        })
    }

    /// Whether this is paint on a tile's border that both sides agree on, but that a nearby conflict may feather over.
    fn may_be_feathered_over(&self, name: &str, position: Option<[f64; 2]>) -> bool {
        let [_, ours, theirs] = self.item(name);
        name.ends_with(" paint")
            && position.is_some_and(|position| position.iter().any(|metres| metres % 256.0 == 0.0))
            && ours == theirs
            && three_way(self.item(&format!("{HASH_OF}{name}"))).is_none()
    }

    /// Whether one side has kept a position that the other has cropped.
    fn is_kept_from_crop(&self, side: usize, position: [f64; 2]) -> bool {
        self.restores_crops_from_a_side
            && [0, side, 3 - side].map(|version| self.versions[version].contains(position))
                == [true, true, false]
    }

    /// Checks a real merge. `found` holds the merged map after taking ours everywhere, and after taking theirs.
    pub fn verify(&self, has_conflicts: bool, found: [&Snapshot; 2]) -> Result<(), String> {
        let expected = [self.taking(1), self.taking(2)];
        if self.is_exact {
            let wrong = [0, 1].map(|side| found[side].differences(&expected[side]));
            if wrong.iter().any(|differences| !differences.is_empty()) {
                return Err(format!("taking ours, and taking theirs, gives {wrong:#?}"));
            }
            let expects_conflicts = !expected[0].differences(&expected[1]).is_empty();
            if has_conflicts != expects_conflicts {
                return Err(format!("has conflicts: {has_conflicts}, but expected {expects_conflicts}"));
            }
            return Ok(());
        }
        if self.has_cropped_work() && !has_conflicts {
            return Err("an edit of cropped terrain was not reported as a conflict".into());
        }
        for (side, name) in
            [1, 2].into_iter().flat_map(|side| self.names().into_iter().map(move |name| (side, name)))
        {
            let versions = self.item(name);
            let actual = found[side - 1].0.get(name);
            let position = versions
                .iter()
                .flatten()
                .filter(|fields| fields.first().is_none_or(|field| !field.starts_with('?')))
                .find_map(|fields| Snapshot::position(name, fields));
            let is_kept = match (versions[0], versions[side]) {
                _ if name == "size" || name == "landforms" || name.starts_with(HASH_OF) => true,
                _ if self.may_be_feathered_over(name, position) => true,
                // A landform and the other side's hand work add up.
                _ if name.starts_with("landforms ")
                    && self.versions.iter().any(|version| !version.ids("object").is_empty()) =>
                {
                    true
                }
                // Two layers of one name become one, with the settings of both. So do those of two merge bases.
                (old, Some(new))
                    if name.starts_with("layer ") && old.is_none_or(|old| old.contains(&"?".into())) =>
                {
                    actual.is_some_and(|actual| {
                        actual[1] == new[1]
                            || old.is_some_and(|old| old[1].trim_start_matches(IF_KEPT) == new[1])
                    })
                }
                // Terrain that one side cropped, if it is restored, must match the side that kept it.
                (_, own)
                    if position.is_some_and(|position| {
                        self.is_kept_from_crop(side, position) && found[side - 1].contains(position)
                    }) =>
                {
                    actual == own
                        || actual
                            .zip(own)
                            .is_some_and(|(actual, own)| is_nearly_equal_height(name, actual, own))
                        || name.starts_with("prop") && versions[3 - side].is_some()
                }
                // An item that nobody changed stays, unless it was cropped.
                (old, _) if versions == [old; 3] => {
                    actual == old
                        || position.is_some_and(|position| {
                            self.versions.iter().any(|version| !version.contains(position))
                        })
                }
                (old, new) if old == new => true,
                (_, None) => {
                    actual.is_none()
                        || position.is_some_and(|position| !self.versions[side].contains(position))
                }
                (old, Some(new)) => actual.is_some_and(|actual| {
                    let is_unchanged = |i: usize| {
                        let if_kept = |old: &Vec<String>| old[i].strip_prefix(IF_KEPT) == Some(&new[i]);
                        old.is_some_and(|old| {
                            old[i] == new[i] || versions[3 - side].is_some() && if_kept(old)
                        })
                    };
                    is_nearly_equal_height(name, actual, new)
                        || (0..new.len()).all(|i| actual[i] == new[i] || is_unchanged(i))
                }),
            };
            if !is_kept {
                return Err(format!("{name} was {versions:?}, and taking side {side} gives {actual:?}"));
            }
        }
        Ok(())
    }
}
