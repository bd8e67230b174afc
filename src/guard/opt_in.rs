//! The two rules that are off by default: the user's own `phrases`, and `enableTransition`. They
//! go by wording and not by repetition, so they read whole lines and sentences.

use super::character::Kind;
use super::excerpt::{mentions, opens_with};
use super::{Basis, Channel, Loop, Shape};
use crate::config::Settings;

/// How a sentence that concludes begins.
#[rustfmt::skip]
const CONCLUSIONS: &[&str] = &[
    "so ", "so,", "therefore", "thus", "hence", "in conclusion", "that settles",
    "所以", "因此", "综上", "结论", "也就是说", "可见",
];
/// What such a sentence may say anywhere.
const VERDICTS: &[&str] =
    &["answer is", "cause is", "fix is", "答案是", "答案就是", "根因是", "原因是", "结论是"];
/// How a sentence that turns back begins.
#[rustfmt::skip]
const TURNS: &[&str] = &[
    "wait,", "wait.", "wait!", "but wait", "hmm, wait", "actually, wait", "hold on",
    "on second thought", "let me reconsider", "let me rethink",
    "actually, let me re", "等等", "等一下", "但等等", "不过等等", "慢着", "不对，", "不对。", "不对！",
    "我再想想", "让我再想", "让我重新",
];
/// Sentences after a conclusion within which a turn is a turn on that conclusion.
const JUST_REACHED: u8 = 2;

#[derive(Default)]
pub struct OptIn {
    read: usize,
    line_start: usize,
    /// Listed lines in a row, and where the first of them starts.
    listed: u32,
    listed_start: usize,
    sentence_start: usize,
    /// Sentences for which the last conclusion is still fresh.
    fresh: u8,
}

fn folded(line: &str) -> impl Iterator<Item = char> {
    line.trim().chars().flat_map(char::to_lowercase)
}

impl OptIn {
    pub fn new(settings: &Settings, channel: Channel) -> Option<Self> {
        let wanted = settings.enable_transition || !settings.phrases.is_empty();
        (wanted && channel == Channel::Reasoning).then(Self::default)
    }

    pub fn advance(&mut self, settings: &Settings, text: &str) -> Option<Loop> {
        let from = std::mem::replace(&mut self.read, text.len());
        text[from..].char_indices().find_map(|(offset, c)| {
            let so_far = || &text[..from + offset + c.len_utf8()];
            match Kind::of(c) {
                Kind::Newline => self.finish(settings, so_far()),
                Kind::Stop => self.end_sentence(settings, so_far()),
                _ => None,
            }
        })
    }

    /// Ends the last line of `text`.
    pub fn finish(&mut self, settings: &Settings, text: &str) -> Option<Loop> {
        self.end_line(settings, text).or_else(|| self.end_sentence(settings, text))
    }

    fn end_line(&mut self, settings: &Settings, text: &str) -> Option<Loop> {
        let start = std::mem::replace(&mut self.line_start, text.len());
        let line = text[start..].trim();
        if line.is_empty() || !settings.phrases.iter().any(|phrase| folded(phrase).eq(folded(line)))
        {
            self.listed = 0;
            return None;
        }
        if self.listed == 0 {
            self.listed_start = start;
        }
        self.listed += 1;
        let found = Loop::new(
            Shape::Phrases,
            text.len(),
            self.listed_start,
            Basis::Listed { lines: self.listed },
        );
        (self.listed >= settings.threshold).then_some(found)
    }

    fn end_sentence(&mut self, settings: &Settings, text: &str) -> Option<Loop> {
        let keep = std::mem::replace(&mut self.sentence_start, text.len());
        let sentence = text[keep..].trim_start_matches(|c| !Kind::of(c).is_word());
        if !settings.enable_transition || sentence.is_empty() {
            return None;
        }
        if self.fresh > 0 && opens_with(sentence, TURNS) {
            return Some(Loop::new(Shape::Transition, text.len(), keep, Basis::TurnedBack));
        }
        let concludes = opens_with(sentence, CONCLUSIONS) || mentions(sentence, VERDICTS);
        self.fresh = if concludes { JUST_REACHED } else { self.fresh.saturating_sub(1) };
        None
    }
}
