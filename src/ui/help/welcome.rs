//! The welcome panel, which offers templates, samples and recent maps. It floats over the viewport and is not modal.

use std::path::PathBuf;

use egui::accesskit::Role;
use egui::{
    Align2, Area, Color32, FontId, Id, Image, Rect, RichText, Sense, Stroke, TextureHandle, Ui, WidgetInfo,
    vec2,
};
use lucide_icons::Icon;

use crate::editor::{Command, Editor, Preferences, Request};
use crate::script::{SampleMap, Template};
use crate::ui::dialogs::FileIntent;
use crate::ui::dialogs::new_map::{NewMap, TEMPLATES};
use crate::ui::{desktop_entry, keys, theme, widgets};

const WIDTH: f32 = 320.0;
const MAX_RECENT_MAPS: usize = 4;
const SAMPLES: [(SampleMap, &str, &str, &[u8]); 4] = [
    (
        SampleMap::Crucible,
        "Crucible",
        "A finished arena for six players, with bots",
        include_bytes!("../../../assets/samples/crucible.jpg"),
    ),
    (
        SampleMap::Arena,
        "Arena",
        "Four players in a lake of lava",
        include_bytes!("../../../assets/samples/arena.jpg"),
    ),
    (
        SampleMap::Landscape,
        "Landscape",
        "A village in a forest",
        include_bytes!("../../../assets/samples/landscape.jpg"),
    ),
    (
        SampleMap::Valley,
        "Valley",
        "Mountains, a cave and a floating island",
        include_bytes!("../../../assets/samples/valley.jpg"),
    ),
];

/// The panel stays until the user closes it, edits the map or opens another.
pub(crate) struct Welcome {
    /// The counts of maps opened and of undo steps when the panel appeared.
    since: (u64, usize),
    /// The application's icon, and then each sample's thumbnail.
    thumbnails: Vec<Option<TextureHandle>>,
    /// The recent maps that still existed when the panel appeared.
    recent: Vec<PathBuf>,
}

fn activity_counts(editor: &Editor) -> (u64, usize) {
    (editor.maps_opened, editor.context.map.history().0.len())
}

fn load(ctx: &egui::Context, name: &str, file: &[u8]) -> Option<TextureHandle> {
    let image = image::load_from_memory(file).ok()?.into_rgba8();
    let image = egui::ColorImage::from_rgba_unmultiplied(
        [image.width(), image.height()].map(|side| side as usize),
        &image,
    );
    Some(ctx.load_texture(name, image, Default::default()))
}

/// What was clicked.
#[derive(Default)]
pub(crate) struct WelcomeAnswer {
    pub closes: bool,
    pub intent: Option<FileIntent>,
    pub command: Option<Command>,
}

impl Welcome {
    pub fn new(editor: &Editor, preferences: &Preferences) -> Self {
        let recent =
            preferences.recent.iter().filter(|map| map.exists()).take(MAX_RECENT_MAPS).cloned().collect();
        Self { since: activity_counts(editor), thumbnails: Vec::new(), recent }
    }

    pub fn show(&mut self, ctx: &egui::Context, view: Rect, editor: &Editor) -> WelcomeAnswer {
        if self.thumbnails.is_empty() {
            let files = [("icon", desktop_entry::ICON_PNG)]
                .into_iter()
                .chain(SAMPLES.map(|sample| (sample.1, sample.3)));
            self.thumbnails = files.map(|(name, file)| load(ctx, name, file)).collect();
        }
        let mut answer = WelcomeAnswer {
            closes: activity_counts(editor) != self.since || editor.panels.problems,
            ..WelcomeAnswer::default()
        };
        let area = Area::new(Id::unique("welcome")).fixed_pos(view.left_top() + vec2(12.0, 12.0));
        area.fade_in(false).show(ctx, |ui| {
            theme::card().inner_margin(12).show(ui, |ui| {
                ui.set_width(WIDTH);
                self.title(ui, &mut answer);
                // In a short window it covers some of the dock.
                let height = ctx.content_rect().bottom() - view.top() - 125.0;
                widgets::scrolled(ui, "welcome", height, |ui| {
                    templates(ui, &mut answer);
                    self.samples(ui, &mut answer);
                    recent_maps(ui, &self.recent, &mut answer);
                });
            });
        });
        answer
    }

