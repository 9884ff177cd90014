//! The Look tool's panel: the lava's presets and parameters, an A/B comparison, and look files.

use egui::accesskit::Role;
use egui::{Align2, Rect, Response, Sense, Stroke, StrokeKind, TextStyle, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;

use super::sections::look_chooser;
use crate::assets;
use crate::editor::tools::look::LookTool;
use crate::editor::{Command, OpenMap, ToolContext};
use crate::lava::{LavaRenderMode, Look};
use crate::ui::commands::Commands;
use crate::ui::theme::{self, ROW};
use crate::ui::widgets::colour_picker::to_color32;
use crate::ui::widgets::number::NumberField;
use crate::ui::widgets::rename_field::RenameField;
use crate::ui::widgets::{self, elide, look_menu};

const PRESETS_PER_ROW: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Page {
    Flow,
    Surface,
    Effects,
}

const PAGES: [(Page, &str, &str); 3] = [
    (Page::Flow, "Flow", "Its scale, speed and direction"),
    (Page::Surface, "Surface", "Its crust and its edge"),
    (Page::Effects, "Effects", "Its light, embers, smoke and heat haze"),
];

pub(crate) fn show(
    ui: &mut Ui,
    tool: &mut LookTool,
    cx: &mut ToolContext,
    rename: &mut RenameField,
    commands: &mut Commands,
) {
    look_chooser::show(ui, cx, rename);
    let mut look = cx.map.look().clone();
    widgets::section(ui, "Presets");
    for row in assets::built_in_looks().chunks(PRESETS_PER_ROW) {
        widgets::side_by_side(ui, row, |ui, (name, preset), width| {
            if swatch(ui, name, preset, width, *preset == look)
                .on_hover_text(format!("Apply the {name} look"))
                .clicked()
            {
                look = preset.clone();
            }
        });
    }
    controls(ui, &mut look);
    if look != *cx.map.look() {
        cx.map.preview(Some(cx.map.look_edit(look)));
    }
    let modes = [
        (
            Command::Heat(LavaRenderMode::Simplex),
            "Simplex",
            "Procedural noise in the shader, which never repeats",
        ),
        (Command::Heat(LavaRenderMode::Classic), "Classic", "Four scrolling textures, for weak hardware"),
    ];
    commands.row(ui, &modes);
    compare(ui, tool, cx, commands);
    files(ui, cx, commands);
}

/// Chooses the look that new lava gets, if there is a choice.
pub(super) fn current(ui: &mut Ui, map: &mut OpenMap) {
    let looks = map.contents().looks.clone();
    if !looks.list().is_empty() {
        look_menu::row(ui, &mut map.current_look, &looks);
    }
}

fn swatch(ui: &mut Ui, name: &str, look: &Look, width: f32, is_selected: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW + 16.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, name));
    let gradient_rect = Rect::from_min_size(rect.min, vec2(width, ROW)).shrink(1.0);
    widgets::gradient(ui, gradient_rect, |heat| to_color32(look.ramp.evaluate(heat).colour));
    let border = if is_selected {
        theme::ACCENT
    } else if response.hovered() {
        theme::MUTED
    } else {
        theme::HOVER
    };
    ui.painter().rect_stroke(gradient_rect, 3, Stroke::new(1.5, border), StrokeKind::Middle);
    elide::paint(
        ui.painter(),
        rect,
        Align2::CENTER_BOTTOM,
        name,
        TextStyle::Small.resolve(ui.style()),
        if is_selected { theme::TEXT } else { theme::MUTED },
    );
    response
}

