//! Reports spawn points that cannot reach each other on foot.

use std::collections::BTreeMap;

use glam::DVec2;

use super::inputs::MapToCheck;
use super::problem::Problem;
use super::spawns;
use crate::bake::navigation::LazyNavBaker;
use crate::error::Result;
use crate::nav::NavAgent;
use crate::world::MapPart;

/// Returns only warnings, since some games put their players on islands. Unsafe spawn points are skipped, as they
/// already have an error.
pub(super) fn unreachable_spawns(
    map: &MapToCheck,
    nav_baker: &mut LazyNavBaker,
    is_wanted: &mut dyn FnMut() -> bool,
) -> Result<Vec<Problem>> {
    let contents = &map.contents;
    let numbered = (1_usize..).zip(contents.spawns.list().iter().map(|spawn| spawn.at));
    let (numbers, positions): (Vec<usize>, Vec<DVec2>) =
        numbered.filter(|&(_, at)| spawns::danger(at, map).is_none()).unzip();
    let source = map.source();
    let agent = NavAgent::humanoid(contents.header.slope_limit);
    if positions.len() <= 1 {
        return Ok(Vec::new());
    }
    let baked = nav_baker.bake_as_needed(source, agent, &[], &positions, is_wanted)?;
    let Some(navigation) = baked else { return Ok(Vec::new()) };
    let mut groups = BTreeMap::<Option<u32>, Vec<usize>>::new();
    for (index, &position) in positions.iter().enumerate() {
        groups.entry(navigation.region_at(position)?).or_default().push(index);
    }
    let warning = |index: usize, message: &str| {
        Problem::warning(MapPart::Spawns.file_name(), format!("spawn point {} {message}", numbers[index]))
            .at(positions[index])
    };
    let stuck = groups.remove(&None).unwrap_or_default().into_iter();
    let stuck = stuck.map(|index| {
        warning(index, "cannot reach the others: it is on steep ground, or too near an obstacle")
    });
    let mut groups = Vec::from_iter(groups.into_values());
    groups.sort_by_key(|group| (std::cmp::Reverse(group.len()), group[0]));
    let cut_off =
        groups.iter().skip(1).flatten().map(|&index| {
            warning(index, &format!("cannot reach spawn point {} on foot", numbers[groups[0][0]]))
        });
    Ok(stuck.chain(cut_off).collect())
}
