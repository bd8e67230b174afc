//! What a character is to the detectors. Ranges stand in for the Unicode tables, whose look-ups
//! would make some scripts several times dearer than others.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Part of a word, in a script that puts spaces between words.
    Letter,
    /// A word by itself, as in Chinese.
    Ideograph,
    Digit,
    /// A Chinese numeral, which is both a word and part of a number.
    Numeral,
    Space,
    Symbol,
    /// A symbol that is at home in code and tables, and rare in sentences.
    Operator,
    /// Ends a clause.
    Pause,
    /// Ends a sentence.
    Stop,
    Newline,
}

const ASCII: [Kind; 128] = {
    let mut kinds = [Kind::Symbol; 128];
    let mut byte = 0;
    while byte < 128u8 {
        kinds[byte as usize] = match byte {
            b'a'..=b'z' | b'A'..=b'Z' => Kind::Letter,
            b'0'..=b'9' => Kind::Digit,
            b' ' | b'\t' | b'\r' => Kind::Space,
            b',' | b';' => Kind::Pause,
            b'.' | b'!' | b'?' => Kind::Stop,
            b'\n' => Kind::Newline,
            b'{' | b'}' | b'[' | b']' | b'<' | b'>' | b'=' | b'|' | b'\\' => Kind::Operator,
            _ => Kind::Symbol,
        };
        byte += 1;
    }
    kinds
};

const NUMERALS: [(char, u16); 15] = [
    ('零', 0),
    ('一', 1),
    ('二', 2),
    ('两', 2),
    ('三', 3),
    ('四', 4),
    ('五', 5),
    ('六', 6),
    ('七', 7),
    ('八', 8),
    ('九', 9),
    ('十', 10),
    ('百', 100),
    ('千', 1000),
    ('万', 10_000),
];

/// The numerals by the low byte of their code point, which no two of them share.
const NUMERAL_SLOTS: [(char, u16); 256] = {
    let mut slots = [('\0', 0); 256];
    let mut next = 0;
    while next < NUMERALS.len() {
        let slot = NUMERALS[next].0 as usize % 256;
        assert!(slots[slot].0 == '\0');
        slots[slot] = NUMERALS[next];
        next += 1;
    }
    slots
};

impl Kind {
    pub const COUNT: usize = Self::Newline as usize + 1;

    #[inline]
    pub fn of(c: char) -> Self {
        if c.is_ascii() {
            return ASCII[c as usize];
        }
        if ('\u{3040}'..='\u{d7ff}').contains(&c) {
            let numeral = NUMERAL_SLOTS[c as usize % 256].0 == c;
            return if numeral { Self::Numeral } else { Self::Ideograph };
        }
        match c {
            '，' | '、' | '；' => Self::Pause,
            '。' | '！' | '？' | '…' => Self::Stop,
            '０'..='９' => Self::Digit,
            '\u{a0}' | '\u{3000}' => Self::Space,
            '\u{c0}'..='\u{1fff}' if c != '×' && c != '÷' => Self::Letter,
            '\u{20000}'.. => Self::Ideograph,
            _ => Self::Symbol,
        }
    }

    pub fn is_word(self) -> bool {
        matches!(self, Self::Letter | Self::Ideograph | Self::Numeral)
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Digit | Self::Numeral)
    }

    pub fn ends_phrase(self) -> bool {
        matches!(self, Self::Pause | Self::Stop | Self::Newline)
    }
}

/// A number that is being read, in digits or Chinese numerals. Overlong ones wrap.
#[derive(Clone, Copy, Default)]
pub struct Figure {
    /// What tens, hundreds and so on have already closed.
    closed: u32,
    digits: u32,
}

impl Figure {
    /// Takes a character whose kind is a number.
    #[inline]
    pub fn push(&mut self, c: char) {
        let value = match c {
            '0'..='9' | '０'..='９' => c as u32 % 16,
            _ => NUMERAL_SLOTS[c as usize % 256].1.into(),
        };
        if value < 10 {
            self.digits = self.digits.wrapping_mul(10).wrapping_add(value);
        } else if self.closed < value {
            (self.closed, self.digits) = (self.value().max(1).wrapping_mul(value), 0);
        } else {
            let part = std::mem::take(&mut self.digits).max(1).wrapping_mul(value);
            self.closed = self.closed.wrapping_add(part);
        }
    }

    pub fn value(self) -> u32 {
        self.closed.wrapping_add(self.digits)
    }
}

/// Folds one more value into a hash. The high bits of the result are the well-mixed ones.
#[inline]
pub fn mix(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(23) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
