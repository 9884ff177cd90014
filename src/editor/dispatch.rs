//! What each command does. The play-test is asked first, then the chosen tool, and then the editor.

use super::commands::{Action, CommandState};
use super::context::Selection;
use super::input::PointerState;
use super::tools::{arrange, scene};
use super::{Command, Editor, PlayTest, Request, ToolId, layers, phases, shapes};
use crate::edit::Edit;
use crate::world::Sheet;

type EditorAction = Action<dyn FnOnce(&mut Editor)>;

fn action(run: impl FnOnce(&mut Editor) + 'static) -> EditorAction {
    EditorAction::from_box(Box::new(run))
}

fn request(request: Request) -> EditorAction {
    action(|editor| editor.context.map.send(request))
}

/// A command that the UI carries out. Here it only ends the drag under way.
fn dialog() -> EditorAction {
    action(|_| {})
}

impl Editor {
    pub fn perform(&mut self, command: Command) {
        if !command.is_available(self.play.is_some()) {
            return;
        }
        self.tools.follow_choice(&mut self.context);
        if self.play.is_none() && self.action(command).state.ends_drag {
            self.finish_drag();
        }
        // Finishing the drag may have changed what the command does.
        let action = self.action(command);
        // The history that is known here lags behind the worker's.
        if action.state.is_enabled || matches!(command, Command::Undo | Command::Redo) {
            (action.run)(self);
        }
        self.tools.follow_choice(&mut self.context);
    }

    pub fn command_state(&self, command: Command) -> CommandState {
        self.action(command).enabled_if(command.is_available(self.play.is_some())).state
    }

    pub fn can(&self, command: Command) -> bool {
        self.command_state(command).is_enabled
    }

    fn action(&self, command: Command) -> EditorAction {
        if let Some(action) = self.play.as_deref().and_then(|play| play_action(command, play)) {
            return action;
        }
        if let Some(action) = self.interrupting_action(command) {
            return action;
        }
        let id = self.context.tool;
        match self.tools.slot(id).command_state(command, &self.context) {
            Some(state) => Action {
                state,
                ..action(move |editor| editor.tools.slot_mut(id).perform(command, &mut editor.context))
            },
            None => self.editor_action(command),
        }
    }

    /// Cancel, Undo and Delete act on whatever is under way before anything else.
    fn interrupting_action(&self, command: Command) -> Option<EditorAction> {
        let cx = &self.context;
        let has_points = !cx.draft.points.is_empty();
        let action = match command {
            Command::Cancel if cx.map.can_cancel_long_work() => {
                action(|editor| editor.context.map.cancel_long_work())
            }
            Command::Cancel if self.panels.world_map => action(|editor| editor.panels.world_map = false),
            Command::Cancel if self.pointer != PointerState::Idle => action(Self::abort_drag),
            Command::Cancel if self.review.open.is_some() => action(|editor| editor.review.open = None),
            Command::Cancel if layers::peek(&cx.map).is_some() => {
                action(|editor| editor.context.map.peeked_layer = None)
            }
            Command::Cancel if has_points => action(|editor| editor.context.draft.clear()),
            Command::Undo if matches!(self.pointer, PointerState::Tool(_)) => action(Self::abort_drag),
            Command::Undo | Command::Delete if has_points => {
                return Some(action(|editor| {
                    editor.context.draft.points.pop();
                }));
            }
            _ => return None,
        };
        Some(action.during_drag())
    }

