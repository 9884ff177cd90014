//! What the status bar says: what the mouse does now, and what lies under it.

use super::input::PointerState;
use super::tools::{CANCEL, DraftStatus, Hint, hints};
use super::{Editor, ToolId};
use crate::world::{Sheet, TerrainColumn, TileCoord};

impl Editor {
    pub fn hints(&self) -> Vec<Hint> {
        let cx = &self.context;
        if self.panels.world_map {
            return hints(&[
                ("Click", "go there"),
                ("Drag", "pan"),
                ("Wheel", "zoom"),
                ("Shift", "+ drag: work area"),
                ("Esc", "close"),
            ]);
        }
        if let Some(play) = &self.play {
            return play.hints();
        }
        match self.pointer {
            PointerState::Tool(id) => self.tools.slot(id).drag_hints(cx),
            PointerState::Eyedropper if cx.tool == ToolId::Paint => {
                hints(&[("Click", "pick a material"), CANCEL])
            }
            PointerState::Eyedropper => hints(&[("Click", "pick a height"), CANCEL]),
            PointerState::PlaceSymmetryCentre => hints(&[("Click", "place the centre of symmetry"), CANCEL]),
            PointerState::Look => hints(&[
                ("WASD", "fly"),
                ("Q E", "down, up"),
                ("Wheel", &format!("speed ×{:.2}", cx.view.controller.speed)),
            ]),
            PointerState::Orbit { .. } => hints(&[("Drag", "orbit")]),
            PointerState::Pan { .. } => hints(&[("Drag", "pan")]),
            PointerState::Idle if cx.view.modifiers.alt => hints(&[("Drag", "orbit")]),
            PointerState::Idle if cx.view.modifiers.space => hints(&[("Drag", "pan")]),
            PointerState::Idle | PointerState::Lead => {
                let camera = hints(&[("Alt", "orbit"), ("Right", "look"), ("Space", "pan")]);
                [self.tools.active(cx).hints(cx), camera].concat()
            }
        }
    }

    pub fn draft_status(&self) -> Option<DraftStatus> {
        self.tools.active(&self.context).draft_status(&self.context)
    }

    /// The position, height, slope and materials under the pointer, or under the character.
    pub fn readout(&self) -> Option<Vec<String>> {
        let cx = &self.context;
        let position = match &self.play {
            Some(play) => play.feet(),
            None => cx.view.hover?,
        };
        let point = position.truncate();
        let coordinates = format!("{:.1}, {:.1} m", point.x, point.y);
        if self.play.as_ref().is_some_and(|play| !play.is_on_ground()) {
            return Some(vec![coordinates, format!("height {:.2} m", position.z)]);
        }
        if cx.map.shown().tile_error(TileCoord::containing(point)).is_some() {
            return Some(vec![coordinates, "damaged tile".into()]);
        }
        let sheet = cx.projector().nearest_sheet(position);
        let ground = cx.map.shown().ground().with_sheet(sheet);
        match ground.column(point).ok()? {
            TerrainColumn { is_land: false, .. } => return Some(vec![coordinates, "no land".into()]),
            TerrainColumn { is_hole: true, .. } => return Some(vec![coordinates, "hole".into()]),
            _ => {}
        }
        let materials = &cx.map.contents().materials;
        let percentage =
            |(material, weight)| format!("{} {:.0}%", materials.name_of(material), f32::from(weight) / 2.55);
        let weights: Vec<String> = ground.splat_weights(point).ok()?.into_iter().map(percentage).collect();
        let name = if sheet == Sheet::Ground { "height" } else { "underside" };
        Some(vec![
            coordinates,
            format!("{name} {:.2} m", ground.height(point).ok()?),
            format!("slope {:.0}°", ground.slope(point).ok()?),
            weights.join(", "),
        ])
    }
}
