//! Ranks a statement by how plainly it presents itself as established.

use super::cues::Cues;
use super::terms::{Term, cues_of, weight_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// A statement with no sign of being a result.
    Stated,
    /// What a named thing does or lacks: "`parse_date` returns null for leap days".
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
    .union(Cues::DEDUCTION)
    .union(Cues::INFERENCE)
    .union(Cues::FAULT)
    .union(Cues::SOUND)
    .union(Cues::EARLY)
    .union(Cues::OUTCOME)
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
        Cues::VERDICT.union(Cues::DEDUCTION).union(Cues::EARLY).union(Cues::LISTED);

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
        let reason =
            terms.iter().position(|term| term.has(Cues::REASON | Cues::CAUSE | Cues::PURPOSE))?;
        (!cues_of(&terms[..reason]).contains(Cues::ERRAND)).then_some(Strength::Settled)
    } else if names_cause(terms, cues) {
        Some(Strength::Cause)
    } else if has(Cues::VARIABLE | Cues::SYMBOL) && !has(Cues::NAME | Cues::FAULT) {
        result.or(Some(Strength::Stated))
    } else if ruled_out || has(Cues::CONFIRMED) {
        Some(Strength::Settled)
    } else if has(Cues::NARRATION) {
        None
    } else {
        result.max(Some(without_verdict(terms, cues, inferred)))
    }
}

fn names_cause(terms: &[Term], cues: Cues) -> bool {
    let specific = cues.intersects(Cues::NAME | Cues::FAULT | Cues::NEGATION)
        && !cues.contains(Cues::NARRATION);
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
    /// Three words can say how something came out.
    const MIN_RESULT_WEIGHT: u32 = 5;
    /// Any other sentence of under four words is a step of a thought and not its result.
    const MIN_WEIGHT: u32 = 8;
    /// Five words, for a sentence that only its "because" or "so" recommends.
    const MIN_ARGUED_WEIGHT: u32 = 10;

    let has = |wanted| cues.intersects(wanted);
    let weight = weight_of(terms);
    let result = has(Cues::FAULT) || cues.contains(Cues::EARLY | Cues::OUTCOME);
    if weight < if result { MIN_RESULT_WEIGHT } else { MIN_WEIGHT }
        || has(Cues::SYMBOL | Cues::VARIABLE | Cues::FOREIGN)
        // Lists are mostly outlines and inventories.
        || has(Cues::LISTED) && !has(Cues::FAULT) && !cues.contains(Cues::NAME | Cues::REASON)
    {
        return Strength::Stated;
    }
    let pairs = || terms.iter().zip(&terms[1..]);
    // "Doesn't", "is not", ", not" and any Han negation deny a predicate; "no edits" does not.
    let denies = pairs().any(|(before, term)| {
        term.has(Cues::NEGATION)
            && (term.has(Cues::VERB)
                || before.has(Cues::VERB | Cues::BREAK | Cues::CONTRAST)
                    && !term.has(Cues::QUOTED | Cues::NAME))
    });
    // "Since 2020" gives no reason.
    let reasons = pairs().any(|(term, next)| term.has(Cues::REASON) && !is_year(next));
    let argued = reasons || has(Cues::INFERENCE) && (denies || has(Cues::NAME | Cues::OUTCOME));
    if has(Cues::DEDUCTION)
        || has(Cues::FAULT) && (inferred || has(Cues::REASON | Cues::INFERENCE))
        || argued && (denies || weight >= MIN_ARGUED_WEIGHT)
    {
        Strength::Explained
    } else if has(Cues::NAME) && (denies || has(Cues::OUTCOME | Cues::FAULT))
        || has(Cues::EARLY)
            && (has(Cues::OUTCOME | Cues::SOUND)
                || has(Cues::VERB) && (denies || has(Cues::MISHAP)))
        || cues.contains(Cues::FAULT | Cues::VERB) && !has(Cues::LISTED)
    {
        Strength::Observed
    } else {
        Strength::Stated
    }
}
