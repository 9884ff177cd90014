//! The selected material's parameters, and the map's limit on materials per patch.

use egui::Ui;

use crate::edit::{Edit, SetMaterial};
use crate::editor::OpenMap;
use crate::ui::theme::ROW;
use crate::ui::widgets;
use crate::ui::widgets::colour_picker::{ColourPicker, to_color32};
use crate::ui::widgets::number::NumberField;
use crate::ui::widgets::rename_field::RenameField;
use crate::world::{MAX_PATCH_MATERIALS, Material, MaterialParams, NormalMapConvention};

const CONVENTIONS: [(NormalMapConvention, &str, &str); 2] = [
    (NormalMapConvention::OpenGl, "OpenGL", "Green points up (Y+) in the normal map"),
    (NormalMapConvention::DirectX, "DirectX", "Green points down (Y−). Try it if bumps look like dents"),
];

#[derive(Default)]
pub(crate) struct MaterialPanel {
    picker: ColourPicker,
    shows_picker: bool,
    /// How many materials the map had in the last frame.
    material_count: Option<usize>,
}

impl MaterialPanel {
    /// These are set once, so they stay folded away until a material is imported.
    pub fn foldout(
        &mut self,
        ui: &mut Ui,
        material: &Material,
        map: &mut OpenMap,
        rename_field: &mut RenameField,
    ) {
        let count = map.contents().materials.list().len();
        let is_new = self.material_count.replace(count).is_none_or(|before| count > before)
            && material.images.is_some();
        let foldout = egui::CollapsingHeader::new("Material settings").open(is_new.then_some(true));
        let shown = foldout.show_unindented(ui, |ui| self.show(ui, material, map, rename_field));
        shown
            .header_response
            .on_hover_text("The chosen material's scale, tint and blending, and the material limit");
    }

    fn show(&mut self, ui: &mut Ui, material: &Material, map: &mut OpenMap, rename_field: &mut RenameField) {
        let unchanged = SetMaterial { material: material.name.clone(), ..SetMaterial::default() };
        let mut changes = unchanged.clone();
        let mut params = material.finish;
        if material.images.is_some() {
            let rename = |name| Edit::SetMaterial(SetMaterial { name: Some(name), ..unchanged.clone() });
            rename_field.field(ui, &material.key.to_string(), [&material.name, ""], rename);
        }
        let scale =
            NumberField::length("Scale", MaterialParams::SCALE, "The texture's tiling size").decimals(2);
        changes.scale = scale.slider(ui, &mut params.scale).then_some(params.scale);
        let sharpness = NumberField::percent(
            "Blend sharpness",
            0.0..=1.0,
            "From a soft blend with other materials to a crisp edge",
        );
        changes.sharpness = sharpness.slider(ui, &mut params.sharpness).then_some(params.sharpness);
        widgets::labelled(ui, "Tint", |ui| {
            let well = egui::Button::new("").fill(to_color32(params.tint));
            let well = ui.add_sized([40.0, ROW], well).accessible_name("Tint picker");
            self.shows_picker ^=
                well.on_hover_text("Pick a tint. White leaves the texture unchanged").clicked();
            self.picker.hex_field(ui, "Tint", &mut params.tint);
        });
        if self.shows_picker {
            self.picker.show(ui, &mut params.tint, egui::vec2(ui.available_width(), 110.0));
        }
        changes.tint = (params.tint != material.finish.tint).then_some(params.tint);
        if let Some(images) = &material.images
            && images.normal.is_some()
        {
            let mut normals = images.normals;
            changes.normals = widgets::segmented_control(ui, &mut normals, &CONVENTIONS).then_some(normals);
        }
        if changes != unchanged {
            map.preview(Some(Edit::SetMaterial(changes)));
        }
        limit_controls(ui, material, map);
    }
}

fn limit_controls(ui: &mut Ui, material: &Material, map: &mut OpenMap) {
    let mut protected = material.protected;
    let limit = map.contents().header.material_limit;
    let tip = format!(
        "A 32 m patch holds {limit} materials. One more evicts the least used; protected ones go last."
    );
    ui.scope(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        let label = format!("Protect {}", material.name);
        if ui.checkbox(&mut protected, &label).on_hover_text(format!("{label}\n{tip}")).changed() {
            map.apply(Edit::Protect { material: material.name.clone(), protected });
        }
    });
    widgets::labelled(ui, &format!("{limit} materials per patch"), |ui| {
        let tip =
            "Layers past the fourth are drawn additively, which costs more. Only Undo lowers the limit again";
        if limit < MAX_PATCH_MATERIALS
            && ui.button(format!("Allow {MAX_PATCH_MATERIALS}")).on_hover_text(tip).clicked()
        {
            map.apply(Edit::MaterialLimit(MAX_PATCH_MATERIALS));
        }
    });
    let remove = [((), "Remove Material", "Remove it from the map, and replace it with grass")];
    if material.images.is_some() && widgets::button_row(ui, &remove).is_some() {
        map.apply(Edit::RemoveMaterial(material.name.clone()));
    }
}