fn controls(ui: &mut Ui, look: &mut Look) {
    let id = ui.make_persistent_id("look page");
    let mut page = ui.data(|data| data.get_temp(id)).unwrap_or(Page::Flow);
    widgets::section(ui, "Settings");
    widgets::segmented_control(ui, &mut page, &PAGES);
    ui.data_mut(|data| data.insert_temp(id, page));
    let mut octaves = look.octaves.into();
    let octave_range = f32::from(*Look::OCTAVES.start())..=f32::from(*Look::OCTAVES.end());
    let direction_tip = "Where it flows to on level ground, clockwise from north";
    let sliders = match page {
        Page::Flow => [
            (
                NumberField::factor("Scale", Look::SCALE, "The size of the plates and currents"),
                &mut look.scale,
            ),
            (NumberField::factor("Speed", Look::SPEED, "How fast it flows"), &mut look.speed),
            (
                NumberField::integer("Flow direction", "°", Look::DIRECTION, direction_tip),
                &mut look.direction,
            ),
            (
                NumberField::percent("Warp", Look::WARP, "How much the currents swirl the detail"),
                &mut look.warp,
            ),
        ],
        Page::Surface => [
            (NumberField::percent("Crust", Look::CRUST, "From open lava to closed plates"), &mut look.crust),
            (
                NumberField::percent("Lip", Look::LIP, "The width of the hot line where it starts to burn"),
                &mut look.lip,
            ),
            (NumberField::length("Rim", Look::RIM, "The width of cooled lava behind the lip"), &mut look.rim),
            (NumberField::integer("Octaves", "", octave_range, "Layers of ever finer detail"), &mut octaves),
        ],
        Page::Effects => [
            (
                NumberField::percent("Glow", Look::GLOW, "The light that it casts on the shore"),
                &mut look.glow,
            ),
            (NumberField::percent("Embers", Look::EMBERS, "Sparks that rise from it"), &mut look.embers),
            (NumberField::percent("Smoke", Look::SMOKE, "Fumes that drift over it"), &mut look.smoke),
            (
                NumberField::percent("Heat haze", Look::HEAT_HAZE, "How much the hot air ripples"),
                &mut look.heat_haze,
            ),
        ],
    };
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 5.0;
        for (field, value) in sliders {
            field.slider(ui, value);
        }
    });
    look.octaves = octaves.round() as u8;
}

fn compare(ui: &mut Ui, tool: &mut LookTool, cx: &mut ToolContext, commands: &mut Commands) {
    widgets::section(ui, "A/B comparison");
    widgets::tight_row(ui, |ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width() - 166.0, ROW), Sense::hover());
        let other = tool.other(cx.map.look());
        widgets::gradient(ui, rect.shrink(1.0), |heat| to_color32(other.ramp.evaluate(heat).colour));
        if ui
            .add_sized([80.0, ROW], egui::Button::new("Store"))
            .on_hover_text("Store the current look, to compare against")
            .clicked()
        {
            tool.store(cx.map.look());
        }
        commands.text_button(
            ui,
            (Command::FlipLook, "Swap", "Swap the current look with the stored one"),
            80.0,
        );
    });
}

fn files(ui: &mut Ui, cx: &mut ToolContext, commands: &mut Commands) {
    widgets::section(ui, "File");
    let buttons = [
        (Command::LoadLook, "Load…", "Load a look, and reload it whenever its file changes"),
        (Command::SaveLook, "Save…", "Save the look in a file of its own"),
        (
            Command::ImportRamp,
            "Import…",
            "Import the ramp from a gradient image, or a .ggr, .gpl or .hex file",
        ),
    ];
    commands.row(ui, &buttons);
    let Some(file) = cx.map.linked_look().map(ToOwned::to_owned) else { return };
    ui.horizontal(|ui| {
        if widgets::icon_button(ui, Icon::Unlink, "Unlink the look", false)
            .on_hover_text("Stop reloading the look from this file")
            .clicked()
        {
            cx.map.unlink_look();
        }
        let name =
            egui::RichText::new(format!("Linked to {}", file.file_name().unwrap_or_default().display()))
                .weak();
        ui.add(egui::Label::new(name).truncate()).on_hover_text(file.display().to_string());
    });
}
