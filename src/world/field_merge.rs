//! Three-way merges of one object, field by field.

use super::{
    AutoPaintFill, Bookmark, Budgets, Daylight, Form, ImportedModel, Item, Landform, Layer, MarkerKind,
    Material, MaterialParams, Phase, PlacedMarker, PlacedProp, Placement, PlaySettings, PropDetails,
    Properties, Spline, SplineKind, SplinePoint, Wood,
};
use crate::lava::{Look, NamedLook, Pour, Shape, ShapeLabel, ShapeRecord, Vent};

/// Mean radii closer than this, in metres, differ only by rounding.
const RADIUS_TOLERANCE: f64 = 1.0 / 32.0;

/// Returns the side that changed from the base, or `None` if both changed differently.
pub(crate) fn trivial_merge<T: PartialEq>([base, ours, theirs]: [T; 3]) -> Option<T> {
    if theirs == base || theirs == ours { Some(ours) } else { (ours == base).then_some(theirs) }
}

/// How to resolve a field that both sides changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MergeStrategy {
    /// The merge fails.
    Fail,
    Ours,
    Theirs,
}

/// Builds a struct by merging each named field. Every field must be named, or given a value after the semicolon.
macro_rules! by_field {
    ($strategy:expr, $type:ident, $versions:expr, $($field:ident),+ $(; $($other:ident: $value:expr),+)?) => {
        $type {
            $($field: $strategy.pick($versions.map(|version| &version.$field))?.to_owned(),)+
            $($($other: $value,)+)?
        }
    };
}

impl MergeStrategy {
    pub fn pick<T: PartialEq + Copy>(self, versions: [T; 3]) -> Option<T> {
        trivial_merge(versions).or(match self {
            Self::Fail => None,
            Self::Ours => Some(versions[1]),
            Self::Theirs => Some(versions[2]),
        })
    }

    /// Merges a prop; `None` is a conflict. An absent version was removed, or not yet created.
    pub fn merge_prop(self, versions: [Option<&PlacedProp>; 3]) -> Option<Option<PlacedProp>> {
        // What a wood or a road made can be made again, so it gives way to the other side's work.
        let is_generated = |prop: Option<&PlacedProp>| prop.is_none_or(PlacedProp::is_generated);
        let was_generated = versions[0].is_some_and(PlacedProp::is_generated)
            || versions[1..].iter().flatten().all(|prop| prop.owner.is_some()) && versions[0].is_none();
        if was_generated && trivial_merge(versions).is_none() {
            match [versions[1], versions[2]].map(is_generated) {
                [true, true] => return Some(versions[2].and(versions[1]).cloned()),
                [false, true] => return Some(versions[1].cloned()),
                [true, false] => return Some(versions[2].cloned()),
                [false, false] => {}
            }
        }
        let [Some(base), Some(ours), Some(theirs)] = versions else {
            // Erasing it on a layer is no reason to keep it.
            if let [Some(old), Some(new), None] | [Some(old), None, Some(new)] = versions
                && new.cleared_by.is_some()
                && new.differs_only_in_erasure(old)
            {
                return Some(None);
            }
            return self.pick(versions).map(Option::<&_>::cloned);
        };
        // If both erased it, one layer takes the erasure, as it would have if they had worked in turn.
        let cleared_by = trivial_merge([base, ours, theirs].map(|prop| prop.cleared_by))
            .unwrap_or(ours.cleared_by.max(theirs.cleared_by));
        let details = [base, ours, theirs].map(PlacedProp::details);
        let properties = self.merge_properties(details.map(|details| &details.properties))?;
        let details = by_field!(self, PropDetails, details, name, size; properties: properties);
        let prop = by_field!(
            self, PlacedProp, [base, ours, theirs], id, model, at, turn, scale, offset, stance, layer, hidden, owner;
            cleared_by: cleared_by, from: None, details: None, ownership: ours.ownership.max(theirs.ownership)
        );
        Some(Some(prop.with_details(details).with_home_tile(ours.home_tile())))
    }

