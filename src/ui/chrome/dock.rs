//! The panel under the viewport: the ramp or the timeline, and the playback controls that both need.

use egui::{Button, Rect, Ui, vec2};
use lucide_icons::Icon;

use crate::edit::Edit;
use crate::editor::{ArenaStats, Command, Editor, Notice, ToolContext, ToolId, format_time, to_tick};
use crate::render::HeatHistogram;
use crate::ui::commands::Commands;
use crate::ui::ramp::RampPanel;
use crate::ui::theme::{self, ROW};
use crate::ui::timeline::{TimelinePanel, key_card, keyframe_bar};
use crate::ui::widgets;
use crate::ui::widgets::number::NumberField;
use crate::world::ArenaSettings;

const SPEEDS: [f64; 7] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0];
const MIN_SCRUBBER_WIDTH: f32 = 60.0;
/// The width in which the timeline's controls fit on the first row.
const TIMELINE_ROW_WIDTH: f32 = 880.0;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Ramp,
    Timeline,
}

#[derive(Default)]
pub(crate) struct Dock {
    pub histogram: Option<HeatHistogram>,
    /// Whether it is collapsed to its first row.
    pub is_collapsed: bool,
    /// The value of `Editor::maps_opened` when it was last shown.
    map: Option<u64>,
    /// Whether it is collapsed because the map had no lava, and the user has not expanded it since.
    is_auto_collapsed: bool,
    tab: Tab,
    /// The tool in the last frame. A change of tool opens the tab that goes with it.
    tool: Option<ToolId>,
    /// Whether Delete has removed keyframes since the last click.
    has_deleted_keys: bool,
    ramp: RampPanel,
    timeline: TimelinePanel,
}

impl Dock {
    pub fn shows_ramp(&self) -> bool {
        self.tab == Tab::Ramp && !self.is_collapsed
    }

    /// Collapses the dock on a map without lava, to give the viewport the room.
    pub fn update(&mut self, editor: &Editor, prefers_folded: bool) {
        if self.map.replace(editor.maps_opened) != self.map {
            self.is_auto_collapsed = !editor.context.map.contents().has_lava();
        }
        self.is_collapsed = prefers_folded || self.is_auto_collapsed;
    }

    /// Whether the user wants it collapsed, or `None` while it is collapsed only because the map has no lava.
    pub fn preference(&mut self) -> Option<bool> {
        self.is_auto_collapsed &= self.is_collapsed;
        (!self.is_auto_collapsed).then_some(self.is_collapsed)
    }

    /// Delete acts on what was last clicked. Returns whether that was the ramp or a keyframe, and so not a shape.
    pub fn takes_delete(&mut self, editor: &mut Editor) -> bool {
        if self.shows_ramp() && self.ramp.has_focus {
            self.ramp.removes_stop = true;
            return true;
        }
        if !editor.context.selection.keyframes().is_empty() {
            editor.perform(Command::Delete);
            self.has_deleted_keys = true;
        }
        self.has_deleted_keys
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut ToolContext, stats: &ArenaStats, commands: &mut Commands) {
        let was_folded = self.is_collapsed;
        let uses_dock = |tool: ToolId| {
            tool.info().edits_shapes || matches!(tool, ToolId::Look | ToolId::Pour | ToolId::Fairness)
        };
        let last_tool = self.tool.replace(cx.tool);
        if last_tool != self.tool && uses_dock(cx.tool) {
            self.tab = if cx.tool == ToolId::Look { Tab::Ramp } else { Tab::Timeline };
            self.is_collapsed = false;
        } else if last_tool != self.tool && last_tool.is_some_and(uses_dock) && !cx.map.contents().has_lava()
        {
            // The user only looked at the lava tools.
            self.is_auto_collapsed = true;
            self.is_collapsed = true;
        }
        self.has_deleted_keys &= !ui.input(|input| input.pointer.any_pressed());
        let is_narrow = ui.available_width() < theme::WIDE_DOCK;
        let has_two_rows = ui.available_width() < TIMELINE_ROW_WIDTH;
        widgets::tight_row(ui, |ui| {
            self.tabs(ui);
            transport(ui, cx, commands);
            match self.tab {
                _ if was_folded => scrubber(ui, cx),
                Tab::Ramp => scrubber(ui, cx),
                Tab::Timeline if has_two_rows => {}
                Tab::Timeline => self.timeline_controls(ui, cx, commands),
            }
        });
        if was_folded {
            return;
        }
        if has_two_rows && self.tab == Tab::Timeline {
            widgets::tight_row(ui, |ui| self.timeline_controls(ui, cx, commands));
        }
        match self.tab {
            Tab::Ramp => self.ramp.show(ui, &mut cx.map, self.histogram.as_ref(), is_narrow),
            Tab::Timeline => self.timeline.show(ui, cx, stats),
        }
    }