    fn title(&self, ui: &mut Ui, answer: &mut WelcomeAnswer) {
        ui.horizontal_top(|ui| {
            let (rect, _) = ui.allocate_exact_size(vec2(42.0, 42.0), Sense::hover());
            if let Some(icon) = &self.thumbnails[0] {
                Image::new(icon).paint_at(ui, rect);
            }
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                ui.label(RichText::new("Welcome to Caldera").size(18.0).color(Color32::WHITE));
                ui.weak("Drag on the ground to begin.");
            });
            answer.closes |=
                widgets::from_right(ui, |ui| widgets::icon_action(ui, Icon::X, "Close the welcome panel"));
        });
    }

    fn samples(&self, ui: &mut Ui, answer: &mut WelcomeAnswer) {
        widgets::section(ui, "Samples");
        widgets::side_by_side(
            ui,
            &Vec::from_iter(SAMPLES.iter().zip(&self.thumbnails[1..])),
            |ui, entry, width| {
                let &(&(sample, name, tip, _), thumbnail) = entry;
                let is_clicked = tile(ui, name, "sample", tip, vec2(width, 0.625 * width), |ui, rect| {
                    if let Some(thumbnail) = thumbnail {
                        Image::new(thumbnail).corner_radius(theme::RADIUS).paint_at(ui, rect);
                    }
                });
                if is_clicked {
                    answer.intent = Some(FileIntent::New(Box::new(Request::OpenSample(sample))));
                }
            },
        );
    }
}

fn templates(ui: &mut Ui, answer: &mut WelcomeAnswer) {
    widgets::section(ui, "New map of 1 km²");
    widgets::side_by_side(ui, &TEMPLATES, |ui, &(template, name, tip), width| {
        let icon = match template {
            Template::Flat => Icon::LandPlot,
            Template::Hills => Icon::Mountain,
            Template::Arena => Icon::Flame,
            Template::Duel => Icon::Swords,
            Template::Sky => Icon::Cloud,
        };
        let is_clicked = tile(ui, name, "template", tip, vec2(width, 38.0), |ui, rect| {
            ui.painter().rect_filled(rect, theme::RADIUS, theme::CONTROL);
            ui.painter().text(
                rect.center(),
                Align2::CENTER_CENTER,
                icon.unicode(),
                theme::icon_font(20.0),
                theme::ACCENT,
            );
        });
        if is_clicked {
            answer.intent =
                NewMap::of(template).request().ok().map(|request| FileIntent::New(Box::new(request)));
        }
    });
    let others = [
        (Command::New, "Other Size…", "Choose the size, the sample spacing and the seed"),
        (
            Command::ImportHeightmap,
            "Heightmap…",
            "Start from real terrain, or from a file that another tool made",
        ),
        (Command::Open, "Open…", "Open an existing map"),
    ];
    answer.command = widgets::button_row(ui, &others);
}

fn recent_maps(ui: &mut Ui, recent: &[PathBuf], answer: &mut WelcomeAnswer) {
    if !recent.is_empty() {
        widgets::section(ui, "Recent");
    }
    ui.spacing_mut().item_spacing.y = 1.0;
    for map in recent {
        let [name, folder] = [Some(&**map), map.parent()]
            .map(|path| path.and_then(|path| path.file_name()).unwrap_or_default());
        let row = widgets::list_row(ui, &name.to_string_lossy(), &folder.to_string_lossy(), false);
        if row.on_hover_text(map.display().to_string()).clicked() {
            answer.intent = Some(FileIntent::Open(map.clone()));
        }
    }
    ui.separator();
    for (command, name) in [(Command::Find, "Find a command"), (Command::Help, "Controls and shortcuts")] {
        if widgets::list_row(ui, name, &keys::shortcut(ui.ctx(), command), false).clicked() {
            answer.command = Some(command);
        }
    }
}

/// A thumbnail with its name under it. Returns whether it was clicked.
fn tile(
    ui: &mut Ui,
    name: &str,
    kind: &str,
    tip: &str,
    size: egui::Vec2,
    paint: impl FnOnce(&Ui, Rect),
) -> bool {
    let (rect, response) = ui.allocate_exact_size(size + vec2(0.0, 18.0), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{name} {kind}")));
    let thumbnail = Rect::from_min_size(rect.min, size);
    let is_highlighted = response.hovered() || response.has_focus();
    paint(ui, thumbnail);
    if is_highlighted {
        ui.painter().rect_stroke(
            thumbnail,
            theme::RADIUS,
            Stroke::new(1.5, theme::ACCENT),
            egui::StrokeKind::Inside,
        );
    }
    ui.painter().text(
        rect.center_bottom(),
        Align2::CENTER_BOTTOM,
        name,
        FontId::proportional(12.0),
        theme::TEXT,
    );
    response.on_hover_text(tip).clicked()
}