    /// Like [`Self::merge_prop`], for an item. Fields that are each valid may be invalid together, which is detected
    /// when the item is set.
    pub fn merge_item(self, versions: [Option<&Item>; 3]) -> Option<Option<Item>> {
        if let (None, [Some(base), Some(ours), Some(theirs)]) = (trivial_merge(versions), versions) {
            return self.merge_item_fields([base, ours, theirs]).map(Some);
        }
        // Both sides may have added the same shape, as a cherry-pick does, each on top of its own stack. So a
        // difference in stacking order alone is not a conflict, and nor is one in a pour's simulated flow, or in the
        // auto-paint over an object.
        let is_alike = |one: &Item, other: &Item| match (one, other) {
            (Item::Shape(one), Item::Shape(other)) => {
                (&one.label, &one.shape) == (&other.label, &other.shape)
            }
            (Item::Pour(one), Item::Pour(other)) => one.is_alike(other),
            (Item::Landform(one), Item::Landform(other)) => {
                Landform { rank: other.rank, auto_paint: other.auto_paint.clone(), ..one.clone() } == *other
            }
            (Item::Spline(one), Item::Spline(other)) => {
                Spline { auto_paint: other.auto_paint.clone(), ..one.clone() } == *other
            }
            (Item::Wood(one), Item::Wood(other)) => Wood { order: other.order, ..one.clone() } == *other,
            _ => false,
        };
        match versions {
            // A layer's id comes from its name, so two that were added under one name are one layer.
            [None, Some(Item::Layer(ours)), Some(theirs)] => {
                let base =
                    Item::Layer(Layer { order: ours.order, ..Layer::new(ours.id, ours.name.clone(), 0.0) });
                return Self::Ours.merge_item_fields([&base, &Item::Layer(ours.clone()), theirs]).map(Some);
            }
            [None, Some(ours), Some(theirs)] if is_alike(ours, theirs) => return Some(Some(ours.clone())),
            [Some(old), None, Some(new)] | [Some(old), Some(new), None] if is_alike(old, new) => {
                return Some(None);
            }
            _ => {}
        }
        self.pick(versions).map(Option::<&Item>::cloned)
    }

