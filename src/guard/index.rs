//! The one index of what a block has said. It reads the text once, a stride at a time, and tells
//! the shapes what in each stride is new: words, runs of words, phrases and numbers.
//!
//! Every table has a fixed size, and a newcomer takes the slot of whatever was there. So memory
//! is bounded, and to forget is to take text for new, which errs on the side of not cutting.

use super::character::{Figure, Kind, mix};
use super::stride::{Change, Echoes, Number, Phrase, Stride};

/// Bytes read at a time. Verdicts fall only at these ends, so chunking cannot move them. At most
/// 64, since a stride's characters are the bits of one mask.
pub const STRIDE: usize = 48;

/// Slots for grams: enough that a cycle of 30,000 characters still meets some of its own.
const GRAMS: usize = 1 << 13;
const WORDS: usize = 1 << 12;
/// Pairs of slots for phrases and for numbers.
const PHRASES: usize = 1 << 8;
const NUMBERS: usize = 1 << 7;

/// A gram's slot holds its offset in these low bits, and more of its hash in the others.
const OFFSET_MASK: u32 = (1 << 18) - 1;
/// Strides without a word after which it is no part of a chant, and after which it is new again.
const WORD_RARE: u16 = (512 / STRIDE) as u16;
const WORD_NEW: u16 = (6144 / STRIDE) as u16;

/// Bytes, with the comma, that separate a value from a clause. Chinese lists its values with `、`,
/// so before `，` only a single ideograph is one.
const VALUE: usize = 10;
const VALUE_BEFORE_WIDE_COMMA: usize = 6;
/// A countdown from below this will end by itself.
const COUNTDOWN: u32 = 1000;

#[derive(Clone, Copy, Default)]
struct SeenPhrase {
    after: u32,
    end: u32,
}

#[derive(Clone, Copy, Default)]
struct SeenNumber {
    value: u32,
    step: u32,
    end: u32,
}

/// Two tagged slots, the later first. With one, two fillers of a chant could evict each other for
/// ever and both look new.
#[derive(Clone, Copy, Default)]
struct Pair<T>([(u32, T); 2]);

impl<T: Copy> Pair<T> {
    /// The entry for `tag`, which is moved to the front, and whether it was there already.
    fn entry(&mut self, tag: u32) -> (&mut T, bool) {
        if self.0[0].0 != tag {
            self.0.swap(0, 1);
        }
        let (held, entry) = &mut self.0[0];
        (entry, std::mem::replace(held, tag) == tag)
    }
}

struct Tables {
    grams: [u32; GRAMS],
    words: [u16; WORDS],
    phrases: [Pair<SeenPhrase>; PHRASES],
    numbers: [Pair<SeenNumber>; NUMBERS],
}

/// The phrase that is being read.
#[derive(Clone, Copy, Default)]
struct OpenPhrase {
    hash: u64,
    start: usize,
    has_words: bool,
    after_comma: bool,
    ordinal: Option<u32>,
}

pub struct Index {
    tables: Box<Tables>,
    stride: Stride,
    gram: u64,
    word: u64,
    phrase: OpenPhrase,
    last_phrase: u32,
    figure: Option<Figure>,
    ordinal: u32,
    /// Hashes of the text since the last number, and of the gap before that one.
    gap: u64,
    last_gap: u64,
}

fn slot(hash: u64, slots: usize) -> usize {
    (hash >> (64 - slots.ilog2())) as usize
}

fn tag(hash: u64) -> u32 {
    (hash >> 19) as u32
}

impl Index {
    pub fn new() -> Self {
        Self {
            tables: Box::new(Tables {
                grams: [0; _],
                words: [0; _],
                phrases: [Pair::default(); _],
                numbers: [Pair::default(); _],
            }),
            stride: Stride::default(),
            gram: 0,
            word: 0,
            phrase: OpenPhrase::default(),
            last_phrase: 0,
            figure: None,
            ordinal: 0,
            gap: 0,
            last_gap: 0,
        }
    }

