//! The overlays that the renderer draws on the terrain.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use strum::VariantArray;

use crate::edit::{BrushMask, Stroke};
use crate::editor::tools::Tool;
use crate::editor::viewport::{LineStyle, Overlay, OverlayIcon};
use crate::editor::{ToolContext, layers};
use crate::lava::ShapeId;
use crate::math::area::Area;
use crate::view::{OverlayParams, OverlayTexture, ResidentTiles, SnapGrid};
use crate::world::{MaterialKey, Sheet, WorkArea};

#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub(crate) enum OverlayKind {
    Contours,
    Slope,
    Grid,
    Materials,
    Walkable,
}

/// What the one overlay texture shows.
#[derive(PartialEq)]
enum TextureSubject {
    Mask(Box<Stroke>),
    FreeMaterialSlots { limit: usize, sheet: Sheet },
    Conflicts,
    Layer(ShapeId),
}

#[derive(Default)]
pub(crate) struct TerrainOverlays {
    enabled: [bool; OverlayKind::VARIANTS.len()],
    params: OverlayParams,
    /// What the texture was made from.
    source: Option<(TextureSubject, ResidentTiles)>,
}

impl TerrainOverlays {
    pub fn is_on(&self, kind: OverlayKind) -> bool {
        self.enabled[kind as usize]
    }

    pub fn toggle(&mut self, kind: OverlayKind) {
        self.enabled[kind as usize] ^= true;
    }

    pub fn params(&self) -> Option<&OverlayParams> {
        self.params.any_enabled().then_some(&self.params)
    }

    fn subject(&self, tool: &dyn Tool, is_previewing_side: bool, cx: &ToolContext) -> Option<TextureSubject> {
        if self.is_on(OverlayKind::Materials) {
            let limit = cx.map.contents_without_preview().header.material_limit;
            return Some(TextureSubject::FreeMaterialSlots {
                limit,
                sheet: tool.target_sheet(cx).unwrap_or_default(),
            });
        }
        if let Some(layer) = layers::chosen(&cx.map).filter(|_| cx.highlights_layer) {
            return Some(TextureSubject::Layer(layer.id));
        }
        // The hatching would hide the very difference that previewing a side shows.
        if !is_previewing_side && cx.map.committed().tiles().any(|(_, tile)| !tile.conflicts.is_empty()) {
            return Some(TextureSubject::Conflicts);
        }
        Some(TextureSubject::Mask(Box::new(tool.mask(cx)?)))
    }

    /// The `walkable` texture takes the place of any other.
    pub fn refresh(
        &mut self,
        tool: &dyn Tool,
        walkable: Option<Arc<OverlayTexture>>,
        is_previewing_side: bool,
        work_area: Option<WorkArea>,
        cx: &ToolContext,
    ) {
        let terrain = cx.map.committed();
        let subject = if walkable.is_some() { None } else { self.subject(tool, is_previewing_side, cx) };
        let is_current = self.source.as_ref().is_some_and(|(old, tiles)| {
            // During long work, the threads that would make the texture are taken.
            let is_recent = tiles.is_same_as(terrain) || (cx.map.is_busy() && tiles.region == terrain.region);
            Some(old) == subject.as_ref() && is_recent
        });
        if !is_current {
            self.params.texture = match &subject {
                None => walkable,
                Some(TextureSubject::Layer(layer)) => Some(Arc::new(OverlayTexture::from_layer(
                    *layer,
                    &cx.map.contents_without_preview().layers,
                    terrain,
                ))),
                Some(TextureSubject::Conflicts) => Some(Arc::new(OverlayTexture::from_conflicts(terrain))),
                Some(TextureSubject::FreeMaterialSlots { limit, sheet }) => {
                    Some(Arc::new(OverlayTexture::from_free_material_slots(*limit, *sheet, terrain)))
                }
                Some(TextureSubject::Mask(stroke)) => {
                    let mask = BrushMask::from_stroke(stroke, &cx.map.contents_without_preview().materials)
                        .ok()
                        .flatten();
                    mask.map(|mask| Arc::new(OverlayTexture::from_mask(&mask, stroke.sheet, terrain)))
                }
            };
            self.source = subject.map(|subject| (subject, terrain.clone()));
        }
        let origin = terrain.region.south_west();
        self.params.work_area =
            work_area.map(|area| Area { min: area.area().min - origin, max: area.area().max - origin });
        let shows_snap_grid = cx.snap.is_on && cx.tool.info().lays_out;
        self.params.snap_grid = shows_snap_grid.then(|| SnapGrid::new(cx.snap.metres, terrain.region));
        self.params.contours = self.is_on(OverlayKind::Contours);
        self.params.slope = self.is_on(OverlayKind::Slope);
        self.params.grid = self.is_on(OverlayKind::Grid);
    }

    /// Lists the materials of the patch under the pointer, heaviest first, and warns of those that the tool would
    /// evict.
    pub fn draw_patch_materials(&self, tool: &dyn Tool, cx: &ToolContext, overlay: &mut Overlay) {
        const MAX_FRAMED_PATCHES: usize = 40;
        let (Some(hover), Some(pointer)) = (cx.view.hover, cx.view.pointer) else { return };
        let projector = cx.projector();
        let contents = cx.map.contents_without_preview();
        let sheet = tool.target_sheet(cx).unwrap_or_default();
        let names = |keys: Vec<MaterialKey>| {
            Vec::from_iter(keys.into_iter().map(|key| contents.materials.name_of(key))).join(", ")
        };
        let evictions = tool.evictions(cx);
        for &(patch, _) in evictions.iter().take(MAX_FRAMED_PATCHES) {
            overlay.draw(LineStyle::Warning, &projector.patch_border(patch, sheet));
        }
        if !evictions.is_empty() {
            let lost = BTreeSet::from_iter(evictions.iter().map(|eviction| eviction.1));
            overlay.note(OverlayIcon::Warning(format!("Evicts {}", names(Vec::from_iter(lost)))), pointer);
        } else if !self.is_on(OverlayKind::Materials) {
            return;
        }
        let patch = projector.patch_at(hover.truncate());
        let Ok(splat) = cx.map.shown().ground().with_sheet(sheet).splat(patch) else { return };
        let mut planes = Vec::from_iter(splat.planes());
        planes
            .sort_by_cached_key(|(_, weights)| Reverse(weights.iter().copied().map(u32::from).sum::<u32>()));
        let listed = names(planes.iter().map(|plane| plane.0).collect());
        let caption = format!("{} of {}: {listed}", planes.len(), contents.header.material_limit);
        overlay.draw(LineStyle::Outline, &projector.patch_border(patch, sheet));
        overlay.note(OverlayIcon::Caption(caption), pointer);
    }
}