    fn merge_item_fields(self, versions: [&Item; 3]) -> Option<Item> {
        Some(match versions {
            [Item::Look(a), Item::Look(b), Item::Look(c)] => Item::Look(self.merge_look([a, b, c])?),
            [Item::NamedLook(a), Item::NamedLook(b), Item::NamedLook(c)] => {
                let look = self.merge_look([&a.look, &b.look, &c.look])?;
                Item::NamedLook(by_field!(self, NamedLook, [a, b, c], id, name; look: look))
            }
            [Item::Pour(a), Item::Pour(b), Item::Pour(c)] => Item::Pour(self.merge_pour([a, b, c])?),
            [Item::Shape(a), Item::Shape(b), Item::Shape(c)] => {
                let label =
                    by_field!(self, ShapeLabel, [&a.label, &b.label, &c.label], name, group, hidden, locked);
                let shape = self.merge_shape([&a.shape, &b.shape, &c.shape])?;
                Item::Shape(by_field!(self, ShapeRecord, [a, b, c], id, order; label: label, shape: shape))
            }
            [Item::Spawn(a), Item::Spawn(b), Item::Spawn(c)] => Item::Spawn(self.merge_marker([a, b, c])?),
            [Item::Marker(a), Item::Marker(b), Item::Marker(c)] => {
                Item::Marker(self.merge_marker([a, b, c])?)
            }
            [Item::MarkerKind(a), Item::MarkerKind(b), Item::MarkerKind(c)] => {
                let properties = self.merge_properties([&a.properties, &b.properties, &c.properties])?;
                Item::MarkerKind(
                    by_field!(self, MarkerKind, [a, b, c], name, icon, colour, radius, contested; properties: properties),
                )
            }
            [Item::Phase(a), Item::Phase(b), Item::Phase(c)] => {
                Item::Phase(by_field!(self, Phase, [a, b, c], id, name, start))
            }
            [Item::Play(a), Item::Play(b), Item::Play(c)] => Item::Play(by_field!(
                self,
                PlaySettings,
                [a, b, c],
                walk_speed,
                run_speed,
                jump_height,
                health,
                lava_damage,
                healing,
                knock_back,
                bots
            )),
            // A symmetry that is off affects nothing, so only two that are on can conflict.
            [Item::Symmetry(base), &Item::Symmetry(ours), &Item::Symmetry(theirs)] => {
                let layouts = [*base, ours, theirs].map(|saved| saved.map(|saved| saved.layout));
                Item::Symmetry(match [ours, theirs].map(|saved| saved.is_some_and(|saved| saved.on)) {
                    [true, true] if layouts[1] == layouts[2] || layouts[0] == layouts[2] => ours,
                    [true, true] if layouts[0] == layouts[1] => theirs,
                    [true, true] => self.pick([*base, ours, theirs])?,
                    [false, true] => theirs,
                    [_, false] => ours,
                })
            }
            [_, &Item::TimelineLength(ours), &Item::TimelineLength(theirs)] => {
                Item::TimelineLength(ours.max(theirs))
            }
            [Item::Spline(a), Item::Spline(b), Item::Spline(c)] => {
                Item::Spline(self.merge_spline([a, b, c])?)
            }
            [Item::Layer(a), Item::Layer(b), Item::Layer(c)] => Item::Layer(by_field!(
                self, Layer, [a, b, c], id, name, order, opacity, hidden, locked;
                tiles: b.tiles.union(&c.tiles).copied().collect(),
                prop_edits: b.prop_edits.wrapping_add(c.prop_edits).wrapping_sub(a.prop_edits)
            )),
            [Item::Landform(a), Item::Landform(b), Item::Landform(c)] => {
                Item::Landform(self.merge_landform([a, b, c])?)
            }
            [Item::Wood(a), Item::Wood(b), Item::Wood(c)] => Item::Wood(self.merge_wood([a, b, c])?),
            [Item::Material(a), Item::Material(b), Item::Material(c)] => {
                let params = by_field!(
                    self,
                    MaterialParams,
                    [&a.finish, &b.finish, &c.finish],
                    scale,
                    tint,
                    sharpness
                );
                Item::Material(
                    by_field!(self, Material, [a, b, c], key, name, protected, images; finish: params),
                )
            }
            [Item::Model(a), Item::Model(b), Item::Model(c)] => {
                Item::Model(by_field!(self, ImportedModel, [a, b, c], key, name, file, bounds, scale))
            }
            [Item::Daylight(a), Item::Daylight(b), Item::Daylight(c)] => {
                Item::Daylight(by_field!(self, Daylight, [a, b, c], azimuth, elevation, haze, exposure))
            }
            [Item::Bookmark(a), Item::Bookmark(b), Item::Bookmark(c)] => {
                let (eye, target) = self.pick([a, b, c].map(|bookmark| (bookmark.eye, bookmark.target)))?;
                Item::Bookmark(Bookmark { name: b.name.clone(), eye, target })
            }
            [Item::Budgets(a), Item::Budgets(b), Item::Budgets(c)] => Item::Budgets(by_field!(
                self,
                Budgets,
                [a, b, c],
                props_per_tile,
                materials_per_tile,
                kilobytes_per_tile,
                lava_shapes,
                heights
            )),
            [_, &Item::MaterialLimit(ours), &Item::MaterialLimit(theirs)] => {
                Item::MaterialLimit(ours.max(theirs))
            }
            [Item::Bounds { .. }, ..] => {
                let [base, ours, theirs] = versions.map(|item| match *item {
                    Item::Bounds { west, south, east, north } => Some([west, south, east, north]),
                    _ => None,
                });
                let edge = |side: usize| self.pick([base?[side], ours?[side], theirs?[side]]);
                Item::Bounds { west: edge(0)?, south: edge(1)?, east: edge(2)?, north: edge(3)? }
            }
            _ => self.pick(versions)?.clone(),
        })
    }

    fn merge_properties(self, versions: [&Properties; 3]) -> Option<Properties> {
        let mut merged = Properties::default();
        for name in versions.iter().flat_map(|properties| properties.0.keys()) {
            if let Some(value) = self.pick(versions.map(|properties| properties.0.get(name)))? {
                merged.0.insert(name.clone(), value.clone());
            }
        }
        Some(merged)
    }

    /// The place and the outline count as one field, since a move changes both.
    fn merge_marker(self, versions: [&PlacedMarker; 3]) -> Option<PlacedMarker> {
        let properties = self.merge_properties(versions.map(|marker| &marker.properties))?;
        let (at, outline) = self.pick(versions.map(|marker| (marker.at, &marker.outline)))?;
        Some(by_field!(
            self, PlacedMarker, versions, id, kind, name, turn, team, radius, hidden, locked;
            at: at, outline: outline.clone(), properties: properties
        ))
    }

