//! What each command does.

use glam::Vec2;

use super::gesture::Gesture;
use super::{ApplyMode, Command, Editor, Request, Selection, ToolId};
use crate::edit::{ConflictSide, Edit};
use crate::lava::ShapeId;
use crate::world::{Sheet, round_height};

impl Editor {
    /// The commands that need a dialog are the window's to do; here they only end the gesture under way.
    pub fn perform(&mut self, command: Command) {
        let is_dragging = self.is_dragging();
        match command {
            _ if self.play.is_some() => self.perform_in_play(command),
            Command::Cancel if self.map.can_cancel_long_work() => self.map.cancel_long_work(),
            Command::Cancel if self.shows_world_map => self.shows_world_map = false,
            Command::Cancel if !is_dragging && self.choice.is_some() => self.choice = None,
            Command::Cancel if !is_dragging && self.is_drafting() => {
                self.abort_gesture();
                self.drop_draft();
            }
            Command::Cancel if self.selected_spline().and(self.selection.point).is_some() && !is_dragging => {
                self.selection.point = None
            }
            Command::Cancel if matches!(self.gesture, Gesture::Idle) => {
                self.abort_gesture();
                if std::mem::take(&mut self.selection.keys).is_empty() {
                    self.selection = Selection::default();
                }
            }
            Command::Cancel => self.abort_gesture(),
            Command::Undo if is_dragging && self.is_editing() => self.abort_gesture(),
            Command::Smaller => self.brush.resize(-1.0),
            Command::Larger => self.brush.resize(1.0),
            Command::Weaker => self.brush.strengthen(self.tool, -1.0),
            Command::Stronger => self.brush.strengthen(self.tool, 1.0),
            Command::Show(shading) => self.shading = shading,
            Command::Flow => self.flow.is_on ^= true,
            Command::Overlay(sight) => self.sights.are_on[sight as usize] ^= true,
            Command::ShowBaked => self.shows_baked = self.shows_baked.is_none().then_some(true),
            Command::FlipBaked => self.shows_baked = self.shows_baked.map(|is_baked| !is_baked),
            Command::History => self.shows_history ^= true,
            Command::Problems => self.shows_problems ^= true,
            Command::Snap => self.props.snap.is_on ^= true,
            Command::Heat(mode) => self.mode = mode,
            Command::Loop => self.timeline.loops ^= true,
            Command::Ghosts => self.timeline.shows_onion_skin ^= true,
            _ => {
                self.finish_gesture();
                self.perform_at_rest(command);
            }
        }
    }

    fn is_editing(&self) -> bool {
        !matches!(self.gesture, Gesture::Looking | Gesture::Orbiting { .. } | Gesture::Panning { .. })
    }

    fn perform_at_rest(&mut self, command: Command) {
        let selected: Vec<ShapeId> = self.selected_shapes().iter().map(|placed| placed.id).collect();
        match command {
            Command::Undo | Command::Delete if !self.draft_points().is_empty() => {
                self.change_draft_points(|points| _ = points.pop())
            }
            Command::Undo => self.map.send(Request::Undo),
            Command::Redo => self.map.send(Request::Redo),
            _ if !self.can(command) => {}
            Command::Confirm => self.confirm_draft(),
            Command::LastOutline => self.redraw_outline(),
            Command::Underside => self.brush.sheet = Sheet::BOTH[1 - self.brush.sheet as usize],
            Command::AddBookmark => self.add_bookmark(),
            Command::PlayTest | Command::PlayFromSpawn => {
                self.shows_world_map = false;
                self.start_playing(command == Command::PlayFromSpawn)
            }
            Command::Delete if self.tool == ToolId::Arrange => self.delete_props(),
            Command::Duplicate if self.tool == ToolId::Arrange => self.duplicate_props(),
            Command::SelectAll if self.tool == ToolId::Arrange => {
                self.select_props_in([Vec2::ZERO, self.view_size], false)
            }
            Command::FitGround => self.fit_ground_to_props(),
            Command::Reroll if self.tool.shapes_land() || self.tool.sows_props() => {
                self.landforms.seed = self.fresh_seed()
            }
            Command::Reroll => self.reroll(),
            Command::Delete if self.tool.shows_splines() => self.delete_from_spline(),
            Command::Delete if self.selection.spawn.is_some() => self.delete_spawns(),
            Command::Delete if !self.selection.keys.is_empty() => self.delete_keys(),
            Command::Delete => self.delete_shapes(),
            Command::Duplicate => self.duplicate(),
            Command::SelectAll => self.select(&self.pickable().map(|placed| placed.id).collect::<Vec<_>>()),
            Command::Group => self.map.apply(Edit::GroupLava(selected)),
            Command::Ungroup => self.map.apply(Edit::UngroupLava(selected)),
            Command::BringForward | Command::SendBackward => {
                self.restack_by_one(command == Command::BringForward)
            }
            Command::Symmetry => self.symmetry.is_on ^= true,
            Command::PlaceCentre => (self.symmetry.is_on, self.gesture) = (true, Gesture::Centring),
            Command::Play if self.timeline.is_playing => self.timeline.pause_on_tick(),
            Command::Play => {
                (self.timeline.is_playing, self.timeline.seconds) =
                    (true, self.timeline.seconds % self.timeline_length())
            }
            Command::Rewind => self.timeline.seconds = 0.0,
            Command::Record => {
                self.timeline.auto_key ^= true;
                self.tool = if self.timeline.auto_key { ToolId::Select } else { self.tool };
            }
            Command::Animate => self.animate(),
            Command::CopyKeys => self.copy_keys(),
            Command::PasteKeys => self.paste_keys(),
            Command::FlipLook => {
                let other = self.comparison.flip(&self.map.contents().look);
                self.map.apply(Edit::Look(other));
            }
            Command::WorldMap => self.shows_world_map ^= true,
            Command::GoTo | Command::Resize => self.shows_world_map = true,
            Command::NextConflict => self.step_through_conflicts(1),
            Command::PreviousConflict => self.step_through_conflicts(-1),
            Command::FlipConflict => self.choice.iter_mut().for_each(|choice| {
                choice.side =
                    if choice.side == ConflictSide::Ours { ConflictSide::Theirs } else { ConflictSide::Ours }
            }),
            Command::TakeSide => self.take_side(),
            Command::ClearArea => self.map.send(Request::SetWorkArea(None)),
            Command::StopComparing => self.map.send(Request::Compare(None)),
            Command::SetUpVersionControl => self.map.send(Request::SetUpVersionControl),
            Command::ResolveVersionControl => self.map.send(Request::ResolveVersionControl),
            Command::Choose(tool) => (self.tool, self.shows_world_map) = (tool, false),
            Command::Pick if self.hover.is_some() => self.pick_under_pointer(),
            Command::Pick => self.gesture = Gesture::Picking,
            Command::Focus => self.focus(),
            Command::TopDown => self.navigator.toggle_top_down(self.map.committed()),
            Command::Overview => self.navigator = self.map.overview(),
            _ => {}
        }
    }

