//! The Reshape tool's panel: the settings of the selected landform.

use egui::Ui;

use super::brush::TipPanel;
use super::sections::marker::LOCKED;
use super::sections::outline;
use super::{island, land_stamp, mountain, pad};
use crate::edit::{Edit, SetLandform};
use crate::editor::tools::island::IslandTool;
use crate::editor::tools::land_stamp::StampSettings;
use crate::editor::tools::mountain::MountainPaint;
use crate::editor::tools::pad::PadTool;
use crate::editor::{Command, ToolContext, landforms, layers};
use crate::ui::commands::Commands;
use crate::ui::widgets::number::{self, NumberField};
use crate::ui::widgets::rename_field::RenameField;
use crate::ui::widgets::{self, choice_menu};
use crate::world::{Attachment, AutoPaintRules, Contents, Form, HeightBlend, Landform, Named, Placement};

/// The new value, if it differs.
fn changed<T: PartialEq>(old: T, new: T) -> Option<T> {
    (old != new).then_some(new)
}

pub(super) fn show(
    ui: &mut Ui,
    cx: &mut ToolContext,
    images: &[Attachment],
    tips: &mut TipPanel,
    rename: &mut RenameField,
    commands: &mut Commands,
) {
    let Some(landform) = landforms::selected(cx).cloned() else {
        ui.weak(
            "Click a mountain, a land stamp, a pad, an island or a chasm, in the view or in the outliner.",
        );
        return;
    };
    let contents = cx.map.contents_without_preview().clone();
    widgets::section(ui, landform.form.kind_name());
    if let Err(cause) = contents.layers.require_editable(landform.layer) {
        ui.weak(format!("It cannot be changed, as {cause}."));
        return;
    }
    if landform.locked {
        ui.weak(LOCKED);
        return;
    }
    let unchanged = SetLandform::of(landform.id);
    rename.field(ui, &unchanged.landform, [landform.label(), landform.form.kind_name()], |name| {
        Edit::SetLandform(SetLandform { name: Some(name), ..unchanged.clone() })
    });
    let mut changes = unchanged.clone();
    form(ui, &landform, &contents, images, tips, &mut changes, commands);
    if !landform.form.materials().is_empty()
        && let Some(higher) = layers::covering_paint(landform.layer, landform.placement.centre(), &cx.map)
    {
        ui.weak(format!("The layer {:?} covers its paint. Erase that layer here to see it.", higher.name));
    }

    let Placement { mut turn, mut scale, .. } = landform.placement;
    let mut centre = landform.placement.centre();
    if number::position(ui, "Position", ["East", "North"], &mut centre) {
        changes.shift = contents
            .landforms
            .get(landform.id)
            .map(|before| contents.grid().nearest_point(centre) - before.placement.centre());
    }
    changes.turn = NumberField::heading("Rotation", "Anticlockwise, from how it was drawn")
        .row(ui, &mut turn)
        .then_some(turn);
    changes.scale =
        NumberField::factor("Scale", Placement::SCALE, "Its width and length, against how it was drawn")
            .row(ui, &mut scale)
            .then_some(scale);
    if !matches!(landform.form, Form::Pad { .. }) {
        changes.seed = outline::seed_field(ui, landform.seed, commands);
    }
    let mut is_smooth = landform.smooth;
    if !landform.outline.is_empty() && outline::smooth(ui, &mut is_smooth) {
        changes.smooth = Some(is_smooth);
    }
    changes.layer =
        choice_menu::layer(ui, Some(landform.layer), &contents.layers).map(|layer| layer.to_string());
    if changes != unchanged {
        cx.map.preview(Some(Edit::SetLandform(changes)));
    }
    commands.row(
        ui,
        &[
            (Command::Duplicate, "Duplicate", "Make a copy beside it"),
            (Command::Delete, "Delete", "Remove it, and restore the ground"),
        ],
    );
}

/// The settings that only its kind has.
fn form(
    ui: &mut Ui,
    landform: &Landform,
    contents: &Contents,
    images: &[Attachment],
    tips: &mut TipPanel,
    changes: &mut SetLandform,
    commands: &mut Commands,
) {
    let fixed = |level: f32| (!landform.follows_ground).then_some(level);
    match landform.form.clone() {
        Form::Mountain { mut height, mut style, paint } => {
            let rules_of = |paint: MountainPaint| {
                paint.rules().unwrap_or_else(|| AutoPaintRules::clone(&contents.rules))
            };
            let is_own = |choice: &MountainPaint| {
                rules_of(*choice).keyed(&contents.materials).is_ok_and(|rules| rules == paint)
            };
            let own = mountain::PAINTS.map(|choice| choice.0).into_iter().find(is_own);
            // Paint that went with the old style gives way to that of the new.
            let follows_style = own == Some(MountainPaint::of_style(style));
            if widgets::segmented_control(ui, &mut style, &mountain::STYLES) {
                changes.style = Some(style);
                changes.rules = follows_style.then(|| rules_of(MountainPaint::of_style(style)));
            }
            let field =
                NumberField::length("Height", 2.0..=2000.0, "The peak's height above the ground").decimals(0);
            changes.height = field.slider(ui, &mut height).then_some(height);
            let mut chosen = own;
            if widgets::segmented_control(
                ui,
                &mut chosen,
                &mountain::PAINTS.map(|(paint, name, tip)| (Some(paint), name, tip)),
            ) {
                changes.rules = chosen.map(rules_of);
            }
        }
        Form::Stamp { shape, radius, height, blend, level } => {
            let mut new = StampSettings { shape: shape.clone(), radius, height, blend };
            land_stamp::settings(ui, &mut new, images, tips, commands);
            changes.shape = changed(shape, new.shape);
            changes.radius = changed(radius, new.radius);
            changes.height = changed(height, new.height);
            changes.blend = changed(blend, new.blend);
            let mut foot = fixed(level);
            let field =
                NumberField::height("Foot", "Otherwise it takes the mean height of the ground round it");
            if blend != HeightBlend::Add && field.optional(ui, "Fixed level", &mut foot, level) {
                (changes.level, changes.follows_ground) = (foot, foot.is_none());
            }
        }
        Form::Pad { level, banks, blend, material } => {
            let mut new = PadTool { height: fixed(level), banks, blend, material };
            pad::settings(ui, &mut new, level, &contents.materials);
            if new.height != fixed(level) {
                (changes.height, changes.follows_ground) = (new.height, new.height.is_none());
            }
            changes.banks = changed(banks, new.banks);
            changes.blend = changed(blend, new.blend);
            changes.material = changed(material, new.material)
                .map(|key| key.map_or("", |key| contents.materials.name_of(key)).into());
        }
        Form::Island { depth, level, gap } => {
            let mut new = IslandTool { depth, height: level, gap };
            island::settings(ui, &mut new);
            changes.depth = changed(depth, new.depth);
            if new.height != level {
                (changes.height, changes.follows_ground) = (new.height, new.height.is_none());
            }
            if new.gap != gap {
                (changes.gap, changes.default_gap) = (new.gap, new.gap.is_none());
            }
        }
        Form::Chasm => {}
    }
}
