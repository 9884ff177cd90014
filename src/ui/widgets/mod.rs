//! The controls that the panels share.

pub(super) mod choice_menu;
pub(super) mod colour_picker;
pub(super) mod elide;
pub(super) mod look_menu;
pub(super) mod marker_icon;
pub(super) mod material_menu;
pub(super) mod number;
pub(super) mod properties;
pub(super) mod rename_field;

use egui::accesskit::Role;
use egui::{
    Align, Align2, AtomExt, Button, Color32, Layout, Mesh, Rect, Response, RichText, Sense, Stroke, Ui,
    WidgetInfo, pos2, vec2,
};
use lucide_icons::Icon;

use super::theme::{self, ROW};
use crate::lava::ShapeId;

pub(super) fn icon(icon: Icon, size: f32) -> RichText {
    RichText::new(icon.unicode()).font(theme::icon_font(size))
}

pub(super) fn icon_button(ui: &mut Ui, glyph: Icon, name: &str, is_on: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ROW + 4.0, ROW), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), name));
    let fill = if is_on { theme::ACCENT_FILL } else { ui.style().interact(&response).bg_fill };
    ui.painter().rect_filled(rect, theme::RADIUS, fill);
    ui.painter().text(
        rect.center(),
        Align2::CENTER_CENTER,
        glyph.unicode(),
        theme::icon_font(14.0),
        theme::TEXT,
    );
    response
}

pub(super) fn primary_button(text: &str) -> Button<'static> {
    Button::new(RichText::new(text).color(Color32::WHITE))
        .fill(theme::ACCENT_FILL)
        .stroke(Stroke::new(1.0, theme::ACCENT))
}

/// A dialog's default button. Enter presses it too, unless that Enter commits a value typed in a field.
pub(super) fn default_button(ui: &mut Ui, text: &str) -> bool {
    let id = ui.make_persistent_id("had a focus");
    let had_focus = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    let has_focus = ui.memory(|memory| memory.focused().is_some());
    ui.data_mut(|data| data.insert_temp(id, has_focus));
    ui.add(primary_button(text)).clicked()
        || (!had_focus && ui.is_enabled() && ui.input(|input| input.key_pressed(egui::Key::Enter)))
}

pub(super) fn caption(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text.to_uppercase()).small().extra_letter_spacing(1.0).color(theme::MUTED));
}

pub(super) fn section(ui: &mut Ui, title: &str) {
    ui.add_space(2.0);
    ui.separator();
    caption(ui, title);
}

/// A row whose contents are laid out from right to left.
pub(super) fn from_right<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), ROW),
        Layout::right_to_left(Align::Center),
        contents,
    )
    .inner
}

pub(super) fn tight_row(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        contents(ui);
    });
}

/// A separator between groups of controls in a row.
pub(super) fn divider(ui: &mut Ui) {
    ui.add(egui::Separator::default().spacing(2.0 * theme::GAP));
}

/// A row of equally wide cells across the panel. `show` is given each item and its width.
pub(super) fn side_by_side<T>(ui: &mut Ui, items: &[T], mut show: impl FnMut(&mut Ui, &T, f32)) {
    const SPACING: f32 = 3.0;
    let width = ((ui.available_width() + SPACING) / items.len() as f32 - SPACING).floor();
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = SPACING;
        ui.spacing_mut().button_padding.x = 2.0;
        for item in items {
            show(ui, item, width);
        }
    });
}

/// A segmented control. Each choice has a name and a tooltip. Returns whether the value changed.
pub(super) fn segmented_control<T: PartialEq + Copy>(
    ui: &mut Ui,
    value: &mut T,
    choices: &[(T, &str, &str)],
) -> bool {
    let before = *value;
    side_by_side(ui, choices, |ui, &(choice, name, tip), width| {
        if ui
            .add_sized([width, ROW + 2.0], Button::new(name).selected(*value == choice))
            .on_hover_text(tip)
            .clicked()
        {
            *value = choice;
        }
    });
    before != *value
}

