//! Each player's walk to the nearest pickup or zone of each kind, round obstacles and lava.

use std::f64::consts::FRAC_PI_4;

use glam::DVec2;

use super::{Arena, Comparison, Unit};
use crate::bake::navigation::LazyNavBaker;
use crate::error::Result;
use crate::lava::nearest_on_segment;
use crate::nav::{CELL_METRES, NavAgent, Navigation};
use crate::store::MapSource;
use crate::world::{Contents, PlacedMarker, Properties};

const MAX_GROUPS: usize = 24;
/// The walks are measured at the start of this many equal parts of the timeline, at its end, and as phases start.
const PARTS: u32 = 6;
const MAX_PHASES: usize = 10;
/// The lava is tested on a grid of about this many cells a side, or on every navigation cell if those are fewer.
const LAVA_CELLS: f64 = 300.0;
/// Of the markers of one kind, only so many of the nearest are walked to.
const CANDIDATES: usize = 6;
/// How far from a marker a walk may end, in metres.
const REACH: f64 = 1.5;
/// A shore that runs through a ring of markers burns some of them by rounding. So walks are uneven only if they still
/// are when lava this near to a marker, in metres, counts as burning it.
const SHORE_MARGIN: f64 = 0.4;
const STEP_METRES: f64 = 0.1;
/// Two walks are as long if they differ by this many metres, and this share, which the pathfinding may be out by.
const TOLERANCE: (f64, f64) = (1.0, 0.03);

/// Whose markers a walk leads to.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Anyone,
    Own,
    Opposing,
}

/// Markers of one kind, with the same properties.
struct Group<'a> {
    properties: Properties,
    side: Side,
    markers: Vec<&'a PlacedMarker>,
}

impl Group<'_> {
    fn name(&self) -> String {
        let first = self.markers[0];
        let is_shared = self.markers.iter().all(|marker| marker.name() == first.name());
        let name = if is_shared { first.name() } else { &first.kind };
        match self.side {
            Side::Anyone => format!("Walk to {name}"),
            Side::Own => format!("Walk to own {name}"),
            Side::Opposing => format!("Walk to an opponent's {name}"),
        }
    }

    fn targets_of(&self, player: &PlacedMarker) -> Vec<&PlacedMarker> {
        let is_target = |marker: &&&PlacedMarker| {
            self.side == Side::Anyone || (marker.team == player.team) == (self.side == Side::Own)
        };
        self.markers.iter().filter(is_target).copied().collect()
    }
}

fn groups<'a>(arena: &Arena<'a>) -> Vec<Group<'a>> {
    let contents = arena.source.contents;
    let has_teams = arena.players.iter().all(|player| !player.team.is_empty());
    let is_contested = |marker: &&PlacedMarker| {
        marker.bounds().intersection(arena.area).is_some()
            && contents.marker_kinds.get(&marker.kind).contested
    };
    let mut groups = Vec::<Group>::new();
    for marker in contents.markers.iter().filter(is_contested) {
        let properties = contents.properties_of(marker);
        let sides: &[Side] =
            if has_teams && !marker.team.is_empty() { &[Side::Own, Side::Opposing] } else { &[Side::Anyone] };
        for &side in sides {
            let is_same = |group: &Group| {
                (&group.markers[0].kind, &group.properties, group.side) == (&marker.kind, &properties, side)
            };
            match groups.iter().position(is_same) {
                Some(index) => groups[index].markers.push(marker),
                None if groups.len() < MAX_GROUPS => {
                    groups.push(Group { properties: properties.clone(), side, markers: vec![marker] });
                }
                None => {}
            }
        }
    }
    groups.sort_by_cached_key(Group::name);
    groups
}

/// The arena's walkable ground at one time.
struct Moment<'a> {
    arena: &'a Arena<'a>,
    navigation: Navigation,
    seconds: f64,
}

