//! Follows a text from sentence to sentence, judging each in the light of those before it.

use super::claim::{Claim, Rejection, announcement, claim};
use super::cues::Cues;
use super::ledger::Ledger;
use super::sentences::{Layout, Line, prose_lines, sentences};
use super::strength::{SIGNS, Strength};
use super::terms::{Reader, Term, cues_of, is_code, weight_of};

/// What makes a sentence unfit as the ground of the next, or taints the lines that it introduces.
const UNSETTLED: Cues = Cues::UNSURE.union(Cues::ORDER).union(Cues::HEARSAY).union(Cues::PLAN);

/// A sentence that leans on the last is worth the two of them only if it has one of these.
const CONCLUDING: Cues = Cues::VERDICT
    .union(Cues::REASON)
    .union(Cues::DEDUCTION)
    .union(Cues::FAULT)
    .union(Cues::TROUBLE);

/// Three words: a shorter sentence holds nothing for the next one's "this" to mean.
const MIN_GROUND_WEIGHT: u32 = 6;

/// After so many sentences a step has moved on from the last results to what it will do.
const EARLY_SENTENCES: usize = 4;

/// The claims of `text` that are at least as strong as `least`, in the order written.
pub fn findings(text: &str, least: Strength, limit: usize) -> Vec<Claim<'_>> {
    let mut ledger = Ledger::default();
    let mut reader = Reader::default();
    let mut context = Context::default();
    let mut announced = Cues::empty();
    for line in prose_lines(text) {
        context.start_line(&line);
        // Where the last sentence starts, if the next may lean on it.
        let mut ground = None;
        for range in sentences(line.text) {
            let sentence = &line.text[range.clone()];
            let terms = reader.read(sentence);
            let cues = cues_of(terms);
            ledger.revise(sentence, terms, cues);
            let asserted = context.asserts(terms, cues) && line.layout != Layout::Heading;
            let whole =
                !line.breaks_off || terms.last().is_some_and(|term| term.token.ends_clause());
            let mut setting = std::mem::replace(&mut announced, announcement(terms));
            let reported = context.introduction.intersects(Cues::VERDICT | Cues::REPORTED);
            let listed = line.layout == Layout::ListItem && !reported;
            setting.set(Cues::LISTED, listed);
            setting.set(Cues::REPORTED, reported || ledger.position() <= EARLY_SENTENCES);
            let promising =
                least == Strength::Stated || whole && (cues | setting).intersects(SIGNS);
            let solid = asserted
                && !cues.intersects(UNSETTLED | Cues::NARRATION)
                && weight_of(terms) >= MIN_GROUND_WEIGHT;
            let ground = std::mem::replace(&mut ground, solid.then_some(range.start));
            if !asserted || !promising {
                continue;
            }
            // There a description is of the task, or of something that does not exist yet.
            let least = if context.relaying || context.composing {
                least.max(Strength::Observed)
            } else {
                least
            };
            let mut found = claim(sentence, terms, setting, least, limit);
            if let (Err(Rejection::Dangling), Some(start)) = (&found, ground)
                && cues.intersects(CONCLUDING)
            {
                let pair = &line.text[start..range.end];
                found =
                    claim(pair, reader.read(pair), setting, least.max(Strength::Explained), limit);
                if found.as_ref().is_ok_and(Claim::is_shortened) {
                    continue;
                }
            }
            if let Ok(claim) = found {
                ledger.add(claim);
            }
        }
        context.end_line(&line);
    }
    ledger.into_claims()
}

/// What the text before a sentence says about its standing.
#[derive(Default)]
struct Context {
    /// The cues of the heading or the colon that introduced this line: "Possible causes:".
    introduction: Cues,
    just_introduced: bool,
    /// The guess or the condition that the paragraph is working from.
    premise: Cues,
    last: Cues,
    /// The paragraph has quoted the user or a document.
    relaying: bool,
    /// The text has begun to compose prose or a design.
    composing: bool,
}

impl Context {
    fn start_line(&mut self, line: &Line) {
        if line.layout != Layout::ListItem && (!self.just_introduced || line.after_code) {
            self.introduction = Cues::empty();
        }
        if line.after_blank {
            self.premise = Cues::empty();
            self.relaying = false;
        }
    }

    /// Whether the next sentence is meant as a fact.
    fn asserts(&mut self, terms: &[Term], cues: Cues) -> bool {
        let follows = terms.first().is_some_and(|term| term.has(Cues::INFERENCE | Cues::DEDUCTION));
        let supposed = follows && !self.premise.is_empty()
            || self.premise.contains(Cues::CONDITION)
                && !cues.intersects(Cues::VERDICT | Cues::DECISION);
        // The "if" of a plan supposes nothing: "let me see if it builds".
        let premise = if cues.contains(Cues::PLAN) { Cues::empty() } else { cues & Cues::UNSURE };
        self.premise = premise | if follows { self.premise } else { Cues::empty() };
        self.last = cues;
        self.relaying |= cues.contains(Cues::HEARSAY);
        let drafted = self.composing && !terms.iter().any(is_code);
        self.composing |= cues.contains(Cues::COMPOSING);
        !supposed && !drafted && !self.introduction.intersects(UNSETTLED)
    }

    fn end_line(&mut self, line: &Line) {
        self.just_introduced = line.layout == Layout::Heading
            || line.text.trim_end_matches('*').ends_with([':', '：']);
        if self.just_introduced {
            let outer =
                if line.layout == Layout::ListItem { self.introduction } else { Cues::empty() };
            // "Let me sum up the findings:" is a plan, but what follows is not.
            let spent = if self.last.contains(Cues::REPORTED) { Cues::PLAN } else { Cues::empty() };
            self.introduction = outer | (self.last - spent);
        }
    }
}
