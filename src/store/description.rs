//! What a table file says about itself.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::game::Plies;
#[cfg(feature = "solve")]
use crate::game::{Outcome, Rules};
use crate::index::{Material, Stage};

/// What a file holds for each position of its stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(not(feature = "solve"), expect(dead_code, reason = "a probe reads only values"))]
pub(crate) enum Content {
    Outcomes,
    PliesToShot,
    /// No blocks, only the counts of a placing stage's outcomes. They remain when the outcomes are
    /// not kept.
    Counts,
    /// Outcomes that a running solve still needs. No query reads them.
    Scratch,
    /// Scores, which hold the outcome too.
    PliesToEnd,
    EndCounts,
    EndScratch,
    /// Whether the game ends within so many plies. Only a running `length` needs it.
    Within(Plies),
}

/// What one pass over the stages of a game computes.
#[cfg(feature = "solve")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Measure {
    /// The outcomes, and `plies_to_shot`, which comes at no extra cost.
    Outcomes,
    End,
}

#[cfg(feature = "solve")]
impl Measure {
    pub const fn contents(self) -> &'static [Content] {
        match self {
            Measure::Outcomes => {
                &[Content::Outcomes, Content::Scratch, Content::Counts, Content::PliesToShot]
            }
            Measure::End => &[Content::PliesToEnd, Content::EndScratch, Content::EndCounts],
        }
    }

    pub const fn kept(self) -> Content {
        self.contents()[0]
    }

    pub const fn scratch(self) -> Content {
        self.contents()[1]
    }

    pub const fn counts(self) -> Content {
        self.contents()[2]
    }
}

impl Content {
    /// The file's extension, less any number.
    pub const fn name(self) -> &'static str {
        match self {
            Content::Outcomes => "outcomes",
            Content::PliesToShot => "to-shot",
            Content::Counts => "counts",
            Content::Scratch => "scratch",
            Content::PliesToEnd => "to-end",
            Content::EndCounts => "to-end-counts",
            Content::EndScratch => "to-end-scratch",
            Content::Within(_) => "within",
        }
    }

    pub const fn is_scratch(self) -> bool {
        matches!(self, Content::Scratch | Content::EndScratch | Content::Within(_))
    }

    pub const fn is_counts(self) -> bool {
        matches!(self, Content::Counts | Content::EndCounts)
    }

    pub const fn of(self, stage: Stage) -> TableId {
        TableId { stage, content: self }
    }
}

/// One file of a rule set. It displays as the file's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct TableId {
    pub stage: Stage,
    pub content: Content,
}

impl TableId {
    /// This file, then any that can replace it: a kept table and its scratch file hold the same
    /// values.
    #[cfg(feature = "solve")]
    pub fn with_stand_in(self) -> impl Iterator<Item = TableId> {
        let other = match self.content {
            Content::Outcomes => Some(Content::Scratch),
            Content::Scratch => Some(Content::Outcomes),
            Content::PliesToEnd => Some(Content::EndScratch),
            Content::EndScratch => Some(Content::PliesToEnd),
            _ => None,
        };
        [self].into_iter().chain(other.map(|content| content.of(self.stage)))
    }

    /// Whether `solve --keep` decides if the file stays: it holds the values of a placing ply.
    #[cfg(feature = "cli")]
    pub fn may_be_dropped(self) -> bool {
        !self.stage.is_moving() && !self.content.is_counts()
    }

    /// The table with this file name.
    #[cfg(feature = "solve")]
    pub fn named(name: &str) -> Option<TableId> {
        let (stage, extension) = name.split_once('.')?;
        let stage = Stage::named(stage)?;
        let plies = extension.rsplit('-').next()?.parse().ok().map(Plies);
        let solved = [Measure::Outcomes, Measure::End].into_iter().flat_map(Measure::contents);
        let contents = solved.copied().chain(plies.map(Content::Within));
        contents.map(|content| content.of(stage)).find(|table| table.to_string() == name)
    }
}

impl fmt::Display for TableId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = format!("{}.{}", self.stage.name(), self.content.name());
        match self.content {
            Content::Within(Plies(plies)) => f.pad(&format!("{name}-{plies:03}")),
            _ => f.pad(&name),
        }
    }
}

/// A hash of a table's values, whatever their compression.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Digest(String);

impl Digest {
    /// Combines the hashes of a table's blocks, in order.
    #[cfg(feature = "solve")]
    pub fn of_blocks(hashes: &[u128]) -> Digest {
        let bytes: Vec<u8> = hashes.iter().flat_map(|hash| hash.to_le_bytes()).collect();
        Digest(format!("{:032x}", xxhash_rust::xxh3::xxh3_128(&bytes)))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// The part of a file that is JSON. Readers ignore fields that they do not know.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Description {
    /// The name of the rule set's folder, which spells out every option that changes a value.
    pub rules: String,
    /// The lines of a board that is not built in. The folder's name has only their hash.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub board: Option<String>,
    /// The name of the file.
    pub table: String,
    pub digest: Digest,
    pub counts: Vec<Count>,
}

/// The raw positions of one material. Those that are neither won nor lost are drawn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Count {
    pub mover: u8,
    pub opponent: u8,
    pub wins: u64,
    pub losses: u64,
    /// In a table of depths, the wins at each depth from 0 to the longest.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub wins_by_depth: Vec<u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub losses_by_depth: Vec<u64>,
}

impl Count {
    pub fn material(&self) -> Material {
        Material { mover: self.mover, opponent: self.opponent }
    }

    #[cfg(feature = "solve")]
    pub fn with_outcome(&self, outcome: Outcome, rules: &Rules) -> u64 {
        match outcome {
            Outcome::Win => self.wins,
            Outcome::Draw => self.material().raw_positions(rules) - self.wins - self.losses,
            Outcome::Loss => self.losses,
        }
    }
}

#[cfg(feature = "solve")]
impl Count {
    /// A count without depths.
    pub fn new(stage: Stage, mover: u8, wins: u64, losses: u64) -> Count {
        let opponent = stage.cows - mover;
        Count {
            mover,
            opponent,
            wins,
            losses,
            wins_by_depth: Vec::new(),
            losses_by_depth: Vec::new(),
        }
    }

    pub fn without_depths(&self) -> Count {
        Count { wins_by_depth: Vec::new(), losses_by_depth: Vec::new(), ..*self }
    }

    /// Counts more wins or losses of one depth.
    pub fn add(&mut self, outcome: Outcome, depth: Plies, positions: u64) {
        let (total, by_depth) = match outcome {
            Outcome::Win => (&mut self.wins, &mut self.wins_by_depth),
            _ => (&mut self.losses, &mut self.losses_by_depth),
        };
        if positions > 0 {
            let depth = usize::from(depth.0);
            by_depth.resize(by_depth.len().max(depth + 1), 0);
            by_depth[depth] += positions;
            *total += positions;
        }
    }

    /// The greatest depth of a position with this outcome.
    pub fn longest(&self, outcome: Outcome) -> Option<usize> {
        match outcome {
            Outcome::Win => self.wins_by_depth.len().checked_sub(1),
            Outcome::Loss => self.losses_by_depth.len().checked_sub(1),
            Outcome::Draw => None,
        }
    }
}
