//! What a replay finds.

use std::sync::Arc;

use jiff::Timestamp;

use crate::event::{Cause, Cut, Remedy};
use crate::guard::{Basis, Channel};
use crate::progress::Sameness;
use crate::text::{head, one_line, token_tenths};

/// Enough of a loop to know it again, and little enough for one line of Chinese.
const EXCERPT_CHARS: usize = 48;

#[derive(Debug, PartialEq)]
pub struct Finding {
    pub turn: u32,
    /// For a streak, the step after which the guard would first have spoken.
    pub step: u32,
    pub time_ms: u64,
    pub model: Arc<str>,
    pub kind: Kind,
}

#[derive(Debug, PartialEq)]
pub enum Kind {
    /// A cut that the guard would have made.
    Excess(Excess),
    Stall {
        steps: u32,
        same: Sameness,
        stopped: bool,
    },
    MaxSteps {
        steps: u32,
    },
    Silence {
        steps: u32,
    },
    Cut(RealCut),
    /// The plugin kept a looping summary from replacing the history.
    RefusedSummary(Cause),
    /// The plugin gave up the turn. The reason is as it told the user.
    Stop {
        reason: String,
    },
}

/// A cut that the plugin really made. Offsets are in characters.
#[derive(Debug, PartialEq)]
pub struct RealCut {
    /// `None` if the log does not say, and these settings would not cut there.
    pub cause: Option<Cause>,
    pub channel: Channel,
    pub read: usize,
    pub kept: usize,
    pub excerpt: String,
    /// `None` if the cut ended the turn.
    pub remedy: Option<Remedy>,
    pub progress: Progress,
}

/// Whether progress followed a cut, before the turn ended or the user spoke.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    None,
    /// Only after further cuts, so this cut's remedy did not earn it.
    Later,
    Next,
}

/// A block that runs on past a cut. Offsets are in characters.
#[derive(Debug, PartialEq)]
pub struct Excess {
    pub cause: Cause,
    pub channel: Channel,
    pub keep: usize,
    pub at: usize,
    pub length: usize,
    /// An estimate for the text after the cut.
    pub saved_tokens: u64,
    /// An estimate for the text after the healthy part.
    pub wasted_tokens: u64,
    pub excerpt: String,
    pub basis: Option<Basis>,
}

impl Excess {
    pub fn of(cut: Cut, text: &str) -> Self {
        let Cut { cause, channel, read_chars: at, kept_chars: keep, basis, .. } = cut;
        let saved = &text[head(text, at).len()..];
        let looping = &text[head(text, keep).len()..];
        // An overrun removes nothing, so its start says most about it.
        let shown = if cause.is_overrun() { text } else { looping };
        Self {
            cause,
            channel,
            keep,
            at,
            length: at + saved.chars().count(),
            saved_tokens: tokens(saved),
            wasted_tokens: tokens(looping),
            excerpt: excerpt(shown),
            basis,
        }
    }

    pub fn saved_chars(&self) -> usize {
        self.length - self.at
    }
}

pub fn tokens(text: &str) -> u64 {
    text.chars().map(token_tenths).sum::<u64>() / 10
}

/// The start of `text`, safe on a terminal.
pub fn excerpt(text: &str) -> String {
    let shown = head(text, EXCERPT_CHARS);
    // Built to size, as a scan holds one for every finding.
    [one_line(shown).as_str(), if shown.len() < text.len() { "…" } else { "" }].concat()
}

impl Finding {
    pub fn time(&self) -> Option<Timestamp> {
        Timestamp::from_millisecond(self.time_ms.try_into().ok().filter(|&ms| ms > 0)?).ok()
    }

    /// Greater is worse. The cuts that the plugin has made come last.
    pub fn severity(&self) -> (u8, u64) {
        match &self.kind {
            Kind::Excess(excess) if excess.cause.is_overrun() => (3, excess.saved_tokens),
            Kind::Excess(excess) => (5, excess.wasted_tokens),
            Kind::Stop { .. } => (4, self.time_ms),
            Kind::Stall { steps, .. } | Kind::MaxSteps { steps } => (2, (*steps).into()),
            Kind::Silence { steps } => (1, (*steps).into()),
            Kind::RefusedSummary(_) => (0, 1),
            Kind::Cut(cut) => (0, (cut.progress == Progress::None).into()),
        }
    }
}
