//! What a rule set's folder holds, and which solves that amounts to.

use serde::Serialize;

use crate::game::LEAST_HAND;
use crate::index::Hands;
use crate::plan::{Depth, Job, Keep, Plan, Range};
use crate::store::{Content, Folder, OwnFile, Role};

#[derive(Serialize)]
pub(crate) struct Holdings {
    pub rules: String,
    pub folder: String,
    pub files: usize,
    pub bytes: u64,
    pub contents: Vec<Holding>,
    /// The other starting hands whose whole game is here, as `--cows` takes them.
    pub handicaps: Vec<String>,
    /// What is wrong with each table that does not open, or with the folder itself.
    pub faults: Vec<String>,
}

/// The files of one kind.
#[derive(Serialize)]
pub(crate) struct Holding {
    pub content: &'static str,
    pub files: usize,
    pub bytes: u64,
    /// The flags of the largest range that `solve` would find done.
    pub complete: Option<String>,
}

const OUTCOMES: &str = "outcomes";
const TO_SHOT: &str = "plies_to_shot";
const TO_END: &str = "plies_to_end";
const COUNTS: &str = "counts";
const LENGTH: &str = "length";
const UNFINISHED: &str = "unfinished";

/// Each kind of file, and the depth that asks for it.
const KINDS: [(&str, Option<Depth>); 6] = [
    (OUTCOMES, Some(Depth::None)),
    (TO_SHOT, Some(Depth::Shot)),
    (TO_END, Some(Depth::End)),
    (COUNTS, None),
    (LENGTH, None),
    (UNFINISHED, None),
];

fn kind_of(file: &OwnFile) -> &'static str {
    let table = match file.role {
        Role::Table(table) => table,
        Role::MainLine => return LENGTH,
        Role::Partial(_) | Role::Download | Role::Lock => return UNFINISHED,
    };
    match table.content {
        Content::Outcomes => OUTCOMES,
        Content::PliesToShot => TO_SHOT,
        Content::PliesToEnd => TO_END,
        Content::Counts | Content::EndCounts => COUNTS,
        Content::Scratch | Content::EndScratch | Content::Within(_) => UNFINISHED,
    }
}

impl Holdings {
    /// Lists a folder. This reads each table's header, and none of its blocks.
    pub fn of(folder: &Folder) -> Holdings {
        let (files, unlisted) = match folder.files() {
            Ok(files) => (files, None),
            Err(fault) => (Vec::new(), Some(fault.to_string())),
        };
        let holding = |(content, depth): (&'static str, Option<Depth>)| {
            let sizes = || files.iter().filter(|it| kind_of(it) == content).map(|it| it.bytes);
            let range = || largest_range(folder, depth?).map(|range| range.to_string());
            let files = sizes().count();
            let bytes = sizes().sum();
            (files > 0).then(|| Holding { content, files, bytes, complete: range() })
        };
        let fault = |file: &OwnFile| match file.role {
            Role::Table(table) => folder.open(table).err().map(|fault| fault.to_string()),
            _ => None,
        };
        Holdings {
            rules: folder.rules().to_string(),
            folder: folder.path().display().to_string(),
            files: files.len(),
            bytes: files.iter().map(|file| file.bytes).sum(),
            contents: KINDS.into_iter().filter_map(holding).collect(),
            handicaps: handicaps(folder),
            faults: files.iter().filter_map(fault).chain(unlisted).collect(),
        }
    }
}

fn is_done(folder: &Folder, range: Range, depth: Depth) -> bool {
    Plan::new(folder, Job { range, depth }).is_ok_and(|plan| plan.remaining().next().is_none())
}

/// Every range, each containing those before it.
pub(super) fn rising_ranges(folder: &Folder) -> impl Iterator<Item = Range> + use<> {
    let endgames = Hands::EMPTY.stages(folder.rules()).map(|stage| Range::UpTo(stage.cows));
    let whole = [Keep::Opening, Keep::Some, Keep::All].map(Range::All);
    endgames.chain([Range::Moving]).chain(whole)
}

pub(super) fn largest_range(folder: &Folder, depth: Depth) -> Option<Range> {
    rising_ranges(folder).take_while(|&range| is_done(folder, range, depth)).last()
}

fn handicaps(folder: &Folder) -> Vec<String> {
    let rules = folder.rules();
    let most = rules.larger_hand();
    let is_solved = |&cows: &[u8; 2]| {
        rules.with_cows(cows).is_some_and(|handicap| {
            let folder = folder.beside(handicap);
            let start = Content::Outcomes.of(Hands::at_start(&handicap).with_cows(0));
            folder.has_own(start) && is_done(&folder, Range::All(Keep::Opening), Depth::None)
        })
    };
    let hands = (LEAST_HAND..most).flat_map(|fewer| [[fewer, most], [most, fewer]]);
    let others = hands.filter(|&cows| cows != rules.options().cows);
    others.filter(is_solved).map(|[white, black]| format!("{white},{black}")).collect()
}
