//! An exact cycle at the end of a text. The memory proposes a period, and the text confirms it.

/// Bytes to look back for the start of a cycle that was only just noticed.
const REACH: usize = 2048;

#[derive(Clone, Copy, Default)]
pub struct Cycle {
    /// In bytes; zero while there is none.
    pub period: usize,
    /// Bytes at the end of the text that equal those a period before them.
    pub length: usize,
}

impl Cycle {
    /// Takes the stride from `start` to the end of `text`.
    pub fn read(&mut self, text: &[u8], start: usize, proposed: usize) {
        let holds = |period| {
            (1..=start).contains(&period)
                && text[start..] == text[start - period..text.len() - period]
        };
        if holds(self.period) {
            self.length += text.len() - start;
        } else if holds(proposed) {
            *self = Self { period: proposed, length: repeated(text, proposed, REACH) };
        } else {
            *self = Self::default();
        }
    }

    /// Whether the unit has been copied whole.
    pub fn is_whole(self) -> bool {
        self.period > 0 && self.length >= self.period
    }

    /// Whether this is a second copy, or within `percent` of a third. Drafts go that far.
    pub fn may_be_a_draft(self, percent: usize) -> bool {
        let Self { period, length } = self;
        length < period.max(2 * period * percent / 100)
    }

    /// The cycle in full and with its shortest period, if the unit has been copied whole.
    pub fn measured(self, text: &[u8]) -> Option<Self> {
        let mut divisors = (1..=self.period).filter(|&part| self.period.is_multiple_of(part));
        let period = divisors.find(|&part| repeated(text, part, self.period) == self.period)?;
        Some(Self { period, length: repeated(text, period, text.len()) })
    }
}

/// How many bytes at the end of `text`, up to `most`, equal those `period` before them.
fn repeated(text: &[u8], period: usize, most: usize) -> usize {
    let pairs = text.iter().rev().zip(text.iter().rev().skip(period));
    pairs.take(most).take_while(|(byte, earlier)| byte == earlier).count()
}
