//! Remembers which runs of tokens a block has had, in a table of bounded size. What the table
//! loses to a collision looks new, so its errors lean towards sparing the text.

use std::hint::select_unpredictable;

use super::tokens::{Hashes, STRIDE};

/// Short blocks get a small table, which doubles as they grow.
const FEWEST_SLOTS: usize = 1024;
const MOST_SLOTS: usize = 8192;
/// The logarithm of one more than each count. The instruction for it is slow on some processors.
const LOGS: [u8; 256] = {
    let (mut logs, mut count) = ([0; 256], 0usize);
    while count < logs.len() {
        logs[count] = (count + 1).ilog2() as u8;
        count += 1;
    }
    logs
};

#[derive(Clone, Copy, Default)]
struct Slot {
    tag: u16,
    times: u8,
    /// The offset at which it last ended. It wraps, which leaves distances right.
    end: u32,
}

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
            let (tag, end) = ((hash >> 48) as u16, (start as u32).wrapping_add(end.into()));
            let (known, back) = (slot.tag == tag, end.wrapping_sub(slot.end));
            let before = select_unpredictable(back <= reach, slot.times, 1);
            let before = select_unpredictable(known, before, 0);
            distance = select_unpredictable(known, back, 0);
            seen += i32::from(known);
            times += i32::from(LOGS[usize::from(before)]);
            *slot = Slot { tag, times: before.saturating_add(1), end };
        }
        self.run = run;
        Recall { runs: runs as i32, new: runs as i32 - seen, times, distance: distance as usize }
    }
}
