//! The import dialog's settings.

use clap::ValueEnum;
use egui::{ComboBox, Ui};
use lucide_icons::Icon;

use crate::edit::ImportLand;
use crate::editor::{ImportPreview, WeightMap};
use crate::formats::heightmap::{Encoding, ScaledHeightmap, mosaic};
use crate::formats::raster::{ByteOrder, MAX_SIDE, Unit};
use crate::ui::theme::ROW;
use crate::ui::widgets::number::NumberField;
use crate::ui::widgets::{self, elide, material_menu};
use crate::world::{Materials, SampleStep};

const AUTOMATIC: &str = "Automatic";

/// A numeric row that displays `shown`. Returns the new value if the user edits it.
fn number_row(ui: &mut Ui, number: &NumberField, shown: f64) -> Option<f64> {
    let mut value = shown;
    widgets::labelled(ui, number.name(), |ui| number.precise_field(ui, &mut value)).then_some(value)
}

/// A drop-down row that displays `shown`. Returns the item if the user picks a different one.
fn menu<T>(
    ui: &mut Ui,
    [name, tip]: [&str; 2],
    shown: &str,
    items: impl Iterator<Item = (T, String)>,
) -> Option<T> {
    const WIDTH: f32 = 170.0;
    let mut picked = None;
    widgets::labelled(ui, name, |ui| {
        let menu = ComboBox::from_id_salt(name).width(WIDTH).truncate().selected_text(shown);
        let listed = ui.allocate_ui(egui::vec2(WIDTH, ROW), |ui| {
            menu.show_ui(ui, |ui| {
                for (item, text) in items {
                    let is_shown = text == shown;
                    let entry = elide::menu_item(ui, &text, |ui, label| ui.selectable_label(is_shown, label));
                    if entry.clicked() && !is_shown {
                        picked = Some(item);
                    }
                }
            })
        });
        listed
            .inner
            .response
            .accessible_name(format!("{name} menu"))
            .on_hover_text(format!("{shown}\n{tip}"));
    });
    picked
}

