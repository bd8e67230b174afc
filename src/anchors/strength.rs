//! Ranks a statement by how plainly it presents itself as established.

use super::cues::Cues;
use super::terms::{Term, cues_of, is_code, weight_of};
use super::tokens::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// A statement with no sign of being a result.
    Stated,
    /// How a thing came out, or what it lacks: "`parse_date` returns null for leap days".
    Observed,
    /// A value that was worked out: "so the mean latency is 41 ms".
    Derived,
    /// A fact with its reason or its consequence.
    Explained,
    /// Confirmed, ruled out, or decided for a reason.
    Settled,
    Cause,
}

/// A sentence with none of these is at most [`Strength::Stated`].
pub const SIGNS: Cues = Cues::VERDICT
    .union(Cues::COMPLAINT)
    .union(Cues::INQUIRY)
    .union(Cues::TROUBLE)
    .union(Cues::REASON)
    .union(Cues::DECISION)
    .union(Cues::DEDUCTION)
    .union(Cues::INFERENCE)
    .union(Cues::FAULT)
    .union(Cues::REPORTED)
    .union(Cues::NAME);

/// `opener` holds the cues of the opening words that were left off, and of the sentence's place.
/// `None` is no statement at all.
pub fn strength(terms: &[Term], opener: Cues) -> Option<Strength> {
    /// Separates "the cause is a stale lock" from "the cause is clear now".
    const MIN_WEIGHT: u32 = 4;
    /// One word is enough to name what was ruled out.
    const MIN_RULED_OUT_WEIGHT: u32 = 2;
    /// More signs than this make a line of a derivation, whose symbols are defined elsewhere.
    const MAX_SYMBOLS: usize = 2;
    /// One such word is a name or a loan; more are another language.
    const MAX_FOREIGN: usize = 1;

    const INHERITED: Cues =
        Cues::VERDICT.union(Cues::DEDUCTION).union(Cues::REPORTED).union(Cues::LISTED);

    let cues = cues_of(terms) | opener & INHERITED;
    let has = |wanted| cues.intersects(wanted);
    let weight = weight_of(terms);
    let quoted: u32 =
        terms.iter().filter(|term| term.has(Cues::QUOTED)).map(|term| term.weight).sum();
    let count = |cues| terms.iter().filter(|term| term.has(cues)).count();
    let (symbols, foreign) = (count(Cues::SYMBOL), count(Cues::FOREIGN));
    let ruled_out = has(Cues::RULED_OUT) || cues.contains(Cues::DENIAL | Cues::TROUBLE);
    let least = if ruled_out { MIN_RULED_OUT_WEIGHT } else { MIN_WEIGHT };
    if weight < least
        || has(Cues::POSSIBILITY) && !ruled_out
        || foreign > MAX_FOREIGN
        || quoted * 2 > weight
    {
        return None;
    }
    let inferred = opener.contains(Cues::INFERENCE);
    let result = (inferred && states_value(terms)).then_some(Strength::Derived);
    if symbols > MAX_SYMBOLS {
        return result;
    }
    if has(Cues::DECISION) {
        gives_reason(terms).then_some(Strength::Settled)
    } else if names_cause(terms, cues) {
        Some(Strength::Cause)
    } else if has(Cues::VARIABLE | Cues::SYMBOL) && !has(Cues::NAME | Cues::FAULT) {
        result.or(Some(Strength::Stated))
    } else if ruled_out || has(Cues::CONFIRMED) && is_specific(terms) {
        Some(Strength::Settled)
    } else if has(Cues::NARRATION) {
        None
    } else {
        result.max(Some(without_verdict(terms, cues, inferred)))
    }
}

/// It says enough to be understood alone, as "the file was truncated" does not. Only a cause, a
/// suspect that is cleared and a value can be given in less.
fn is_specific(terms: &[Term]) -> bool {
    /// Five words, or ten Han characters.
    const MIN_WEIGHT: u32 = 10;
    /// A name says which thing is meant, so three words will do.
    const MIN_NAMED_WEIGHT: u32 = 6;

    let named = cues_of(terms).contains(Cues::NAME);
    weight_of(terms) >= if named { MIN_NAMED_WEIGHT } else { MIN_WEIGHT }
}

/// A decision says what it rests on, and is more than the choice of a next step.
fn gives_reason(terms: &[Term]) -> bool {
    /// Separates a reason from a formula that would suit any choice: "to avoid risk".
    const MIN_REASON_WEIGHT: u32 = 6;

    let reason = terms.iter().position(|term| term.has(Cues::REASON | Cues::CAUSE | Cues::PURPOSE));
    reason.is_some_and(|start| {
        let (choice, rest) = terms.split_at(start);
        let clause = rest.split(|term| term.has(Cues::BREAK)).next().unwrap_or(rest);
        !cues_of(choice).contains(Cues::ERRAND) && weight_of(clause) >= MIN_REASON_WEIGHT
    })
}

