//! What the machine knows of one turn.

use super::answer::Exchange;
use super::ladder::Ladder;
use super::storm;
use crate::anchors::Pool;
use crate::budget::Budget;
use crate::event::{Cause, Rung, Stop};
use crate::guard::Channel;
use crate::progress::StallWatch;

#[derive(Default)]
pub(super) struct Turn {
    pub number: u32,
    /// The host's number of the step under way.
    pub step_number: u32,
    /// The coming request is a new step's, and no retry.
    pub step_is_over: bool,
    /// A message has set a task in this turn.
    pub prompted: bool,
    pub course: Course,
    pub pool: Pool,
    /// The step or attempt that ended last, until the boundary after it has had its say.
    pub step: Option<Step>,
    /// The anchors of that step, as a model wrote them.
    pub refined: Option<String>,
    /// History was cleaned or compacted, so the model no longer has all of its reasoning.
    pub reasoning_lost: bool,
    /// We had DSH compact the context.
    pub compacted: bool,
}

/// All that a new message from the user starts afresh.
#[derive(Default)]
pub(super) struct Course {
    pub ladder: Ladder,
    pub budget: Budget,
    pub stall: StallWatch,
    pub exchange: Exchange,
    pub steps: u32,
    /// How often the task asks for something to be done, if it does.
    pub asked_runs: usize,
    /// The model only thought, was asked for its answer, and has made no progress since.
    pub asked_for_answer: bool,
    /// The resume that the coming request is.
    pub resuming: Option<Rung>,
    pub stop: Option<Stopping>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stopping {
    /// We answer the next request ourselves, with the reason.
    Due(Stop),
    /// The reason is in the chat, and the turn fails at the next chance.
    Told(Stop),
    /// It was reported, and the turn goes on.
    Observed,
}

pub(super) struct Step {
    pub reasoning: String,
    pub text: String,
    pub calls: u32,
    pub ended_ms: u64,
    pub next: Next,
}

/// What a step needs from the boundary after it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Next {
    /// It made calls or gave its answer.
    Nothing,
    Resume(Resume),
    AskForAnswer,
    /// It announced its next action and did not take it.
    AskToGoOn,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Resume {
    pub cause: Cause,
    pub channel: Channel,
    pub rung: Rung,
    /// Nothing of the cut attempt is in history.
    pub discarded: bool,
}

impl Turn {
    pub fn new(number: u32) -> Self {
        Self { number, ..Self::default() }
    }

    pub fn start_afresh(&mut self) {
        self.course = Course::default();
        self.step = None;
    }
}

impl Course {
    pub fn prompted(&mut self, text: &str) {
        self.stall.prompted(text);
        self.exchange.prompted(text);
        self.asked_runs = self.asked_runs.max(storm::asked_runs(text));
    }

    pub fn has_given_up(&self) -> bool {
        matches!(self.stop, Some(Stopping::Told(_)))
    }
}
