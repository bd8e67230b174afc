//! Remembers the wording of tool results in Bloom filters, to know a copy of it.
//!
//! A filter never forgets, and the next is opened when it is full, so a large result neither hides
//! a sentence nor makes every sentence look copied. It costs a byte for each distinct run of words.

use std::collections::VecDeque;

use super::tokens::{Kind, mix, tokens};

/// Tokens in a run. Shorter runs recur by chance; longer ones miss a lightly edited copy.
const RUN: usize = 4;
/// Each filter is twice the size of the last, from 16 KiB to 1 MiB.
const FIRST_BLOCKS: usize = 1 << 11;
const MAX_BLOCKS: usize = 1 << 17;
/// The oldest goes when a ninth is needed. Seven full filters hold some 40 MB of English or 20 MB
/// of Chinese, far more than a model can still have in view.
const MAX_FILTERS: usize = 8;
/// A full filter mistakes about 3% of unseen runs for seen ones.
const RUNS_PER_BLOCK: usize = 8;

#[derive(Default)]
pub struct ToolText {
    filters: VecDeque<Vec<u64>>,
    /// Runs that the newest filter can still take.
    room: usize,
}

impl ToolText {
    pub fn record(&mut self, text: &str) {
        for (run, _) in runs(text) {
            if self.room == 0 {
                self.open_filter();
            }
            if let Some(filter) = self.filters.back_mut() {
                let (block, bits) = slot(run, filter.len());
                self.room -= usize::from(filter[block] & bits != bits);
                filter[block] |= bits;
            }
        }
    }

    fn open_filter(&mut self) {
        let blocks =
            self.filters.back().map_or(FIRST_BLOCKS, |last| MAX_BLOCKS.min(last.len() * 2));
        if self.filters.len() == MAX_FILTERS {
            self.filters.pop_front();
        }
        self.filters.push_back(vec![0; blocks]);
        self.room = blocks * RUNS_PER_BLOCK;
    }

    fn holds(&self, run: u64) -> bool {
        self.filters.iter().any(|filter| {
            let (block, bits) = slot(run, filter.len());
            filter[block] & bits == bits
        })
    }

    pub fn is_source_of(&self, sentence: &str) -> bool {
        /// Percent of a sentence. A finding may quote an error message, but not consist of one.
        const MAX_COPIED: u32 = 50;
        /// Twelve words on end are a copy, however much is written around them.
        const MAX_STRETCH: u32 = 24;
        /// A stretch of under five words is a set phrase, or an error of the filter.
        const MIN_STRETCH: u32 = 9;

        let runs: Vec<_> = runs(sentence).map(|(run, weight)| (self.holds(run), weight)).collect();
        let total: u32 = runs.iter().map(|&(_, weight)| weight).sum();
        let (mut copied, mut start, mut counted) = (0, 0, 0);
        for group in runs.chunk_by(|a, b| a.0 == b.0) {
            let end = start + group.len();
            if group[0].0 && end >= RUN {
                let first = (start + 1).saturating_sub(RUN).max(counted);
                let stretch: u32 = runs[first..end].iter().map(|&(_, weight)| weight).sum();
                if stretch >= MAX_STRETCH {
                    return true;
                }
                if stretch >= MIN_STRETCH.min(total) {
                    (copied, counted) = (copied + stretch, end);
                }
            }
            start = end;
        }
        copied * 100 > total * MAX_COPIED
    }
}

/// For each token, its weight and the hash of the run that it ends. Marks and numbers are passed
/// over, so that wrapping, comment signs and line numbers do not disguise a text.
fn runs(text: &str) -> impl Iterator<Item = (u64, u32)> {
    let mut window = [0; RUN];
    tokens(text).filter(|token| !matches!(token.kind, Kind::Mark | Kind::Number)).map(
        move |token| {
            window = std::array::from_fn(|index| *window.get(index + 1).unwrap_or(&token.hash));
            (window.into_iter().fold(0, mix), token.kind.weight())
        },
    )
}

/// Four bits in one block, so that a run costs one memory access. `blocks` is a power of two.
fn slot(run: u64, blocks: usize) -> (usize, u64) {
    let bits = [40, 46, 52, 58].iter().fold(0, |bits, shift| bits | 1 << ((run >> shift) % 64));
    (run as usize & (blocks - 1), bits)
}
