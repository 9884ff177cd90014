//! The palette of marker kinds, and the editor of one.

use egui::accesskit::Role;
use egui::{Align2, Color32, Rect, Response, Sense, Stroke, StrokeKind, TextStyle, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;
use strum::VariantArray;

use super::marker::swatches;
use crate::edit::Edit;
use crate::editor::tools::marker::{DEFAULT_RADIUS, MarkerTool};
use crate::editor::{Selection, ToolContext, outliner};
use crate::ui::theme;
use crate::ui::widgets::colour_picker::{ColourPicker, to_color32};
use crate::ui::widgets::number::NumberField;
use crate::ui::widgets::properties::PropertyList;
use crate::ui::widgets::rename_field::{RenameField, TextField};
use crate::ui::widgets::{self, elide, marker_icon};
use crate::world::{MarkerIcon, MarkerKind, MarkerKinds, Properties, SPAWN};

const COLUMNS: usize = 5;
const TILE_HEIGHT: f32 = 46.0;
const ICONS_PER_ROW: usize = 7;

#[derive(Default)]
pub(crate) struct KindPalette {
    /// Whether the chosen kind's settings are shown.
    pub is_editing: bool,
    colour: ColourPicker,
}

fn tile(ui: &mut Ui, name: &str, (icon, colour): (Icon, Color32), is_selected: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(45.0, TILE_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, format!("{name} kind")));
    let fill = if is_selected || response.hovered() { theme::HOVER } else { theme::CONTROL };
    let rim = if is_selected { Stroke::new(2.0, theme::ACCENT) } else { Stroke::NONE };
    let painter = ui.painter();
    painter.rect(rect, theme::RADIUS, fill, rim, StrokeKind::Inside);
    painter.text(
        rect.center() - vec2(0.0, 7.0),
        Align2::CENTER_CENTER,
        icon.unicode(),
        theme::icon_font(18.0),
        colour,
    );
    let label: Rect = rect.shrink(3.0);
    elide::paint(
        painter,
        label,
        Align2::CENTER_BOTTOM,
        name,
        TextStyle::Small.resolve(ui.style()),
        theme::TEXT,
    );
    response
}

impl KindPalette {
    pub fn show(&mut self, ui: &mut Ui, tool: &mut MarkerTool, cx: &mut ToolContext) {
        let kinds = cx.map.contents().marker_kinds.clone();
        // The last tile adds a kind.
        let tiles = Vec::from_iter(kinds.all().filter(|kind| kind.name != SPAWN).map(Some).chain([None]));
        widgets::scrolled(
            ui,
            "kinds",
            tiles.len().div_ceil(COLUMNS).min(3) as f32 * (TILE_HEIGHT + 6.0) - 6.0,
            |ui| {
                for row in tiles.chunks(COLUMNS) {
                    widgets::tight_row(ui, |ui| {
                        for &kind in row {
                            self.tile(ui, kind, tool, cx);
                        }
                    });
                }
            },
        );
    }

    fn tile(&mut self, ui: &mut Ui, kind: Option<&MarkerKind>, tool: &mut MarkerTool, cx: &mut ToolContext) {
        let Some(kind) = kind else {
            if tile(ui, "New", (Icon::Plus, theme::MUTED), false)
                .on_hover_text("Define a kind of your own, which is saved with the map")
                .clicked()
            {
                let kind = MarkerKind::plain(&outliner::fresh_name(
                    "item",
                    cx.map.contents().marker_kinds.all().map(|kind| &*kind.name),
                ));
                tool.choose(&kind);
                cx.map.apply(Edit::MarkerKind(kind));
                (self.is_editing, cx.selection) = (true, Selection::Nothing);
            }
            return;
        };
        let icon = (marker_icon::glyph(kind.icon), to_color32(kind.colour()));
        if tile(ui, &kind.name, icon, kind.name == tool.kind)
            .on_hover_text(format!("{}. Click the ground to place it", kind.name))
            .clicked()
        {
            tool.choose(kind);
            cx.selection = Selection::Nothing;
        }
    }

    pub fn edit(
        &mut self,
        ui: &mut Ui,
        tool: &mut MarkerTool,
        cx: &mut ToolContext,
        fields: &mut RenameField,
    ) {
        let kinds = cx.map.contents().marker_kinds.clone();
        let old = kinds.get(&tool.kind).into_owned();
        let is_built_in = MarkerKinds::is_built_in(&old.name);
        let subject = &format!("kind {}", old.name);
        if !is_built_in {
            let (max_chars, width) = (MarkerKind::MAX_NAME_CHARS, ui.available_width());
            let tip = "The name that a game knows it by";
            let name =
                TextField { subject, label: "Kind name", text: &old.name, hint: "", tip, max_chars, width };
            fields.text(ui, name, |name| {
                Some(Edit::RenameMarkerKind { kind: old.name.clone(), name: name.into() })
            });
        }
        let mut new = old.clone();
        for row in MarkerIcon::VARIANTS.chunks(ICONS_PER_ROW) {
            ui.horizontal(|ui| {
                for &icon in row {
                    let name = format!("{icon:?} icon");
                    if widgets::icon_button(ui, marker_icon::glyph(icon), &name, icon == old.icon)
                        .on_hover_text(name)
                        .clicked()
                    {
                        new.icon = icon;
                    }
                }
            });
        }
        let mut colour = swatches(ui, "colour", Some(old.colour())).map_or(old.colour(), |named| named.1);
        widgets::labelled(ui, "Colour", |ui| self.colour.hex_field(ui, "Kind colour", &mut colour));
        new.colour = (colour != old.colour()).then_some(colour).or(old.colour);
        let mut radius = old.radius.map(|radius| radius as f32);
        if NumberField::length("Default radius", 0.1..=5000.0, "The radius that a click gives a new marker")
            .optional(ui, "A circle by default", &mut radius, DEFAULT_RADIUS as f32)
        {
            new.radius = radius.map(|radius| (f64::from(radius) * 100.0).round() / 100.0);
            tool.choose(&new);
        }
        ui.checkbox(&mut new.contested, "Players go for it")
            .on_hover_text("Fairness compares their walks to it, and a play-test shows it");
        widgets::caption(ui, "Default properties");
        let edit = |properties| Some(Edit::MarkerKind(MarkerKind { properties, ..old.clone() }));
        let list =
            PropertyList { subject, own: &old.properties, defaults: &Properties::default(), edit: &edit };
        new.properties = list.show(ui, fields).unwrap_or(new.properties);
        if new != old {
            cx.map.preview(Some(Edit::MarkerKind(new)));
        }
        let remove = if is_built_in {
            ((), "Reset Kind", "Give it back its built-in settings")
        } else {
            ((), "Delete Kind", "Remove it, if no marker has it")
        };
        if kinds.defined(&old.name).is_some() && widgets::button_row(ui, &[remove]).is_some() {
            cx.map.apply(Edit::RemoveMarkerKind(old.name));
        }
    }
}
