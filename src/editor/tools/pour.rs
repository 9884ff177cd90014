//! The Pour tool. A click opens a vent, and the timeline plays its lava.

use glam::{DVec2, DVec3};
use lucide_icons::Icon;

use super::framework::{ToolInfo, ToolMode};
use super::shared::DragThreshold;
use super::{CANCEL, Drag, Hint, LOCKED, Tool, hints};
use crate::edit::{Edit, NewPour, SetPour};
use crate::editor::commands::ToolAction;
use crate::editor::context::Selection;
use crate::editor::viewport::{Overlay, OverlayIcon, to_millimetres};
use crate::editor::{Command, Notice, ToolContext, outliner};
use crate::error::Error;
use crate::lava::{Pour, Vent};
use crate::world::Sheet;

pub(super) const INFO: ToolInfo = ToolInfo {
    lays_out: false,
    search_words: "vent flow eruption simulate volcano fluid",
    lesson: "Click high ground to open a vent, and watch the lava find its way down. Drag the vent, or change it on \
             the right, and it is poured again.",
    ..ToolInfo::new("Pour", Icon::PaintBucket, ToolMode::Lava, "Lets lava run downhill from a vent.")
};

/// In points.
const ICON_RADIUS: f32 = 14.0;

/// What a panel sets of a pour, or of the next one.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct PourSettings {
    pub vent: Vent,
    pub start: f32,
    pub cools: Option<f32>,
}

impl PourSettings {
    pub fn of(&Pour { vent, start, cools, .. }: &Pour) -> Self {
        Self { vent, start, cools }
    }

    /// The edit that changes `pour` to these settings. It holds only what differs.
    pub fn applied_to(self, pour: &Pour) -> Edit {
        let (new, old) = (self.vent, pour.vent);
        let changed = |new: f32, old: f32| (new != old).then_some(new);
        Edit::SetPour(SetPour {
            pour: pour.id.to_string(),
            at: (new.at != old.at).then_some(new.at),
            rate: changed(new.rate, old.rate),
            seconds: changed(new.seconds, old.seconds),
            viscosity: changed(new.viscosity, old.viscosity),
            yield_strength: changed(new.yield_strength, old.yield_strength),
            runs_on: changed(new.runs_on, old.runs_on),
            roughness: changed(new.roughness, old.roughness),
            start: changed(self.start, pour.start),
            cools: self.cools.filter(|_| self.cools != pour.cools),
            stays_molten: self.cools.is_none() && pour.cools.is_some(),
            ..SetPour::default()
        })
    }
}

pub(crate) struct PourTool {
    pub next: PourSettings,
}

impl Default for PourTool {
    fn default() -> Self {
        let vent = Vent {
            at: DVec2::ZERO,
            rate: 40.0,
            seconds: 60.0,
            viscosity: 500.0,
            yield_strength: 1000.0,
            runs_on: 60.0,
            roughness: 0.5,
        };
        Self { next: PourSettings { vent, start: 0.0, cools: None } }
    }
}

/// The selected pour, without any preview.
pub(crate) fn selected(cx: &ToolContext) -> Option<&Pour> {
    let Selection::Pour(id) = cx.selection else { return None };
    cx.map.contents_without_preview().pours.get(id)
}

/// Plays the timeline from when the selected pour's vent opens.
pub(crate) fn replay(cx: &mut ToolContext) {
    if let Some(start) = selected(cx).map(|pour| pour.start) {
        cx.timeline.seconds = start.max(0.0).into();
        cx.timeline.is_playing = true;
    }
}

fn hovered(cx: &ToolContext) -> impl Iterator<Item = &Pour> {
    cx.map.contents().pours.list().iter().rev().filter(|pour| {
        let icon = cx.projector().control_point(pour.vent.at).filter(|_| !pour.hidden);
        icon.zip(cx.view.pointer).is_some_and(|(icon, pointer)| icon.distance(pointer) < ICON_RADIUS)
    })
}

fn under_pointer(cx: &ToolContext) -> Option<&Pour> {
    hovered(cx).find(|pour| !pour.locked)
}

fn delete(cx: &mut ToolContext) {
    cx.map.apply_if_some(selected(cx).map(|pour| Edit::RemovePour(pour.id.to_string())));
}

