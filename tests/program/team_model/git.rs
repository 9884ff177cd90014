//! Three clones that merge from one another, which makes criss-cross merges.

use std::collections::HashMap;
use std::fs;

use crate::common::Sandbox;
use crate::team_model::Team;
use crate::team_model::designer::{Designer, Rng};
use crate::team_model::oracle::{Merge, Snapshot};

#[derive(Clone, Copy, PartialEq)]
pub enum Setup {
    None,
    Driver,
    /// Git LFS and the merge driver.
    Lfs,
}

pub struct GitTeam<'a> {
    designers: [Designer<'a>; 3],
    /// The map at each commit, by its hash.
    snapshots: HashMap<String, Snapshot>,
}

impl<'a> GitTeam<'a> {
    pub fn start(sandbox: &'a Sandbox, setup: Setup) -> Self {
        let mut team = Self { designers: Designer::team(sandbox), snapshots: HashMap::new() };
        for who in 0..3 {
            let designer = &team.designers[who];
            designer.run("git init --quiet --initial-branch main");
            if setup == Setup::Lfs {
                designer.run("git lfs install --local --skip-repo");
                designer.run(&format!("git config lfs.storage {}", sandbox.path("lfs").display()));
            }
            if who == 0 {
                designer.create_map();
            } else {
                designer.run("git pull --quiet ../west main");
            }
            if setup == Setup::Lfs && who == 0 {
                designer.run("git lfs track *.tile *.png *.glb");
            }
            if setup != Setup::None {
                designer.run("caldera vcs setup map");
            }
            if who == 0 {
                team.commit(who);
            }
        }
        team
    }

    fn commit(&mut self, who: usize) {
        self.designers[who].run("git add --all");
        self.designers[who]
            .run(&format!("git commit --quiet --allow-empty --message {}", self.snapshots.len()));
        self.record(who);
    }

    fn record(&mut self, who: usize) {
        let designer = &self.designers[who];
        self.snapshots.insert(designer.run("git rev-parse HEAD"), designer.snapshot());
    }

    fn snapshot_at(&self, who: usize, commit: &str) -> Snapshot {
        self.snapshots[&self.designers[who].run(&format!("git rev-parse {commit}"))].clone()
    }

    /// Returns the merge base of the first commit and a merge of the rest, and whether the oracle knows it exactly.
    /// Several bases are merged into a virtual one, as in git's recursive strategy.
    fn merge_base(&self, who: usize, commits: &[&str]) -> (Snapshot, bool) {
        let listed = self.designers[who].run(&format!("git merge-base --all {}", commits.join(" ")));
        // In the order in which git merges them.
        let mut ancestors = listed.lines().rev();
        let mut merged = vec![ancestors.next().unwrap()];
        let mut snapshot = self.snapshots[merged[0]].clone();
        let mut is_exact = true;
        for ancestor in ancestors {
            merged.insert(0, ancestor);
            let (base, is_base_exact) = self.merge_base(who, &merged);
            let merge = Merge::new([base, snapshot, self.snapshots[ancestor].clone()]);
            is_exact &= is_base_exact && merge.is_exact && merge.changed_by_both().next().is_none();
            snapshot = merge.as_virtual_base();
        }
        (snapshot, is_exact)
    }

    fn merge_of(&self, who: usize, base: Snapshot, theirs: &str) -> Merge {
        Merge {
            restores_crops_from_a_side: true,
            ..Merge::new([base, self.snapshot_at(who, "HEAD"), self.snapshot_at(who, theirs)])
        }
    }

    /// Runs a merging command and commits the result. It may first be aborted once or twice, at a random stage.
    fn run_merge(&mut self, who: usize, command: &str, merge: &Merge, rng: &mut Rng) {
        let designer = &self.designers[who];
        let start = designer.run("git rev-parse HEAD");
        let begin = || {
            designer.try_run(command);
            if designer.run("git rev-parse HEAD") != start {
                designer.run(&format!("git reset --soft {start}"));
            }
        };
        let stages = [rng.below(12), rng.below(12)];
        for stage in stages.into_iter().filter(|&stage| stage < 3) {
            println!("{}: aborts {command} at stage {stage}", designer.name);
            begin();
            if stage > 0 {
                designer.try_run("caldera vcs resolve map");
            }
            if stage > 1 {
                designer.sandbox.write("script.ron", "[Resolve(take: Ours)]");
                designer.run("caldera apply map ../script.ron");
            }
            designer.run("git reset --hard");
            designer.run("git clean --force -d map");
            assert_eq!(designer.snapshot().differences(&self.snapshots[&start]), [""; 0]);
        }
        println!("{}: {command}", designer.name);
        begin();
        if !designer.finish_merge(merge, rng) {
            assert_eq!(
                designer.run("git diff --name-only"),
                "",
                "`vcs resolve` has left changes out of the commit"
            );
        }
        self.commit(who);
    }

