//! Splits text into tokens: a word, a number, an ideograph or a mark. Spaces only separate them.

use super::character::{Figure, Kind, mix};

/// Bytes that are read at a time. A stride runs on to the end of its last character.
pub const STRIDE: usize = 48;
/// Longer words are split, so that letters without end still make tokens.
const LONGEST_WORD: u32 = 12;
/// The form of every word that has a digit in it.
const NUMBER: u64 = 0x2545_f491_4f6c_dd1d;

/// Hashes of what ended in one stride, each with its offset in the stride.
pub struct Hashes {
    hashes: [u64; Self::ROOM],
    ends: [u8; Self::ROOM],
    len: usize,
}

impl Hashes {
    const ROOM: usize = 64;

    fn push(&mut self, hash: u64, end: usize) {
        let next = self.len % Self::ROOM;
        (self.hashes[next], self.ends[next]) = (hash, end as u8);
        self.len += 1;
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (u64, u8)> {
        self.hashes[..self.len].iter().copied().zip(self.ends.iter().copied())
    }
}

impl Default for Hashes {
    fn default() -> Self {
        Self { hashes: [0; Self::ROOM], ends: [0; Self::ROOM], len: 0 }
    }
}

/// What one stride holds, besides its hashes.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub kinds: [u8; Kind::COUNT],
    pub capitals: u8,
    pub sentences: u8,
    pub ordinals: u8,
    /// Other numbers: those that continue a count, and new ones that do not.
    pub counted: u8,
    pub unforeseen: u8,
}

#[derive(Default)]
pub struct Tokens {
    /// The last stride's tokens as they are written.
    pub exact: Hashes,
    /// The same with all numbers made alike.
    pub forms: Hashes,
    /// The forms of the phrases that ended in the last stride.
    pub phrases: Hashes,
    word: Word,
    phrase: u64,
    /// Whether white space would end a sentence here.
    after_stop: bool,
    /// Whether this line has had a word or a number.
    in_line: bool,
    numbers: Numbers,
}

#[derive(Clone, Copy, Default)]
struct Word {
    hash: u64,
    length: u32,
    is_number: bool,
    figure: Figure,
}

impl Tokens {
    /// Reads one stride. A word that it leaves unfinished belongs to the next.
    pub fn read(&mut self, stride: &str) -> Counts {
        (self.exact.len, self.forms.len, self.phrases.len) = (0, 0, 0);
        let (mut counts, mut word) = (Counts::default(), self.word);
        // Six bits for the count of each kind, which keeps them all in one register.
        let mut kinds = 0u64;
        for (at, c) in stride.char_indices() {
            let kind = Kind::of(c);
            kinds += 1 << (6 * kind as u32);
            let in_word = kind == Kind::Letter || kind.is_number();
            if in_word {
                word.hash = word.hash.rotate_left(5).wrapping_add(c as u64);
                word.length += 1;
                self.after_stop = false;
                if kind != Kind::Letter {
                    word.is_number = true;
                    word.figure.push(c);
                }
                if word.length < LONGEST_WORD {
                    continue;
                }
            }
            if word.length > 0 {
                let hash = mix(0, word.hash);
                let form = if word.is_number { NUMBER } else { hash };
                // The number of an item in a list does not make the item new.
                let is_ordinal = !self.in_line && matches!(c, '.' | ')' | '、' | '）');
                if word.is_number && is_ordinal {
                    counts.ordinals += 1;
                } else if word.is_number {
                    self.numbers.take(word.figure.value(), &mut counts);
                }
                self.token(if is_ordinal { form } else { hash }, form, at);
                self.in_line = true;
                word = Word::default();
            }
            if kind == Kind::Ideograph {
                (self.after_stop, self.in_line) = (false, true);
                self.token(mix(0, c as u64), mix(0, c as u64), at);
                continue;
            }
            self.in_line &= kind != Kind::Newline;
            let blank = matches!(kind, Kind::Space | Kind::Newline);
            counts.sentences += u8::from(blank & self.after_stop);
            self.after_stop = matches!(c, '.' | '!' | '?' | ':' | '：');
            if kind.ends_phrase() {
                counts.sentences += u8::from(kind == Kind::Stop && !c.is_ascii());
                if self.phrase != 0 {
                    self.phrases.push(self.phrase, at);
                }
            }
            if !in_word && kind != Kind::Space {
                let hash = mix(0, c as u64);
                self.token(hash, hash, at);
            }
            if kind.ends_phrase() {
                self.phrase = 0;
            }
        }
        counts.kinds = std::array::from_fn(|kind| (kinds >> (6 * kind)) as u8 % 64);
        counts.capitals = stride.bytes().map(|byte| u8::from(byte.is_ascii_uppercase())).sum();
        self.word = word;
        if self.exact.len == 0 && word.length == 0 {
            self.token(1, 1, 0);
        }
        counts
    }

    fn token(&mut self, exact: u64, form: u64, end: usize) {
        self.exact.push(exact, end);
        self.forms.push(form, end);
        self.phrase = self.phrase.rotate_left(7).wrapping_add(form);
    }
}

/// The numbers that were seen lately, each in the slot of its remainder, and the last two.
#[derive(Default)]
struct Numbers {
    recent: [u32; 31],
    last: [u32; 2],
}

impl Numbers {
    fn take(&mut self, value: u32, counts: &mut Counts) {
        let slot = |value: u32| value as usize % self.recent.len();
        let seen = |value: u32| self.recent[slot(value)] == value;
        let [before, last] = self.last;
        if !seen(value) {
            let same_step = value.wrapping_sub(last) == last.wrapping_sub(before);
            let counted = same_step || seen(value.wrapping_sub(1)) || seen(value.wrapping_add(1));
            *(if counted { &mut counts.counted } else { &mut counts.unforeseen }) += 1;
            self.last = [last, value];
            self.recent[slot(value)] = value;
        }
    }
}
