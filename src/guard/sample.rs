//! What a loop is made of, going by its last lines. This gives it its name, and says whether such
//! repetition can be the task. It is looked at only once there is enough evidence to cut.

use std::collections::BTreeSet;

use super::character::Kind;
use super::cycle::Cycle;
use super::excerpt::{last_bytes, opens_with, phrases, words};
use super::fillers::FILLER;
use super::signals::{EXACT, PASSAGES, PHRASES, Signals};
use super::{Channel, Shape};

/// Bytes at the end of a loop that stand for all of it, at the least and at the most.
const SHORTEST: usize = 96;
const LONGEST: usize = 1024;
/// Bytes of the longest record, such as a table's definition, that is seen to advance.
const RECORD: usize = 3072;
/// A pool of words up to this size makes a chant, however they are punctuated.
const FEW_WORDS: usize = 24;
/// Periods in bytes up to which a cycle is named a flood, and a chant.
const FLOOD: usize = 4;
const CHANT: usize = 32;
/// Percent of new runs under which a memory counts as repeating.
const REPEATING: usize = 25;
/// Bytes up to which these are never cut.
const DRAWING: usize = 20_000;
const GRID: usize = 6000;
const ENUMERATION: usize = 3400;
const QUOTED_LOG: usize = 2800;
const PASSAGE: usize = 240;

pub struct Sample {
    channel: Channel,
    /// In a fence, a block quotation, indented lines or an encoding.
    is_quoted: bool,
    is_encoded: bool,
    /// Numbers keep changing, besides those that only number the lines.
    pub advances: bool,
    /// No letter and no digit.
    is_blank: bool,
    has_digits: bool,
    is_figures: bool,
    /// Values or short indented rows, rather than words or statements.
    is_data: bool,
    /// Short phrases or a handful of words, and no numbered list.
    is_fillers: bool,
    is_sentences: bool,
    /// Words with hardly anything between them.
    is_words: bool,
    has_rows: bool,
    /// Figures, rows or values between commas, unlike a path, a command or a call's own array.
    is_listed: bool,
}

/// A line without the number that a list gives it: "12. ", "(12)", "12、".
fn unnumbered(line: &str) -> &str {
    let rest = line.trim_start_matches([' ', '(', '（', '*', '#']);
    let after = rest.trim_start_matches(|c| Kind::of(c).is_number());
    let item = after.strip_prefix(['.', ')', '）', '、']).filter(|_| after.len() < rest.len());
    let says_something = |item: &&str| words(item).any(|word| !has_number(word));
    item.filter(says_something).unwrap_or(line)
}

fn has_number(text: &str) -> bool {
    text.contains(|c| Kind::of(c).is_number())
}

fn in_word(c: char) -> bool {
    Kind::of(c) == Kind::Letter || Kind::of(c).is_number()
}

/// Whether the second half of the last `bytes` of `text` has a new number, or only new lines with
/// numbers in them as a calendar has. In a cycle or a pool, all have come before.
fn advances(text: &str, bytes: usize) -> bool {
    // The last line or word may be cut off, and half a number would pass for a new one.
    let near = last_bytes(text, bytes / 2 + 2 * RECORD).trim_end_matches(in_word);
    let near = near
        .rfind('\n')
        .filter(|end| 4 * (near.len() - end) < bytes)
        .map_or(near, |end| &near[..end]);
    let near: String = near.split_inclusive('\n').map(unnumbered).collect();
    let (known, later) =
        near.split_at(near.floor_char_boundary(near.len().saturating_sub(bytes / 2)));
    let numbers = |text| -> BTreeSet<_> {
        str::split(text, |c| !in_word(c)).filter(|word| has_number(word)).collect()
    };
    let has_digit = |line: &&str| line.contains(|c: char| c.is_ascii_digit());
    let mut rows = later.lines().skip(1).filter(has_digit).peekable();
    !numbers(later.trim_start_matches(in_word)).is_subset(&numbers(known))
        || (rows.peek().is_some() && rows.all(|row| !known.contains(row)))
}

/// Whether `text` is base64 or the like, in which silence and blank pixels repeat.
fn is_encoded(text: &str) -> bool {
    let text = text.as_bytes();
    let middle = &text[text.len().min(SHORTEST / 4)..text.len().min(LONGEST)];
    middle.iter().all(|byte| byte.is_ascii_alphanumeric() || b"+/=\r\n".contains(byte))
        && text.iter().take(SHORTEST).any(u8::is_ascii_uppercase)
        && text.iter().take(SHORTEST).any(u8::is_ascii_digit)
        && middle.split(|&byte| byte == b'\n').any(|line| line.len() >= 60)
        && middle.iter().any(u8::is_ascii_lowercase)
}

