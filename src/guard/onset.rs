//! Where a loop began. A score notices a pool of phrases only once they come round again, so this
//! walks back from there for as long as the text is made of what the loop is made of.

use super::character::{Kind, mix};
use super::excerpt::{last_bytes, words};

/// The walk stops once it has passed this many more foreign pairs of words than the loop's own.
const GIVE_UP: isize = 24;
/// Bits in the set of the loop's pairs of words.
const BITS: usize = 1 << 15;

fn phrases(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split_inclusive(|c| Kind::of(c).ends_phrase())
}

/// The bit of each word of a phrase together with the word before it.
fn pairs(phrase: &str) -> impl Iterator<Item = usize> {
    words(phrase).scan(0, |last, word| {
        let word = word.bytes().fold(0, |hash, byte| mix(hash, byte.into()));
        Some((mix(std::mem::replace(last, word), word) >> (64 - BITS.ilog2())) as usize)
    })
}

/// The start of the loop that fills `text` from `start` to its end, at most `reach` bytes back.
pub fn of_pool(text: &str, start: usize, reach: usize) -> usize {
    let mut known = [0u64; BITS / 64];
    let sample = &text[start..text.floor_char_boundary(start + reach)];
    phrases(sample).flat_map(pairs).for_each(|bit| known[bit / 64] |= 1 << (bit % 64));

    let (mut onset, mut at, mut debt) = (start, start, 0);
    for phrase in phrases(last_bytes(&text[..start], reach)).rev() {
        at -= phrase.len();
        let before = debt;
        for bit in pairs(phrase) {
            debt += if known[bit / 64] >> (bit % 64) & 1 == 1 { -1 } else { 1 };
        }
        if debt < 0 && debt < before {
            (onset, debt) = (at, 0);
        } else if debt > GIVE_UP {
            break;
        }
    }
    onset
}

/// The start of the phrase that holds `at`, if that is near; otherwise `at`.
pub fn of_phrase(text: &str, at: usize) -> usize {
    /// Bytes of an unfinished phrase that are worth dropping for a clean end.
    const NEAR: usize = 160;
    let near = last_bytes(&text[..at], NEAR);
    let whole = near.trim_end_matches(|c| !Kind::of(c).ends_phrase());
    if whole.is_empty() { at } else { at - (near.len() - whole.len()) }
}