impl Moment<'_> {
    /// A player whose spawn point has burnt has backed away from the lava, towards the centre.
    fn start_of(&self, player: &PlacedMarker) -> Result<DVec2> {
        let steps = (player.at.distance(self.arena.centre) / CELL_METRES) as u32;
        for position in
            (0..=steps).map(|step| player.at.move_towards(self.arena.centre, f64::from(step) * CELL_METRES))
        {
            if self.navigation.is_walkable(position.x, position.y)? {
                return Ok(position);
            }
        }
        Ok(player.at)
    }

    fn has_lava_within(&self, margin: f64, position: DVec2) -> Result<bool> {
        let ring = (0..8).map(|step| position + DVec2::from_angle(FRAC_PI_4 * f64::from(step)) * margin);
        for place in ring.chain([position]).filter(|&place| self.arena.source.contents.grid().contains(place))
        {
            if self.arena.lasting_lava().is_lava(place, self.seconds)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The route to a marker, which ends where it enters a zone.
    fn route(&self, from: DVec2, marker: &PlacedMarker, margin: f64) -> Result<Option<Vec<DVec2>>> {
        let border = marker.border();
        let on_border = border.windows(2).map(|edge| nearest_on_segment(from, edge[0], edge[1]));
        let nearest = on_border.min_by(|a, b| a.distance(from).total_cmp(&b.distance(from)));
        for goal in marker.holds(from).then_some(from).into_iter().chain(nearest).chain([marker.at]) {
            if self.has_lava_within(margin, goal)? {
                continue;
            }
            let Some(goal) = self.navigation.snapped(goal, REACH)? else { continue };
            let Some(route) = self.navigation.route(from.into(), goal.into())? else { continue };
            let mut corners = vec![from];
            for corner in route.points().iter().map(|&[x, y, _]| DVec2::new(x, y)) {
                let mut at = corners[corners.len() - 1];
                while at != corner && !marker.holds(at) {
                    at = at.move_towards(corner, STEP_METRES);
                }
                corners.push(at);
            }
            return Ok(Some(corners));
        }
        Ok(None)
    }

    fn shortest_route(
        &self,
        from: DVec2,
        mut targets: Vec<&PlacedMarker>,
        margin: f64,
    ) -> Result<(f64, Vec<DVec2>)> {
        let lower_bound = |marker: &PlacedMarker| marker.bounds().distance(from) - REACH;
        targets.sort_by(|a, b| lower_bound(a).total_cmp(&lower_bound(b)));
        let mut best = (f64::INFINITY, Vec::new());
        let mut routes = 0;
        for marker in targets {
            if lower_bound(marker) >= best.0 || routes == CANDIDATES {
                break;
            }
            if let Some(route) = self.route(from, marker, margin)? {
                let metres = route.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
                best = if metres < best.0 { (metres, route) } else { best };
                routes += 1;
            }
        }
        Ok(best)
    }
}

fn times(arena: &Arena) -> Vec<f64> {
    let parts = (0..=PARTS).map(|part| arena.length * f64::from(part) / f64::from(PARTS));
    let phases = arena.source.contents.arena.phases.iter().take(MAX_PHASES).map(|phase| phase.start());
    let mut times =
        Vec::from_iter(parts.chain(phases).map(|seconds| seconds.min(arena.without_hazards.lava_end_time())));
    times.sort_by(f64::total_cmp);
    times.dedup();
    times
}

pub(super) fn compare(
    arena: &Arena,
    baker: &mut LazyNavBaker,
    is_wanted: &mut dyn FnMut() -> bool,
) -> Result<Option<Vec<Comparison>>> {
    let groups = groups(arena);
    if groups.is_empty() {
        return Ok(Some(Vec::new()));
    }
    let contents = arena.source.contents;
    let dry = Contents { lava: Default::default(), pours: Default::default(), ..contents.clone() };
    let agent = NavAgent::humanoid(contents.header.slope_limit);
    let source = MapSource { contents: &dry, ..arena.source };
    let Some(ground) =
        baker.bake_as_needed(source, agent, &Arena::tiles(arena.area, contents), &[], is_wanted)?
    else {
        return Ok(None);
    };
    let stride = (arena.area.size().max_element() / LAVA_CELLS / CELL_METRES).ceil();
    let lava = arena.lasting_lava();
    let mut worst: Vec<Option<Comparison>> = vec![None; groups.len()];
    for seconds in times(arena) {
        let navigation = ground.filtered(stride as usize, |position, height, is_on_prop| {
            let is_dry_deck = || {
                lava.shapes
                    .lava_shape_at(position, height, seconds)
                    .is_none_or(|placed| placed.shape.level.is_none())
            };
            arena.area.contains(position)
                && (!lava.burns(position, height, seconds) || is_on_prop && is_dry_deck())
        })?;
        let moment = Moment { arena, navigation, seconds };
        let starts: Vec<DVec2> =
            arena.players.iter().map(|player| moment.start_of(player)).collect::<Result<_>>()?;
        for (group, worst) in groups.iter().zip(&mut worst) {
            let with_margin = |margin| -> Result<Comparison> {
                let walks = arena
                    .players
                    .iter()
                    .zip(&starts)
                    .map(|(player, &from)| moment.shortest_route(from, group.targets_of(player), margin));
                let (values, routes): (Vec<f64>, _) = walks.collect::<Result<_>>()?;
                let longest = values.iter().copied().filter(|metres| metres.is_finite()).fold(0.0, f64::max);
                let tolerance = TOLERANCE.0 + TOLERANCE.1 * longest + 2.0 * (stride - 1.0) * CELL_METRES;
                let method = "The shortest walk to the nearest one, round obstacles and lava. A player whose spawn point has \
                          burnt starts from the shore.";
                Ok(Comparison {
                    unbounded: "no way",
                    more_is_better: false,
                    seconds,
                    routes,
                    ..Comparison::new(&arena.teams, &group.name(), method, Unit::Metres, values, tolerance)
                })
            };
            let mut comparison = with_margin(0.0)?;
            if !comparison.is_fair() {
                comparison =
                    Some(with_margin(SHORE_MARGIN)?).filter(Comparison::is_fair).unwrap_or(comparison);
            }
            if worst
                .as_ref()
                .is_none_or(|worst| !comparison.is_fair() && comparison.spread() > worst.spread())
            {
                *worst = Some(comparison);
            }
        }
        if !is_wanted() {
            return Ok(None);
        }
    }
    Ok(Some(worst.into_iter().flatten().collect()))
}
