//! The findings that still stand. Each later sentence may take some back.

use super::cues::{
    CLAUSE_END, CLEARS, GUESSES_CAUSE, NOT_A_CLAIM, RETRACTS, RULED_OUT, TURNS, UNSURE,
};
use super::finding::{Finding, Kind, ONE_WORD};
use super::words::Gist;

/// More than the most that `maxAnchors` allows. Each later sentence is compared with them.
const MAX_STANDING: usize = 24;
/// Sentences within which "but" or "wait" objects to a finding.
const DOUBT_REACH: usize = 2;
/// Sentences within which "that's wrong" means the last finding.
const RETRACTION_REACH: usize = 8;

#[derive(Default)]
pub struct Ledger {
    /// The oldest first, each with the number of its sentence in the turn.
    pub standing: Vec<(usize, Finding)>,
    /// Sentences so far.
    pub position: usize,
}

impl Ledger {
    /// Moves on to `sentence`, and drops the findings that it takes back.
    pub fn revise(&mut self, sentence: &str) {
        self.position += 1;
        if self.standing.is_empty() {
            return;
        }
        let says = |cue: &regex::bytes::Regex| cue.is_match(sentence.as_bytes());
        let (retracts, turns) = (says(&RETRACTS), says(&TURNS));
        let clears = (says(&RULED_OUT) || says(&CLEARS)) && !says(&UNSURE) && !says(&NOT_A_CLAIM);
        let guesses = says(&GUESSES_CAUSE) && says(&UNSURE);
        if !(retracts || turns || clears || guesses) {
            return;
        }
        let gist = Gist::of(sentence);
        // One clause names what is cleared, and the rest say why.
        let clause = CLAUSE_END
            .split(sentence.as_bytes())
            .find(|clause| RULED_OUT.is_match(clause) || CLEARS.is_match(clause));
        let cleared = Gist::of(&String::from_utf8_lossy(clause.unwrap_or_default()));
        let last_cause = self.last_cause();
        let last = self.standing.last().map(|&(position, _)| position);
        let names_one = self.standing.iter().any(|(_, it)| it.gist.shared(&gist) >= ONE_WORD);
        self.standing.retain(|&(position, ref finding)| {
            let (distance, shared) = (self.position - position, finding.gist.shared(&gist));
            let is_cause = matches!(finding.kind, Kind::Cause | Kind::FurtherCause);
            let is_last_cause = Some(position) == last_cause;
            let meant = if names_one {
                shared >= ONE_WORD
            } else {
                is_last_cause || Some(position) == last && distance <= RETRACTION_REACH
            };
            let blamed =
                finding.gist.shared(&cleared).saturating_sub(finding.subject.shared(&cleared));
            !(retracts && meant
                || turns && distance <= DOUBT_REACH && (shared >= ONE_WORD || !says(&NOT_A_CLAIM))
                || turns && distance <= RETRACTION_REACH && shared >= 2 * ONE_WORD
                || clears && is_cause && blamed >= ONE_WORD.max(cleared.weight() / 2)
                || guesses && is_last_cause)
        });
    }

    /// Adds the finding of the present sentence, in place of those that it replaces.
    pub fn add(&mut self, new: Finding) {
        let last_cause = self.last_cause();
        self.standing.retain(|&(position, ref old)| {
            let same_subject = match (old.kind, new.kind) {
                // "The issue" is whatever was being looked into last.
                (Kind::Cause | Kind::FurtherCause, Kind::Cause) => {
                    let unnamed = old.subject.weight().min(new.subject.weight()) < ONE_WORD;
                    unnamed && Some(position) == last_cause
                        || old.subject.is_within(&new.subject)
                        || new.subject.is_within(&old.subject)
                }
                (Kind::Decision, Kind::Decision) => old.gist.shared(&new.gist) >= ONE_WORD,
                _ => false,
            };
            !(same_subject || old.gist.is_within(&new.gist))
        });
        if self.standing.len() == MAX_STANDING {
            self.standing.remove(0);
        }
        self.standing.push((self.position, new));
    }

    fn last_cause(&self) -> Option<usize> {
        self.standing.iter().rfind(|(_, it)| it.kind == Kind::Cause).map(|&(position, _)| position)
    }
}
