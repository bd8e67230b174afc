//! What a loop is made of, going by its last lines. This gives it its name, and says whether such
//! repetition can be the task. It is looked at only once the model has spoken.

use std::collections::BTreeSet;

use super::character::Kind;
use super::excerpt::{last_bytes, phrases, words};
use super::{Channel, Shape};

/// Bytes at the end of a loop that stand for all of it, at the least and at the most.
const SHORTEST: usize = 96;
const LONGEST: usize = 1024;
/// Bytes that separate a filler from a sentence.
pub const FILLER: usize = 28;
/// A pool of words up to this size makes a chant, however they are punctuated.
const FEW_WORDS: usize = 16;

pub struct Sample {
    channel: Channel,
    fenced: bool,
    /// Numbers keep changing, besides those that only number the lines.
    pub advances: bool,
    /// No letter and no digit.
    pub is_blank: bool,
    pub is_figures: bool,
    /// Short phrases, or a handful of words.
    pub is_fillers: bool,
    /// Sentences, or words with hardly anything between them.
    is_sentences: bool,
    is_words: bool,
    has_rows: bool,
}

/// A line without the number that a list gives it: "12. ", "(12)", "12、".
fn unnumbered(line: &str) -> &str {
    let rest = line.trim_start_matches([' ', '(', '（', '*', '#']);
    let after = rest.trim_start_matches(|c| Kind::of(c).is_number());
    let item = after.strip_prefix(['.', ')', '）', '、']).filter(|_| after.len() < rest.len());
    let says_something = |item: &&str| words(item).next().is_some_and(|word| !is_number(word));
    item.filter(says_something).unwrap_or(line)
}

fn is_number(word: &str) -> bool {
    word.contains(|c| Kind::of(c).is_number())
}

impl Sample {
    /// Of the loop that fills `text` from about `start`.
    pub fn of(text: &str, start: usize, channel: Channel, fenced: bool) -> Self {
        let end = last_bytes(text, (text.len() - start).clamp(SHORTEST, LONGEST));
        // The lines at both ends may be cut off, and half a number would pass for a new one.
        let inner = end.find('\n').zip(end.rfind('\n')).map(|(first, last)| &end[first..last]);
        let whole = inner.filter(|inner| 2 * inner.len() > end.len());
        let in_word = |c| Kind::of(c) == Kind::Letter || Kind::of(c).is_number();
        let lines = whole.or(Some(end.trim_matches(in_word)).filter(|rest| !rest.is_empty()));
        let sample: String = lines.unwrap_or(end).split_inclusive('\n').map(unnumbered).collect();

        let count = |test: fn(Kind) -> bool| sample.chars().filter(|&c| test(Kind::of(c))).count();
        let ink = count(|kind| !matches!(kind, Kind::Space | Kind::Newline));
        let ideographs = count(|kind| matches!(kind, Kind::Ideograph | Kind::Numeral));
        // An ideograph says as much as three letters.
        let (spelt, ink) = (count(Kind::is_word) + 2 * ideographs, ink + 2 * ideographs);
        let digits = count(|kind| kind == Kind::Digit);
        let is_end = |piece: &&str| piece.ends_with(['.', '!', '?', ':', '：']);
        let sentences = sample.split_whitespace().filter(is_end).count()
            + sample.matches(['。', '！', '？', '，']).count();
        let plain = 25 * count(|kind| kind == Kind::Operator) < ink;

        // In a cycle or a pool, the last numbers have all come before.
        let (earlier, later) = sample.split_at(sample.floor_char_boundary(sample.len() / 2));
        let known = last_bytes(&text[..text.len() - end.len()], LONGEST);
        let numbers = |text| {
            str::split(text, |c| !in_word(c))
                .filter(|word| is_number(word))
                .collect::<BTreeSet<_>>()
        };
        let known = &numbers(known) | &numbers(earlier);
        let later = later.trim_start_matches(in_word);
        let vocabulary = words(&sample).collect::<BTreeSet<_>>().len();
        Self {
            channel,
            fenced,
            advances: !numbers(later).is_subset(&known),
            is_blank: spelt + digits == 0,
            is_figures: digits > spelt,
            is_fillers: unnumbered_lines(end)
                && (vocabulary <= FEW_WORDS
                    || phrases(&sample).all(|phrase| phrase.len() <= FILLER)
                    || sample.len()
                        <= FILLER * 3 / 4
                            * phrases(&sample)
                                .filter(|phrase| words(phrase).next().is_some())
                                .count()),
            is_sentences: plain && 2 * spelt > ink && 250 * sentences >= sample.len(),
            is_words: plain && 4 * spelt >= 3 * ink,
            has_rows: sample.trim().contains('\n'),
        }
    }

    /// Whether this is the model's own voice going round, in its reasoning.
    pub fn is_chant_of_thought(&self) -> bool {
        self.channel == Channel::Reasoning && self.is_sentences && !self.fenced && !self.advances
    }

    pub fn may_be_wanted(&self, shape: Shape) -> bool {
        if self.advances {
            // Nobody reads a thought, so sentences that only count are of no use there.
            return self.channel != Channel::Reasoning || self.fenced || !self.is_sentences;
        }
        match self.channel {
            _ if self.is_sentences => false,
            _ if self.is_blank => {
                self.has_rows && shape != Shape::Chant || self.fenced && self.has_rows
            }
            Channel::Arguments => !self.is_words || shape == Shape::Churn,
            _ => self.fenced || !self.is_words || shape == Shape::Churn,
        }
    }
}

fn unnumbered_lines(text: &str) -> bool {
    text.lines().all(|line| unnumbered(line).len() == line.len())
}
