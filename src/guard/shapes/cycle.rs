//! An exact cycle of any period. The index proposes a period, and the text itself confirms it.

use super::Watcher;
use crate::guard::Shape;
use crate::guard::judge::{Bars, Suspect};
use crate::guard::stride::Stride;

/// Sentences are a loop by their seventh copy, and long passages by their third. A recursion's
/// stack trace and a grid of zeros honestly repeat for thousands of bytes.
const BARS: Bars = Bars { rounds: 2, registers: [(170, 2), (400, 14), (3600, 4), (6000, 4)] };
/// Periods in bytes up to which a cycle is named a flood, and a chant.
const FLOOD: usize = 4;
const CHANT: usize = 32;
/// Bytes to look back for the start of a cycle that was only just noticed.
const REACH: usize = 1024;

#[derive(Default)]
pub struct Cycle {
    /// In bytes; zero while there is none.
    period: usize,
    /// From here on, each byte equals the one a period before it.
    start: usize,
}

/// How far back from `from`, down to `floor`, the bytes go on repeating at `period`.
fn extend(bytes: &[u8], period: usize, from: usize, floor: usize) -> usize {
    const BLOCK: usize = 16;
    let (floor, mut start) = (floor.max(period), from);
    while start >= floor + BLOCK
        && bytes[start - BLOCK..][..BLOCK] == bytes[start - BLOCK - period..][..BLOCK]
    {
        start -= BLOCK;
    }
    while start > floor && bytes[start - 1] == bytes[start - 1 - period] {
        start -= 1;
    }
    start
}

impl Watcher for Cycle {
    fn watch(&mut self, stride: &Stride, text: &str) -> Option<Suspect> {
        let bytes = text.as_bytes();
        let holds = |period| {
            (1..=stride.start).contains(&period)
                && bytes[stride.start..] == bytes[stride.start - period..stride.end - period]
        };
        if !holds(self.period) {
            // Nearer echoes are repeats within the unit.
            self.period = if holds(stride.farthest) { stride.farthest } else { 0 };
            if self.period == 0 {
                return None;
            }
            let floor = stride.start.saturating_sub(REACH);
            self.start = text.ceil_char_boundary(extend(bytes, self.period, stride.start, floor));
        }
        let shape = match self.period {
            period if period <= FLOOD => Shape::Flood,
            period if period <= CHANT => Shape::Chant,
            _ => Shape::Cycle,
        };
        let (start, unit) = (self.start, self.period);
        // A rule is as wide in `─` as in `-`, though it takes three times the bytes.
        let wide = shape == Shape::Flood && !bytes[stride.end - 1].is_ascii();
        let evidence = (stride.end - start) / if wide { unit } else { 1 };
        Some(Suspect { shape, start, evidence, unit, bars: &BARS })
    }

    fn first(&self, _: &Suspect, text: &str) -> usize {
        text.floor_char_boundary(self.start - self.period)
    }

    fn keep(&self, _: &Suspect, text: &str) -> usize {
        text.ceil_char_boundary(extend(text.as_bytes(), self.period, self.start, 0))
    }
}
