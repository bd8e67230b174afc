//! Reads a sentence as terms: its tokens, with each cue phrase made one and marked.

use super::cues::{Cues, LEXICON};
use super::tokens::{Kind, Token, tokens};

/// Quoted words are not the model's own, so they neither make nor hedge a claim. An order is one
/// wherever it stands.
const HEARD_IN_QUOTES: Cues = Cues::ORDER.union(Cues::NEGATION);

/// The cue phrases that also say something about the subject.
const CONTENT: Cues = Cues::PLAIN
    .union(Cues::ACTION)
    .union(Cues::ERRAND)
    .union(Cues::OUTCOME)
    .union(Cues::FAULT)
    .union(Cues::MISHAP);

#[derive(Clone, Copy)]
pub struct Term {
    pub token: Token,
    pub cues: Cues,
    /// What it says about the subject, in Han characters. Cue phrases and function words say
    /// nothing.
    pub weight: u32,
}

impl Term {
    pub fn text<'a>(&self, sentence: &'a str) -> &'a str {
        &sentence[self.token.start..self.token.end]
    }

    pub fn has(&self, cues: Cues) -> bool {
        self.cues.intersects(cues)
    }
}

pub fn cues_of(terms: &[Term]) -> Cues {
    terms.iter().fold(Cues::empty(), |cues, term| cues | term.cues)
}

/// An identifier, a path or a part of a code span.
pub fn is_code(term: &Term) -> bool {
    term.has(Cues::NAME) && !term.has(Cues::LOAN)
}

pub fn weight_of(terms: &[Term]) -> u32 {
    terms.iter().map(|term| term.weight).sum()
}

/// Keeps its buffers from one sentence to the next.
#[derive(Default)]
pub struct Reader {
    tokens: Vec<Token>,
    terms: Vec<Term>,
}

impl Reader {
    pub fn read(&mut self, sentence: &str) -> &[Term] {
        self.tokens.clear();
        let (mut han, mut words) = (0, 0);
        for token in tokens(sentence) {
            han += usize::from(token.kind == Kind::Han);
            words += usize::from(token.kind == Kind::Word);
            if !is_emphasis(sentence, &token) {
                self.tokens.push(token);
            }
        }
        self.terms.clear();
        let lexicon = &*LEXICON;
        let chinese = han > words;
        let mut nesting = Nesting::default();
        let mut starts_clause = true;
        let mut rest = &self.tokens[..];
        while let Some(&first) = rest.first() {
            let (cues, length) = match first.mark() {
                Some(mark) => (nesting.pass(mark, &first, sentence), 1),
                None => lexicon.longest(rest, starts_clause),
            };
            let token = Token { end: rest[length - 1].end, ..first };
            let content = cues.is_empty() || cues.intersects(CONTENT);
            // "Rate-limiter" and `src/retry.py` say more than one word does.
            let compound = matches!(first.kind, Kind::Word | Kind::Name)
                && sentence.as_bytes()[first.start..first.end]
                    .iter()
                    .any(|byte| b"-/".contains(byte));
            let weight = first.kind.weight() * length.min(2) as u32 + u32::from(compound);
            let weight = if content { weight } else { 0 };
            let cues = match first.kind {
                _ if nesting.code => cues & HEARD_IN_QUOTES | Cues::NAME,
                _ if nesting.quoted => cues & HEARD_IN_QUOTES | Cues::QUOTED,
                Kind::Name => cues | Cues::NAME,
                Kind::Word if cues.is_empty() && links_names(sentence, &self.terms, rest) => {
                    Cues::VERB
                }
                Kind::Word if cues.is_empty() => {
                    word_cues(&sentence.as_bytes()[token.start..token.end], chinese)
                }
                Kind::Number => cues | Cues::NUMBER,
                _ => cues,
            };
            starts_clause = cues.intersects(Cues::BREAK | Cues::OPENER | Cues::INFERENCE)
                || first.kind == Kind::Mark && (starts_clause || first.ends_clause())
                || length > 1 && rest[length - 1].ends_clause();
            self.terms.push(Term { token, cues, weight });
            rest = &rest[length..];
        }
        &self.terms
    }
}

/// The next word is a verb by its ending and its place: "`boot.sh` sources `env.rc`".
fn links_names(sentence: &str, before: &[Term], rest: &[Token]) -> bool {
    matches!(rest, [word, next, ..] if before.last().is_some_and(|last| is_code(last) || last.token.mark() == Some('`'))
        && sentence[..word.end].ends_with('s')
        && (next.kind == Kind::Name || next.mark() == Some('`')))
}

/// The cues of a word that no list holds. In Chinese prose a Latin word is a term of art, such as
/// "mutex" or "TTL", or else a proper noun.
fn word_cues(word: &[u8], chinese: bool) -> Cues {
    match word {
        [_] | [b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9'] => Cues::VARIABLE,
        [b'0'..=b'9', ..] => Cues::NUMBER,
        _ if !word.is_ascii() => Cues::FOREIGN,
        [b'a'..=b'z', ..] | [b'A'..=b'Z', b'A'..=b'Z', _, ..] if chinese => Cues::NAME | Cues::LOAN,
        _ => Cues::empty(),
    }
}

/// An asterisk of `**bold**`, which would part the words of a phrase.
fn is_emphasis(sentence: &str, token: &Token) -> bool {
    token.mark() == Some('*')
        && (sentence[token.end..].starts_with('*') || sentence[..token.start].ends_with('*'))
}

#[derive(Default)]
struct Nesting {
    code: bool,
    quoted: bool,
    brackets: u32,
}

impl Nesting {
    fn pass(&mut self, mark: char, token: &Token, sentence: &str) -> Cues {
        let spaced = || sentence[token.end..].starts_with(' ');
        match mark {
            '`' => self.code = !self.code,
            _ if self.code => {}
            '"' | '“' | '”' | '「' | '」' => self.quoted = !self.quoted,
            '(' | '（' | '[' => self.brackets += 1,
            ')' | '）' | ']' => self.brackets = self.brackets.saturating_sub(1),
            '?' | '？' | '…' => return Cues::GUESS,
            '=' | '\\' | '$' | '^' | '{' | '}' | '+' | '|' | '→' | '±' | '²' | '×' | '∀'..='⋿' =>
            {
                return Cues::SYMBOL;
            }
            _ if self.brackets > 0 => {}
            '-' if spaced() && sentence[..token.start].ends_with(' ') => return Cues::BREAK,
            // `1,000`, `main.rs:12` and `.env` hold no clause boundary.
            ',' | ':' | '.'
                if sentence[token.end..]
                    .starts_with(|c: char| c.is_ascii_graphic() && c != '*') => {}
            _ if token.ends_clause() => return Cues::BREAK,
            _ => {}
        }
        Cues::empty()
    }
}
