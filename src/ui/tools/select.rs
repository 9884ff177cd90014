//! The settings of the selected shapes, or of the selected marker.

use egui::Ui;

use super::sections::{marker, snap, symmetry};
use super::{hazard, lava};
use crate::edit::{Edit, LabelLava};
use crate::editor::shapes::{self, hazards, keyframes, reshape, transform};
use crate::editor::tools::lava::DEFAULT_DEPTH;
use crate::editor::{Command, ToolContext};
use crate::lava::{Kind, REPEAT, Shape, WARNING};
use crate::ui::commands::Commands;
use crate::ui::widgets::number::{self, NumberField};
use crate::ui::widgets::rename_field::RenameField;
use crate::ui::widgets::{self, look_menu};

pub(crate) fn show(ui: &mut Ui, cx: &mut ToolContext, rename: &mut RenameField, commands: &mut Commands) {
    snap::show(ui, &mut cx.snap);
    if !marker::show(ui, cx, rename, commands) {
        selected(ui, cx, rename, commands);
    }
    symmetry::show(ui, cx, commands);
}

fn selected(ui: &mut Ui, cx: &mut ToolContext, rename_field: &mut RenameField, commands: &mut Commands) {
    let rows = shapes::selected_rows(cx);
    let Some(first) = rows.first() else {
        ui.weak("Click a shape or a marker, in the view or in the outliner.");
        return;
    };
    let shape = first[0].shape.clone();
    let name = first[0].name().to_owned();
    let count = rows.iter().map(Vec::len).sum::<usize>();
    let is_single_row = rows.len() == 1;
    widgets::section(ui, &if is_single_row { "Selected".into() } else { format!("{count} shapes selected") });
    if reshape::editable_with_copies(cx).is_empty() {
        ui.weak(marker::LOCKED);
        return;
    }
    if is_single_row {
        let ids = reshape::editable_with_copies(cx);
        let rename =
            |name| Edit::LabelLava(LabelLava { ids: ids.clone(), name: Some(name), ..Default::default() });
        rename_field.field(ui, &ids[0].to_string(), [&name, shape.kind_name()], rename);
    }
    placement(ui, cx);
    timing(ui, &shape, cx);
    if let Some(rotor) = hazards::selected_rotor(cx) {
        hazard::selected_rotor(ui, rotor, cx);
    } else if count == 1 {
        outline(ui, &shape, cx);
    }
    extent(ui, &shape, cx);
    let looks = cx.map.contents().looks.clone();
    let mut look = shape.look;
    if !looks.list().is_empty() && look_menu::row(ui, &mut look, &looks) {
        cx.map.apply(Edit::UseLook {
            ids: reshape::editable_with_copies(cx),
            look: looks.name_of(look).into(),
        });
    }
    let actions = [
        (Command::Reroll, "Reroll", "Generate a new random outline, for ungrouped shapes"),
        (Command::Duplicate, "Duplicate", "Make a copy beside it"),
        (Command::Delete, "Delete", "Remove the selected keys, or else the shapes"),
    ];
    commands.row(ui, &actions);
}

/// The position and the radius at the playhead.
fn placement(ui: &mut Ui, cx: &mut ToolContext) {
    let mut shown = shapes::selected(cx);
    shown.retain(|placed| !placed.label.locked);
    let mut centre = reshape::pivot(cx, &shown);
    let mut radius = transform::radius(cx, &shown) as f32;
    let mut pivot =
        shown.iter().any(|placed| !placed.shape.turn.is_empty()).then(|| transform::pivot_of(cx, &shown));
    let tip = match shown.len() {
        1 => "Of the shore at the playhead. For a rough one, of the circle with the same area",
        _ => "How far they reach from their middle, at the playhead",
    };
    if number::position(ui, "Position", ["East", "North"], &mut centre) {
        cx.map.preview(transform::moved(cx, centre - reshape::pivot(cx, &reshape::editable(cx))));
    }
    if NumberField::length("Radius", 0.5..=5000.0, tip).slider(ui, &mut radius) {
        cx.map.preview(transform::with_radius(cx, radius.into()));
    }
    if let Some(pivot) = &mut pivot
        && number::position(ui, "Pivot", ["Pivot east", "Pivot north"], pivot)
    {
        cx.map.preview(transform::with_pivot(cx, *pivot));
    }
}

pub(crate) fn warning_field() -> NumberField<'static> {
    NumberField::seconds("Warning", WARNING, "For how long the ground shows where this lava is about to come")
        .speed(0.05)
}

fn timing(ui: &mut Ui, shape: &Shape, cx: &mut ToolContext) {
    const DEFAULT_REPEAT: f32 = 20.0;
    let mut repeat = shape.repeat;
    let last_key = shape.event_times().reduce(f32::max).filter(|seconds| REPEAT.contains(seconds));
    let field = NumberField::seconds(
        "Repeat",
        0.0..=*REPEAT.end(),
        "Its keys start again every so many seconds, for ever. 0 switches that off",
    );
    if field.optional(ui, "Repeat every", &mut repeat, last_key.unwrap_or(DEFAULT_REPEAT)) {
        reshape::preview(cx, |shape| {
            keyframes::set_repeat(shape, repeat.filter(|seconds| REPEAT.contains(seconds)))
        });
    }
    if let Some((mut seconds, period)) = hazards::eruption_seconds(shape).zip(shape.repeat)
        && hazard::eruption_field(period).row(ui, &mut seconds)
    {
        reshape::preview(cx, |shape| hazards::set_eruption_seconds(shape, seconds));
    }
    let mut warning = shape.warning.unwrap_or(0.0);
    if shape.kind != Kind::Clearing && warning_field().row(ui, &mut warning) {
        reshape::preview(cx, |shape| shape.warning = (shape.kind != Kind::Clearing).then_some(warning));
    }
}

fn outline(ui: &mut Ui, shape: &Shape, cx: &mut ToolContext) {
    let mut kind = shape.kind;
    let mut roughness = shape.roughness();
    let mut points = shape.radii.len();
    if widgets::segmented_control(ui, &mut kind, &lava::KINDS) {
        reshape::preview(cx, |shape| {
            shape.kind = kind;
            shape.reach = None;
            shape.warning.take_if(|_| kind == Kind::Clearing);
        });
    }
    if lava::roughness(ui, &mut roughness) {
        reshape::set_roughness(cx, roughness);
    }
    if lava::point_count(ui, &mut points) {
        reshape::set_point_count(cx, points);
    }
}

/// Shows the shape's pool level and its reach.
fn extent(ui: &mut Ui, shape: &Shape, cx: &mut ToolContext) {
    if shape.kind != Kind::Clearing || shape.level.is_some() {
        let ground = cx.map.committed().ground().height(shape.centre).unwrap_or(0.0) as f32;
        let mut level = shape.level.map(|level| level as f32);
        if NumberField::height("Level", lava::SURFACE_MODES[1].2).optional(
            ui,
            "Level pool",
            &mut level,
            ground + DEFAULT_DEPTH,
        ) {
            let kind = shape.kind;
            reshape::preview(cx, |shape| {
                if shape.kind == kind {
                    shape.set_level(level.map(f64::from))
                }
            });
        }
    }
    let mut reach = shape.reach.map(|reach| reach as f32);
    if shape.kind == Kind::Arena && lava::reach(ui, &mut reach, (1.3 * shape.size as f32).round()) {
        reshape::preview(cx, |shape| {
            shape.reach = if shape.kind == Kind::Arena { reach.map(f64::from) } else { None };
        });
    }
}
