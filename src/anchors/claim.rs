//! Decides whether one sentence is a finding that stands alone.

use super::clauses::{is_opening, shorten, span};
use super::cues::Cues;
use super::frame::{fits_frame, is_closed, tidy};
use super::gist::Gist;
use super::strength::{Strength, strength};
use super::terms::{Term, cues_of, is_code, weight_of};
use super::tokens::Kind;

pub struct Claim<'a> {
    sentence: &'a str,
    kept: &'a str,
    /// Its opener was left off, and a plain word comes first.
    lost_capital: bool,
    pub strength: Strength,
    pub gist: Gist,
}

impl Claim<'_> {
    pub fn is_shortened(&self) -> bool {
        !self.sentence.trim_end_matches('*').ends_with(self.kept)
    }

    /// The claim as one line, unless it is unsafe to show or a piece of something longer.
    pub fn line(&self) -> Option<String> {
        let mut line = tidy(self.kept);
        if self.lost_capital {
            line[..1].make_ascii_uppercase();
        }
        (is_closed(&line) && fits_frame(self.sentence)).then_some(line)
    }
}

pub enum Rejection {
    /// It leans on the sentence before it, and may stand together with that.
    Dangling,
    NoFinding,
}

/// The claim that `sentence` makes, if it is at least as strong as `least`, in `limit` characters.
/// `setting` holds the cues of its place, and the [`announcement`] before it.
pub fn claim<'a>(
    sentence: &'a str,
    terms: &[Term],
    setting: Cues,
    least: Strength,
    limit: usize,
) -> Result<Claim<'a>, Rejection> {
    let (opener, body) = terms.split_at(terms.iter().take_while(|term| is_opening(term)).count());
    if cues_of(body).intersects(Cues::ORDER | Cues::HEARSAY | Cues::RETRACTION)
        || leads_on(sentence, body)
    {
        return Err(Rejection::NoFinding);
    }
    let kept = shorten(sentence, body, limit).ok_or(Rejection::NoFinding)?;
    if let Some(loose) = loose_reference(kept) {
        // Only at the start does it mean the sentence before.
        let at_start = weight_of(&kept[..loose]) == 0;
        return Err(if at_start { Rejection::Dangling } else { Rejection::NoFinding });
    }
    if is_fragment(sentence, kept) {
        return Err(Rejection::Dangling);
    }
    if has_label(kept) && least > Strength::Stated {
        return Err(Rejection::NoFinding);
    }
    // A note, or a sentence with its end cut off, is too little to go by without a verdict in it.
    let partial = is_note(sentence, &terms[0], body)
        || kept.len() + 1 < body.len() && !cues_of(kept).intersects(Cues::FAULT | Cues::NAME);
    let least = if partial && least > Strength::Stated { Strength::Settled } else { least };
    let strength = strength(kept, cues_of(opener) | setting).filter(|&strength| strength >= least);
    let strength = strength.ok_or(Rejection::NoFinding)?;
    let gist = Gist::of(sentence, kept);
    let lost_capital = !opener.is_empty() && is_plain_word(sentence, &kept[0]);
    Ok(Claim { sentence, kept: span(sentence, kept), lost_capital, strength, gist })
}

/// A listed word of the language in lower case. Any other may be a command: "git", "npm".
fn is_plain_word(sentence: &str, term: &Term) -> bool {
    term.token.kind == Kind::Word
        && !term.cues.is_empty()
        && !term.has(Cues::NAME | Cues::VARIABLE | Cues::FOREIGN | Cues::NUMBER)
        && term.text(sentence).starts_with(|c: char| c.is_ascii_lowercase())
}

/// It opens with a caption that is no verdict, as a field of a form or a turn of a dialogue does.
fn has_label(terms: &[Term]) -> bool {
    terms.iter().position(|term| term.has(Cues::BREAK)).is_some_and(|end| {
        let statement = Cues::VERB | Cues::VERDICT | Cues::FAULT | Cues::DECISION | Cues::COMPLAINT;
        matches!(terms[end].token.mark(), Some(':' | '：'))
            && !cues_of(&terms[..end]).intersects(statement)
            && !cues_of(&terms[end..]).contains(Cues::NAME | Cues::FAULT | Cues::VERB)
    })
}

