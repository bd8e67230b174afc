//! The loop detectors: text in, a verdict out.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::config::Settings;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Channel {
    Reasoning,
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Shape {
    Chant,
    Cycle,
    Shuffle,
    Flood,
    Churn,
    Counter,
    PseudoCall,
    Transition,
    Phrases,
}

impl Shape {
    /// The key of the setting that governs this shape.
    pub fn setting(self) -> &'static str {
        match self {
            Self::Chant | Self::Cycle | Self::Shuffle | Self::Flood => "enableRepeat",
            Self::Churn => "enableChurn",
            Self::Counter => "enableNumberRunaway",
            Self::PseudoCall => "enablePseudoTool",
            Self::Transition => "enableTransition",
            Self::Phrases => "phrases",
        }
    }
}

/// A verdict. Both offsets are in bytes, on character boundaries, and `keep <= at`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loop {
    pub shape: Shape,
    /// Where the verdict fell.
    pub at: usize,
    /// Where the loop began; what comes before is worth keeping.
    pub keep: usize,
}

/// Repetition that the user's message asks for.
#[derive(Clone, Debug, Default)]
pub struct Allowance {
    asked: bool,
}

impl Allowance {
    pub fn of(prompt: &str) -> Self {
        Self { asked: prompt.contains("repeat") || prompt.contains("重复") }
    }

    /// Adds a later message of the same turn.
    pub fn merge(&mut self, later: Self) {
        self.asked |= later.asked;
    }
}

/// Watches one block of reasoning or text.
pub struct Detector {
    on: bool,
    read: usize,
    line_start: usize,
    recent: Vec<String>,
    repeats: usize,
    onset: usize,
}

impl Detector {
    pub fn new(settings: &Arc<Settings>, channel: Channel, allowance: &Allowance) -> Self {
        let on = settings.enable_repeat && !(allowance.asked && channel == Channel::Text);
        Self { on, read: 0, line_start: 0, recent: Vec::new(), repeats: 0, onset: 0 }
    }

    /// Reads what is new in `text`, the whole block so far.
    pub fn advance(&mut self, text: &str) -> Option<Loop> {
        let from = std::mem::replace(&mut self.read, text.len());
        for (offset, c) in text[from..].char_indices().filter(|_| self.on) {
            if !matches!(c, '\n' | '。') {
                continue;
            }
            let at = from + offset + c.len_utf8();
            let start = std::mem::replace(&mut self.line_start, at);
            let line = text[start..at].trim();
            if line.is_empty() {
                continue;
            }
            if !self.recent.iter().any(|seen| seen == line) {
                self.recent.insert(0, line.to_owned());
                self.recent.truncate(32);
                (self.repeats, self.onset) = (0, at);
                continue;
            }
            self.repeats += 1;
            if self.repeats >= 30 {
                return Some(Loop { shape: Shape::Chant, at, keep: self.onset });
            }
        }
        None
    }

    /// The block has ended: gives the verdicts that need the end.
    pub fn finish(&mut self, text: &str) -> Option<Loop> {
        (self.repeats >= 20).then_some(Loop {
            shape: Shape::Chant,
            at: text.len(),
            keep: self.onset,
        })
    }
}
