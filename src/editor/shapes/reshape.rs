//! Changing the selected shapes. While symmetry is on, each shape's images change with it. No link is stored:
//! an image is whichever shape lies where one would.

use std::collections::BTreeMap;

use glam::DVec2;

use crate::edit::{AddLava, DEFAULT_ROUGHNESS, Edit};
use crate::editor::{Editor, Selection};
use crate::lava::{Area, Kind, Outline, PlacedShape, Shape, ShapeId, Symmetry, SymmetryCopy};

/// A shape this round has no bays to deepen.
const ROUND: f32 = 0.02;

impl Editor {
    /// The selected shapes that are not locked, as they are without the preview.
    pub(crate) fn editable(&self) -> Vec<&PlacedShape> {
        let Selection { shapes, leaders, .. } = &self.selection;
        let is_editable = |placed: &&PlacedShape| {
            self.tool.shows_shapes() && !placed.label.locked && shapes.contains(&placed.id)
        };
        let mut editable: Vec<&PlacedShape> = self.map.settled().lava.iter().filter(is_editable).collect();
        editable.sort_by_key(|placed| !leaders.contains(&placed.id));
        editable
    }

    /// The other shapes that are its images.
    fn twins(&self, placed: &PlacedShape) -> Vec<(SymmetryCopy, ShapeId)> {
        let twin = |image: SymmetryCopy| {
            let wanted = Some(image.transform_shape(&placed.shape))
                .filter(|wanted| !wanted.has_same_outline(&placed.shape))?;
            let mut others =
                self.map.settled().lava.iter().filter(|other| other.id != placed.id && !other.label.locked);
            others.find(|other| other.shape.has_same_outline(&wanted)).map(|other| (image, other.id))
        };
        self.symmetry.get().into_iter().flat_map(Symmetry::copies).filter_map(twin).collect()
    }

    /// `leaders` are the control points that the change is about: their images follow them.
    pub(crate) fn reshaped(&self, leaders: &[usize], change: impl Fn(&mut Shape)) -> Option<Edit> {
        let mut changed: BTreeMap<ShapeId, Shape> = BTreeMap::new();
        for placed in self.editable() {
            if changed.contains_key(&placed.id) {
                continue;
            }
            let mut shape = placed.shape.clone();
            change(&mut shape);
            if let Some(symmetry) =
                self.symmetry.get().filter(|symmetry| symmetry.is_symmetric(&placed.shape))
            {
                symmetry.symmetrise_from(&mut shape, leaders);
            }
            for (image, twin) in self.twins(placed) {
                changed.entry(twin).or_insert_with(|| image.transform_shape(&shape));
            }
            changed.insert(placed.id, shape);
        }
        let edit = |(id, shape): (ShapeId, Shape)| {
            let before = &self.map.settled().lava.get(id)?.shape;
            // Rounding keeps a recorded script readable. The worker reports a shape that is past a limit.
            let shape = shape.clone().normalised().unwrap_or(shape);
            let only_moves = shape == Shape { centre: shape.centre, ..before.clone() };
            match (only_moves, shape.centre) {
                (true, to) => (to != before.centre).then_some(Edit::MoveLava { id, to }),
                (false, _) => Some(Edit::SetLava { id, shape }),
            }
        };
        Edit::together(changed.into_iter().filter_map(edit))
    }

    /// Shows the change. It becomes a step of the history when the mouse button comes up.
    pub fn reshape(&mut self, change: impl Fn(&mut Shape)) {
        self.map.preview(self.reshaped(&[], change));
    }

    /// What several shapes turn and grow about: an arena's centre, or else the middle of their centres.
    pub(crate) fn pivot(&self, shapes: &[&PlacedShape]) -> DVec2 {
        let centre = |placed: &&PlacedShape| placed.shape.pose(self.timeline.seconds).centre;
        let Area { min, max } = Area::from_points(shapes.iter().map(centre));
        shapes.iter().find(|placed| placed.shape.kind == Kind::Arena).map_or(min.midpoint(max), centre)
    }

    pub fn set_roughness(&mut self, roughness: f32) {
        self.reshape(|shape| {
            if shape.roughness() < ROUND {
                shape.randomise_radii(DEFAULT_ROUGHNESS, shape.radii.len() as u64);
            }
            shape.set_roughness(roughness);
        });
    }

    pub fn set_point_count(&mut self, wanted: usize) {
        let symmetry = self.symmetry.get();
        self.reshape(|shape| {
            let own = symmetry.filter(|symmetry| symmetry.is_symmetric(shape));
            // An outline of fewer points passes further inside them.
            let area = Outline::of(shape, 0.0).area();
            shape.set_point_count(own.map_or(wanted, |symmetry| symmetry.point_count(wanted)));
            shape.size *= (area / Outline::of(shape, 0.0).area().max(f64::MIN_POSITIVE)).sqrt();
        });
    }

