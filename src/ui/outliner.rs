//! The outliner, under the tool's panel: one list of shapes, pours, roads, rivers and markers, to search, select, hide,
//! lock and restack.

use std::sync::Arc;

use egui::accesskit::Role;
use egui::{
    Align2, Color32, Id, Panel, Rect, Response, ScrollArea, Sense, Stroke, TextEdit, TextStyle, Ui,
    WidgetInfo, vec2,
};
use lucide_icons::Icon;

use super::commands::Commands;
use super::theme::{self, ROW};
use super::widgets::colour_picker::to_color32;
use super::widgets::{self, elide, marker_icon};
use crate::edit::{Edit, Label};
use crate::editor::outliner::{self, OutlinerRow, RowKind};
use crate::editor::shapes::{self, reshape};
use crate::editor::{Command, Editor, ToolContext, ToolId};
use crate::lava::{Kind, ShapeId};
use crate::world::Contents;

/// Its first height, and its greatest, as shares of the side's.
const DEFAULT_SHARE: f32 = 0.27;
const MAX_SHARE: f32 = 0.75;
const MIN_HEIGHT: f32 = 5.5 * ROW;

enum RowAction {
    Label(Label),
    Select,
    Frame,
    /// Moves the selected shapes above this row.
    Drop(usize),
}

#[derive(Default)]
pub(super) struct Outliner {
    search: String,
    /// The value of `Editor::maps_opened` that the search is for.
    map: u64,
    /// Whether the user has folded or unfolded it: with a tool that it serves, and with any other.
    is_toggled: [bool; 2],
    /// What the rows were made from.
    source: Option<(Contents, String)>,
    rows: Vec<OutlinerRow>,
    /// The selected row that it last scrolled to.
    revealed: Option<ShapeId>,
}

fn lists_the_same(one: &Contents, other: &Contents) -> bool {
    Arc::ptr_eq(&one.lava, &other.lava)
        && Arc::ptr_eq(&one.pours, &other.pours)
        && Arc::ptr_eq(&one.splines, &other.splines)
        && Arc::ptr_eq(&one.spawns, &other.spawns)
        && Arc::ptr_eq(&one.markers, &other.markers)
        && Arc::ptr_eq(&one.marker_kinds, &other.marker_kinds)
        && outliner::layout(one) == outliner::layout(other)
}

