//! The settings of the selected marker.

use egui::accesskit::Role;
use egui::{Color32, Sense, Stroke, Ui, WidgetInfo, vec2};

use crate::editor::tools::marker::DEFAULT_RADIUS;
use crate::editor::{Command, ToolContext, markers};
use crate::lava::{Colour, ShapeLabel};
use crate::ui::commands::Commands;
use crate::ui::theme::{self, ROW};
use crate::ui::widgets::colour_picker::to_color32;
use crate::ui::widgets::number::{self, NumberField};
use crate::ui::widgets::properties::PropertyList;
use crate::ui::widgets::rename_field::{RenameField, TextField};
use crate::ui::widgets::{self, elide};
use crate::world::{NAMED_COLOURS, PlacedMarker, colour_for};

const FIELD_WIDTH: f32 = 139.0;
pub(crate) const LOCKED: &str = "Locked. Press its padlock in the outliner to change it.";

/// Returns whether a marker is selected.
pub(crate) fn show(
    ui: &mut Ui,
    cx: &mut ToolContext,
    fields: &mut RenameField,
    commands: &mut Commands,
) -> bool {
    let Some(shown) = markers::selected(cx).cloned() else { return false };
    let copies = markers::editable(cx).map_or(1, |marker| markers::with_copies(marker, cx).len());
    widgets::section(ui, &if copies > 1 { format!("Selected, one of {copies}") } else { "Selected".into() });
    if shown.locked {
        ui.weak(LOCKED);
        return true;
    }
    let subject = &shown.id.to_string();
    let (max_chars, width) = (ShapeLabel::MAX_NAME_CHARS, ui.available_width());
    let name = TextField {
        subject,
        label: "Name",
        text: shown.name(),
        hint: &shown.kind,
        tip: "Type to rename it",
        max_chars,
        width,
    };
    fields.text(ui, name, |typed| markers::edit(cx, |marker| marker.name = typed.trim().into()));
    let mut new = shown.clone();
    kind_menu(ui, &mut new.kind, cx);
    place(ui, &mut new);
    widgets::labelled(ui, "Team", |ui| {
        let tip = "Any name. One that mentions a colour is drawn in it. Symmetry copies keep their own teams";
        let team = TextField {
            subject,
            label: "Team",
            text: &shown.team,
            hint: "none",
            tip,
            max_chars,
            width: FIELD_WIDTH,
        };
        fields.text(ui, team, |typed| markers::edit(cx, |marker| marker.team = typed.trim().into()));
    });
    let colour = (!shown.team.is_empty()).then(|| colour_for(&shown.team));
    if let Some((name, _)) = swatches(ui, "team", colour) {
        new.team = if shown.team == name { String::new() } else { name.into() };
    }
    deal(ui, copies, cx);
    let edit = |properties| markers::edit(cx, |marker| marker.properties = properties);
    let defaults = &cx.map.contents().marker_kinds.get(&shown.kind).properties;
    new.properties = PropertyList { subject, own: &shown.properties, defaults, edit: &edit }
        .show(ui, fields)
        .unwrap_or(new.properties);
    if new != shown {
        cx.map.preview(markers::edit(cx, |marker| *marker = new));
    }
    commands.row(
        ui,
        &[
            (Command::Duplicate, "Duplicate", "Make a copy beside it"),
            (Command::Delete, "Delete", "Remove it and its symmetry copies"),
        ],
    );
    true
}

fn kind_menu(ui: &mut Ui, kind: &mut String, cx: &ToolContext) {
    widgets::labelled(ui, "Kind", |ui| {
        let menu =
            egui::ComboBox::from_id_salt("kind").width(FIELD_WIDTH).truncate().selected_text(kind.as_str());
        let list = |ui: &mut Ui| {
            for other in cx.map.contents().marker_kinds.all() {
                let item = |ui: &mut Ui, text| ui.selectable_label(other.is_named(kind), text);
                if elide::menu_item(ui, &other.name, item).clicked() {
                    kind.clone_from(&other.name);
                }
            }
        };
        let menu = ui.allocate_ui(vec2(FIELD_WIDTH, ROW), |ui| menu.show_ui(ui, list)).inner;
        menu.response.accessible_name("Kind").on_hover_text("What the game takes it for");
    });
}

fn place(ui: &mut Ui, marker: &mut PlacedMarker) {
    let mut at = marker.at;
    if number::position(ui, "Position", ["East", "North"], &mut at) {
        marker.move_to(at);
    }
    NumberField::heading("Facing", "Anticlockwise. At 0° it faces south").row(ui, &mut marker.turn);
    let mut radius = marker.radius.map(|radius| radius as f32);
    let field = NumberField::length(
        "Radius",
        0.1..=5000.0,
        "A circle is a zone: a game can ask which zones hold a place",
    );
    if marker.outline.is_empty() && field.optional(ui, "Circle", &mut radius, DEFAULT_RADIUS as f32) {
        marker.radius = radius.map(|radius| (f64::from(radius) * 100.0).round() / 100.0);
    }
}

/// A row of the named colours. Returns the one that was clicked.
pub(super) fn swatches(
    ui: &mut Ui,
    purpose: &str,
    current: Option<Colour>,
) -> Option<(&'static str, Colour)> {
    let mut clicked = None;
    widgets::side_by_side(ui, &NAMED_COLOURS, |ui, &(name, colour), width| {
        let (rect, response) = ui.allocate_exact_size(vec2(width, ROW - 4.0), Sense::click());
        let is_current = current == Some(colour);
        response.widget_info(|| {
            WidgetInfo::selected(Role::Button, true, is_current, format!("{name} {purpose}"))
        });
        let rim =
            if is_current || response.hovered() { Stroke::new(2.0, Color32::WHITE) } else { Stroke::NONE };
        let fill = to_color32(colour).gamma_multiply(if is_current { 1.0 } else { 0.7 });
        ui.painter().rect(rect, theme::RADIUS, fill, rim, egui::StrokeKind::Inside);
        if response.on_hover_text(format!("The {name} {purpose}")).clicked() {
            clicked = Some((name, colour));
        }
    });
    clicked
}

/// A button for each number of teams that the copies divide into.
fn deal(ui: &mut Ui, copies: usize, cx: &mut ToolContext) {
    let counts = (2..=copies).filter(|teams| copies.is_multiple_of(*teams));
    let labels = Vec::from_iter(counts.map(|teams| (teams, format!("{teams} teams"))));
    let tip = "Share the symmetry copies among teams, neighbours together. With Shift, they take turns";
    let buttons = Vec::from_iter(labels.iter().map(|(teams, label)| (*teams, label.as_str(), tip)));
    if !buttons.is_empty()
        && let Some(teams) = widgets::button_row(ui, &buttons)
    {
        markers::deal_teams(cx, teams, !ui.input(|input| input.modifiers.shift));
    }
}
