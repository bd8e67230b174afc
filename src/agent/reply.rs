//! One attempt at one step: which block each chunk belongs to, and the verdict on them.

use std::sync::Arc;

use foldhash::HashMap;

use super::ceiling::Ceiling;
use super::input::{Adapter, BlockKind, Ending};
use super::storm::Storm;
use crate::config::Settings;
use crate::event::{Cause, Cut};
use crate::guard::{self, Allowance, Channel, Detector, Endings, Loop};

pub struct Reply {
    settings: Arc<Settings>,
    allowance: Allowance,
    asked_runs: usize,
    /// It is DSH's summary of the history.
    pub summary: bool,
    pub adapter: Adapter,
    pub blocks: Vec<Block>,
    /// The position in `blocks` of each of the host's indices.
    positions: HashMap<u32, usize>,
    /// The block being written.
    focus: usize,
    /// The block of reasoning that was written last.
    thinking: Option<usize>,
    ceiling: Ceiling,
    storm: Storm,
    /// Blocks that are neither reasoning nor text. A reply that has one cannot be finished early,
    /// as that would dispatch half a call.
    pub calls: u32,
    /// A block of text has closed that says something.
    answered: bool,
    /// The first verdict. Nothing is judged after it.
    pub verdict: Option<Verdict>,
    /// The verdict was only observed, and has been reported.
    pub reported: bool,
    /// A closed block with verdicts that stand only if the reply ends here.
    suspect: Option<(usize, Endings)>,
}

pub struct Block {
    pub index: u32,
    pub kind: BlockKind,
    pub text: String,
    /// The text of a thought without its short chants, if it has any.
    pub tidied: Option<String>,
    pub state: State,
    /// The name of the call, until the storm has counted it.
    tool: Option<String>,
    detector: Option<Box<Detector>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Open,
    /// The provider has ended it, but the host has not been told, so its text can still change.
    Held,
    Closed,
}

/// Offsets are in bytes.
#[derive(Clone, Copy)]
pub struct Verdict {
    pub cause: Cause,
    pub block: usize,
    pub at: usize,
    pub keep: usize,
    pub found: Option<Loop>,
}

impl Verdict {
    fn of(found: Loop, block: usize) -> Self {
        let Loop { shape, at, keep, .. } = found;
        Self { cause: Cause::Loop(shape), block, at, keep, found: Some(found) }
    }

    fn by_rule(cause: Cause, block: usize, at: usize, keep: usize) -> Self {
        Self { cause, block, at, keep, found: None }
    }
}

impl Reply {
    pub fn new(
        settings: &Arc<Settings>,
        allowance: &Allowance,
        asked_runs: usize,
        summary: bool,
        adapter: Adapter,
    ) -> Self {
        Self {
            settings: Arc::clone(settings),
            allowance: allowance.clone(),
            asked_runs,
            summary,
            adapter,
            blocks: Vec::new(),
            positions: HashMap::default(),
            focus: 0,
            thinking: None,
            ceiling: Ceiling::new(settings.max_reasoning_tokens),
            storm: Storm::default(),
            calls: 0,
            answered: false,
            verdict: None,
            reported: false,
            suspect: None,
        }
    }

    /// The text that follows belongs to block `index`. Returns a block that no longer needs holding.
    pub fn enter(&mut self, index: u32, kind: BlockKind, tool: Option<String>) -> Option<&Block> {
        let next = self.blocks.len();
        let at = *self.positions.entry(index).or_insert(next);
        if at == next {
            // Chat completions ends no block until the reply does, so a whole call is counted here.
            if self.blocks.get(self.focus).is_some_and(|left| left.text.ends_with('}')) {
                self.count_call(self.focus);
            }
            self.add(index, kind);
        }
        self.focus = at;
        let block = &mut self.blocks[at];
        block.tool = tool.or(block.tool.take());
        if block.kind == BlockKind::Reasoning && self.thinking != Some(at) {
            let left = self.thinking.replace(at).map_or("", |left| &self.blocks[left].text);
            self.ceiling.change_block(left, &self.blocks[at].text);
        }
        self.drop_suspicion()
    }

    fn add(&mut self, index: u32, kind: BlockKind) {
        let (text, state, tool) =
            (String::new(), State::Open, (kind == BlockKind::ToolCall).then(String::new));
        let mut block = Block { index, kind, text, tidied: None, state, tool, detector: None };
        let channel = block.kind.channel();
        self.calls += u32::from(channel == Channel::Arguments);
        if channel == Channel::Reasoning || self.settings.guard_replies {
            block.detector =
                Some(Box::new(Detector::new(&self.settings, channel, &self.allowance)));
        }
        self.blocks.push(block);
    }

    /// More text of the block in focus. Returns whether there is a verdict.
    #[inline]
    pub fn push(&mut self, more: &str) -> bool {
        let focus = self.focus;
        let Some(block) = self.blocks.get_mut(focus).filter(|block| block.state == State::Open)
        else {
            return false;
        };
        block.text.push_str(more);
        if self.verdict.is_none() {
            let text = block.text.as_str();
            let reasoning = block.kind == BlockKind::Reasoning;
            let limit = if reasoning { self.ceiling.passed_at(text) } else { None };
            // Text past the ceiling is never judged, so a large chunk gives the verdict of small ones.
            let judged = limit.map_or(text, |limit| &text[..limit]);
            if let Some(found) = block.detector.as_mut().and_then(|it| it.advance(judged)) {
                self.verdict = Some(Verdict::of(found, focus));
            } else if let Some(at) = limit {
                self.verdict = Some(Verdict::by_rule(Cause::Ceiling, focus, at, at));
            }
        }
        self.verdict.is_some()
    }