/// Returns where a button went down on a widget in this frame, and whether it was the primary one. On a slow
/// machine the pointer may be far from there by the end of the frame.
pub(super) fn press_position(ui: &Ui, response: &Response) -> Option<(egui::Pos2, bool)> {
    let pressed_at = |event: &egui::Event| {
        let &egui::Event::PointerButton { pos, button, pressed: true, .. } = event else { return None };
        response.rect.contains(pos).then_some((pos, button == egui::PointerButton::Primary))
    };
    let is_ours = response.is_pointer_button_down_on() || response.interact_pointer_pos().is_some();
    if !is_ours {
        return None;
    }
    ui.input(|input| input.events.iter().find_map(pressed_at))
}

/// Selects a field's text when it gains the focus, so that typing replaces it.
pub(super) fn select_all_on_focus(field: &Response, text: &str) {
    if field.gained_focus()
        && let Some(mut state) = egui::TextEdit::load_state(&field.ctx, field.id)
    {
        let ends = [0, text.chars().count()].map(egui::text::CCursor::new);
        state.cursor.set_char_range(Some(egui::text::CCursorRange::two(ends[0], ends[1])));
        state.store(&field.ctx, field.id);
    }
}

/// Fills a rectangle with a horizontal gradient, sampling `colour_at` from 0 to 1.
pub(super) fn gradient(ui: &Ui, rect: Rect, colour_at: impl Fn(f32) -> Color32) {
    let columns = (rect.width() / 2.0).max(1.0) as u32;
    let mut mesh = Mesh::default();
    for column in 0..=columns {
        let fraction = column as f32 / columns as f32;
        for y in [rect.top(), rect.bottom()] {
            mesh.colored_vertex(pos2(rect.lerp_inside(vec2(fraction, 0.0)).x, y), colour_at(fraction));
        }
        if let Some(previous) = (2 * column).checked_sub(2) {
            mesh.add_triangle(previous, previous + 1, previous + 2);
            mesh.add_triangle(previous + 1, previous + 2, previous + 3);
        }
    }
    ui.painter().add(mesh);
}

/// A slider with its knob at `fraction`, from 0 to 1. Its track is coloured by `colour_at`, or filled to the knob.
pub(super) fn slider(
    ui: &mut Ui,
    name: &str,
    width: f32,
    fraction: &mut f32,
    colour_at: Option<&dyn Fn(f32) -> Color32>,
) -> Response {
    const KNOB_RADIUS: f32 = 6.0;
    let (rect, mut response) =
        ui.allocate_exact_size(vec2(width, 2.0 * KNOB_RADIUS + 4.0), Sense::CLICK | Sense::DRAG);
    let span = rect.x_range().shrink(KNOB_RADIUS);
    if let Some(pointer) = response.interact_pointer_pos() {
        *fraction = egui::remap_clamp(pointer.x, span, 0.0..=1.0);
        response.mark_changed();
    }
    response.widget_info(|| WidgetInfo::slider(ui.is_enabled(), (*fraction).into(), name));
    let knob = pos2(egui::lerp(span, fraction.clamp(0.0, 1.0)), rect.center().y);
    let painter = ui.painter();
    if let Some(colour_at) = colour_at {
        gradient(ui, rect.shrink2(vec2(KNOB_RADIUS, 4.0)), colour_at);
    } else {
        let track = rect.shrink2(vec2(0.0, KNOB_RADIUS));
        painter.rect_filled(track, theme::RADIUS, theme::CONTROL);
        painter.rect_filled(track.with_max_x(knob.x), theme::RADIUS, theme::ACCENT);
    }
    let fill = if response.hovered() || response.dragged() { Color32::WHITE } else { theme::TEXT };
    painter.circle(knob, KNOB_RADIUS, fill, Stroke::new(1.0, theme::FIELD));
    response
}

/// A checkbox for a setting that may be absent. Returns whether it changed.
pub(super) fn optional<T>(ui: &mut Ui, name: &str, tip: &str, value: &mut Option<T>, initial: T) -> bool {
    let mut is_on = value.is_some();
    let changed = ui.checkbox(&mut is_on, name).on_hover_text(tip).changed();
    if changed {
        *value = is_on.then_some(initial);
    }
    changed
}

