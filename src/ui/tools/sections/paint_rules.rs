//! The map's list of rules for auto-paint.

use egui::Ui;
use lucide_icons::Icon;

use super::mask;
use crate::edit::Edit;
use crate::editor::OpenMap;
use crate::ui::theme;
use crate::ui::widgets::{self, material_menu};
use crate::world::{AutoPaintRule, AutoPaintRules, MaterialKey, Materials, TerrainFilter, ValueRange};

type RulesPreset = fn() -> AutoPaintRules;

const PRESETS: [(RulesPreset, &str, &str); 3] = [
    (AutoPaintRules::alpine, "Alpine", "Replace the list: grass, rock and snow"),
    (AutoPaintRules::desert, "Desert", "Replace the list: sand, dirt and rock"),
    (AutoPaintRules::volcanic, "Volcanic", "Replace the list: ash, basalt and rock"),
];

#[derive(Default)]
pub(crate) struct RulesPanel {
    open: Option<usize>,
}

impl RulesPanel {
    pub fn show(&mut self, ui: &mut Ui, map: &mut OpenMap) {
        widgets::section(ui, "Paint rules");
        let before = map.contents().rules.clone();
        let materials = map.contents().materials.clone();
        let mut rules = before.0.clone();
        ui.weak("Each paints over those above it.");
        for (index, rule) in before.0.iter().enumerate() {
            let is_open = self.open == Some(index);
            let name = format!("{}  {}", index + 1, rule.material);
            let summary = mask::summary(rule.terrain_filter());
            let row = widgets::list_row(ui, &name, &summary, is_open);
            if row.on_hover_text(format!("{}: {summary}\nClick to edit this rule", rule.material)).clicked() {
                self.open = if is_open { None } else { Some(index) };
            }
            ui.add_space(-4.0);
            if is_open {
                ui.push_id(index, |ui| self.rule(ui, index, &mut rules, &materials));
                ui.add_space(theme::GAP / 2.0);
            }
        }
        ui.add_space(4.0);
        let add = [((), "Add Rule", "It paints over the others")];
        if ui
            .add_enabled_ui(rules.len() < AutoPaintRules::MAX, |ui| widgets::button_row(ui, &add))
            .inner
            .is_some()
        {
            self.open = Some(rules.len());
            let steep = TerrainFilter { slope: Some(ValueRange((30.0, 90.0))), ..TerrainFilter::NONE };
            rules.push(AutoPaintRule::new(materials.name_of(MaterialKey::ROCK), steep));
        }
        ui.weak("Or start from a preset:");
        if let Some(preset) = widgets::button_row(ui, &PRESETS) {
            rules = preset().0;
            self.open = None;
        }
        if rules != before.0 {
            map.preview(Some(Edit::Rules(AutoPaintRules(rules))));
        }
    }

    fn rule(&mut self, ui: &mut Ui, index: usize, rules: &mut Vec<AutoPaintRule>, materials: &Materials) {
        let mut key = materials.named(&rules[index].material).map_or(MaterialKey::GRASS, |named| named.key);
        let mut filter = rules[index].terrain_filter();
        let mut destination = index;
        let mut is_deleted = false;
        let mut is_changed = false;
        ui.add_space(2.0);
        ui.horizontal(|ui| {
            is_changed = material_menu::show(ui, "Rule's material", &mut key, materials);
            widgets::from_right(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                is_deleted = widgets::icon_action(ui, Icon::Trash2, "Delete the rule");
                if widgets::icon_action(ui, Icon::ChevronDown, "Move the rule down") {
                    destination += 1;
                }
                if widgets::icon_action(ui, Icon::ChevronUp, "Move the rule up") {
                    destination = destination.saturating_sub(1);
                }
            });
        });
        mask::show(ui, &mut filter, mask::STEEP);
        mask::softness(ui, &mut filter);
        if is_changed || filter != rules[index].terrain_filter() {
            rules[index] = AutoPaintRule::new(materials.name_of(key), filter);
        }
        if is_deleted {
            rules.remove(index);
            self.open = None;
        } else if destination != index && destination < rules.len() {
            rules.swap(index, destination);
            self.open = Some(destination);
        }
    }
}
