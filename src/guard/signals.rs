//! What the model is told about the end of a block: how much of it is new, and what it is made
//! of. The fitting tool reads the same signals. All are integers, so no platform rounds them
//! otherwise, and each stride costs the same however long the block is.

use super::Channel;
use super::character::Kind;
use super::cycle::Cycle;
use super::fences::Fences;
use super::memory::{Memory, Recall};
use super::tokens::{STRIDE, Tokens};

/// The memories, by their place in each array here. All but `EXACT` take numbers to be alike.
pub const WORDS: usize = 0;
pub const TRIPLES: usize = 1;
pub const PASSAGES: usize = 2;
pub const EXACT: usize = 3;
pub const PHRASES: usize = 4;
const MEMORIES: usize = 5;
/// The tokens in each memory's runs. A phrase is hashed whole.
const LENGTHS: [u32; MEMORIES] = [1, 3, 11, 32, 1];
/// What a new run takes off a streak, to which any other adds one.
const PENALTIES: [i32; MEMORIES] = [24, 5, 3, 3, 2];

/// Each rate is averaged over about 2, 8 and 64 strides: these are the exponents.
const HORIZONS: [u32; 3] = [1, 3, 6];
const RATES: usize = 3 * MEMORIES + Kind::COUNT + 7;
/// A rate of one, in fixed point.
const ONE: i32 = 1024;
/// Below all these streaks the text is plainly new, and the model is not asked.
const WORTH_ASKING: [(usize, i32); 2] = [(TRIPLES, 24), (PHRASES, 5)];

/// The signals in the order of `NAMES` in `scripts/fit/signals.py`.
pub type Row = [i32; 6 + 3 * MEMORIES + HORIZONS.len() * RATES];

/// A stretch at the end of the text in which little has been new.
#[derive(Clone, Copy, Default)]
pub struct Streak {
    /// Repeated runs, less the penalties for new ones.
    pub score: i32,
    pub start: usize,
}

pub struct Signals {
    tokens: Tokens,
    memories: [Memory; MEMORIES],
    fences: Fences,
    /// The latest rates. Those of a memory stand through a stride in which no run of it ends.
    rates: [i32; RATES],
    means: [[i32; RATES]; HORIZONS.len()],
    strides: u32,
    pub line_start: usize,
    pub streaks: [Streak; MEMORIES],
    pub cycle: Cycle,
    pub bytes: usize,
    pub characters: usize,
}

/// A logarithm to base two, in eighths.
fn log(value: usize) -> i32 {
    let value = (value as u64 + 1) << 3;
    let whole = value.ilog2() - 3;
    (8 * whole + (value >> whole) as u32 - 8) as i32
}

impl Signals {
    pub fn new() -> Self {
        Self {
            tokens: Tokens::default(),
            memories: LENGTHS.map(Memory::new),
            fences: Fences::default(),
            rates: [0; RATES],
            means: [[0; RATES]; HORIZONS.len()],
            strides: 0,
            line_start: 0,
            streaks: Default::default(),
            cycle: Cycle::default(),
            bytes: 0,
            characters: 0,
        }
    }

    /// Reads the one stride that is new at the end of `text`.
    pub fn read(&mut self, text: &str) {
        let start = std::mem::replace(&mut self.bytes, text.len());
        let counts = self.tokens.read(&text[start..]);
        self.characters += counts.kinds.iter().map(|&count| usize::from(count)).sum::<usize>();
        if counts.kinds[Kind::Newline as usize] > 0 {
            self.line_start = text.len();
        }
        let Tokens { exact, forms, phrases, .. } = &self.tokens;
        let inputs = [forms, forms, forms, exact, phrases];
        let streak = self.streaks[TRIPLES].start.min(self.streaks[PHRASES].start);
        let recalls: [Recall; MEMORIES] =
            std::array::from_fn(|at| self.memories[at].read(inputs[at], start, streak));
        self.cycle.read(text.as_bytes(), start, recalls[EXACT].distance);

        if recalls[PHRASES].runs == 0 && recalls[TRIPLES].new > 0 {
            // A phrase that does not end must not keep the last one's streak alive.
            self.streaks[PHRASES].score /= 2;
        }
        for (at, recall) in recalls.into_iter().enumerate().filter(|(_, recall)| recall.runs > 0) {
            let Recall { runs, new, times, distance } = recall;
            let streak = &mut self.streaks[at];
            // Text that is mostly new ends even a long streak soon.
            let kept = if 2 * new > runs { streak.score / 2 } else { streak.score };
            streak.score = kept.saturating_add(runs - new - PENALTIES[at] * new).max(0);
            if streak.score == 0 {
                streak.start = text.len();
            }
            self.rates[at] = ONE * new / runs;
            self.rates[MEMORIES + at] = ONE * times / runs;
            if distance > 0 {
                self.rates[2 * MEMORIES + at] = ONE / 8 * log(distance);
            }
        }
        let ended = |memory: usize| recalls[memory].runs as u8;
        let others = [
            ended(WORDS),
            ended(PHRASES),
            counts.capitals,
            counts.sentences,
            counts.ordinals,
            counts.counted,
            counts.unforeseen,
        ];
        let (kinds, rest) = self.rates[3 * MEMORIES..].split_at_mut(Kind::COUNT);
        kinds.copy_from_slice(&counts.kinds.map(|count| ONE * i32::from(count)));
        rest.copy_from_slice(&others.map(|count| ONE * i32::from(count)));

        self.strides = self.strides.saturating_add(1);
        for (means, horizon) in self.means.iter_mut().zip(HORIZONS) {
            // No mean reaches back before the start of the block.
            let horizon = horizon.min(self.strides.ilog2());
            for (mean, rate) in means.iter_mut().zip(self.rates) {
                *mean += (rate - *mean) >> horizon;
            }
        }
    }

