//! What is selected. It is kept while a tool that does not show it is chosen, but no command acts on it then.

use std::collections::HashSet;

use crate::editor::OpenMap;
use crate::lava::{KeyframeChannel, ShapeId};
use crate::world::PropId;

#[derive(Clone, Default)]
pub(crate) enum Selection {
    #[default]
    Nothing,
    Shapes(ShapeSelection),
    Marker(ShapeId),
    Pour(ShapeId),
    Landform(ShapeId),
    Wood(ShapeId),
    Spline {
        id: ShapeId,
        point: Option<usize>,
    },
    /// It may name props that are gone, which Undo then brings back selected.
    Props(HashSet<PropId>),
}

#[derive(Clone, Default)]
pub(crate) struct ShapeSelection {
    pub ids: HashSet<ShapeId>,
    /// The shapes last clicked. Where symmetry ties selected shapes together, the others follow these.
    pub active: HashSet<ShapeId>,
    /// By channel and time.
    pub keyframes: Vec<(KeyframeChannel, f32)>,
}

impl Selection {
    pub fn shapes(&self) -> Option<&ShapeSelection> {
        if let Self::Shapes(shapes) = self { Some(shapes) } else { None }
    }

    pub fn has_shape(&self, id: ShapeId) -> bool {
        self.shapes().is_some_and(|shapes| shapes.ids.contains(&id))
    }

    pub fn keyframes(&self) -> &[(KeyframeChannel, f32)] {
        self.shapes().map_or(&[], |shapes| &shapes.keyframes)
    }

    pub fn set_keyframes(&mut self, keyframes: Vec<(KeyframeChannel, f32)>) {
        if let Self::Shapes(shapes) = self {
            shapes.keyframes = keyframes;
        }
    }

    pub fn marker(&self) -> Option<ShapeId> {
        if let Self::Marker(id) = *self { Some(id) } else { None }
    }

    pub fn spline_point(&self) -> Option<usize> {
        if let Self::Spline { point, .. } = *self { point } else { None }
    }

    pub fn set_spline_point(&mut self, index: Option<usize>) {
        if let Self::Spline { point, .. } = self {
            *point = index;
        }
    }

    pub fn props(&self) -> Option<&HashSet<PropId>> {
        if let Self::Props(props) = self { Some(props) } else { None }
    }

    /// Deselects what the map no longer has.
    pub fn prune(&mut self, map: &OpenMap) {
        let contents = map.contents_without_preview();
        match self {
            Self::Nothing | Self::Props(_) => {}
            Self::Shapes(ShapeSelection { ids, keyframes, .. }) => {
                let remaining =
                    Vec::from_iter(contents.lava.iter().filter(|placed| ids.contains(&placed.id)));
                *ids = remaining.iter().map(|placed| placed.id).collect();
                keyframes.retain(|&(channel, seconds)| {
                    remaining
                        .iter()
                        .any(|placed| placed.shape.keyframes(channel).iter().any(|key| key.0 == seconds))
                });
            }
            Self::Marker(id) => {
                if contents.marker(*id).is_none() {
                    *self = Self::Nothing;
                }
            }
            Self::Pour(id) => {
                if contents.pours.get(*id).is_none() {
                    *self = Self::Nothing;
                }
            }
            Self::Landform(id) | Self::Wood(id) => {
                if contents.landforms.get(*id).is_none() && contents.woods.get(*id).is_none() {
                    *self = Self::Nothing;
                }
            }
            // A point that is being added exists only in the preview.
            Self::Spline { id, point } => match map.contents().splines.get(*id) {
                Some(spline) => *point = point.filter(|&index| index < spline.points.len()),
                None => *self = Self::Nothing,
            },
        }
    }
}
