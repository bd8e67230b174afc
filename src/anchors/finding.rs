//! Whether one sentence is a finding.

use super::cues::*;
use super::words::Gist;

/// The weight of one word of content in a [`Gist`].
pub const ONE_WORD: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Cause,
    /// A cause that is said to stand beside the earlier ones.
    FurtherCause,
    RuledOut,
    Decision,
    Fact,
}

#[derive(Clone)]
pub struct Finding {
    pub line: String,
    pub kind: Kind,
    pub gist: Gist,
    /// What a cause is the cause of. Empty for "the problem".
    pub subject: Gist,
}

impl Finding {
    /// With `unless_cued`, a plain statement that holds no cue is a finding of that kind.
    pub fn of(sentence: &str, max_chars: usize, unless_cued: Option<Kind>) -> Option<Self> {
        if unless_cued.is_none() && !has_cue(sentence.as_bytes()) {
            return None;
        }
        let line = claim_in(sentence, max_chars)?;
        let cued = kind_of(line);
        // One word can name a cause, but a fact of under three says little by itself.
        let words = if cued.as_ref().is_some_and(|cued| cued.0 != Kind::Fact) { 1 } else { 3 };
        let (kind, subject) = cued.or(unless_cued.map(|kind| (kind, Gist::default())))?;
        let gist = Gist::of(line);
        let stands_alone = gist.weight() >= words * ONE_WORD
            && gist.weight() > subject.weight()
            && !LEANS.is_match(&THIS_SHOWS.replace(line.as_bytes(), b""))
            && !EVADES.is_match(line.as_bytes())
            && is_closed(line);
        let mut line = line.to_owned();
        if LOWER_START.is_match(line.as_bytes()) {
            line[..1].make_ascii_uppercase();
        }
        stands_alone.then_some(Self { line, kind, gist, subject })
    }

    pub fn is_cause(&self) -> bool {
        matches!(self.kind, Kind::Cause | Kind::FurtherCause)
    }

    /// Whether this says nothing that `earlier` did not.
    pub fn repeats(&self, earlier: &Self) -> bool {
        (self.kind == Kind::RuledOut) == (earlier.kind == Kind::RuledOut)
            && self.gist.is_within(&earlier.gist)
    }
}

fn has_cue(text: &[u8]) -> bool {
    [&CAUSE, &CAUSE_OF, &RULED_OUT, &CONFIRMED, &DECISION].iter().any(|cue| cue.is_match(text))
        || LEADS_TO.is_match(text) && FAULT.is_match(text)
}

/// The kind of finding that `text` states, and its subject.
fn kind_of(text: &str) -> Option<(Kind, Gist)> {
    let text = text.as_bytes();
    let named_by = |cue: &regex::bytes::Regex| {
        let found = cue.captures(text)?;
        Some(cue.capture_names().find_map(|name| found.name(name?))?.as_bytes())
    };
    let gist = |part: &[u8]| Gist::of(&String::from_utf8_lossy(part));
    let fault = || named_by(&LEADS_TO).filter(|it| FAULT.is_match(it) && !FORECAST.is_match(text));
    let cause = if ANOTHER.is_match(text) { Kind::FurtherCause } else { Kind::Cause };
    let kind = if RULED_OUT.is_match(text) {
        Kind::RuledOut
    } else if DECISION.is_match(text) {
        (gist(named_by(&REASON)?).weight() >= 2 * ONE_WORD).then_some(Kind::Decision)?
    } else if let Some(subject) = named_by(&CAUSE_OF) {
        return Some((cause, gist(subject)));
    } else if CAUSE.is_match(text) {
        cause
    } else if let Some(subject) = fault() {
        return Some((cause, gist(subject)));
    } else {
        (CONFIRMED.is_match(text) && !ALL_IS_WELL.is_match(text)).then_some(Kind::Fact)?
    };
    Some((kind, Gist::default()))
}

/// The sentence, or its first clauses if it goes on to a plan or is too long.
fn claim_in(sentence: &str, max_chars: usize) -> Option<&str> {
    let ends = CLAUSE_END.find_iter(sentence.as_bytes()).map(|found| found.start());
    let blank = |found: &regex::bytes::Captures| vec![b' '; found[0].len()];
    let doubts = SOUNDS_UNSURE.replace_all(sentence.as_bytes(), blank);
    let mut claim = "";
    for end in ends.chain([sentence.len()]) {
        let longer = sentence[..end].trim_end_matches([':', '：', ' ']);
        let rest = &sentence.as_bytes()[claim.len()..];
        let clause = longer
            .get(claim.len()..)
            .unwrap_or_default()
            .trim_start_matches([',', ';', ' ', '-', '–', '—', '，', '；']);
        // "I'll go with" and "we can rule out" are worded like plans.
        let plain = DECISION.replace(clause.as_bytes(), b"X");
        let plans =
            NOT_A_CLAIM.is_match(&RULED_OUT.replace(&plain, b"X")) && !REQUIRES.is_match(&plain);
        if plans || longer.chars().count() > max_chars {
            let qualified = if plans {
                TURNS.is_match(clause.as_bytes())
            } else {
                QUALIFIES.is_match(rest) || UNSURE.is_match(rest)
            };
            let whole = !(claim.is_empty() || qualified || DEPENDENT.is_match(claim.as_bytes()));
            return whole.then_some(claim);
        } else if UNSURE.is_match(&doubts[..longer.len()]) {
            return None;
        }
        claim = longer;
    }
    Some(claim)
}

/// An open quote or bracket means that the text is a piece of something longer.
fn is_closed(text: &str) -> bool {
    let count = |marks: &[char]| text.matches(marks).count();
    count(&['`']) % 2 == 0
        && count(&['"', '“', '”']) % 2 == 0
        && count(&['(', '（']) == count(&[')', '）'])
}
