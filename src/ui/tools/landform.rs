//! The settings of the tools that work on an outline: Mountain, Island, Chasm and Copy.

use egui::Ui;
use lucide_icons::Icon;

use crate::edit::{Island, MountainStyle};
use crate::editor::{Command, Editor, Landforms, MountainPaint, ToolId};
use crate::ui::commands::Buttons;
use crate::ui::widgets;
use crate::ui::widgets::number::NumberField;

const STYLES: [(MountainStyle, &str, &str); 4] = [
    (MountainStyle::Alpine, "Alpine", "Sharp ridges and branching valleys"),
    (MountainStyle::Downs, "Downs", "Rounded hills"),
    (MountainStyle::Mesa, "Mesa", "A flat top, cliffs and scree"),
    (MountainStyle::Volcano, "Volcano", "A cone with a crater"),
];
const PALETTES: [(MountainPaint, &str, &str); 4] = [
    (MountainPaint::Map, "Rules", "By the map's rules, which are listed below"),
    (MountainPaint::Desert, "Desert", "Sand, dirt and rock"),
    (MountainPaint::Volcanic, "Ashen", "Ash, basalt and rock"),
    (MountainPaint::Bare, "None", "Keep the paint that is there"),
];

pub(crate) fn show(ui: &mut Ui, editor: &mut Editor, commands: &mut Vec<Command>) {
    ui.add_space(2.0);
    match editor.tool {
        ToolId::Mountain => mountain(ui, &mut editor.landforms),
        ToolId::Island => island(ui, &mut editor.landforms),
        ToolId::Copy => paste(ui, &mut editor.landforms),
        _ => {}
    }
    if editor.tool != ToolId::Copy {
        seed(ui, editor, commands);
    }
    if editor.is_pasting() {
        ui.weak("Click where the copy goes, then paste it. You can paste it again and again.");
    } else {
        outline(ui, editor, commands);
    }
    if editor.tool == ToolId::Mountain {
        widgets::section(ui, "Paint");

        widgets::choice(ui, &mut editor.landforms.mountain.palette, &PALETTES);
    }
}

fn mountain(ui: &mut Ui, Landforms { mountain, .. }: &mut Landforms) {
    let mut style = mountain.style;
    if widgets::choice(ui, &mut style, &STYLES) {
        mountain.set_style(style);
    }
    let height = NumberField::length("Height", 2.0..=2000.0, "Of its peak, above the ground").decimals(0);
    mountain.is_height_fitted &= !height.slider(ui, &mut mountain.height);
    ui.checkbox(&mut mountain.is_height_fitted, "Fit the height to the outline")
        .on_hover_text("A wider outline gives a higher mountain");
}

fn island(ui: &mut Ui, Landforms { island, .. }: &mut Landforms) {
    NumberField::length("Depth", Island::DEPTH, "How thick it is at its heart")
        .decimals(0)
        .slider(ui, &mut island.depth);
    let tip = "Of its top, where there is no land yet. Otherwise it keeps the ground's height";
    NumberField::height("Top", tip).decimals(0).optional(ui, "Set its height", &mut island.height, 0.0);
    let tip = "The width of the chasm round it. Otherwise 30 m on solid ground, and none in the open";
    NumberField::whole("Gap", " m", 0.0..=500.0, tip).optional(ui, "Set the gap", &mut island.gap, 30.0);
}

fn paste(ui: &mut Ui, Landforms { paste, .. }: &mut Landforms) {
    NumberField::whole("Turn", "°", -180.0..=180.0, "Anticlockwise  ( Ctrl+wheel )")
        .slider(ui, &mut paste.turn);
    NumberField::whole("Lift", " m", -200.0..=200.0, "Above the level of the ground that it lands on")
        .slider(ui, &mut paste.lift);
    NumberField::length("Feather", 0.0..=512.0, "The width of the edge over which it fades in")
        .slider(ui, &mut paste.feather);
}

pub(crate) fn seed(ui: &mut Ui, editor: &mut Editor, commands: &mut Vec<Command>) {
    widgets::labelled(ui, "Seed", |ui| {
        Buttons { editor, commands }.icons(ui, &[(Command::Reroll, Icon::Dices)]);
        let mut seed = editor.landforms.seed as f32;
        if NumberField::whole("Seed", "", 0.0..=999_999.0, "The same seed gives the same land")
            .field(ui, &mut seed)
        {
            editor.landforms.seed = seed.round() as u64;
        }
    });
}

pub(crate) fn outline(ui: &mut Ui, editor: &Editor, commands: &mut Vec<Command>) {
    if editor.draft_points().is_empty() {
        ui.weak("Click an outline on the ground.");
        if editor.can(Command::LastOutline) {
            Buttons { editor, commands }.row(
                ui,
                &[(Command::LastOutline, "Use the Last Outline", "The one last applied, by any tool")],
            );
        }
    } else {
        ui.weak("Drag a point to move it, or click a side to add one.");
    }
}