impl Sample {
    /// Of the loop that fills `text` from about `start`.
    pub fn of(text: &str, start: usize, channel: Channel, fenced: bool) -> Self {
        let end = last_bytes(text, (text.len() - start).clamp(SHORTEST, LONGEST));
        // The lines at both ends may be cut off, and half a number would pass for a new one.
        let inner = end.find('\n').zip(end.rfind('\n')).map(|(first, last)| &end[first..last]);
        let whole = inner.filter(|inner| 2 * inner.len() > end.len());
        let lines = whole.or(Some(end.trim_matches(in_word)).filter(|rest| !rest.is_empty()));
        let lines = lines.unwrap_or(end);
        let sample: String = lines.split_inclusive('\n').map(unnumbered).collect();

        let count = |test: fn(Kind) -> bool| sample.chars().filter(|&c| test(Kind::of(c))).count();
        // An ideograph says as much as three letters.
        let extra = 2 * count(|kind| matches!(kind, Kind::Ideograph | Kind::Numeral));
        let ink = extra + count(|kind| !matches!(kind, Kind::Space | Kind::Newline));
        let (spelt, digits) = (extra + count(Kind::is_word), count(|kind| kind == Kind::Digit));
        let plain = 25 * count(|kind| kind == Kind::Operator) < ink;
        let is_end = |piece: &&str| piece.ends_with(['.', '!', '?']);
        let sentences = sample.split_whitespace().filter(is_end).count()
            + sample.lines().filter(|line| line.trim_end().ends_with([':', '：'])).count()
            + sample.matches(['。', '！', '？', '，']).count();
        let said = phrases(&sample).filter(|phrase| words(phrase).next().is_some()).count();
        let few_words = words(&sample).collect::<BTreeSet<_>>().len() <= FEW_WORDS;
        let set_off = lines.lines().filter(|line| opens_with(line, &["> ", "  ", "\t"])).count();
        let indented = set_off > 2 && 2 * set_off > lines.lines().count();
        let is_values = 4 * spelt < 3 * ink || (indented && sample.len() <= 40 * set_off);
        let is_encoded = is_encoded(last_bytes(text, text.len() - start + SHORTEST / 2));
        let advances = advances(text, (text.len() - start).clamp(SHORTEST, 2 * RECORD));
        let has_rows = sample.trim().contains('\n');
        // As in a source map.
        let is_packed = sample.is_ascii() && sample.contains(',') && !sample.contains([' ', '"']);
        Self {
            channel,
            is_quoted: fenced || is_encoded || indented,
            is_encoded,
            advances,
            is_blank: spelt + digits == 0,
            has_digits: digits > 0,
            is_data: 5 * spelt <= 3 * ink || is_packed || (is_values && !sample.contains('(')),
            is_figures: digits > spelt,
            is_fillers: sample == lines && (few_words || 4 * sample.len() <= 3 * FILLER * said),
            is_sentences: plain && 2 * spelt > ink && 250 * sentences >= sample.len(),
            is_words: plain && 4 * spelt >= 3 * ink,
            has_rows,
            is_listed: digits > spelt
                || has_rows
                || is_packed
                || (advances && sample.contains(',')),
        }
    }

    /// The loop's name, which decides the switch that governs it.
    pub fn shape(&self, signals: &Signals, exact: Option<Cycle>) -> Shape {
        let repeats = |memory| signals.percent_new(memory) < REPEATING;
        let period = exact.map_or(usize::MAX, |cycle| cycle.period);
        if self.is_blank || period <= FLOOD {
            Shape::Flood
        } else if period <= CHANT {
            Shape::Chant
        } else if exact.is_some() {
            Shape::Cycle
        } else if self.advances || (self.is_figures && !repeats(EXACT)) {
            Shape::Counter
        } else if self.is_fillers {
            Shape::Chant
        } else if repeats(PHRASES) || repeats(PASSAGES) {
            Shape::Shuffle
        } else {
            Shape::Churn
        }
    }

    /// How long such repetition often runs in honest text, whatever the model makes of it.
    pub fn honest_bytes(&self, is_exact: bool) -> usize {
        if self.has_rows && self.is_blank && !is_exact {
            DRAWING
        } else if self.is_encoded || (self.has_rows && (self.is_figures || self.is_blank)) {
            GRID
        } else if self.has_digits && !is_exact {
            ENUMERATION
        } else if self.is_quoted && (self.is_sentences || self.has_digits) {
            QUOTED_LOG
        } else {
            PASSAGE
        }
    }

    /// Whether this is the model's own voice going round, in its reasoning.
    pub fn is_chant_of_thought(&self) -> bool {
        self.channel == Channel::Reasoning && self.is_sentences && !self.is_quoted && !self.advances
    }

    pub fn may_be_wanted(&self, shape: Shape) -> bool {
        match self.channel {
            // Nobody asks for a thought, so sentences that only count are of no use there.
            Channel::Reasoning if self.advances => self.is_quoted || !self.is_sentences,
            Channel::Arguments if !self.is_listed => false,
            _ if self.advances => true,
            _ if self.is_sentences => false,
            _ if self.is_blank => self.has_rows,
            Channel::Arguments => self.is_data || shape == Shape::Churn,
            _ => self.is_quoted || !self.is_words || shape == Shape::Churn,
        }
    }
}
