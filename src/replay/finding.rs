//! What a replay finds.

use std::sync::Arc;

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
    /// What followed a real cut. Version 0.1.0 recorded none.
    pub remedy: Option<Remedy>,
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
    /// A cut that the plugin really made. It has no cause if these settings would not make it.
    Cut {
        cause: Option<Cause>,
        channel: Channel,
        read: usize,
        kept: usize,
        excerpt: String,
        recovered: bool,
    },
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
    pub excerpt: String,
    pub basis: Option<Basis>,
}

impl Excess {
    pub fn of(cut: Cut, text: &str) -> Self {
        let Cut { cause, channel, read_chars: at, kept_chars: keep, basis, .. } = cut;
        let saved = &text[head(text, at).len()..];
        // An overrun removes nothing, so its start says most about it.
        let shown = if cause.is_overrun() { text } else { &text[head(text, keep).len()..] };
        Self {
            cause,
            channel,
            keep,
            at,
            length: at + saved.chars().count(),
            saved_tokens: saved.chars().map(token_tenths).sum::<u64>() / 10,
            excerpt: excerpt(shown),
            basis,
        }
    }

    pub fn saved_chars(&self) -> usize {
        self.length - self.at
    }
}

/// The start of `text`, safe on a terminal.
pub fn excerpt(text: &str) -> String {
    let shown = head(text, EXCERPT_CHARS);
    // Built to size, as a scan holds one for every finding.
    [one_line(shown).as_str(), if shown.len() < text.len() { "…" } else { "" }].concat()
}

impl Finding {
    /// Greater is worse. What the guard has already dealt with comes last.
    pub fn severity(&self) -> (u8, usize) {
        match &self.kind {
            Kind::Excess(excess) => (4 - u8::from(excess.cause.is_overrun()), excess.saved_chars()),
            Kind::Stall { steps, .. } | Kind::MaxSteps { steps } => (2, *steps as usize),
            Kind::Silence { steps } => (1, *steps as usize),
            Kind::Cut { recovered, .. } => (0, usize::from(!recovered)),
        }
    }
}