impl Outliner {
    /// It starts folded for tools that work on nothing in it.
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, commands: &mut Commands) {
        if std::mem::replace(&mut self.map, editor.maps_opened) != self.map {
            self.search.clear();
        }
        let cx = &mut editor.context;
        let serves_tool =
            cx.tool.info().edits_shapes || matches!(cx.tool, ToolId::Pour | ToolId::Road | ToolId::River);
        let toggle = usize::from(serves_tool);
        let is_open = serves_tool != self.is_toggled[toggle];
        let panel = if is_open {
            let height = ui.available_height();
            let sizes = MIN_HEIGHT..=MIN_HEIGHT.max(MAX_SHARE * height);
            Panel::bottom("outliner")
                .resizable(true)
                .default_size(MIN_HEIGHT.max(DEFAULT_SHARE * height))
                .size_range(sizes)
        } else {
            Panel::bottom("folded outliner").resizable(false).exact_size(ROW + 2.0 * theme::GAP + 2.0)
        };
        panel.frame(theme::panel(theme::PANEL, 10, 8)).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            widgets::tight_row(ui, |ui| {
                let (icon, name) = if is_open {
                    (Icon::ChevronDown, "Fold the outliner")
                } else {
                    (Icon::ChevronUp, "Unfold the outliner")
                };
                self.is_toggled[toggle] ^= widgets::icon_action(ui, icon, name);
                ui.add_space(3.0);
                widgets::caption(ui, "Outliner");
                let buttons = [
                    (Command::SendBackward, Icon::ArrowDown),
                    (Command::BringForward, Icon::ArrowUp),
                    (Command::Ungroup, Icon::Ungroup),
                    (Command::Group, Icon::Group),
                ];
                if is_open {
                    widgets::from_right(ui, |ui| commands.icons(ui, &buttons));
                }
            });
            if is_open {
                self.search_field(ui);
                self.follow(cx.map.contents_without_preview());
                self.list(ui, cx, commands);
            }
        });
    }

    fn search_field(&mut self, ui: &mut Ui) {
        widgets::tight_row(ui, |ui| {
            widgets::from_right(ui, |ui| {
                if !self.search.is_empty() && widgets::icon_action(ui, Icon::X, "Clear the search") {
                    self.search.clear();
                }
                // An automatic id would change as the button appears, and the field would lose the focus.
                let field = TextEdit::singleline(&mut self.search).id(Id::unique("outliner search"));
                let field = field.hint_text("Search").char_limit(80).margin(4);
                ui.add_sized([ui.available_width(), ROW], field)
                    .accessible_name("Search the outliner")
                    .on_hover_text("Finds names, kinds and teams");
            });
        });
    }

    fn follow(&mut self, contents: &Contents) {
        if !self
            .source
            .as_ref()
            .is_some_and(|(listed, search)| lists_the_same(listed, contents) && *search == self.search)
        {
            self.rows = outliner::rows(contents);
            self.rows.retain(|row| row.matches(&self.search));
            self.source = Some((contents.clone(), self.search.clone()));
        }
    }

    fn list(&mut self, ui: &mut Ui, cx: &mut ToolContext, commands: &mut Commands) {
        let rows = &self.rows;
        let stacked = rows.iter().take_while(|row| row.kind.is_lava_shape()).count();
        let mut action = None;
        egui::Frame::NONE.fill(theme::FIELD).corner_radius(theme::RADIUS).inner_margin(2).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let selected = rows.iter().position(|row| row.is_selected(&cx.selection));
            let is_new = std::mem::replace(&mut self.revealed, selected.map(|index| rows[index].top()))
                != self.revealed;
            ScrollArea::vertical().min_scrolled_height(ROW).auto_shrink(false).show_rows(
                ui,
                ROW,
                rows.len(),
                |ui, shown| {
                    if rows.is_empty() {
                        ui.weak(if self.search.is_empty() {
                            " No lava, roads or markers yet."
                        } else {
                            " Nothing matches."
                        });
                    }
                    if let Some(index) = selected.filter(|_| is_new) {
                        let corner = ui.cursor().min + vec2(0.0, (index as f32 - shown.start as f32) * ROW);
                        ui.scroll_to_rect_animation(
                            Rect::from_min_size(corner, vec2(1.0, ROW)),
                            None,
                            egui::style::ScrollAnimation::none(),
                        );
                    }
                    for index in shown {
                        let found = show_row(
                            ui,
                            &rows[index],
                            [index, stacked],
                            rows[index].is_selected(&cx.selection),
                        );
                        action = found.map(|found| (index, found)).or(action.take());
                    }
                },
            );
        });
        let modifiers = ui.input(|input| input.modifiers);
        match action {
            Some((_, RowAction::Label(label))) => cx.map.apply(Edit::Label(label)),
            Some((_, RowAction::Drop(above))) => {
                reshape::restack(cx, rows[..stacked].get(above).map(OutlinerRow::top))
            }
            Some((_, RowAction::Frame)) => commands.push(Command::Focus),
            Some((index, RowAction::Select)) => {
                match rows[..stacked].iter().position(|row| row.is_selected(&cx.selection)) {
                    Some(first) if index < stacked && modifiers.shift => {
                        shapes::select(
                            cx,
                            &Vec::from_iter(
                                rows[first.min(index)..=first.max(index)].iter().map(OutlinerRow::top),
                            ),
                        );
                    }
                    Some(_) if index < stacked && modifiers.command => {
                        let selected = rows[index].ids.iter().find(|&&id| cx.selection.has_shape(id));
                        shapes::toggle(cx, selected.copied().unwrap_or(rows[index].top()));
                    }
                    _ => rows[index].select(cx),
                }
            }
            None => {}
        }
    }
}

fn icon_of(kind: RowKind) -> (Icon, Color32) {
    let lava = theme::ACCENT;
    match kind {
        RowKind::Shape(Kind::Arena) => (Icon::CircleDot, lava),
        RowKind::Shape(Kind::Clearing) => (Icon::CircleDashed, theme::MUTED),
        RowKind::Shape(Kind::Puddle) => (Icon::Droplet, lava),
        RowKind::Group => (Icon::Layers, lava),
        RowKind::Hazard => (ToolId::Hazard.info().icon, lava),
        RowKind::Pour => (ToolId::Pour.info().icon, lava),
        RowKind::Road => (ToolId::Road.info().icon, theme::MUTED),
        RowKind::River => (ToolId::River.info().icon, theme::MUTED),
        RowKind::Marker(icon, colour) => (marker_icon::glyph(icon), to_color32(colour)),
    }
}

