//! The panel under the tool's settings. Its Outliner tab lists everything that has a name, to search, select, hide,
//! lock and restack, and its Layers tab the layers.

mod layers;
mod row;

use std::sync::Arc;

use egui::{Button, Id, Panel, Rect, RichText, ScrollArea, TextEdit, Ui, vec2};
use lucide_icons::Icon;

use super::commands::Commands;
use super::theme::{self, ROW};
use super::widgets::rename_field::RenameField;
use super::widgets::{self, elide};
use crate::editor::outliner::{self, OutlinerRow};
use crate::editor::shapes::{self, reshape};
use crate::editor::{Command, Editor, OpenMap, ToolContext, ToolId};
use crate::lava::ShapeId;
use crate::world::Contents;
use row::{RowAction, show_row};

/// Its first height, and its greatest, as shares of the side's.
const DEFAULT_SHARE: f32 = 0.27;
const MAX_SHARE: f32 = 0.75;
const MIN_HEIGHT: f32 = 5.5 * ROW;
const MIN_LAYERS_HEIGHT: f32 = 11.5 * ROW;

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Outliner,
    Layers,
}

#[derive(Default)]
pub(super) struct Outliner {
    search: String,
    /// The value of `Editor::maps_opened` that the search is for.
    map: u64,
    /// Whether the user has opened or folded the panel: with a tool that the outliner does not serve, and with one that
    /// it does.
    is_open: [Option<bool>; 2],
    /// The tab that the user last chose.
    tab: Option<Tab>,
    /// The chosen layer in the last frame.
    layer: ShapeId,
    rename: RenameField,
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
        && Arc::ptr_eq(&one.layers, &other.layers)
        && Arc::ptr_eq(&one.landforms, &other.landforms)
        && Arc::ptr_eq(&one.woods, &other.woods)
        && Arc::ptr_eq(&one.spawns, &other.spawns)
        && Arc::ptr_eq(&one.markers, &other.markers)
        && Arc::ptr_eq(&one.marker_kinds, &other.marker_kinds)
        && outliner::layout(one) == outliner::layout(other)
}

/// Returns the tab that the user has opened, or `Some(None)` if they have folded the panel.
fn header(
    ui: &mut Ui,
    tab: Option<Tab>,
    usual: Tab,
    map: &OpenMap,
    commands: &mut Commands,
) -> Option<Option<Tab>> {
    let mut choice = None;
    widgets::tight_row(ui, |ui| {
        let (icon, name) = if tab.is_some() {
            (Icon::ChevronDown, "Fold the outliner")
        } else {
            (Icon::ChevronUp, "Unfold the outliner")
        };
        if widgets::icon_action(ui, icon, name) {
            choice = Some(tab.is_none().then_some(usual));
        }
        ui.spacing_mut().button_padding.x = 5.0;
        for (other, name, tip) in [
            (Tab::Outliner, "Outliner", "Everything in the map that has a name"),
            (Tab::Layers, "Layers", "Keep passes of work apart, to hide, fade or delete later"),
        ] {
            let button = ui.add(Button::selectable(tab == Some(other), name).min_size(vec2(0.0, ROW)));
            if button.accessible_name(format!("{name} tab")).on_hover_text(tip).clicked() {
                choice = Some(Some(other));
            }
        }
        widgets::from_right(ui, |ui| {
            if tab == Some(Tab::Layers) {
                commands.icons(
                    ui,
                    &[
                        (Command::DeleteLayer, Icon::Trash2),
                        (Command::MergeLayerDown, Icon::LayersArrowDown),
                        (Command::AddLayer, Icon::Plus),
                    ],
                );
            } else if let Some(layer) = crate::editor::layers::chosen(map) {
                let name = elide::widget_text(
                    ui,
                    RichText::new(&layer.name).color(theme::ACCENT),
                    ui.available_width(),
                );
                ui.label(name).on_hover_text(format!("New work goes on the layer {}", layer.name));
            }
        });
    });
    choice
}

impl Outliner {
    /// With a tool that works on nothing in the outliner, it shows the layers, or is folded if there are none.
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, commands: &mut Commands) {
        if std::mem::replace(&mut self.map, editor.maps_opened) != self.map {
            self.search.clear();
        }
        let cx = &mut editor.context;
        let serves_tool = cx.tool.info().edits_shapes
            || matches!(cx.tool, ToolId::Pour | ToolId::Road | ToolId::River | ToolId::Reshape);
        let has_layers =
            cx.map.contents().layers.above_base().next().is_some() || cx.tool == ToolId::EraseLayer;
        // A new layer is shown at once.
        if std::mem::replace(&mut self.layer, cx.map.layer_id()) != self.layer && has_layers {
            (self.tab, self.is_open) = (Some(Tab::Layers), [Some(true); 2]);
        }
        let usual = self.tab.unwrap_or(if has_layers && !serves_tool { Tab::Layers } else { Tab::Outliner });
        let tab =
            self.is_open[usize::from(serves_tool)].unwrap_or(serves_tool || has_layers).then_some(usual);
        let height = ui.available_height();
        let open = |name, min_height: f32| {
            let min_height = min_height.min(0.5 * height).max(MIN_HEIGHT);
            Panel::bottom(name)
                .resizable(true)
                .default_size(min_height.max(DEFAULT_SHARE * height))
                .size_range(min_height..=min_height.max(MAX_SHARE * height))
        };
        let panel = match tab {
            Some(Tab::Outliner) => open("outliner", MIN_HEIGHT),
            Some(Tab::Layers) => open("layers", MIN_LAYERS_HEIGHT),
            None => {
                Panel::bottom("folded outliner").resizable(false).exact_size(ROW + 2.0 * theme::GAP + 2.0)
            }
        };
        panel.frame(theme::panel(theme::PANEL, 10, 8)).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            if let Some(choice) = header(ui, tab, usual, &cx.map, commands) {
                self.is_open[usize::from(serves_tool)] = Some(choice.is_some());
                self.tab = choice.or(self.tab);
            }
            match tab {
                Some(Tab::Outliner) => {
                    self.search_field(ui, cx.tool.info().edits_shapes, commands);
                    self.follow(cx.map.contents_without_preview());
                    let tool = cx.tool;
                    self.list(ui, cx, commands);
                    // A row may switch to a tool that would show the layers.
                    if tool != cx.tool {
                        (self.tab, self.is_open) = (Some(Tab::Outliner), [Some(true); 2]);
                    }
                }
                Some(Tab::Layers) => layers::show(ui, cx, &mut self.rename, commands),
                None => {}
            }
        });
        self.rename.finish(ui.ctx(), &mut cx.map);
    }

    fn search_field(&mut self, ui: &mut Ui, edits_shapes: bool, commands: &mut Commands) {
        widgets::tight_row(ui, |ui| {
            widgets::from_right(ui, |ui| {
                let buttons = [
                    (Command::SendBackward, Icon::ArrowDown),
                    (Command::BringForward, Icon::ArrowUp),
                    (Command::Ungroup, Icon::Ungroup),
                    (Command::Group, Icon::Group),
                ];
                if edits_shapes {
                    commands.icons(ui, &buttons);
                }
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
                            " No landforms, roads, lava or markers yet."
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
            Some((_, RowAction::Edit(edit))) => cx.map.apply(*edit),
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