impl PourTool {
    fn add(&self, at: DVec2, cx: &mut ToolContext) {
        let PourSettings {
            vent: Vent { rate, seconds, viscosity, yield_strength, runs_on, roughness, .. },
            start,
            cools,
        } = self.next;
        let name = outliner::fresh_name("Pour", cx.map.contents().pours.list().iter().map(Pour::label));
        let (at, look) = (at.map(to_millimetres), cx.map.look_name());
        let pour = NewPour {
            name: name.clone(),
            at,
            rate,
            seconds,
            viscosity,
            yield_strength,
            runs_on,
            roughness,
            start,
            cools,
            look,
        };
        cx.map.apply(Edit::Pour(pour));
        cx.selection =
            cx.map.contents().pours.named(&name).map_or(Selection::Nothing, |pour| Selection::Pour(pour.id));
        replay(cx);
    }
}

impl Tool for PourTool {
    fn hints(&self, cx: &ToolContext) -> Vec<Hint> {
        match under_pointer(cx) {
            Some(_) => hints(&[("Drag", "move the vent"), ("Ctrl", "remove it")]),
            None if hovered(cx).next().is_some() => hints(&[LOCKED]),
            None => hints(&[("Click", "open a vent")]),
        }
    }

    fn press(&mut self, cx: &mut ToolContext) -> Option<Box<dyn Drag<Self>>> {
        let Some(id) = under_pointer(cx).map(|pour| pour.id) else {
            if !cx.view.modifiers.ctrl && hovered(cx).next().is_none() {
                // The next pour is like the one that was last tuned, but is seen from its start.
                let like =
                    |pour: &Pour| PourSettings { start: pour.start.max(0.0), ..PourSettings::of(pour) };
                self.next = selected(cx).map_or(self.next, like);
                match cx.view.hover.filter(|&at| cx.projector().nearest_sheet(at) == Sheet::Ground) {
                    Some(at) => self.add(at.truncate(), cx),
                    None => {
                        let cause = Error::new("click the top of the land");
                        cx.map.notices.push(Notice::failed("No vent was opened", cause));
                    }
                }
            }
            return None;
        };
        cx.selection = Selection::Pour(id);
        if cx.view.modifiers.ctrl {
            delete(cx);
            return None;
        }
        Some(Box::new(VentDrag(DragThreshold::new(cx))))
    }

    fn command(&self, command: Command, cx: &ToolContext) -> Option<ToolAction<Self>> {
        (command == Command::Delete).then(|| {
            ToolAction::<Self>::new(|_, cx| delete(cx))
                .enabled_if(selected(cx).is_some_and(|pour| !pour.locked))
        })
    }

    fn overlay(&self, cx: &ToolContext, overlay: &mut Overlay) {
        let [selected, hovered] = [selected(cx), under_pointer(cx)].map(|pour| pour.map(|pour| pour.id));
        for pour in cx.map.contents().pours.list().iter().filter(|pour| !pour.hidden) {
            let icon = OverlayIcon::Vent {
                is_hot: Some(pour.id) == hovered,
                is_selected: Some(pour.id) == selected,
            };
            overlay.icon(icon, cx.projector().control_point(pour.vent.at));
        }
    }

    fn selection_bounds(&self, cx: &ToolContext) -> Option<(DVec3, f64)> {
        Some(cx.projector().bounding_sphere(selected(cx)?.area().expanded(10.0)))
    }
}

struct VentDrag(DragThreshold);

impl Drag<PourTool> for VentDrag {
    fn update(&mut self, _tool: &mut PourTool, cx: &mut ToolContext) {
        if self.0.update(cx)
            && let Some((pour, to)) = selected(cx).zip(cx.view.hover)
        {
            let at = Some(to.truncate().map(to_millimetres));
            cx.map.preview(Some(Edit::SetPour(SetPour {
                pour: pour.id.to_string(),
                at,
                ..SetPour::default()
            })));
        }
    }

    fn hints(&self, _tool: &PourTool, _cx: &ToolContext) -> Vec<Hint> {
        hints(&[("Release", "pour from here"), CANCEL])
    }
}
