//! The editor of free properties, for a marker, a kind of marker or a prop.

use egui::{DragValue, RichText, Ui};
use lucide_icons::Icon;

use super::rename_field::{RenameField, TextField};
use crate::edit::Edit;
use crate::lava::ShapeLabel;
use crate::ui::theme::{self, ROW};
use crate::ui::widgets;
use crate::world::{Properties, Property};

const NAME_WIDTH: f32 = 96.0;
const BUTTON_WIDTH: f32 = ROW + 7.0;

pub(crate) struct PropertyList<'a> {
    /// Identifies the object that has them.
    pub subject: &'a str,
    pub own: &'a Properties,
    /// These show until they are overridden, and keep their names.
    pub defaults: &'a Properties,
    /// Makes the edit that replaces the object's own properties.
    pub edit: &'a dyn Fn(Properties) -> Option<Edit>,
}

impl PropertyList<'_> {
    /// `value` is none to remove a property.
    fn with(&self, name: &str, value: Option<Property>) -> Properties {
        let mut properties = self.own.clone();
        properties.0.remove(name);
        properties.0.extend(
            value.filter(|value| self.defaults.0.get(name) != Some(value)).map(|value| (name.into(), value)),
        );
        properties
    }

    /// A name that is taken gets a number, so that no value is lost.
    fn free_name(&self, wanted: &str) -> String {
        ShapeLabel::unique_name(wanted, |name| {
            !self.own.0.contains_key(name) && !self.defaults.0.contains_key(name)
        })
    }

    /// Returns the properties if a click or a drag has changed them. Typed text goes through `fields`.
    pub fn show(&self, ui: &mut Ui, fields: &mut RenameField) -> Option<Properties> {
        let all = self.own.over(self.defaults);
        let mut changed = None;
        for (name, value) in all.iter() {
            ui.push_id(name, |ui| {
                widgets::tight_row(ui, |ui| changed = self.row(ui, name, value, fields).or(changed.take()))
            });
        }
        let fresh = [
            ("amount", Property::Number(0.0)),
            ("text", Property::Text(String::new())),
            ("enabled", Property::Bool(true)),
        ];
        let buttons = [
            (0, "+ Number", "Add a property that is a number, for the game to read"),
            (1, "+ Text", "Add a property that is text, for the game to read"),
            (2, "+ Yes/No", "Add a property that is yes or no, for the game to read"),
        ];
        let added = ui
            .add_enabled_ui(self.own.0.len() < Properties::MAX, |ui| widgets::button_row(ui, &buttons))
            .inner;
        changed.or(added
            .map(|index: usize| self.with(&self.free_name(fresh[index].0), Some(fresh[index].1.clone()))))
    }

    fn row(&self, ui: &mut Ui, name: &str, value: &Property, fields: &mut RenameField) -> Option<Properties> {
        let subject = &format!("{} {name}", self.subject);
        let is_default = self.defaults.0.contains_key(name);
        if is_default {
            let label = egui::Label::new(RichText::new(name).color(theme::MUTED)).truncate();
            ui.allocate_ui(egui::vec2(NAME_WIDTH, ROW), |ui| {
                ui.set_min_width(NAME_WIDTH);
                ui.add(label).on_hover_text("Its kind gives it this property");
            });
        } else {
            let label = &format!("Name of {name}");
            let field = TextField {
                subject,
                label,
                text: name,
                hint: "",
                tip: "The property's name",
                max_chars: Properties::MAX_NAME_CHARS,
                width: NAME_WIDTH,
            };
            fields.text(ui, field, |typed| {
                let new = Some(typed.trim()).filter(|new| !new.is_empty() && *new != name)?;
                let mut properties = self.with(name, None);
                properties.0.insert(self.free_name(new), value.clone());
                (self.edit)(properties)
            });
        }
        let width = ui.available_width() - BUTTON_WIDTH;
        let label = &format!("Value of {name}");
        let new = match value.clone() {
            Property::Number(mut number) => {
                let field = DragValue::new(&mut number)
                    .speed(0.25)
                    .custom_formatter(|number, _| format!("{number:?}").trim_end_matches(".0").into())
                    .update_while_editing(false);
                // Every digit is kept for typing, so a long number is clipped.
                let (_, rect) = ui.allocate_space(egui::vec2(width, ROW));
                let mut cell = ui.new_child(egui::UiBuilder::new().max_rect(rect));
                cell.shrink_clip_rect(rect.expand(1.0));
                let is_changed = cell
                    .add_sized(rect.size(), field)
                    .accessible_name(label)
                    .on_hover_text("Drag, or click to type")
                    .changed();
                (is_changed && number.is_finite()).then_some(Property::Number(number))
            }
            Property::Bool(is_on) => {
                let button = ui.add_sized(
                    [width, ROW],
                    egui::Button::new(if is_on { "Yes" } else { "No" }).selected(is_on),
                );
                button
                    .accessible_name(label)
                    .on_hover_text("Click to change it")
                    .clicked()
                    .then_some(Property::Bool(!is_on))
            }
            Property::Text(text) => {
                let field = TextField {
                    subject,
                    label,
                    text: &text,
                    hint: "",
                    tip: "Any text",
                    max_chars: Property::MAX_TEXT_CHARS,
                    width,
                };
                fields.text(ui, field, |typed| {
                    (self.edit)(self.with(name, Some(Property::Text(typed.into()))))
                });
                None
            }
        };
        let (icon, verb) = if is_default { (Icon::Undo2, "Reset") } else { (Icon::X, "Remove") };
        let is_removed =
            self.own.0.contains_key(name) && widgets::icon_action(ui, icon, &format!("{verb} {name}"));
        (is_removed || new.is_some()).then(|| self.with(name, new))
    }
}