fn paint_row(ui: &Ui, rect: Rect, row: &OutlinerRow) {
    let painter = ui.painter();
    let (icon, tint) = icon_of(row.kind);
    let dimming = if row.hidden { 0.5 } else { 1.0 };
    painter.text(
        rect.left_center() + vec2(12.0, 0.0),
        Align2::CENTER_CENTER,
        icon.unicode(),
        theme::icon_font(13.0),
        tint.gamma_multiply(dimming),
    );
    let text_rect = rect.with_min_x(rect.left() + 25.0).with_max_x(rect.right() - 54.0);
    let copies = (row.copies > 1).then(|| format!("×{}", row.copies));
    let note =
        Vec::from_iter(Some(row.note.clone()).filter(|note| !note.is_empty()).into_iter().chain(copies))
            .join("  ");
    let note = elide::layout(
        painter,
        &note,
        TextStyle::Small.resolve(ui.style()),
        theme::MUTED,
        text_rect.width() / 2.0,
    );
    let note_rect = Align2::RIGHT_CENTER.align_size_within_rect(note.size(), text_rect);
    painter.galley(note_rect.min, note, theme::MUTED);
    let font = TextStyle::Body.resolve(ui.style());
    elide::paint(
        painter,
        text_rect.with_max_x(note_rect.left() - 4.0),
        Align2::LEFT_CENTER,
        &row.name,
        font,
        theme::TEXT.gamma_multiply(dimming),
    );
}

/// The first `stacked` rows are lava shapes, whose order matters.
fn show_row(
    ui: &mut Ui,
    row: &OutlinerRow,
    [index, stacked]: [usize; 2],
    is_selected: bool,
) -> Option<RowAction> {
    let OutlinerRow { name, hidden, locked, .. } = row;
    let id = row.top();
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
    let response = ui.interact(
        rect,
        ui.make_persistent_id(id),
        if index < stacked { Sense::CLICK | Sense::DRAG } else { Sense::CLICK },
    );
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, format!("{name} row")));
    if is_selected || response.hovered() {
        ui.painter().rect_filled(rect, 3, if is_selected { theme::ACCENT_FILL } else { theme::CONTROL });
    }
    paint_row(ui, rect, row);
    let label = |hidden, locked| Some(RowAction::Label(Label { ids: row.ids.clone(), hidden, locked }));
    let eye = toggle_icon(ui, rect, 38.0, [Icon::Eye, Icon::EyeOff], *hidden, &format!("Hide {name}"), id);
    let tip = match row.kind {
        RowKind::Road | RowKind::River => {
            "Hide its line and its lava in the editor. Its bed is part of the land, and stays"
        }
        _ => "Hide it in the editor. It stays active in the game",
    };
    if eye.on_hover_text(tip).clicked() {
        return label(Some(!hidden), None);
    }
    let padlock =
        toggle_icon(ui, rect, 16.0, [Icon::LockOpen, Icon::Lock], *locked, &format!("Lock {name}"), id);
    if padlock.on_hover_text("Lock it, so that it cannot be picked in the view or changed").clicked() {
        return label(None, Some(!locked));
    }
    if response.double_clicked() && is_selected {
        return Some(RowAction::Frame);
    }
    if response.clicked() || (response.drag_started() && !is_selected) {
        return Some(RowAction::Select);
    }
    let order = if index < stacked {
        "\nHigher shapes override lower ones. Drag to reorder; Ctrl or Shift selects several."
    } else {
        ""
    };
    let response =
        response.on_hover_text(format!("{name}\nDouble-click to bring it into view. Id {id}{order}"));
    if !response.dragged() && !response.drag_stopped() {
        return None;
    }
    let pointer = response.interact_pointer_pos()?;
    let above = (index as f32 + (pointer.y - rect.top()) / ROW).round().clamp(0.0, stacked as f32);
    ui.ctx()
        .layer_painter(egui::LayerId::new(egui::Order::Tooltip, response.id))
        .with_clip_rect(ui.clip_rect())
        .hline(rect.x_range(), rect.top() + (above - index as f32) * ROW, Stroke::new(2.0, theme::SELECTION));
    response.drag_stopped().then_some(RowAction::Drop(above as usize))
}

fn toggle_icon(
    ui: &mut Ui,
    row: Rect,
    from_right: f32,
    [off, on]: [Icon; 2],
    is_on: bool,
    name: &str,
    id: ShapeId,
) -> Response {
    let rect = Rect::from_center_size(row.right_center() - vec2(from_right, 0.0), egui::Vec2::splat(ROW));
    let response = ui.interact(rect, ui.make_persistent_id((id, name)), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_on, name));
    let colour = if is_on {
        theme::ACCENT
    } else if response.hovered() {
        theme::TEXT
    } else {
        theme::MUTED.gamma_multiply(0.7)
    };
    ui.painter().text(
        rect.center(),
        Align2::CENTER_CENTER,
        if is_on { on } else { off }.unicode(),
        theme::icon_font(13.0),
        colour,
    );
    response
}
