//! Words, Han characters and punctuation: the one way that cues, gists and tool text see a text.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// An identifier, a path or a version: `retry_count`, `client/retry.py`, `useSearch`, `2.0.7`.
    Name,
    Number,
    /// One character of a script that is written without spaces.
    Han,
    Mark,
}

impl Kind {
    /// How much a token says, in Han characters, so that one threshold serves both languages.
    pub fn weight(self) -> u32 {
        match self {
            Self::Word | Self::Name => 2,
            Self::Number | Self::Han => 1,
            Self::Mark => 0,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    /// Ignores case. For a Han character or a mark it is the code point.
    pub hash: u64,
    pub start: usize,
    pub end: usize,
}

impl Token {
    pub fn mark(&self) -> Option<char> {
        if self.kind == Kind::Mark { char::from_u32(self.hash as u32) } else { None }
    }

    pub fn ends_clause(&self) -> bool {
        matches!(
            self.mark(),
            Some(',' | ';' | ':' | '.' | '!' | '—' | '–' | '…' | '，' | '；' | '：' | '。' | '！')
        )
    }
}

/// Extends the hash of a sequence. Both ends of the result are usable as an index.
pub fn mix(hash: u64, next: u64) -> u64 {
    let product = (hash.rotate_left(23) ^ next).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    product ^ (product >> 32)
}

/// Characters that a reader does not see, but that reorder, break or hide text.
pub fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{180E}' | '\u{200B}'..='\u{200F}'
            | '\u{2028}'..='\u{202E}' | '\u{2060}'..='\u{206F}' | '\u{FEFF}'
            | '\u{FFF9}'..='\u{FFFB}' | '\u{E0000}'..='\u{E0FFF}')
}

pub fn tokens(text: &str) -> impl Iterator<Item = Token> {
    Tokens { text, at: 0 }
}

struct Tokens<'a> {
    text: &'a str,
    at: usize,
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    // A call for each Han character costs more than reading it.
    #[inline(always)]
    fn next(&mut self) -> Option<Token> {
        loop {
            let start = self.at;
            let c = self.text[start..].chars().next()?;
            self.at += c.len_utf8();
            let kind = match c {
                ' ' => continue,
                '\u{3040}'..='\u{9FFF}' => Kind::Han,
                _ if c == '_'
                    || c.is_ascii_alphanumeric()
                    || is_accented(c)
                    || c == '.' && starts_dotfile(self.text, start) =>
                {
                    let token = word(self.text, start);
                    self.at = token.end;
                    return Some(token);
                }
                _ if c.is_whitespace() || is_invisible(c) => continue,
                _ => Kind::Mark,
            };
            return Some(Token { kind, hash: u64::from(c), start, end: self.at });
        }
    }
}

fn starts_dotfile(text: &str, dot: usize) -> bool {
    text[..dot].ends_with(' ') && text[dot + 1..].starts_with(|c: char| c.is_ascii_lowercase())
}

/// A letter of the alphabets beyond ASCII.
fn is_accented(c: char) -> bool {
    ('\u{C0}'..'\u{2000}').contains(&c) && c.is_alphabetic()
}

fn word(text: &str, start: usize) -> Token {
    /// `TypeScript` is a word of prose; `AbortController` is a name in code.
    const LONGEST_BRAND: usize = 10;

    let bytes = text.as_bytes();
    let (mut at, mut hash) = (start, 0_u64);
    let (mut letters, mut digits, mut joints) = (false, false, 0);
    let (mut humps, mut underscore) = (false, false);
    while let Some(&byte) = bytes.get(at) {
        let inside = |width: usize| bytes.get(at + width).is_some_and(u8::is_ascii_alphanumeric);
        let (mut unit, mut width) = (u64::from(byte | 0x20), 1);
        match byte {
            b'a'..=b'z' => letters = true,
            b'A'..=b'Z' => {
                humps |= at > start && bytes[at - 1].is_ascii_lowercase();
                letters = true;
            }
            b'0'..=b'9' => digits = true,
            b'_' => underscore = true,
            b'.' | b'/' if inside(1) => joints += 1,
            b'-' | b'\'' if letters && inside(1) => {}
            0x80.. => match text[at..].chars().next() {
                Some('’') if inside(3) => (unit, width) = (u64::from(b'\''), 3),
                Some(c) if is_accented(c) => {
                    (unit, width, letters) = (c.into(), c.len_utf8(), true)
                }
                _ => break,
            },
            _ => break,
        }
        hash = (hash ^ unit).wrapping_mul(0x0100_0000_01B3);
        at += width;
    }
    let length = at - start;
    let humped = humps && (!bytes[start].is_ascii_uppercase() || length > LONGEST_BRAND);
    let spelled = letters && !bytes[start].is_ascii_digit() && (digits || joints > 0);
    // Shorter runs such as `x1` and `a_n` are variables of a formula.
    let named = length > 3 && (underscore || humped || spelled || joints > 1);
    let kind = match (named, letters) {
        (true, _) => Kind::Name,
        (false, true) => Kind::Word,
        (false, false) => Kind::Number,
    };
    Token { kind, hash, start, end: at }
}
