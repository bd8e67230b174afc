//! Decides when repetition has become a loop: adds up the model's scores, stride by stride, until
//! they reach its bar, and then spares what the user asked for or a second try was granted.

use std::sync::Arc;

use super::cycle::Cycle;
use super::model::{FITTED, Model};
use super::sample::Sample;
use super::signals::{EXACT, PASSAGES, PHRASES, Signals, TRIPLES};
use super::tokens::STRIDE;
use super::{Allowance, Basis, Channel, Loop, Shape, arguments, fillers, onset};
use crate::config::{Sensitivity, Settings};

/// Bytes under which a block holds no loop, so that short blocks never pay for the tables.
const SHORTEST: usize = 2 * STRIDE;
/// Nothing is exempt for ever. These bound a streak that the model takes for honest data: in
/// bytes, of passages outside a call, and of triples anywhere.
const LONGEST_ROWS: usize = 32_000;
const LONGEST_STREAK: usize = 150_000;
/// Characters that a second try may go on for, from where a first try would have been cut.
const SECOND_TRY: usize = 150_000;
/// Fillers that make a chant. Fewer often give out by themselves, and a reply may have a refrain.
const THOUGHT_FILLERS: usize = 22;
const REPLY_FILLERS: usize = 30;
/// Bytes for which a stretch that was spared is not looked at again.
const SPARED_FOR: usize = 512;
/// How much longer than it is a repetition looks once it has ended a thought, and once it has
/// used up the tokens, in percent of what it would otherwise need.
const ENDED_PERCENT: usize = 60;
const OUT_OF_TOKENS_PERCENT: usize = 12;
/// Periods in bytes up to which a cycle is named a flood, and a chant.
const FLOOD: usize = 4;
const CHANT: usize = 32;

pub struct Repetition {
    settings: Arc<Settings>,
    channel: Channel,
    allowance: Allowance,
    /// In place of the compiled-in one, for cross-validation.
    model: Option<&'static Model>,
    /// Percent of the usual length that a repetition needs.
    percent: usize,
    signals: Option<Box<Signals>>,
    /// The length of text at which the next stride is whole.
    due: usize,
    /// Towards each of the model's bars.
    evidence: [i32; 3],
    spared_until: usize,
    /// In characters.
    second_try_ends: Option<usize>,
}

impl Repetition {
    pub fn new(
        settings: &Arc<Settings>,
        channel: Channel,
        allowance: &Allowance,
        model: Option<&'static Model>,
    ) -> Self {
        let percent = match settings.sensitivity {
            Sensitivity::Low => 200,
            Sensitivity::Normal => 100,
            Sensitivity::High => 65,
        };
        Self {
            settings: Arc::clone(settings),
            channel,
            allowance: allowance.clone(),
            model,
            percent,
            signals: None,
            due: if channel == Channel::Arguments { arguments::SHORTEST } else { SHORTEST },
            evidence: [0; 3],
            spared_until: 0,
            second_try_ends: None,
        }
    }

    pub fn allowance(&self) -> &Allowance {
        &self.allowance
    }

    /// Reads the whole strides that are new in `text`.
    #[inline]
    pub fn advance(&mut self, text: &str) -> Option<Loop> {
        while text.len() >= self.due {
            let read = self.signals.as_ref().map_or(0, |signals| signals.bytes);
            let end = text.ceil_char_boundary(read + STRIDE);
            self.due = self.due.max(end + STRIDE);
            if let Some(found) = self.step(&text[..end]) {
                return Some(found);
            }
        }
        None
    }

    /// Reads the stride at the end of `text`.
    fn step(&mut self, text: &str) -> Option<Loop> {
        self.signals.get_or_insert_with(|| Box::new(Signals::new())).read(text);
        if text.len() < self.spared_until {
            return None;
        }
        if self.channel == Channel::Arguments
            && self.settings.enable_repeat
            && let Some(found) = arguments::runaway_path(text)
        {
            return Some(found);
        }
        let (evidence, enough) = self.weigh(text, self.percent).unwrap_or_default();
        self.evidence = evidence;
        let chant = self.chant(text, self.percent);
        if !enough && chant.is_none() && !self.is_endless() {
            return None;
        }
        (self.evidence, self.spared_until) = ([0; 3], text.len() + SPARED_FOR);
        self.verdict(text, chant, |_| true)
    }

    /// The verdicts on a block that ends in less repetition than a cut needs: if the model
    /// stopped there, and if it ran out of tokens.
    pub fn finish(&mut self, text: &str) -> [Option<Loop>; 2] {
        let Some(signals) = &mut self.signals else { return [None; 2] };
        // A few last characters say too little to be weighed as a stride.
        if text.len() - signals.bytes >= STRIDE / 2 {
            signals.read(text);
        }
        let read = &text[..signals.bytes];
        let mut at_percent = |percent: usize, counts: fn(&Sample) -> bool| {
            let percent = self.percent * percent / 100;
            let chant = self.chant(read, percent.max(self.percent * ENDED_PERCENT / 100));
            let enough = chant.is_some() || self.weigh(read, percent)?.1;
            let found = enough.then(|| self.verdict(read, chant, counts))??;
            Some(Loop { at: text.len(), ..found })
        };
        // An answer may well end on its last chorus or row.
        let stopped = at_percent(ENDED_PERCENT, |sample| sample.is_chant_of_thought());
        let out_of_tokens = at_percent(OUT_OF_TOKENS_PERCENT, |sample| !sample.advances);
        [stopped, stopped.or(out_of_tokens)]
    }

