//! What a map holds, as plain facts, and what a merge must make of them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use caldera::Map;
use serde_json::Value;

/// Where land is edited: on the corners and edges of every size that the map can have, on tiles' borders, and inside.
/// They lie further apart than a side fades.
pub const PLOTS: [[i32; 2]; 16] = [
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
/// The centre of the land that landforms and broad brushes change.
pub const WILDS: [i32; 2] = [160, 70];

/// The one material that is imported and removed.
pub const MOSS: &str = "material moss";

/// Begins the name of a hash of all the rest of a thing, such as the land round a plot. It only tells who changed that.
const REST: &str = "rest of ";

/// Begins each field of a thing that one ancestor removed and another changed. If both sides kept it, that is their base.
const IF_KEPT: &str = "?kept ";

/// Each thing, with its fields. One that is absent, or as on a blank map, is left out.
#[derive(Clone, Debug)]
pub struct Ledger(pub BTreeMap<String, Vec<String>>);

fn settled<T: PartialEq>([base, ours, theirs]: [T; 3]) -> Option<T> {
    if theirs == base || theirs == ours { Some(ours) } else { (ours == base).then_some(theirs) }
}

/// A side that is taken up to a tile's border may bend the next tile by a few millimetres to meet it.
fn is_all_but(name: &str, got: &[String], wanted: &[String]) -> bool {
    let metres = |fields: &[String]| fields[0].parse::<f64>().unwrap();
    name.ends_with(" height") && (metres(got) - metres(wanted)).abs() < 0.02
}

fn hash(text: &str) -> Vec<String> {
    vec![crc32fast::hash(text.as_bytes()).to_string()]
}

/// The values that follow a field's name in a RON text.
fn values(text: &str, field: &str) -> Vec<String> {
    let uncommented = String::from_iter(text.lines().filter(|line| !line.starts_with("//")));
    let value = |rest: &str| rest.split([',', ')']).next().unwrap().to_owned();
    uncommented.split(&format!("{field}: ")).skip(1).map(value).collect()
}

impl Ledger {
    /// `info` is what that command gives. Every tile must be readable.
    pub fn of(folder: &Path, info: &Value) -> Self {
        let (map, mut ledger) = (Map::open(folder).unwrap(), Self(BTreeMap::new()));
        assert_eq!(map.damaged_files().next(), None);
        let mut put = |name: String, fields: Vec<String>| {
            assert_eq!(ledger.0.insert(name.clone(), fields), None, "{name} is there twice")
        };
        let [origin, tiles] =
            ["origin", "tiles"].map(|field| [0, 1].map(|axis| info[field][axis].as_i64().unwrap()));
        put(
            "size".into(),
            [origin[0], origin[0] + tiles[0], origin[1] + tiles[1]].map(|edge| edge.to_string()).into(),
        );
        for [x, y] in PLOTS.map(|plot| plot.map(f64::from)).into_iter().filter(|&[x, y]| map.contains(x, y)) {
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
                put(format!("plot {x},{y} {what}"), vec![value]);
            }
            let around =
                || (0..25 * 25).map(|i| (x + f64::from(i % 25 * 2 - 24), y + f64::from(i / 25 * 2 - 24)));
            let heights = Vec::from_iter(around().map(|(x, y)| map.height(x, y)));
            let paint = Vec::from_iter(around().map(|(x, y)| map.materials(x, y)));
            put(format!("{REST}plot {x},{y} height"), hash(&format!("{heights:?}")));
            put(format!("{REST}plot {x},{y} paint"), hash(&format!("{paint:?}").replace("unlisted", "moss")));
        }
        let wilds = (0..81 * 81).map(|i| [WILDS[0] - 40 + i % 81, WILDS[1] - 40 + i / 81].map(f64::from));
        let wilds = wilds.map(|[x, y]| {
            format!("{:?}", (map.height(x, y), map.underside(x, y), map.materials(x, y), map.is_solid(x, y)))
        });
        put("wilds".into(), hash(&String::from_iter(wilds)));
        for offset in [-9, 0, 12] {
            let height = map.height((WILDS[0] + offset).into(), WILDS[1].into()).unwrap();
            put(format!("wilds {offset}"), vec![height.to_string()]);
        }
        for prop in map.props([f64::MIN; 2], [f64::MAX; 2]).unwrap() {
            let ([x, y, _], turn) = (prop.position(), format!("{:.3?}", prop.rotation()));
            put(format!("prop {:016x}", prop.id()), vec![format!("{x},{y}"), prop.scale().to_string(), turn]);
        }
        let listed = |list: &str| {
            info[list].as_array().unwrap().iter().map(|entry| (entry["id"].as_str().unwrap(), entry))
        };
        // The others are a river's.
        for (id, shape) in listed("lava").filter(|(_, shape)| shape["kind"] == "Clearing") {
            put(
                format!("shape {id}"),
                ["centre", "level", "name"].map(|field| shape[field].to_string()).into(),
            );
        }
        listed("spawns").for_each(|(id, spawn)| put(format!("spawn {id}"), vec![spawn["at"].to_string()]));
        let text = |name: &str| fs::read_to_string(folder.join(name)).unwrap_or_default();
        let widths = values(&text("splines.ron"), "width");
        for ((id, spline), widths) in listed("splines").zip(widths.chunks(3)) {
            let splines = text("splines.ron");
            let entry = splines.split("id: ").find(|entry| entry[1..].starts_with(id)).unwrap();
            put(
                format!("{REST}spline {id}"),
                hash(&String::from_iter(entry.chars().filter(char::is_ascii_alphanumeric))),
            );
            let points = spline["path"].as_array().unwrap().iter().map(Value::to_string);
            put(
                format!("spline {id}"),
                points.chain([spline["name"].to_string(), widths[0].clone()]).collect(),
            );
        }
        if info["materials"].as_array().unwrap().contains(&"moss".into()) {
            put(MOSS.into(), Vec::new());
        }
        if !info["models"].as_array().unwrap().is_empty() {
            put("model hut".into(), vec![values(&text("models.ron"), "scale").concat()]);
        }
        let outlook = text("outlook.ron");
        for (name, eye) in values(&outlook, "name").iter().zip(values(&outlook, "eye")) {
            put(format!("bookmark {}", name.trim_matches('"')), vec![eye]);
        }
        put("slope limit".into(), vec![info["slope_limit"].to_string()]);
        put("look".into(), ["speed", "glow"].map(|field| values(&text("look.ron"), field).concat()).into());
        put("sun".into(), values(&text("outlook.ron"), "azimuth"));
        put("budget".into(), vec![values(&text("budgets.ron"), "lava_shapes").concat()]);
        ledger
    }

    /// The ids of the things of one kind.
    pub fn ids(&self, kind: &str) -> Vec<&str> {
        self.0.keys().filter_map(|name| name.strip_prefix(kind)?.strip_prefix(' ')).collect()
    }

    /// Its west, east and north edges, in tiles.
    pub fn edges(&self) -> [i32; 3] {
        [0, 1, 2].map(|edge| self.0["size"][edge].parse().unwrap())
    }

    pub fn contains(&self, [x, y]: [f64; 2]) -> bool {
        let [west, east, north] = self.edges().map(|edge| f64::from(edge) * 256.0);
        (west..=east).contains(&x) && y <= north
    }

    /// Of a plot or a prop.
    fn place(name: &str, fields: &[String]) -> Option<[f64; 2]> {
        let place = if name.starts_with("prop") {
            &fields[0]
        } else {
            name.strip_prefix("plot ")?.split(' ').next()?
        };
        let (x, y) = place.split_once(',')?;
        Some([x, y].map(|metres| metres.parse().unwrap()))
    }

    pub fn differences(&self, other: &Self) -> Vec<String> {
        let names = BTreeSet::from_iter(self.0.keys().chain(other.0.keys()));
        let differing = names
            .into_iter()
            .filter(|name| !name.starts_with(REST) && self.0.get(*name) != other.0.get(*name));
        differing.map(|name| format!("{name}: {:?}, not {:?}", self.0.get(name), other.0.get(name))).collect()
    }
}

