//! What a table file says about itself.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::game::Outcome;
use crate::index::{Material, Stage};

/// What a file holds for each position of its stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Content {
    Outcomes,
    PliesToShot,
    /// Nothing: only the description of a placing stage's outcomes, which may not have been kept.
    Counts,
    /// Outcomes that a running solve still needs. No query reads them.
    Scratch,
}

impl Content {
    pub const ALL: [Content; 4] =
        [Content::Outcomes, Content::PliesToShot, Content::Counts, Content::Scratch];

    /// The file's extension.
    pub const fn name(self) -> &'static str {
        match self {
            Content::Outcomes => "outcomes",
            Content::PliesToShot => "to-shot",
            Content::Counts => "counts",
            Content::Scratch => "scratch",
        }
    }
}

/// One file of a rule set. It displays as the file's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct TableId {
    pub stage: Stage,
    pub content: Content,
}

impl Content {
    pub const fn of(self, stage: Stage) -> TableId {
        TableId { stage, content: self }
    }
}

impl fmt::Display for TableId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Stage { mover_hand, opponent_hand, cows } = self.stage;
        f.pad(&format!(
            "hands-{mover_hand:02}-{opponent_hand:02}_cows-{cows:02}.{}",
            self.content.name()
        ))
    }
}

/// A hash of a table's values, whatever their compression.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Digest(String);

impl Digest {
    /// Combines the hashes of a table's blocks, in order.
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

    pub fn material(&self) -> Material {
        Material { mover: self.mover, opponent: self.opponent }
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
