//! Text fields for names and other text in the map. What is typed becomes one edit when the field loses the focus or disappears.

use egui::{TextBuffer, TextEdit, TextStyle, Ui};

use crate::edit::Edit;
use crate::editor::OpenMap;
use crate::lava::ShapeLabel;
use crate::ui::theme::{self, ROW};
use crate::ui::widgets::{self, elide};

pub(crate) struct TextField<'a> {
    /// Identifies what is being edited.
    pub subject: &'a str,
    pub label: &'a str,
    pub text: &'a str,
    /// It is shown while the text is empty.
    pub hint: &'a str,
    pub tip: &'a str,
    pub max_chars: usize,
    pub width: f32,
}

#[derive(Default)]
pub(crate) struct RenameField {
    /// The field being typed in, its text, and the edit that it would make.
    typed: Option<(egui::Id, String, Option<Edit>)>,
    has_focus: bool,
    /// The field that takes the focus when it is next shown.
    to_focus: Option<egui::Id>,
}

impl RenameField {
    /// `subject` identifies the object being renamed; `hint` is shown while the name is empty.
    pub fn field(
        &mut self,
        ui: &mut Ui,
        subject: &str,
        [name, hint]: [&str; 2],
        edit: impl Fn(String) -> Edit,
    ) {
        let tip = format!("{}\nType to rename it", if name.is_empty() { hint } else { name });
        let (max_chars, width) = (ShapeLabel::MAX_NAME_CHARS, ui.available_width());
        self.text(
            ui,
            TextField { subject, label: "Name", text: name, hint, tip: &tip, max_chars, width },
            |name| Some(edit(name.trim().into())),
        );
    }

    /// Puts the cursor in the name of `subject`.
    pub fn focus(&mut self, subject: &str) {
        self.to_focus = Some(egui::Id::unique(("Name", subject)));
    }

    /// `edit` gives `None` for text that changes nothing.
    pub fn text(&mut self, ui: &mut Ui, field: TextField, edit: impl Fn(&str) -> Option<Edit>) {
        let TextField { subject, label, text, hint, tip, max_chars, width } = field;
        let id = egui::Id::unique((label, subject));
        let typed = self.typed.as_ref().filter(|typed| typed.0 == id);
        let mut text = typed.map_or(text, |typed| &typed.1).to_owned();
        let mut layout_elided = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            elide::layout(
                ui.painter(),
                text.as_str(),
                TextStyle::Body.resolve(ui.style()),
                theme::TEXT,
                width,
            )
        };
        let mut field = TextEdit::singleline(&mut text).id(id).hint_text(hint).char_limit(max_chars);
        // While it is being edited, the field scrolls instead.
        if !ui.memory(|memory| memory.has_focus(id)) {
            field = field.layouter(&mut layout_elided);
        }
        let field = ui.add_sized([width, ROW], field.margin(4));
        let field = field.accessible_name(label).on_hover_text(tip);
        if self.to_focus.take_if(|wanted| *wanted == id).is_some() {
            field.request_focus();
        }
        widgets::select_all_on_focus(&field, &text);
        if field.changed() {
            self.typed = Some((id, text.clone(), edit(&text)));
        }
        self.has_focus |= field.has_focus() && self.typed.as_ref().is_some_and(|typed| typed.0 == id);
    }

    /// Applies a finished rename. Call it once a frame, after the fields.
    pub fn finish(&mut self, ctx: &egui::Context, map: &mut OpenMap) {
        let is_done = !std::mem::take(&mut self.has_focus);
        let is_cancelled = ctx.input(|input| input.key_pressed(egui::Key::Escape));
        if is_done
            && let Some((_, _, edit)) = self.typed.take()
            && !is_cancelled
        {
            map.apply_if_some(edit);
        }
    }
}
