//! Three clones that merge from one another, and so cross their merges.

use std::collections::HashMap;
use std::fs;

use crate::Team;
use crate::common::Sandbox;
use crate::designer::{Designer, Dice};
use crate::ledger::{Ledger, Merge};

#[derive(Clone, Copy, PartialEq)]
pub enum Setup {
    None,
    Driver,
    /// With the driver too.
    Lfs,
}

pub struct GitTeam<'a> {
    designers: [Designer<'a>; 3],
    /// By commit.
    ledgers: HashMap<String, Ledger>,
}

impl<'a> GitTeam<'a> {
    pub fn start(sandbox: &'a Sandbox, setup: Setup) -> Self {
        let mut team = Self { designers: Designer::team(sandbox), ledgers: HashMap::new() };
        for who in 0..3 {
            let designer = &team.designers[who];
            designer.run("git init --quiet --initial-branch main");
            if setup == Setup::Lfs {
                designer.run("git lfs install --local --skip-repo");
                designer.run(&format!("git config lfs.storage {}", sandbox.path("lfs").display()));
            }
            if who == 0 {
                designer.make_the_map();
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
            .run(&format!("git commit --quiet --allow-empty --message {}", self.ledgers.len()));
        self.record(who);
    }

    fn record(&mut self, who: usize) {
        let designer = &self.designers[who];
        self.ledgers.insert(designer.run("git rev-parse HEAD"), designer.ledger());
    }

    fn ledger(&self, who: usize, commit: &str) -> Ledger {
        self.ledgers[&self.designers[who].run(&format!("git rev-parse {commit}"))].clone()
    }

    /// Of the first commit and a merge of the rest. With whether the ledger knows all of it.
    fn ancestor(&self, who: usize, commits: &[&str]) -> (Ledger, bool) {
        let listed = self.designers[who].run(&format!("git merge-base --all {}", commits.join(" ")));
        // In the order in which git merges them.
        let mut ancestors = listed.lines().rev();
        let mut merged = vec![ancestors.next().unwrap()];
        let (mut ledger, mut is_exact) = (self.ledgers[merged[0]].clone(), true);
        for ancestor in ancestors {
            merged.insert(0, ancestor);
            let (base, is_base_exact) = self.ancestor(who, &merged);
            let merge = Merge::of([base, ledger, self.ledgers[ancestor].clone()]);
            is_exact &= is_base_exact && merge.is_exact && merge.changed_by_both().next().is_none();
            ledger = merge.as_ancestor();
        }
        (ledger, is_exact)
    }

    fn merge_of(&self, who: usize, base: Ledger, theirs: &str) -> Merge {
        Merge {
            uncrops_from_a_side: true,
            ..Merge::of([base, self.ledger(who, "HEAD"), self.ledger(who, theirs)])
        }
    }

    /// Sometimes it is given up, at any stage, and sometimes then begun again.
    fn carry_out(&mut self, who: usize, command: &str, merge: &Merge, dice: &mut Dice) {
        let (designer, start) = (&self.designers[who], self.designers[who].run("git rev-parse HEAD"));
        let begin = || {
            designer.attempt(command);
            if designer.run("git rev-parse HEAD") != start {
                designer.run(&format!("git reset --soft {start}"));
            }
        };
        for stage in (0..2).map(|_| dice.below(12)).collect::<Vec<_>>().into_iter().filter(|&stage| stage < 3)
        {
            println!("{}: gives up {command} at stage {stage}", designer.name);
            begin();
            if stage > 0 {
                designer.attempt("caldera vcs resolve map");
            }
            if stage > 1 {
                designer.sandbox.write("script.ron", "[Resolve(take: Ours)]");
                designer.run("caldera apply map ../script.ron");
            }
            designer.run("git reset --hard");
            designer.run("git clean --force -d map");
            assert_eq!(designer.ledger().differences(&self.ledgers[&start]), [""; 0]);
        }
        println!("{}: {command}", designer.name);
        begin();
        if !designer.settle(merge, dice) {
            assert_eq!(
                designer.run("git diff --name-only"),
                "",
                "`vcs resolve` has left changes out of the commit"
            );
        }
        self.commit(who);
    }

    fn merge(&mut self, who: usize, theirs: &str, dice: &mut Dice) -> &'static str {
        let (base, is_exact) = self.ancestor(who, &["HEAD", theirs]);
        let bases = self.designers[who].run(&format!("git merge-base --all HEAD {theirs}"));
        let mut merge = self.merge_of(who, base, theirs);
        merge.is_exact &= is_exact;
        self.carry_out(who, &format!("git merge --no-ff --no-commit {theirs}"), &merge, dice);
        if bases.lines().count() > 1 { "criss-cross merge" } else { "merge" }
    }

    /// It stops after each commit, so that each is held to the ledger.
    fn rebase(&mut self, who: usize, onto: &str, dice: &mut Dice) {
        println!("{}: rebases onto {onto}", self.designers[who].name);
        let options = "--reapply-cherry-picks --empty=keep --no-reschedule-failed-exec --exec false";
        self.designers[who].attempt(&format!("git rebase {options} {onto}"));
        let mut last = String::new();
        while let Ok(done) = fs::read_to_string(self.designers[who].path(".git/rebase-merge/done")) {
            let designer = &self.designers[who];
            let step = done.lines().last().unwrap_or_default();
            let picked =
                done.lines().filter_map(|line| line.strip_prefix("pick ")?.split(' ').next()).next_back();
            let picked = picked.unwrap().to_owned();
            assert!(step.starts_with("exec") || picked != last, "the rebase is stuck");
            if picked != last && !self.ledgers.contains_key(&designer.run("git rev-parse HEAD"))
                || step.starts_with("pick")
            {
                let ours = self.ledger(who, if step.starts_with("exec") { "HEAD^" } else { "HEAD" });
                let merge =
                    Merge::of([self.ledger(who, &format!("{picked}^")), ours, self.ledger(who, &picked)]);
                designer.settle(&merge, dice);
                if step.starts_with("exec") {
                    self.record(who);
                }
                self.commit(who);
            }
            last = picked;
            self.designers[who].attempt("git rebase --continue");
        }
    }
}

impl Team for GitTeam<'_> {
    fn operate(&mut self, dice: &mut Dice) -> &'static str {
        let (who, operation) = (dice.below(3), dice.below(20));
        let colleague = (who + 1 + dice.below(2)) % 3;
        let (designer, other) = (&self.designers[who], self.designers[colleague].name);
        designer.run(&format!("git fetch --quiet ../{other} main"));
        // A colleague's work as it was a little while ago, so that two may merge each other at once.
        let lately = designer.run("git rev-list --first-parent --max-count 3 FETCH_HEAD");
        let theirs = dice.pick(&Vec::from_iter(lately.lines())).unwrap().to_owned();
        let plain = |range: &str| {
            designer.run(&format!("git rev-list --min-parents=1 --max-parents=1 --max-count 5 {range}"))
        };
        let [own, new] = ["HEAD".to_owned(), format!("HEAD..{theirs}")].map(|range| plain(&range));
        let [reverted, picked] =
            [&own, &new].map(|listed| dice.pick(&Vec::from_iter(listed.lines())).map(str::to_owned));
        let is_short = plain(&format!("{theirs}..HEAD")).lines().count() < 5;
        match (operation, reverted, picked) {
            (0..3, _, Some(_)) => self.merge(who, &theirs, dice),
            (3 | 4, _, Some(_)) => {
                // Each merges the other at once, so that their next merge has two bases.
                let (ours, name) = (designer.run("git rev-parse HEAD"), designer.name);
                self.designers[colleague].run(&format!("git fetch --quiet ../{name} main"));
                self.merge(who, &theirs, dice);
                self.merge(colleague, &ours, dice);
                "merge of each other"
            }
            (5 | 6, _, Some(picked)) => {
                let merge = self.merge_of(who, self.ledger(who, &format!("{picked}^")), &picked);
                self.carry_out(who, &format!("git cherry-pick {picked}"), &merge, dice);
                "cherry-pick"
            }
            (7, Some(reverted), _) => {
                let merge = self.merge_of(who, self.ledger(who, &reverted), &format!("{reverted}^"));
                self.carry_out(who, &format!("git revert {reverted}"), &merge, dice);
                "revert"
            }
            (8 | 9, _, Some(_)) if is_short => {
                self.rebase(who, &theirs, dice);
                "rebase"
            }
            (10, ..) => {
                designer.edit_and_be_killed(dice);
                self.commit(who);
                "killed save"
            }
            _ => {
                (0..1 + dice.below(2)).for_each(|_| designer.edit(dice));
                self.commit(who);
                "edit"
            }
        }
    }
}