/// The base, ours and theirs.
#[derive(Clone)]
pub struct Merge {
    pub versions: [Ledger; 3],
    /// Whether the ledger knows the whole result. Otherwise it knows only what each side must get back.
    pub is_exact: bool,
    /// Whether land that comes back from a crop is a side's. In Subversion it is each file's own last version, which the
    /// ledger does not know.
    pub uncrops_from_a_side: bool,
}

impl Merge {
    pub fn of(versions: [Ledger; 3]) -> Self {
        let mut merge = Self { versions, is_exact: true, uncrops_from_a_side: false };
        let has_one_size = merge.versions.iter().all(|version| version.edges() == merge.versions[0].edges());
        merge.is_exact =
            has_one_size && !merge.changed_by_both().any(|name| merge.is_beyond_the_ledger(name));
        merge
    }

    /// Of a thing that both sides changed: whether the result turns on more than the ledger holds.
    fn is_beyond_the_ledger(&self, name: &str) -> bool {
        let is_in_the_rest =
            name.strip_prefix(REST).is_some_and(|thing| settled(self.thing(thing)).is_some());
        name == "wilds" || name == MOSS || is_in_the_rest
    }

    fn names(&self) -> BTreeSet<&String> {
        self.versions.iter().flat_map(|version| version.0.keys()).collect()
    }

