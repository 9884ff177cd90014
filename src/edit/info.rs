//! What each edit is called, what it changes and what it depends on. The match is exhaustive, so a new edit does not
//! compile until it has a row.

use super::layers::SetLayer;
use super::woods::SetScatter;
use super::{Brush, ConflictSide, Edit, LabelLava, SetLandform, SetProp};
use crate::world::MapPart;

/// How much of a map an edit may change.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum EditScope {
    Contents,
    /// Layers, landforms, splines, props and the simulation of pours too, which can share a transaction with other edits.
    Objects,
    /// Any tile. The edit needs a transaction to itself, so it cannot be part of [`Edit::Together`].
    Terrain,
}

pub(super) struct EditInfo {
    /// Its name in the Undo menu.
    label: &'static str,
    pub scope: EditScope,
    /// The part that it targets. If that file is damaged, the edit replaces it with what was salvaged plus its change.
    pub target: Option<MapPart>,
    /// The other parts that its result depends on, which must not be damaged.
    pub requires: &'static [MapPart],
}

impl EditInfo {
    fn targeting(self, part: MapPart) -> Self {
        Self { target: Some(part), ..self }
    }

    fn requiring(self, requires: &'static [MapPart]) -> Self {
        Self { requires, ..self }
    }

    fn requiring_rules_if(self, uses_rules: bool) -> Self {
        if uses_rules { self.requiring(&[MapPart::Rules]) } else { self }
    }
}

