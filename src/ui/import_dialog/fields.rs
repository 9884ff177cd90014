//! The choices of an import.

use egui::Ui;
use lucide_icons::Icon;

use crate::edit::ImportLand;
use crate::editor::{ImportDraft, WeightMap};
use crate::formats::heightmap::{ByteOrder, Encoding, Kind, MAX_SIDE, Relief, mosaic};
use crate::ui::number::Number;
use crate::ui::{material_menu, widgets};
use crate::world::{Materials, Step};

/// A row whose value is `shown` until the user gives another.
fn given(ui: &mut Ui, number: &Number, shown: f64) -> Option<f64> {
    let mut value = shown;
    widgets::labelled(ui, number.name(), |ui| number.precise_field(ui, &mut value)).then_some(value)
}

/// How the file's bytes are read.
pub(super) fn file(ui: &mut Ui, draft: &mut ImportDraft) {
    let is_raw = Kind::of(&draft.import.file).is_some_and(Kind::is_raw);
    if is_raw {
        let found =
            draft.heightmap().map_or([1024; 2], |heightmap| heightmap.samples().as_uvec2().to_array());
        let size = draft.import.raw_size.map_or(found, Into::into);
        for (axis, name) in ["Samples in a row", "Rows"].into_iter().enumerate() {
            let number = Number::whole(name, "", 2.0..=MAX_SIDE as f32, "A RAW file does not say");
            if let Some(samples) = given(ui, &number, size[axis].into()) {
                draft.set_raw_side(size, axis, samples.round() as u32);
            }
        }
    }
    let (heightmap, import) = (draft.heightmap().cloned(), &mut draft.import);
    if is_raw {
        let mut order = import.byte_order.unwrap_or(ByteOrder::Little);
        let orders = [
            (ByteOrder::Little, "Little-endian", "As Windows tools write"),
            (ByteOrder::Big, "Big-endian", "As Mac tools write"),
        ];
        if widgets::choice(ui, &mut order, &orders) {
            import.byte_order = Some(order);
        }
    }
    if import.encoding.is_some() || heightmap.as_ref().is_some_and(|heightmap| heightmap.is_colour) {
        let choice = |encoding: Encoding, tip| (Some(encoding), encoding.name(), tip);
        let encodings = [
            (None, "Guess", "By the heights that its colours would give"),
            choice(Encoding::Grey, "Brighter is higher"),
            choice(Encoding::TerrainRgb, "As in Mapbox's tiles"),
            choice(Encoding::Terrarium, "As in Mapzen's tiles"),
        ];
        widgets::choice(ui, &mut import.encoding, &encodings);
    }
    if heightmap.is_some_and(|heightmap| heightmap.is_coarse) {
        ui.checkbox(&mut import.smooth, "Smooth the steps")
            .on_hover_text("No height moves by more than half a step");
    }
    if mosaic::place_in_set(&super::name_of(import.file.as_ref())).is_some() {
        ui.checkbox(&mut import.alone, "This tile alone").on_hover_text("Without the rest of its set");
    }
    ui.checkbox(&mut import.flip_y, "Flip north and south")
        .on_hover_text("For a file whose first row is south");
}

/// `step` is that of the map.
pub(super) fn scale(ui: &mut Ui, draft: &mut ImportDraft, step: f64) {
    let Some(heightmap) = draft.heightmap().cloned() else { return };
    widgets::section(ui, "Size");
    let import = &mut draft.import;
    // Without the heights given, which may be out of range.
    let plain = ImportLand { heights: None, level: None, ..import.clone() };
    let (cell, heights) =
        plain.relief(step).map_or((step, (0.0, 1.0)), |relief| (relief.cell.max_element(), relief.heights));
    let range = *Relief::CELL.start() as f32..=*Relief::CELL.end() as f32;
    let number = Number::length("Cell", range, "The metres from one of its samples to the next").decimals(2);
    import.cell = given(ui, &number, cell).or(import.cell);
    let (mut low, mut high) = import.heights.unwrap_or(heights);
    if heightmap.has_own_heights() {
        // Scaled about the file's own zero, so that sea level stays.
        let mut factor = ((high - low) / (heights.1 - heights.0)) as f32;
        if Number::factor("Vertical scale", 0.001..=100.0, "Times the file's own heights")
            .row(ui, &mut factor)
        {
            import.heights = Some((heights.0 * f64::from(factor), heights.1 * f64::from(factor)));
        }
    } else {
        for (name, tip, end) in [
            ("Black", "The height of code 0", &mut low),
            ("White", "The height of the largest code", &mut high),
        ] {
            *end = given(ui, &Number::height(name, tip), *end).unwrap_or(*end);
        }
        import.heights = import.heights.or(((low, high) != heights).then_some(heights)).map(|_| (low, high));
    }
    let mut level = import.level.map(|level| level as f32);
    let number = Number::height("Lowest point", "Moves all of it up or down");
    if number.optional(ui, "Put its lowest point at", &mut level, 0.0) {
        import.level = level.map(f64::from);
    }
}

pub(super) fn place(ui: &mut Ui, draft: &mut ImportDraft, mut step: Step) {
    if draft.is_for_new_map {
        let steps = [
            (Step::Metre, "1 m samples", "For open worlds"),
            (Step::HalfMetre, "0.5 m samples", "Finer, with four times the data"),
        ];
        if widgets::choice(ui, &mut step, &steps) {
            draft.step = Some(step);
        }
        return;
    }
    let import = &mut draft.import;
    for (name, at) in [("West edge", &mut import.at.x), ("South edge", &mut import.at.y)] {
        *at = given(ui, &Number::whole(name, " m", -1e5..=1e5, "Or drag it in the picture"), *at)
            .unwrap_or(*at);
    }
    let range = 0.0..=*ImportLand::FEATHER.end() as f32;
    let number =
        Number::whole("Feather", " m", range, "The width over which it fades into the land round it");
    let feather = import.relief(step.metres()).map_or(0.0, |relief| import.feather(&relief));
    import.feather = given(ui, &number, feather).or(import.feather);
}

/// Returns whether another weight map is wanted.
pub(super) fn paint(ui: &mut Ui, draft: &mut ImportDraft, materials: &Materials) -> bool {
    ui.checkbox(&mut draft.import.auto_paint, "Auto-paint by slope and height")
        .on_hover_text("By the paint rules, under any weight maps");
    let mut number = 0;
    draft.weight_maps.retain_mut(|WeightMap { file, layers }| {
        number += 1;
        let name = super::name_of(file);
        let row = ui.horizontal(|ui| {
            widgets::from_right(ui, |ui| {
                let is_removed =
                    ui.small_button(widgets::icon(Icon::X, 12.0)).on_hover_text("Leave it out").clicked();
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
