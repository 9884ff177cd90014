//! The Road and River tools' panel: the settings of the next or the selected spline.

use egui::Ui;

use super::sections::marker::LOCKED;
use crate::edit::{Edit, SetSpline};
use crate::editor::tools::spline::{self, BedSettings, SplineTool};
use crate::editor::{Command, Selection, ToolContext, ToolId};
use crate::ui::commands::Commands;
use crate::ui::widgets::number::NumberField;
use crate::ui::widgets::rename_field::RenameField;
use crate::ui::widgets::{self, choice_menu, look_menu, material_menu};
use crate::world::{MaterialKey, Materials, Spline, SplineKind, SplinePoint};

const FILLINGS: [(bool, &str, &str); 2] =
    [(false, "Dry", "A riverbed with no lava"), (true, "Lava", "Lava that follows its points")];

pub(crate) fn show(
    ui: &mut Ui,
    tool: &mut SplineTool,
    cx: &mut ToolContext,
    rename_field: &mut RenameField,
    commands: &mut Commands,
) {
    match spline::selected(cx).cloned().zip(spline::unchanged(cx)) {
        Some((spline, changes)) => {
            selected(ui, tool, &spline, changes, cx, rename_field, commands);
            ui.checkbox(&mut tool.moves_junctions, "Move junctions as one")
                .on_hover_text("When off, dragging a point pulls it away from what is joined there");
        }
        None if spline::selected(cx).is_some() => drop(ui.weak(LOCKED)),
        None => next(ui, tool, cx),
    }
}

fn bed(ui: &mut Ui, bed: &mut BedSettings, materials: &Materials) {
    NumberField::length("Width", SplinePoint::WIDTH, "The width of its flat bed").slider(ui, &mut bed.width);
    NumberField::length(
        "Banks",
        SplinePoint::BANKS,
        "The width over which each side blends into the terrain",
    )
    .slider(ui, &mut bed.banks);
    material_menu::row(ui, "Material", &mut bed.material, materials);
}

fn bridges(ui: &mut Ui, has_bridges: &mut bool) -> bool {
    ui.checkbox(has_bridges, "Bridges")
        .on_hover_text("Cross rivers and gaps on bridges, which follow the road")
        .changed()
}

fn depth(ui: &mut Ui, metres: &mut f32) -> bool {
    NumberField::length(
        "Depth",
        SplineKind::DEPTH,
        "The minimum depth of its bed, which always runs downhill",
    )
    .slider(ui, metres)
}

fn next(ui: &mut Ui, tool: &mut SplineTool, cx: &mut ToolContext) {
    widgets::section(ui, &format!("New {}", cx.tool.name()));
    let materials = &cx.map.contents().materials;
    if cx.tool == ToolId::Road {
        bed(ui, &mut tool.road, materials);
        bridges(ui, &mut tool.has_bridges);
        ui.weak("Click along its path. A point on another road joins it, and Shift+click starts on one.");
        return;
    }
    bed(ui, &mut tool.river, materials);
    depth(ui, &mut tool.river_depth);
    let default_material = |has_lava| MaterialKey::built_in(if has_lava { "basalt" } else { "gravel" });
    if widgets::segmented_control(ui, &mut tool.river_has_lava, &FILLINGS)
        && tool.river.material == default_material(!tool.river_has_lava)
    {
        tool.river.material = default_material(tool.river_has_lava);
    }
    if tool.river_has_lava {
        super::look::current(ui, &mut cx.map);
    }
    ui.weak("Click along its path, from its source.");
}

fn selected(
    ui: &mut Ui,
    tool: &mut SplineTool,
    spline: &Spline,
    unchanged: SetSpline,
    cx: &mut ToolContext,
    rename_field: &mut RenameField,
    commands: &mut Commands,
) {
    widgets::section(ui, "Selected");
    let rename = |name| Edit::SetSpline(SetSpline { name: Some(name), ..unchanged.clone() });
    rename_field.field(ui, &unchanged.spline, [spline.label(), spline.kind_name()], rename);
    let mut changes = unchanged.clone();
    let materials = cx.map.contents().materials.clone();
    let one = unchanged
        .index
        .map_or("One point".into(), |index| format!("Point {} of {}", index + 1, spline.points.len()));
    let scopes = [
        (false, "All points", "Change every point"),
        (true, one.as_str(), "Change the point that you click in the view"),
    ];
    let mut is_one = unchanged.index.is_some();
    if widgets::segmented_control(ui, &mut is_one, &scopes) {
        cx.selection.set_spline_point(is_one.then_some(0));
    }
    let SplinePoint { at, width, banks, material, mut height } =
        spline.points[unchanged.index.unwrap_or(0).min(spline.points.len() - 1)];
    let mut shown = BedSettings { width, banks, material };
    bed(ui, &mut shown, &materials);
    changes.width = (shown.width != width).then_some(shown.width);
    changes.banks = (shown.banks != banks).then_some(shown.banks);
    changes.material = (shown.material != material).then(|| materials.name_of(shown.material).into());
    if let SplineKind::River { depth: mut metres, mut lava } = spline.way {
        changes.depth = depth(ui, &mut metres).then_some(metres);
        changes.lava = widgets::segmented_control(ui, &mut lava, &FILLINGS).then_some(lava);
        let contents = cx.map.contents();
        if let Some(puddle) = spline
            .shapes
            .iter()
            .find_map(|&id| contents.lava.get(id))
            .filter(|_| !contents.looks.list().is_empty())
        {
            let mut look = puddle.shape.look;
            changes.look =
                look_menu::row(ui, &mut look, &contents.looks).then(|| contents.looks.name_of(look).into());
        }
        changes.reverse =
            widgets::button_row(ui, &[((), "Reverse", "Reverse the direction of flow")]).is_some();
    }
    if spline.way == SplineKind::Road {
        let ground = cx.map.committed().ground().height(at).unwrap_or(0.0).round() as f32;
        let tip = "For cuttings and causeways: between two points with heights, the slope is even";
        if NumberField::height("Road height", tip).decimals(1).optional(
            ui,
            "Fixed height",
            &mut height,
            ground,
        ) {
            changes.height = height;
            changes.follows_ground = height.is_none();
        }
        let mut has_bridges = spline.bridges;
        changes.bridges = bridges(ui, &mut has_bridges).then_some(has_bridges);
    }
    changes.layer =
        choice_menu::layer(ui, Some(spline.layer), &cx.map.contents().layers).map(|layer| layer.to_string());
    if changes != unchanged {
        cx.map.preview(Some(Edit::SetSpline(changes)));
    }
    if unchanged.index.is_some() {
        match widgets::button_row(
            ui,
            &[
                (false, "Branch", "Begin another that is joined at this point"),
                (true, "Delete Point", "Remove the selected point"),
            ],
        ) {
            Some(true) => commands.push(Command::Delete),
            Some(false) => spline::branch(cx),
            None => {}
        }
    }
    if widgets::button_row(ui, &[((), "Reapply", "Carve and paint it again, over any later edits")]).is_some()
    {
        cx.map.apply(Edit::LayAgain(unchanged.spline.clone()));
    }
    let actions = [
        (false, "New", "Deselect it, to draw another"),
        (true, "Delete", "Remove it, and restore the ground"),
    ];
    match widgets::button_row(ui, &actions) {
        Some(true) => cx.map.apply(Edit::Remove(unchanged.spline)),
        Some(false) => (cx.selection, tool.begins_new) = (Selection::Nothing, true),
        None => {}
    }
}