impl Edit {
    pub(super) fn info(&self) -> EditInfo {
        let row = |label, scope| EditInfo { label, scope, target: None, requires: &[] };
        let contents = |label| row(label, EditScope::Contents);
        let objects = |label| row(label, EditScope::Objects);
        let terrain = |label| row(label, EditScope::Terrain);
        let lava = |label| contents(label).targeting(MapPart::Lava);
        let arena = |label| contents(label).targeting(MapPart::Arena);
        let spline = |label| objects(label).targeting(MapPart::Splines);
        match self {
            Self::Stroke(stroke) => {
                terrain(stroke.brush.label()).requiring_rules_if(stroke.brush == Brush::AutoPaint)
            }
            Self::Mountain(mountain) => objects("Mountain").requiring_rules_if(mountain.rules.is_none()),
            Self::Island(_) => objects("Island"),
            Self::Chasm(_) => objects("Chasm"),
            Self::Stamp(_) => objects("Stamp"),
            Self::Pad(_) => objects("Pad"),
            Self::SetLandform(SetLandform { shift: Some(_), .. }) => objects("Move Landform"),
            Self::SetLandform(_) => objects("Change Landform"),
            Self::CopyLandform(_) => objects("Duplicate Landform"),
            Self::AddLayer(new) if new.recover => terrain("Add Layer"),
            Self::AddLayer(_) => contents("Add Layer"),
            Self::SetLayer(SetLayer { visible: Some(true), .. }) => objects("Show Layer"),
            Self::SetLayer(SetLayer { visible: Some(false), .. }) => objects("Hide Layer"),
            Self::SetLayer(SetLayer { opacity: Some(_), .. }) => objects("Fade Layer"),
            Self::SetLayer(SetLayer { over: Some(_), .. }) => objects("Reorder Layers"),
            Self::SetLayer(SetLayer { locked: Some(_), .. }) => contents("Lock or Unlock"),
            Self::SetLayer(_) => contents("Rename Layer"),
            Self::RemoveLayer(_) => objects("Delete Layer").requiring(&[MapPart::Splines]),
            Self::MergeDown(_) => terrain("Merge Down").requiring(&[MapPart::Splines]),
            Self::OnLayer(on_layer) => on_layer.edit.info(),
            Self::SetScatter(SetScatter { stroke: Some(_), .. }) => objects("Scatter"),
            Self::SetScatter(_) => objects("Change Wood"),
            Self::FoliageTint(_) => contents("Foliage Tint").targeting(MapPart::Environment),
            Self::CopyLand(_) => terrain("Paste Land"),
            Self::ImportLand(import) => terrain("Import Heightmap").requiring_rules_if(import.auto_paint),
            Self::Grow(_) | Self::Crop(_) => terrain("Grow or Crop"),

            Self::Lava(_) | Self::AddLava(_) => lava("Add Lava"),
            Self::MoveLava { .. } => lava("Move Lava"),
            Self::ResizeLava { .. } => lava("Resize Lava"),
            Self::RerollLava { .. } => lava("Reroll Lava"),
            Self::LevelLava { .. } => lava("Lava Level"),
            Self::RemoveLava(_) => lava("Delete Lava"),
            Self::SetLava { .. } => lava("Change Lava"),
            Self::LabelLava(LabelLava { hidden: Some(_), .. }) => lava("Hide or Show"),
            Self::LabelLava(LabelLava { locked: Some(_), .. }) => lava("Lock or Unlock"),
            Self::LabelLava(_) => lava("Rename"),
            Self::GroupLava(_) => lava("Group"),
            Self::UngroupLava(_) => lava("Ungroup"),
            Self::OrderLava { .. } => lava("Reorder Lava"),
            Self::UseLook { .. } => lava("Choose Look"),
            Self::Look(set) => {
                contents("Look").targeting(if set.is_own() { MapPart::Look } else { MapPart::Looks })
            }
            Self::RenameLook { .. } => contents("Rename Look").targeting(MapPart::Looks),
            Self::RemoveLook(_) => {
                contents("Delete Look").targeting(MapPart::Looks).requiring(&MapPart::LAVA)
            }
            Self::Pour(_) => objects("Pour").targeting(MapPart::Pours),
            Self::SetPour(changes) if changes.changes_vent() => {
                objects("Change Pour").targeting(MapPart::Pours)
            }
            Self::SetPour(_) => contents("Change Pour").targeting(MapPart::Pours),
            Self::RemovePour(_) => contents("Delete Pour").targeting(MapPart::Pours),
            Self::Solidify(_) => terrain("Solidify").requiring(&[MapPart::Pours]),
            Self::PourAgain => terrain("Pour Again"),
            Self::Ramp(_) => contents("Ramp").targeting(MapPart::Look),
            Self::Spawn { .. } => contents("Add Spawn Point").targeting(MapPart::Spawns),
            Self::MoveSpawn { .. } => contents("Move Spawn Point").targeting(MapPart::Spawns),
            Self::RemoveSpawn(_) => contents("Delete Spawn Point").targeting(MapPart::Spawns),
            Self::Marker(_) => contents("Add Marker").requiring(&[MapPart::MarkerKinds]),
            Self::SetMarker(_) => contents("Change Marker"),
            Self::RemoveMarker(_) => contents("Delete Marker"),
            Self::MarkerKind(_) => contents("Kind of Marker").targeting(MapPart::MarkerKinds),
            Self::RenameMarkerKind { .. } => contents("Rename Kind of Marker").requiring(&MapPart::MARKERS),
            Self::RemoveMarkerKind(_) => contents("Delete Kind of Marker").requiring(&MapPart::MARKERS),
            // A hidden landform or wood leaves the tiles.
            Self::Label(label) if label.hidden.is_some() => objects("Hide or Show"),
            Self::Label(_) => contents("Lock or Unlock"),
            Self::Symmetry(_) => arena("Symmetry"),
            Self::TimelineLength(_) => arena("Timeline Length"),
            Self::Phase(_) => arena("Add Phase"),
            Self::SetPhase(_) => arena("Change Phase"),
            Self::RemovePhase(_) => arena("Delete Phase"),
            Self::Play(_) => arena("Play Settings"),

            Self::Road(_) => spline("Road"),
            Self::River(_) => spline("River"),
            Self::MovePoint { .. } => spline("Move Point"),
            Self::AddPoint { .. } => spline("Add Point"),
            Self::RemovePoint { .. } => spline("Delete Point"),
            Self::SetSpline(_) => spline("Change Road or River"),
            Self::Remove(_) => spline("Delete"),
            Self::LayAgain(_) => terrain("Reapply Road or River").requiring(&[MapPart::Splines]),

            Self::ImportMaterial(_) => contents("Import Material"),
            Self::SetMaterial(changes) => {
                contents("Change Material").requiring_rules_if(changes.name.is_some())
            }
            Self::RemoveMaterial(_) => {
                terrain("Remove Material").requiring(&[MapPart::Rules, MapPart::Splines])
            }
            Self::ListMaterial { .. } => contents("Restore Material"),
            Self::Protect { .. } => contents("Protect Material"),
            Self::MaterialLimit(_) => contents("Material Limit"),
            Self::Evict { .. } => terrain("Enforce Material Limit"),
            Self::Rules(_) => contents("Paint Rules").targeting(MapPart::Rules),

            Self::ImportModel { .. } => contents("Import Model"),
            Self::RenameModel { .. } => contents("Rename Model"),
            Self::ScaleModel { .. } => contents("Scale Model"),
            Self::RemoveModel(_) => terrain("Remove Model"),
            Self::Prop(_) => objects("Place Prop"),
            Self::SetProp(SetProp { fit_ground: true, .. }) => objects("Level the Ground"),
            Self::SetProp(SetProp { scale: Some(_), .. } | SetProp { size: Some(_), .. }) => {
                objects("Scale Prop")
            }
            Self::SetProp(SetProp { turn: Some(_), .. }) => objects("Rotate Prop"),
            Self::SetProp(SetProp { at: Some(_), .. } | SetProp { offset: Some(_), .. }) => {
                objects("Move Prop")
            }
            Self::SetProp(SetProp { hidden: Some(_), .. }) => objects("Hide or Show"),
            Self::SetProp(_) => objects("Change Prop"),
            Self::RemoveProp { .. } => objects("Delete Prop"),
            Self::ClearProps(_) => objects("Erase Props"),
            Self::Scatter(_) => {
                terrain("Scatter").requiring(&[MapPart::Lava, MapPart::Pours, MapPart::Splines])
            }

            Self::Daylight(_) => contents("Sun and Haze").targeting(MapPart::Environment),
            Self::Bookmark(_) => contents("Add Bookmark").targeting(MapPart::Environment),
            Self::RemoveBookmark(_) => contents("Delete Bookmark").targeting(MapPart::Environment),
            Self::SlopeLimit(_) => contents("Slope Limit"),
            Self::Budgets(_) => contents("Budgets").targeting(MapPart::Budgets),

            Self::Resolve(resolve) => terrain(match resolve.take {
                ConflictSide::Ours => "Take Ours",
                ConflictSide::Theirs => "Take Theirs",
                ConflictSide::AsItIs => "Keep Merged",
            }),
            Self::Salvage(name) => EditInfo {
                target: MapPart::all().find(|part| part.file_name() == name),
                ..contents("Recover Damaged File")
            },
            Self::Within(within) => terrain(within.edit.label()),
            Self::Together(edits) => {
                let scope = edits.iter().map(|edit| edit.info().scope).max().unwrap_or(EditScope::Contents);
                row(edits.first().map_or("Nothing", Self::label), scope.min(EditScope::Objects))
            }
        }
    }

