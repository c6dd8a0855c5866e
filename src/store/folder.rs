//! Where a rule set's tables live.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

#[cfg(feature = "solve")]
use super::unsolvable;
use super::{Content, TableId};
#[cfg(feature = "cli")]
use crate::game::Preset;
use crate::game::Rules;
#[cfg(feature = "solve")]
use crate::index::Hands;
use crate::index::Stage;
use crate::notation::OPTIONS;

/// The folder of one rule set, inside a database folder. It need not exist.
#[derive(Clone)]
pub(crate) struct Folder {
    rules: Rules,
    name: String,
    path: PathBuf,
    pub(super) larger: OnceLock<Arc<[Folder]>>,
}

impl std::fmt::Debug for Folder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Folder").field("rules", &self.rules).field("path", &self.path).finish()
    }
}

/// Rule sets share a name exactly when their tables hold the same values.
fn name_of(rules: &Rules) -> String {
    let mut options = *rules.options();
    for share_tables in OPTIONS.iter().filter_map(|option| option.share_tables) {
        share_tables(&mut options, rules.board());
    }
    let parts = OPTIONS.iter().filter_map(|option| option.in_folder.write(&(option.get)(&options)));
    parts.fold(rules.board().name().to_owned(), |name, part| name + "_" + &part)
}

/// The simplest rules whose folder has this name.
#[cfg(feature = "cli")]
pub(super) fn rules_named(name: &str) -> Option<Rules> {
    let mut options = Preset::default().options();
    for option in OPTIONS {
        (option.set)(&mut options, option.in_folder.read(name)?).ok()?;
    }
    let rules = Preset::ALL.iter().filter_map(|&preset| Rules::new(preset, options).ok());
    rules.filter(|rules| name_of(rules) == name).min_by_key(|rules| rules.overrides().count())
}

impl Folder {
    pub fn new(database: &Path, rules: Rules) -> Folder {
        let name = name_of(&rules);
        Folder { rules, path: database.join(&name), name, larger: OnceLock::new() }
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The folder that holds every rule set's.
    pub fn database(&self) -> &Path {
        self.path.parent().expect("the path ends in the rule set's name")
    }

    pub fn path_of(&self, id: TableId) -> PathBuf {
        self.path.join(id.to_string())
    }

    /// Whether the tables were solved with `--depth none`, which a suggested solve should repeat.
    pub fn has_only_outcomes(&self) -> bool {
        // Every solve starts with these two stages, and one of them may be the missing file.
        let stages = [6, 7].map(|cows| Stage { mover_hand: 0, opponent_hand: 0, cows });
        let has = |content: Content| stages.iter().any(|&it| self.path_of(content.of(it)).exists());
        // A shot clock needs the depth.
        self.rules.options().shot_clock.is_none()
            && has(Content::Outcomes)
            && !has(Content::PliesToShot)
    }

    /// Every stage that these rules can have a table for, in the order of solving.
    #[cfg(feature = "solve")]
    pub fn stages(&self) -> impl Iterator<Item = Stage> + use<> {
        let rules = self.rules;
        let solvable = move |&hands: &Hands| unsolvable(&rules, hands).is_none();
        Hands::all(&rules).into_iter().filter(solvable).flat_map(move |hands| hands.stages(&rules))
    }

    /// The number of blocks in a table.
    pub fn blocks(&self, id: TableId) -> usize {
        let bits = if id.content.is_counts() { 0 } else { id.stage.layer(&self.rules).bits() };
        bits.div_ceil(super::BLOCK_BITS as u64) as usize
    }
}
