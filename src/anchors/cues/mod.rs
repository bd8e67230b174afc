//! What the phrases of a sentence signal, and the table that finds them.
//!
//! A list holds phrases separated by `|`. `{a,b,}` stands for each of its alternatives, `^` ties a
//! phrase to the start of a clause and `$` to its end. The longest phrase wins, so "不可能" is no
//! guess although "可能" is, and a phrase in several lists has all their cues.

mod chinese;
mod english;

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::LazyLock;

use super::tokens::{Token, mix, tokens};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Cues: u64 {
        // Signs of a finding.
        /// Names a cause: "the root cause is".
        const CAUSE = 1;
        /// Replaces earlier causes: "the real cause".
        const CORRECTION = 1 << 1;
        /// "The problem is", which may name a cause or only describe the task.
        const COMPLAINT = 1 << 2;
        /// "The cause of", which names one only if a [`Self::COPULA`] follows.
        const INQUIRY = 1 << 3;
        /// Says that something was checked: "confirmed".
        const CONFIRMED = 1 << 4;
        const RULED_OUT = 1 << 5;
        /// "Is not a", which rules something out if a [`Self::TROUBLE`] follows.
        const DENIAL = 1 << 6;
        /// "Problem" at the end of a clause.
        const TROUBLE = 1 << 7;
        /// A choice, which is a finding only together with its reason.
        const DECISION = 1 << 8;
        /// Gives a reason: "because".
        const REASON = 1 << 9;
        /// Says what a choice is for: "to avoid".
        const PURPOSE = 1 << 10;
        /// Draws a conclusion from evidence: "which means".
        const DEDUCTION = 1 << 11;
        /// Draws a consequence: "so".
        const INFERENCE = 1 << 12;
        /// Something is wrong: "fails", "is missing".
        const FAULT = 1 << 13;
        /// What a program does or how a check came out: "returns", "pass".
        const OUTCOME = 1 << 14;
        /// "Error", which is a result only where results are reported.
        const MISHAP = 1 << 15;

        // Signs of something else.
        const PLAN = 1 << 16;
        /// Makes a choice a mere next step: "to check".
        const ERRAND = 1 << 17;
        /// A guess or a question.
        const GUESS = 1 << 18;
        /// A guess, unless the sentence rules it out.
        const POSSIBILITY = 1 << 19;
        const CONDITION = 1 << 20;
        const ORDER = 1 << 21;
        /// Starts either an order or a noun phrase: "build the image", "build fails".
        const ACTION = 1 << 22;
        /// What the user or a document says or wants.
        const HEARSAY = 1 << 23;
        /// The model speaks of itself or of its progress.
        const NARRATION = 1 << 24;

        // Second thoughts.
        /// Takes a claim back.
        const RETRACTION = 1 << 25;
        /// Turns back on what was just said, without yet denying it.
        const DOUBT = 1 << 26;
        /// What the model used to think: "at first".
        const FORMER = 1 << 27;
        /// Clears a suspect: "is fine".
        const SOUND = 1 << 28;

        // References.
        /// Needs something earlier in the anchor to refer to: "it".
        const PRONOUN = 1 << 29;
        /// Needs a name in the anchor to refer to: "this function".
        const POINTER = 1 << 30;
        /// Refers to something that no anchor holds: "option B", "the above".
        const ELSEWHERE = 1 << 31;

        // Grammar.
        const NEGATION = 1 << 32;
        const CONTRAST = 1 << 33;
        /// Marks a clause that needs a main clause: "when".
        const SUBORDINATE = 1 << 34;
        /// An auxiliary or a common finite verb: the sign of a whole statement.
        const VERB = 1 << 35;
        /// "Is", between a quantity and its value.
        const COPULA = 1 << 36;
        const ARTICLE = 1 << 37;
        /// An opening that the sentence can do without.
        const OPENER = 1 << 38;
        /// Says nothing about the subject.
        const EMPTY = 1 << 39;
        /// An ordinary word that merely contains a cue: "申请" is no "请".
        const PLAIN = 1 << 40;

        // Read from the shape of a token, not from a list.
        /// A mark that ends a clause.
        const BREAK = 1 << 41;
        /// A sign of a formula or of code.
        const SYMBOL = 1 << 42;
        /// An identifier, a path or a code span.
        const NAME = 1 << 43;
        const NUMBER = 1 << 44;
        /// A lone letter, which stands for something defined elsewhere.
        const VARIABLE = 1 << 45;
        /// A word of a language whose hedges and plans the lists do not know.
        const FOREIGN = 1 << 46;
        /// Inside quotation marks.
        const QUOTED = 1 << 47;

        // Read from the place of a sentence.
        /// Where results are reported: early in a step, or under a line such as "Findings:".
        const REPORTED = 1 << 48;
        const LISTED = 1 << 49;
        /// About the work and not its subject, so soon out of date: "is still running", "the fix".
        const PROGRESS = 1 << 50;
        /// Something is being made up, and the sentences after it may be part of that: "draft".
        const COMPOSING = 1 << 51;
        /// A Latin word in Chinese prose, which is a weaker [`Self::NAME`] than an identifier.
        const LOAN = 1 << 52;
    }
}

