//! One reply as it was streamed, and as inputs for the machine.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::json_text::JsonText;
use crate::agent::{Adapter, BlockKind, Ending, Input};
use crate::event::MARK;

/// In place of a tool's name, it says that a text is a whole reply of calls, one a line.
pub const ANY_TOOL: &str = "*";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    pub turn: u32,
    pub step: u32,
    pub time_ms: u64,
}

impl Position {
    pub fn same_step(self, other: Self) -> bool {
        (self.turn, self.step) == (other.turn, other.step)
    }
}

pub enum Chunk {
    Start { index: u32, kind: BlockKind },
    Text { index: u32, kind: BlockKind, text: JsonText, tool: Option<String> },
    End { index: u32, kind: BlockKind, kept: JsonText, tool: Option<String> },
    Finish(Ending),
}

pub struct Attempt {
    pub position: Position,
    chunks: Vec<Chunk>,
    /// The blocks that have started.
    started: HashSet<u32>,
    pub ending: Ending,
    /// About how much memory it holds.
    pub bytes: usize,
    pub model: Arc<str>,
}

pub struct OurBlock {
    /// The model wrote something before it.
    pub follows_model: bool,
    /// Its text, if it ends the turn.
    pub stop: Option<String>,
}

pub struct Block {
    pub kind: BlockKind,
    pub tool: Option<String>,
    /// All that was streamed.
    pub text: String,
    /// The bytes of it that history kept.
    pub kept: usize,
}

/// An attempt's blocks, in order.
#[derive(Default)]
pub struct Blocks {
    pub all: Vec<Block>,
    pub positions: HashMap<u32, usize>,
}

impl Attempt {
    pub fn new(position: Position, model: Arc<str>) -> Self {
        Self {
            position,
            chunks: Vec::new(),
            started: HashSet::default(),
            ending: Ending::Failed,
            bytes: 0,
            model,
        }
    }

    /// A block that starts twice belongs to a retry of an attempt that broke off.
    pub fn is_restarted_by(&self, chunk: &Chunk) -> bool {
        matches!(chunk, Chunk::Start { index, .. } if self.started.contains(index))
    }

    /// Deltas are joined, as chunking never changes a verdict.
    pub fn push(&mut self, chunk: Chunk) {
        match &chunk {
            Chunk::Start { index, .. } => drop(self.started.insert(*index)),
            Chunk::Text { text, .. } => self.bytes += text.bytes.len(),
            _ => {}
        }
        match (self.chunks.last_mut(), chunk) {
            (_, Chunk::Finish(ending)) => self.ending = ending,
            (
                Some(Chunk::Text { index: last, text, tool, .. }),
                Chunk::Text { index, text: more, tool: named, .. },
            ) if *last == index => {
                text.append(more);
                *tool = tool.take().or(named);
            }
            (_, chunk) => {
                self.bytes += size_of::<Chunk>();
                self.chunks.push(chunk);
            }
        }
    }

    /// Takes off the block of ours that ends a turn, and that version 0.1.0 added to every cut reply.
    pub fn remove_our_block(&mut self) -> Option<OurBlock> {
        let last = self.chunks.iter().rposition(|chunk| matches!(chunk, Chunk::Text { .. }))?;
        let Chunk::Text { kind, text, .. } = &self.chunks[last] else { return None };
        // A model that quotes the mark streams it in many pieces.
        if text.pieces != 1 || !text.bytes.trim_ascii_start().starts_with(MARK.as_bytes()) {
            return None;
        }
        let follows_model = match self.chunks[..last] {
            [Chunk::Start { .. }] => false,
            [.., Chunk::End { .. }, Chunk::Start { .. }] => true,
            _ => return None,
        };
        let stop = (*kind == BlockKind::Text).then(|| String::from_utf8_lossy(&text.bytes).into());
        self.chunks.truncate(last - 1);
        Some(OurBlock { follows_model, stop })
    }

    /// Gives `send` what the shim would have sent.
    pub fn play(self, mut send: impl FnMut(Input)) -> Blocks {
        let mut blocks = Blocks::default();
        send(Input::Request { summary: false, adapter: Adapter::Other });
        for chunk in self.chunks {
            match chunk {
                Chunk::Start { index, kind } => send(Input::BlockStart { index, kind }),
                Chunk::Text { index, kind, text, tool } => {
                    send(blocks.write(index, kind, text, tool))
                }
                Chunk::End { index, kind, kept, tool } => {
                    match blocks.positions.get(&index).map(|&at| &mut blocks.all[at]) {
                        Some(block) if self.ending == Ending::Cut => {
                            block.kept = shared_start(&block.text, &kept.bytes)
                        }
                        Some(_) => {}
                        // An adapter that does not stream gives the whole block here.
                        None => send(blocks.write(index, kind, kept, tool)),
                    }
                    send(Input::BlockEnd { index });
                }
                Chunk::Finish(_) => {}
            }
        }
        send(Input::Finish { ending: self.ending, signed: false, now_ms: self.position.time_ms });
        blocks
    }
}

impl Blocks {
    fn write(
        &mut self,
        index: u32,
        kind: BlockKind,
        text: JsonText,
        tool: Option<String>,
    ) -> Input {
        let text = text.into_string();
        if !text.is_empty() {
            let at = *self.positions.entry(index).or_insert(self.all.len());
            if at == self.all.len() {
                self.all.push(Block { kind, tool: None, text: String::new(), kept: 0 });
            }
            self.all[at].text.push_str(&text);
            self.all[at].kept = self.all[at].text.len();
        }
        if let Some(&at) = self.positions.get(&index).filter(|_| tool.is_some()) {
            self.all[at].tool.clone_from(&tool);
        }
        Input::Delta { index, kind, text, tool }
    }

    /// Makes one block of the calls, one a line as `check` takes them. Returns its position, and the
    /// characters before the call that was at `at`.
    pub fn join_calls(&mut self, at: usize) -> (usize, usize) {
        let is_call = |block: &Block| block.kind == BlockKind::ToolCall;
        let lines = |blocks: &[Block]| -> String {
            let calls = blocks.iter().filter(|block| is_call(block));
            calls.map(|call| call.text.replace('\n', " ") + "\n").collect()
        };
        let (before, text) = (lines(&self.all[..at]).chars().count(), lines(&self.all));
        self.all.retain(|block| !is_call(block));
        self.all.push(Block {
            kind: BlockKind::ToolCall,
            tool: Some(ANY_TOOL.into()),
            text,
            kept: 0,
        });
        (self.all.len() - 1, before)
    }
}

fn shared_start(text: &str, other: &[u8]) -> usize {
    text.floor_char_boundary(text.bytes().zip(other).take_while(|(a, b)| a == *b).count())
}