    /// The evidence with the end of `text` added, and whether it reaches `percent` of a bar.
    fn weigh(&mut self, text: &str, percent: usize) -> Option<([i32; 3], bool)> {
        let signals = self.signals.as_mut()?;
        let model = self.model.unwrap_or_else(|| &FITTED);
        let score = model.score(&signals.row(text, self.channel, percent)?);
        let Cycle { period, length } = signals.cycle;
        let third_copy = period > 0 && length >= period.max(2 * period * percent / 100);
        let applies = [third_copy, !signals.is_spelt(), true];
        let bars = model.bars[self.channel as usize];
        let sums = [0, 1, 2].map(|at| {
            let gain = score - bars[at].doubt;
            (self.evidence[at] + if applies[at] { gain } else { gain.min(0) }).max(0)
        });
        Some((sums, (0..3).any(|at| sums[at] >= bars[at].evidence * percent as i32 / 100)))
    }

    /// Where the chant of fillers that ends `text` began. A count is sure of one sooner than the
    /// model is.
    fn chant(&mut self, text: &str, percent: usize) -> Option<usize> {
        let signals = self.signals.as_mut()?;
        let needed = match self.channel {
            _ if signals.streaks[PHRASES].score < 3 => return None,
            Channel::Reasoning => THOUGHT_FILLERS,
            Channel::Text => REPLY_FILLERS,
            Channel::Arguments => return None,
        };
        fillers::chant(text, needed * percent / 100).filter(|_| !signals.is_fenced(text))
    }

    fn is_endless(&self) -> bool {
        let Some(signals) = &self.signals else { return false };
        let length = |memory: usize| signals.bytes - signals.streaks[memory].start;
        let rows = length(PASSAGES) > LONGEST_ROWS * self.percent / 100;
        length(TRIPLES) > LONGEST_STREAK || (rows && self.channel != Channel::Arguments)
    }

    /// The loop that ends `text`, unless it is spared or is not of the kind that `counts`.
    fn verdict(
        &mut self,
        text: &str,
        chant: Option<usize>,
        counts: fn(&Sample) -> bool,
    ) -> Option<Loop> {
        let signals = self.signals.as_mut()?;
        let exact = (signals.cycle.length >= signals.cycle.period.max(1)).then_some(signals.cycle);
        let streak = signals.streaks[TRIPLES].start.min(signals.streaks[PHRASES].start);
        let start = chant.unwrap_or(streak).min(text.len() - signals.cycle.length);
        let sample = Sample::of(text, start, self.channel, signals.is_fenced(text));
        let shape = if chant.is_some() { Shape::Chant } else { shape(signals, &sample, exact) };
        let may_be_wanted = chant.is_none() && sample.may_be_wanted(shape);

        let unit = exact.map_or(signals.distance(PASSAGES), |cycle| cycle.period);
        let asked = self.allowance.bytes(shape, unit, may_be_wanted, text);
        let mut spared = text.len() - start < asked || !shape.is_enabled(&self.settings);
        if may_be_wanted && self.allowance.rows_granted {
            let ends = self.second_try_ends.get_or_insert(signals.characters + SECOND_TRY);
            spared |= signals.characters < *ends;
        }
        if spared || !counts(&sample) {
            return None;
        }

        let cycle = exact.and_then(|cycle| cycle.measured(text.as_bytes()));
        let keep = chant.unwrap_or_else(|| onset::find(text, shape, cycle, start));
        let count = |from: usize| text[text.floor_char_boundary(from)..].chars().count();
        let basis = match cycle {
            Some(Cycle { period, length }) if length >= 2 * period => Basis::Copies {
                copies: 1 + length / period,
                characters: count(text.len() - period),
            },
            _ => Basis::LittleNew {
                characters: count(keep),
                percent_new: signals.percent_new(TRIPLES),
                numbers_aside: shape == Shape::Counter,
            },
        };
        Some(Loop { shape, at: text.len(), keep, may_be_wanted, basis })
    }
}

/// Names a loop, which decides the switch that governs it.
fn shape(signals: &Signals, sample: &Sample, exact: Option<Cycle>) -> Shape {
    /// Percent of new runs under which a memory counts as repeating.
    const REPEATING: usize = 25;
    let repeats = |memory| signals.percent_new(memory) < REPEATING;
    let period = exact.map_or(usize::MAX, |cycle| cycle.period);
    if sample.is_blank || period <= FLOOD {
        Shape::Flood
    } else if period <= CHANT {
        Shape::Chant
    } else if exact.is_some() {
        Shape::Cycle
    } else if sample.advances || (sample.is_figures && !repeats(EXACT)) {
        Shape::Counter
    } else if sample.is_fillers {
        Shape::Chant
    } else if repeats(PHRASES) || repeats(PASSAGES) {
        Shape::Shuffle
    } else {
        Shape::Churn
    }
}