    pub fn can(&self, command: Command) -> bool {
        let [undo, redo] = self.map.undo_and_redo();
        match command {
            _ if !command.is_available(self.play.is_some()) => false,
            Command::Undo | Command::Delete if !self.draft_points().is_empty() => true,
            Command::Delete | Command::Duplicate | Command::FitGround if self.tool == ToolId::Arrange => {
                self.shown_selection().next().is_some()
            }
            Command::NextConflict | Command::PreviousConflict => self.conflicts().next().is_some(),
            Command::FlipConflict | Command::TakeSide => self.choice.is_some(),
            Command::FlipBaked => self.shows_baked.is_some(),
            Command::ClearArea => self.map.work_area().is_some(),
            Command::StopComparing | Command::SaveComparison => self.map.baseline().is_some(),
            Command::FitGround => false,
            Command::PlayFromSpawn => !self.map.settled().spawns.list().is_empty(),
            Command::Reroll if self.tool.sows_props() => true,
            Command::Undo => undo.is_some(),
            Command::Confirm => self.can_confirm(),
            Command::LastOutline => self.can_redraw_outline(),
            Command::LoadTip => self.tool.is_brush() && self.tool != ToolId::Ramp,
            Command::Reroll if self.tool.shapes_land() => {
                !self.tool.shows_splines() && self.spread() != Some(ApplyMode::Pointer)
            }
            Command::Delete if self.tool.shows_splines() => self.selected_spline().is_some(),
            Command::Redo => redo.is_some(),
            Command::Delete if self.selection.spawn.is_some() => self.tool.shows_shapes(),
            // The pieces of a freehand group fit together only as they are.
            Command::Reroll => {
                self.can(Command::Animate)
                    && self.editable().iter().all(|placed| placed.label.group.is_none())
            }
            Command::Delete | Command::Animate => !self.editable().is_empty(),
            Command::Duplicate | Command::BringForward | Command::SendBackward => {
                !self.selected_shapes().is_empty()
            }
            Command::Group => self.selected_rows().len() > 1,
            Command::Ungroup => self.selected_shapes().iter().any(|placed| placed.label.group.is_some()),
            Command::CopyKeys => !self.selected_keys().is_empty(),
            Command::PasteKeys => !self.timeline.copied.is_empty() && !self.editable().is_empty(),
            _ => true,
        }
    }

    /// For a command that switches something on: whether it is on.
    pub fn is_on(&self, command: Command) -> bool {
        match command {
            Command::Choose(tool) => self.tool == tool,
            Command::Show(shading) => self.shading == shading,
            Command::Flow => self.flow.is_on,
            Command::Overlay(sight) => self.shows(sight),
            Command::ShowBaked => self.shows_baked.is_some(),
            Command::History => self.shows_history,
            Command::Problems => self.shows_problems,
            Command::WorldMap => self.shows_world_map,
            Command::Underside => self.brush.sheet == Sheet::Underside,
            Command::Heat(mode) => self.mode == mode,
            Command::Symmetry => self.symmetry.is_on,
            Command::PlaceCentre => matches!(self.gesture, Gesture::Centring),
            Command::Play => self.timeline.is_playing,
            Command::Loop => self.timeline.loops,
            Command::Record => self.timeline.auto_key,
            Command::Ghosts => self.timeline.shows_onion_skin,
            Command::TopDown => {
                self.play.as_ref().map_or(self.navigator.is_top_down(), |play| play.is_top_down())
            }
            Command::Snap => self.props.snap.is_on,
            Command::PlayTest => self.play.is_some(),
            Command::Cast(kind) => self.play.as_ref().is_some_and(|play| play.armed == Some(kind)),
            Command::Pick => matches!(self.gesture, Gesture::Picking),
            _ => false,
        }
    }

    /// Paint takes the heaviest material there. Any other tool gives way to Flatten, at the height there.
    pub(super) fn pick_under_pointer(&mut self) {
        let Some(place) = self.hover else { return };
        if self.tool == ToolId::Paint {
            let layers = self
                .map
                .committed()
                .ground()
                .with_sheet(self.sheet_at(place))
                .splat_weights(place.truncate())
                .unwrap_or_default();
            self.brush.material = layers.first().map_or(self.brush.material, |&(material, _)| material);
        } else {
            (self.tool, self.brush.flatten_to) = (ToolId::Flatten, Some(round_height(place.z as f32)));
        }
    }
}