    fn editor_action(&self, command: Command) -> EditorAction {
        use Command::*;
        let Self { context: cx, display, panels, review, .. } = self;
        let layer = layers::chosen(&cx.map).map(|layer| layer.id);
        let [undo, redo] = cx.map.undo_and_redo();
        let has_conflicts = || review.conflicts().next().is_some();
        let toggle = |is_on: bool, flag: fn(&mut Self) -> &mut bool| {
            action(move |editor| *flag(editor) ^= true).checked_if(is_on).during_drag()
        };
        match command {
            New | Open | Save | SaveAs | SaveHistory | Quit | Preferences | Budgets | Bake => dialog(),
            ImportHeightmap | ImportMaterial | ImportModel | ImportRamp | LoadLook | SaveLook => dialog(),
            Export | ExportKit | Capture | Compare | LargerInterface | SmallerInterface | Find | Help
            | Welcome => dialog(),
            SaveComparison => dialog().enabled_if(cx.map.baseline().is_some()),

            Undo => request(Request::Undo).enabled_if(undo.is_some()),
            Redo => request(Request::Redo).enabled_if(redo.is_some()),
            Cancel => action(Self::deselect).during_drag(),
            SelectAll => action(|editor| shapes::select_all(&mut editor.context)),
            LastOutline => action(|editor| {
                let draft = &mut editor.context.draft;
                draft.points.clone_from(&draft.last_outline);
                draft.set_smooth_once(draft.was_smooth);
            })
            .enabled_if(cx.draft.is_outline() && !cx.draft.last_outline.is_empty()),

            Choose(tool) => action(move |editor| {
                editor.context.tool = tool;
                editor.panels.world_map = false;
            })
            .checked_if(cx.tool == tool),
            Pick => action(|editor| match editor.context.view.hover {
                Some(_) => editor.tools.brush.pick_under_pointer(&mut editor.context),
                None => editor.set_pointer_state(PointerState::Eyedropper),
            })
            .checked_if(self.pointer == PointerState::Eyedropper),
            Underside => action(|editor| editor.tools.brush.flip_sheet())
                .checked_if(self.tools.brush.sheet == Sheet::Underside),
            AddLayer => action(|editor| layers::add(&mut editor.context)),
            MergeLayerDown => action(|editor| layers::remove(Edit::MergeDown, &mut editor.context.map))
                .enabled_if(layer.is_some()),
            DeleteLayer => action(|editor| layers::remove(Edit::RemoveLayer, &mut editor.context.map))
                .enabled_if(layer.is_some()),
            PeekLayer => {
                let peeked = layer.filter(|_| cx.map.peeked_layer.is_none());
                action(move |editor| editor.context.map.peeked_layer = peeked)
                    .enabled_if(layer.is_some())
                    .checked_if(cx.map.peeked_layer.is_some())
            }
            HighlightLayer => {
                toggle(cx.highlights_layer && layer.is_some(), |editor| &mut editor.context.highlights_layer)
                    .enabled_if(layer.is_some())
            }
            ShowProps => action(|editor| arrange::show_hidden(&mut editor.context))
                .enabled_if(arrange::hidden(cx).next().is_some()),
            FlipLook => action(|editor| editor.tools.look.flip(&mut editor.context)),
            Snap => toggle(cx.snap.is_on, |editor| &mut editor.context.snap.is_on),
            Symmetry => action(|editor| editor.context.change_symmetry(|saved| saved.on ^= true))
                .checked_if(cx.symmetry().is_some()),
            PlaceCentre => action(|editor| editor.set_pointer_state(PointerState::PlaceSymmetryCentre))
                .checked_if(self.pointer == PointerState::PlaceSymmetryCentre),

            Play => {
                let length = cx.timeline_length();
                action(move |editor| editor.context.timeline.play_or_pause(length))
                    .checked_if(cx.timeline.is_playing)
            }
            AddPhase => action(|editor| phases::add(editor.context.timeline.seconds, &mut editor.context)),
            Rewind => action(|editor| editor.context.timeline.seconds = 0.0),
            Loop => toggle(cx.timeline.loops, |editor| &mut editor.context.timeline.loops),
            Ghosts => {
                toggle(cx.timeline.shows_onion_skin, |editor| &mut editor.context.timeline.shows_onion_skin)
            }
            Record => action(|editor| {
                let cx = &mut editor.context;
                cx.timeline.auto_key ^= true;
                if cx.timeline.auto_key {
                    cx.tool = ToolId::Select;
                }
            })
            .checked_if(cx.timeline.auto_key),

            Show(shading) => action(move |editor| editor.display.shading = shading)
                .checked_if(display.shading == shading)
                .during_drag(),
            Heat(mode) => action(move |editor| editor.display.lava_mode = mode)
                .checked_if(display.lava_mode == mode)
                .during_drag(),
            Overlay(kind) => action(move |editor| editor.display.overlays.toggle(kind))
                .checked_if(display.overlays.is_on(kind))
                .during_drag(),
            Flow => toggle(display.flow.is_on, |editor| &mut editor.display.flow.is_on),
            ShowBaked => {
                let is_on = display.shows_baked.is_some();
                action(move |editor| editor.display.shows_baked = (!is_on).then_some(true))
                    .checked_if(is_on)
                    .during_drag()
            }
            FlipBaked => {
                let flipped = display.shows_baked.map(|is_baked| !is_baked);
                action(move |editor| editor.display.shows_baked = flipped)
                    .enabled_if(flipped.is_some())
                    .during_drag()
            }
            History => toggle(panels.history, |editor| &mut editor.panels.history),
            PlaySettings => toggle(panels.play_settings, |editor| &mut editor.panels.play_settings),
            Problems => toggle(panels.problems, |editor| &mut editor.panels.problems),
            WorldMap => action(|editor| editor.panels.world_map ^= true).checked_if(panels.world_map),
            GoTo | Resize => action(|editor| editor.panels.world_map = true),

            Focus => action(Self::focus),
            TopDown => {
                action(|Self { context: cx, .. }| cx.view.controller.toggle_top_down(cx.map.committed()))
                    .checked_if(cx.view.controller.is_top_down())
            }
            Overview => action(|Self { context: cx, .. }| cx.view.controller = cx.map.overview()),
            FrameArena => {
                let bounds = cx.map.contents_without_preview().arena_bounds();
                action(move |Self { context: cx, .. }| {
                    if let Some(bounds) = bounds {
                        cx.view.controller.frame_arena(bounds, cx.map.ground());
                    }
                })
                .enabled_if(bounds.is_some())
            }
            AddBookmark => action(|editor| scene::add_bookmark(&mut editor.context)),

            PlayTest => action(|editor| editor.start_playing(false)),
            PlayFromSpawn => action(|editor| editor.start_playing(true))
                .enabled_if(!cx.map.contents_without_preview().spawns.list().is_empty()),

            NextConflict => {
                action(|editor| editor.review.step(1, &mut editor.context)).enabled_if(has_conflicts())
            }
            PreviousConflict => {
                action(|editor| editor.review.step(-1, &mut editor.context)).enabled_if(has_conflicts())
            }
            FlipConflict => action(|editor| editor.review.flip_side()).enabled_if(review.open.is_some()),
            TakeSide => action(|editor| editor.review.take_side(&mut editor.context))
                .enabled_if(review.open.is_some()),
            ClearArea => request(Request::SetWorkArea(None)).enabled_if(cx.map.work_area().is_some()),
            StopComparing => request(Request::Compare(None)).enabled_if(cx.map.baseline().is_some()),
            SetUpVersionControl => request(Request::SetUpVersionControl),
            ResolveVersionControl => request(Request::ResolveVersionControl),

            // These belong to tools that are not chosen, or to a play-test.
            Confirm | Reroll | Delete | Duplicate | FitGround | HideProps | LoadTip | LoadStamp | Smaller
            | Larger | Weaker | Stronger | Group | Ungroup | BringForward | SendBackward | Animate
            | CopyKeys | PasteKeys | MakeCopies | Jump | Cast(_) | Push | FirstPerson | Respawn => {
                dialog().enabled_if(false).during_drag()
            }
        }
    }

