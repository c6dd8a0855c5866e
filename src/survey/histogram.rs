//! How many positions have each depth, as recorded while solving.

use super::{Key, counts_of};
use crate::store::{Folder, TableError, Until};

/// The raw positions of one material, by depth.
#[derive(Clone, Debug)]
pub(crate) struct Histogram {
    pub key: Key,
    /// The wins and the losses at each depth from 0 to the longest.
    pub bars: Vec<[u64; 2]>,
}

/// A histogram for every material that has this depth, in the order of solving.
pub(crate) fn histograms(folder: &Folder, until: Until) -> Result<Vec<Histogram>, TableError> {
    let mut histograms = Vec::new();
    for stage in folder.stages() {
        let content = counts_of(folder, until.content(), stage.hands());
        let Some(table) = folder.find(content.of(stage))? else { continue };
        let counts = table.description().counts.iter();
        for count in counts.filter(|count| stage.deals(folder.rules(), count.material())) {
            let sides = [&count.wins_by_depth, &count.losses_by_depth];
            let bar = |depth| sides.map(|side| side.get(depth).copied().unwrap_or(0));
            let bars = (0..sides[0].len().max(sides[1].len())).map(bar).collect();
            histograms.push(Histogram { key: Key::new(stage, count.mover), bars });
        }
    }
    Ok(histograms)
}