impl Cues {
    pub const VERDICT: Self = Self::CAUSE.union(Self::CONFIRMED).union(Self::RULED_OUT);
    /// A sentence that opens with one of these goes on from the last.
    pub const LEANING: Self =
        Self::INFERENCE.union(Self::DEDUCTION).union(Self::POINTER).union(Self::PRONOUN);
    pub const UNSURE: Self = Self::GUESS.union(Self::CONDITION);
}

/// A phrase, or the beginning of one.
#[derive(Default)]
struct Entry {
    /// Indexed by [`place`].
    cues: [Cues; 4],
    continues: bool,
}

fn place(starts_clause: bool, ends_clause: bool) -> usize {
    usize::from(starts_clause) | usize::from(ends_clause) << 1
}

/// The keys are hashes already, and no input adds to them.
#[derive(Default)]
struct Prehashed(u64);

impl Hasher for Prehashed {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| mix(hash, byte.into()));
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }
}

/// A trie over tokens, so a text costs about one look-up a token however many phrases there are.
#[derive(Default)]
pub struct Lexicon(HashMap<u64, Entry, BuildHasherDefault<Prehashed>>);

pub static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let mut lexicon = Lexicon::default();
    for &(cues, list) in english::LISTS {
        lexicon.add_list(cues, list);
    }
    let traditional = chinese::traditional_forms();
    for &(cues, list) in chinese::LISTS {
        lexicon.add_list(cues, list);
        let list: String = list.chars().map(|c| *traditional.get(&c).unwrap_or(&c)).collect();
        lexicon.add_list(cues, &list);
    }
    lexicon
});

impl Lexicon {
    fn add_list(&mut self, cues: Cues, list: &str) {
        for pattern in list.split(['|', '\n']).map(str::trim) {
            self.add(cues, pattern);
        }
    }

    fn add(&mut self, cues: Cues, pattern: &str) {
        if let Some((head, rest)) = pattern.split_once('{')
            && let Some((choices, tail)) = rest.split_once('}')
        {
            for choice in choices.split(',') {
                self.add(cues, &[head, choice, tail].concat());
            }
            return;
        }
        let needs = place(pattern.starts_with('^'), pattern.ends_with('$'));
        let mut phrase = tokens(pattern.trim_matches(['^', '$'])).peekable();
        let mut key = 0;
        while let Some(token) = phrase.next() {
            key = mix(key, token.hash);
            let entry = self.0.entry(key).or_default();
            if phrase.peek().is_some() {
                entry.continues = true;
            } else {
                for place in (0..entry.cues.len()).filter(|place| place & needs == needs) {
                    entry.cues[place] |= cues;
                }
            }
        }
    }

    /// The cues and the length of the longest phrase that `tokens` start with.
    pub fn longest(&self, tokens: &[Token], starts_clause: bool) -> (Cues, usize) {
        let (mut key, mut found) = (0, (Cues::empty(), 1));
        for (index, token) in tokens.iter().enumerate() {
            key = mix(key, token.hash);
            let Some(entry) = self.0.get(&key) else { break };
            let ends_clause = tokens.get(index + 1).is_none_or(Token::ends_clause);
            let cues = entry.cues[place(starts_clause, ends_clause)];
            if !cues.is_empty() {
                found = (cues, index + 1);
            }
            if !entry.continues {
                break;
            }
        }
        found
    }
}