    /// Reads the end of `text` that it has not read yet: one stride, or less at the block's end.
    pub fn read(&mut self, text: &str) -> &Stride {
        let start = self.stride.end;
        self.stride.phrases.clear();
        self.stride.numbers.clear();
        // The clock starts past the memory, so that an empty slot reads as long ago.
        let now = ((start / STRIDE) as u16).wrapping_add(WORD_NEW + 1);
        let (mut gram, mut word) = (self.gram, self.word);
        let (mut characters, mut rare_words, mut new_words, mut farthest) = (0, 0, 0, 0);
        let (mut misses, mut total, mut legible) = (0u64, 0, false);

        for (offset, c) in text[start..].char_indices() {
            let at = start + offset;
            let kind = Kind::of(c);
            let wide = matches!(kind, Kind::Ideograph | Kind::Numeral);
            let spelt = matches!(kind, Kind::Letter | Kind::Digit);
            characters += 1;
            legible |= wide | spelt;

            // Older characters are shifted out, so a gram holds about as much in either script.
            gram = (gram << if wide { 16 } else { 4 }).wrapping_add(u64::from(c) * 0x9e37_79b1);
            let hash = mix(0, gram ^ (gram >> 32));
            let entry = (tag(hash) & !OFFSET_MASK) | (at as u32 & OFFSET_MASK);
            let old = std::mem::replace(&mut self.tables.grams[slot(hash, GRAMS)], entry);
            let known = (old ^ entry) <= OFFSET_MASK;
            let distance = (entry.wrapping_sub(old) & OFFSET_MASK) * u32::from(known);
            misses = misses << 1 | u64::from(!known);
            total += distance as usize;
            farthest = farthest.max(distance);

            let stem = u64::from(spelt).wrapping_neg();
            let hash = mix(word & stem, c.into());
            word = hash & stem;
            let then = std::mem::replace(&mut self.tables.words[slot(hash, WORDS)], now);
            rare_words += usize::from(now.wrapping_sub(then) > WORD_RARE);
            new_words += usize::from(now.wrapping_sub(then) > WORD_NEW);

            self.parse(c, kind, at);
        }

        (self.gram, self.word) = (gram, word);
        let stride = &mut self.stride;
        (stride.start, stride.end) = (start, text.len());
        (stride.characters, stride.legible) = (characters, legible);
        (stride.rare_words, stride.new_words) = (rare_words, new_words);
        // New text misses several grams in a row; a lone miss is two old grams sharing a slot.
        stride.new_grams = (misses & misses >> 1).count_ones() as usize;
        stride.echoes = Echoes { count: characters - misses.count_ones() as usize, total };
        stride.farthest = farthest as usize;
        stride
    }

    #[inline]
    fn parse(&mut self, c: char, kind: Kind, at: usize) {
        if kind.is_number() {
            self.figure.get_or_insert_default().push(c);
        } else {
            if let Some(figure) = self.figure.take() {
                self.end_number(figure, c, at);
            }
            self.gap = mix(self.gap, c.into());
            self.phrase.has_words |= kind.is_word();
        }
        // Commas and points do not split a row of figures, whose parts would all look familiar.
        if kind.ends_phrase() && (self.phrase.has_words || kind == Kind::Newline) {
            let longest_value = match c {
                '，' => VALUE_BEFORE_WIDE_COMMA,
                _ if kind == Kind::Pause => VALUE,
                // The last value of a row has no comma of its own.
                _ if kind == Kind::Newline && self.phrase.after_comma => VALUE,
                _ => 0,
            };
            self.end_phrase(at + c.len_utf8(), longest_value);
            self.phrase.after_comma = c == ',';
        } else {
            let longer = mix(self.phrase.hash, c.into());
            self.phrase.hash = if kind == Kind::Space { self.phrase.hash } else { longer };
        }
    }

    fn end_phrase(&mut self, end: usize, longest_value: usize) {
        let next = OpenPhrase { start: end, ..OpenPhrase::default() };
        let OpenPhrase { hash, start, has_words, ordinal, .. } =
            std::mem::replace(&mut self.phrase, next);
        if hash == 0 {
            return;
        }
        let seen = SeenPhrase { after: self.last_phrase, end: end as u32 };
        let (entry, known) = self.tables.phrases[slot(hash, PHRASES)].entry(tag(hash));
        let old = std::mem::replace(entry, seen);
        self.last_phrase = tag(hash);
        self.stride.phrases.push(Phrase {
            start,
            length: end - start,
            tag: tag(hash),
            is_speech: has_words && end - start > longest_value,
            ordinal,
            distance: known.then_some(seen.end.wrapping_sub(old.end) as usize),
            in_order: known && old.after == seen.after,
        });
    }

    fn end_number(&mut self, figure: Figure, next: char, end: usize) {
        let value = figure.value();
        let OpenPhrase { has_words, after_comma, ordinal, .. } = self.phrase;
        let marked = matches!(next, '.' | ')' | ']' | ':' | '、' | '）' | '：' | '．');
        if marked && !has_words && !after_comma && ordinal.is_none() {
            let last = std::mem::replace(&mut self.ordinal, value);
            if value == 1 || value == last.wrapping_add(1) {
                (self.phrase.hash, self.phrase.ordinal) = (0, Some(value));
            }
        }

        let hash = mix(self.last_gap, self.gap ^ 1);
        self.last_gap = std::mem::take(&mut self.gap);
        let (seen, known) = self.tables.numbers[slot(hash, NUMBERS)].entry(tag(hash));
        // The last digit of a decimal steps from nine to zero.
        let step = if (seen.value, value) == (9, 0) { 1 } else { value.wrapping_sub(seen.value) };
        let endless = value > seen.value || value > COUNTDOWN;
        let change = if !known {
            Change::Fresh
        } else if step == 0 {
            Change::Same
        } else if step == 1 || (step == seen.step && endless) {
            Change::Step((end as u32).wrapping_sub(seen.end) as usize)
        } else {
            Change::Fresh
        };
        *seen = SeenNumber { value, step, end: end as u32 };
        self.stride.numbers.push(Number { end, in_digits: figure.in_digits(), change });
    }
}
