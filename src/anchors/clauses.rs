//! Picks the clauses of a sentence that an anchor keeps.

use super::cues::Cues;
use super::terms::{Term, cues_of, weight_of};
use super::tokens::Kind;

/// A word or a sign that a sentence may open with and can do without.
pub fn is_opening(term: &Term) -> bool {
    term.has(Cues::OPENER | Cues::BREAK)
        || matches!(term.token.mark(), Some('\u{2190}'..='\u{2BFF}' | '\u{FE0F}' | '\u{1F300}'..))
}

pub fn span<'a>(sentence: &'a str, terms: &[Term]) -> &'a str {
    terms
        .first()
        .zip(terms.last())
        .map_or("", |(first, last)| &sentence[first.token.start..last.token.end])
}

/// The leading clauses that fit and come before any plan, guess or outside reference. What is left
/// off must not be able to reverse them.
pub fn shorten<'a>(sentence: &str, body: &'a [Term], limit: usize) -> Option<&'a [Term]> {
    let (mut end, mut bytes, mut length) = (0, 0, 0);
    for clause in body.split_inclusive(|term| term.has(Cues::BREAK)) {
        let text = span(sentence, &body[..end + clause.len()]);
        length += text[bytes..].chars().count();
        if length > limit
            || cues_of(clause).intersects(Cues::ELSEWHERE | Cues::UNSURE)
            || is_intent(sentence, clause)
        {
            break;
        }
        (end, bytes) = (end + clause.len(), text.len());
    }
    let (kept, dropped) = body.split_at(end);
    let colon = matches!(kept.last()?.token.mark(), Some(':' | '：'));
    if dropped.is_empty() && !colon {
        return Some(kept);
    }
    let kept = &kept[..=kept.iter().rposition(|term| !term.has(Cues::BREAK))?];
    let announces_the_rest = colon && !dropped.is_empty();
    (!announces_the_rest && !is_unfinished(kept) && !may_reverse(kept, dropped)).then_some(kept)
}

/// It ends on "the cause is", or has a "when" or "since" clause and no main one.
fn is_unfinished(terms: &[Term]) -> bool {
    let mut clauses = terms.rsplit(|term| term.has(Cues::BREAK)).map(cues_of);
    terms.last().is_some_and(|last| last.has(Cues::CAUSE | Cues::CONFIRMED | Cues::SUBORDINATE))
        || clauses.next().is_some_and(|last| last.contains(Cues::SUBORDINATE))
            && clauses
                .all(|clause| clause.contains(Cues::SUBORDINATE) || !clause.contains(Cues::VERB))
}

fn may_reverse(kept: &[Term], dropped: &[Term]) -> bool {
    /// Three words.
    const MIN_EXPLANATION_WEIGHT: u32 = 6;

    let cues = cues_of(dropped);
    // A guess at what follows from a fact leaves the fact as it is; any other may be about it.
    let consequence = dropped.first().is_some_and(|term| term.has(Cues::INFERENCE));
    // So does a guess at why a named thing is amiss, which "probably" alone is too short to be.
    let explanation = cues_of(kept) & (Cues::NAME | Cues::FAULT | Cues::VERDICT | Cues::REASON)
        == Cues::NAME | Cues::FAULT
        && !cues.intersects(Cues::CONDITION | Cues::NARRATION)
        && weight_of(dropped) >= MIN_EXPLANATION_WEIGHT;
    cues.intersects(Cues::NEGATION | Cues::CONTRAST)
        || cues.intersects(Cues::UNSURE) && !consequence && !explanation
}

/// The clause says what is to be done.
fn is_intent(sentence: &str, clause: &[Term]) -> bool {
    let cues = cues_of(clause);
    if cues.contains(Cues::PLAN) {
        return true;
    }
    let verb = clause.iter().position(|term| term.has(Cues::ACTION)).or_else(|| {
        clause
            .iter()
            .position(|term| !is_opening(term) && !term.has(Cues::INFERENCE | Cues::VERDICT))
    });
    let Some((first, rest)) = verb.and_then(|verb| clause[verb..].split_first()) else {
        return false;
    };
    let next_has = |cues| rest.first().is_some_and(|next| next.has(cues));
    if first.has(Cues::ACTION) {
        // As a noun it has its own verb close behind: "build step fails", against "run npm ci".
        let reach = if first.token.kind == Kind::Han { rest.len() } else { 2 };
        let mut predicate = rest.iter().take(reach).take_while(|term| !term.has(Cues::REASON));
        return next_has(Cues::ARTICLE | Cues::PRONOUN | Cues::POINTER)
            || !predicate
                .any(|term| term.has(Cues::VERB | Cues::OUTCOME | Cues::FAULT | Cues::VERDICT));
    }
    // An unlisted verb gives itself away by its bare form and its object: "purge the queue".
    let word = first.text(sentence);
    let mut object = rest.iter().take_while(|term| !term.has(Cues::REASON));
    let verbless = !object.any(|term| term.has(Cues::VERB));
    first.token.kind == Kind::Word
        && first.cues.is_empty()
        && (next_has(Cues::ARTICLE) || next_has(Cues::NAME) && verbless)
        && !["s", "ed", "ing", "ly"].iter().any(|ending| word.ends_with(ending))
}