    /// The provider ends block `index`. If we `may_edit` and may want to, it is held. Returns whether
    /// it is, and an earlier block that no longer needs holding.
    pub fn close(&mut self, index: u32, may_edit: bool) -> (bool, Option<&Block>) {
        let Some(&at) =
            self.positions.get(&index).filter(|&&at| self.blocks[at].state == State::Open)
        else {
            return (false, None);
        };
        self.count_call(at);
        let writes_on =
            self.blocks[at + 1..].first().is_some_and(|next| !next.text.trim().is_empty());
        let block = &mut self.blocks[at];
        // Words that led to an answer or a call did their job, however they ended.
        let last_words = match block.kind {
            BlockKind::Reasoning => self.calls == 0 && !self.answered && !writes_on,
            BlockKind::Text => self.calls == 0,
            BlockKind::ToolCall | BlockKind::Other => true,
        };
        self.answered |= block.kind == BlockKind::Text && !block.text.trim().is_empty();
        let detector = block.detector.take().filter(|_| last_words && self.verdict.is_none());
        let endings = detector.map_or_else(Endings::default, |mut it| it.finish(&block.text));
        let suspected = endings != Endings::default();
        if may_edit && block.kind == BlockKind::Reasoning && self.settings.enable_repeat {
            block.tidied = guard::without_fillers(&block.text);
        }
        let held = may_edit && (suspected || block.tidied.is_some());
        block.state = if held { State::Held } else { State::Closed };
        if !suspected {
            return (held, None);
        }
        // A whole call is past changing, so the calls after it cannot clear it.
        if let (Channel::Arguments, Some(found)) = (block.kind.channel(), endings.stopped) {
            self.verdict = Some(Verdict::of(found, at));
        }
        let earlier = self.suspect.replace((at, endings));
        (held, earlier.and_then(|(earlier, _)| self.release(earlier)))
    }

    /// The verdict on a reply that has ended by itself. One that follows a cut and trails off in
    /// repetition needs as little evidence as one that ran out of tokens.
    pub fn last_verdict(&self, ending: Ending, follows_cut: bool) -> Option<Verdict> {
        let out_of_tokens = ending == Ending::MaxTokens;
        let suspected = self.suspect.and_then(|(block, endings)| {
            let likely = |found: &Loop| out_of_tokens || follows_cut && !found.may_be_wanted;
            let found = endings.out_of_tokens.filter(likely).or(endings.stopped);
            Some(Verdict::of(found?, block))
        });
        let only_thought = self.calls == 0 && self.said(BlockKind::Text).next().is_none();
        let exhausted = self.thinking.filter(|_| out_of_tokens && only_thought).map(|block| {
            let end = self.blocks[block].text.len();
            Verdict::by_rule(Cause::MaxTokens, block, end, end)
        });
        suspected.or(exhausted)
    }

    /// The verdict for a cut by hand. No detector saw this loop, so nothing tells where it began.
    pub fn manual_verdict(&self) -> Option<Verdict> {
        let end = self.blocks.get(self.focus)?.text.len();
        Some(Verdict::by_rule(Cause::Manual, self.focus, end, 0))
    }

    pub fn measure(&self, verdict: Verdict) -> Cut {
        let block = &self.blocks[verdict.block];
        let kept_chars = block.text[..verdict.keep].chars().count();
        Cut {
            cause: verdict.cause,
            channel: block.kind.channel(),
            read_chars: kept_chars + block.text[verdict.keep..verdict.at].chars().count(),
            kept_chars,
            remedy: None,
            summary: self.summary,
            block: block.index,
            basis: verdict.found.map(|found| found.basis),
        }
    }

    /// The blocks of one kind that say something.
    pub fn said(&self, kind: BlockKind) -> impl Iterator<Item = &str> {
        let blocks = self.blocks.iter().filter(move |block| block.kind == kind);
        blocks.map(|block| block.text.as_str()).filter(|text| !text.trim().is_empty())
    }

    pub fn joined(&self, kind: BlockKind) -> String {
        self.said(kind).collect::<Vec<_>>().join("\n")
    }

    pub fn free_index(&self) -> u32 {
        self.blocks.iter().map(|block| block.index.saturating_add(1)).max().unwrap_or(0)
    }

    fn count_call(&mut self, at: usize) {
        let block = &mut self.blocks[at];
        let watched = self.settings.guard_replies && self.settings.enable_repeat;
        if let Some(tool) = block.tool.take().filter(|_| watched && block.state == State::Open)
            && self.storm.rages_with(&tool, &block.text, self.asked_runs)
        {
            self.verdict.get_or_insert(Verdict::by_rule(Cause::CallStorm, at, block.text.len(), 0));
        }
    }

    /// The reply goes on, so a block that looked bad as its last words was not.
    fn drop_suspicion(&mut self) -> Option<&Block> {
        let (at, _) = self.suspect.take()?;
        self.release(at)
    }

    fn release(&mut self, at: usize) -> Option<&Block> {
        let block = &mut self.blocks[at];
        (block.state == State::Held && block.tidied.is_none()).then(|| {
            block.state = State::Closed;
            &*block
        })
    }
}