    /// The edit's name in the Undo menu.
    pub fn label(&self) -> &'static str {
        self.info().label
    }

    /// Whether what it makes or erases belongs to the layer that it is run on.
    pub fn goes_on_a_layer(&self) -> bool {
        match self {
            Self::Together(edits) => edits.iter().any(Self::goes_on_a_layer),
            Self::Within(within) => within.edit.goes_on_a_layer(),
            Self::Stroke(_) | Self::CopyLand(_) | Self::ImportLand(_) | Self::Solidify(_) => true,
            Self::Mountain(_)
            | Self::Island(_)
            | Self::Chasm(_)
            | Self::Stamp(_)
            | Self::Pad(_)
            | Self::Road(_)
            | Self::River(_) => true,
            Self::Prop(_) | Self::RemoveProp { .. } | Self::Scatter(_) | Self::ClearProps(_) => true,
            Self::SetProp(changes) => changes.fit_ground,
            _ => false,
        }
    }

    /// Whether it adds a pour, or changes how one flows.
    pub fn changes_a_vent(&self) -> bool {
        match self {
            Self::Within(within) => within.edit.changes_a_vent(),
            Self::SetPour(changes) => changes.changes_vent(),
            _ => matches!(self, Self::Pour(_)),
        }
    }

    /// Whether the edit may change tiles as well as the contents.
    pub fn may_change_tiles(&self) -> bool {
        match self {
            Self::Within(within) => within.edit.may_change_tiles(),
            _ => self.info().scope != EditScope::Contents,
        }
    }
}