/// A modal dialog with a title. Returns what its contents return, and whether Escape was pressed.
pub(super) fn dialog<R>(
    ctx: &egui::Context,
    title: &str,
    width: f32,
    contents: impl FnOnce(&mut Ui) -> R,
) -> (R, bool) {
    // Escape closes an open menu first.
    let had_menu = egui::Popup::is_any_open(ctx);
    let modal = egui::Modal::new(egui::Id::unique(title)).frame(theme::card()).show(ctx, |ui| {
        ui.set_width(width);
        ui.heading(title);
        ui.add_space(4.0);
        contents(ui)
    });
    let escaped = ctx.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Escape));
    (modal.inner, escaped && !had_menu)
}

/// A name on the left, and on the right whatever `contents` shows.
pub(super) fn labelled<R>(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let row = ui.horizontal(|ui| {
        ui.label(name);
        from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            contents(ui)
        })
    });
    row.inner
}

/// An icon button whose name is its tooltip. Returns whether it was clicked.
pub(super) fn icon_action(ui: &mut Ui, glyph: Icon, name: &str) -> bool {
    icon_button(ui, glyph, name, false).on_hover_text(name).clicked()
}

/// Buttons across the panel, each with a name and a tooltip. Returns the value of the one clicked.
pub(super) fn button_row<T: Copy>(ui: &mut Ui, buttons: &[(T, &str, &str)]) -> Option<T> {
    let mut clicked = None;
    side_by_side(ui, buttons, |ui, &(value, name, tip), width| {
        if ui.add_sized([width, ROW], Button::new(name)).on_hover_text(tip).clicked() {
            clicked = Some(value);
        }
    });
    clicked
}

/// A selectable list row that fills the remaining width, with a `note` on its right. Both may be elided, so
/// callers give the full text in a tooltip.
pub(super) fn list_row(ui: &mut Ui, name: &str, note: &str, is_selected: bool) -> Response {
    const MAX_NOTE_FRACTION: f32 = 0.6;
    let note = RichText::new(note).weak().small().atom_max_width(MAX_NOTE_FRACTION * ui.available_width());
    let row = Button::selectable(is_selected, name).right_text(note).truncate();
    ui.add(row.min_size(vec2(ui.available_width(), ROW))).accessible_name(name)
}

pub(super) fn key_cap(ui: &mut Ui, name: &str) {
    let text =
        ui.painter().layout_no_wrap(name.to_owned(), egui::TextStyle::Small.resolve(ui.style()), theme::TEXT);
    let padding = egui::vec2(5.0, 2.0);
    let (rect, _) = ui.allocate_exact_size(text.size() + 2.0 * padding, egui::Sense::hover());
    ui.painter().rect_filled(rect, 3, theme::CONTROL);
    ui.painter().galley(rect.min + padding, text, theme::TEXT);
}

/// A search field, which holds the keyboard focus while `is_focused`. Returns whether its text changed.
pub(super) fn search_field(ui: &mut Ui, name: &str, text: &mut String, is_focused: bool) -> bool {
    let field = egui::TextEdit::singleline(text).hint_text(name).margin(vec2(8.0, 5.0)).char_limit(80);
    let field = ui.add(field.desired_width(f32::INFINITY).return_key(None)).accessible_name(name);
    if is_focused && !field.has_focus() {
        field.request_focus();
    }
    field.changed()
}

/// Scrolls contents that are taller than `height`, with the scroll bar beside them and not over them.
pub(super) fn scrolled<R>(ui: &mut Ui, name: &str, height: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.spacing_mut().scroll.floating_allocated_width = theme::GAP;
    let list = egui::ScrollArea::vertical().id_salt(name).max_height(height).min_scrolled_height(height);
    list.show(ui, contents).inner
}

/// Gives an object's controls ids of their own, so that a half-typed value never goes to the next one selected.
pub(crate) fn of_object<R>(ui: &mut Ui, id: ShapeId, controls: impl FnOnce(&mut Ui) -> R) -> R {
    ui.push_id(id.0, controls).inner
}
