//! Finds the shapes, pours, markers and props that break an arena's symmetry: a copy is missing, or differs from the rest.

use std::collections::BTreeMap;

use glam::DVec2;
use serde::Serialize;

use super::Arena;
use crate::error::Result;
use crate::lava::{Kind, POSITION_TOLERANCE, PlacedShape, Pour, Shape, Symmetry, SymmetryCopy, Vent};
use crate::math::point_grid::PointGrid;
use crate::world::{PlacedMarker, PlacedProp, Properties};

/// The most places that are looked at for one name, which bounds the time for a forest.
const MAX_VACANT: usize = 2000;

/// Things of one name that are not matched all the way round.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct MissingCopies {
    pub name: String,
    /// Where the odd ones are: those with the fewest matches.
    pub at: Vec<DVec2>,
    /// Where copies should be, and nothing of that name is there.
    pub vacant: Vec<DVec2>,
    #[serde(skip)]
    have_strayed: bool,
}

impl MissingCopies {
    pub fn summary(&self) -> String {
        match (self.vacant.len(), self.at.len()) {
            (0, 1) => "1 differs".into(),
            (0, odd) => format!("{odd} differ"),
            (_, odd) if self.have_strayed => format!("{odd} out of place"),
            (vacant, _) => format!("{vacant} missing"),
        }
    }
}

/// Compares things with their transformed selves.
trait Symmetric {
    fn at(&self) -> DVec2;
    fn is_copy_of(&self, source: &Self, copy: SymmetryCopy) -> bool;
}

fn has_same_keys(one: &Shape, other: &Shape) -> bool {
    /// Keys are rounded as they are turned.
    const TOLERANCE: f32 = 0.01;
    // The control points of a shape that is its own copy are numbered from another one.
    let keys = |shape: &Shape| {
        let mut keys = Vec::from_iter(shape.tracks().flat_map(|(_, keys)| keys));
        keys.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.x.total_cmp(&b.1.x)));
        keys
    };
    let [ones, others] = [one, other].map(keys);
    ones.len() == others.len()
        && ones.iter().zip(&others).all(|(a, b)| (a.0, a.2) == (b.0, b.2) && a.1.abs_diff_eq(b.1, TOLERANCE))
}

impl Symmetric for &PlacedShape {
    fn at(&self) -> DVec2 {
        self.shape.centre
    }

    fn is_copy_of(&self, source: &Self, copy: SymmetryCopy) -> bool {
        let wanted = copy.transform_shape(&source.shape);
        let timing = |shape: &Shape| {
            (shape.appears, shape.ends, shape.repeat, shape.warning, shape.level, shape.reach)
        };
        wanted.has_same_outline(&self.shape)
            && timing(&wanted) == timing(&self.shape)
            && has_same_keys(&wanted, &self.shape)
    }
}

impl Symmetric for (&PlacedMarker, Properties) {
    fn at(&self) -> DVec2 {
        self.0.at
    }

    fn is_copy_of(&self, source: &Self, copy: SymmetryCopy) -> bool {
        source.0.transformed(copy).coincides_with(self.0) && self.1 == source.1
    }
}

impl Symmetric for &Pour {
    fn at(&self) -> DVec2 {
        self.vent.at
    }

    fn is_copy_of(&self, source: &Self, _: SymmetryCopy) -> bool {
        (Vent { at: source.vent.at, ..self.vent }, self.start, self.cools)
            == (source.vent, source.start, source.cools)
    }
}

impl Symmetric for PlacedProp {
    fn at(&self) -> DVec2 {
        self.at
    }

    /// Its turn is left out, since many models look the same from several sides. Cover and walks account for it.
    fn is_copy_of(&self, source: &Self, _: SymmetryCopy) -> bool {
        (self.variant(), self.scale, self.offset) == (source.variant(), source.scale, source.offset)
    }
}

fn odd_ones<T: Symmetric>(things: &[(String, T)], symmetry: Symmetry) -> Vec<MissingCopies> {
    let grid = PointGrid::new(things.iter().map(|thing| (thing.1.at(), thing)), POSITION_TOLERANCE);
    let near = |position: DVec2| grid.at(position);
    let copies = symmetry.copies();
    // For each name: those that lack a match, by how many they have.
    let mut odd = BTreeMap::<&str, BTreeMap<usize, Vec<DVec2>>>::new();
    for (name, thing) in things {
        let is_matched = |copy: &&SymmetryCopy| {
            near(copy.transform_point(thing.at())).any(|other| other.1.is_copy_of(thing, **copy))
        };
        let matches = copies.iter().filter(is_matched).count();
        if matches < copies.len() {
            odd.entry(name).or_default().entry(matches).or_default().push(thing.at());
        }
    }
    let report = |(name, mut by_matches): (&str, BTreeMap<usize, Vec<DVec2>>)| {
        let at = by_matches.pop_first().unwrap_or_default().1;
        // If others have more matches, the odd ones have strayed from among those.
        let others = by_matches.pop_last().map(|most| most.1);
        let places =
            others.as_ref().unwrap_or(&at).iter().flat_map(|&position| symmetry.copy_positions(position));
        let mut vacant = Vec::<DVec2>::new();
        for place in places.filter(|&place| !near(place).any(|other| other.0 == name)).take(MAX_VACANT) {
            if vacant.iter().all(|other| other.distance(place) >= POSITION_TOLERANCE) {
                vacant.push(place);
            }
        }
        MissingCopies { name: name.into(), have_strayed: others.is_some(), vacant, at }
    };
    odd.into_iter().map(report).collect()
}

pub(super) fn missing(symmetry: Symmetry, arena: &Arena) -> Result<Vec<MissingCopies>> {
    let contents = arena.source.contents;
    let ground = arena.source.ground();
    // What lies beyond the shore is scenery.
    let is_in_play = |position: DVec2| {
        let mut shores = contents.lava.iter().filter(|placed| placed.shape.kind == Kind::Arena);
        arena.area.contains(position) && shores.all(|shore| shore.outline_contains(position, 0.0))
    };
    // A rotor on the centre comes round to every player, however many blades it has.
    let is_central_rotor = |shape: &Shape| {
        let pivot = shape.pivot.unwrap_or(shape.centre);
        shape.repeat.is_some() && !shape.turn.is_empty() && symmetry.copy_positions(pivot).len() == 1
    };
    let shapes = contents
        .lava
        .iter()
        .filter(|placed| is_in_play(placed.shape.centre) && !is_central_rotor(&placed.shape));
    let matters = |marker: &&PlacedMarker| {
        is_in_play(marker.at) && (marker.is_spawn() || contents.marker_kinds.get(&marker.kind).contested)
    };
    let markers = contents.all_markers().filter(matters);
    let pours = contents.pours.list().iter().filter(|pour| is_in_play(pour.vent.at));
    let mut props = Vec::new();
    for tile in Arena::tiles(arena.area, contents) {
        for prop in ground.tiles.tile(tile)?.props.clone()?.iter().filter(|prop| is_in_play(prop.at)) {
            props.push((contents.models.name_of(prop.model), prop.clone()));
        }
    }
    Ok([
        odd_ones(&Vec::from_iter(shapes.map(|placed| (placed.name().to_owned(), placed))), symmetry),
        odd_ones(
            &Vec::from_iter(
                markers.map(|marker| (marker.name().to_owned(), (marker, contents.properties_of(marker)))),
            ),
            symmetry,
        ),
        odd_ones(&Vec::from_iter(pours.map(|pour| (pour.label().to_owned(), pour))), symmetry),
        odd_ones(&props, symmetry),
    ]
    .concat())
}
