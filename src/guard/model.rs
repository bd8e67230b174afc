//! The fitted model: boosted trees that turn a row of signals into the log-odds of a loop.
//! `scripts/fit` writes `model.json`.

use std::sync::LazyLock;

use serde::Deserialize;

use super::signals::Row;

const DEPTH: usize = 5;
const LEAVES: usize = 1 << DEPTH;

/// A full binary tree, breadth first. A row goes right where its signal is over the threshold.
#[derive(Deserialize)]
struct Tree {
    signals: [u8; LEAVES - 1],
    thresholds: [i32; LEAVES - 1],
    leaves: [i16; LEAVES],
}

/// Each stride adds its score, less `doubt`, to a sum. At `evidence` the block is cut.
#[derive(Clone, Copy, Deserialize)]
pub struct Bar {
    pub doubt: i32,
    pub evidence: i32,
}

#[derive(Deserialize)]
pub struct Model {
    /// For each [`Channel`](super::Channel): one for an exact cycle; one for text that counts, has
    /// only a few sentences, or is not spelt in letters and figures; and one for any text. The last is far higher,
    /// because honest case analyses and procedures reuse their wording for pages.
    pub bars: [[Bar; 3]; 3],
    trees: Vec<Tree>,
}

pub static FITTED: LazyLock<Model> = LazyLock::new(|| {
    serde_json::from_str(include_str!("model.json")).expect("the model is compiled in")
});

impl Model {
    /// The log-odds that a row is of a loop, in hundredths.
    pub fn score(&self, row: &Row) -> i32 {
        let leaf = |tree: &Tree| {
            let node = (0..DEPTH).fold(0, |node, _| {
                2 * node + 1 + usize::from(row[tree.signals[node] as usize] > tree.thresholds[node])
            });
            i32::from(tree.leaves[node + 1 - LEAVES])
        };
        self.trees.iter().map(leaf).sum()
    }
}