    /// Keyframes go first, and then their shapes.
    fn deselect(&mut self) {
        self.abort_drag();
        let selection = &mut self.context.selection;
        if selection.keyframes().is_empty() {
            *selection = Selection::Nothing;
        } else {
            selection.set_keyframes(Vec::new());
        }
    }

    /// Frames the selection, or else the ground under the pointer, or else the ground ahead.
    fn focus(&mut self) {
        let cx = &mut self.context;
        let (centre, radius) = self.tools.active(cx).selection_bounds(cx).unwrap_or_else(|| {
            let ahead = cx.view.controller.pivot_ahead(cx.map.committed());
            (cx.view.hover.unwrap_or(ahead), self.tools.brush.radius(cx.tool).into())
        });
        cx.view.controller.frame(centre, radius);
    }

    fn start_playing(&mut self, is_from_spawn: bool) {
        self.panels.world_map = false;
        self.play = PlayTest::start(is_from_spawn, &mut self.context).map(Box::new);
    }

    fn stop_playing(&mut self) {
        if let Some(play) = self.play.take() {
            play.stop(&mut self.context);
            self.set_pointer_state(PointerState::Idle);
        }
    }
}

fn play_action(command: Command, play: &PlayTest) -> Option<EditorAction> {
    if let Some(Action { state, run }) = play.command(command) {
        let run = move |editor: &mut Editor| {
            if let Some(play) = &mut editor.play {
                run(play, &mut editor.context);
            }
        };
        return Some(Action { state, ..action(run) });
    }
    let is_stop = matches!(command, Command::Cancel | Command::PlayTest);
    is_stop.then(|| action(Editor::stop_playing).checked_if(command == Command::PlayTest))
}
