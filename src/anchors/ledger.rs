//! The findings that still stand. Each later sentence may take some back.

use super::cues::*;
use super::finding::{Finding, Kind, ONE_WORD};
use super::words::Gist;

/// More than the most that `maxAnchors` allows. Each later sentence is compared with them.
const MAX_STANDING: usize = 24;
/// Sentences within which "but" or "wait" objects to a finding.
const DOUBT_REACH: usize = 2;
/// Sentences within which one that names a finding can object to it.
const RETRACTION_REACH: usize = 8;

#[derive(Default)]
pub struct Ledger {
    /// The oldest first, each with the number of its sentence in the turn.
    pub standing: Vec<(usize, Finding)>,
    /// Sentences so far.
    position: usize,
}

impl Ledger {
    /// Starts a new thought, whose first "but" answers a tool and not the last finding. Returns the
    /// position that its sentences come after.
    pub fn begin_thought(&mut self) -> usize {
        self.position += DOUBT_REACH;
        self.position
    }

    /// Moves on to `sentence`, and drops the findings that it takes back.
    pub fn revise(&mut self, sentence: &str) {
        self.position += 1;
        if self.standing.is_empty() {
            return;
        }
        let says = |cue: &regex::bytes::Regex| cue.is_match(sentence.as_bytes());
        let (now, last_cause) = (self.position, self.last_cause());
        if says(&GUESSES_CAUSE) {
            self.standing.retain(|&(position, _)| Some(position) != last_cause);
        }
        if says(&RETRACTS) {
            self.retract(&Gist::of(sentence));
        } else if says(&TURNS) {
            // How much it must share with a finding, near and further back, to object to it. "Wait,
            // let me run the linter" objects to nothing that it does not name.
            let (near, far) = match (says(&HESITATES), says(&NOT_A_CLAIM)) {
                (true, false) => (0, 2 * ONE_WORD),
                (true, true) => (ONE_WORD, 2 * ONE_WORD),
                (false, false) if says(&DENIES) => (ONE_WORD, 3 * ONE_WORD),
                (false, _) => (usize::MAX, usize::MAX),
            };
            let gist = Gist::of(sentence);
            self.standing.retain(|(position, finding)| {
                let (distance, shared) = (now - position, finding.gist.shared(&gist));
                !(distance <= DOUBT_REACH && shared >= near
                    || distance <= RETRACTION_REACH && shared >= far)
            });
        }
        let clears = |text: &&[u8]| RULED_OUT.is_match(text) || CLEARS.is_match(text);
        if clears(&sentence.as_bytes()) && !says(&UNSURE) {
            // One clause names what is cleared, and the rest say why.
            let clause = CLAUSE_END.split(sentence.as_bytes()).find(clears).unwrap_or_default();
            let cleared = Gist::of(&String::from_utf8_lossy(clause));
            let blames = |it: &Finding| {
                let blamed = it.gist.shared(&cleared).saturating_sub(it.subject.shared(&cleared));
                it.is_cause() && blamed >= ONE_WORD.max(cleared.weight() / 2)
            };
            self.standing.retain(|(_, finding)| !blames(finding));
        }
    }

    /// Drops the causes and the recent findings that a retraction names. If it names no cause, it
    /// also means the last one.
    fn retract(&mut self, retraction: &Gist) {
        let named = |finding: &Finding| finding.gist.shared(retraction) >= ONE_WORD;
        let names_cause = self.standing.iter().any(|(_, it)| it.is_cause() && named(it));
        let last_cause = self.last_cause().filter(|_| !names_cause);
        self.standing.retain(|&(position, ref finding)| {
            let distance = self.position - position;
            !(named(finding) && (finding.is_cause() || distance <= RETRACTION_REACH)
                || distance == 1
                || Some(position) == last_cause)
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
