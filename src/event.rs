//! What the machine reports. An event holds counts and offsets, never anyone's text.

use serde::{Deserialize, Serialize};

use crate::budget::{Reminder, Route};
use crate::guard::{Basis, Channel, Shape};
use crate::progress::Stall;

/// How every text of ours starts that enters a chat or a prompt.
pub const MARK: &str = "[cot-guard]";

/// An event, and where it happened.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub event: Event,
    pub turn: u32,
    pub step: u32,
    /// The guard only watched: nothing was done.
    pub observed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Event {
    /// Progress followed this many cuts, the last of which got `remedy`.
    Recovered {
        cuts: u32,
        remedy: Option<Remedy>,
    },
    Stopped(Stop),
    Anchors {
        count: usize,
        chars: usize,
    },
    Stalled(Stall),
    NoConclusionStreak(Reminder),
    ReasoningOverBudget(Reminder),
    /// Short chants were left out of a thought that led to a call or an answer.
    FillersRemoved {
        chars: usize,
    },
    /// A reply to our message only announced its next step.
    Announced,
    #[serde(untagged)]
    Action(Action),
}

/// An event that the user is told of, by a row in the chat. The session's log keeps the row, so a
/// restarted plugin and `scan` can read it back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Action {
    Cut(Cut),
    /// A reply to our message was a filler or an echo.
    Unanswered {
        remedy: Option<Remedy>,
    },
    /// Old loops were taken out of this many steps of history.
    Cleaned {
        steps: usize,
        chars: usize,
    },
    Compacted {
        succeeded: bool,
    },
    /// The last try goes to `fallbackModel`.
    Fallback {
        from: Route,
        to: Route,
    },
    FallbackFailed,
}

impl Action {
    /// The word after `/cot-guard` in a row of ours. The action follows it as JSON.
    const WORD: &str = "report";

    pub fn to_row(&self) -> String {
        format!("{} {}", Self::WORD, serde_json::to_string(self).expect("an action is a map"))
    }

    pub fn from_row(input: &str) -> Option<Self> {
        serde_json::from_str(input.trim().strip_prefix(Self::WORD)?).ok()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cut {
    #[serde(rename = "shape")]
    pub cause: Cause,
    pub channel: Channel,
    /// Characters of the block that were read when the verdict fell.
    pub read_chars: usize,
    /// Characters of the block before the loop.
    pub kept_chars: usize,
    /// `None` if the cut was only observed, ended the turn, or was in a summary.
    pub remedy: Option<Remedy>,
    /// The loop was in DSH's summary of the history.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub summary: bool,
    /// The host's index of the block.
    #[serde(skip)]
    pub block: u32,
    #[serde(skip)]
    pub basis: Option<Basis>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// Reasoning passed `maxReasoningTokens`.
    Ceiling,
    /// Reasoning used up the provider's `maxTokens`.
    MaxTokens,
    /// `/cot-guard cut`.
    Manual,
    /// One reply made the same calls over and over.
    CallStorm,
    /// The reply was a filler, or our own words said back.
    NoAnswer,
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
            Self::CallStorm => "enableRepeat",
            Self::NoAnswer => "maxResumes",
            Self::Loop(shape) => shape.setting(),
        }
    }
}

/// What is different about the request that follows a cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Remedy {
    /// It has the healthy part of the cut reply, and a notice.
    Notice,
    /// Only its sampling: the attempt is discarded, and nothing is added to history.
    Retry,
    /// It may repeat in the same way, as that may be the task.
    SecondTry,
    /// Its context is compacted.
    Compact,
    /// It goes to `fallbackModel`.
    Fallback,
}

/// Where a resume stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rung {
    /// From 1, since the last progress.
    pub resume: u32,
    pub of: u32,
    /// Notices before this one in the turn.
    pub earlier: u32,
    /// One of them came since the last progress.
    pub ignored: bool,
    pub remedy: Remedy,
}

/// Why a turn is ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
pub enum Stop {
    MaxResumes {
        resumes: u32,
        cause: Cause,
    },
    Overrun {
        cause: Cause,
    },
    /// A second try was let through, and did not end.
    Endless,
    /// The model was asked for its answer, and again only thought.
    OnlyThought,
    Stalled {
        steps: u32,
    },
    MaxSteps {
        steps: u32,
    },
}