    /// The signals at the end of `text`, unless it is plainly new there. Lengths are in units of
    /// `percent`, so that at 200 a repetition must be twice as long to look the same.
    pub fn row(&mut self, text: &str, channel: Channel, percent: usize) -> Option<Row> {
        // Files are full of short repeats, and no call is cut for one.
        let times = if channel == Channel::Arguments { 8 } else { 1 };
        let long = |&(memory, least): &(usize, i32)| self.streaks[memory].score >= times * least;
        if !WORTH_ASKING.iter().any(long) && self.cycle.length < times as usize * 2 * STRIDE {
            return None;
        }
        let scaled = |length: usize| log(length.saturating_mul(100) / percent);
        let Cycle { period, length } = self.cycle;
        let setting = [
            channel as i32,
            (channel == Channel::Arguments || self.is_fenced(text)).into(),
            log(text.len() - self.line_start),
            log(period),
            scaled(length),
            scaled(8 * length / period.max(1)),
        ];
        let scores = self.streaks.map(|streak| scaled(streak.score as usize));
        let lengths = self.streaks.map(|streak| scaled(text.len() - streak.start));
        let rounds: [i32; MEMORIES] = std::array::from_fn(|at| {
            log(text.len() - self.streaks[at].start) - self.means[1][2 * MEMORIES + at] * 8 / ONE
        });
        let mut row: Row = [0; _];
        let mut rest = &mut row[..];
        for part in [&setting[..], &scores, &lengths, &rounds, self.means.as_flattened()] {
            rest.split_off_mut(..part.len())?.copy_from_slice(part);
        }
        Some(row)
    }

    /// A fence still counts just after it has closed, while the means are those of its content.
    pub fn is_fenced(&mut self, text: &str) -> bool {
        self.fences.cover(text, text.len().saturating_sub(6 * STRIDE))
    }

    /// Which of the model's bars the last stride may add to.
    pub fn bars(&self) -> [bool; 3] {
        let copied = self.cycle.is_whole();
        let numbered = self.percent_new(EXACT) < 30 && self.distance(EXACT) <= 2 * STRIDE;
        let spelt =
            4 * (self.lately(Kind::Letter) + self.lately(Kind::Digit)) >= ONE * STRIDE as i32;
        [copied || numbered, !spelt || self.counts() || self.is_small_pool(), true]
    }

    /// Whether the same few sentences have each come many times, and no number has changed.
    fn is_small_pool(&self) -> bool {
        let [.., ordinals, counted, unforeseen] = self.means[1];
        let often = self.percent_new(PHRASES) < 5 && self.means[1][MEMORIES + PHRASES] >= 2 * ONE;
        let near = self.distance(PHRASES) <= 6 * STRIDE;
        often && near && self.has_sentences() && ordinals + counted + unforeseen < ONE / 8
    }

    /// Whether nearly every new number lately has continued a count.
    fn counts(&self) -> bool {
        let [.., counted, unforeseen] = self.means[1];
        counted > 8 * unforeseen + ONE / 8
    }

    /// Whether phrases have been coming again, and the last stride had no figure and no operator.
    pub fn may_be_fillers(&self) -> bool {
        let lacks = |kind: Kind| self.rates[3 * MEMORIES + kind as usize] == 0;
        self.streaks[PHRASES].score >= 3 && lacks(Kind::Digit) && lacks(Kind::Operator)
    }

    pub fn has_sentences(&self) -> bool {
        let [.., sentences, _, _, _] = self.means[1];
        4 * sentences >= ONE
    }

    /// Whether the text counts in sentences, as rows of code or data do not.
    pub fn counts_aloud(&self) -> bool {
        self.counts() && self.has_sentences() && self.lately(Kind::Operator) < ONE / 8
    }

    /// Characters of one kind in a stride.
    fn lately(&self, kind: Kind) -> i32 {
        self.means[1][3 * MEMORIES + kind as usize]
    }

    /// Whether the text has for some lines been made of wording that has come many times.
    pub fn goes_round(&self) -> bool {
        let is_long = self.bytes - self.streaks[TRIPLES].start >= 10 * STRIDE;
        is_long && self.percent_new(TRIPLES) < 5 && 2 * self.means[1][MEMORIES + TRIPLES] >= 5 * ONE
    }

    /// Percent of a memory's latest runs that were new.
    pub fn percent_new(&self, memory: usize) -> usize {
        (100 * self.means[1][memory] / ONE) as usize
    }

    /// About how many bytes lie between a memory's latest runs and their last occurrence.
    pub fn distance(&self, memory: usize) -> usize {
        let eighths = self.means[0][2 * MEMORIES + memory] as usize * 8 / ONE as usize;
        (9 + eighths % 8) << (eighths / 8) >> 3
    }
}
