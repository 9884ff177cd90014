//! The Land Stamp tool, which places a shape or a heightmap as a landform.

use glam::Vec2;
use lucide_icons::Icon;

use super::shared::{landform_drag, polyline, reroll, resize};
use super::{Drag, Hint, Tool, ToolInfo, ToolMode, hints};
use crate::edit::{Edit, SetLandform, Stamp, TipShape};
use crate::editor::commands::ToolAction;
use crate::editor::{Command, LineStyle, Overlay, ToolContext, landforms};
use crate::world::{Attachment, HeightBlend};

pub(super) const INFO: ToolInfo = ToolInfo {
    search_words: "heightmap crater butte dunes alpha",
    lesson: "Choose a shape on the right, or load a heightmap, and click the ground. Drag its badge to move it later.",
    ..ToolInfo::new("Land Stamp", Icon::Sticker, ToolMode::Landforms, "Places a shape that stays editable.")
};

#[derive(Clone, PartialEq)]
pub(crate) struct StampSettings {
    pub shape: TipShape,
    pub radius: f32,
    pub height: f32,
    pub blend: HeightBlend,
}

pub(crate) struct LandStampTool {
    pub settings: StampSettings,
    pub turn: f32,
    /// The heightmaps that have been loaded.
    pub images: Vec<Attachment>,
    /// Where the pointer was for the last stamp. The next is not previewed on top of it.
    stamped_at: Option<Vec2>,
}

impl Default for LandStampTool {
    fn default() -> Self {
        let settings =
            StampSettings { shape: TipShape::Peak, radius: 120.0, height: 40.0, blend: HeightBlend::Add };
        Self { settings, turn: 0.0, images: Vec::new(), stamped_at: None }
    }
}

impl LandStampTool {
    /// Gives a heightmap to the selected stamp, or else to the next.
    pub fn use_image(&mut self, image: Attachment, cx: &mut ToolContext) {
        self.images.retain(|other| *other != image);
        self.images.push(image.clone());
        match landforms::selected(cx).map(|landform| landform.id) {
            Some(id) => cx.map.apply(Edit::SetLandform(SetLandform {
                shape: Some(TipShape::Image(image)),
                ..SetLandform::of(id)
            })),
            None => self.settings.shape = TipShape::Image(image),
        }
    }

    fn edit(&self, cx: &ToolContext) -> Option<Edit> {
        let StampSettings { shape, radius, height, blend } = self.settings.clone();
        let at = polyline::point_at_pointer(cx)?;
        Some(Edit::Stamp(Stamp {
            name: landforms::fresh_name("Stamp", cx),
            shape,
            at,
            radius,
            height,
            turn: self.turn,
            blend,
            level: None,
            seed: cx.seed,
        }))
    }
}

impl Tool for LandStampTool {
    fn hints(&self, cx: &ToolContext) -> Vec<Hint> {
        landforms::handles::badge_hints(cx)
            .unwrap_or_else(|| hints(&[("Click", "stamp"), ("Ctrl", "+ wheel: radius"), ("R", "reroll")]))
    }

    fn press(&mut self, cx: &mut ToolContext) -> Option<Box<dyn Drag<Self>>> {
        landform_drag::press_badge(cx).or_else(|| {
            cx.map.apply_if_some(self.edit(cx));
            self.stamped_at = cx.view.pointer;
            cx.reroll_seed();
            None
        })
    }

    fn command(&self, command: Command, _cx: &ToolContext) -> Option<ToolAction<Self>> {
        let resizing =
            |steps| ToolAction::<Self>::new(move |tool, _| resize(&mut tool.settings.radius, steps));
        Some(match command {
            Command::Smaller => resizing(-1.0),
            Command::Larger => resizing(1.0),
            Command::Reroll => reroll(),
            // The UI asks for the file.
            Command::LoadStamp => ToolAction::<Self>::new(|_, _| {}),
            _ => return None,
        })
    }

    fn wheel(&mut self, notches: f32, _cx: &mut ToolContext) -> bool {
        resize(&mut self.settings.radius, notches);
        true
    }

    fn preview(&self, cx: &ToolContext) -> Option<Edit> {
        let is_aiming = cx.view.is_idle
            && cx.view.hover.is_some()
            && self.stamped_at.is_none_or(|at| cx.view.has_moved_from(at));
        self.edit(cx).filter(|_| is_aiming && landforms::handles::badge_under_pointer(cx).is_none())
    }

    fn overlay(&self, cx: &ToolContext, overlay: &mut Overlay) {
        landforms::handles::draw_badges(cx, overlay);
        if let Some(Edit::Stamp(stamp)) = self.preview(cx) {
            overlay.draw(LineStyle::BrushEdge, &cx.projector().ring(stamp.at, stamp.radius));
        }
    }
}
