//! Weighs what a shape suspects against the bar for that kind of writing.

use super::allowance::Allowance;
use super::fences::Fences;
use super::register::Register;
use super::{Channel, Shape};
use crate::config::Sensitivity;

/// A repetitive stretch that reaches the end of the text read so far.
#[derive(Clone, Copy)]
pub struct Suspect {
    pub shape: Shape,
    /// Where the text began to repeat.
    pub start: usize,
    /// Repetition, less what news has taken off: in bytes, unless the shape's bars say otherwise.
    pub evidence: usize,
    /// Bytes from one round to the next.
    pub unit: usize,
    pub bars: &'static Bars,
}

/// The evidence that a shape needs.
pub struct Bars {
    /// Whole rounds, however long: to write something out again is not yet a loop.
    pub rounds: usize,
    /// On top of those: bytes, and more rounds of a short unit, for each [`Register`] in order.
    pub registers: [(usize, usize); 4],
}

/// The bar of a register in which a shape means nothing.
pub const NEVER: (usize, usize) = (u32::MAX as usize, 0);

/// Longer units count as this long in a bar's further rounds. Choruses and log lines are shorter,
/// and honestly come many times; paragraphs do not.
const SHORT_UNIT: usize = 120;
/// Percent of the bar for words in a visible reply, where a refrain may be the point.
const REPLY_PERCENT: usize = 140;
/// Percent of the bar once the block has ended inside the stretch, and no way out can follow.
const ENDED_PERCENT: usize = 60;

/// Evidence, at the least, between two hearings of a stretch whose register may yet change.
const RECESS: usize = 1024;

/// How the text that has been read ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    /// More may come.
    Open,
    /// The block is over, and may have meant to be.
    Whole,
    /// A block long enough to have run out of tokens stops in the middle of a phrase.
    BrokenOff,
}

impl End {
    pub fn of_block(text: &str) -> Self {
        /// Bytes that separate a block that ran out of tokens from one that left out its last stop.
        const LONG: usize = 4000;
        let midway = |c: char| c.is_alphanumeric() || " ,，、=+-(\\".contains(c);
        if text.len() > LONG && text.ends_with(midway) { Self::BrokenOff } else { Self::Whole }
    }
}

/// A stretch that was heard and let go, and the evidence at which to hear it again. This keeps
/// the look back at the text to a few times a stretch.
#[derive(Clone, Copy, Default)]
pub struct Adjourned {
    start: usize,
    until: usize,
}

pub struct Judge {
    percent: usize,
    channel: Channel,
    allowance: Allowance,
    fences: Fences,
}

impl Judge {
    pub fn new(sensitivity: Sensitivity, channel: Channel, allowance: &Allowance) -> Self {
        let percent = match sensitivity {
            Sensitivity::Low => 200,
            Sensitivity::Normal => 100,
            Sensitivity::High => 65,
        };
        Self { percent, channel, allowance: allowance.clone(), fences: Fences::default() }
    }

    pub fn allowance(&self) -> &Allowance {
        &self.allowance
    }

    fn bar(&self, suspect: &Suspect, register: Register, end: End) -> usize {
        let (bytes, rounds) = suspect.bars.registers[register as usize];
        let mut bar = bytes + rounds * suspect.unit.min(SHORT_UNIT);
        if self.channel == Channel::Text && register < Register::Code {
            bar = bar * REPLY_PERCENT / 100;
        }
        // Only a thought that plainly repeats is stuck where it ends: an answer may well end on its
        // last chorus or row, and a case analysis on its last case.
        let musing = self.channel == Channel::Reasoning && register == Register::Prose;
        let plain = !matches!(suspect.shape, Shape::Churn | Shape::Counter);
        if end == End::BrokenOff || (end == End::Whole && musing && plain) {
            bar = bar * ENDED_PERCENT / 100;
        }
        (bar + suspect.bars.rounds * suspect.unit) * self.percent / 100
    }

    /// Whether the suspect, which runs to the end of `text`, is a loop. `first` finds where its
    /// unit first appeared.
    pub fn convicts(
        &mut self,
        suspect: &Suspect,
        text: &str,
        end: End,
        adjourned: &mut Adjourned,
        first: impl FnOnce() -> usize,
    ) -> bool {
        let waiting = adjourned.start == suspect.start && suspect.evidence < adjourned.until;
        if (waiting && end == End::Open)
            || suspect.evidence < self.bar(suspect, Register::Prose, end)
        {
            return false;
        }
        let register = Register::of(text, suspect, &mut self.fences, first);
        let asked = self.allowance.bytes(suspect, register, text);
        let missing = (self.bar(suspect, register, end).saturating_sub(suspect.evidence))
            .max(asked.saturating_sub(text.len() - suspect.start));
        let until = suspect.evidence + missing.min(RECESS.max(suspect.evidence / 2));
        *adjourned = Adjourned { start: suspect.start, until };
        missing == 0
    }
}
