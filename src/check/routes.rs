//! Spawn points that cannot reach each other on foot.

use std::collections::BTreeMap;

use glam::DVec2;

use super::{MapToCheck, Problem, spawns};
use crate::bake::navigation::LazyNavBaker;
use crate::error::Result;
use crate::nav::NavAgent;
use crate::world::MapPart;

/// Only warnings, since some games put their players on islands. Those that are in danger have an error already.
pub(super) fn unreachable_spawns(
    subject: &MapToCheck,
    explorer: &mut LazyNavBaker,
    is_wanted: &mut dyn FnMut() -> bool,
) -> Result<Vec<Problem>> {
    let contents = &subject.contents;
    let numbered = (1_usize..).zip(contents.spawns.list().iter().map(|spawn| spawn.at));
    let (numbers, places): (Vec<usize>, Vec<DVec2>) =
        numbered.filter(|&(_, at)| spawns::danger(at, subject).is_none()).unzip();
    let (source, agent) = (subject.source(), NavAgent::humanoid(contents.header.slope_limit));
    let explored =
        (places.len() > 1).then(|| explorer.bake_as_needed(source, agent, &[], &places, is_wanted));
    let Some(navigation) = explored.transpose()?.flatten() else { return Ok(Vec::new()) };
    let mut groups = BTreeMap::<Option<u32>, Vec<usize>>::new();
    for (index, &place) in places.iter().enumerate() {
        groups.entry(navigation.region_at(place)?).or_default().push(index);
    }
    let warning = |index: usize, trouble: &str| {
        Problem::warning(MapPart::Spawns.file_name(), format!("spawn point {} {trouble}", numbers[index]))
            .at(places[index])
    };
    let stuck = groups.remove(&None).unwrap_or_default().into_iter();
    let stuck = stuck.map(|index| {
        warning(index, "cannot reach the others: it is on steep ground, or too near an obstacle")
    });
    let mut groups = Vec::from_iter(groups.into_values());
    groups.sort_by_key(|group| (std::cmp::Reverse(group.len()), group[0]));
    let apart =
        groups.iter().skip(1).flatten().map(|&index| {
            warning(index, &format!("cannot reach spawn point {} on foot", numbers[groups[0][0]]))
        });
    Ok(stuck.chain(apart).collect())
}