/// The settings for decoding the file.
pub(super) fn file(ui: &mut Ui, draft: &mut ImportPreview) {
    let is_raw = draft.raw_layouts.is_some();
    if is_raw {
        let found =
            draft.heightmap().map_or([1024; 2], |heightmap| heightmap.samples().as_uvec2().to_array());
        let size = draft.import.raw_size.map_or(found, Into::into);
        let layouts =
            Vec::from_iter(
                draft.raw_layouts.iter().flatten().map(|layout| {
                    (layout.size.as_uvec2().to_array(), layout.to_string().replace('x', " × "))
                }),
            );
        let is_read = draft.heightmap().is_some();
        let shown = layouts
            .iter()
            .find(|(layout_size, _)| is_read && *layout_size == size)
            .map_or("Choose…", |(_, text)| text);
        let label_and_tip =
            ["Size", "Sizes that match the file's length, the likeliest for each bit depth first"];
        if let Some(size) = menu(ui, label_and_tip, shown, layouts.iter().cloned()) {
            draft.import.raw_size = Some(size.into());
        }
        for (axis, name) in ["Samples per row", "Rows"].into_iter().enumerate() {
            let number = NumberField::integer(
                name,
                "",
                2.0..=MAX_SIDE as f32,
                "A RAW file has no header to give its size",
            );
            if let Some(samples) = number_row(ui, &number, size[axis].into()) {
                draft.set_raw_side(size, axis, samples.round() as u32);
            }
        }
    }
    let heightmap = draft.heightmap().cloned();
    let import = &mut draft.import;
    if draft.bands.len() > 1 {
        let bands = draft.bands.iter().map(|band| (Some(band.clone()), band.clone()));
        let items = [(None, AUTOMATIC.into())].into_iter().chain(bands);
        let shown = import.band.clone().unwrap_or(AUTOMATIC.into());
        if let Some(band) = menu(ui, ["Band", "The band or channel that holds its heights"], &shown, items) {
            // What was set for one band does not suit another.
            import.band = band;
            import.encoding = None;
            import.no_data = None;
            import.heights = None;
            import.vertical_unit = None;
        }
    }
    let known = import.byte_order.or(heightmap.as_ref().and_then(|heightmap| heightmap.assumed_order()));
    if let Some(mut order) = known.or(is_raw.then_some(ByteOrder::Little)) {
        let orders = [
            (ByteOrder::Little, "Little-endian", "As Windows tools write"),
            (ByteOrder::Big, "Big-endian", "As Mac tools write"),
        ];
        if widgets::segmented_control(ui, &mut order, &orders) {
            import.byte_order = Some(order);
        }
    }
    if import.encoding.is_some() || heightmap.as_ref().is_some_and(|heightmap| heightmap.is_colour) {
        let choice = |encoding: Encoding, tip| (Some(encoding), encoding.name(), tip);
        let encodings = [
            (None, "Auto", "Detect the encoding from the heights that it would give"),
            choice(Encoding::Grey, "Brighter is higher"),
            choice(Encoding::TerrainRgb, "As in Mapbox's tiles"),
            choice(Encoding::Terrarium, "As in Mapzen's tiles"),
        ];
        widgets::segmented_control(ui, &mut import.encoding, &encodings);
    }
    let likely_no_data = heightmap.as_ref().and_then(|heightmap| heightmap.likely_no_data);
    if let Some(code) = import.no_data.or(likely_no_data.map(f64::from)) {
        let mut is_no_data = import.no_data.is_some();
        ui.checkbox(&mut is_no_data, format!("Treat {} as no data", code as f32))
            .on_hover_text("Fill those samples from the terrain around them");
        import.no_data = is_no_data.then_some(code);
    }
    if heightmap.is_some_and(|heightmap| heightmap.is_8_bit) {
        ui.checkbox(&mut import.smooth, "Smooth 8-bit banding")
            .on_hover_text("No height moves by more than half a grey level");
    }
    if mosaic::parse_tile_name(&super::name_of(import.file.as_ref())).is_some() {
        ui.checkbox(&mut import.alone, "This tile only")
            .on_hover_text("Ignore the other files of its tiled set");
    }
    ui.checkbox(&mut import.flip_y, "Flip north and south")
        .on_hover_text("For a file whose first row is south");
}

/// The settings for horizontal and vertical scale. `step` is the map's sample spacing.
pub(super) fn scale(ui: &mut Ui, draft: &mut ImportPreview, step: f64) {
    let Some(heightmap) = draft.heightmap().cloned() else { return };
    widgets::section(ui, "Size");
    let import = &mut draft.import;
    // Leave out the user's heights, which may be out of range.
    let unscaled = ImportLand { heights: None, level: None, ..import.clone() };
    let found =
        unscaled.scaled_heightmap(step).map(|scaled| (scaled.cell_size.max_element(), scaled.heights));
    let (cell, assumed) =
        found.unwrap_or((import.cell.or(heightmap.cell_size()).unwrap_or(step), (0.0, 1.0)));
    let range =
        *ScaledHeightmap::CELL_SIZE_RANGE.start() as f32..=*ScaledHeightmap::CELL_SIZE_RANGE.end() as f32;
    let number =
        NumberField::length("Cell size", range, "The distance between the file's samples").decimals(2);
    import.cell = number_row(ui, &number, cell).or(import.cell);

    let native_unit = match heightmap.unit() {
        Some(unit) => unit.name(),
        None if heightmap.native_range(None).is_some() => "As in the file",
        None => "Black to white",
    };
    let others = Unit::value_variants().iter().filter(|&&unit| Some(unit) != heightmap.unit());
    let units =
        [(None, native_unit.into())].into_iter().chain(others.map(|&unit| (Some(unit), unit.name().into())));
    let shown = import.vertical_unit.map_or(native_unit, Unit::name);
    if let Some(unit) = menu(ui, ["Vertical unit", "What its heights are measured in"], shown, units) {
        import.vertical_unit = unit;
        import.heights = None;
    }
    let native = heightmap.native_range(import.vertical_unit);
    let before = import.heights.or(native).unwrap_or(assumed);
    let (mut low, mut high) = before;
    let ends = match native {
        Some(_) => [
            ("Lowest", "Stretches it so that its lowest point is here"),
            ("Highest", "Stretches it so that its highest point is here"),
        ],
        None => [("Black", "The height of a black pixel"), ("White", "The height of a white pixel")],
    };
    for ((name, tip), end) in ends.into_iter().zip([&mut low, &mut high]) {
        *end = number_row(ui, &NumberField::height(name, tip), *end).unwrap_or(*end);
    }
    if let Some((lowest, highest)) = native
        && lowest < highest
    {
        // Scale about the file's own zero, so that sea level does not move.
        let mut factor = ((high - low) / (highest - lowest)) as f32;
        if NumberField::factor("Vertical scale", 0.001..=100.0, "Multiplies the file's heights")
            .row(ui, &mut factor)
        {
            low = lowest * f64::from(factor);
            high = highest * f64::from(factor);
        }
    }
    if (low, high) != before {
        import.heights = Some((low, high));
    }
    let mut level = import.level.map(|level| level as f32);
    let number = NumberField::height("Lowest point", "Moves all of it up or down");
    if number.optional(ui, "Put its lowest point at", &mut level, 0.0) {
        import.level = level.map(f64::from);
    }
}