    fn thing(&self, name: &str) -> [Option<&Vec<String>>; 3] {
        self.versions.each_ref().map(|version| version.0.get(name))
    }

    pub fn changed_by_both(&self) -> impl Iterator<Item = &String> {
        self.names().into_iter().filter(|name| settled(self.thing(name)).is_none())
    }

    /// With one side, 1 for ours and 2 for theirs, in every conflict.
    pub fn taking(&self, side: usize) -> Ledger {
        let merged = |name: &String| {
            let fields = match (settled(self.thing(name)), self.thing(name)) {
                (Some(fields), _) => fields.cloned(),
                (None, [Some(a), Some(b), Some(c)]) => {
                    let field = |i: usize| {
                        let versions = [a[i].strip_prefix(IF_KEPT).unwrap_or(&a[i]), &b[i], &c[i]];
                        settled(versions).unwrap_or(versions[side]).to_owned()
                    };
                    Some((0..a.len().min(b.len()).min(c.len())).map(field).collect())
                }
                (None, versions) => versions[side].cloned(),
            };
            Some((name.clone(), fields?))
        };
        Ledger(self.names().into_iter().filter_map(merged).collect())
    }

    /// As the base of a later merge: a value that no side has, wherever the two conflict.
    pub fn as_ancestor(&self) -> Ledger {
        let (mut ours, theirs) = (self.taking(1), self.taking(2));
        for name in self.names().into_iter().filter(|name| *name != "size") {
            match (ours.0.get_mut(name), theirs.0.get(name)) {
                (Some(own), Some(other)) => own
                    .iter_mut()
                    .zip(other)
                    .filter(|(a, b)| a != b)
                    .for_each(|(field, _)| *field = "?".into()),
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

    /// Whether one side has worked on land that the other has cropped away.
    fn has_cropped_work(&self) -> bool {
        [(1, 2), (2, 1)].into_iter().any(|(worker, cropper)| {
            self.versions[worker].0.iter().any(|(name, fields)| {
                let is_cropped =
                    |place| self.versions[0].contains(place) && !self.versions[cropper].contains(place);
                let (old, kept) = (self.versions[0].0.get(name), self.versions[cropper].0.get(name));
                // A prop that the cropper has moved out first takes the other side's changes with it.
                let is_moved_out =
                    name.starts_with("prop") && kept.is_some() && old.is_some_and(|old| old[0] == fields[0]);
                old != Some(fields) && !is_moved_out && Ledger::place(name, fields).is_some_and(is_cropped)
            })
        })
    }

    /// Of paint on a tile's border, which both sides have alike, next to paint that they have not.
    fn may_be_faded_over(&self, name: &str, place: Option<[f64; 2]>) -> bool {
        let [_, ours, theirs] = self.thing(name);
        name.ends_with(" paint")
            && place.is_some_and(|place| place.iter().any(|metres| metres % 256.0 == 0.0))
            && ours == theirs
            && settled(self.thing(&format!("{REST}{name}"))).is_none()
    }

    /// Whether one side has kept a place that the other has cropped.
    fn is_uncropped(&self, side: usize, place: [f64; 2]) -> bool {
        self.uncrops_from_a_side
            && [0, side, 3 - side].map(|version| self.versions[version].contains(place))
                == [true, true, false]
    }

    /// Takes the merged map after taking ours everywhere, and after taking theirs.
    pub fn verify(&self, has_conflicts: bool, found: [&Ledger; 2]) -> Result<(), String> {
        let expected = [self.taking(1), self.taking(2)];
        if self.is_exact {
            let wrong = [0, 1].map(|side| found[side].differences(&expected[side]));
            return match (
                wrong.iter().all(Vec::is_empty),
                has_conflicts != expected[0].differences(&expected[1]).is_empty(),
            ) {
                (false, _) => Err(format!("taking ours, and taking theirs, gives {wrong:#?}")),
                (_, false) => Err(format!("whether it has conflicts is wrong: {has_conflicts}")),
                _ => Ok(()),
            };
        }
        if self.has_cropped_work() && !has_conflicts {
            return Err("work on cropped land is no conflict".into());
        }
        for (side, name) in
            [1, 2].into_iter().flat_map(|side| self.names().into_iter().map(move |name| (side, name)))
        {
            let (versions, got) = (self.thing(name), found[side - 1].0.get(name));
            let place = versions
                .iter()
                .flatten()
                .filter(|fields| fields.first().is_none_or(|field| !field.starts_with('?')))
                .find_map(|fields| Ledger::place(name, fields));
            let is_kept = match (versions[0], versions[side]) {
                _ if name == "size" || name == "wilds" || name.starts_with(REST) => true,
                _ if self.may_be_faded_over(name, place) => true,
                // Land that one side cropped is as the other has it, if it is on the map again.
                (_, own)
                    if place.is_some_and(|place| {
                        self.is_uncropped(side, place) && found[side - 1].contains(place)
                    }) =>
                {
                    got == own
                        || got.zip(own).is_some_and(|(got, own)| is_all_but(name, got, own))
                        || name.starts_with("prop") && versions[3 - side].is_some()
                }
                // What nobody touched stays, unless it was cropped.
                (old, _) if versions == [old; 3] => {
                    got == old
                        || place
                            .is_some_and(|place| self.versions.iter().any(|version| !version.contains(place)))
                }
                (old, new) if old == new => true,
                (_, None) => got.is_none() || place.is_some_and(|place| !self.versions[side].contains(place)),
                (old, Some(new)) => got.is_some_and(|got| {
                    let is_unchanged = |i: usize| {
                        let if_kept = |old: &Vec<String>| old[i].strip_prefix(IF_KEPT) == Some(&new[i]);
                        old.is_some_and(|old| {
                            old[i] == new[i] || versions[3 - side].is_some() && if_kept(old)
                        })
                    };
                    is_all_but(name, got, new) || (0..new.len()).all(|i| got[i] == new[i] || is_unchanged(i))
                }),
            };
            if !is_kept {
                return Err(format!("{name} was {versions:?}, and taking side {side} gives {got:?}"));
            }
        }
        Ok(())
    }
}
