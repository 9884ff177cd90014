//! Two checkouts of a trunk, and one of a branch.

use std::collections::BTreeMap;

use crate::common::Sandbox;
use crate::team_model::Team;
use crate::team_model::designer::{Designer, Rng};
use crate::team_model::oracle::{Merge, Snapshot};

const BRANCHES: [&str; 2] = ["trunk", "branch"];

pub struct SubversionTeam<'a> {
    designers: [Designer<'a>; 3],
    /// For each of [`BRANCHES`], the map at every revision that changed it.
    snapshots: [BTreeMap<u64, Snapshot>; 2],
    /// What each designer last updated to.
    bases: [Snapshot; 3],
}

fn branch_of(who: usize) -> usize {
    who / 2
}

impl<'a> SubversionTeam<'a> {
    pub fn start(sandbox: &'a Sandbox) -> Self {
        let designers = Designer::team(sandbox);
        let server = format!("file://{}", sandbox.path("server").display());
        let first = &designers[0];
        first.run("svnadmin create ../server");
        first.run(&format!("svn mkdir --message trunk {server}/trunk"));
        first.run(&format!("svn checkout {server}/trunk ."));
        first.create_map();
        for command in [
            "caldera vcs setup map",
            "svn add --force .",
            "svn commit --message start",
            "svn update",
            "svn copy --message branch ^/trunk ^/branch",
        ] {
            first.run(command);
        }
        for (who, designer) in designers.iter().enumerate().skip(1) {
            designer.run(&format!("svn checkout {server}/{} .", BRANCHES[branch_of(who)]));
        }
        let snapshot = first.snapshot();
        Self {
            snapshots: [2, 3].map(|revision| [(revision, snapshot.clone())].into()),
            bases: [0; 3].map(|_| snapshot.clone()),
            designers,
        }
    }

    fn update(&mut self, who: usize, rng: &mut Rng) {
        let designer = &self.designers[who];
        let latest = self.snapshots[branch_of(who)].values().next_back().unwrap();
        let merge = Merge::new([self.bases[who].clone(), designer.snapshot(), latest.clone()]);
        // Designers sometimes forget to add their new files.
        if rng.below(3) > 0 {
            designer.run("svn add --force .");
        }
        println!("{}: updates", designer.name);
        designer.run("svn update --accept postpone");
        designer.finish_merge(&merge, rng);
        self.bases[who] = latest.clone();
    }

    fn commit(&mut self, who: usize, rng: &mut Rng) {
        self.update(who, rng);
        let designer = &self.designers[who];
        designer.run("svn add --force .");
        let has_changed = !designer.run("svn commit --message work").is_empty();
        designer.run("svn update");
        assert_eq!(designer.run("svn status"), "");
        self.bases[who] = designer.snapshot();
        if has_changed {
            let revision = designer.run("svn info --show-item revision").parse().unwrap();
            self.snapshots[branch_of(who)].insert(revision, self.bases[who].clone());
        }
    }

    /// Merges one of the last few revisions of a branch, or reverse-merges it. Returns whether there was one.
    fn merge(&mut self, who: usize, branch: usize, is_reversed: bool, rng: &mut Rng) -> bool {
        self.commit(who, rng);
        let Some(revision) =
            rng.pick(&Vec::from_iter(self.snapshots[branch].keys().skip(1).rev().take(5).copied()))
        else {
            return false;
        };
        let designer = &self.designers[who];
        let mut history =
            self.snapshots[branch].range(..=revision).rev().map(|(_, snapshot)| snapshot.clone());
        let after = history.next().unwrap();
        let before = history.next().unwrap();
        let (base, theirs, sign) = if is_reversed { (after, before, "-") } else { (before, after, "") };
        let merge = Merge::new([base, self.bases[who].clone(), theirs]);
        let command = format!(
            "svn merge --accept postpone --ignore-ancestry --change {sign}{revision} ^/{}",
            BRANCHES[branch]
        );
        if rng.below(3) == 0 {
            println!("{}: aborts {command}", designer.name);
            designer.run(&command);
            designer.try_run("caldera vcs resolve map");
            designer.sandbox.write("script.ron", "[Resolve(take: Ours)]");
            designer.run("caldera apply map ../script.ron");
            designer.run("svn revert --recursive .");
            designer.run("svn cleanup --remove-unversioned");
            assert_eq!(designer.snapshot().differences(&merge.versions[1]), [""; 0]);
        }
        println!("{}: {command}", designer.name);
        designer.run(&command);
        designer.finish_merge(&merge, rng);
        true
    }
}

impl Team for SubversionTeam<'_> {
    fn operate(&mut self, rng: &mut Rng) -> &'static str {
        let who = rng.below(3);
        match rng.below(20) {
            0..2 => {
                self.update(who, rng);
                "update"
            }
            2..7 => {
                self.commit(who, rng);
                "update and commit"
            }
            7..9 if self.merge(who, 1 - branch_of(who), false, rng) => "merge from the other branch",
            9 if self.merge(who, branch_of(who), true, rng) => "reverse merge",
            10 => {
                self.designers[who].edit_and_kill_the_save(rng);
                "killed save"
            }
            _ => {
                for _ in 0..1 + rng.below(2) {
                    self.designers[who].edit(rng);
                }
                "edit"
            }
        }
    }
}