    fn timeline_controls(&mut self, ui: &mut Ui, cx: &mut ToolContext, commands: &mut Commands) {
        keyframe_bar::show(ui, cx, commands);
        widgets::divider(ui);
        self.timeline.window.buttons(ui, cx.timeline.seconds, cx.timeline_length());
    }

    pub fn show_over_view(
        &self,
        ctx: &egui::Context,
        view: Rect,
        cx: &mut ToolContext,
        commands: &mut Commands,
    ) {
        if self.tab == Tab::Timeline && !self.is_collapsed {
            key_card::show(ctx, view, cx, commands);
        }
    }

    fn tabs(&mut self, ui: &mut Ui) {
        let (icon, name) = if self.is_collapsed {
            (Icon::ChevronUp, "Expand the dock")
        } else {
            (Icon::ChevronDown, "Collapse the dock")
        };
        self.is_collapsed ^= widgets::icon_action(ui, icon, name);
        let tabs = [
            (Tab::Ramp, "Ramp", "The lava's colours"),
            (Tab::Timeline, "Timeline", "The shapes' keyframes, and the safe area"),
        ];
        for (tab, name, tip) in tabs {
            let button = ui.add(Button::selectable(self.tab == tab, name).min_size(vec2(64.0, ROW)));
            if button.accessible_name(format!("{name} tab")).on_hover_text(tip).clicked() {
                self.tab = tab;
                self.is_collapsed = false;
            }
        }
        widgets::divider(ui);
    }
}

fn transport(ui: &mut Ui, cx: &mut ToolContext, commands: &mut Commands) {
    let play = if cx.timeline.is_playing { Icon::Pause } else { Icon::Play };
    commands.icons(
        ui,
        &[(Command::Rewind, Icon::SkipBack), (Command::Play, play), (Command::Loop, Icon::Repeat)],
    );
    let length = cx.timeline_length();
    let timeline = &mut cx.timeline;
    let speed = ui.menu_button(format!("{}×", timeline.speed), |ui| {
        for speed in SPEEDS {
            ui.selectable_value(&mut timeline.speed, speed, format!("{speed}×"));
        }
    });
    speed.response.accessible_name("Playback speed").on_hover_text("How fast the timeline plays");
    NumberField::seconds("Time", 0.0..=length as f32, "Seconds since the start of the timeline")
        .precise_field(ui, &mut timeline.seconds);
    ui.weak("/");
    let mut shown = length;
    if NumberField::seconds(
        "Length",
        ArenaSettings::LENGTH,
        "The timeline's length, which is saved with the map. It reaches at least to the last keyframe",
    )
    .precise_field(ui, &mut shown)
    {
        cx.map.preview(Some(Edit::TimelineLength(shown as f32)));
        let length = cx.map.contents().timeline_length();
        if length > shown + 0.05 {
            cx.map.notices.push(Notice::Done(format!(
                "The timeline reaches at least to its last key, at {}",
                format_time(length)
            )));
        }
    }
    widgets::divider(ui);
}

fn scrubber(ui: &mut Ui, cx: &mut ToolContext) {
    if ui.available_width() < MIN_SCRUBBER_WIDTH {
        return;
    }
    let length = cx.timeline_length();
    let mut fraction = (cx.timeline.seconds / length) as f32;
    let slider = widgets::slider(ui, "Time slider", ui.available_width(), &mut fraction, None);
    if slider.on_hover_text("Seconds since the start of the timeline").changed() {
        cx.timeline.seconds = to_tick(f64::from(fraction) * length);
    }
}
