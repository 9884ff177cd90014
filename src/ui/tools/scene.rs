//! The Scene tool's panel: the sun and haze, overlays, the slope limit and bookmarks.

use egui::accesskit::Role;
use egui::{Align2, Color32, Sense, Stroke, TextStyle, Ui, Vec2, WidgetInfo};
use lucide_icons::Icon;
use strum::VariantArray;

use crate::edit::Edit;
use crate::editor::{Command, OverlayKind, ToolContext};
use crate::lava::ShapeLabel;
use crate::ui::commands::Commands;
use crate::ui::widgets::number::NumberField;
use crate::ui::widgets::rename_field::RenameField;
use crate::ui::{keys, theme, widgets};
use crate::world::{Bookmark, Daylight, MapHeader};

const DIAL_RADIUS: f32 = 56.0;
/// Each with its sun's elevation.
const TIMES_OF_DAY: [(f32, &str, &str); 3] = [
    (21.0, "Day", "A low sun"),
    (-2.0, "Dusk", "The sun has just set"),
    (-30.0, "Night", "The moon and stars, with lava as the main light"),
];
const NIGHT_FROM: f32 = -8.0;

pub(crate) fn show(
    ui: &mut Ui,
    cx: &mut ToolContext,
    rename_field: &mut RenameField,
    commands: &mut Commands,
) {
    widgets::section(ui, "Sun and haze");
    let mut daylight = cx.map.contents().environment.daylight;
    ui.vertical_centered(|ui| dial(ui, &mut daylight));
    let mut time =
        TIMES_OF_DAY[[0.0, NIGHT_FROM].iter().filter(|&&limit| daylight.elevation < limit).count()].0;
    if widgets::segmented_control(ui, &mut time, &TIMES_OF_DAY) {
        daylight.elevation = time;
    }
    NumberField::integer("Azimuth", "°", 0.0..=360.0, "The sun's direction, clockwise from north")
        .slider(ui, &mut daylight.azimuth);
    NumberField::integer(
        "Elevation",
        "°",
        Daylight::ELEVATION,
        "The sun's angle above the horizon. Below 0 come dusk and night",
    )
    .slider(ui, &mut daylight.elevation);
    NumberField::factor("Haze", Daylight::HAZE, "How quickly distant terrain fades")
        .slider(ui, &mut daylight.haze);
    NumberField::integer(
        "Exposure",
        " EV",
        Daylight::EXPOSURE,
        "Brightens or darkens all that is lit. Lava keeps its colours",
    )
    .decimals(1)
    .slider(ui, &mut daylight.exposure);
    if daylight != cx.map.contents().environment.daylight {
        cx.map.preview(Some(Edit::Daylight(daylight)));
    }
    bookmarks(ui, cx, rename_field, commands);
    widgets::section(ui, "Overlays");
    for command in OverlayKind::VARIANTS.iter().copied().map(Command::Overlay) {
        let checkbox = ui.checkbox(&mut commands.state(command).is_checked, command.label());
        if checkbox
            .on_hover_text(keys::tip(ui.ctx(), "Show this overlay on the terrain", &[command]))
            .clicked()
        {
            commands.push(command);
        }
    }
    widgets::section(ui, "Play-test");
    slope_limit(ui, cx);
}

pub(crate) fn slope_limit(ui: &mut Ui, cx: &mut ToolContext) {
    let mut degrees = cx.map.contents().header.slope_limit;
    if NumberField::integer(
        "Slope limit",
        "°",
        MapHeader::SLOPE_LIMIT,
        "A character slides off anything steeper",
    )
    .slider(ui, &mut degrees)
    {
        cx.map.preview(Some(Edit::SlopeLimit(degrees)));
    }
}

/// A dial for the sun's direction. It shows the sky from above, with north up and the zenith in the centre.
fn dial(ui: &mut Ui, daylight: &mut Daylight) {
    let (rect, response) =
        ui.allocate_exact_size(Vec2::splat(2.0 * DIAL_RADIUS + 14.0), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Sun dial"));
    if let Some(offset) = response.interact_pointer_pos().map(|pointer| pointer - rect.center()) {
        daylight.azimuth = offset.x.atan2(-offset.y).to_degrees().rem_euclid(360.0).round();
        let elevation = 90.0 * (1.0 - offset.length() / DIAL_RADIUS);
        // At night the dial only turns the sky.
        daylight.elevation = if daylight.elevation < 0.0 {
            daylight.elevation
        } else {
            elevation.round().clamp(Daylight::LOWEST_SUNLIGHT, *Daylight::ELEVATION.end())
        };
    }
    let painter = ui.painter();
    let centre = rect.center();
    let towards = |degrees: f32| Vec2::angled((degrees - 90.0).to_radians());
    painter.circle(centre, DIAL_RADIUS, theme::FIELD, Stroke::new(1.0, theme::HOVER));
    painter.circle_stroke(centre, DIAL_RADIUS / 2.0, Stroke::new(1.0, theme::LINE));
    for (letter, degrees) in [("N", 0.0), ("E", 90.0), ("S", 180.0), ("W", 270.0)] {
        let font = TextStyle::Small.resolve(ui.style());
        painter.text(
            centre + towards(degrees) * (DIAL_RADIUS - 10.0),
            Align2::CENTER_CENTER,
            letter,
            font,
            theme::MUTED,
        );
    }
    let sun = centre + towards(daylight.azimuth) * DIAL_RADIUS * (1.0 - daylight.elevation.max(0.0) / 90.0);
    painter.line_segment([centre, sun], Stroke::new(1.0, theme::ACCENT));
    painter.circle(
        sun,
        6.5,
        if daylight.elevation < 0.0 { theme::FIELD } else { theme::GHOST },
        Stroke::new(1.5, Color32::WHITE),
    );
    response.on_hover_text("Drag the sun: it is low at the rim, and overhead in the middle");
}

fn bookmarks(ui: &mut Ui, cx: &mut ToolContext, rename_field: &mut RenameField, commands: &mut Commands) {
    widgets::section(ui, "Bookmarks");
    let listed = cx.map.contents().environment.bookmarks.clone();
    for bookmark in &listed {
        let name = &bookmark.name;
        let remove = Edit::RemoveBookmark(bookmark.name.clone());
        widgets::from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            if widgets::icon_action(ui, Icon::Trash2, &format!("Delete {name}")) {
                cx.map.apply(remove.clone());
            }
            if widgets::icon_action(ui, Icon::Camera, &format!("Set {name} to this view")) {
                cx.map.apply(Edit::Bookmark(cx.view.bookmark(name.clone())));
            }
            if widgets::icon_action(ui, Icon::Eye, &format!("Go to {name}")) {
                cx.view.go_to(bookmark);
            }
            let is_free = |new: &String| listed.iter().all(|other| other.name != *new || other.name == *name);
            rename_field.field(ui, name, [name, ""], |typed| {
                let name = ShapeLabel::unique_name(&typed, is_free);
                Edit::Together(vec![remove.clone(), Edit::Bookmark(Bookmark { name, ..bookmark.clone() })])
            });
        });
    }
    commands.row(ui, &[(Command::AddBookmark, "Bookmark This View", "It is saved with the map")]);
}
