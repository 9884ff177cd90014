//! Adding and moving the timeline's phases.

use super::{Notice, ToolContext, to_tick};
use crate::edit::{Edit, NewPhase, SetPhase};
use crate::lava::{Kind, PlacedShape, ShapeId};
use crate::world::{ArenaSettings, Contents, Phase};

/// The least time that a drag leaves between a phase and its neighbours.
const GAP_SECONDS: f32 = 0.1;

/// Close in gives its phases these ids, so that it replaces them and no others when it is used again.
fn closing_id(index: usize) -> ShapeId {
    ShapeId::from_hash(format!("close in {index}").as_bytes(), |_| false)
}

fn is_of_closing(phase: &Phase) -> bool {
    (0..ArenaSettings::MAX_PHASES).any(|index| closing_id(index) == phase.id)
}

/// The edits that give Close in's phases these starts. Those that stay keep their names.
pub(super) fn of_closing(starts: &[f32], contents: &Contents) -> Vec<Edit> {
    let phases = &contents.arena.phases;
    let is_spare =
        |phase: &&Phase| is_of_closing(phase) && (0..starts.len()).all(|index| closing_id(index) != phase.id);
    let removed = phases.iter().filter(is_spare).map(|phase| Edit::RemovePhase(phase.id.to_string()));
    let added = starts.iter().enumerate().map(|(index, &start)| {
        let id = closing_id(index);
        let old = phases.iter().find(|phase| phase.id == id);
        let name = old.map_or(format!("Phase {}", index + 1), |phase| phase.name.clone());
        Edit::Phase(NewPhase { name, start, id: Some(id) })
    });
    removed.chain(added).collect()
}

/// Adds a phase, unless one starts at that time.
pub(crate) fn add(seconds: f64, cx: &mut ToolContext) {
    let start = to_tick(seconds) as f32;
    let phases = &cx.map.contents_without_preview().arena.phases;
    if phases.iter().all(|phase| phase.start != start) {
        let mut names = (1..).map(|number| format!("Phase {number}"));
        let name = names.find(|name| phases.iter().all(|phase| phase.name != *name)).unwrap_or_default();
        cx.map.apply(Edit::Phase(NewPhase { name, start, id: None }));
    }
}

/// The shapes that Close in keys: arenas, and the rest of their groups.
fn shore(contents: &Contents) -> impl Iterator<Item = &PlacedShape> {
    let arenas = contents.lava.iter().filter(|placed| placed.shape.kind == Kind::Arena);
    let groups = Vec::from_iter(arenas.filter_map(|placed| placed.label.group));
    contents.lava.iter().filter(move |placed| {
        let is_shore = placed.shape.kind == Kind::Arena
            || placed.label.group.is_some_and(|group| groups.contains(&group));
        is_shore && placed.shape.repeat.is_none()
    })
}

/// Shows a phase at another time. One that Close in made takes its keys along, and so stays between its neighbours.
pub(crate) fn preview_start(id: ShapeId, seconds: f64, cx: &mut ToolContext) {
    let contents = cx.map.contents_without_preview();
    let phases = contents.arena.phases_in_order();
    let Some(index) = phases.iter().position(|phase| phase.id == id) else { return };
    let old = phases[index].start;
    let mut start = seconds.max(0.0) as f32;
    let mut edits = Vec::new();
    if is_of_closing(phases[index]) {
        if shore(contents).any(|placed| placed.label.locked) {
            let cause = "its keys would move with it, and the arena is locked";
            return cx.map.notices.push(Notice::failed("The phase was not moved", cause));
        }
        let next = phases[index + 1..]
            .iter()
            .find(|phase| is_of_closing(phase))
            .map_or(f32::MAX, |phase| phase.start);
        let keys = || {
            shore(contents)
                .flat_map(|placed| placed.shape.tracks())
                .flat_map(|(_, keys)| keys)
                .map(|key| key.0)
        };
        let earliest = keys().filter(|&key| key < old).fold(-GAP_SECONDS, f32::max) + GAP_SECONDS;
        let length = keys().filter(|&key| key < next).fold(old, f32::max) - old;
        start = to_tick(start.min(next - length - GAP_SECONDS).max(earliest).into()) as f32;
        for placed in shore(contents) {
            let mut shape = placed.shape.clone();
            for (channel, _) in placed.shape.tracks() {
                shape.edit_keyframes(channel, |keys| {
                    for key in keys.iter_mut().filter(|key| (old..next).contains(&key.0)) {
                        key.0 = ((key.0 + start - old) * 1000.0).round() / 1000.0;
                    }
                });
            }
            edits.extend((shape != placed.shape).then_some(Edit::SetLava { id: placed.id, shape }));
        }
    }
    edits.insert(0, Edit::SetPhase(SetPhase { phase: id.to_string(), start: Some(start), name: None }));
    cx.map.preview(Edit::together(edits).filter(|_| start != old));
}
