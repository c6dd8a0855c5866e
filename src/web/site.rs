//! The rule sets that a server offers. A request picks one by name, and never names a folder.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::Refusal;
use crate::game::{
    AllInMills, CentreMills, FEWEST_COWS, FullBoard, MOST_COWS, Preset, RuleOptions, Rules,
};
use crate::probe::Tablebase;
use crate::store::Folder;
use crate::study::Gap;

pub(crate) struct Site {
    /// Each under its rules' text. The command line's comes first.
    rule_sets: Vec<(String, Tablebase)>,
    /// The `--db` that was typed.
    db: Option<PathBuf>,
}

impl Site {
    /// Offers `rules`, every preset, and every other rule set that has a folder in `database`.
    pub fn new(database: &Path, db: Option<PathBuf>, rules: Rules) -> Site {
        let presets = Preset::ALL.iter().map(|&preset| Rules::from(preset));
        let mut offered: Vec<Rules> =
            [rules].into_iter().chain(presets.filter(|&preset| preset != rules)).collect();

        let folder = |rules| Folder::new(database, rules);
        let mut seen: HashSet<_> = offered.iter().map(|&it| folder(it).path().to_owned()).collect();
        let entries = fs::read_dir(database).into_iter().flatten().flatten();
        let present: HashSet<PathBuf> = entries.map(|entry| entry.path()).collect();
        let mut others: Vec<Rules> = Preset::ALL.iter().flat_map(|&it| variants(it)).collect();
        others.retain(|&other| present.contains(folder(other).path()));
        // Several rule sets can share a folder: offer the one with the fewest flags.
        others.sort_by_cached_key(|other| other.to_string().matches("--").count());
        offered.extend(others.into_iter().filter(|&it| seen.insert(folder(it).path().to_owned())));

        let open = |rules: Rules| (rules.to_string(), Tablebase::new(database, rules));
        Site { rule_sets: offered.into_iter().map(open).collect(), db }
    }

    pub(super) fn rule_sets(&self) -> impl Iterator<Item = &Tablebase> {
        self.rule_sets.iter().map(|(_, tables)| tables)
    }

    /// The tables of the rules with this name, or without one those of the command line.
    pub(super) fn tables(&self, name: Option<&str>) -> Result<&Tablebase, Refusal> {
        let is_named = |known: &str| name.is_none_or(|it| it.trim().eq_ignore_ascii_case(known));
        let found = self.rule_sets.iter().find(|(known, _)| is_named(known));
        found.map(|(_, tables)| tables).ok_or_else(|| {
            let names: Vec<&str> = self.rule_sets.iter().map(|(name, _)| name.as_str()).collect();
            Refusal::invalid(format!(
                "this server does not offer those rules: start it with them, or choose from {}",
                names.join(", ")
            ))
        })
    }

    pub(super) fn solve_command(&self, gap: &Gap) -> Option<String> {
        gap.command(self.db.as_deref())
    }

    pub(super) fn advice(&self, gap: &Gap) -> String {
        gap.advice(self.db.as_deref())
    }
}

/// The preset with equal hands of every size, and every choice of the options that are not numbers.
fn variants(preset: Preset) -> impl Iterator<Item = Rules> {
    fn vary<T: Copy>(all: &mut Vec<RuleOptions>, choices: &[T], set: fn(&mut RuleOptions, T)) {
        let with = |mut options, choice| {
            set(&mut options, choice);
            options
        };
        *all = all.iter().flat_map(|&it| choices.iter().map(move |&to| with(it, to))).collect();
    }
    let mut all = vec![preset.options()];
    vary(&mut all, &Vec::from_iter(FEWEST_COWS..=MOST_COWS), |it, cows| it.cows = [cows; 2]);
    vary(&mut all, AllInMills::ALL, |it, to| it.all_in_mills = to);
    vary(&mut all, CentreMills::ALL, |it, to| it.centre_mills = to);
    vary(&mut all, FullBoard::ALL, |it, to| it.full_board = to);
    vary(&mut all, &[true, false], |it, to| it.flying = to);
    vary(&mut all, &[true, false], |it, to| it.return_ban = to);
    vary(&mut all, &[true, false], |it, to| it.early_moves = to);
    all.into_iter().filter_map(move |options| Rules::new(preset, options).ok())
}
