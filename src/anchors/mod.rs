//! Anchors: the findings that a model established in its reasoning, picked out by rule.

use crate::config::Settings;

const FINDING_CUES: [&str; 6] =
    ["root cause is", "this confirms", "ruled out", "根因是", "原因是", "已确认"];
const DOUBT_CUES: [&str; 10] =
    ["?", "？", "<", "maybe", "might", "let me", "if ", "可能", "如果", "接下来"];

/// What one turn has already said, and what its tools returned.
#[derive(Default)]
pub struct Pool {
    said: Vec<String>,
}

impl Pool {
    /// Text that a tool returned in this turn. Sentences copied from it never become anchors.
    pub fn saw_tool_text(&mut self, text: &str) {
        self.admit(text, &FINDING_CUES, usize::MAX, usize::MAX);
    }

    /// The new findings of `reasoning`, in the order written.
    pub fn take(&mut self, reasoning: &str, settings: &Settings) -> Vec<String> {
        if reasoning.chars().count() < settings.min_reasoning_chars as usize {
            return Vec::new();
        }
        let (count, length) = (settings.max_anchors as usize, settings.max_anchor_chars as usize);
        self.admit(reasoning, &FINDING_CUES, count, length)
    }

    /// The new findings of a model's `answer` that lists one per line.
    pub fn take_written(&mut self, answer: &str, settings: &Settings) -> Vec<String> {
        self.admit(
            answer,
            &[" ", "，"],
            settings.max_anchors as usize,
            settings.max_anchor_chars as usize,
        )
    }

    fn admit(&mut self, text: &str, cues: &[&str], count: usize, length: usize) -> Vec<String> {
        let mut found = Vec::new();
        for sentence in text.split(['\n', '。']).flat_map(|line| line.split_inclusive(". ")) {
            let sentence = sentence.trim_start_matches(['-', ' ']).trim_end();
            let lower = sentence.to_lowercase();
            if found.len() < count
                && sentence.chars().count() <= length
                && !sentence.contains(char::is_control)
                && cues.iter().any(|cue| lower.contains(cue))
                && !DOUBT_CUES.iter().any(|cue| lower.contains(cue))
                && !self.said.contains(&lower)
            {
                self.said.push(lower);
                found.push(sentence.to_owned());
            }
        }
        found
    }
}
