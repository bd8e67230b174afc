//! Anchors: the findings that a model established in its reasoning, picked out by rule.
//!
//! A thought is split into [`sentences`]. [`finding`] judges each by its [`cues`], and the
//! [`ledger`] drops what later ones take back. The [`Pool`] hands over the rest, leaving out repeats
//! and copies of [`tool_text`]. Every rule errs towards silence, as a wrong anchor is read as a fact.

mod cues;
mod finding;
mod ledger;
mod sentences;
#[cfg(test)]
mod tests;
mod tool_text;
mod words;

use std::collections::VecDeque;

use self::cues::{ANNOUNCES, CAUSE, EXPLAINS_LAST, FAULT, OPENER, OPENS_DRAFT, OPENS_GUESSES};
use self::finding::{Finding, Kind};
use self::ledger::Ledger;
use self::sentences::{Sentence, sentences};
use self::tool_text::ToolText;
use crate::config::Settings;

/// Findings that are remembered so as not to give them twice.
const MAX_KNOWN: usize = 256;

/// One turn's findings, and what its tools returned.
#[derive(Default)]
pub struct Pool {
    ledger: Ledger,
    known: VecDeque<Finding>,
    tool_text: ToolText,
}

impl Pool {
    /// Text that a tool returned in this turn. Sentences copied from it never become anchors.
    pub fn saw_tool_text(&mut self, text: &str) {
        self.tool_text.record(text);
    }

    /// The new findings of `reasoning`, in the order written.
    pub fn take(&mut self, reasoning: &str, settings: &Settings) -> Vec<String> {
        self.read(reasoning, true, settings)
    }

    /// The new findings of a model's `answer` that lists one per line. They need no cue, as the
    /// model was asked for nothing else.
    pub fn take_written(&mut self, answer: &str, settings: &Settings) -> Vec<String> {
        self.read(&answer.replace('\n', "\n\n"), false, settings)
    }

    /// The turn's findings that still stand, newest first, for when its reasoning is lost.
    /// `reasoning` is the latest thought, which `take` has not been given.
    pub fn recall(&mut self, reasoning: &str, settings: &Settings) -> Vec<String> {
        self.read(reasoning, true, settings);
        let newest = self.ledger.standing.iter().rev().take(settings.max_anchors as usize);
        newest.map(|(_, finding)| finding.line.clone()).collect()
    }

    /// Notes the findings of `text`, and returns the last few that are new and stand at its end.
    fn read(&mut self, text: &str, needs_cue: bool, settings: &Settings) -> Vec<String> {
        let least = settings.min_reasoning_chars as usize;
        let long_enough = !needs_cue || text.chars().take(least).count() == least;
        let start = self.ledger.begin_thought();
        let max_chars = settings.max_anchor_chars as usize;
        let (mut list_is_tentative, mut announced, mut previous) = (false, false, "");
        let mut drafting = false;
        for Sentence { text, in_list } in &sentences(text) {
            self.ledger.revise(text);
            let introduces = text.ends_with([':', '：']);
            if !in_list {
                list_is_tentative = introduces && OPENS_GUESSES.is_match(text.as_bytes());
            }
            let opened = after(&OPENER, text);
            let statement = after(&OPENER, after(&ANNOUNCES, opened));
            let announces = ANNOUNCES.is_match(opened.as_bytes());
            let unless_cued = if needs_cue {
                (announced || announces).then_some(Kind::Cause)
            } else {
                Some(Kind::Fact)
            };
            let debugs = || CAUSE.is_match(statement.as_bytes()) || FAULT.is_match(text.as_bytes());
            let finding = if !long_enough || drafting && !debugs() || *in_list && list_is_tentative
            {
                None
            } else if EXPLAINS_LAST.is_match(statement.as_bytes()) {
                let space = if previous.ends_with('。') { "" } else { " " };
                Finding::of(&[previous, statement].join(space), max_chars, None)
            } else {
                Finding::of(statement, max_chars, unless_cued.filter(|_| !introduces))
            };
            if let Some(finding) = finding.filter(|it| !self.tool_text.is_source_of(&it.line)) {
                self.ledger.add(finding);
            }
            drafting |= needs_cue && OPENS_DRAFT.is_match(text.as_bytes());
            (announced, previous) = (announces && statement.is_empty(), statement);
        }

        let mut new = Vec::new();
        for (_, finding) in self.ledger.standing.iter().filter(|(position, _)| *position > start) {
            if !self.known.iter().any(|earlier| finding.repeats(earlier)) {
                self.known.truncate(MAX_KNOWN - 1);
                self.known.push_front(finding.clone());
                new.push(finding.line.clone());
            }
        }
        new.split_off(new.len().saturating_sub(settings.max_anchors as usize))
    }
}

/// `text` without the `prefix` that it starts with.
fn after<'a>(prefix: &regex::bytes::Regex, text: &'a str) -> &'a str {
    &text[prefix.find(text.as_bytes()).map_or(0, |found| found.end())..]
}
