//! What kind of writing a repetitive stretch is, and so how normal repetition is in it.

use super::character::Kind;
use super::fences::Fences;
use super::text::{has_open_quote, last_line, tail};

/// From where repetition is least normal to where it is most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Register {
    /// The model's own sentences.
    Prose,
    /// Words that may not be its own voice: a quotation, a list of values, a message with figures.
    Cited,
    /// Code, logs, tables and notation.
    Code,
    /// Grids, dumps and rows of figures.
    Data,
}

/// Bytes of a stretch, from its end, that stand for all of it.
const SAMPLE: usize = 768;
/// Bytes before a stretch in which a colon or an opening quote can introduce it.
const LEAD: usize = 160;
/// Bytes without a space that separate an encoding from a long word.
const ENCODED: usize = 32;
/// Percent of notation in the ink. A sentence that names a file stays under the first; a log line
/// or a statement passes the second.
const CITED_PERCENT: usize = 7;
const CODE_PERCENT: usize = 16;
/// Percent of words in the ink that separates text from figures and drawings.
const WORD_PERCENT: usize = 20;
/// Characters of ink a line that separate the rows of a drawing from a dribble of marks.
const ROW_WIDTH: usize = 7;
/// Bytes of words between separators that tell a clause from a value such as `上` or `错误`.
const CLAUSE_BYTES: usize = 7;

/// Counts over a sample. Words and notation are in bytes, so an ideograph weighs three letters.
#[derive(Default)]
struct Census {
    ink: usize,
    words: usize,
    ideographs: usize,
    digits: usize,
    notation: usize,
    /// Characters that rules, borders and padding are drawn with.
    strokes: usize,
    stops: usize,
    /// Runs of words between any other characters.
    runs: usize,
    pauses: usize,
    lines: usize,
    /// Lines that are indented, quoted or part of a table.
    set_off: usize,
}

impl Census {
    fn of(sample: &str) -> Self {
        let mut census = Self::default();
        let (mut last, mut before_last) = ((' ', Kind::Space), Kind::Letter);
        for c in sample.chars() {
            let kind = Kind::of(c);
            match kind {
                Kind::Letter | Kind::Ideograph | Kind::Numeral => {
                    census.words += c.len_utf8();
                    census.ideographs += usize::from(kind != Kind::Letter);
                    census.runs += usize::from(!last.1.is_word());
                    // The point in `user.name` is notation, and ends no sentence.
                    if last.0 == '.' && c.is_ascii_lowercase() && before_last == Kind::Letter {
                        census.stops = census.stops.saturating_sub(1);
                        census.notation += 1;
                    }
                }
                Kind::Digit => {
                    census.digits += 1;
                    // A year or a port is one figure, however long.
                    census.notation += usize::from((before_last, last.1) != (kind, kind));
                }
                Kind::Stop => {
                    census.stops += usize::from(last.1 != Kind::Digit);
                    census.strokes += usize::from(c == '.');
                }
                Kind::Newline => census.lines += usize::from(last.1 != Kind::Newline),
                Kind::Symbol | Kind::Pause | Kind::Space => {
                    census.pauses += usize::from(kind == Kind::Pause);
                    census.notation += notation(c, last.1);
                    census.strokes += usize::from(is_stroke(c));
                }
            }
            // A letter by itself is a label or a variable, and counts for as much as a word.
            let alone = before_last != Kind::Letter && kind != Kind::Letter;
            if alone && last.0.is_ascii_uppercase() && last.0 != 'I' {
                census.notation += 3;
            }
            let indents = c == ' ' && last.0 == ' ' && before_last == Kind::Newline;
            let marks = last.1 == Kind::Newline && matches!(c, '|' | '>' | '\t');
            census.set_off += usize::from(indents || marks);
            census.ink += usize::from(!matches!(kind, Kind::Space | Kind::Newline));
            (last, before_last) = ((c, kind), last.1);
        }
        census
    }

    /// The register of a sample that has no letter or digit.
    fn of_marks(&self, sample: &str) -> Register {
        let padded = self.ink * 4 < sample.len();
        if self.lines > 1 && self.ink >= ROW_WIDTH * self.lines {
            Register::Data
        } else if self.notation > 0 && (padded || self.strokes * 2 > self.ink) {
            Register::Code
        } else if self.strokes * 2 > self.ink || (padded && !sample.contains('\n')) {
            Register::Cited
        } else {
            Register::Prose
        }
    }

    fn of_words(&self) -> Register {
        let weight = self.ink + 2 * self.ideographs;
        let notation = self.notation * 100;
        let unstopped = self.stops * 8 <= self.pauses + self.lines;
        let chinese = self.ideographs * 6 > self.words;
        let values = unstopped && (!chinese || self.words < CLAUSE_BYTES * self.runs);
        if self.words * 100 < WORD_PERCENT * weight && self.stops * 4 < self.ink {
            Register::Data
        } else if notation > CODE_PERCENT * weight || self.set_off * 2 > self.lines.max(1) {
            Register::Code
        } else if notation > CITED_PERCENT * weight || values {
            Register::Cited
        } else {
            Register::Prose
        }
    }
}

/// The weight of a symbol that code uses and sentences do not.
fn notation(c: char, after: Kind) -> usize {
    match c {
        '=' | '{' | '}' | '[' | ']' | '|' | '<' | '>' | '\\' | '$' | '→' | '│' => 2,
        '_' | '+' | '^' | '&' | '%' | '@' | '"' | ';' | ':' => 1,
        '/' if after == Kind::Letter => 1,
        '(' if after == Kind::Letter => 2,
        '\'' if after != Kind::Letter => 2,
        _ => 0,
    }
}

fn is_stroke(c: char) -> bool {
    matches!(c, '-' | '=' | '_' | '*' | '#' | '~' | '+' | '|' | '—' | '\u{2500}'..='\u{25ff}')
}

/// Whether the sample is part of base64 or the like, in which silence and blank pixels repeat.
fn is_encoded(before: &str, sample: &str) -> bool {
    let lead = tail(before, ENCODED).trim_end();
    let has = |test: fn(&u8) -> bool| lead.as_bytes().iter().any(test);
    let cipher = lead.is_ascii()
        && !lead.contains(' ')
        && has(u8::is_ascii_uppercase)
        && has(u8::is_ascii_lowercase);
    !sample.contains(' ')
        && sample.is_ascii()
        && (sample.starts_with("AAAA") || (cipher && !before.ends_with('\n')))
}

/// Whether the text from here on is announced as someone else's, by a colon or an open quote.
fn is_introduced(before: &str) -> bool {
    let lead = tail(before, LEAD);
    let line = last_line(lead);
    has_open_quote(line)
        || lead.trim_end().ends_with([':', '：'])
        || lead[..lead.len() - line.len()].trim_end().ends_with([':', '：'])
}

impl Register {
    /// The register of `text` from `start` on, whose repeated unit first appeared at `first`.
    pub fn of(text: &str, first: usize, start: usize, fences: &mut Fences) -> Self {
        let sample = tail(text, SAMPLE.min(text.len() - start));
        let census = Census::of(sample);
        let legible = census.words + census.digits > 0;
        let register = if legible { census.of_words() } else { census.of_marks(sample) };
        if fences.cover(text, text.len() - sample.len()) || is_encoded(&text[..first], sample) {
            register.max(Self::Code)
        } else if register == Self::Prose && is_introduced(&text[..first]) {
            Self::Cited
        } else {
            register
        }
    }
}
