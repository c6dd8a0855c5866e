//! Where a rule set's tables live.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use xxhash_rust::xxh3::xxh3_64;

use super::host::HostedFile;
#[cfg(feature = "solve")]
use super::unsolvable;
use super::{Content, Database, TableId};
#[cfg(feature = "page")]
use crate::game::Preset;
use crate::game::{Board, Rules};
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
    place: Database,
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
    let board = match rules.board() {
        custom @ Board::Custom(_) => {
            format!("board-{:016x}", xxh3_64(custom.to_string().as_bytes()))
        }
        built_in => built_in.name().to_owned(),
    };
    parts.fold(board, |name, part| name + "_" + &part)
}

/// The simplest rules whose folder has this name. Its tables must tell a board that is not built in.
#[cfg(feature = "page")]
pub(super) fn rules_named(name: &str, lines: impl Fn() -> Option<String>) -> Option<Rules> {
    let mut options = Preset::default().options();
    for option in OPTIONS {
        let value = option.in_folder.read(name)?;
        let lines = if value.starts_with("board-") { Some(lines()?) } else { None };
        (option.set)(&mut options, lines.as_deref().unwrap_or(value)).ok()?;
    }
    let rules = Preset::ALL.iter().filter_map(|&preset| Rules::new(preset, options).ok());
    let length = |rules: &Rules| (rules.options().board.is_some(), rules.overrides().count());
    rules.filter(|rules| name_of(rules) == name).min_by_key(length)
}

impl Folder {
    pub fn new(database: &Path, rules: Rules) -> Folder {
        Folder::of(&Database::Disk(database.to_owned()), rules)
    }

    pub fn of(database: &Database, rules: Rules) -> Folder {
        let name = name_of(&rules);
        let path = database.path().join(&name);
        Folder { rules, name, path, place: database.clone(), larger: OnceLock::new() }
    }

    /// The folder of other rules in the same database.
    pub fn beside(&self, rules: Rules) -> Folder {
        Folder::of(&self.place, rules)
    }

    pub fn place(&self) -> &Database {
        &self.place
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The board's lines, unless it is built in.
    pub fn custom_board(&self) -> Option<String> {
        matches!(self.rules.board(), Board::Custom(_)).then(|| self.rules.board().to_string())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The folder that holds every rule set's.
    pub fn database(&self) -> &Path {
        self.place.path()
    }

    pub fn path_of(&self, id: TableId) -> PathBuf {
        self.path.join(id.to_string())
    }

    /// Whether this folder itself has the file `id`, sound or not.
    pub fn has_own(&self, id: TableId) -> bool {
        match &self.place {
            // A file that cannot be examined is for its reader to report, and not to be passed over.
            Database::Disk(_) => self.path_of(id).try_exists().unwrap_or(true),
            Database::Host(host) => {
                let files = host.manifest.folders.get(&self.name);
                files.is_some_and(|files| files.contains_key(&id.to_string()))
            }
            Database::Nowhere => false,
        }
    }

    #[cfg(feature = "page")]
    pub fn is_empty(&self) -> bool {
        match self.place.host() {
            Some(host) => !host.manifest.folders.contains_key(&self.name),
            None => !self.path.read_dir().is_ok_and(|mut files| files.next().is_some()),
        }
    }

    /// The file with this name, if the folder is on a host that has it.
    pub(super) fn hosted(&self, name: &str) -> Option<HostedFile> {
        HostedFile::find(self.place.host()?, &self.name, name)
    }

    /// The rule sets that a host has.
    #[cfg(feature = "page")]
    pub fn all_hosted(database: &Database) -> Vec<Folder> {
        let Some(manifest) = database.host().map(|host| &host.manifest) else { return Vec::new() };
        let rules = |name: &String| rules_named(name, || manifest.boards.get(name).cloned());
        manifest.folders.keys().filter_map(rules).map(|rules| Folder::of(database, rules)).collect()
    }

    /// Whether the tables were solved with `--depth none`, which a suggested solve should repeat.
    pub fn has_only_outcomes(&self) -> bool {
        // Every solve starts with these two stages, and one of them may be the missing file.
        let least = self.rules.least_endgame();
        let stages = [least, least + 1].map(|cows| Stage { mover_hand: 0, opponent_hand: 0, cows });
        let has = |content: Content| stages.iter().any(|&it| self.has_own(content.of(it)));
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