    fn merge(&mut self, who: usize, theirs: &str, rng: &mut Rng) -> &'static str {
        let (base, is_exact) = self.merge_base(who, &["HEAD", theirs]);
        let bases = self.designers[who].run(&format!("git merge-base --all HEAD {theirs}"));
        let mut merge = self.merge_of(who, base, theirs);
        merge.is_exact &= is_exact;
        self.run_merge(who, &format!("git merge --no-ff --no-commit {theirs}"), &merge, rng);
        if bases.lines().count() > 1 { "criss-cross merge" } else { "merge" }
    }

    /// Rebases, stopping after each commit so that the oracle can check it.
    fn rebase(&mut self, who: usize, onto: &str, rng: &mut Rng) {
        println!("{}: rebases onto {onto}", self.designers[who].name);
        let options = "--reapply-cherry-picks --empty=keep --no-reschedule-failed-exec --exec false";
        self.designers[who].try_run(&format!("git rebase {options} {onto}"));
        let mut last_picked = String::new();
        while let Ok(done) = fs::read_to_string(self.designers[who].path(".git/rebase-merge/done")) {
            let designer = &self.designers[who];
            let step = done.lines().last().unwrap_or_default();
            let picked =
                done.lines().filter_map(|line| line.strip_prefix("pick ")?.split(' ').next()).next_back();
            let picked = picked.unwrap().to_owned();
            assert!(step.starts_with("exec") || picked != last_picked, "the rebase is stuck");
            if picked != last_picked && !self.snapshots.contains_key(&designer.run("git rev-parse HEAD"))
                || step.starts_with("pick")
            {
                let ours = self.snapshot_at(who, if step.starts_with("exec") { "HEAD^" } else { "HEAD" });
                let merge = Merge::new([
                    self.snapshot_at(who, &format!("{picked}^")),
                    ours,
                    self.snapshot_at(who, &picked),
                ]);
                designer.finish_merge(&merge, rng);
                if step.starts_with("exec") {
                    self.record(who);
                }
                self.commit(who);
            }
            last_picked = picked;
            self.designers[who].try_run("git rebase --continue");
        }
    }
}

impl Team for GitTeam<'_> {
    fn operate(&mut self, rng: &mut Rng) -> &'static str {
        let who = rng.below(3);
        let operation = rng.below(20);
        let colleague = (who + 1 + rng.below(2)) % 3;
        let designer = &self.designers[who];
        let other = self.designers[colleague].name;
        designer.run(&format!("git fetch --quiet ../{other} main"));
        // Pick one of the colleague's recent commits, so that two may merge each other at once.
        let recent = designer.run("git rev-list --first-parent --max-count 3 FETCH_HEAD");
        let theirs = rng.pick(&Vec::from_iter(recent.lines())).unwrap().to_owned();
        let non_merges = |range: &str| {
            designer.run(&format!("git rev-list --min-parents=1 --max-parents=1 --max-count 5 {range}"))
        };
        let [own, new] = ["HEAD".to_owned(), format!("HEAD..{theirs}")].map(|range| non_merges(&range));
        let [reverted, picked] =
            [&own, &new].map(|listed| rng.pick(&Vec::from_iter(listed.lines())).map(str::to_owned));
        let is_short = non_merges(&format!("{theirs}..HEAD")).lines().count() < 5;
        match (operation, reverted, picked) {
            (0..3, _, Some(_)) => self.merge(who, &theirs, rng),
            (3 | 4, _, Some(_)) => {
                // Each merges the other at once, so that their next merge has two bases.
                let ours = designer.run("git rev-parse HEAD");
                let name = designer.name;
                self.designers[colleague].run(&format!("git fetch --quiet ../{name} main"));
                self.merge(who, &theirs, rng);
                self.merge(colleague, &ours, rng);
                "merge of each other"
            }
            (5 | 6, _, Some(picked)) => {
                let merge = self.merge_of(who, self.snapshot_at(who, &format!("{picked}^")), &picked);
                self.run_merge(who, &format!("git cherry-pick {picked}"), &merge, rng);
                "cherry-pick"
            }
            (7, Some(reverted), _) => {
                let merge = self.merge_of(who, self.snapshot_at(who, &reverted), &format!("{reverted}^"));
                self.run_merge(who, &format!("git revert {reverted}"), &merge, rng);
                "revert"
            }
            (8 | 9, _, Some(_)) if is_short => {
                self.rebase(who, &theirs, rng);
                "rebase"
            }
            (10, ..) => {
                designer.edit_and_kill_the_save(rng);
                self.commit(who);
                "killed save"
            }
            _ => {
                for _ in 0..1 + rng.below(2) {
                    designer.edit(rng);
                }
                self.commit(who);
                "edit"
            }
        }
    }
}
