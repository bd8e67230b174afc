//! What a sentence is about, in a few bytes: enough to know it again in other words.

use super::cues::Cues;
use super::terms::{Term, cues_of};
use super::tokens::{Kind, mix};

/// A set of stems and Han characters, hashed to 512 bits. A sentence sets a few dozen.
#[derive(Clone, Copy, Default)]
pub struct Gist {
    bits: [u64; 8],
    size: u32,
    /// Identifiers and numbers, one bit each.
    names: u64,
    pub cues: Cues,
}

impl Gist {
    pub fn of(sentence: &str, terms: &[Term]) -> Self {
        let mut gist = Self { cues: cues_of(terms), ..Self::default() };
        for term in terms.iter().filter(|term| term.weight > 0) {
            let text = term.text(sentence);
            let hash = match term.token.kind {
                Kind::Han => {
                    text.chars().for_each(|c| gist.insert(mix(0, c.into())));
                    continue;
                }
                Kind::Word => stem(text),
                _ => {
                    // `retry.py` is `client/retry.py`.
                    let hash = hash_of(text.rsplit('/').next().unwrap_or(text).bytes());
                    gist.names |= 1 << (hash >> 58);
                    hash
                }
            };
            // Two bits, as a word says about as much as two Han characters.
            gist.insert(hash);
            gist.insert(hash >> 16);
        }
        gist.size = gist.shared(&gist);
        gist
    }

    fn insert(&mut self, hash: u64) {
        self.bits[(hash >> 6) as usize % self.bits.len()] |= 1 << (hash % 64);
    }

    /// The weight that both have in common.
    pub fn shared(&self, other: &Self) -> u32 {
        self.bits.iter().zip(other.bits).map(|(ours, theirs)| (ours & theirs).count_ones()).sum()
    }

    /// What they have in common, in percent of the shorter one.
    fn overlap(&self, other: &Self) -> u32 {
        let shared = self.shared(other);
        if shared == 0 { 0 } else { shared * 100 / self.size.min(other.size) }
    }

    /// Both are about the same subject.
    pub fn touches(&self, other: &Self) -> bool {
        /// Separates a shared subject from a word or two that any sentence on the task would hold.
        const MIN_OVERLAP: u32 = 30;
        self.overlap(other) >= MIN_OVERLAP && self.shared(other) > 1
    }

    /// Both say the same of the same things, leaving aside whether they affirm or deny it.
    pub fn matches(&self, other: &Self) -> bool {
        /// Findings that merely share a subject stay under it.
        const MIN_OVERLAP: u32 = 60;
        !self.names_other_things(other) && self.overlap(other) >= MIN_OVERLAP
    }

    fn names_other_things(&self, other: &Self) -> bool {
        self.names & !other.names != 0 && other.names & !self.names != 0
    }

    pub fn repeats(&self, earlier: &Self) -> bool {
        /// Two causes with this much in common blame the same thing, however it is worded.
        const MIN_CAUSE_OVERLAP: u32 = 45;
        let verdict = |gist: &Self| gist.cues & (Cues::CAUSE | Cues::RULED_OUT);
        match (verdict(earlier), verdict(self)) {
            // Clearing what was blamed, or blaming what was cleared, is news in whatever words.
            (Cues::CAUSE, Cues::RULED_OUT) | (Cues::RULED_OUT, Cues::CAUSE) => false,
            (Cues::CAUSE, Cues::CAUSE) if !self.cues.contains(Cues::CORRECTION) => {
                !self.names_other_things(earlier) && self.overlap(earlier) >= MIN_CAUSE_OVERLAP
            }
            _ => self.matches(earlier),
        }
    }
}

/// One hash for "close", "closes", "closed" and "closing".
fn stem(word: &str) -> u64 {
    /// Letters that tell words apart; derived forms differ after them.
    const STEM_LETTERS: usize = 5;
    let endings = ["ing", "ies", "ied", "ed", "es", "s", "e", "y"];
    let bare =
        endings.iter().find_map(|ending| word.strip_suffix(ending).filter(|bare| bare.len() > 2));
    hash_of(bare.unwrap_or(word).bytes().take(STEM_LETTERS))
}

fn hash_of(letters: impl Iterator<Item = u8>) -> u64 {
    letters.fold(0, |hash, byte| mix(hash, byte.to_ascii_lowercase().into()))
}