    fn merge_landform(self, versions: [&Landform; 3]) -> Option<Landform> {
        let placements = versions.map(|landform| &landform.placement);
        let placement = by_field!(self, Placement, placements, pivot, shift, turn, scale);
        let form = match versions.map(|landform| &landform.form) {
            [
                Form::Mountain { height: a, style: i, paint: x },
                Form::Mountain { height: b, style: j, paint: y },
                Form::Mountain { height: c, style: k, paint: z },
            ] => Form::Mountain {
                height: *self.pick([a, b, c])?,
                style: *self.pick([i, j, k])?,
                paint: self.pick([x, y, z])?.clone(),
            },
            forms => self.pick(forms)?.clone(),
        };
        Some(by_field!(
                   self, Landform, versions, id, name, layer, hidden, locked, seed, outline, smooth, follows_ground, within;
        auto_paint: AutoPaintFill::merged(versions.map(|landform| &landform.auto_paint[..])),
                   form: form, placement: placement, rank: versions[1].rank.max(versions[2].rank)
               ))
    }

    fn merge_wood(self, versions: [&Wood; 3]) -> Option<Wood> {
        let [base, ours, theirs] = versions.map(|wood| &wood.strokes);
        // Two designers may each have painted more of it.
        let strokes = match theirs.strip_prefix(&base[..]) {
            Some(added) if ours.starts_with(base) && ours != theirs => [ours, added].concat(),
            _ => self.pick([base, ours, theirs])?.clone(),
        };
        Some(by_field!(
            self, Wood, versions, id, name, layer, order, hidden, locked, mix, spacing, density, soft_edge, seed, scale,
            turn, offset, stance, filter, on, not_on, symmetry, outline, smooth; strokes: strokes
        ))
    }

    fn merge_look(self, versions: [&Look; 3]) -> Option<Look> {
        Some(by_field!(
            self, Look, versions, scale, speed, direction, octaves, warp, crust, rim, lip, glow, embers,
            smoke, heat_haze, ramp
        ))
    }

    /// The flow never conflicts: one that no longer fits its vent or its ground is simulated again.
    fn merge_pour(self, versions: [&Pour; 3]) -> Option<Pour> {
        let vents = versions.map(|pour| &pour.vent);
        let vent =
            by_field!(self, Vent, vents, at, rate, seconds, viscosity, yield_strength, runs_on, roughness);
        let flows = versions.map(|pour| &pour.flow);
        let flow = trivial_merge(flows).unwrap_or(if *vents[1] == vent { flows[1] } else { flows[2] });
        Some(
            by_field!(self, Pour, versions, id, name, hidden, locked, start, cools, look; vent: vent, flow: flow.clone()),
        )
    }

    fn merge_shape(self, versions: [&Shape; 3]) -> Option<Shape> {
        let mut pulls = std::collections::BTreeMap::new();
        for point in versions.iter().flat_map(|shape| shape.pulls.keys()) {
            if let Some(keys) = self.pick(versions.map(|shape| shape.pulls.get(point)))? {
                pulls.insert(*point, keys.clone());
            }
        }
        let mut shape = by_field!(
            self, Shape, versions, kind, centre, rotation, radii, level, reach, scale, shift, turn, rise, appears, ends,
            repeat, warning, look; size: versions[1].size, pulls: pulls, pivot: None
        );
        // Moving a shape moves its pivot too, so one side may have moved it while the other set the pivot.
        let arm = |shape: &Shape| shape.pivot.map(|pivot| pivot - shape.centre);
        shape.pivot = match trivial_merge(versions.map(arm)) {
            Some(arm) => arm.map(|arm| shape.centre + arm),
            None => self.pick(versions.map(|shape| shape.pivot))?,
        };
        // `size` is the largest radius, so randomising the radii changes it too. Merge the mean, which is what a
        // designer sets.
        let base = versions[0].mean_radius();
        let means = versions
            .map(Shape::mean_radius)
            .map(|mean| if (mean - base).abs() < RADIUS_TOLERANCE { base } else { mean });
        match trivial_merge(versions.map(|shape| (shape.size, &shape.radii))) {
            Some((size, _)) => shape.size = size,
            None => shape.set_mean_radius(self.pick(means)?),
        }
        Some(shape)
    }

