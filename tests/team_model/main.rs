//! A seeded, model-based test of a team, through real git and real Subversion. Three designers make random edits,
//! merge in every way, give up, take sides and are killed. After each merge a plain ledger says what must be in the
//! map, or in a conflict.
//!
//! `CALDERA_TEAM_OPERATIONS=5000 CALDERA_TEAM_SEED=7 scripts/test --test team_model -- --nocapture` runs it long.
#![cfg(all(feature = "editor", unix))]

#[path = "../common/mod.rs"]
mod common;
mod designer;
mod edits;
mod git;
mod ledger;
mod subversion;

use std::collections::BTreeMap;

use common::Sandbox;
use designer::Dice;

/// Each team starts afresh after so many, before its map fills up.
const OPERATIONS_PER_TEAM: u64 = 150;

trait Team {
    /// Does one random operation, and returns its name.
    fn operate(&mut self, dice: &mut Dice) -> &'static str;
}

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |text| text.parse().expect(name))
}

fn run(name: &str, start: impl Fn(&Sandbox) -> Box<dyn Team + '_>) {
    let (operations, first_seed) = (setting("CALDERA_TEAM_OPERATIONS", 80), setting("CALDERA_TEAM_SEED", 1));
    let mut tally = BTreeMap::<&str, u64>::new();
    for (seed, done) in (first_seed..).zip((0..operations).step_by(OPERATIONS_PER_TEAM as usize)) {
        println!("{name}: seed {seed}");
        let (sandbox, mut dice) = (Sandbox::new(), Dice(seed));
        let mut team = start(&sandbox);
        for _ in done..operations.min(done + OPERATIONS_PER_TEAM) {
            *tally.entry(team.operate(&mut dice)).or_default() += 1;
        }
    }
    println!("{name}: {operations} operations: {tally:?}");
}

#[test]
fn a_team_loses_nothing_in_git() {
    run("git", |sandbox| Box::new(git::GitTeam::start(sandbox, git::Setup::Driver)));
}

#[test]
fn a_team_loses_nothing_in_git_without_the_driver() {
    run("git without the driver", |sandbox| Box::new(git::GitTeam::start(sandbox, git::Setup::None)));
}

#[test]
fn a_team_loses_nothing_in_git_lfs() {
    run("Git LFS", |sandbox| Box::new(git::GitTeam::start(sandbox, git::Setup::Lfs)));
}

#[test]
fn a_team_loses_nothing_in_subversion() {
    run("Subversion", |sandbox| Box::new(subversion::SubversionTeam::start(sandbox)));
}
