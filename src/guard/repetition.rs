//! Decides when repetition has become a loop: adds up the model's scores, stride by stride, until
//! they reach its bar, and then spares what the user asked for or a second try was granted.

use std::sync::Arc;

use super::cycle::Cycle;
use super::excerpt::{last_bytes, phrases};
use super::fillers::{self, Chant};
use super::model::{FITTED, Model};
use super::sample::Sample;
use super::signals::{PASSAGES, PHRASES, Signals, TRIPLES, WORDS};
use super::tokens::STRIDE;
use super::{Allowance, Basis, Channel, Endings, Loop, Shape, arguments, onset};
use crate::config::{Sensitivity, Settings};

/// Bytes under which a block holds no loop, so that short blocks never pay for the tables.
const SHORTEST: usize = 2 * STRIDE;
// Nothing is exempt for ever. These bound, in bytes, what the model takes for honest repetition.
/// Outside a call: sentences that only count (twice this in a reply), an exact cycle, one line of
/// values, and any rows.
const LONGEST_COUNT: usize = 4000;
const LONGEST_CYCLE: usize = 6500;
const LONGEST_LINE: usize = 8000;
const LONGEST_ROWS: usize = 32_000;
/// Anywhere: rows of one form.
const LONGEST_STREAK: usize = 150_000;
/// Characters for which a second try may repeat.
const SECOND_TRY: usize = 140_000;
/// Fillers that make a chant. Fewer often give out by themselves, and a reply may have a refrain.
const THOUGHT_FILLERS: usize = 22;
const REPLY_FILLERS: usize = 30;
/// Bytes for which a stretch that was spared is not looked at again.
const SPARED_FOR: usize = 384;
/// Percent of the usual length that a repetition needs once it has ended a thought, and once it
/// has used up the tokens.
const ENDED_PERCENT: usize = 60;
const OUT_OF_TOKENS_PERCENT: usize = 12;
/// Bytes for which a loop may have run before the model first suspects it.
const UNNOTICED: usize = 8192;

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
    /// The last offset at which there was none.
    unsuspected: usize,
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
            unsuspected: 0,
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
        if self.channel == Channel::Arguments
            && self.settings.enable_repeat
            && let Some(found) = arguments::runaway_path(text)
        {
            return Some(found);
        }
        let (evidence, enough) = self.weigh(text, self.percent).unwrap_or_default();
        self.evidence = evidence;
        if evidence == [0; 3] {
            self.unsuspected = text.len();
        }
        if text.len() < self.spared_until {
            return None;
        }
        let chant = self.chant(text, self.percent);
        if !enough && chant.is_none() && !self.is_endless() {
            return None;
        }
        self.spared_until = text.len() + SPARED_FOR;
        self.verdict(text, chant, self.percent).map(|(found, _)| found)
    }

    /// The verdicts on a block that ends in less repetition than a cut needs.
    pub fn finish(&mut self, text: &str) -> Endings {
        let read = &text[..self.signals.as_ref().map_or(0, |signals| signals.bytes)];
        let goes_round = self.signals.as_ref().is_some_and(|signals| signals.goes_round());
        let mut at_percent = |percent: usize, enough: bool| {
            let chant = self.chant(text, self.percent * ENDED_PERCENT / 100);
            let percent = self.percent * percent / 100;
            let enough = enough || chant.is_some() || self.weigh(read, percent)?.1;
            (enough && ends_on_a_repeat(text)).then(|| self.verdict(text, chant, percent))?
        };
        // An answer may well end on its last chorus or row.
        let stopped =
            at_percent(ENDED_PERCENT, false).filter(|(_, sample)| sample.is_chant_of_thought());
        let spent =
            at_percent(OUT_OF_TOKENS_PERCENT, goes_round).filter(|(_, sample)| !sample.advances);
        let [stopped, spent] = [stopped, spent].map(|verdict| Some(verdict?.0));
        Endings { stopped, out_of_tokens: stopped.or(spent) }
    }

    /// The evidence with the end of `text` added, and whether it reaches `percent` of a bar.
    fn weigh(&mut self, text: &str, percent: usize) -> Option<([i32; 3], bool)> {
        let signals = self.signals.as_mut()?;
        let model = self.model.unwrap_or_else(|| &FITTED);
        let score = model.score(&signals.row(text, self.channel, percent)?);
        let applies = signals.bars();
        let bars = model.bars[self.channel as usize];
        let needed = bars.map(|bar| bar.evidence * percent as i32 / 100);
        let sums = [0, 1, 2].map(|at| {
            let gain = score - bars[at].doubt;
            // A stretch that is spared must not save up evidence against what follows it.
            (self.evidence[at] + if applies[at] { gain } else { gain.min(0) }).clamp(0, needed[at])
        });
        let reached = (0..3).any(|at| applies[at] && sums[at] == needed[at]);
        Some((sums, reached && !signals.cycle.may_be_a_draft(percent)))
    }

    /// The chant of fillers that ends `text`. A count is sure of one sooner than the
    /// model is.
    fn chant(&mut self, text: &str, percent: usize) -> Option<Chant> {
        let signals = self.signals.as_mut()?;
        let needed = match self.channel {
            _ if !signals.may_be_fillers() => return None,
            Channel::Reasoning => THOUGHT_FILLERS,
            Channel::Text => REPLY_FILLERS,
            Channel::Arguments => return None,
        };
        fillers::chant(text, needed * percent / 100)
            .filter(|_| !signals.is_fenced(&text[..signals.bytes]))
    }

    fn is_endless(&self) -> bool {
        let Some(signals) = &self.signals else { return false };
        let length = |memory: usize| signals.bytes - signals.streaks[memory].start;
        let over = |bytes: usize, most: usize| bytes > most * self.percent / 100;
        let Cycle { period, length: copied } = signals.cycle;
        let most = match self.channel {
            Channel::Reasoning if signals.counts_aloud() => LONGEST_COUNT,
            _ if signals.counts_aloud() => 2 * LONGEST_COUNT,
            _ if signals.line_start + LONGEST_LINE < signals.bytes && !signals.has_sentences() => {
                LONGEST_LINE
            }
            _ => LONGEST_ROWS,
        };
        let rows = over(length(PASSAGES), most);
        let copies = over(copied, LONGEST_CYCLE + 2 * period);
        length(PASSAGES) > LONGEST_STREAK
            || ((rows || copies) && self.channel != Channel::Arguments)
    }

    /// The loop that ends `text` and what it is made of, unless it is spared.
    fn verdict(
        &mut self,
        text: &str,
        chant: Option<Chant>,
        percent: usize,
    ) -> Option<(Loop, Sample)> {
        let endless = self.is_endless();
        let signals = self.signals.as_mut()?;
        let read = &text[..signals.bytes];
        let exact = signals.cycle.is_whole().then_some(signals.cycle);
        let streak = signals.streaks[TRIPLES].start.min(signals.streaks[PHRASES].start);
        let start =
            chant.map_or(streak, |chant| chant.start).min(read.len() - signals.cycle.length);
        let fenced = self.channel != Channel::Arguments && signals.is_fenced(read);
        let sampled = exact.map_or(start, |cycle| read.len() - cycle.length);
        let sample = Sample::of(text, sampled, self.channel, fenced);
        let shape = if chant.is_some() { Shape::Chant } else { sample.shape(signals, exact) };
        let may_be_wanted = chant.is_none() && sample.may_be_wanted(shape);

        let unit = exact.map_or(signals.distance(PASSAGES), |cycle| cycle.period);
        let asked = self.allowance.bytes(shape, unit, may_be_wanted, text);
        let honest = chant.map_or(sample.honest_bytes(exact.is_some()) * percent / 100, |_| 0);
        if text.len() - start < asked.max(honest) || !shape.is_enabled(&self.settings) {
            return None;
        }
        // Real files hold data of any length, and a second try would only write it again.
        if may_be_wanted && self.channel == Channel::Arguments && !endless {
            return None;
        }
        if may_be_wanted && self.allowance.rows_granted {
            let began =
                || signals.characters - read[read.floor_char_boundary(start)..].chars().count();
            let ends = self.second_try_ends.get_or_insert_with(|| began() + SECOND_TRY);
            if signals.characters < *ends {
                return None;
            }
        }

        let cycle = exact.and_then(|cycle| cycle.measured(read.as_bytes()));
        // A narrow argument can keep up a streak for pages before it turns into a loop.
        let floor = if endless { 0 } else { self.unsuspected.saturating_sub(UNNOTICED) };
        let keep = chant.map_or_else(|| onset::find(read, shape, cycle, start, floor), |c| c.start);
        let count =
            |from: usize, text: &str| text[text.floor_char_boundary(from)..].chars().count();
        let basis = match (chant, cycle) {
            (Some(Chant { count, pool, .. }), _) => Basis::Fillers { count, pool },
            (_, Some(Cycle { period, length })) if length >= 2 * period => Basis::Copies {
                copies: 1 + length / period,
                characters: count(read.len() - period, read),
            },
            _ => Basis::LittleNew {
                characters: count(keep, text),
                percent_new: signals.percent_new(WORDS),
                numbers_aside: shape == Shape::Counter,
            },
        };
        Some((Loop { shape, at: text.len(), keep, may_be_wanted, basis }, sample))
    }
}

/// Whether the last few words of `text` have been said before.
fn ends_on_a_repeat(text: &str) -> bool {
    let is_said = |phrase: &&str| phrase.contains(char::is_alphabetic);
    let last = phrases(last_bytes(text, STRIDE)).rfind(is_said).unwrap_or_default();
    let last = last_bytes(last.trim(), STRIDE / 2);
    last_bytes(text, LONGEST_ROWS).matches(last).nth(1).is_some()
}