fn names_cause(terms: &[Term], cues: Cues) -> bool {
    let specific = cues.intersects(Cues::NAME | Cues::FAULT | Cues::NEGATION) && is_specific(terms);
    let mut inquiry = terms.iter().skip_while(|term| !term.has(Cues::INQUIRY));
    cues.contains(Cues::CAUSE)
        || cues.contains(Cues::COMPLAINT) && specific
        || inquiry.any(|term| term.has(Cues::COPULA))
}

/// One clause that names a quantity in words and gives its value: "the mean latency is 41 ms".
fn states_value(terms: &[Term]) -> bool {
    /// Three Han characters or two words: "the sum" does not say of what.
    const MIN_SUBJECT_WEIGHT: u32 = 3;

    let Some(copula) = terms.iter().position(|term| term.has(Cues::COPULA)) else { return false };
    let (subject, value) = terms.split_at(copula);
    let unfit = Cues::BREAK | Cues::NARRATION | Cues::REASON | Cues::PURPOSE | Cues::VARIABLE;
    weight_of(subject) >= MIN_SUBJECT_WEIGHT
        && !cues_of(subject).intersects(unfit | Cues::SYMBOL | Cues::NUMBER)
        && value.get(1).is_some_and(|first| first.has(Cues::NUMBER | Cues::SYMBOL | Cues::NAME))
        && !cues_of(&value[..value.len() - 1]).intersects(unfit - Cues::VARIABLE)
}

fn is_year(term: &Term) -> bool {
    term.has(Cues::NUMBER) && term.token.end - term.token.start == "2020".len()
}

/// With no verdict in words, a finding shows in being whole, specific and about a result.
fn without_verdict(terms: &[Term], cues: Cues, inferred: bool) -> Strength {
    let has = |wanted| cues.intersects(wanted);
    let formula = has(Cues::SYMBOL | Cues::VARIABLE) && !terms.iter().any(is_code);
    if !is_specific(terms) || formula || has(Cues::FOREIGN) {
        return Strength::Stated;
    }
    let pairs = || terms.iter().zip(&terms[1..]);
    // "Doesn't", "is not", ", not" and "没有" deny a predicate; "no edits" does not.
    let denies = pairs().any(|(before, term)| {
        term.has(Cues::NEGATION)
            && (term.has(Cues::VERB)
                || before.has(Cues::VERB | Cues::BREAK | Cues::CONTRAST)
                    && !term.has(Cues::QUOTED | Cues::NAME))
    });
    // "Since 2020" gives no reason.
    let reasons = pairs().any(|(term, next)| term.has(Cues::REASON) && !is_year(next));
    let amiss = denies || has(Cues::FAULT) || cues.contains(Cues::REPORTED | Cues::MISHAP);
    // Lists are mostly outlines and inventories.
    if has(Cues::LISTED) && !(has(Cues::NAME) && (reasons || amiss))
        || has(Cues::PROGRESS) && !amiss
    {
        return Strength::Stated;
    }
    let argued = reasons || has(Cues::INFERENCE) && (amiss || has(Cues::NAME | Cues::OUTCOME));
    if !is_declarative(terms) {
        Strength::Stated
    } else if has(Cues::DEDUCTION) || argued || inferred && has(Cues::FAULT) {
        Strength::Explained
    } else if has(Cues::NAME | Cues::REPORTED) && (amiss || has(Cues::OUTCOME))
        || cues.contains(Cues::FAULT | Cues::VERB)
        || cues.contains(Cues::REPORTED | Cues::CONTRAST)
    {
        Strength::Observed
    } else {
        Strength::Stated
    }
}

/// It has a subject and says something of it, whatever the verb. An order, a caption and a note of
/// what was done open with their verb or have none.
fn is_declarative(terms: &[Term]) -> bool {
    /// Terms within which the verb follows a subject that has no article.
    const SUBJECT_REACH: usize = 4;
    const PREDICATE: Cues =
        Cues::VERB.union(Cues::FAULT).union(Cues::OUTCOME).union(Cues::INFERENCE);

    let [first, .., last] = terms else { return false };
    let has_verb = |terms| cues_of(terms).intersects(PREDICATE);
    let full_stop = matches!(last.token.mark(), Some('.' | '。' | '!' | '！'));
    if first.has(Cues::ARTICLE | Cues::NAME) {
        full_stop || has_verb(terms)
    } else if first.token.kind == Kind::Han || first.weight == 0 || first.has(Cues::NUMBER) {
        has_verb(terms)
    } else {
        has_verb(&terms[..terms.len().min(SUBJECT_REACH)])
    }
}
