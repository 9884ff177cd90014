//! Chooses the look to edit, and adds, renames, assigns and deletes looks.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Button, PopupCloseBehavior, ScrollArea, Ui, vec2};

use crate::edit::{Edit, SetPour};
use crate::editor::tools::look::add_look;
use crate::editor::{ToolContext, shapes};
use crate::lava::{NamedLook, NamedLooks, ShapeId};
use crate::ui::theme::ROW;
use crate::ui::widgets::rename_field::RenameField;
use crate::ui::widgets::{self, elide, look_menu};

#[derive(Clone, Copy)]
enum Action {
    New,
    Assign,
    Delete,
}

enum Target {
    Shapes(Vec<ShapeId>),
    Pour(ShapeId),
}

/// A pour, a shape, or a group of shapes such as a river.
struct LookUser {
    name: String,
    look: Option<ShapeId>,
    target: Target,
}

impl LookUser {
    fn all(cx: &ToolContext) -> Vec<Self> {
        let rows = shapes::rows(cx);
        let shapes = rows.iter().map(|row| Self {
            name: row[0].name().into(),
            look: row.iter().find_map(|placed| placed.shape.look),
            target: Target::Shapes(row.iter().map(|placed| placed.id).collect()),
        });
        let pours = cx.map.contents().pours.by_name().into_iter().map(|pour| Self {
            name: pour.label().into(),
            look: pour.look,
            target: Target::Pour(pour.id),
        });
        pours.chain(shapes).collect()
    }

    fn given(self, look: String) -> Edit {
        match self.target {
            Target::Shapes(ids) => Edit::UseLook { ids, look },
            Target::Pour(id) => {
                Edit::SetPour(SetPour { pour: id.to_string(), look: Some(look), ..SetPour::default() })
            }
        }
    }
}

fn assign_menu(ui: &mut Ui, cx: &mut ToolContext) {
    let users = LookUser::all(cx);
    let map = &mut cx.map;
    if users.is_empty() {
        ui.weak("The map has no lava yet");
    }
    ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
        for user in users {
            let mut has_it = user.look == map.look_id();
            if elide::menu_item(ui, &user.name, |ui, text| ui.checkbox(&mut has_it, text)).changed() {
                map.apply(user.given(if has_it { map.look_name() } else { String::new() }));
            }
        }
    });
}

/// Why the current look cannot be deleted.
fn deletion_refusal(cx: &ToolContext) -> Option<String> {
    let look = cx.map.look_id();
    if look.is_none() {
        return Some("The map's own look cannot be deleted".into());
    }
    let mut users = LookUser::all(cx).into_iter().filter(|user| user.look == look);
    let first = users.next()?.name;
    let others = Some(users.count()).filter(|&count| count > 0).map(|count| format!(" and {count} more"));
    Some(format!("It is in use by {first}{}. Assign shows what has it", others.unwrap_or_default()))
}

pub(crate) fn show(ui: &mut Ui, cx: &mut ToolContext, rename: &mut RenameField) {
    let looks = cx.map.contents().looks.clone();
    look_menu::row(ui, &mut cx.map.current_look, &looks);
    if let Some(NamedLook { id, name, .. }) = cx.map.current_look.and_then(|id| looks.get(id)) {
        rename
            .field(ui, &id.to_string(), [name, ""], |new| Edit::RenameLook { look: name.clone(), name: new });
    }
    let is_full = looks.list().len() == NamedLooks::MAX;
    let buttons = [
        (
            Action::New,
            "New Look",
            "Add a copy of this look, for some of the lava",
            is_full.then(|| format!("A map holds {} looks besides its own", NamedLooks::MAX)),
        ),
        (Action::Assign, "Assign", "Choose the lava that has this look", None),
        (Action::Delete, "Delete", "Remove this look", deletion_refusal(cx)),
    ];
    widgets::side_by_side(ui, &buttons, |ui, (action, label, tip, refusal), width| {
        let show = |ui: &mut Ui| match action {
            Action::Assign => {
                let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
                let button =
                    Button::new((egui::Atom::grow(), *label, egui::Atom::grow())).min_size(vec2(width, ROW));
                MenuButton::from_button(button).config(stays_open).ui(ui, |ui| assign_menu(ui, cx)).0
            }
            _ => ui.add_sized([width, ROW], Button::new(*label)),
        };
        let button = ui.add_enabled_ui(refusal.is_none(), show).inner;
        let button =
            button.on_hover_text(*tip).on_disabled_hover_text(refusal.as_deref().unwrap_or_default());
        match action {
            Action::New if button.clicked() => add_look(&mut cx.map),
            Action::Delete if button.clicked() => cx.map.apply(Edit::RemoveLook(cx.map.look_name())),
            _ => {}
        }
    });
}
