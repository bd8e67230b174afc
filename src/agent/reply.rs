//! One attempt at one step: its blocks as they stream in, and the verdict on them.

use std::sync::Arc;

use super::ceiling::Ceiling;
use super::event::{Cause, Cut};
use crate::config::Settings;
use crate::guard::{Allowance, Channel, Detector, Loop};

pub struct Reply {
    settings: Arc<Settings>,
    allowance: Allowance,
    pub(super) blocks: Vec<Block>,
    /// The block being written.
    focus: usize,
    /// The block of reasoning that was written last.
    thinking: Option<usize>,
    ceiling: Ceiling,
    /// A tool call has started. Finishing early would dispatch half of it.
    pub(super) calling: bool,
    /// False once a cut is ruled out or has been decided.
    watching: bool,
    cut_requested: bool,
    pub(super) verdict: Option<Verdict>,
    /// A verdict on a closed block that stands only if the reply ends here.
    pub(super) suspicion: Option<Verdict>,
    /// Blocks whose end waits on the suspicion.
    held: Vec<usize>,
}

pub(super) struct Block {
    pub index: u32,
    pub channel: Channel,
    pub text: String,
    /// The host has not been given this block's end, so its text can still change.
    pub open: bool,
    detector: Option<Detector>,
}

/// Offsets are in bytes.
#[derive(Clone, Copy)]
pub(super) struct Verdict {
    pub cause: Cause,
    pub block: usize,
    pub at: usize,
    pub keep: usize,
}

impl Verdict {
    fn of(found: Loop, block: usize) -> Self {
        Self { cause: Cause::Loop(found.shape), block, at: found.at, keep: found.keep }
    }
}

impl Reply {
    pub(super) fn new(settings: &Arc<Settings>, allowance: &Allowance) -> Self {
        Self {
            settings: Arc::clone(settings),
            allowance: allowance.clone(),
            blocks: Vec::new(),
            focus: 0,
            thinking: None,
            ceiling: Ceiling::new(settings.max_reasoning_tokens),
            calling: false,
            watching: true,
            cut_requested: false,
            verdict: None,
            suspicion: None,
            held: Vec::new(),
        }
    }

    /// The text that follows belongs to block `index`.
    pub fn focus(&mut self, index: u32, channel: Channel) {
        self.move_on();
        self.focus = self.position(index).unwrap_or_else(|| {
            let guarded = channel == Channel::Reasoning || self.settings.guard_replies;
            let detector = guarded.then(|| Detector::new(&self.settings, channel, &self.allowance));
            self.blocks.push(Block { index, channel, text: String::new(), open: true, detector });
            self.blocks.len() - 1
        });
        if self.blocks[self.focus].channel == Channel::Reasoning
            && self.thinking != Some(self.focus)
        {
            let left = self.thinking.replace(self.focus).map_or("", |at| &self.blocks[at].text);
            self.ceiling.change_block(left, &self.blocks[self.focus].text);
        }
    }

    /// More text of the block in focus. True asks for [`Session::interrupt`](super::Session::interrupt).
    pub fn push(&mut self, text: &str) -> bool {
        self.write(|block| block.push_str(text))
    }

    /// As [`push`](Self::push), for a caller that decodes straight into the block. `append` only appends.
    #[inline(always)]
    pub fn write(&mut self, append: impl FnOnce(&mut String)) -> bool {
        let focus = self.focus;
        let Some(block) = self.blocks.get_mut(focus).filter(|block| block.open) else {
            return false;
        };
        append(&mut block.text);
        if !self.watching {
            return false;
        }
        let text = block.text.as_str();
        let reasoning = block.channel == Channel::Reasoning;
        let limit = if reasoning { self.ceiling.passed_at(text) } else { None };
        // Text past the ceiling is never judged, so a large chunk gives the verdict of small ones.
        let judged = limit.map_or(text, |limit| &text[..limit]);
        let verdict = if let Some(found) = block.detector.as_mut().and_then(|d| d.advance(judged)) {
            Verdict::of(found, focus)
        } else if let Some(at) = limit {
            Verdict { cause: Cause::Ceiling, block: focus, at, keep: at }
        } else if self.cut_requested {
            // No detector saw this loop, so nothing tells where it began.
            Verdict { cause: Cause::Manual, block: focus, at: text.len(), keep: 0 }
        } else {
            return false;
        };
        self.verdict = Some(verdict);
        self.watching = false;
        true
    }

    /// A tool call, or a block of a kind that we could not close, has started.
    pub fn start_call(&mut self) {
        self.move_on();
        self.calling = true;
        self.watching = false;
    }

    /// Whether any text of block `index` came as deltas.
    pub fn has_text(&self, index: u32) -> bool {
        self.position(index).is_some_and(|at| !self.blocks[at].text.is_empty())
    }

    /// Block `index` ends. True holds its end back, and all behind it, until a block starts or the
    /// reply finishes.
    pub fn close(&mut self, index: u32) -> bool {
        if let Some(at) = self.position(index) {
            let detector = self.blocks[at].detector.take();
            // Thinking that led to an answer did its job, however it ended.
            let final_words = self.blocks[at].channel == Channel::Text || !self.has_answer();
            if let Some(mut detector) = detector.filter(|_| self.watching && final_words) {
                let found = detector.finish(&self.blocks[at].text).stopped;
                self.suspicion = found.map(|found| Verdict::of(found, at)).or(self.suspicion);
            }
            match self.suspicion {
                Some(_) => self.held.push(at),
                None => self.blocks[at].open = false,
            }
        }
        self.suspicion.is_some()
    }

    /// The user asks for a cut. False if it is too late for one.
    pub fn request_cut(&mut self) -> bool {
        self.cut_requested = self.watching;
        self.watching
    }

    /// The verdict on a reply that spent all its tokens, if it spent them on reasoning alone.
    pub(super) fn exhausted(&self) -> Option<Verdict> {
        let block = self.blocks.iter().rposition(|block| block.channel == Channel::Reasoning)?;
        let at = self.blocks[block].text.len();
        let verdict = Verdict { cause: Cause::MaxTokens, block, at, keep: at };
        (self.watching && !self.has_answer()).then_some(verdict)
    }

    pub(super) fn measure(&self, verdict: Verdict) -> Cut {
        let block = &self.blocks[verdict.block];
        let kept_chars = block.text[..verdict.keep].chars().count();
        let read_chars = kept_chars + block.text[verdict.keep..verdict.at].chars().count();
        Cut { cause: verdict.cause, channel: block.channel, read_chars, kept_chars }
    }

    /// All that the reply says in `channel`. It is moved out, as it can be large.
    pub(super) fn take_text(&mut self, channel: Channel) -> String {
        let blocks = self.blocks.iter_mut().filter(|block| block.channel == channel);
        let texts = blocks.map(|block| std::mem::take(&mut block.text));
        texts.reduce(|all, text| all + "\n" + &text).unwrap_or_default()
    }

    fn has_answer(&self) -> bool {
        self.blocks.iter().any(|b| b.channel == Channel::Text && !b.text.trim().is_empty())
    }

    fn position(&self, index: u32) -> Option<usize> {
        self.blocks.iter().rposition(|block| block.index == index)
    }

    /// The reply goes on, so the ends that were held back reach the host.
    fn move_on(&mut self) {
        self.suspicion = None;
        for at in self.held.drain(..) {
            self.blocks[at].open = false;
        }
    }
}
