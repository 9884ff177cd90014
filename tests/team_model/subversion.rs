//! Two checkouts of a trunk, and one of a branch.

use std::collections::BTreeMap;

use crate::Team;
use crate::common::Sandbox;
use crate::designer::{Designer, Dice};
use crate::ledger::{Ledger, Merge};

const LINES: [&str; 2] = ["trunk", "branch"];

pub struct SubversionTeam<'a> {
    designers: [Designer<'a>; 3],
    /// For each of [`LINES`], by the revisions that changed it.
    ledgers: [BTreeMap<u64, Ledger>; 2],
    /// What each designer last updated to.
    bases: [Ledger; 3],
}

fn line_of(who: usize) -> usize {
    who / 2
}

impl<'a> SubversionTeam<'a> {
    pub fn start(sandbox: &'a Sandbox) -> Self {
        let (designers, server) =
            (Designer::team(sandbox), format!("file://{}", sandbox.path("server").display()));
        let first = &designers[0];
        first.run("svnadmin create ../server");
        first.run(&format!("svn mkdir --message trunk {server}/trunk"));
        first.run(&format!("svn checkout {server}/trunk ."));
        first.make_the_map();
        [
            "caldera vcs setup map",
            "svn add --force .",
            "svn commit --message start",
            "svn update",
            "svn copy --message branch ^/trunk ^/branch",
        ]
        .into_iter()
        .for_each(|command| drop(first.run(command)));
        for (who, designer) in designers.iter().enumerate().skip(1) {
            designer.run(&format!("svn checkout {server}/{} .", LINES[line_of(who)]));
        }
        let ledger = first.ledger();
        Self {
            ledgers: [2, 3].map(|revision| [(revision, ledger.clone())].into()),
            bases: [0; 3].map(|_| ledger.clone()),
            designers,
        }
    }

    fn update(&mut self, who: usize, dice: &mut Dice) {
        let (designer, latest) =
            (&self.designers[who], self.ledgers[line_of(who)].values().next_back().unwrap());
        let merge = Merge::of([self.bases[who].clone(), designer.ledger(), latest.clone()]);
        // Some forget to add their new files.
        if dice.below(3) > 0 {
            designer.run("svn add --force .");
        }
        println!("{}: updates", designer.name);
        designer.run("svn update --accept postpone");
        designer.settle(&merge, dice);
        self.bases[who] = latest.clone();
    }

    fn commit(&mut self, who: usize, dice: &mut Dice) {
        self.update(who, dice);
        let designer = &self.designers[who];
        designer.run("svn add --force .");
        let has_changed = !designer.run("svn commit --message work").is_empty();
        designer.run("svn update");
        assert_eq!(designer.run("svn status"), "");
        self.bases[who] = designer.ledger();
        if has_changed {
            let revision = designer.run("svn info --show-item revision").parse().unwrap();
            self.ledgers[line_of(who)].insert(revision, self.bases[who].clone());
        }
    }

    /// Merges one of the last few revisions of a line, or takes it back. Returns whether there was one.
    fn merge(&mut self, who: usize, line: usize, is_reversed: bool, dice: &mut Dice) -> bool {
        self.commit(who, dice);
        let Some(revision) =
            dice.pick(&Vec::from_iter(self.ledgers[line].keys().skip(1).rev().take(5).copied()))
        else {
            return false;
        };
        let (designer, mut lately) = (
            &self.designers[who],
            self.ledgers[line].range(..=revision).rev().map(|(_, ledger)| ledger.clone()),
        );
        let [after, before] = [lately.next().unwrap(), lately.next().unwrap()];
        let (base, theirs, sign) = if is_reversed { (after, before, "-") } else { (before, after, "") };
        let merge = Merge::of([base, self.bases[who].clone(), theirs]);
        let command = format!(
            "svn merge --accept postpone --ignore-ancestry --change {sign}{revision} ^/{}",
            LINES[line]
        );
        if dice.below(3) == 0 {
            println!("{}: gives up {command}", designer.name);
            designer.run(&command);
            designer.attempt("caldera vcs resolve map");
            designer.sandbox.write("script.ron", "[Resolve(take: Ours)]");
            designer.run("caldera apply map ../script.ron");
            designer.run("svn revert --recursive .");
            designer.run("svn cleanup --remove-unversioned");
            assert_eq!(designer.ledger().differences(&merge.versions[1]), [""; 0]);
        }
        println!("{}: {command}", designer.name);
        designer.run(&command);
        designer.settle(&merge, dice);
        true
    }
}

impl Team for SubversionTeam<'_> {
    fn operate(&mut self, dice: &mut Dice) -> &'static str {
        let who = dice.below(3);
        match dice.below(20) {
            0..2 => {
                self.update(who, dice);
                "update"
            }
            2..7 => {
                self.commit(who, dice);
                "update and commit"
            }
            7..9 if self.merge(who, 1 - line_of(who), false, dice) => "merge from the other line",
            9 if self.merge(who, line_of(who), true, dice) => "reverse merge",
            10 => {
                self.designers[who].edit_and_be_killed(dice);
                "killed save"
            }
            _ => {
                (0..1 + dice.below(2)).for_each(|_| self.designers[who].edit(dice));
                "edit"
            }
        }
    }
}