/// The verdict that a sentence such as "Found it!" passes on to the next.
pub fn announcement(terms: &[Term]) -> Cues {
    if terms.iter().all(is_opening) { cues_of(terms) & Cues::VERDICT } else { Cues::empty() }
}

/// Jotted down and not written out, as the entries of a checklist are: it has no capital, has an
/// arrow for a verb, or opens with a label and then lacks a full stop, reports no fault, or goes on
/// to a further remark. `first` is its first term and `terms` those after its opener.
fn is_note(sentence: &str, first: &Term, terms: &[Term]) -> bool {
    let Some(last) = terms.last() else { return true };
    let uncapitalised = !first.has(Cues::NAME)
        && first.text(sentence).bytes().all(|byte| byte.is_ascii_lowercase() || byte == b' ');
    let mut head = terms.iter().take_while(|term| !term.has(Cues::BREAK));
    let labelled = !terms[0].has(Cues::ARTICLE) && !head.any(|term| term.has(Cues::VERB));
    let remarks = terms
        .iter()
        .filter(|term| term.has(Cues::BREAK) && matches!(term.token.mark(), Some(':' | '-' | '—')));
    let arrow = terms.iter().any(|term| term.has(Cues::SYMBOL) && term.token.mark() == Some('→'));
    uncapitalised
        || arrow
        || labelled
            && (!last.token.ends_clause()
                || remarks.count() > usize::from(cues_of(terms).contains(Cues::FAULT)))
}

/// It ends in mid-thought: the rest is a list, a code block, or was never written.
fn leads_on(sentence: &str, terms: &[Term]) -> bool {
    let sentence = sentence.trim_end_matches('*');
    let complete =
        matches!(terms, [.., word, _] if word.weight > 0 && !word.has(Cues::VERB | Cues::OUTCOME));
    let stops_short = terms.last().is_some_and(|last| {
        last.token.kind == Kind::Word && last.weight == 0 && last.has(Cues::VERB | Cues::ARTICLE)
    });
    stops_short
        || sentence.ends_with([',', '，', '、'])
        || sentence.ends_with("...")
        || sentence.ends_with([':', '：']) && !complete
}

/// It has no subject, or is a reason with nothing that it is the reason for.
fn is_fragment(sentence: &str, terms: &[Term]) -> bool {
    let [first, inner @ .., _] = terms else { return true };
    let word = first.text(sentence);
    // Chinese strings several clauses after one 因为, so a comma does not show a main clause.
    let main_clause = if word == "因为" { Cues::INFERENCE | Cues::FAULT } else { Cues::BREAK };
    let has_subject = first.has(Cues::COMPLAINT) || word.to_ascii_lowercase().starts_with("there");
    first.has(Cues::REASON) && !cues_of(inner).intersects(main_clause)
        || first.cues.is_empty()
            && word.ends_with("ed")
            && inner.first().is_some_and(|next| !next.cues.is_empty())
        || first.has(Cues::DEDUCTION) && word == "说明"
        || first.has(Cues::VERB) && first.token.kind != Kind::Han && !has_subject
}

/// The place of the first term that refers to something that the sentence has not named.
fn loose_reference(terms: &[Term]) -> Option<usize> {
    /// One word, or two Han characters, can be what a pronoun stands for.
    const MIN_REFERENT: u32 = 2;
    /// So much text before "this" is taken to hold what it points at. A sentence counts in full,
    /// a name or the main clause before "because" for half.
    const MIN_CONTEXT: u32 = 10;

    let mut before = 0;
    terms.iter().enumerate().position(|(at, term)| {
        // "This `timeout`" says what it points at.
        let named = term.has(Cues::ARTICLE) && terms.get(at + 1).is_some_and(is_code);
        let loose = term.has(Cues::PRONOUN) && before < MIN_REFERENT
            || term.has(Cues::POINTER) && before < MIN_CONTEXT && !named;
        let full_stop = term.has(Cues::BREAK) && matches!(term.token.mark(), Some('.' | '。'));
        before += if full_stop {
            MIN_CONTEXT
        } else if term.has(Cues::NAME | Cues::REASON) {
            MIN_CONTEXT / 2
        } else {
            term.weight
        };
        loose
    })
}
