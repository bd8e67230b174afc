//! What a sample of text is made of, and the register that this suggests.

use super::character::Kind;
use super::register::Register;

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
/// Commas and line breaks for each full stop that tell a list of values from sentences.
const UNSTOPPED: usize = 8;
/// Words for each name that tell prose from relations being traced: "Ann is Bob's parent".
const NAMED: usize = 12;

/// Counts over a sample. Words are in bytes, so an ideograph weighs as much as three letters.
#[derive(Default)]
pub struct Census {
    /// Characters other than white space.
    ink: usize,
    words: usize,
    ideographs: usize,
    digits: usize,
    /// The weight of what code uses and sentences do not.
    notation: usize,
    /// Characters that rules, borders and leaders are drawn with.
    strokes: usize,
    /// Capitals within a sentence, other than in a numbered item, whose heading has them anyway.
    names: usize,
    stops: usize,
    pauses: usize,
    /// Runs of words between any other characters.
    runs: usize,
    lines: usize,
    /// Lines with a figure after a word, as in the trace of a simulation.
    figured: usize,
    /// Lines that are quoted, part of a table, or indented other than as a list.
    set_off: usize,
}

/// What the line so far has held.
#[derive(Default)]
struct Line {
    indent: usize,
    ink: usize,
    digits: usize,
    word: bool,
    ordinal: bool,
    figure: bool,
}

impl Census {
    pub fn of(sample: &str) -> Self {
        // A sample starts anywhere, so its first line is taken as already under way.
        let (mut census, mut line) = (Self::default(), Line { ink: 1, ..Line::default() });
        let (mut last, mut after, mut before_last) = (' ', Kind::Space, Kind::Letter);
        for c in sample.chars() {
            let kind = Kind::of(c);
            match kind {
                Kind::Letter | Kind::Ideograph | Kind::Numeral => {
                    line.word = true;
                    census.words += c.len_utf8();
                    census.ideographs += usize::from(kind != Kind::Letter);
                    census.runs += usize::from(!after.is_word());
                    // The point in `user.name` is notation, and ends no sentence.
                    if last == '.' && c.is_ascii_lowercase() && before_last == Kind::Letter {
                        census.notation += 1;
                        census.stops -= 1;
                    }
                }
                Kind::Digit => {
                    census.digits += 1;
                    // A year or a port is one figure, however long, and the number of an item none.
                    let heads = line.digits == line.ink;
                    census.notation += usize::from(!heads && (before_last, after) != (kind, kind));
                    line.digits += 1;
                    census.figured += usize::from(line.word && !line.figure);
                    line.figure |= line.word;
                    line.ordinal |= !line.word;
                }
                Kind::Stop => {
                    census.stops += usize::from(after != Kind::Digit);
                    census.strokes += usize::from(c == '.');
                }
                Kind::Pause => census.pauses += 1,
                Kind::Newline => {
                    census.lines += usize::from(after != Kind::Newline);
                    census.notation += 2 * usize::from(last == ';');
                    line = Line::default();
                }
                Kind::Space => {
                    line.indent += usize::from(line.ink == 0) * if c == '\t' { 2 } else { 1 };
                }
                Kind::Symbol => {
                    // A colon makes a field, unless it follows the heading of a numbered item.
                    let heading = line.ordinal && matches!(c, ':' | '：');
                    census.notation += if heading { 0 } else { notation(c, after) };
                    census.strokes += usize::from(is_stroke(c));
                }
            }
            // A capital by itself is a label or a variable, and counts for as much as a word.
            let alone =
                last.is_ascii_uppercase() && before_last != Kind::Letter && kind != Kind::Letter;
            let name = c.is_ascii_uppercase() && last == ' ' && before_last == Kind::Letter;
            census.notation += 3 * usize::from(alone && last != 'I');
            census.names += usize::from(name && c != 'I' && !line.ordinal);
            if !matches!(kind, Kind::Space | Kind::Newline) {
                census.ink += 1;
                line.ink += 1;
                if line.ink == 1 {
                    let bullet = matches!(c, '-' | '*') || kind == Kind::Digit;
                    census.set_off +=
                        usize::from(matches!(c, '|' | '>') || (line.indent > 1 && !bullet));
                }
            }
            (last, after, before_last) = (c, kind, after);
        }
        census
    }

    pub fn register(&self, sample: &str) -> Register {
        if self.words + self.digits == 0 { self.of_marks(sample) } else { self.of_words() }
    }

    fn of_marks(&self, sample: &str) -> Register {
        let padded = self.ink * 4 < sample.len();
        let drawn = self.strokes * 2 > self.ink;
        if self.lines > 1 && self.ink >= ROW_WIDTH * self.lines {
            Register::Data
        } else if self.notation > 0 && (padded || drawn) {
            Register::Code
        } else if drawn || (self.ink == 0 && !sample.contains('\n')) {
            Register::Cited
        } else {
            Register::Prose
        }
    }

    fn of_words(&self) -> Register {
        let weight = self.ink + 2 * self.ideographs;
        let notation = self.notation * 100;
        // Chinese often chains whole clauses with commas alone.
        let clauses = self.ideographs * 6 > self.words && self.words >= CLAUSE_BYTES * self.runs;
        let values = self.stops * UNSTOPPED <= self.pauses + self.lines && !clauses;
        let traced =
            self.lines > 2 && self.figured + 1 >= self.lines && self.stops <= 2 * self.lines;
        if self.words * 100 < WORD_PERCENT * weight && self.stops * 4 < self.ink {
            Register::Data
        } else if notation > CODE_PERCENT * weight || self.set_off * 2 > self.lines.max(1) {
            Register::Code
        } else if notation > CITED_PERCENT * weight
            || self.names * NAMED > self.runs
            || values
            || traced
        {
            Register::Cited
        } else {
            Register::Prose
        }
    }
}

/// How strongly a symbol speaks for code, given what it follows.
fn notation(c: char, after: Kind) -> usize {
    let attached = after == Kind::Letter;
    match c {
        '：' => 3,
        '=' | '{' | '}' | '[' | ']' | '|' | '<' | '>' | '\\' | '$' | '→' | '│' => 2,
        '(' | ':' if attached => 2,
        '\'' if !attached => 2,
        '/' if attached => 1,
        '_' | '+' | '^' | '&' | '%' | '@' | '"' | ':' => 1,
        _ => 0,
    }
}

fn is_stroke(c: char) -> bool {
    matches!(c, '-' | '=' | '_' | '*' | '#' | '~' | '+' | '|' | '—' | '\u{2500}'..='\u{25ff}')
}
