//! The Fairness tool, which shows on the ground what each player has of one measure.

use std::sync::Arc;

use glam::Vec2;
use lucide_icons::Icon;

use super::framework::{ToolInfo, ToolMode};
use super::{Hint, Tool, hints};
use crate::check::fairness::{Comparison, Fairness};
use crate::editor::ToolContext;
use crate::editor::viewport::{LineStyle, Overlay, OverlayIcon, subdivided};

pub(super) const INFO: ToolInfo = ToolInfo {
    search_words: "balance lopsided even compare players cover",
    lesson: "Click a measure on the right, to see what each player has of it. Red marks who is behind, and where.",
    ..ToolInfo::new("Fairness", Icon::Scale, ToolMode::Objects, "Compares what each player has.")
};

/// From a spawn point's badge to its figure, in points.
const FIGURE_OFFSET: Vec2 = Vec2::new(0.0, -28.0);
const MAX_SPOTS: usize = 3000;
/// For one name that breaks the symmetry.
const MAX_RINGS: usize = 30;
const MAX_CAPTION_CHARS: usize = 14;
/// A caption is left out if another one is nearer than this, in points.
const CAPTION_ROOM: Vec2 = Vec2::new(110.0, 22.0);
/// The radius of the ring round a missing or an odd copy, in metres.
const RING_METRES: f32 = 1.6;

#[derive(Default)]
pub(crate) struct FairnessTool {
    pub report: Option<Arc<Fairness>>,
    /// The name of the comparison that was clicked.
    pub chosen: Option<String>,
}

impl FairnessTool {
    /// The chosen comparison, or else the first that is uneven, or else the first.
    pub fn shown(&self) -> Option<&Comparison> {
        let all = &self.report.as_ref()?.comparisons;
        let chosen = all.iter().find(|comparison| Some(&comparison.name) == self.chosen.as_ref());
        chosen.or(all.iter().find(|comparison| !comparison.is_fair())).or(all.first())
    }
}

impl Tool for FairnessTool {
    fn hints(&self, _cx: &ToolContext) -> Vec<Hint> {
        hints(&[("Drag", "orbit")])
    }

    fn uses_pointer(&self, _cx: &ToolContext) -> bool {
        false
    }

    fn overlay(&self, cx: &ToolContext, overlay: &mut Overlay) {
        let (Some(report), Some(comparison)) = (&self.report, self.shown()) else { return };
        let projector = cx.projector();
        let spots = comparison.spots.iter().step_by(comparison.spots.len().div_ceil(MAX_SPOTS).max(1));
        let spots = spots.filter_map(|&spot| Some((OverlayIcon::Spot, projector.ground_to_screen(spot)?)));
        // They go under the markers.
        overlay.icons.splice(..0, spots);
        for (player, (&at, &value)) in report.players.iter().zip(&comparison.values).enumerate() {
            let is_behind = comparison.is_behind(player);
            let style = if is_behind { LineStyle::Warning } else { LineStyle::Outline };
            if let Some(route) = comparison.routes.get(player) {
                overlay.draw(
                    if is_behind { style } else { LineStyle::HoveredOutline },
                    &projector.line(subdivided(route), None),
                );
            } else if comparison.is_of_nearby_ground() {
                overlay.draw(style, &projector.ring(at, report.nearby as f32));
            }
            let figure = if is_behind { OverlayIcon::Warning } else { OverlayIcon::Caption };
            overlay.icon(
                figure(comparison.format(value)),
                projector.ground_to_screen(at).map(|badge| badge + FIGURE_OFFSET),
            );
        }
        let badges = report.players.iter().filter_map(|&at| projector.ground_to_screen(at));
        let mut taken = Vec::from_iter(badges.map(|badge| badge + FIGURE_OFFSET));
        for missing in &report.missing_copies {
            let name = match missing.name.char_indices().nth(MAX_CAPTION_CHARS) {
                Some((end, _)) => format!("{}…", &missing.name[..end]),
                None => missing.name.clone(),
            };
            for (places, word) in [(&missing.at, "odd"), (&missing.vacant, "no")] {
                for &place in places.iter().take(MAX_RINGS) {
                    overlay.draw(LineStyle::Warning, &projector.ring(place, RING_METRES));
                    let has_room =
                        |at: &Vec2| taken.iter().all(|other| (other - at).abs().cmpge(CAPTION_ROOM).any());
                    let under = projector
                        .ground_to_screen(place)
                        .map(|middle| middle - FIGURE_OFFSET)
                        .filter(has_room);
                    overlay
                        .icons
                        .splice(..0, under.map(|at| (OverlayIcon::Caption(format!("{word} {name}")), at)));
                    taken.extend(under);
                }
            }
        }
    }

    fn reset(&mut self, _cx: &ToolContext) {
        *self = Self::default();
    }
}