pub(super) fn placement(ui: &mut Ui, draft: &mut ImportPreview, mut step: SampleStep) {
    if draft.is_for_new_map {
        let steps = [
            (SampleStep::Metre, "1 m samples", "For open worlds"),
            (SampleStep::HalfMetre, "0.5 m samples", "Finer, with four times the data"),
        ];
        if widgets::segmented_control(ui, &mut step, &steps) {
            draft.step = Some(step);
        }
        return;
    }
    let import = &mut draft.import;
    for (name, at) in [("West edge", &mut import.at.x), ("South edge", &mut import.at.y)] {
        *at = number_row(ui, &NumberField::integer(name, " m", -1e5..=1e5, "Or drag it in the preview"), *at)
            .unwrap_or(*at);
    }
    let range = 0.0..=*ImportLand::FEATHER.end() as f32;
    let number = NumberField::integer(
        "Feather",
        " m",
        range,
        "The width over which it blends into the surrounding terrain",
    );
    let feather = import.scaled_heightmap(step.metres()).map_or(0.0, |scaled| import.feather(&scaled));
    import.feather = number_row(ui, &number, feather).or(import.feather);
}

/// The paint settings. Returns whether the user asked to add weight maps.
pub(super) fn paint(ui: &mut Ui, draft: &mut ImportPreview, materials: &Materials) -> bool {
    ui.checkbox(&mut draft.import.auto_paint, "Auto-paint by slope and height")
        .on_hover_text("Apply the paint rules, underneath any weight maps");
    let mut number = 0;
    draft.weight_maps.retain_mut(|WeightMap { file, layers }| {
        number += 1;
        let name = super::name_of(file);
        let row = ui.horizontal(|ui| {
            widgets::from_right(ui, |ui| {
                let is_removed = ui
                    .small_button(widgets::icon(Icon::X, 12.0))
                    .on_hover_text("Remove this weight map")
                    .clicked();
                if let Some(Ok([Some(only)])) = layers.as_mut().map(|layers| layers.as_deref_mut()) {
                    material_menu::show(ui, &format!("Weight map {number}"), only, materials);
                }
                let left = egui::Layout::left_to_right(egui::Align::Center);
                ui.with_layout(left, |ui| ui.add(egui::Label::new(name).truncate()));
                is_removed
            })
        });
        let channels = layers.iter_mut().flatten().filter(|layers| layers.len() > 1).flatten();
        for (key, channel) in channels.zip(["Red", "Green", "Blue", "Alpha"]) {
            ui.push_id(number, |ui| {
                material_menu::optional(ui, [channel, "Paint with this channel"], key, materials)
            });
        }
        !row.inner
    });
    ui.button("Add Weight Maps…")
        .on_hover_text("Masks, or images with a material in each channel. Or drop them here")
        .clicked()
}
