//! A seeded, model-based test of teamwork, through real git and real Subversion. Three designers make random edits,
//! merge in every way, abort merges, resolve conflicts and have their saves killed. After each merge, an oracle that
//! shares no merging code with Caldera says what must be in the map and what must be in conflict.
//!
//! For a long run:
//! `CALDERA_TEAM_OPERATIONS=5000 CALDERA_TEAM_SEED=7 scripts/test --test team_model -- --nocapture`

mod designer;
mod edits;
mod git;
mod oracle;
mod subversion;

use std::collections::BTreeMap;

use designer::Rng;

use crate::common::Sandbox;

/// Each team starts afresh after this many operations, before its map fills up.
const OPERATIONS_PER_TEAM: u64 = 150;

trait Team {
    /// Performs one random operation and returns its name.
    fn operate(&mut self, rng: &mut Rng) -> &'static str;
}

fn env_number(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().expect(name))
}

fn run(name: &str, start: impl Fn(&Sandbox) -> Box<dyn Team + '_>) {
    let operations = env_number("CALDERA_TEAM_OPERATIONS", 80);
    let first_seed = env_number("CALDERA_TEAM_SEED", 1);
    let mut counts = BTreeMap::<&str, u64>::new();
    for (seed, done) in (first_seed..).zip((0..operations).step_by(OPERATIONS_PER_TEAM as usize)) {
        println!("{name}: seed {seed}");
        let sandbox = Sandbox::new();
        let mut rng = Rng(seed);
        let mut team = start(&sandbox);
        for _ in done..operations.min(done + OPERATIONS_PER_TEAM) {
            *counts.entry(team.operate(&mut rng)).or_default() += 1;
        }
    }
    println!("{name}: {operations} operations: {counts:?}");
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
