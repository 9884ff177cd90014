//! Spawn points that cannot reach each other on foot.

use std::collections::BTreeMap;

use glam::DVec2;

use super::{Problem, Subject, spawns};
use crate::bake::navigation::Explorer;
use crate::error::Result;
use crate::nav::Agent;
use crate::world::Part;

/// Only warnings, since some games put their players on islands. Those that are in danger have an error already.
pub(super) fn cut_off_spawns(
    subject: &Subject,
    explorer: &mut Explorer,
    is_wanted: &mut dyn FnMut() -> bool,
) -> Result<Vec<Problem>> {
    let contents = &subject.contents;
    let numbered = (1_usize..).zip(contents.spawns.list().iter().map(|spawn| spawn.at));
    let (numbers, places): (Vec<usize>, Vec<DVec2>) =
        numbered.filter(|&(_, at)| spawns::danger(at, subject).is_none()).unzip();
    let (source, agent) = (subject.source(), Agent::usual(contents.header.slope_limit));
    let explored = (places.len() > 1).then(|| explorer.explore(source, agent, &[], &places, is_wanted));
    let Some(navigation) = explored.transpose()?.flatten() else { return Ok(Vec::new()) };
    let mut groups = BTreeMap::<Option<u32>, Vec<usize>>::new();
    for (index, &place) in places.iter().enumerate() {
        groups.entry(navigation.region_at(place)?).or_default().push(index);
    }
    let warning = |index: usize, trouble: &str| {
        Problem::warning(Part::Spawns.name(), format!("spawn point {} {trouble}", numbers[index]))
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
