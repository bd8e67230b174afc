//! What the machine reports. An event holds counts and offsets, never anyone's text.

use serde::Serialize;

use crate::budget::Reminder;
use crate::guard::{Channel, Shape};
use crate::progress::Stall;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Event {
    Cut(Cut),
    /// Progress followed this many cuts.
    Recovered {
        cuts: u32,
    },
    Stopped(Stop),
    Anchors {
        count: usize,
        chars: usize,
    },
    Stalled(Stall),
    NoConclusionStreak(Reminder),
    ReasoningOverBudget(Reminder),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Cut {
    #[serde(rename = "shape")]
    pub cause: Cause,
    pub channel: Channel,
    /// Characters of the block that were read when the verdict fell.
    pub read_chars: usize,
    /// Characters of the block that stay in history.
    pub kept_chars: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// Reasoning passed `maxReasoningTokens`.
    Ceiling,
    /// Reasoning used up the provider's `maxTokens`.
    MaxTokens,
    /// `/cot-guard cut`.
    Manual,
    #[serde(untagged)]
    Loop(Shape),
}

impl Cause {
    /// The thinking was too long rather than degenerate, so it may have been good.
    pub fn is_overrun(self) -> bool {
        matches!(self, Self::Ceiling | Self::MaxTokens)
    }

    /// What the user changes to move this kind of cut.
    pub fn setting(self) -> &'static str {
        match self {
            Self::Ceiling => "maxReasoningTokens",
            Self::MaxTokens => "maxTokens (provider)",
            Self::Manual => "/cot-guard cut",
            Self::Loop(shape) => shape.setting(),
        }
    }
}

/// Why a turn is ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
pub enum Stop {
    MaxResumes { resumes: u32 },
    Overrun { cause: Cause },
    Stalled { steps: u32 },
    MaxSteps { steps: u32 },
}
