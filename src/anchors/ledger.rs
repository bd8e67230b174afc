//! The claims that still stand: each later sentence may take some back.

use super::claim::Claim;
use super::cues::Cues;
use super::gist::Gist;
use super::strength::Strength;
use super::terms::{Term, weight_of};

/// Claims followed at once. Each later sentence is compared with them, so this keeps the cost
/// linear.
const MAX_STANDING: usize = 24;

/// Sentences within which a bare "that's wrong" can mean a claim.
const RETRACTION_REACH: usize = 8;
/// Sentences within which a mere "but" or "wait" on the same subject unsettles an observation.
const DOUBT_REACH: usize = 3;
/// The weight of one word, the least that can tie two sentences together.
const WORD: u32 = 2;

struct Standing<'a> {
    claim: Claim<'a>,
    /// The number of its sentence.
    position: usize,
    hesitations: usize,
}

impl Standing<'_> {
    /// It was a step in a deliberation that went on, and not where that came out.
    fn has_lapsed(&self, hesitations: usize, sentences: usize) -> bool {
        /// Later hesitations that an ordinary claim outlasts.
        const OUTLASTS: usize = 5;
        /// Those that a claim about a named thing outlasts.
        const SPECIFIC_OUTLASTS: usize = 20;
        /// Sentences past which a text argues a case, and any one "because" is the weighing of a
        /// side.
        const ARGUMENT: usize = 16;
        /// Sentences past which a text drafts or derives, and names things that do not exist yet.
        const DRAFT: usize = 100;

        let later = hesitations - self.hesitations;
        let has = |cues| self.claim.gist.cues.intersects(cues);
        match self.claim.strength {
            // The notice after a cut needs it most when the reasoning that followed was long.
            Strength::Cause => false,
            _ if has(Cues::NAME) && (sentences <= DRAFT || self.position <= ARGUMENT) => {
                later > SPECIFIC_OUTLASTS
            }
            Strength::Settled | Strength::Derived => later > OUTLASTS,
            _ if has(Cues::FAULT) && self.position <= ARGUMENT => later > OUTLASTS,
            _ => later > OUTLASTS || sentences > ARGUMENT,
        }
    }
}

#[derive(Default)]
pub struct Ledger<'a> {
    standing: Vec<Standing<'a>>,
    position: usize,
    /// Guesses, questions and conditions so far.
    hesitations: usize,
    /// The latest sentence that asserted something, whether or not it qualified.
    last_assertion: usize,
    /// The last sentence turned back without saying why, so this one will.
    reason_due: bool,
    /// The sentence before this one, while a claim is within reach of a retraction.
    previous: Gist,
}

impl<'a> Ledger<'a> {
    pub fn into_claims(self) -> Vec<Claim<'a>> {
        let lapsed = |standing: &Standing| standing.has_lapsed(self.hesitations, self.position);
        self.standing
            .into_iter()
            .filter(|standing| !lapsed(standing))
            .map(|standing| standing.claim)
            .collect()
    }

    /// The number of the sentence being read, from 1.
    pub fn position(&self) -> usize {
        self.position
    }

    pub fn add(&mut self, claim: Claim<'a>) {
        if self.standing.len() == MAX_STANDING {
            let weakest =
                (0..MAX_STANDING).min_by_key(|&index| self.standing[index].claim.strength);
            self.standing.remove(weakest.unwrap_or(0));
        }
        self.standing.push(Standing {
            claim,
            position: self.position,
            hesitations: self.hesitations,
        });
    }

    /// Moves on to `sentence`, and drops the claims that it takes back.
    pub fn revise(&mut self, sentence: &str, terms: &[Term], cues: Cues) {
        const REVISING: Cues = Cues::NEGATION
            .union(Cues::CORRECTION)
            .union(Cues::RULED_OUT)
            .union(Cues::DECISION)
            .union(Cues::SOUND);

        self.position += 1;
        self.hesitations += usize::from(cues.intersects(Cues::UNSURE));
        let turns = cues.intersects(Cues::RETRACTION | Cues::DOUBT);
        let turning = turns || self.reason_due && !cues.contains(Cues::PLAN);
        self.reason_due = turns && weight_of(terms) <= WORD && !cues.contains(Cues::FORMER);
        if let Some(latest) = self.standing.last()
            && (self.position - latest.position <= RETRACTION_REACH
                || turning
                || cues.intersects(REVISING))
        {
            let gist = Gist::of(sentence, terms);
            if turns {
                self.turn_back(&gist, weight_of(terms) >= WORD);
            }
            let objects = cues.contains(Cues::NEGATION)
                && terms.first().is_some_and(|term| term.has(Cues::CONTRAST));
            self.standing.retain(|Standing { claim, position, .. }| {
                // Models say "actually" and "but" all the time; from afar only a verdict is at
                // stake.
                let at_stake = claim.strength >= Strength::Settled
                    || self.position - position <= DOUBT_REACH
                    || cues.contains(Cues::RETRACTION);
                !overturns(&gist, (turning || objects) && at_stake, claim)
            });
            self.previous = gist;
        }
        let leans = terms.first().is_some_and(|term| term.has(Cues::LEANING));
        if cues.intersects(Cues::VERDICT | Cues::COMPLAINT | Cues::REASON | Cues::DECISION)
            && !leans
        {
            self.last_assertion = self.position;
        }
    }

    /// Drops what a "wait" or a "that's wrong" points at.
    fn turn_back(&mut self, turn: &Gist, has_subject: bool) {
        let retracts = turn.cues.contains(Cues::RETRACTION);
        // "I blamed the cache, but that was wrong" and "wait, let me run the linter" say what they
        // mean.
        let explicit =
            has_subject && turn.cues.intersects(if retracts { Cues::FORMER } else { Cues::PLAN });
        let about_previous = turn.shared(&self.previous);
        self.standing.retain(|Standing { claim, position, .. }| {
            let distance = self.position - position;
            let within_reach = if retracts {
                *position >= self.last_assertion && distance <= RETRACTION_REACH
            } else {
                distance == 1
            };
            let about_claim = turn.shared(&claim.gist);
            let aimed_elsewhere =
                if explicit { about_claim < WORD } else { about_previous >= about_claim + WORD };
            !within_reach || aimed_elsewhere
        });
    }
}

/// A later sentence denies the claim, replaces it, clears what it blames, or takes up its subject
/// while `turning` back.
fn overturns(later: &Gist, turning: bool, claim: &Claim) -> bool {
    let says = |cues| later.cues.intersects(cues);
    let cause = claim.strength == Strength::Cause;
    let denies = says(Cues::NEGATION) && !claim.gist.cues.intersects(Cues::NEGATION | Cues::FAULT);
    let clears = cause
        && (says(Cues::RULED_OUT | Cues::SOUND)
            || later.cues.contains(Cues::DENIAL | Cues::TROUBLE));
    let decides_again = says(Cues::DECISION) && claim.gist.cues.contains(Cues::DECISION);
    cause && says(Cues::CORRECTION) && !later.matches(&claim.gist)
        || (turning || clears || decides_again) && later.touches(&claim.gist)
        || denies && later.matches(&claim.gist)
}
