//! A few short sentences over and over, in any order: "好。执行。好。（写）". A long run is cut. A short
//! one is only taken out of the finished thought, where it would teach the next step to chant.

use std::collections::BTreeSet;

use super::character::Kind;
use super::excerpt::{has_open_quote, last_bytes, last_line};
use super::fences::Fences;

/// Bytes that separate a filler from a sentence.
pub const FILLER: usize = 28;
/// Repeats that make a run of short sentences a chant, and how many of them must lie in a stretch
/// with nothing else in it. A checklist has a new subject before each round of its remarks.
const REPEATS: usize = 7;
const UNBROKEN: usize = 3;
/// More different sentences than this are no pool of fillers.
const POOL: usize = 16;

/// What a sentence that is no filler takes off a chant's count.
const STRAY: isize = 6;

#[derive(Clone, Copy, Default)]
pub struct Chant {
    pub start: usize,
    /// Fillers, less what interrupts them.
    pub count: usize,
    /// How many different ones.
    pub pool: usize,
}

/// The chant that ends `text`, if it has `needed` fillers and is no quotation.
pub fn chant(text: &str, needed: usize) -> Option<Chant> {
    // Commas part fillers only where nothing else does: the steps of a simulation have clauses.
    let end = last_bytes(text, 4 * FILLER);
    let clauses = split(end, false).count() < 3;
    // Most text is let go after a look at its last few sentences.
    let balance = |said| if is_filler(said) && is_spoken(said) { 1 } else { -1 };
    if split(end, clauses).skip(1).map(balance).sum::<isize>() <= 0 {
        return None;
    }
    let sentences: Vec<_> = split(last_bytes(text, 2 * needed * FILLER), clauses).collect();
    let said: Vec<_> = sentences.iter().map(|sentence| sentence.trim()).collect();
    let times = |sentence| said.iter().filter(|&&other| other == sentence).count();
    let (mut best, mut count, mut start) = (Chant::default(), 0, text.len());
    let (mut pool, mut pairs) = (BTreeSet::new(), BTreeSet::new());
    let (mut interrupted, mut broken) = (false, false);
    for (at, &sentence) in said.iter().enumerate().rev() {
        start -= sentences[at].len();
        let is_emoji = sentence.chars().all(|c| Kind::of(c) == Kind::Symbol && !c.is_ascii());
        // The last sentence may be unfinished.
        let Some(&next) = said.get(at + 1).filter(|_| !is_emoji) else { continue };
        if !is_filler(sentence) || !is_spoken(sentence) {
            (count, interrupted) = (count - STRAY, true);
        } else if times(sentence) < 3 {
            interrupted = true;
        } else {
            (count, broken) = (count + 1, interrupted);
            pool.insert(sentence);
            pairs.extend((times(next) >= 3).then_some((sentence, next)));
        }
        // The same remarks in the same order, with something else between rounds, are a checklist.
        if count > best.count as isize && !(broken && pairs.len() < pool.len()) {
            best = Chant { start, count: count as usize, pool: pool.len() };
        } else if count < best.count as isize - 2 * STRAY {
            break;
        }
    }
    (best.count >= needed && !is_introduced(&text[..best.start])).then_some(best)
}

/// Whether what follows `before` is announced as someone else's, by a colon or an open quote.
fn is_introduced(before: &str) -> bool {
    let line = last_line(before.trim_end());
    (line.ends_with([':', '：']) && !is_filler(line)) || has_open_quote(last_line(before))
}

/// A finished thought without its short chants, if it has any. The first use of each filler stays,
/// so nothing goes that is not still said.
pub fn without_fillers(thought: &str) -> Option<String> {
    let (mut kept, mut copied) = (String::new(), 0);
    let mut fences = Fences::default();
    let (mut start, mut at, mut count) = (0, 0, 0);
    // The empty sentence ends a run that reaches the end of the thought.
    for sentence in split(thought, false).chain([""]) {
        if is_filler(sentence) {
            count += 1;
        } else {
            if count > REPEATS
                && let Some(round) = one_round(&thought[start..at])
                && (at == thought.len() || !is_introduced(&thought[..start]))
                && !fences.cover(&thought[..start], start)
            {
                kept.extend([&thought[copied..start], &round]);
                copied = at;
            }
            (start, count) = (at + sentence.len(), 0);
        }
        at += sentence.len();
    }
    (copied > 0).then(|| kept + &thought[copied..])
}

/// The first bytes of the marks that end a sentence. Bytes are quicker to search than characters.
const OPENS_A_MARK: [bool; 256] = {
    let (mut opens, mut byte) = ([false; 256], 0);
    while byte < opens.len() {
        opens[byte] = matches!(byte as u8, b'\n' | b'.' | b'!' | b'?' | 0xe2 | 0xe3 | 0xef);
        byte += 1;
    }
    opens
};

/// Each sentence or line, or each clause, with the marks and white space that follow it.
fn split(mut text: &str, clauses: bool) -> impl Iterator<Item = &str> {
    let is_end =
        move |c| matches!(Kind::of(c), Kind::Stop | Kind::Newline) || (clauses && c == '，');
    std::iter::from_fn(move || {
        let mut marks = text.bytes().enumerate().filter(|&(_, byte)| OPENS_A_MARK[byte as usize]);
        let end =
            marks.find(|&(at, _)| text[at..].starts_with(is_end)).map_or(text.len(), |(at, _)| at);
        let rest =
            text[end..].trim_start_matches(|c| (is_end(c) && c != '\n') || ")）*".contains(c));
        let rest = rest.trim_start();
        let sentence = &text[..text.len() - rest.len()];
        text = rest;
        Some(sentence).filter(|sentence| !sentence.is_empty())
    })
}

/// A few words, with none of the figures and symbols that would make them a value or code.
fn is_filler(sentence: &str) -> bool {
    let said = sentence.trim_end();
    said.len() <= FILLER
        && said.contains(|c| Kind::of(c).is_word())
        && !said.contains(|c| matches!(Kind::of(c), Kind::Digit | Kind::Operator) || c == '`')
        && !said.starts_with(['-', '"'])
}

/// Bare words, one a line, are more likely a column of values.
fn is_spoken(filler: &str) -> bool {
    filler.trim_end().ends_with(|c| Kind::of(c) == Kind::Stop || ":：，)）*".contains(c))
}

/// The first use of each filler in `run`, if it is a chant.
fn one_round(run: &str) -> Option<String> {
    let mut pool: Vec<(&str, usize)> = Vec::new();
    let mut order = Vec::new();
    for sentence in split(run, false) {
        let known = pool.iter().position(|(filler, _)| filler.trim() == sentence.trim());
        if known.is_none() {
            pool.push((sentence, 0));
        }
        let place = known.unwrap_or(pool.len() - 1);
        pool.get_mut(place).filter(|_| place < POOL)?.1 += 1;
        order.push(place);
    }
    let repeats_within = |stretch: &[usize]| {
        stretch.len()
            - stretch.iter().fold(0u32, |set, place| set | 1 << place).count_ones() as usize
    };
    let unbroken = order.split(|&place| pool[place].1 == 1).map(repeats_within).max()?;
    let spoken: usize = pool.iter().filter(|(filler, _)| is_spoken(filler)).map(|(_, n)| n).sum();
    if repeats_within(&order) < REPEATS || unbroken < UNBROKEN || 2 * spoken < order.len() {
        return None;
    }
    let round: String = pool.into_iter().map(|(filler, _)| filler).collect();
    Some([round.trim_end(), &run[run.trim_end().len()..]].concat())
}
