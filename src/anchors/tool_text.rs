//! Remembers the wording of tool results in Bloom filters, to know a copy of it.

use std::collections::VecDeque;

use fastbloom::BloomFilter;

use super::words::{weight, words};
use crate::progress::fingerprint;

/// Words in a run. Shorter runs recur by chance; longer ones miss a lightly edited copy.
const RUN: usize = 5;
/// When a filter is full, one of twice the size is opened, from 16 KiB to 1 MiB. A single filter
/// would fill up and take every sentence for a copy.
const FILTER_BYTES: std::ops::RangeInclusive<usize> = 1 << 14..=1 << 20;
const MAX_FILTERS: usize = 8;
/// With two bytes a run, a full filter mistakes 0.5% of other runs for its own.
const BYTES_PER_RUN: usize = 2;
const HASHES: u32 = 3;
/// The [`weight`] of twelve words on end, which are a copy however much is written around them.
const MAX_STRETCH: usize = 24;

#[derive(Default)]
pub struct ToolText {
    filters: VecDeque<BloomFilter>,
    /// Runs that the newest filter can still take.
    room: usize,
}

impl ToolText {
    pub fn record(&mut self, text: &str) {
        for (run, _) in runs(text) {
            if self.room == 0 {
                let doubled = self.filters.back().map_or(0, |last| last.num_bits() / 8 * 2);
                let bytes = doubled.clamp(*FILTER_BYTES.start(), *FILTER_BYTES.end());
                if self.filters.len() == MAX_FILTERS {
                    self.filters.pop_front();
                }
                self.filters.push_back(BloomFilter::with_num_bits(bytes * 8).hashes(HASHES));
                self.room = bytes / BYTES_PER_RUN;
            }
            let known = self.filters.back_mut().is_some_and(|filter| filter.insert_hash(run));
            self.room -= usize::from(!known);
        }
    }

    /// A finding may quote an error message, but not consist of one.
    pub fn is_source_of(&self, sentence: &str) -> bool {
        let mut copied: Vec<(bool, usize)> = Vec::new();
        for (run, weight) in runs(sentence) {
            copied.push((false, weight));
            if self.filters.iter().any(|filter| filter.contains_hash(run)) {
                copied.iter_mut().rev().take(RUN).for_each(|word| word.0 = true);
            }
        }
        let weigh = |words: &[(bool, usize)]| words.iter().map(|word| word.1).sum::<usize>();
        let stretches = copied.split(|word| !word.0).map(weigh);
        stretches.clone().any(|stretch| stretch >= MAX_STRETCH)
            || stretches.sum::<usize>() * 2 > weigh(&copied)
    }
}

/// For each word, the hash of the run that it ends, and its weight. Marks and numbers are passed
/// over, so that wrapping, comment signs and line numbers do not disguise a text.
fn runs(text: &str) -> impl Iterator<Item = (u64, usize)> {
    let mut run = 0u64;
    words(text).filter(|word| !word.starts_with(|c: char| c.is_ascii_digit())).map(move |word| {
        let lower = word.bytes().map(|b| u64::from(b.to_ascii_lowercase()));
        let hash = lower.fold(0u64, |hash, b| hash.wrapping_mul(257).wrapping_add(b));
        // A word has been shifted out by the time that `RUN` more have come.
        run = (run << 64usize.div_ceil(RUN)) ^ fingerprint(hash);
        (fingerprint(run), weight(word))
    })
}
