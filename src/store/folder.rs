//! Where a rule set's tables live.

use std::path::{Path, PathBuf};

use super::{Table, TableError, TableId, book, unsolvable};
use crate::game::{AllInMills, CentreMills, FullBoard, Preset, RuleOptions, Rules};
use crate::index::{Hands, Stage};

/// The folder of one rule set, inside a database folder. It need not exist.
#[derive(Clone, Debug)]
pub(crate) struct Folder {
    rules: Rules,
    name: String,
    path: PathBuf,
}

/// Rule sets share a name exactly when their tables hold the same values.
fn name_of(rules: &Rules) -> String {
    let (options, board) = (rules.options(), rules.board());
    let cows = options.cows[0].max(options.cows[1]);
    let board_can_fill = 2 * cows == board.points().len();
    let optional = [
        (options.centre_mills == CentreMills::Through).then(|| "centre-through".to_owned()),
        (!options.flying).then(|| "no-flying".to_owned()),
        (options.full_board == FullBoard::Loss && board_can_fill)
            .then(|| "full-board-loss".to_owned()),
        options.shot_clock.map(|plies| format!("clock-{plies}")),
        options.return_ban.then(|| "return-ban".to_owned()),
        options.early_moves.then(|| "early-moves".to_owned()),
    ];
    let always = format!("{}_cows-{cows}_shoot-{}", board.name(), options.all_in_mills.name());
    optional.into_iter().flatten().fold(always, |name, part| name + "_" + &part)
}

/// The simplest rules whose folder has this name.
pub(super) fn rules_named(name: &str) -> Option<Rules> {
    let has = |part: &str| name.split('_').any(|it| it == part);
    let after = |start: &str| name.split('_').find_map(|part| part.strip_prefix(start));
    let options = RuleOptions {
        cows: [after("cows-")?.parse().ok()?; 2],
        all_in_mills: *AllInMills::ALL.iter().find(|it| after("shoot-") == Some(it.name()))?,
        centre_mills: if has("centre-through") { CentreMills::Through } else { CentreMills::All },
        flying: !has("no-flying"),
        full_board: if has("full-board-loss") { FullBoard::Loss } else { FullBoard::Draw },
        shot_clock: after("clock-").and_then(|plies| plies.parse().ok()),
        return_ban: has("return-ban"),
        early_moves: has("early-moves"),
    };
    let rules = Preset::ALL.iter().filter_map(|&preset| Rules::new(preset, options).ok());
    rules.filter(|rules| name_of(rules) == name).min_by_key(|rules| rules.overrides().count())
}

impl Folder {
    pub fn new(database: &Path, rules: Rules) -> Folder {
        let name = name_of(&rules);
        Folder { rules, path: database.join(&name), name }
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

    /// Every stage that these rules can have a table for, in the order of solving.
    pub fn stages(&self) -> impl Iterator<Item = Stage> + use<> {
        let rules = self.rules;
        let solvable = move |&hands: &Hands| unsolvable(&rules, hands).is_none();
        Hands::all(&rules).into_iter().filter(solvable).flat_map(move |hands| hands.stages(&rules))
    }

    /// Opens a table and checks its header, or gives `None` if there is no such file.
    pub fn open(&self, id: TableId) -> Result<Option<Table>, TableError> {
        if self.can_hold(id.stage) { Table::open(self, id) } else { Ok(None) }
    }

    /// The same for the opening book's copy of a table.
    pub fn open_in_book(&self, id: TableId) -> Result<Option<Table>, TableError> {
        let bytes =
            self.can_hold(id.stage).then(|| book::find(&self.name, &id.to_string())).flatten();
        bytes.map(|bytes| Table::in_book(self, id, bytes)).transpose()
    }

    fn can_hold(&self, stage: Stage) -> bool {
        unsolvable(&self.rules, stage.hands()).is_none() && !stage.movers(&self.rules).is_empty()
    }

    /// The number of blocks in a table.
    pub fn blocks(&self, id: TableId) -> usize {
        let bits = if id.content.is_counts() { 0 } else { id.stage.layer(&self.rules).bits() };
        bits.div_ceil(super::BLOCK_BITS as u64) as usize
    }
}