    pub(crate) fn reroll(&mut self) {
        let seed = self.fresh_seed();
        self.map.apply_if_some(self.reshaped(&[], |shape| {
            let roughness =
                Some(shape.roughness()).filter(|&roughness| roughness >= ROUND).unwrap_or(DEFAULT_ROUGHNESS);
            shape.randomise_radii(roughness, seed ^ shape.centre.element_sum().to_bits());
            if let Some(symmetry) = self.symmetry.get() {
                symmetry.symmetrise_from(shape, &[]);
            }
            shape.set_roughness(roughness);
        }));
    }

    /// The edits that add a shape or a group, and then each of its images that is not the same thing again.
    pub(crate) fn with_images(&self, added: AddLava) -> Vec<Edit> {
        let mut copies = vec![added.clone()];
        for image in self.symmetry.get().into_iter().flat_map(Symmetry::copies) {
            let shapes: Vec<Shape> = added.shapes.iter().map(|shape| image.transform_shape(shape)).collect();
            if !copies
                .iter()
                .any(|copy| copy.shapes.iter().zip(&shapes).all(|(one, other)| one.has_same_outline(other)))
            {
                copies.push(AddLava { name: added.name.clone(), shapes });
            }
        }
        let rounded = |shape: Shape| shape.clone().normalised().unwrap_or(shape);
        copies
            .into_iter()
            .map(|copy| {
                Edit::AddLava(AddLava { shapes: copy.shapes.into_iter().map(rounded).collect(), ..copy })
            })
            .collect()
    }

    /// Makes the edits, and selects the first `count` of the shapes that they add.
    pub(crate) fn add_and_select(&mut self, edits: Vec<Edit>, count: usize) {
        self.map.preview(None);
        let before = self.map.contents().lava.iter().len();
        self.map.apply_if_some(Edit::together(edits));
        self.select(
            &self
                .map
                .contents()
                .lava
                .iter()
                .skip(before)
                .take(count)
                .map(|placed| placed.id)
                .collect::<Vec<_>>(),
        );
    }

    /// From the bottom up.
    pub fn selected_rows(&self) -> Vec<Vec<&PlacedShape>> {
        self.rows()
            .into_iter()
            .filter(|row| self.tool.shows_shapes() && self.selection.shapes.contains(&row[0].id))
            .rev()
            .collect()
    }

    /// The copies lie a little to the right, so that they can be seen.
    pub(crate) fn duplicate(&mut self) {
        let rows = self.selected_rows();
        let aside = self.camera().right().truncate()
            * rows.iter().flatten().map(|placed| placed.shape.size).fold(2.0, f64::max).min(30.0);
        let copy = |row: &Vec<&PlacedShape>| {
            let shapes = row
                .iter()
                .map(|placed| Shape { centre: placed.shape.centre + aside, ..placed.shape.clone() });
            self.with_images(AddLava { name: row[0].label.name.clone(), shapes: shapes.collect() })
        };
        let (firsts, images): (Vec<Edit>, Vec<Vec<Edit>>) =
            rows.iter().map(copy).map(|mut edits| (edits.remove(0), edits)).unzip();
        let count = rows.iter().map(Vec::len).sum();
        self.add_and_select([firsts, images.concat()].concat(), count);
    }

    pub fn editable_with_twins(&self) -> Vec<ShapeId> {
        let with_twins = |placed: &PlacedShape| {
            self.twins(placed).into_iter().map(|(_, id)| id).chain([placed.id]).collect::<Vec<_>>()
        };
        let mut ids: Vec<ShapeId> = self.editable().into_iter().flat_map(with_twins).collect();
        ids.sort();
        ids.dedup();
        ids
    }

    pub(crate) fn delete_shapes(&mut self) {
        self.map.apply_if_some(Edit::together(self.editable_with_twins().into_iter().map(Edit::RemoveLava)));
    }

    /// Moves the selection to just above a row of the list; past the last row is the bottom.
    pub fn restack(&mut self, above_row: usize) {
        let below =
            self.rows().into_iter().skip(above_row).find(|row| !self.selection.shapes.contains(&row[0].id));
        let over = below.and_then(|row| row.last().map(|placed| placed.id));
        self.map.apply(Edit::OrderLava {
            ids: self.selected_shapes().iter().map(|placed| placed.id).collect(),
            over,
        });
    }

    pub(crate) fn restack_by_one(&mut self, upwards: bool) {
        let rows = self.rows();
        let is_selected = |row: &Vec<&PlacedShape>| self.selection.shapes.contains(&row[0].id);
        let row = if upwards {
            rows.iter().position(is_selected).map(|top| top.saturating_sub(1))
        } else {
            rows.iter().rposition(is_selected).map(|lowest| lowest + 2)
        };
        row.into_iter().for_each(|row| self.restack(row));
    }
}
