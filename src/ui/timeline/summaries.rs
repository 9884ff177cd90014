//! A track for each animated shape, while none is selected.

use std::collections::HashSet;

use egui::{Stroke, Ui, pos2};

use super::TimeAxis;
use super::tracks::{ShownKey, TrackList, diamond, draw_repeats, track_row};
use crate::editor::{ToolContext, outliner, shapes};
use crate::lava::PlacedShape;
use crate::ui::theme;

/// Only so many animated shapes are summarised, the topmost.
const MAX_SHAPES: usize = 300;

pub(super) fn show(ui: &mut Ui, axis: TimeAxis, list: &mut TrackList, cx: &mut ToolContext) {
    let mut animated = cx.map.contents().clone();
    let is_animated = |placed: &&PlacedShape| placed.shape.event_times().next().is_some();
    let ids = HashSet::<_>::from_iter(
        animated.lava.iter().rev().filter(is_animated).take(MAX_SHAPES).map(|placed| placed.id),
    );
    animated.lava = animated.lava.filtered(|placed| ids.contains(&placed.id)).into();
    if ids.is_empty() && animated.pours.list().is_empty() {
        ui.add_space(theme::GAP);
        let advice = "Nothing is animated yet. Select a shape, then press Close in or Spread, \
            or turn on Auto key and drag its handles.";
        ui.horizontal_top(|ui| {
            // Start clear of the playhead at time zero.
            ui.add_space(axis.span.min + 2.0 * theme::GAP - ui.cursor().left());
            ui.add(egui::Label::new(egui::RichText::new(advice).weak()).wrap());
        });
    }
    for row in outliner::shape_rows(&animated) {
        let response = ui.push_id(row.top(), |ui| track_row(ui, &row.name)).inner;
        let painter = ui.painter_at(response.rect);
        let y = response.rect.center().y;
        // Its symmetry copies have the same keys.
        let members = Vec::from_iter(
            row.ids[..row.ids.len() / row.copies].iter().filter_map(|&id| animated.lava.get(id)),
        );
        let times = Vec::from_iter(members.iter().flat_map(|placed| placed.shape.event_times()));
        let [first, last] =
            [f32::min, f32::max].map(|pick| times.iter().copied().reduce(pick).unwrap_or(0.0));
        painter.hline(axis.x(first)..=axis.x(last), y, Stroke::new(3.0, theme::HOVER));
        draw_repeats(&painter, axis, members.first().and_then(|placed| placed.shape.repeat), &times);
        for &seconds in &times {
            diamond(&painter, pos2(axis.x(seconds), y), 4.5, theme::MUTED);
        }
        for (channel, keys) in members.iter().flat_map(|placed| placed.shape.tracks()) {
            list.keys.extend(keys.iter().map(|key| ShownKey {
                at: pos2(axis.x(key.0), y),
                key: (channel, key.0),
                shape: Some(row.top()),
            }));
        }
        list.offer_box(ui, &response);
        if response
            .on_hover_text_at_pointer("Click to select the shape and edit its keys, or drag a box round some")
            .clicked()
        {
            shapes::select(cx, &[row.top()]);
        }
    }
}
