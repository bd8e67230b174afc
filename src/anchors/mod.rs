//! Anchors: the findings that a model established in its reasoning, picked out by rule.
//!
//! `findings` walks the `sentences` of a text and reads each as `terms`, marked with their `cues`.
//! `claim` and `strength` judge one sentence, and the `ledger` drops what later ones take back. The
//! [`Pool`] picks among the rest, leaving out repeats (`gist`) and copies (`tool_text`).
//! Every rule errs towards silence, since a wrong anchor is read as a fact.

mod claim;
mod clauses;
mod cues;
mod findings;
mod frame;
mod gist;
mod ledger;
mod sentences;
mod strength;
mod terms;
#[cfg(test)]
mod tests;
mod tokens;
mod tool_text;

use std::cmp::Reverse;

use self::claim::Claim;
use self::findings::findings;
use self::gist::Gist;
use self::strength::Strength;
use self::tool_text::ToolText;
use crate::config::Settings;

/// Anchors in one turn, 44 KB of gists. A turn that has had as many gets no more, as it could not
/// be kept from hearing one twice.
const MAX_SAID: usize = 512;

/// What one turn has already said, and what its tools returned.
#[derive(Default)]
pub struct Pool {
    said: Vec<Gist>,
    tool_text: ToolText,
}

impl Pool {
    /// Text that a tool returned in this turn. Sentences copied from it never become anchors.
    pub fn saw_tool_text(&mut self, text: &str) {
        self.tool_text.record(text);
    }

    /// The new findings of `reasoning`, in the order written.
    pub fn take(&mut self, reasoning: &str, settings: &Settings) -> Vec<String> {
        let least = settings.min_reasoning_chars as usize;
        if reasoning.chars().take(least).count() < least {
            return Vec::new();
        }
        self.admit(
            findings(reasoning, Strength::Observed, settings.max_anchor_chars as usize),
            settings,
            Strength::Explained,
        )
    }

    /// The new findings of a model's `answer` that lists one per line. They need no cue, as the
    /// model was asked for nothing else.
    pub fn take_written(&mut self, answer: &str, settings: &Settings) -> Vec<String> {
        self.admit(
            findings(answer, Strength::Stated, settings.max_anchor_chars as usize),
            settings,
            Strength::Stated,
        )
    }

    /// The turn's findings that still stand, newest first, for when its reasoning is lost.
    /// `reasoning` is the latest thought, which `take` has not been given.
    pub fn recall(&mut self, reasoning: &str, settings: &Settings) -> Vec<String> {
        self.take(reasoning, settings)
    }

    /// Picks the strongest claims, and among equals the latest, which had the most evidence. A
    /// claim weaker than `enough` is picked only when there is nothing else, as it seldom earns its
    /// tokens.
    fn admit(&mut self, claims: Vec<Claim>, settings: &Settings, enough: Strength) -> Vec<String> {
        let room = (settings.max_anchors as usize).min(MAX_SAID - self.said.len());
        let mut ranked: Vec<_> = claims.iter().enumerate().collect();
        ranked.sort_by_key(|&(position, claim)| Reverse((claim.strength, position)));
        let mut picked = Vec::new();
        for (position, claim) in ranked {
            if picked.len() == room || claim.strength < enough && !picked.is_empty() {
                break;
            }
            if !self.said.iter().any(|earlier| claim.gist.repeats(earlier))
                && let Some(line) = claim.line()
                && !self.tool_text.is_source_of(&line)
            {
                self.said.push(claim.gist);
                picked.push((position, line));
            }
        }
        picked.sort();
        picked.into_iter().map(|(_, line)| line).collect()
    }
}