    fn merge_spline(self, versions: [&Spline; 3]) -> Option<Spline> {
        let kind = match versions.map(|spline| spline.way) {
            [
                SplineKind::River { depth: a, lava: x },
                SplineKind::River { depth: b, lava: y },
                SplineKind::River { depth: c, lava: z },
            ] => SplineKind::River { depth: self.pick([a, b, c])?, lava: self.pick([x, y, z])? },
            kinds => self.pick(kinds)?,
        };
        let lists = versions.map(|spline| &spline.points[..]);
        let points = self.merge_points(lists).or_else(|| self.pick(lists).map(Vec::from))?;
        // These two follow from the course, and are worked out again with the bed.
        let rank = versions[1].rank.max(versions[2].rank);
        let spans = Self::Ours.pick(versions.map(|spline| &spline.spans))?.clone();
        // The merged lava holds the shapes of both, until the river is filled again.
        let shapes = trivial_merge(versions.map(|spline| &spline.shapes)).cloned().unwrap_or_else(|| {
            let added = versions[2].shapes.iter().filter(|id| !versions[1].shapes.contains(id));
            versions[1].shapes.iter().chain(added).copied().collect()
        });
        Some(
            by_field!(self, Spline, versions, id, order, name, hidden, locked, layer, bridges, stowed_lava; auto_paint: AutoPaintFill::merged(versions.map(|spline| &spline.auto_paint[..])), way: kind, points: points, shapes: shapes, rank: rank, spans: spans),
        )
    }

    /// Merges point by point. Also returns `None` if both sides added, removed or reordered points.
    fn merge_points(self, [base, ours, theirs]: [&[SplinePoint]; 3]) -> Option<Vec<SplinePoint>> {
        let point = |versions: [&SplinePoint; 3]| {
            Some(by_field!(self, SplinePoint, versions, at, width, banks, material, height))
        };
        let [is_ours_aligned, is_theirs_aligned] = [ours, theirs].map(|side| is_aligned(base, side));
        if is_ours_aligned && is_theirs_aligned {
            return (0..base.len()).map(|i| point([&base[i], &ours[i], &theirs[i]])).collect();
        }
        // One side has rearranged its points, so match them to the base by position.
        let (rearranged, aligned) = if is_ours_aligned { (theirs, ours) } else { (ours, theirs) };
        let is_kept = |old: &SplinePoint| rearranged.iter().any(|new| new.at == old.at);
        let loses_a_move = base.iter().zip(aligned).any(|(old, new)| old.at != new.at && !is_kept(old));
        if !(is_ours_aligned || is_theirs_aligned) || loses_a_move {
            return None;
        }
        let merged = |new: &SplinePoint| {
            let distance = |&index: &usize| base[index].at.distance_squared(new.at);
            let nearest = (0..base.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
            let (mut old, mut other) = (base[nearest], aligned[nearest]);
            if old.at != new.at {
                // An added point inherits its nearest neighbour's changes, except to position and height.
                old.at = new.at;
                other.at = new.at;
                old.height = new.height;
                other.height = new.height;
            }
            point(if is_ours_aligned { [&old, &other, new] } else { [&old, new, &other] })
        };
        rearranged.iter().map(merged).collect()
    }
}

/// Whether each point of `side` is the point of `base` with the same index.
fn is_aligned(base: &[SplinePoint], side: &[SplinePoint]) -> bool {
    let has_shifted = |(old, new): (&SplinePoint, &SplinePoint)| {
        old.at != new.at && base.iter().any(|other| other.at == new.at)
    };
    base.len() == side.len() && !base.iter().zip(side).any(has_shifted)
}

impl Spline {
    /// Whether the two sides' terrain changes add up to those of the merged spline, so that it need not be applied
    /// again.
    pub fn changes_are_independent([base, ours, theirs]: [&Self; 3]) -> bool {
        /// A control point affects the curve for two points in each direction.
        const MIN_SEPARATION: usize = 4;
        if [ours, theirs].iter().any(|side| matches!(side.way, SplineKind::River { lava: true, .. })) {
            return false;
        }
        if trivial_merge(
            [base, ours, theirs].map(|spline| (spline.way, &spline.points, spline.key(), &spline.spans)),
        )
        .is_some()
        {
            return true;
        }
        if [ours, theirs].iter().any(|side| side.rank > 0 || !side.spans.is_empty() || !base.spans.is_empty())
        {
            return false;
        }
        let changed = |side: &Self| {
            let indices = (0..base.points.len()).filter(|&i| side.points.get(i) != base.points.get(i));
            (side.way == base.way && is_aligned(&base.points, &side.points)).then(|| Vec::from_iter(indices))
        };
        let (Some(ours), Some(theirs)) = (changed(ours), changed(theirs)) else { return false };
        ours.iter().all(|one| theirs.iter().all(|other| one.abs_diff(*other) >= MIN_SEPARATION))
    }
}
