//! Remembers which runs of tokens a block has had, in a table of bounded size. What the table
//! loses to a collision looks new, so its errors lean towards sparing the text.

use std::hint::select_unpredictable;

use super::tokens::{Hashes, STRIDE};

/// Short blocks get a small table, which doubles as they grow.
const FEWEST_SLOTS: usize = 1024;
const MOST_SLOTS: usize = 8192;
/// For each count, the logarithm of one more, and the count that follows it. Looking both up is
/// quicker than working them out.
const COUNTS: [(u8, u8); 256] = {
    let (mut counts, mut count) = ([(0, 0); 256], 0usize);
    while count < counts.len() {
        counts[count] = ((count + 1).ilog2() as u8, (count as u8).saturating_add(1));
        count += 1;
    }
    counts
};

/// From the top: 16 bits of a run's hash, how often it has come, and the offset at which it last
/// ended, which wraps and so leaves distances right. As one integer it is read without a branch.
type Slot = u64;

/// How the runs that ended in one stride relate to the text before them.
#[derive(Clone, Copy, Default)]
pub struct Recall {
    pub runs: i32,
    pub new: i32,
    /// The logarithm of how often each has come in the current streak, summed.
    pub times: i32,
    /// Bytes back to the last occurrence of the last run; zero if that is new.
    pub distance: usize,
}

pub struct Memory {
    slots: Vec<Slot>,
    /// A rolling hash, out of which a token is shifted once the run has moved past it.
    run: u64,
    shift: u32,
    read: usize,
}

impl Memory {
    /// For runs of `length` tokens.
    pub fn new(length: u32) -> Self {
        let mut slots = Vec::with_capacity(MOST_SLOTS);
        slots.resize(FEWEST_SLOTS, Slot::default());
        Self { slots, run: 0, shift: u64::BITS.div_ceil(length), read: 0 }
    }

    /// Takes the tokens of the stride that begins at `start`. What was last said before the offset
    /// `streak` counts as said once: to come back to something is not to go round it.
    pub fn read(&mut self, tokens: &Hashes, start: usize, streak: usize) -> Recall {
        let runs = tokens.iter().len();
        self.read += runs;
        if self.slots.len() < MOST_SLOTS.min(3 * self.read) {
            // Whichever half a hash now points to, it finds what it left there.
            self.slots.extend_from_within(..);
        }
        let (mask, factor) = (self.slots.len() - 1, 1u64.unbounded_shl(self.shift));
        let reach = (start - streak + 2 * STRIDE) as u32;
        let (mut run, mut seen, mut times, mut distance) = (self.run, 0, 0, 0);
        let slots = &mut self.slots[..=mask];
        for (token, end) in tokens.iter() {
            run = run.wrapping_mul(factor).wrapping_add(token);
            let hash = (run ^ (run >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let slot = &mut slots[(hash >> 32) as usize & mask];
            let (tag, end) = (hash >> 48, (start as u32).wrapping_add(end.into()));
            let (known, back) = (*slot >> 48 == tag, end.wrapping_sub(*slot as u32));
            let before = select_unpredictable(back <= reach, (*slot >> 32) as u8, 1);
            let before = select_unpredictable(known, before, 0);
            distance = select_unpredictable(known, back, 0);
            seen += i32::from(known);
            let (log, next) = COUNTS[usize::from(before)];
            times += i32::from(log);
            *slot = tag << 48 | u64::from(next) << 32 | u64::from(end);
        }
        self.run = run;
        Recall { runs: runs as i32, new: runs as i32 - seen, times, distance: distance as usize }
    }
}
